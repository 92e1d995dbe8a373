"""From a history table to a fitted institution."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from parity_lab.baselines.flows import KINDS, Flows, recent_flows
from parity_lab.baselines.history import benchmark_note, fitted_to, proposed_benchmark
from parity_lab.baselines.pooled_pay import marked_as_pooled, paid_people, safe_gap, with_safe_pay
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import BOTH
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import MAX_HISTORY, MAX_LEVELS, Counts, Institution, PastYear, PayToday
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.small_counts import SMALL_COUNT
from parity_lab.study.words import listing, plural


def fit_remarks(institution: Institution) -> list[str]:
    flows = recent_flows(institution.history)
    return [] if flows is None else list(_remarks(institution, flows))


def _remarks(institution: Institution, flows: Flows) -> Iterator[str]:
    names, latest = institution.level_names, institution.history[-1].year
    if flows.years[-1] != latest:
        yield f"The flows are those of {flows.period}, since they cannot all be told for {latest}."
    if (misses := np.abs(flows.unexplained).sum(axis=1).round()).any():
        parts = [f"{plural(n, 'person', 'people')} at {name}" for name, n in zip(names, misses, strict=True) if n]
        yield (
            f"In {flows.period}, hires, promotions and leavers miss the change in headcount by {listing(parts)}. "
            "Moves down, or staff who are counted in one and not in the other, can cause that."
        )
    if flows.leavers is None:
        return
    if latest is None:
        yield "The leavers have no dates, so they are taken as one year's. If they are not, correct the exit rates."
    if not flows.leavers.any():
        yield f"Nobody left in {flows.period}, so nobody leaves in the baseline. Check that leavers were recorded."
    if over := [name for name, more in zip(names, flows.leavers > flows.opening, strict=True) if more.any()]:
        yield f"More people left {listing(over)} than began the year there. Exit rates stop at 100%."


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
    years = _without_empty_levels(_with_short_names(years, notes), notes)
    today = years[-1]
    names = today["level"].unique(maintain_order=True).to_list()
    if len(names) > MAX_LEVELS:
        raise StudyError(f"There are {len(names)} levels, and a study may have {MAX_LEVELS}. Merge some of them.")
    with explained():
        history = [_past_year(rows) for rows in years]
        institution = fitted_to(history, names, name=name, groups=today["gender"].head(2).to_list())
        institution = institution.replace(benchmark=proposed_benchmark(institution) if benchmark is None else benchmark)
        institution = _with_pay(institution, today, notes)
        if pay_gap and history[-1].year == table["year"][-1]:
            if gap := safe_gap(pay_gap, today):
                pay_today = PayToday(
                    mean_gap=gap.mean, median_gap=gap.median, quartiles=gap.quartiles, people=institution.people
                )
                institution = institution.replace(pay_today=pay_today)
            else:
                institution = marked_as_pooled(institution)
    if benchmark is None and (note := benchmark_note(institution)):
        notes.append(note)
    return Fitted(institution, [*notes, *fit_remarks(institution)])


def with_level_words(table: pl.DataFrame) -> pl.DataFrame:
    """Return the table with "Level" before levels that are bare numbers, which would read as counts in a sentence."""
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


def _with_short_names(years: list[pl.DataFrame], notes: list[str]) -> list[pl.DataFrame]:
    """Return the years with each name that a study cannot hold shortened in the middle, and still unlike the rest."""
    for column in ("level", "gender"):
        names = {name: name for name in years[-1][column]}
        for number, name in enumerate(names, 1):
            if len(name) > NAME_LENGTH:
                short = f"{name[: NAME_LENGTH - 21].rstrip()}…{name[-15:]}"
                names[name] = f"{short} ({number})" if short in names.values() else short
                notes.append(f'"{name}" is longer than {NAME_LENGTH} characters, so it is called "{names[name]}".')
        years = [rows.with_columns(pl.col(column).replace(names)) for rows in years]
    return years


def _without_empty_levels(years: list[pl.DataFrame], notes: list[str]) -> list[pl.DataFrame]:
    today = years[-1]
    when = f" in {today['year'][0]}" if today["year"][0] else ""
    empty = today.filter(pl.col("headcount").sum().over("level") == 0)["level"].unique(maintain_order=True).to_list()
    if not today["headcount"].sum():
        raise StudyError(f"Nobody is at any level{when}.")
    notes += [f'Nobody is at "{level}"{when}, so it is left out.' for level in empty]
    return [rows.filter(~pl.col("level").is_in(empty)) for rows in years]


def _past_year(rows: pl.DataFrame) -> PastYear:
    def pairs(column: str) -> Counts:
        counts = rows[column].to_list()
        return tuple(zip(counts[::2], counts[1::2], strict=True))

    flows = {kind: pairs(kind) for kind in KINDS if kind in rows.columns and not rows[kind].has_nulls()}
    return PastYear(year=rows["year"][0], people=pairs("headcount"), **flows)


def _with_pay(institution: Institution, today: pl.DataFrame, notes: list[str]) -> Institution:
    """Return the institution with each level's mean pay, pooled here so that a person's own never enters a study."""
    paid = paid_people(today)
    if not paid.any():
        return institution
    pay = today["pay"].fill_null(1).clip(1).to_numpy().reshape(-1, 2).round(2)
    for level, counts in zip(institution.levels, paid.tolist(), strict=True):
        if not any(counts) and sum(level.people) >= SMALL_COUNT:
            notes.append(f'There is no pay for "{level.name}", so the pay gap is not projected.')
            return institution
        if not any(counts):
            notes.append(f'There is no pay for "{level.name}", so it is taken from the levels next to it.')
        elif unpaid := [institution.groups.people(g) for g in BOTH if level.people[g] and not counts[g]]:
            notes.append(f'There is no pay for {unpaid[0]} at "{level.name}", so the pay gap is not projected.')
            return institution
    levels = [level.replace(pay=pair) for level, pair in zip(institution.levels, pay.tolist(), strict=True)]
    return with_safe_pay(institution.replace(levels=levels), paid.tolist())
