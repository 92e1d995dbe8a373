"""Columns of labels, in which one value may be spelt in several ways."""

import re
from collections.abc import Callable
from unicodedata import normalize

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.problems import ImportProblem

MAX_LABELS = 2000


def distinct(cells: pl.Series) -> list[str]:
    return cells.drop_nulls().unique(maintain_order=True).to_list()


def labels(cells: pl.Series) -> pl.Series:
    """The column with each value in its commonest spelling."""
    spellings = cells.drop_nulls().rename("value").to_frame().group_by("value", maintain_order=True).len()
    if spellings.height > MAX_LABELS:
        raise ImportProblem(f'Column "{cells.name}" has {spellings.height:,} different values, too many for this use.')
    usual: dict[str, str] = {}
    changed = {}
    for spelling in spellings.sort("len", descending=True, maintain_order=True)["value"]:
        plain = " ".join(re.sub(words.FOOTNOTE_MARK + "|\0", "", normalize("NFC", spelling)).split()) or spelling
        if (label := usual.setdefault(words.key(plain), plain)) != spelling:
            changed[spelling] = label
    return cells.replace(changed) if changed else cells


def flagged(cells: pl.Series, test: Callable[[str], bool]) -> pl.Series:
    return cells.is_in([value for value in distinct(cells) if test(value)]).fill_null(False)
