"""What a cell says: a label, a number, a date or a period. What cannot be read becomes null, and never 0."""

import re
from datetime import date, timedelta
from typing import Literal
from unicodedata import normalize

import polars as pl

from parity_lab.importer.workbook_worker import EXACT
from parity_lab.study import StudyError

FOOTNOTE_MARK = r"(?i:\s*(?:[⁰¹²³⁴-⁹⁽⁾ᵃ-ᶻ†‡]+|\[note[^\]]{0,9}\]))"

# Labels


def plain(text: str) -> str:
    """Return a label without footnote marks, and with single spaces."""
    return " ".join(re.sub(f"{FOOTNOTE_MARK}|[\0{EXACT}]", "", normalize("NFC", text)).split()) or text


def key(text: str) -> str:
    """Return what two spellings of one label share: all but case, spacing, end marks and trailing zeros."""
    folded = normalize("NFKC", plain(text)).casefold()
    return re.sub(r"^(\d+)[.,]0+$", r"\1", folded.rstrip(".* ") or folded)


# Numbers

NumberKind = Literal["count", "fraction", "money"]

CURRENCY = r"(?:[A-Z]{0,2}[$£Ł¥₠-₿]|[A-Z]{3}|kr\.?|zł)"  # Ł is how a lone £ is often decoded
DASH = r"^[-–—]$"
BARE_NUMBER = re.compile(f"[0-9]+([.,][0-9]+)?{EXACT}?")
_AFTER_A_NUMBER = (
    rf"(?:{FOOTNOTE_MARK}|{EXACT}|\s*\([0-9.,]{{1,5}} ?%\)|\s*\*|\^[0-9]|\s*[(\[][0-9a-z]{{1,2}}[)\]]|\s[0-9a-z]\)"
    r"|\s?[pre],?|\s?(?:h|hrs?|hours|Std)\.?){1,4}"
)
NUMBER = re.compile(
    rf"(?:[$£Ł¥₠-₿]\s*|{CURRENCY}\s+)?(?:['-]?[0-9][0-9.,'’\s]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?[-–]?"
    rf"\s*(?:%|k|{CURRENCY})?(?:{_AFTER_A_NUMBER})?|[0-9]{{1,2}}:[0-9]{{2}}(?::00)?"
)
WITHHELD = re.compile(r"\[.{1,4}\]|[<>≤≥~]\s*=?\s*[0-9]+|\*+|\.+|[-–—…xXcCsS/:]|#.*|(?i:n/?a|n\.[ap]\.|null|nan)")
"""What tables put in place of a number."""
_GROUPED = r"^[1-9][0-9]{{0,2}}([{mark}][0-9]{{2,3}})*[{mark}][0-9]{{3}}([{point}][0-9]+)?$"
_UNGROUPED = r"^[0-9]*([{point}][0-9]+)?([eE][+-]?[0-9]+)?$"


def numbers(cells: pl.Series, kind: NumberKind, name: str) -> pl.Series:
    """Read a column with a decimal point or a decimal comma, whichever explains more of its cells."""
    if not cells.str.contains(r"[^0-9.]|[0-9]{13}|[.][0-9]{3}|[.][0-9]*[.]|[.]$").any():  # as a program writes them
        return cells.cast(pl.Float64, strict=False)
    clock = cells.str.extract_groups(r"^([0-9]{1,2}):([0-9]{2})(?::00)?$").struct.unnest().cast(pl.Float64)
    exact = cells.str.extract(f"^([0-9].*){EXACT}$").cast(pl.Float64, strict=False)
    exact = exact.fill_null(clock["1"] + clock["2"] / 60)
    bare = cells.set(exact.is_not_null(), None).str.replace(rf"([0-9%]){_AFTER_A_NUMBER}$", "$1").str.normalize("NFKC")
    if kind == "money":
        bare = bare.str.replace_all(CURRENCY, "").str.replace(r"([0-9])\s*[kK]$", "${1}e3").str.replace(r"[.,][-–]", "")
    bare = bare.str.replace_all(r"['’\s%]" if kind == "fraction" else r"['’\s]", "")

    def read(mark: str, point: str) -> pl.Series:
        fits = bare.str.contains(f"{_GROUPED}|{_UNGROUPED}".format(mark=mark, point=point))
        number = bare.str.replace_all(mark, "", literal=True).str.replace(point, ".", literal=True)
        number = number.cast(pl.Float64, strict=False)
        return number.set(~fits | (number >= 1e12), None)

    with_point, with_comma = read(",", "."), read(".", ",")
    if max(with_point.count(), with_comma.count()) < with_point.fill_null(with_comma).count():
        raise StudyError(f'Column "{name}" mixes decimal points and decimal commas. Use one kind.')
    if with_point.count() != with_comma.count():
        return exact.fill_null(max(with_point, with_comma, key=pl.Series.count))
    # Either mark fits, as in 1.234. People come whole, fractions stay small, and 44000 shows unmarked thousands.
    is_decimal = kind == "fraction" or (kind == "money" and bare.str.contains("^[0-9]{4}").any())
    pick = pl.min_horizontal if is_decimal else pl.max_horizontal
    return exact.fill_null(pl.select(pick(with_point, with_comma)).to_series())


