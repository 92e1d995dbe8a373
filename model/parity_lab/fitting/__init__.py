"""From headcounts and flows to a baseline."""
