"""Counts so small that they could point to a person."""

SMALL_COUNT = 5
"""Fewer people than this could be picked out."""
