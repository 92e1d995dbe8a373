"""Suggesting what a reading leaves unsaid. A suggestion goes ahead only where nothing in the file rivals it."""
