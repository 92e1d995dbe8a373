"""From a staff file to a history. `reading.py` is the place to start: it runs the steps in order."""
