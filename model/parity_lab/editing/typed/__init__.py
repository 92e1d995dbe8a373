"""An institution as tables of text that a person can edit, and the institution that those tables describe."""
