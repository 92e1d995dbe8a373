"""The Learn pages' parts."""
