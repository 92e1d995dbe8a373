"""From sheets to one table with a name for each column."""
