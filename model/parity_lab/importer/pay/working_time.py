"""Find how much of full time each person works, and bring their pay to full time."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.pay.spread import spread_within
from parity_lab.importer.problems import ImportProblem, people

_HOURS = Words("hours hrs *stunden *arbeitszeit heures horas")
_RATE = Words("activity activite occupation workload pensum *umfang arbeitspensum quotite jornada")
_OTHER_HOURS = Words("overtime training absence sick* leave holiday uberstunden supplementaires extra*")
_PART_TIME = Words("part parttime pt teilzeit* tz partiel parcial")
_FULL_TIME = Words("full fulltime vollzeit* plein completo")
_FULL_WEEK = (30, 60)
_MOST_OVERTIME = 1.5


class WorkingTime(NamedTuple):
    share: pl.Series
    """Of full time, with 1 where it is not known."""
    weekly_hours: float | None
    """A full-time week, if the column holds weekly hours."""


def working_time_column(columns: Sequence[pl.Series]) -> str | None:
    """Return the column whose heading names a full-time equivalent, an activity rate or hours, in that order.

    One in which people differ comes first, since "Standard hours" may be the same for part-timers.
    """
    named = (cells for said in (words.FTE, _RATE, _HOURS) for cells in columns if said.occur_in(cells.name))
    possible = sorted(filter(_could_be_time, named), key=lambda cells: cells.drop_nulls().n_unique() == 1)
    return possible[0].name if possible else None


def _could_be_time(cells: pl.Series) -> bool:
    if (words.PAY | words.BONUS | _OTHER_HOURS).occur_in(cells.name):
        return False
    return numbers.mostly_numbers(_as_figures(cells)) and not cells.str.contains(r"^\D*\d{5}").any()


def _as_figures(cells: pl.Series) -> pl.Series:
    """Return hours that are written as "37:30" or "37.5 hrs" as "37.5"."""
    if not cells.str.contains("(?i)[:hs]").any():
        return cells
    clock = cells.str.extract_groups(r"^([0-9]{1,3})[:h]([0-5][0-9])(?::00)?$").struct.unnest().cast(pl.Float64)
    hours = (clock["1"] + clock["2"] / 60).round(2).cast(pl.String)
    return hours.fill_null(cells.str.replace(r"(?i)\s*(h|hrs|hours|std)\.?$", "")).alias(cells.name)


def working_time(cells: pl.Series) -> WorkingTime:
    """Return each person's share of full time, from a column of fractions, percentages or weekly hours.

    For hours, full time is taken to be the commonest of the long weeks.
    """
    figures = numbers.parse(_as_figures(cells), "fraction")
    given = figures.filter(figures > 0)
    longest = float(given.quantile(0.95) or 1)
    hours = None
    if (given <= _MOST_OVERTIME).sum() >= len(given) / 2:
        full = 1.0
    elif _FULL_WEEK[1] < longest <= 100 and not _HOURS.occur_in(cells.name):
        full = 100.0
    else:
        full = max(given.filter(given >= 0.85 * longest).mode())
        hours = full if _FULL_WEEK[0] <= full <= _FULL_WEEK[1] else None
    share = figures / full
    return WorkingTime(share.set(~share.is_between(0.01, _MOST_OVERTIME).fill_null(False), 1), hours)


def at_full_time(level: pl.Series, pay: pl.Series, share: pl.Series, record: Record) -> pl.Series:
    """Return pay divided by working time, unless part-timers' pay is more like their colleagues' as it stands."""
    if not (part_timers := pay.filter(share != 1).count()):
        return pay
    if (words.FTE | _FULL_TIME).occur_in(pay.name) and "fte" not in record.choices.columns:
        record.proved("pay", f'"{pay.name}" is pay at full time already, as its heading says.')
        return pay
    as_given, divided = spread_within(pay, level), spread_within(pay / share, level)
    if as_given < divided:
        record.proved("pay", "Part-timers' pay is like their colleagues', so it is pay at full time already.")
        return pay
    sentence = f'The pay of {people(part_timers)} was brought to full time by "{share.name}".'
    if divided < 0.8 * as_given:
        record.proved("pay", sentence)
    else:
        record.guessed(
            "pay",
            sentence,
            part_timers,
            answer("Bring pay to full time", fte=share.name),
            answer("Leave pay as it is", fte=""),
        )
    return pay / share


def unnamed_working_time(level: pl.Series, pay: pl.Series, beside: Sequence[pl.Series]) -> str | None:
    """Return a column that behaves like working time whatever its heading: dividing by it evens out pay in a level."""
    for cells in beside:
        if _could_be_time(cells) and cells.n_unique() <= max(12, len(cells) / 10):
            try:
                share = working_time(cells).share
            except ImportProblem:
                continue
            evens_out = spread_within(pay / share, level) < spread_within(pay, level) / 2
            if evens_out and (share == 1).sum() > len(share) / 4:
                return cells.name
    return None


def guess_that_hours_count(pay: pl.Series, beside: Sequence[pl.Series], record: Record) -> None:
    """Say that the gap includes hours, if a column marks part-timers but none says how much they work."""
    for cells in beside:
        if len(values := distinct(cells.head(2000))) > 40:
            continue
        marks = [value for value in values if _PART_TIME.occur_in(value)]
        if _PART_TIME.occur_in(cells.name):
            marks += [value for value in values if words.yes_or_no(value) is not False and value[:1] not in "fFvV"]
        elif _FULL_TIME.occur_in(cells.name):
            marks += [value for value in values if words.yes_or_no(value) is False]
        if part_timers := int((cells.is_in(marks) & pay.is_not_null()).sum()):
            sentence = (
                f'"{cells.name}" marks {people(part_timers)} as part-time, but nothing gives their hours. Their pay '
                "was read as it stands, so the gap may include a difference in hours."
            )
            record.guessed("pay", sentence, part_timers, answer("As it stands", fte=""))
            return
