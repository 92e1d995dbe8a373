"""From a staff file to headcounts by level. Nothing here stores or logs a row."""
