"""The simulation, year by year, in NumPy."""
