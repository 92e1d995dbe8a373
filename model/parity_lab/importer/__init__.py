"""Turn a staff file into headcounts by level, or into a history. Start with `steps.py` and `decisions.py`."""
