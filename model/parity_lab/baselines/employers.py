"""The large UK employers: their published returns as baselines, and as each other's peers.

A table of returns has a row for each employer and year, in order: `id`, `employer`, `industry`, `year`, `size`,
`mean_gap` and the `SHARES`. Its figures are percentages, as the service gives them.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import polars as pl
from polars import col

from parity_lab.baselines.courses import on_its_course
from parity_lab.baselines.search import Entry, words_in
from parity_lab.study import (
    BLANK_QUARTERS,
    INDUSTRIES,
    NAME_LENGTH,
    STAFF_IN_BAND,
    Institution,
    Return,
    joined,
    shortened,
)

RETURNS_FILE = Path(__file__).with_name("employers.parquet")
SERVICE = "the UK government's gender pay gap service (Open Government Licence)"
SHARES = ("lower", "lower_middle", "upper_middle", "top")
LIKE_SHARE = 0.05
"""How far a starting figure may be from an institution's and still count as like it."""


@cache
def published_returns() -> pl.DataFrame:
    return pl.read_parquet(RETURNS_FILE)


def from_returns(**fields: Any) -> Institution:
    """Return the baseline that has these `returns`, and any other fields of an institution."""
    return on_its_course(Institution(levels=BLANK_QUARTERS, **fields))


def employer_in(table: pl.DataFrame, **fields: Any) -> Institution:
    """Return the baseline of the one employer in a table of returns, under its latest name and with these `fields`."""
    last = table.row(-1, named=True)
    rows = table.select("year", "mean_gap", *SHARES).rows()
    returns = [Return.from_percent(year, women, gap) for year, gap, *women in rows]
    size = last["size"] if last["size"] in STAFF_IN_BAND else None
    name = shortened(last["employer"], NAME_LENGTH)
    return from_returns(name=name, employer=last["id"], industry=last["industry"], size=size, returns=returns, **fields)


def key_for(name: str, employer: int | None, industry: str | None) -> str:
    """Return the id in a link of an employer or, with none, of an industry. Only an employer's number counts."""
    if not employer:
        return "_".join(["industry", *words_in(industry or "")])
    return "_".join([*re.findall("[a-z0-9]+", " ".join(words_in(name))[:36]), str(employer)])


@lru_cache(maxsize=128)
def published(key: str) -> Institution | None:
    """Return the employer with this id, or the median employer of the industry with it, if there is one."""
    if industry := next((name for name in INDUSTRIES if key == key_for("", None, name)), None):
        medians = peers_in(industry).group_by("year").agg(pl.median("mean_gap", *SHARES).round(1)).sort("year")
        name = pl.lit(f"{industry}: the median employer")
        return employer_in(medians.with_columns(employer=name, industry=pl.lit(industry), id=0, size=None))
    number = re.search(r"(?:^|_)(\d{1,9})$", key)
    return employer_in(rows) if number and (rows := published_returns().filter(id=int(number[1]))).height else None


def entries_in(table: pl.DataFrame) -> Iterator[Entry]:
    """Yield each employer in a table of returns, to be searched for."""
    latest = table.unique("id", keep="last").select("id", "employer", "industry", "size")
    for number, name, industry, size in latest.rows():
        about = joined(industry, f"{size.lower()} staff" if size in STAFF_IN_BAND else "", by=", ")
        yield Entry(key_for(name, number, industry), name, about, STAFF_IN_BAND.get(size, 0))


def number_in(entry: Entry) -> int:
    return int(entry.key.rpartition("_")[2])


@cache
def peers_in(industry: str | None) -> pl.DataFrame:
    """Return the published returns of an industry or, with none, of all employers.

    A year that has under half as many returns as the fullest is left out, since those few would mislead.
    """
    filed = pl.len().over("year")
    table = published_returns().filter(filed > filed.max() / 2)
    return table.filter(industry=industry) if industry else table


def peers_name(industry: str | None) -> str:
    return INDUSTRIES[industry].employers if industry else "large UK employers"


def peers_changes(industry: str | None, figure: pl.Expr, near: float, years: int) -> tuple[pl.DataFrame, int]:
    """Return the peers whose figure began near this one, and over how many years: the nearest to `years` that it can.

    The span ends in the latest year. Each peer has its `id`, `employer`, `before`, `after` and `change`, as fractions.
    """
    whole = peers_in(industry).drop_nulls("mean_gap")  # so that every figure is asked of the same returns
    table = whole.select("id", "employer", "year", after=figure / 100)
    *earlier, last = table["year"].unique().sort()
    span = min((last - year for year in earlier), key=lambda span: abs(span - years))
    began = table.filter(year=last - span).select("id", before="after")
    like = table.filter(year=last).join(began.filter((col.before - near).abs().round(6) <= LIKE_SHARE), "id")
    return like.with_columns(change=(col.after - col.before).round(6)).sort("id"), span
