"""Bring each person's pay in a roster to a year at full time."""

import polars as pl

from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.pay import working_time as time
from parity_lab.importer.pay.columns import is_one_currency, pay_candidates, remark_on_bonuses
from parity_lab.importer.pay.period import MOST_AN_HOUR, TIMES_A_YEAR, amounts_in, period_in, period_of
from parity_lab.importer.pay.spread import spread_between, spread_within
from parity_lab.importer.problems import people
from parity_lab.importer.tables.table import SAMPLE, Table

_WEEKS_A_YEAR = (52, 52.18)
"""Payrolls use either to turn an hourly rate into a salary."""


def yearly_pay(table: Table, columns: dict[str, str], level: pl.Series, record: Record) -> pl.Series:
    """Return each row's pay for a year at full time, or null."""
    cells = table.cells[columns["pay"]]
    beside = [other for other in table.cells if other.name not in columns.values()]
    amounts = amounts_in(cells, record)
    periods = _periods(amounts, beside, record)
    amounts, periods = _with_other_columns(amounts, periods, beside, record)
    pay = amounts * periods.replace_strict(TIMES_A_YEAR, return_dtype=pl.Float64)
    if not is_one_currency(cells, pay, beside, record):
        return pay.clear(len(pay))
    remark_on_bonuses(beside, record)

    is_hourly = periods == "hour"
    salaries = pay.set(periods.is_in(["hour", "day"]), None)  # a rate does not depend on how much one works
    name = columns.get("fte") or _guess_working_time(level, salaries, beside, record)
    share, weekly_hours = time.working_time(table.cells[name]) if name else (None, None)
    if share is not None and (share != 1).any():
        pay = time.at_full_time(level, salaries, share, record).fill_null(pay)
    else:
        time.guess_that_hours_count(salaries, [*beside, *([table.cells[name]] if name else [])], record)

    if weekly_hours and is_hourly.any():
        record.proved("pay", f'Hourly pay is for a full-time week of {weekly_hours:g} hours, as "{name}" shows.')
        both_ways = [pay.zip_with(~is_hourly, amounts * weekly_hours * weeks) for weeks in _WEEKS_A_YEAR]
        return min(both_ways, key=lambda own: round(spread_within(own, level), 9))
    if (hourly := amounts.filter(is_hourly).count()) and salaries.count():
        sentence = f"Nothing gives a full-time week, so 40 hours were assumed for {people(hourly)} paid by the hour."
        record.guessed("pay", sentence, hourly, answer("40 hours", fte=name or ""))
    return pay


def _periods(amounts: pl.Series, beside: list[pl.Series], record: Record) -> pl.Series:
    """Return the period of each row's amount. A roster may give one person's by the hour and another's by the year."""
    if not record.choices.pay_per and not period_in(amounts.name):
        for cells in beside:
            values = distinct(cells.head(5000))
            if 1 < len(values) <= 6 and any(map(period_in, values)):
                periods = cells.replace_strict({v: period_in(v) or "year" for v in values}, default="year")
                scaled = amounts * periods.replace_strict(TIMES_A_YEAR, return_dtype=pl.Float64)
                # Such a column may only say how often people are paid. It applies if it brings their pay together.
                if spread_between(scaled, cells) < 0.5 * spread_between(amounts, cells):
                    record.proved("pay", f'Pay was brought to a year by the period in "{cells.name}".')
                    return periods
        is_small = (amounts < MOST_AN_HOUR).fill_null(False)
        stand_apart = not amounts.is_between(MOST_AN_HOUR, 10 * MOST_AN_HOUR).any()
        if (size := int(is_small.sum())) and stand_apart and (amounts > MOST_AN_HOUR).any():
            sentence = f"Pay below {MOST_AN_HOUR} was read as pay for one hour: {people(size)}."
            answers = answer("Hourly", pay=amounts.name), answer("All pay is yearly", pay_per="year")
            record.guessed("pay", sentence, size, *answers)
            return is_small.replace_strict({True: "hour", False: "year"}, return_dtype=pl.String)
    first_row = " ".join(cells[0] or "" for cells in beside)
    return pl.repeat(period_of(amounts, record, first_row), len(amounts), eager=True)


def _with_other_columns(
    amounts: pl.Series, periods: pl.Series, beside: list[pl.Series], record: Record
) -> tuple[pl.Series, pl.Series]:
    """Fill blank pay from a column for another period, where each person has an amount in only one of them."""
    for cells in pay_candidates(beside) if amounts.has_nulls() else ():
        other, period = amounts_in(cells, record), period_in(cells.name)
        if period and not (other.is_not_null() & amounts.is_not_null()).any():
            record.proved("pay", f'The pay of {people(other.count())} is for one {period}, in "{cells.name}".')
            amounts, periods = amounts.fill_null(other), periods.set(other.is_not_null(), period)
    return amounts, periods


def _guess_working_time(level: pl.Series, salaries: pl.Series, beside: list[pl.Series], record: Record) -> str | None:
    if "fte" in record.choices.columns:
        return None
    level, salaries, *beside = (cells.gather_every(1 + len(cells) // SAMPLE) for cells in (level, salaries, *beside))
    name = time.unnamed_working_time(level, salaries, beside)
    if name:
        sentence = f'"{name}" was read as working time, since pay rises and falls with it.'
        record.guessed("pay", sentence, 0, answer("Working time", fte=name), answer("Not working time", fte=""))
    return name
