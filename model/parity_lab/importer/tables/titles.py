"""A heading, a block's title or a sheet's name can say several things: "Women, part-time, 2024"."""

import re
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import distinct


class Title(NamedTuple):
    gender: str | None
    period: str | None
    rest: str


def read_title(*parts: str) -> Title:
    gender = period = None
    rest = []
    for part in parts:
        if found := dates.PERIOD.search(part):
            period, part = found[0], part.replace(found[0], " ")
        if own := words.gender_in(part):
            gender = own if gender in (None, "other") else gender
            part = "" if own == "other" and words.is_not_given(part) else _without_gender(part, own)
        rest.append(part)
    return Title(gender, period, " ".join(" ".join(rest).replace("()", " ").split()).strip(" ,;:-_/"))


def _without_gender(text: str, gender: str) -> str:
    def is_about(word: str) -> bool:
        return words.gender_in(word) == gender or (gender == "other" and word.lower() == "non")

    def replaced(word: re.Match[str]) -> str:
        if not is_about(word[0]):
            return word[0]
        others = [token for token in words.tokens(word[0]) if not is_about(token)]
        return "%" if words.PERCENT.occur_in(word[0]) else " ".join(others)

    return re.sub(r"[^\W\d_]+", replaced, text).replace("_", " ")


def split(titles: pl.Series) -> list[pl.Series]:
    """Return columns for what tells the titles apart: Year, Gender, and the rest under the column's own name."""
    read = {text: read_title(text) for text in distinct(titles)}
    dated = all(title.period for title in read.values()) and len({title.period for title in read.values()}) > 1
    gendered = {"women", "men"} <= {title.gender for title in read.values()}
    if not dated and not gendered:
        return [titles]
    columns = {}
    if dated:
        columns["Year"] = {text: title.period for text, title in read.items()}
    if gendered:
        columns["Gender"] = {text: title.gender or title.rest for text, title in read.items()}
    if len(set(zip(*(column.values() for column in columns.values()), strict=True))) < len(read):
        columns[titles.name] = {text: title.rest for text, title in read.items()}
    return [titles.replace_strict(values, return_dtype=pl.String).alias(name) for name, values in columns.items()]
