"""Charts and outlines as data, and the writers that draw them. Nothing here knows a feature."""
