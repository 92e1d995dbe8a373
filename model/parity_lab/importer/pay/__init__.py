"""From amounts as a file gives them to yearly pay at full time, and today's gap."""
