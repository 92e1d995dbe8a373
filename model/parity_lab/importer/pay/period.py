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
_ASIDES = re.compile(r"\([^)]*\d[^)]*\)|\d[\d.,]*[ -]?(h|std|stunden|day).*|\b(excl|ohne|hors|sin\b).*|\d+", re.I)
_MOST = {"hour": MOST_AN_HOUR, "day": 5000, "week": 10_000, "fortnight": 20_000, "month": 20_000}
"""A median above this makes a heading's period doubtful."""
_MOST_A_MONTH = 10_000
_PLAINLY_A_YEAR = 15_000
_SMALL_CURRENCIES = Words("sek nok dkk isk kr czk kc huf pln zł inr jpy cny hkd mxn brl zar aed")
"""In these, a month's pay can be as large a figure as a year's in euros."""


def without_asides(heading: str) -> str:
    """Return a heading of pay without remarks such as "(37.5 hour week)", which are not its period."""
    return _ASIDES.sub("", re.sub(r"\bp\. ?a\b", "pa", heading))


def period_in(text: str) -> str | None:
    """Return the period of pay that the text names, or None."""
    plain = without_asides(text)
    return next((period for period, said in _WORDS.items() if said.occur_in(plain)), None)


def amounts_in(cells: pl.Series, record: Record) -> pl.Series:
    """Return the column's amounts. Pay of 0 is taken for pay that is not known."""
    amounts = numbers.parse(cells, "hourly pay" if period_in(cells.name) == "hour" else "money", record.remark)
    return amounts.set((amounts == 0).fill_null(False), None)


def period_of(amounts: pl.Series, record: Record, context: str = "") -> str:
    """Return the period of a column of pay: as told, as its heading says, or else as the amounts' size suggests.

    `context` is any other text that may name the currency, such as a row of the file.
    """
    name, told = amounts.name, record.choices.pay_per
    usual = amounts.to_frame("pay").select(pl.median("pay")).item() or _PLAINLY_A_YEAR
    stated = told or period_in(name)
    if stated and (told or usual <= _MOST.get(stated, usual)):
        if stated != "year":
            sentence = f'"{name}" is pay for one {stated}, and was multiplied by {TIMES_A_YEAR[stated]:,}.'
            (record.told if told else record.proved)("pay", sentence)
        return stated
    if usual < MOST_AN_HOUR:
        period = "hour" if Words("rate wage*").occur_in(name) else "year"
    else:
        period = stated or ("month" if usual < _MOST_A_MONTH else "year")
    if stated or usual < _PLAINLY_A_YEAR or _SMALL_CURRENCIES.occur_in(f"{name} {context}"):
        sentence = f'Going by its size, "{name}" was read as pay for one {period}.'
        periods = dict.fromkeys([period, "year", "month", "week", "hour"])
        record.guessed("pay", sentence, 0, *(answer(f"Per {own}", pay_per=own) for own in periods))
    return period
