"""A plan in words. Each sentence is made from the figures that are shown beside it."""
