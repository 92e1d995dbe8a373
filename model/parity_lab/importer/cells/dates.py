"""Dates and periods as people write them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct

_MONTHS = (
    "jan|ene|gen",
    "feb|f[eé]v",
    "mar|mär|mrz|mrt|maa",
    "apr|avr|abr",
    "ma[yig]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "se[pt]",
    "o[ck]t|ott|out",
    "nov",
    "d[eé][cz]|dic",
)
_MONTH = re.compile(r"(?<![^\W\d])(?:" + "|".join(f"({names})" for names in _MONTHS) + ")")
_STILL = words.Words("still currently")
_DIGITS = re.compile(r"[0-9]+")
_NUMERIC = re.compile(r"[0-9]+([-/.年月] ?[0-9]+){1,2}[.日]?")
_TIME = r"[T ,]+[0-9]{1,2}:[0-9]{2}.*$"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
PERIOD = re.compile(
    rf"(?<![^\W_])(?:(?:FY|Q[1-4])[ -]?|(?:\d\d?[./-]){{1,2}}"
    rf"|(?:\d\d?\.? )?(?:{'|'.join(_MONTHS)})\w{{0,6}}\.?[ -](?:\d\d?, )?)?"
    rf"{_YEAR}(?:[-/–](?:{_YEAR}|\d\d(?:[-/]\d\d)?)|[ -]?Q[1-4])?(?!\d)|\bFY ?\d\d\b",
    re.IGNORECASE,
)
"""A year, a financial year, a quarter, a month or a day, within a longer text."""


class BothWays(NamedTuple):
    """A column's dates with the day taken first, and with the month. They differ for a cell such as 03/04/2024."""

    day_first: pl.Series
    month_first: pl.Series


def read_date(text: str, day_first: bool, bare: bool = True) -> date | None:
    """Return the date, or None. `bare` allows a lone number: a year, 20240331, or a spreadsheet's count of days."""
    found = list(map(int, _DIGITS.findall(text[:40])))
    try:
        if len(found) == 3 and _NUMERIC.fullmatch(text):
            if found[0] > 31:
                return date(_full_year(found[0]), found[1], found[2])
            day_number, month = found[:2] if day_first or "." in text else found[1::-1]
            return date(_full_year(found[2]), month, day_number)
        named = _MONTH.search(text.lower())
        if named and named.lastindex and len(found) in (1, 2):
            *day, year = found[::-1] if found[0] > 31 else found
            return date(_full_year(year), named.lastindex, day[0] if day else 1)
        if re.fullmatch(r"[0-9]+([.,][0-9]+)?", text) and not re.fullmatch(r"[0-9]{2}\.[0-9]{4}", text):
            return _from_number(found[0]) if bare else None
        is_month = len(found) == 2 and max(found) > 1899 and _NUMERIC.fullmatch(text)
        return date(max(found), min(found), 1) if is_month else None
    except (ValueError, OverflowError):
        return None


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 15 else 1900 + year


def _from_number(number: int) -> date | None:
    if 1900 <= number <= 2200:
        return date(number, 1, 1)
    if number > 19_000_000:
        return date(number // 10_000, number // 100 % 100, number % 100)
    return date(1899, 12, 30) + timedelta(number) if number > 10_000 else None


def read_dates(cells: pl.Series) -> BothWays:
    days = cells.str.replace(_TIME, "")
    texts = days.drop_nulls().unique()
    is_usual = texts.str.contains(r"^([0-9]{1,2}/[0-9]{1,2}/[12][0-9]{3}|[12][0-9]{3}-[0-9]{2}-[0-9]{2})$")
    usual, others = texts.filter(is_usual), texts.filter(~is_usual)  # Polars reads the usual forms far faster

    def read(day_first: bool) -> pl.Series:
        with_slashes = usual.str.to_date("%d/%m/%Y" if day_first else "%m/%d/%Y", strict=False)
        read_at_once = with_slashes.fill_null(usual.str.to_date("%Y-%m-%d", strict=False))
        one_by_one = pl.Series([read_date(text, day_first) for text in others], dtype=pl.Date)
        return _spread(days, pl.concat([usual, others]), pl.concat([read_at_once, one_by_one]))

    day_first = read(day_first=True)
    starts_with_day_or_month = texts.str.contains(r"^[0-9]{1,2}[-/] ?[0-9]").any()
    return BothWays(day_first, read(day_first=False) if starts_with_day_or_month else day_first)


def either_way(cells: pl.Series) -> pl.Series:
    """Return a column's dates where it matters little whether the day or the month comes first."""
    day_first, month_first = read_dates(cells)
    return day_first.fill_null(month_first)


def _spread(cells: pl.Series, texts: Sequence[str] | pl.Series, dates: Sequence[date | None] | pl.Series) -> pl.Series:
    known = pl.Series(dates, dtype=pl.Date)
    return cells.replace_strict(pl.Series(texts, dtype=pl.String), known, default=None, return_dtype=pl.Date)


def holds_dates(cells: pl.Series, bare: bool) -> bool:
    """Whether at least half of a sample of the column's distinct values can be read as dates."""
    given = [text for text in distinct(cells.str.replace(_TIME, ""), 20) if not means_no_date(text)]
    dates = sum(bool(read_date(text, True, bare) or read_date(text, False, bare)) for text in given)
    return dates > 0 and 2 * dates >= len(given)


def means_no_date(text: str) -> bool:
    """Return whether this is a blank, a system's stand-in for one, or words such as "present" and "still employed"."""
    stand_in = not text.strip("0-/.: ") or text.startswith(("1899-12-3", "1900-01-0"))
    return stand_in or words.is_not_given(text) or words.ACTIVE.make_up(text, _STILL)


def is_period(text: str) -> bool:
    return bool(PERIOD.fullmatch(re.sub(_TIME + r"|[.,]0+$", "", text)))


def read_periods(cells: pl.Series) -> pl.Series:
    """Return the day on which each period ends, or null. A financial year such as 2023/24 is its second year."""
    texts = distinct(cells)
    short = [re.sub(_TIME, "", re.sub(r"^(\d)[,. ](\d{3})$", r"\1\2", text)) for text in texts]
    spans = [re.search(rf"({_YEAR})[-/–](?:19|20)?(\d\d)$", text) for text in short]
    if any(spans) and all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans if span):
        short = [str(int(span[1]) + 1) if span else text for span, text in zip(spans, short, strict=True)]
    both_ways = ([_period_end(text, day_first) for text in short] for day_first in (True, False))
    return _spread(cells, texts, min(both_ways, key=lambda ends: ends.count(None)))


def _period_end(text: str, day_first: bool) -> date | None:
    if day := read_date(text, day_first, bare=len(text) in (5, 8) and text.isdigit()):
        return day
    if short := re.fullmatch(r"FY ?(\d\d)", text, re.IGNORECASE):
        return date(2000 + int(short[1]), 12, 31)
    if not (year := re.search(rf"(?<!\d){_YEAR}(?!\d)", text)) or len(re.findall(r"\d+", text)) > 2:
        return None
    quarter = re.search("Q([1-4])", text, re.IGNORECASE)
    return date(int(year[0]), 3 * int(quarter[1]), 30) if quarter else date(int(year[0]), 12, 31)
