"""Split an imported file by one more column, without reading it again. Start with `totals.py`."""
