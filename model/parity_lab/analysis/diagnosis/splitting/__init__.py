"""From a file's totals by one more column to the baselines that a visitor can open: parts, and crossed groups."""
