"""Tables that count people."""
