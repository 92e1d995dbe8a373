"""Choose the column of pay, in one currency."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.pay.period import PERIOD_WORDS, period_in, without_working_week
from parity_lab.importer.problems import quoted

_BASE = Words("base basic")
_CURRENCY = Words("currency ccy wahrung devise moneda divisa")
_CONVERTED = Words("usd eur gbp chf aud cad euro* dollar* convert* reporting umgerechnet")
_BONUS = Words("bonus* commission* incentive* *pramie* prime primes variable bono* bonificacion")
_ABOUT_PAY = (
    _BASE | PERIOD_WORDS | _CONVERTED | words.FTE
    | Words("total gross brut* current actual mean average avg amount rate full time local")
)  # fmt: skip
_NOT_AN_AMOUNT = (
    words.LEVEL | words.IDENTIFIER | words.PERCENT | _BONUS
    | Words("hike increase change gap min* max* mid* previous prior last overtime step point scale period group median")
)  # fmt: skip


def names_pay(heading: str) -> bool:
    """Return whether a heading plainly names pay, as "Annual salary (37.5 hour week)" does."""
    plain = without_working_week(heading)
    return words.PAY.make_up(plain, _ABOUT_PAY) or words.tokens(plain) == ["hourly", "rate"]


def pay_candidates(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """Return the columns that may hold pay: plainly named ones first, and of those the yearly or base pay."""

    def unlikeliness(cells: pl.Series) -> tuple[bool, ...]:
        is_main = period_in(cells.name) == "year" or _BASE.occur_in(cells.name)
        return not words.PAY.occur_in(cells.name), not names_pay(cells.name), not is_main

    named = [
        cells
        for cells in columns
        if names_pay(cells.name) or (words.PAY.occur_in(cells.name) and not _NOT_AN_AMOUNT.occur_in(cells.name))
    ]
    return sorted(filter(numbers.mostly_numbers, named), key=unlikeliness)


def pay_column(columns: Sequence[pl.Series], record: Record) -> str | None:
    """Return the column of pay. Where people are paid in several currencies, a converted one is preferred."""
    if not (candidates := pay_candidates(columns)):
        return None
    currencies = _currencies(candidates[0], columns)
    if currencies is not None and len(candidates) > 1:
        spreads = {cells.name: spread_between(numbers.parse(cells, "money"), currencies) for cells in candidates}
        candidates.sort(key=lambda cells: (not _is_converted(cells.name), spreads[cells.name]))
    name, *others = (cells.name for cells in candidates)
    if not names_pay(name) and not _is_converted(name):
        answers = answer(name, pay=name), answer("No pay", pay=""), *(answer(o, pay=o) for o in others)
        record.guessed("pay", f'"{name}" was read as pay.', 0, *answers)
    return name


def _is_converted(heading: str) -> bool:
    return _CONVERTED.occur_in(heading) or bool(set(heading) & set("$£€"))


def _currencies(cells: pl.Series, beside: Sequence[pl.Series]) -> pl.Series | None:
    """Return each row's currency, from a column of them or from the amounts' own signs. None if there is just one."""
    found = [column for column in beside if _CURRENCY.occur_in(column.name) and not numbers.mostly_numbers(column)]
    if cells.str.contains("[^0-9.,]").any():
        found.append(cells.str.extract(f"({numbers.CURRENCY})"))
    return next((column for column in found if column.filter(cells.is_not_null()).drop_nulls().n_unique() > 1), None)


def is_one_currency(cells: pl.Series, amounts: pl.Series, beside: Sequence[pl.Series], record: Record) -> bool:
    """Return whether the amounts can be compared with each other, and record why."""
    if (currencies := _currencies(cells, beside)) is None:
        return True
    several = f"People are paid in {quoted(distinct(currencies))}"
    if _is_converted(cells.name) and currencies.name != cells.name:
        record.proved("pay", f'{several}, so the converted pay in "{cells.name}" was used.')
    elif spread_between(amounts, currencies) > (0.7 if len(pay_candidates(beside)) else 0.1):
        record.remark(f"{several}, so pay was not read. Add a column that is converted to one currency.")
        return False
    else:
        sentence = f'{several}, but "{cells.name}" is alike in each, and was read as converted.'
        record.guessed("pay", sentence, 0, answer("Converted", pay=cells.name), answer("Leave pay out", pay=""))
    return True


def remark_on_bonuses(beside: Sequence[pl.Series], record: Record) -> None:
    if found := [cells.name for cells in beside if _BONUS.occur_in(cells.name) and numbers.mostly_numbers(cells)]:
        record.remark(f"Pay leaves out bonuses: {quoted(found)}.")


def spread_between(amounts: pl.Series, kinds: pl.Series) -> float:
    """Return how far apart the kinds' median pay is, as the logarithm of the highest over the lowest."""
    paid = pl.DataFrame({"pay": amounts, "kind": kinds}).drop_nulls().filter(pl.col("pay") > 0)
    medians = paid.group_by("kind").median()["pay"]
    return float(np.ptp(medians.log().to_numpy())) if len(medians) else 0.0
