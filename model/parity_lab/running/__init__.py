"""Running studies: a `Simulator` looks for each result in the `Cache`, and has the `Scheduler` compute the rest.

The check of a fit against its own history (`fitting/track_record.py`) calls the engine directly.
"""
