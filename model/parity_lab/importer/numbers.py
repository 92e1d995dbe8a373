"""Numbers as people write them. Anything else, such as a suppressed cell, becomes null and never 0."""

from typing import NamedTuple

import polars as pl

from parity_lab.importer.problems import ImportProblem

NUMBER = r"^['-]?[0-9][0-9.,'’\s]*%?$|^[.,][0-9]+%?$|^[0-9][0-9.,]*[eE][+-]?[0-9]+$"
DASH = r"^[-–—]$"
SUPPRESSED = r"^(\[.{1,4}\]|[<>≤≥~]\s*=?\s*[0-9]+|\*+|\.+|…|[xXcCsS/:#]|(?i:#?n/?a|suppressed|redacted))$"
_GROUPED = r"^[1-9][0-9]{{0,2}}({mark}[0-9]{{2,3}})*{mark}[0-9]{{3}}({point}[0-9]+)?$"
_PLAIN = r"^[0-9]*({point}[0-9]+)?([eE][+-]?[0-9]+)?$"


class Parsed(NamedTuple):
    values: pl.Series
    notes: list[str]


def mostly_numbers(cells: pl.Series) -> bool:
    """Whether a column could hold counts, allowing for suppressed cells and a few lines of footer."""
    given = cells.drop_nulls()
    numbers = int(given.str.contains(NUMBER).sum())
    return numbers > 0 and 2 * (numbers + int(given.str.contains(f"{DASH}|{SUPPRESSED}").sum())) > len(given)


def parse(cells: pl.Series, percent: bool = False) -> Parsed:
    """Read a column with a decimal point or a decimal comma, whichever explains more of its cells."""
    bare = cells.str.normalize("NFKC").str.replace_all(r"['’\s%]" if percent else r"['’\s]", "")
    point, comma = _read(bare, ",", "."), _read(bare, ".", ",")
    notes = []
    one, other = (cells.filter(a.is_not_null() & b.is_null()) for a, b in ((point, comma), (comma, point)))
    if len(one) and len(other):
        raise ImportProblem(f'Column "{cells.name}" mixes decimal marks, as in {one[0]} and {other[0]}. Use one kind.')
    if point.null_count() != comma.null_count():
        values = min(point, comma, key=pl.Series.null_count)
    else:
        # Either mark fits, as in 1.234. People come whole, and percentages stay under 100.
        pick = pl.min_horizontal if percent else pl.max_horizontal
        values = pl.select(pick(point, comma)).to_series()
        if not percent and len(dotted := cells.filter((point != comma) & cells.str.contains(".", literal=True))):
            notes.append(f'In "{cells.name}", the dot in numbers such as {dotted[0]} was read as marking thousands.')
    if not percent and (dashes := cells.str.contains(DASH).fill_null(False)).any():
        values = values.set(dashes, 0)
        notes.append(f'In "{cells.name}", a dash was read as nobody.')
    return Parsed(values, notes)


def _read(cells: pl.Series, mark: str, point: str) -> pl.Series:
    marks = {"mark": f"[{mark}]", "point": f"[{point}]"}
    fits = cells.str.contains(f"{_GROUPED.format(**marks)}|{_PLAIN.format(**marks)}")
    text = cells.str.replace_all(mark, "", literal=True).str.replace(point, ".", literal=True)
    number = pl.lit(text).cast(pl.Float64, strict=False)
    return pl.select(pl.when(pl.lit(fits) & (number < 1e12)).then(number)).to_series()
