"""Are we on track? The institution's figures since a plan was adopted, against what the plan stored."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from parity_lab.baselines.courses import usual_drift
from parity_lab.baselines.flows import KINDS, first_share, recent_flows
from parity_lab.baselines.privacy import mean_gap
from parity_lab.compare.target_check import TargetCheck, times
from parity_lab.planning.answer import PREPOSITIONS, counted_at, inflow_levels, instructions, times_each, verdict
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.record import PlannedTarget, planned_targets
from parity_lab.planning.search import find_plan
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    FIRST,
    SENIOR,
    Array,
    Assumptions,
    Institution,
    PastYear,
    Plan,
    PlanBasis,
    Return,
    Study,
    StudyError,
    counted_years,
    distinct,
    listing,
    lower_first,
    mistaken,
    those_that_apply,
    upper_first,
    yearly_figures,
)

Standing = Literal["missed", "behind", "overdue", "unknown", "on track", "ahead", "met"]
"""How a target stands, worst first.

"overdue" means that its year has passed with no figures for that year, and "unknown" that headcounts cannot show it.
"""
_VERDICTS = {"ahead": "Ahead of the plan", "on track": "On track", "behind": "Behind the plan"}
_FLOW_NAMES = {"hires": "hiring", "promotions": "promotion", "leavers": "retention"}
_SHARE_ROUNDING = 0.005  # a plan stores its shares in whole percent
_NOISY = "The plan's band allows for the noise in a return, which is several points. One return says little either way."
_SLOW = 0.75  # of the planned number


class TargetProgress(NamedTuple):
    standing: Standing
    sentence: str
    """The standing, with the figures that it rests on."""
    causes: list[str]
    """A sentence for each flow that fell short of the plan where the target lies."""


def progress(plan: Plan, baseline: Institution) -> list[TargetProgress]:
    """Return each target's progress. The list is empty until there are figures for a year after the plan's start."""
    found = []
    for planned in planned_targets(plan, baseline):
        check = planned.check
        if not (since := _figures_since(check, baseline)):
            break
        within = [year for year in since if year <= check.target.year]
        latest, frame = max(within, default=0), check.institution
        standing: Standing
        if (frame.year or 0) + latest in mistaken(baseline.returns):
            standing, sentence = "unknown", f"The {frame.when(latest)} return is too far out of line to judge by."
        elif latest < check.target.year < max(since) and _can_be_counted(check):
            standing, sentence = "overdue", f"Add the figures for {check.when}, to see whether {check.short} was met."
        else:
            standing, sentence = _standing(planned, latest, actual_figures(check, baseline).get(latest))
        causes = [_NOISY] if baseline.returns else _causes(plan, baseline, check, within)
        found.append(TargetProgress(standing, sentence, causes))
    return found


def actual_figures(check: TargetCheck, baseline: Institution) -> dict[int, float]:
    """Return a planned target's measure as it turned out, by the plan's year, where headcounts show it."""
    since = _figures_since(check, baseline) if _can_be_counted(check) else {}
    measured = {year: _measure(check, figures) for year, figures in since.items() if year <= check.target.year}
    return {year: value for year, value in measured.items() if math.isfinite(value)}


def _figures_since(check: TargetCheck, baseline: Institution) -> dict[int, PastYear | Return]:
    """Return the headcounts or returns of the years after the one that a target counts from, by the plan's year."""
    start, years = check.institution.year, yearly_figures(baseline)
    return {year - start: figures for year, figures in years.items() if start and year and year > start}


def report(targets: Sequence[TargetProgress]) -> list[str]:
    """Return each target's standing and its causes. The first sentence is on the target that stands worst."""
    ranked = sorted(targets, key=lambda target: get_args(Standing).index(target.standing))
    return distinct(sentence for target in ranked for sentence in (target.sentence, *target.causes))


