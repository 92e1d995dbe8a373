"""Changes that a user makes to the open study, where they reach further than one field."""
