"""Running studies: a `Simulator` looks for each result in its `Cache`, and has a `Pool` of workers hold the meetings.

The check of a fit against its own history (`baselines/track_record.py`) calls the engine directly.
"""