def _standing(planned: PlannedTarget, year: int, actual: float | None) -> tuple[Standing, str]:
    """Return how the actual figure stands against the plan in this year, and the sentence that says so.

    In the target's own year only the target counts. In other years the plan's band does, rounded as it is shown.
    """
    check, low, high = planned.check, planned.expected.low[year], planned.expected.high[year]
    figure, shown = f"{check.show(actual)} in {check.institution.when(year)}", check.measure.unit.rounded
    if actual is not None and year == check.target.year:
        against = f"{figure}, against a target of {check.short}."
        if check.margins(np.array(actual)) >= 0:
            return "met", f"Met: {against}"
        narrowly = " by less than the rounding" if shown(actual) == shown(check.target.value) else ""
        return "missed", f"Missed{narrowly}: {against}"
    if actual is None or low is None or high is None:
        return "unknown", f"The figures cannot show whether {check.short} is on track."
    standing: Standing = "on track"
    if not shown(low) <= shown(actual) <= shown(high):
        standing = "ahead" if (actual - low) * check.metric.better > 0 else "behind"
    band = f"{check.show(low)} to {check.show(high)}"
    return standing, f"{_VERDICTS[standing]}: {figure}, where the plan for {check.short} expected {band}."


def _can_be_counted(check: TargetCheck) -> bool:
    """Return whether headcounts show the target's measure. They say nothing of the meetings, or of pay without it."""
    return check.institution.has_pay if check.target.measure == "pay_gap" else not check.metric.needs_meetings


def _measure(check: TargetCheck, figures: PastYear | Return) -> float:
    if isinstance(figures, Return):
        filed = figures.mean_gap if check.target.measure == "pay_gap" else figures.share_of(check.levels)
        return math.nan if filed is None else filed
    people = np.array(figures.people)
    if check.target.measure == "pay_gap":
        return mean_gap(check.institution.by_level("pay"), people)
    return first_share(people[check.levels].sum(axis=0), math.nan)


def _causes(plan: Plan, baseline: Institution, check: TargetCheck, years: Sequence[int]) -> list[str]:
    """Return a sentence for each flow in which the first group had less than its planned share, or far fewer people."""
    frame, target = check.institution, counted_at(check.target)
    if not (flows := _flows(plan, baseline, years, target.levels(frame))):
        return ["To see which flow fell short, add the year's hires and leavers."] if years else []
    said = []
    for kind, (first, everyone, expected, planned) in flows.items():
        name, short = _FLOW_NAMES[kind], first - expected if kind == "leavers" else expected - first
        counted = (
            f"{frame.followed} account for {first:,} of {everyone:,} {kind} {PREPOSITIONS[kind]} {target.posts(frame)}"
        )
        if short > _SHARE_ROUNDING * everyone:
            said.append(
                f"{upper_first(name)} fell short by {short:,}: {counted}, where the plan's share is {expected:,}."
            )
        elif first < _SLOW * planned and kind != "leavers":
            said.append(f"There was less {name} than planned: {counted}, where the plan counted on {planned:,}.")
    return said or ["No flow that is known fell short of the plan."]


def _flows(plan: Plan, baseline: Institution, years: Sequence[int], levels: range) -> dict[str, list[int]]:
    """Return four counts for each flow, over those of the years for which it is known.

    They are the first group's people, everyone, the plan's share of everyone, and the number that the plan counted on.
    """
    totals: dict[str, Array] = {}
    for year in years:
        calendar = (plan.year or 0) + year
        flows = recent_flows(baseline.history_through(calendar), years=1)
        for kind in KINDS if flows and flows.years[-1] == calendar else ():
            at = inflow_levels(kind, levels)
            if (counts := getattr(flows, kind)) is not None:
                first, everyone = counts[at, FIRST], counts[at].sum(axis=1)
                shares = np.array(getattr(plan.shares, kind))[at, year - 1] / 100
                expected = np.where((shares > 0) | (kind == "leavers"), shares * everyone, first)
                planned = expected if kind == "leavers" else np.array(getattr(plan.course, kind))[at, year - 1]
                totals[kind] = totals.get(kind, 0) + np.sum([first, everyone, expected, planned], axis=1)
    return {kind: list(map(round, total.tolist())) for kind, total in totals.items() if total.any()}


