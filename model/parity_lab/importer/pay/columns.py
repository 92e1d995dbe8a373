"""Choose the column of pay, in one currency."""

import re
from collections.abc import Sequence

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.pay.period import PERIOD_WORDS, period_in, without_asides
from parity_lab.importer.pay.spread import spread_between, spread_within
from parity_lab.importer.problems import quoted

_BASE = Words("base basic")
_CODES = Words("usd eur gbp chf aud cad nzd sek nok dkk pln czk huf inr jpy cny sgd hkd mxn brl zar aed")
_CONVERTED = _CODES | Words("euro* dollar* convert* reporting umgerechnet")
_ABOUT_PAY = (
    _BASE | PERIOD_WORDS | _CONVERTED | words.FTE
    | Words("total gross brut* current actual fixed mean average avg amount rate full time local for a")
)  # fmt: skip
_NOT_AN_AMOUNT = (
    words.LEVEL | words.IDENTIFIER | words.PERCENT | words.BONUS
    | Words("hike increase change gap min* max* mid* previous prior last overtime step point scale period group median")
)  # fmt: skip


def names_pay(heading: str) -> bool:
    """Return whether a heading plainly names pay, as "Annual salary (37.5 hour week)" does."""
    plain = without_asides(heading)
    return words.PAY.make_up(plain, _ABOUT_PAY) or words.tokens(plain) == ["hourly", "rate"]


def pay_candidates(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """Return the columns that may hold pay, likeliest first. Of those for several years, that is the latest."""
    named = [
        cells
        for cells in columns
        if names_pay(cells.name) or (words.PAY.occur_in(cells.name) and not _NOT_AN_AMOUNT.occur_in(cells.name))
    ]
    named.sort(key=lambda cells: re.findall(r"\b20\d\d\b", cells.name), reverse=True)
    return sorted(filter(numbers.mostly_numbers, named), key=lambda cells: _unlikeliness(cells.name))


def _unlikeliness(heading: str) -> tuple[bool, ...]:
    """Return a sort key that puts the likeliest heading of pay first.

    Plain headings of pay come first, and among those the yearly or base pay at full time.
    """
    is_main = period_in(heading) == "year" or _BASE.occur_in(heading)
    is_full_time = (words.FTE | Words("full")).occur_in(heading)
    is_total = words.TOTAL.occur_in(heading)
    return not words.PAY.occur_in(heading), not names_pay(heading), not is_main, not is_full_time, is_total


def pay_column(columns: Sequence[pl.Series], record: Record) -> str | None:
    """Return the column of pay. Where people are paid in several currencies, a converted one is preferred."""
    if not (candidates := pay_candidates(columns)):
        return None
    if converted := _converted_from(candidates[0], columns):
        return converted
    name, *others = (cells.name for cells in candidates)
    if not names_pay(name) or _unlikeliness(name) in map(_unlikeliness, others):
        answers = answer(name, pay=name), answer("No pay", pay=""), *(answer(other, pay=other) for other in others)
        record.guessed("pay", f'"{name}" was read as pay.', 0, *answers)
    return name


def _converted_from(local: pl.Series, columns: Sequence[pl.Series]) -> str | None:
    """Return a column that is this pay in one currency."""
    if (currencies := _currencies(local, columns)) is None:
        return None
    return next((cells.name for cells in columns if _is_conversion(cells, local, currencies)), None)


def _is_conversion(cells: pl.Series, local: pl.Series, currencies: pl.Series) -> bool:
    """Return whether `cells` is `local` times one rate for each currency, and is the one that can be compared."""
    if cells.name == local.name or not (numbers.mostly_numbers(cells) and numbers.mostly_numbers(local)):
        return False
    amounts, local_amounts = (numbers.parse(own, "money") for own in (cells, local))
    rates = amounts / local_amounts
    if spread_between(rates, currencies) < 0.02 or spread_within(rates, currencies) > 0.001 * len(rates):
        return False
    if _names_a_currency(cells.name) != _names_a_currency(local.name):
        return _names_a_currency(cells.name)
    return spread_between(amounts, currencies) < spread_between(local_amounts, currencies)


def _names_a_currency(heading: str) -> bool:
    return _CONVERTED.occur_in(heading) or bool(set(heading) & set("$£€"))


def _currencies(cells: pl.Series, beside: Sequence[pl.Series]) -> pl.Series | None:
    """Return each row's currency, from a column of them or from the amounts' own signs. None if there is just one."""
    found = [
        column
        for column in beside
        if (words.CURRENCY.occur_in(column.name) and not numbers.mostly_numbers(column))
        or _CODES.make_up(column[0] or "")
    ]
    if cells.str.contains("[^0-9.,]").any():
        found.append(cells.str.extract(f"({numbers.CURRENCY})"))
    return next((column for column in found if column.filter(cells.is_not_null()).drop_nulls().n_unique() > 1), None)


def is_one_currency(cells: pl.Series, amounts: pl.Series, beside: Sequence[pl.Series], record: Record) -> bool:
    """Return whether the amounts can be compared with each other, and record why."""
    if (currencies := _currencies(cells, beside)) is None:
        return True
    several = f"People are paid in {quoted(distinct(currencies))}"
    if _names_a_currency(cells.name) and currencies.name != cells.name:
        record.proved("pay", f'{several}, so the converted pay in "{cells.name}" was used.')
        return True
    is_converted = any(_is_conversion(cells, local, currencies) for local in pay_candidates(beside))
    if not is_converted and spread_between(amounts, currencies) > 0.1:
        record.remark(f"{several}, so pay was not read. Add a column that is converted to one currency.")
        return False
    sentence = f'{several}, and "{cells.name}" was read as converted to one.'
    record.guessed("pay", sentence, 0, answer("Converted", pay=cells.name), answer("Leave pay out", pay=""))
    return True


def remark_on_bonuses(beside: Sequence[pl.Series], record: Record) -> None:
    if found := [cells.name for cells in beside if words.BONUS.occur_in(cells.name) and numbers.mostly_numbers(cells)]:
        record.remark(f"Pay leaves out bonuses: {quoted(found)}.")
