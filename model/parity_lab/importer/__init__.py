"""From a staff file to a history table.

    file ─ files ─▶ sheets ─ suggest ─▶ Reading ─ table, people or counts, tally ─▶ history table

A `Reading` says everything about how a file is read. Only `suggest` knows any words. The rest is arithmetic, which
gives the same answer in any language. `steps` runs them in order.
"""
