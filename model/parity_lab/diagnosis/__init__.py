"""The diagnosis: where an institution stands today, and where it loses people."""
