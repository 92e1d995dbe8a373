"""Numbers as people write them. Anything else, such as a suppressed cell, becomes null and never 0."""

import re
from collections.abc import Callable
from typing import Literal

import polars as pl

from parity_lab.importer.cells.words import FOOTNOTE_MARK
from parity_lab.importer.problems import ImportProblem

NumberKind = Literal["count", "fraction", "money", "hourly pay"]

_SHARE = r"\s*\([0-9.,]{1,5} ?%\)"
_MARK = rf"(?:{FOOTNOTE_MARK}|{_SHARE}|\s*\*|\^[0-9]|\s*[(\[][0-9a-z]{{1,2}}[)\]]|\s[0-9a-z]\)|\s?[pre],?){{1,4}}"
CURRENCY = r"(?:[A-Z]{0,2}[$£Ł¥₠-₿]|[A-Z]{3}|kr\.?|zł)"  # Ł is how a lone £ is often decoded
_DIGITS = r"(?:['-]?[0-9][0-9.,'’\s]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"^(?:[$£Ł¥₠-₿]\s*|{CURRENCY}\s+)?{_DIGITS}[-–]?\s*(?:%|k|{CURRENCY})?(?:{_MARK})?$")
DASH = r"^[-–—]$"
SUPPRESSED = (
    r"^(\[.{1,4}\]|[<>≤≥~]\s*=?\s*[0-9]+|\*+|\.+|…|[xXcCsS/:#]|(?i:#?n/?a|n\.[ap]\.|null|nan|suppressed|redacted))$"
)
_NO_NUMBER = re.compile(f"{DASH}|{SUPPRESSED}")
_JUDGED = 200
_GROUPED = r"^[1-9][0-9]{{0,2}}({mark}[0-9]{{2,3}})*{mark}[0-9]{{3}}({point}[0-9]+)?$"
_PLAIN = r"^[0-9]*({point}[0-9]+)?([eE][+-]?[0-9]+)?$"


def mostly_numbers(cells: pl.Series) -> bool:
    """Return whether a column could hold counts, allowing for suppressed cells and a few lines of text."""
    given = cells.drop_nulls().head(_JUDGED).to_list()
    numbers = sum(1 for cell in given if cell.isdigit() or (len(cell) < 40 and _NUMBER.match(cell)))
    return numbers > 0 and 2 * (numbers + sum(1 for cell in given if _NO_NUMBER.match(cell))) > len(given)


def parse(cells: pl.Series, kind: NumberKind, remark: Callable[[str], None] | None = None) -> pl.Series:
    """Read a column with a decimal point or a decimal comma, whichever explains more of its cells."""
    if not cells.str.contains(r"[^0-9.]|[0-9]{13}|[.][0-9]{3}|[.][0-9]*[.]|[.]$").any():  # as a program writes them
        return cells.cast(pl.Float64, strict=False)
    bare = cells.str.replace(rf"([0-9%]){_MARK}$", "$1").str.normalize("NFKC")
    is_money = kind in ("money", "hourly pay")
    if is_money:
        bare = bare.str.replace_all(CURRENCY, "").str.replace(r"([0-9])\s*[kK]$", "${1}e3").str.replace(r"[.,][-–]", "")
    bare = bare.str.replace_all(r"['’\s%]" if kind == "fraction" else r"['’\s]", "")
    point, comma = _read(bare, ",", "."), _read(bare, ".", ",")
    one, other = (cells.filter(a.is_not_null() & b.is_null()) for a, b in ((point, comma), (comma, point)))
    if len(one) and len(other):
        raise ImportProblem(f'Column "{cells.name}" mixes decimal marks, as in {one[0]} and {other[0]}. Use one kind.')
    if point.null_count() != comma.null_count():
        values = min(point, comma, key=pl.Series.null_count)
    else:
        # Either mark fits, as in 1.234. People come whole, while fractions and hourly pay stay small.
        # A payroll that writes 44000 does not mark thousands at all.
        is_decimal = kind in ("fraction", "hourly pay") or (is_money and bare.str.contains("^[0-9]{4}").any())
        pick = pl.min_horizontal if is_decimal else pl.max_horizontal
        values = pl.select(pick(point, comma)).to_series()
        dotted = cells.filter((point != comma) & cells.str.contains(".", literal=True))
        if remark and not is_decimal and len(dotted):
            remark(f'In "{cells.name}", the dot in numbers such as {dotted[0]} was read as marking thousands.')
    return values.alias(cells.name)


def _read(cells: pl.Series, mark: str, point: str) -> pl.Series:
    marks = {"mark": f"[{mark}]", "point": f"[{point}]"}
    fits = cells.str.contains(f"{_GROUPED.format(**marks)}|{_PLAIN.format(**marks)}")
    text = cells.str.replace_all(mark, "", literal=True).str.replace(point, ".", literal=True)
    number = pl.lit(text).cast(pl.Float64, strict=False)
    return pl.select(pl.when(pl.lit(fits) & (number < 1e12)).then(number)).to_series()
