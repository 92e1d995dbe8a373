"""How near a fitted baseline comes to what real organisations went on to do."""
