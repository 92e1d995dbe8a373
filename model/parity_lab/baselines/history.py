"""Fitting an institution to its own history, with whatever that holds: flows, several years or one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from polars import col

from parity_lab.baselines.courses import on_its_course, without_solved_rates
from parity_lab.baselines.flows import KINDS, measured, recent_flows
from parity_lab.baselines.privacy import marked_as_pooled, mean_pay, paid_people, safe_gap, with_safe_pay
from parity_lab.study import (
    ASSUMED,
    BOTH,
    MAX_HISTORY,
    MAX_LEVELS,
    NAME_LENGTH,
    SMALL_COUNT,
    UNKNOWN,
    Institution,
    Level,
    PastYear,
    PayGap,
    PayToday,
    StudyError,
    check_latest_year,
    counted_years,
    exact_percent,
    explained,
    listing,
    plural,
    shortened,
    unused_name,
)

_SMALLEST = 0.001  # a benchmark is shown to a tenth of a percent


class Fitted(NamedTuple):
    institution: Institution
    notes: list[str]


def fitted_to(history: Sequence[PastYear], names: Sequence[str], **fields: Any) -> Institution:
    """Return an institution fitted to `history`, with the last year's headcounts. `fields` are its other fields."""
    today = history[-1]
    levels = [Level(name=name, people=people) for name, people in zip(names, today.people, strict=True)]
    return refit(Institution(year=today.year, levels=tuple(levels), history=_worth_keeping(history), **fields))


def refit(institution: Institution) -> Institution:
    """Return the institution with its rates fitted again to the stored history.

    Growth, pay and rates that somebody gave stay as they are. So do measured rates whose flows are no longer held.
    """
    levels = [_unfitted(level) for level in without_solved_rates(institution).levels]
    if flows := recent_flows(institution.history):
        levels = measured(levels, flows)
    for i, old in enumerate(institution.levels):
        for name, origin in old.origins:
            is_kept = origin.how == "given" or (origin.how == "measured" and not flows)
            if is_kept and getattr(old, name) is not None:
                levels[i] = levels[i].rated(origin, **{name: getattr(old, name)})
    return on_its_course(institution.replace(levels=levels))


def with_year(institution: Institution, latest: PastYear) -> Institution:
    """Return the institution moved on to a new year's figures, which replace any from that year on, and refitted.

    Raises StudyError if that year's flows cannot have happened.
    """
    earlier = [past for year, past in counted_years(institution).items() if year and year < (latest.year or 0)]
    return with_history(
        institution.with_headcounts(latest.people), [*earlier, latest], year=latest.year, pay_today=None
    )


def with_history(institution: Institution, history: Sequence[PastYear], **fields: Any) -> Institution:
    """Return the institution with this history and these other `fields`, refitted.

    Raises StudyError if the latest year's flows cannot have happened.
    """
    changed = institution.replace(history=_worth_keeping(history), **fields)
    check_latest_year(changed)
    return refit(changed)


def without_year(institution: Institution, year: int) -> Institution:
    """Return the institution without one year's figures, refitted. Without its latest, it goes back a year."""
    *earlier, latest = (past for past in counted_years(institution).values() if past.year != year)
    if year == institution.year:
        return with_year(institution.replace(year=latest.year, history=earlier), latest)
    return refit(institution.replace(history=_worth_keeping([*earlier, latest])))


def proposed_benchmark(institution: Institution) -> float:
    """Return a half for women and men, and for any other groups the first one's share of the whole staff."""
    if institution.groups.are_genders:
        return 0.5
    return min(max(round(institution.share, 3), _SMALLEST), 1 - _SMALLEST)


def with_benchmark_of(old: Institution, new: Institution) -> Institution:
    """Return `new` with the benchmark that the user gave `old`, or else with the one that its own figures propose."""
    return new.replace(benchmark=proposed_benchmark(new) if old.benchmark == proposed_benchmark(old) else old.benchmark)


def benchmark_note(institution: Institution) -> str | None:
    """Return a sentence that says what the benchmark stands for, if it is a share of the staff that was proposed."""
    if institution.groups.are_genders or institution.benchmark != proposed_benchmark(institution):
        return None
    return (
        f"Parity is taken to be {exact_percent(institution.benchmark)}, the share of "
        f"{institution.followed} in the whole staff (the two groups together). Their share of those who could "
        "apply would be better."
    )


