"""Fitting an institution to its own history, with whatever that holds: flows, several years or one."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from parity_lab.baselines.courses import on_its_course, without_solved_rates
from parity_lab.baselines.flows import KINDS, measured, recent_flows
from parity_lab.baselines.pooled_pay import marked_as_pooled, mean_pay, paid_people, safe_gap, with_safe_pay
from parity_lab.baselines.solving import trend_start
from parity_lab.study.course import UNKNOWN, Origin
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.history_table import PayGap, check_latest_year
from parity_lab.study.institution import MAX_HISTORY, MAX_LEVELS, Institution, Level, PastYear, PayToday
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import counted_years
from parity_lab.study.small_counts import SMALL_COUNT
from parity_lab.study.words import exact_percent, listing, plural

_GROWS_ALONE = 100  # a smaller level's own growth is mostly chance
_SMALLEST = 0.001  # a benchmark is shown to a tenth of a percent


class Fitted(NamedTuple):
    institution: Institution
    notes: list[str]


def fitted_to(history: Sequence[PastYear], names: Sequence[str], **fields: Any) -> Institution:
    """Return an institution fitted to `history`, with the last year's headcounts. `fields` are its other fields."""
    today = history[-1]
    levels = [Level(name=name, people=people) for name, people in zip(names, today.people, strict=True)]
    institution = Institution(year=today.year, levels=tuple(levels), history=_worth_keeping(history), **fields)
    return refit(institution)


def refit(institution: Institution) -> Institution:
    """Return the institution with its rates fitted again to the stored history.

    Growth, pay and rates that somebody gave stay as they are. So do measured rates whose flows are no longer held.
    """
    levels = [_unfitted(level) for level in without_solved_rates(institution).levels]
    if flows := recent_flows(institution.history):
        levels = measured(levels, flows)
    kept = ("given",) if flows else ("given", "measured")
    unfitted = institution.replace(
        levels=[_keeping(kept, *pair) for pair in zip(institution.levels, levels, strict=True)]
    )
    return on_its_course(unfitted)


def with_year(institution: Institution, latest: PastYear) -> Institution:
    """Return the institution moved on to a new year's figures, which replace any from that year on, and refitted.

    Raises StudyError if that year's flows cannot have happened.
    """
    earlier = [past for year, past in counted_years(institution).items() if year and year < (latest.year or 0)]
    levels = [level.replace(people=people) for level, people in zip(institution.levels, latest.people, strict=True)]
    return with_history(institution, [*earlier, latest], year=latest.year, levels=levels, pay_today=None)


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


def observed_growth(institution: Institution) -> tuple[float, list[float]] | None:
    """Return the recent yearly growth of the whole and of each level, or None if the history does not show it.

    A small level is given the growth of the whole.
    """
    if len(institution.history) > 1:
        start, span = trend_start(institution.history)
        before, after = (np.sum(past.people, axis=1) for past in (start, institution.history[-1]))
    elif (flows := recent_flows(institution.history)) and flows.hires is not None and flows.leavers is not None:
        before, after, span = flows.opening.sum(axis=1), flows.closing.sum(axis=1), 1
    else:
        return None

    def yearly(then: float, now: float) -> float:
        return round(float(np.clip((now / max(then, 1)) ** (1 / span) - 1, -0.5, 0.5)), 3) + 0.0

    whole = yearly(before.sum(), after.sum())
    return whole, [yearly(*pair) if min(pair) >= _GROWS_ALONE else whole for pair in zip(before, after, strict=True)]


def with_growth(institution: Institution, growth: Sequence[float]) -> Institution:
    """Return the institution with this growth at each level, refitted.

    Rates that were solved for a trend or for steady shares depend on growth, so they are solved again.
    """
    levels = [level.replace(growth=rate) for level, rate in zip(institution.levels, growth, strict=True)]
    return refit(institution.replace(levels=levels))


def with_rate(institution: Institution, origin: Origin, **rates: Any) -> Institution:
    """Return the institution with these rates at every level, on the same course as before."""
    levels = [level.rated(origin, **rates) for level in without_solved_rates(institution).levels]
    return on_its_course(institution.replace(levels=levels))


def proposed_benchmark(institution: Institution) -> float:
    """Return a half for women and men, and for any other groups the first one's share of the whole staff."""
    if institution.groups.are_genders:
        return 0.5
    share = institution.people[FIRST] / sum(institution.people)
    return min(max(round(share, 3), _SMALLEST), 1 - _SMALLEST)


def with_benchmark_of(old: Institution, new: Institution) -> Institution:
    """Return `new` with the benchmark that the user gave `old`, or else with the one that its own figures propose."""
    return new.replace(benchmark=proposed_benchmark(new) if _has_proposed_benchmark(old) else old.benchmark)


def benchmark_note(institution: Institution) -> str | None:
    """Return a sentence that says what the benchmark stands for, if it is a share of the staff that was proposed."""
    if institution.groups.are_genders or not _has_proposed_benchmark(institution):
        return None
    return (
        f"Parity is taken to be {exact_percent(institution.benchmark)}, the share of "
        f"{institution.groups.people()} in the whole staff (the two groups together). Their share of those who could "
        "apply would be better."
    )


def fit_remarks(institution: Institution) -> list[str]:
    """Return what is odd about the flows that the institution was fitted to."""
    return list(_remarks(institution))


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


def _worth_keeping(history: Sequence[PastYear]) -> tuple[PastYear, ...]:
    """Return the history to store, which is empty if it holds only one year's headcounts and no flows."""
    return tuple(history) if len(history) > 1 or recent_flows(history) else ()


def _keeping(kept: Sequence[str], old: Level, new: Level) -> Level:
    for name, origin in old.origins:
        if origin.how in kept and getattr(old, name) is not None:
            new = new.rated(origin, **{name: getattr(old, name)})
    return new


def _unfitted(level: Level) -> Level:
    """Return the level with its promotion bias and share of hires cleared, ready to be fitted again.

    Its exit rates and outside hires stay until measured flows replace them, and those that were measured are marked as
    assumed.
    """
    counted = {rate: getattr(level, rate) for rate in UNKNOWN if getattr(level.origins, rate).how == "measured"}
    return level.rated(Origin(how="assumed"), **counted).replace(promotion_bias=None, hire_share=None)


def _has_proposed_benchmark(institution: Institution) -> bool:
    return institution.benchmark == proposed_benchmark(institution)


def _remarks(institution: Institution) -> Iterator[str]:
    if (flows := recent_flows(institution.history)) is None:
        return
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
    def pairs(column: str) -> Any:
        return rows[column].reshape((-1, 2)).to_list()

    flows = {kind: pairs(kind) for kind in KINDS if kind in rows.columns and not rows[kind].has_nulls()}
    return PastYear(year=rows["year"][0], people=pairs("headcount"), **flows)


def _with_pay(institution: Institution, today: pl.DataFrame, notes: list[str]) -> Institution:
    """Return the institution with each level's mean pay, pooled here so that a person's own never enters a study."""
    paid = paid_people(today)
    if not paid.any():
        return institution
    pay = mean_pay(today).clip(1).round(2)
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
