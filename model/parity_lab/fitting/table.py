"""From a history table to a fitted institution."""

from typing import NamedTuple

import numpy as np
import polars as pl

from parity_lab.engine.chance import Array
from parity_lab.fitting.benchmark import benchmark_note, proposed_benchmark
from parity_lab.fitting.flows import KINDS
from parity_lab.fitting.history import fitted_to
from parity_lab.fitting.pooled_pay import gap_from_levels, marked_as_pooled, with_safe_pay
from parity_lab.fitting.remarks import fit_remarks
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import BOTH
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import MAX_HISTORY, MAX_LEVELS, Counts, Institution, PastYear, PayToday
from parity_lab.study.small_counts import SMALL_COUNT


class Fitted(NamedTuple):
    institution: Institution
    notes: list[str]


def fit_table(
    table: pl.DataFrame,
    pay_gap: PayGap | None = None,
    *,
    name: str = "Our institution",
    through: int | None = None,
    benchmark: float | None = None,
) -> Fitted:
    """Return the institution fitted to a history table, with notes on the fit. Raises StudyError.

    `table` is a complete grid, sorted by year, level (entry first) and group. With no `benchmark`, one is proposed.
    """
    years, notes = _years(table, through)
    today = years[-1]
    names = today["level"].unique(maintain_order=True).to_list()
    if len(names) > MAX_LEVELS:
        raise StudyError(f"There are {len(names)} levels, and a study may have {MAX_LEVELS}. Merge some of them.")
    with explained():
        history = [_past_year(rows) for rows in years]
        if empty := [level for level, people in zip(names, history[-1].people, strict=True) if not sum(people)]:
            when = f" in {history[-1].year}" if history[-1].year else ""
            raise StudyError(f'Nobody is at "{empty[0]}"{when}. Merge it with another level, or leave it out.')
        institution = fitted_to(history, names, name=name, groups=today["gender"].head(2).to_list())
        institution = institution.replace(benchmark=proposed_benchmark(institution) if benchmark is None else benchmark)
        institution = _with_pay(institution, today, notes)
        if pay_gap and history[-1].year == table["year"][-1]:
            institution = _with_pay_today(institution, pay_gap, _paid(today))
    if benchmark is None and (note := benchmark_note(institution)):
        notes.append(note)
    return Fitted(institution, [*notes, *fit_remarks(institution)])


def with_level_words(table: pl.DataFrame) -> pl.DataFrame:
    """Levels that are bare numbers would read as counts in a sentence or beside a bar."""
    numbered = table["level"].str.contains(r"^\d{1,9}$").all()
    return table.with_columns(level="Level " + pl.col("level")) if numbered else table


def _years(table: pl.DataFrame, through: int | None) -> tuple[list[pl.DataFrame], list[str]]:
    years, notes = table.partition_by("year", maintain_order=True), []
    if through is not None:
        first = table["year"][0]
        if first is None:
            raise StudyError(f"The history has no years, so it cannot be fitted through {through}.")
        if through < first:
            raise StudyError(f"The history starts in {first}, so it cannot be fitted through {through}.")
        years = [rows for rows in years if rows["year"][0] <= through]
        if (last := years[-1]["year"][0]) != through:
            notes.append(f"The history has no figures for {through}, so it is fitted through {last}.")
    if len(years) > MAX_HISTORY:
        notes.append(f"Only the last {MAX_HISTORY} years are kept.")
    return years[-MAX_HISTORY:], notes


def _past_year(rows: pl.DataFrame) -> PastYear:
    def pairs(column: str) -> Counts:
        counts = rows[column].to_list()
        return tuple(zip(counts[::2], counts[1::2], strict=True))

    flows = {kind: pairs(kind) for kind in KINDS if kind in rows.columns and not rows[kind].has_nulls()}
    return PastYear(year=rows["year"][0], people=pairs("headcount"), **flows)


def _with_pay(institution: Institution, today: pl.DataFrame, notes: list[str]) -> Institution:
    """Return the institution with each level's mean pay, pooled here so that a person's own never enters a study."""
    paid = _paid(today)
    if not paid.any():
        return institution
    pay = today["pay"].fill_null(1).clip(1).to_numpy().reshape(-1, 2).round(2)
    for level, counts in zip(institution.levels, paid.tolist(), strict=True):
        if not any(counts) and sum(level.people) >= SMALL_COUNT:
            notes.append(f'There is no pay for "{level.name}", so the pay gap is not projected.')
            return institution
        if not any(counts):
            notes.append(f'There is no pay for "{level.name}", so it is taken from the levels next to it.')
        elif tuple(counts) != level.people:
            notes.append(f'At "{level.name}" only one group\'s pay is known, and it is taken for both.')
    levels = [level.replace(pay=pair) for level, pair in zip(institution.levels, pay.tolist(), strict=True)]
    return with_safe_pay(institution.replace(levels=levels), paid.tolist())


def _paid(today: pl.DataFrame) -> Array:
    """Return the headcounts by (level, group), with 0 where no pay is known."""
    known = (today["pay"] >= 1).fill_null(False).to_numpy() if "pay" in today.columns else False
    paid: Array = (today["headcount"].to_numpy() * known).reshape(-1, 2)
    return paid


def _with_pay_today(institution: Institution, gap: PayGap, paid: Array) -> Institution:
    """Return the institution with the gaps from each person's pay, as far as they give nobody's away."""
    people = np.array([level.people for level in institution.levels])
    too_few = min(*people.sum(axis=0), *np.sum(gap.quartiles, axis=0)) < SMALL_COUNT
    if too_few or (institution.has_pay and any(_median_is_exposed(people[:, g], paid[:, g]) for g in BOTH)):
        return marked_as_pooled(institution)
    mean_gap = gap.mean
    if (paid < SMALL_COUNT)[people > 0].any() and (from_levels := gap_from_levels(institution)) is not None:
        # The exact gap may weigh people otherwise than the levels' means do, and the difference would tell their pay.
        mean_gap = from_levels
    pay_today = PayToday(mean_gap=round(mean_gap, 3), median_gap=round(gap.median, 3), quartiles=gap.quartiles)
    return institution.replace(pay_today=pay_today)


def _median_is_exposed(people: Array, paid: Array) -> bool:
    """Return whether a group's middle earner is at a level where few are paid, so that the median is their pay."""
    total = people.sum()
    middle_levels = np.searchsorted(people.cumsum(), [(total + 1) // 2, total // 2 + 1])
    return bool((paid[middle_levels] < SMALL_COUNT).any())
