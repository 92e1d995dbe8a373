"""Tables of text, for pages and documents."""

from typing import Any

import polars as pl


def records(columns: list[str], rows: list[list[Any]]) -> pl.DataFrame:
    """Return a DataFrame of text. Users' names may repeat as columns, so a repeat is padded with a space."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += " "
        names.append(name)
    cells = [[str(cell) for cell in row] for row in rows]
    return pl.DataFrame(cells, schema=dict.fromkeys(names, pl.String), orient="row")
