"""Tables with a row for each person."""
