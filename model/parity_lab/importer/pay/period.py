"""Find the period that an amount of pay is for."""

import re
from functools import reduce
from operator import or_

import polars as pl

from parity_lab.importer.cells import numbers
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer

TIMES_A_YEAR = {"year": 1, "month": 12, "fortnight": 26, "week": 52, "day": 260, "hour": 2080}
MOST_AN_HOUR = 500
_WORDS = {
    "year": Words("annu* anual* year* jahr* pa"),
    "month": Words("month* monat* mensu*"),
    "fortnight": Words("biweekly fortnight*"),
    "week": Words("week* woche* hebdo* semana*"),
    "day": Words("daily day"),
    "hour": Words("hour* stunde* horaire hora"),
}
PERIOD_WORDS = reduce(or_, _WORDS.values())
_WORKING_WEEK = re.compile(r"\d[\d.,]*[ -]?(h|std|stunden)[^()]*", re.IGNORECASE)
_MOST_A_MONTH = 10_000
_PLAINLY_A_YEAR = 15_000


def without_working_week(heading: str) -> str:
    """Return a heading without words such as "37.5 hour week", which are not the period of its pay."""
    return _WORKING_WEEK.sub("", heading)


def period_in(text: str) -> str | None:
    plain = without_working_week(text)
    return next((period for period, said in _WORDS.items() if said.occur_in(plain)), None)


def amounts_in(cells: pl.Series, record: Record) -> pl.Series:
    """Return the column's amounts. Pay of 0 is taken for pay that is not known."""
    amounts = numbers.parse(cells, "money", record.remark)
    return amounts.set((amounts == 0).fill_null(False), None)


def period_of(amounts: pl.Series, record: Record) -> str:
    """Return the period of a column of pay: as told, as its heading says, or else as the amounts' size suggests."""
    name, told = amounts.name, record.choices.pay_per
    usual = amounts.to_frame("pay").select(pl.median("pay")).item() or _PLAINLY_A_YEAR
    if period := told or period_in(name):
        if period != "year":
            (record.told if told else record.proved)("pay", f'"{name}" is pay for one {period}, brought to a year.')
        return period
    if usual < MOST_AN_HOUR:
        period = "hour" if Words("rate wage*").occur_in(name) else "year"
    else:
        period = "month" if usual < _MOST_A_MONTH else "year"
    if usual < _PLAINLY_A_YEAR:
        sentence = f'"{name}" names no period. Its median of {usual:,.0f} was read as pay for one {period}.'
        others = [other for other in ("year", "month", "week", "hour") if other != period]
        record.guessed("pay", sentence, 0, *(answer(f"Per {own}", pay_per=own) for own in (period, *others)))
    return period