def what_it_now_takes(sim: Simulator, study: Study) -> str | None:
    """Return how to catch up from today, or None unless the adopted plan is behind on a target that is still ahead."""
    plan, target, baseline = study.plan, targets_ahead(study), study.baseline
    if not plan or not target or all(each.standing != "behind" for each in progress(plan, baseline)):
        return None
    try:
        answer = find_plan(sim, study, target)
    except StudyError as error:
        return f"What it now takes could not be worked out. {error}"
    runs = sim.run(study.assuming(years=target.last_year), plan.levers_for(baseline), meetings=target.needs_meetings)
    chances = [check.chance(runs) or 0.0 for check in answer.checks]
    as_it_is = f"From {baseline.year}, the plan's levers succeed {times(*chances)}."
    if answer.checks[0].enough(min(chances)):
        return f"{as_it_is} That is still enough, if they are carried out in full from now on."
    if not answer.ways:
        return f"{as_it_is} {verdict(answer)}"
    nearest = min(answer.ways, key=lambda way: len(set(way.lever_types) ^ set(plan.lever_types)))
    levers = instructions(nearest.interventions, baseline)
    return f"{as_it_is} It now takes this, which gets there {times_each(nearest.course)}: {levers}."


def basis_notice(plan: Plan, study: Study) -> str | None:
    """Return what has changed since the plan was adopted, or None. A later year's figures are no such change."""
    then, baseline = plan.basis, study.baseline
    now = PlanBasis.of(baseline, study.assumptions, plan.year)
    moved_on = plan.year is not None and (baseline.year or 0) > plan.year
    start_is_known = not moved_on or plan.year in counted_years(baseline)
    for_senior_levels = any(single.level == SENIOR for single in plan.target.each)
    other_senior_levels = plan.frame(baseline).first_senior != baseline.first_senior
    other_course = now.course != then.course and None not in (now.course, then.course)
    rates_were_refitted = moved_on or other_course
    figures = {
        f"the {baseline.terms.figures} that it starts from": start_is_known and now.headcounts != then.headcounts,
        "the rates": now.given_rates != then.given_rates if rates_were_refitted else now.rates != then.rates,
        "the course that the baseline takes": other_course,
        "the pay": now.pay != then.pay,
        "the levels that count as senior": for_senior_levels and other_senior_levels,
    }
    changed = those_that_apply(figures)
    # The horizon is only how far Compare looks, and the drift follows from having a history.
    follows_history = moved_on and now.assumptions.drift == usual_drift(baseline)
    idle = ("years", "drift") if follows_history else ("years",)
    for name in now.assumptions.departures(then.assumptions):
        if name not in idle:
            param = Assumptions.params(baseline.groups)[name]
            old, new = (param.show(getattr(basis.assumptions, name)) for basis in (then, now))
            changed.append(f"{lower_first(param.label)} (from {old} to {new})")
    if not changed:
        return None
    return (
        f"The plan's basis has changed since it was adopted: {listing(changed)}. "
        "Its figures are still those that were adopted, and may no longer hold."
    )


def at_adoption(plan: Plan, baseline: Institution) -> Institution:
    """Return the institution's counts as they stood in the plan's first year, or today's if that year is not held."""
    if then := [one for one in baseline.returns if one.year <= (plan.year or 0)]:
        return baseline.replace(year=then[-1].year, returns=then)
    start = counted_years(baseline).get(plan.year)
    if not start or not plan.year or plan.year == baseline.year or not all(map(any, start.people)):
        return baseline
    return baseline.with_headcounts(start.people, year=plan.year, history=baseline.history_through(plan.year))
