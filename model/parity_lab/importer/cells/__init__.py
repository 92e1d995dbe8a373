"""What one cell says: a word, a label, a number or a date."""
