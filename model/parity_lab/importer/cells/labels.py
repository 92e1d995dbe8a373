"""Columns of labels, in which one value may be spelt in several ways."""

import re
from collections.abc import Callable
from unicodedata import normalize

import polars as pl

from parity_lab.importer.cells import words

MAX_LABELS = 2000
_FEW = 500  # below this many cells, a call to Polars takes longer than the work itself


def distinct(cells: pl.Series, most: int | None = None) -> list[str]:
    """Return a column's values once each, in order of appearance, or the first `most` of them."""
    if len(cells) > _FEW:
        return cells.unique(maintain_order=True).drop_nulls()[:most].to_list()
    return [value for value in dict.fromkeys(cells.to_list()) if value is not None][:most]


def labels(cells: pl.Series) -> pl.Series:
    """Return the column with each value in its commonest spelling. One with thousands of values is left as it is."""
    if len(spellings := distinct(cells, MAX_LABELS + 1)) > MAX_LABELS:
        return cells
    uses = dict(zip(spellings, cells.drop_nulls().unique_counts(), strict=True))
    usual: dict[str, str] = {}
    changed = {}
    for spelling in sorted(spellings, key=lambda spelling: -uses[spelling]):
        plain = " ".join(re.sub(words.FOOTNOTE_MARK + "|\0", "", normalize("NFC", spelling)).split()) or spelling
        if (label := usual.setdefault(words.key(plain), plain)) != spelling:
            changed[spelling] = label
    return cells.replace(changed) if changed else cells


def flagged(cells: pl.Series, test: Callable[[str], bool]) -> pl.Series:
    """Return a mask of the cells that pass `test`, which is called once for each distinct value."""
    return cells.is_in([value for value in distinct(cells) if test(value)]).fill_null(False)
