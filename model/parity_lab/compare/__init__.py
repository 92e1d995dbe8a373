"""Compare: the scenarios' figures, with their sentences, charts and chapters."""