# Dates

_MONTHS = (
    *("jan|ene|gen", "feb|f[eé]v", "mar|mär|mrz|mrt|maa", "apr|avr|abr", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ck]t|ott|out", "nov", "d[eé][cz]|dic"),
)
_MONTH = re.compile(r"(?<![^\W\d])(?:" + "|".join(f"({names})" for names in _MONTHS) + ")")
_TIME = r"[T ,]+[0-9]{1,2}:[0-9]{2}.*$"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
NO_DATE = r"^([0\-–/.: ]*|1899-12-3.*|1900-01-0.*|0?1[./]0?1[./]1900.*)$"
"""What systems write for a date that they do not have."""
PERIOD = re.compile(
    rf"(?<!\d)(?:(?:FY|Q[1-4])[ -]?|(?:\d\d?[./-]){{1,2}}|(?:\d\d?\.? )?\b(?:{'|'.join(_MONTHS)})\w{{0,6}}\.?[ -])?"
    rf"{_YEAR}(?:[-/–](?:{_YEAR}|\d\d(?:[-/]\d\d)?)|[01]\d[0-3]\d|[ -]?Q[1-4])?(?!\d)|\bFY ?\d\d\b",
    re.IGNORECASE,
)
"""A year, a financial year, a quarter, a month or a day, within a longer text."""


def date_in(text: str, day_first: bool = True) -> date | None:
    """Return the date that a cell holds. A lone number is a year, 20240331, or a spreadsheet's count of days."""
    text = re.sub(_TIME, "", text)
    found = list(map(int, re.findall("[0-9]+", text[:40])))
    is_numeric, named = re.fullmatch(r"[0-9]+([-/.年月] ?[0-9]+){1,2}[.日]?", text), _MONTH.search(text.lower())
    try:
        if is_numeric and len(found) == 3:
            if found[0] > 31:
                return date(_full_year(found[0]), found[1], found[2])
            day, month = found[:2] if day_first or "." in text else found[1::-1]
            return date(_full_year(found[2]), month, day)
        if named and named.lastindex and len(found) in (1, 2):
            *days, year = found[::-1] if found[0] > 31 else found
            return date(_full_year(year), named.lastindex, days[0] if days else 1)
        if is_numeric and 1 <= min(found) <= 12 and 1900 <= max(found) <= 2200:
            return date(max(found), min(found), 1)
        if not BARE_NUMBER.fullmatch(text):
            return None
        if found[0] > 19_000_000:
            return date(found[0] // 10_000, found[0] // 100 % 100, found[0] % 100)
        if found[0] > 10_000:
            return date(1899, 12, 30) + timedelta(found[0])
        return date(found[0], 1, 1) if 1900 <= found[0] <= 2200 else None
    except (ValueError, OverflowError):
        return None


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 15 else 1900 + year


def dates(cells: pl.Series, order: str) -> pl.Series:
    """Read a column of dates whose `order` is day-first or month-first."""
    texts, day_first = cells.drop_nulls().unique(), order == "day-first"
    texts = texts.filter(~texts.str.contains(NO_DATE))
    # Polars reads the usual forms far faster.
    usual = texts.str.extract(r"^([0-9]{1,2}/[0-9]{1,2}/[12][0-9]{3}|[12][0-9]{3}-[0-9]{2}-[0-9]{2})\b")
    days = usual.str.to_date("%d/%m/%Y" if day_first else "%m/%d/%Y", strict=False)
    days = days.fill_null(usual.str.to_date("%Y-%m-%d", strict=False))
    others = usual.is_null().arg_true()
    days = days.scatter(others, pl.Series([date_in(text, day_first) for text in texts.gather(others)], dtype=pl.Date))
    return cells.replace_strict(texts, days, default=None, return_dtype=pl.Date)


def period_ends(texts: list[str], is_named: bool = False) -> dict[str, date]:
    """Return the last day of the period that each text names, where it names one. 2023/24 is the year 2024.

    In a column that `is_named` for dates, a spreadsheet's count of days is one too.
    """
    named = {
        text: found[-1] for text in texts if (found := PERIOD.findall(re.sub(r"^(\d)[,. ](\d{3})$", r"\1\2", text)))
    }
    spans = {text: span for text in named if (span := re.search(rf"({_YEAR})[-/–](?:19|20)?(\d\d)$", named[text]))}
    if all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans.values()):  # or else 2011-12 is a month
        named |= {text: str(int(span[1]) + 1) for text, span in spans.items()}
    ends = {text: day for text in texts if is_named and re.fullmatch("[345][0-9]{4}", text) and (day := date_in(text))}
    for text, period in named.items():
        year = _full_year(int((re.findall(_YEAR, period) or [period[-2:]])[0]))
        if quarter := re.search("(?i)Q([1-4])", period):
            ends[text] = date(year, 3 * int(quarter[1]), 30)
        else:
            ends[text] = (len(period) > 4 and (date_in(period) or date_in(period, False))) or date(year, 12, 31)
    return ends