def fit_remarks(institution: Institution) -> list[str]:
    """Return what is odd about the flows that the institution was fitted to."""
    flows = recent_flows(institution.history)
    if flows is None:
        return []
    latest, remarks = institution.history[-1].year, []
    if flows.years[-1] != latest:
        remarks.append(f"The flows are those of {flows.period}, since they cannot all be told for {latest}.")
    misses = np.abs(flows.unexplained).sum(axis=1).round()
    if misses.any():
        remarks.append(
            f"In {flows.period}, hires, promotions and leavers miss the change in headcount by "
            f"{plural(misses.sum(), 'person', 'people')}, at {institution.name_levels(np.flatnonzero(misses))}. "
            "Moves down, or staff who are counted in one and not in the other, can cause that."
        )
    if flows.leavers is None:
        return remarks
    if latest is None:
        remarks.append("The leavers have no dates, so they are taken as one year's. If not, correct the exit rates.")
    if not flows.leavers.any():
        remarks.append(f"Nobody left in {flows.period}, so nobody leaves in the baseline. Were leavers recorded?")
    if (flows.leavers > flows.opening).any():
        remarks.append("More people left a level than began the year there. Exit rates stop at 100%.")
    return remarks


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
    notes: list[str] = []
    years = _usable_rows(_with_short_names(table, notes), through, notes).partition_by("year", maintain_order=True)
    today = years[-1]
    names = today["level"][::2].to_list()
    if len(names) > MAX_LEVELS:
        raise StudyError(f"There are {len(names)} levels, and a study may have {MAX_LEVELS}. Merge some of them.")
    with explained():
        institution = fitted_to(list(map(_past_year, years)), names, name=name, groups=today["gender"][:2].to_list())
        institution = institution.replace(benchmark=proposed_benchmark(institution) if benchmark is None else benchmark)
        institution = _with_pay(institution, today, notes)
        if pay_gap and institution.year == table["year"][-1]:
            if gap := safe_gap(pay_gap, today):
                pay_today = PayToday(
                    mean_gap=gap.mean, median_gap=gap.median, quartiles=gap.quartiles, people=institution.people
                )
                institution = institution.replace(pay_today=pay_today)
            else:
                institution = marked_as_pooled(institution)
    if benchmark is None and (note := benchmark_note(institution)):
        notes.append(note)
    return Fitted(institution, notes + fit_remarks(institution))


def with_level_words(table: pl.DataFrame) -> pl.DataFrame:
    """Return the table with "Level" before levels that are bare numbers, which would read as counts in a sentence."""
    numbered = table["level"].str.contains(r"^\d{1,9}$").all()
    return table.with_columns(level="Level " + col.level) if numbered else table


def _worth_keeping(history: Sequence[PastYear]) -> tuple[PastYear, ...]:
    """Return the history to store, which is empty if it holds only one year's headcounts and no flows."""
    return tuple(history) if len(history) > 1 or recent_flows(history) else ()


def _unfitted(level: Level) -> Level:
    """Return the level with its promotion bias and share of hires cleared, ready to be fitted again.

    Its exit rates and outside hires stay until measured flows replace them, and those that were measured are marked as
    assumed.
    """
    counted = {rate: getattr(level, rate) for rate in UNKNOWN if getattr(level.origins, rate).how == "measured"}
    return level.rated(ASSUMED, **counted).replace(promotion_bias=None, hire_share=None)


def _usable_rows(table: pl.DataFrame, through: int | None, notes: list[str]) -> pl.DataFrame:
    """Return the years up to `through` that a study can hold, at the levels that have anyone in the last of them."""
    if through is not None:
        first = table["year"][0]
        if first is None or through < first:
            reason = f"starts in {first}" if first else "has no years"
            raise StudyError(f"The history {reason}, so it cannot be fitted through {through}.")
        table = table.filter(col.year <= through)
    years = table.partition_by("year", maintain_order=True)
    last = table["year"][-1]
    if through not in (None, last):
        notes.append(f"The history has no figures for {through}, so it is fitted through {last}.")
    if len(years) > MAX_HISTORY:
        notes.append(f"Only the last {MAX_HISTORY} years are kept.")
    when = f" in {last}" if last else ""
    if not years[-1]["headcount"].sum():
        raise StudyError(f"Nobody is at any level{when}.")
    empty = years[-1].filter(col.headcount.sum().over("level") == 0)["level"][::2].to_list()
    notes += [f'Nobody is at "{level}"{when}, so it is left out.' for level in empty]
    return pl.concat(years[-MAX_HISTORY:]).filter(~col.level.is_in(empty))


def _with_short_names(table: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Return the table with each name that a study cannot hold shortened in the middle, and still unlike the rest."""
    names: dict[str, str] = {}
    for name in dict.fromkeys([*table["level"], *table["gender"]]):
        if len(name) > NAME_LENGTH:
            names[name] = unused_name(shortened(name, NAME_LENGTH - 4), names.values())
            notes.append(f'"{name}" is longer than {NAME_LENGTH} characters, so it is called "{names[name]}".')
    return table.with_columns(pl.col("level", "gender").replace(names))


def _past_year(rows: pl.DataFrame) -> PastYear:
    def pairs(column: str) -> Any:
        return rows[column].reshape((-1, 2)).to_list()

    flows = {kind: pairs(kind) for kind in KINDS if kind in rows.columns and not rows[kind].has_nulls()}
    return PastYear(year=rows["year"][0], people=pairs("headcount"), **flows)


def _with_pay(institution: Institution, today: pl.DataFrame, notes: list[str]) -> Institution:
    """Return the institution with each level's mean pay, pooled here so that a person's own never enters a study."""
    paid = paid_people(today)
    if not paid.any():
        return institution
    for level, counts in zip(institution.levels, paid, strict=True):
        unpaid = [institution.groups.people(group) for group in BOTH if level.people[group] and not counts[group]]
        if not counts.any() and sum(level.people) < SMALL_COUNT:
            notes.append(f'There is no pay for "{level.name}", so it is taken from the levels next to it.')
        elif unpaid:
            notes.append(f'There is no pay for {listing(unpaid)} at "{level.name}", so the pay gap is not projected.')
            return institution
    return with_safe_pay(institution, mean_pay(today).clip(1).round(2), paid)
