"""From a history or a preset to a fitted baseline, and what a reader should know of it."""
