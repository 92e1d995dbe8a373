"""Keeping people from being picked out of what is shared."""
