"""The sample teams and their meetings."""
