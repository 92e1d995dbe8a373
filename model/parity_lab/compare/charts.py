"""The charts that compare a study's scenarios. A new one is a function and a line of `CHARTS`."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.descriptions import coverage, parity_mark
from parity_lab.baselines.presets import is_real
from parity_lab.baselines.track_record import past_shares
from parity_lab.compare.findings import Comparison, Lead, lead, share_lead
from parity_lab.compare.outcomes import Change, Outcome, change
from parity_lab.compare.target_check import checks_of
from parity_lab.engine.results import (
    BIAS,
    COST,
    LEAVING_RATE,
    PAY_GAP,
    PAY_GAP_PARTS,
    PROMOTION_RATE,
    RECEIVED,
    SHARE,
    Metric,
    average,
    spread,
)
from parity_lab.output import (
    BANDS,
    GROUP_LOOKS,
    INK,
    NEUTRAL,
    TARGET,
    Axis,
    Chart,
    Mark,
    Numbers,
    Series,
    Table,
    look,
    rows_chart,
    with_band,
)
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    AT_ALL,
    BASELINE,
    BOTH,
    CHANGE,
    FIRST,
    PERCENT,
    SECOND,
    Array,
    Institution,
    Scenario,
    Study,
    distinct,
    lower_first,
    ratio,
    this_year,
    upper_first,
)


def shapley(worth: Mapping[frozenset[str], Array], player: str) -> Array:
    """Return what a player adds, averaged over every order of joining. `worth` has every coalition's worth."""
    count = max(map(len, worth))
    gains = [
        (worth[others | {player}] - worth[others]) / (count * math.comb(count - 1, len(others)))
        for others in worth
        if player not in others
    ]
    return np.sum(gains, axis=0)


def lever_parts(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> dict[str, Change]:
    """Return what each of a scenario's levers adds to an outcome on careers, by its title. The result is cached."""
    levers = distinct(lever.title for lever in scenario.interventions)

    def computed() -> dict[str, Change]:
        sized = limits.sized_to_fit(study, lambda fewer: limits.work(fewer, 2 ** len(levers), 1, False))
        choices = [frozenset(some) for n in range(len(levers) + 1) for some in combinations(levers, n)]
        trials = [(sized, [lever for lever in scenario.interventions if lever.title in chosen]) for chosen in choices]
        worth = dict(zip(choices, map(outcome.of, sim.run_many(trials, meetings=False, keep=False)), strict=True))
        return {lever: change(shapley(worth, lever)) for lever in levers}

    return sim.remember(("lever parts", study.baseline, study.assumptions, scenario.interventions, outcome), computed)


def parts_chart(shown: Comparison) -> Chart:
    """Return the steps from the baseline's share to a scenario's, one lever at a time.

    It is the scenario in front or, if that has only one lever, the one with most.
    """
    cases, case, share = shown.study.cases, shown.front or 0, Outcome(SHARE, shown.scope)
    if len(cases[case].interventions) < 2:
        case = max(range(len(cases)), key=lambda case: len(cases[case].interventions))
    found = lever_parts(shown.sim, shown.study, cases[case], share)
    before, after = (PERCENT.as_shown(share.mean(shown.results[i])) for i in (0, case))
    parts = dict(zip(found, PERCENT.adding_up([part.mean for part in found.values()], after - before), strict=True))
    finding = "no lever clearly moves this figure"
    if any(found[title].direction and round(part, 9) for title, part in parts.items()):
        most = max(found, key=lambda title: abs(found[title].mean))
        sizes = f"{PERCENT.show_change(parts[most])}, of {PERCENT.show_change(after - before)} in all"
        finding = f"{lower_first(most)} does the most: {sizes}"
    steps, names = [before, *parts.values()], [BASELINE, *parts, cases[case].name]
    texts = [PERCENT.show(before), *map(PERCENT.show_change, parts.values()), PERCENT.show(after)]
    colours = [NEUTRAL.colour, *[look(case).colour] * len(parts), NEUTRAL.colour]
    starts = [0, *np.cumsum(steps)[:-1], 0]
    bars = Series(names[-1], [*steps, after], shape="bars", start=starts, texts=texts, colours=colours)
    about = (
        f"{share.label(shown.institution)} in {shown.study.last_year}, simulated. "
        "Each lever's part is what it adds, averaged over every order of adding them."
    )
    clear = ["", *("yes" if part.direction else "no" for part in found.values()), ""]
    numbers = Table(["Step", "Figure", "More than chance"], list(zip(names, texts, clear, strict=True)), about)
    title = f"In this simulation of {shown.name(case)}, {finding}."
    return rows_chart(title, about, PERCENT, names, bars, numbers=numbers)


def calendar(institution: Institution, years: int) -> list[int]:
    """Return the places of the starting year and of so many more: calendar years, if the institution has a year."""
    return [(institution.year or 0) + year for year in range(years + 1)]


def year_axis(institution: Institution) -> Axis:
    return Axis(title="Year" if institution.year is None else "")


def today_marks(institution: Institution, years: int) -> list[Mark]:
    """Return a mark for today, if that is later than the last figures and within so many years of them."""
    return [Mark("Today", at=this_year())] if 0 < institution.years_until(this_year()) <= years else []


def _target_marks(study: Study, outcome: Outcome) -> list[Mark]:
    """Return a point for each of the study's targets on this outcome."""
    years = calendar(study.baseline, study.assumptions.years)
    return [
        Mark(f"Target, {check.shown_value}", check.target.value, years[check.target.year], TARGET)
        for check in checks_of(study.target, study.baseline)
        if Outcome(check.metric, outcome.scope) == outcome and check.scope == outcome.scope
        if check.target.year < len(years) and not (check.measure.relative or outcome.is_unmeasured(study.baseline))
    ]


def _dates(study: Study) -> list[Mark]:
    """Return a rule at each year in which a scenario starts late or stops, or a freeze ends."""
    years = calendar(study.baseline, study.assumptions.years)
    marks: dict[tuple[str, int], Mark] = {}
    for case, scenario in enumerate(study.cases):
        for lever in scenario.interventions:
            events = {"Freeze ends" if lever.is_passing else "Stops": lever.end_year}
            if lever.start_year > study.first_year:
                events["Starts"] = lever.start_year - 1
            marks |= {
                (label, year): Mark(
                    f"{label} {study.baseline.when(year + (label == 'Starts'))}", at=years[year], look=look(case)
                )
                for label, year in events.items()
                if year and 0 < year < len(years)
            }
    return list(marks.values())


def _lines(shown: Comparison, figures: Iterable[Array], front: int, at: Numbers | None = None) -> list[Series]:
    """Return a line for each case. `figures` are each case's, as (place, run)."""
    return [
        with_band(case.name, spread(values), look(i), at=at, weight="front" if i == front else "usual")
        for i, (case, values) in enumerate(zip(shown.study.cases, figures, strict=True))
    ]


def _about(what: str, is_change: bool) -> str:
    return (
        f"The change from the baseline in {what}. Nobody measured that here." if is_change else f"{upper_first(what)}."
    )


def _over_time(shown: Comparison, outcome: Outcome, what: str, found: Lead | None = None) -> Chart:
    """Return a line for each case, year by year. A real institution's meetings are changes from the baseline."""
    institution, years = shown.institution, shown.study.assumptions.years
    title, front = found or lead(shown, outcome, what)
    yearly = [runs[outcome.metric][:, outcome.scope, outcome.group] for runs in shown.results]
    if is_change := outcome.is_unmeasured(institution):
        yearly = [ratio(figures, average(yearly[0])[:, None]) - 1 for figures in yearly]
    return Chart(
        title,
        f"{_about(what, is_change)} {BANDS}",
        _lines(shown, yearly, front, calendar(institution, years)),
        Axis(CHANGE if is_change else outcome.unit),
        year_axis(institution),
        marks=[*today_marks(institution, years), *_dates(shown.study), *_target_marks(shown.study, outcome)],
    )


def _yearly(metric: Metric, group: int, what: str) -> Callable[[Comparison], Chart]:
    """Return the maker of a metric's chart. `what` names it, with {one} or {people} for the group at that level."""

    def make(shown: Comparison) -> Chart:
        groups, there = shown.institution.groups, shown.institution.where(shown.scope)
        named = what.format(one=f"{groups.one(group)} {there}", people=f"{groups.people(group)} {there}")
        return _over_time(shown, Outcome(metric, shown.scope, group), named)

    return make


def _past(name: str, figures: Mapping[int, float]) -> list[Series]:
    return [Series(name, list(figures.values()), INK, at=list(figures))] if len(figures) > 1 else []


def _share(shown: Comparison) -> Chart:
    """Return the first group's share year by year, led in by the institution's past."""
    institution = shown.institution
    what = f"the share of {institution.followed} in {institution.posts(shown.scope)}"
    chart = _over_time(shown, Outcome(SHARE, shown.scope), what, share_lead(shown))
    counted = _past(institution.terms.counted, past_shares(institution, shown.scope))
    return chart._replace(series=[*counted, *chart.series], marks=[parity_mark(institution), *chart.marks])


def _levels(shown: Comparison) -> Chart:
    """Return the first group's share at each level in the last year, beside its share now."""
    institution = shown.institution
    count, what = len(institution.levels), f"the share of {institution.followed}"
    if count == 1:
        chart = _by_scenario(shown, SHARE, [FIRST], share_lead(shown).sentence, what)
        return chart._replace(marks=[parity_mark(institution)])
    # The lines are labelled at the top level, so the finding is about that unless one level is in focus.
    title, front = share_lead(shown if shown.scope >= 0 else shown._replace(scope=count - 1))
    now = Series(upper_first(institution.now), institution.shares, INK, weight="faint")
    lines = _lines(shown, (runs[SHARE][-1, :count, FIRST] for runs in shown.results), front)
    about = f"{upper_first(what)} at each level in {shown.study.last_year}. {BANDS}"
    along = Axis(names=institution.level_names)
    return Chart(title, about, [now, *lines], Axis(PERCENT), along, marks=[parity_mark(institution)])


def _by_scenario(shown: Comparison, metric: Metric, groups: Sequence[int], title: str, what: str) -> Chart:
    """Return the last year as a row of bars for each case, with a bar for each of these groups."""
    institution = shown.institution
    outcomes = [Outcome(metric, shown.scope, group).as_shown(institution, shown.results[0]) for group in groups]
    bars = [
        Series(institution.groups.heading(one.group), [*map(one.mean, shown.results)], GROUP_LOOKS[one.group], "bars")
        for one in outcomes
    ]
    about = _about(f"{what} in {shown.study.last_year}", outcomes[0].is_relative)
    return rows_chart(title, about, outcomes[0].unit, [case.name for case in shown.study.cases], *bars)


_comments = _yearly(RECEIVED, FIRST, "the number of biased comments that {one} hears in 100 meetings")
_bias = _yearly(BIAS, SECOND, "the chance that {one} makes a biased comment")
_strain = _yearly(COST, FIRST, "the yearly strain of the meetings on {one}")
_leavers = _yearly(LEAVING_RATE, FIRST, "the yearly share of {people} who leave")


def _promotion(group: int, shown: Comparison) -> Chart:
    """Return a group's yearly chance of promotion into the levels in focus, from the levels just below them."""
    institution, scope = shown.institution, shown.scope or AT_ALL  # nobody is promoted into the entry level
    into = "" if scope == AT_ALL else f" into {institution.posts(scope)}"
    what = f"the yearly chance of {institution.terms.promotion}{into} for {institution.groups.one(group)}"
    return _over_time(shown, Outcome(PROMOTION_RATE, scope, group), what)


def _comments_by_group(shown: Comparison) -> Chart:
    what = "the biased comments that one person hears in 100 meetings"
    return _by_scenario(shown, RECEIVED, BOTH, _comments(shown).title, what)


def _pay_gap(shown: Comparison) -> Chart:
    """Return the whole institution's pay gap, as that is the figure that people quote."""
    chart = _over_time(shown, Outcome(PAY_GAP, AT_ALL), "the whole institution's pay gap")
    if returns := shown.institution.returns:  # its parts would only repeat what was assumed of pay
        gaps = {one.year: one.mean_gap for one in returns if one.mean_gap is not None}
        return chart._replace(series=[*_past("Filed", gaps), *chart.series])
    parts = [Outcome(part, AT_ALL).mean(shown.results[0]) for part in PAY_GAP_PARTS]
    if math.isnan(sum(parts)):
        return chart
    between, within = map(PERCENT.show, PERCENT.adding_up(parts, sum(parts)))
    return chart._replace(
        about=f"{chart.about} Of the baseline's last figure, {between} comes from who is at which level, which "
        f"levers change, and {within} from pay within levels."
    )


def _leaving_differs(study: Study) -> bool:
    return (
        study.assumptions.exit_threshold is not None
        or any(len(set(level.exit_rate)) > 1 for level in study.baseline.levels)
        or bool(study.shifts(study.levers, "exit_rate"))
    )


def _has_promotions(study: Study) -> bool:
    return study.baseline.has_several_levels


class ChartKind(NamedTuple):
    label: str
    """It may name the groups as `Groups.fill` reads them, the level in focus as {posts}, and {promotion}."""
    make: Callable[[Comparison], Chart]
    needs_meetings: bool = False
    possible: Callable[[Study], bool] = lambda _: True
    worthwhile: Callable[[Study], bool] = lambda _: True

    def heading(self, institution: Institution, scope: int) -> str:
        return institution.groups.fill(self.label, posts=institution.posts(scope), **institution.terms._asdict())

    def build(self, shown: Comparison) -> Chart:
        """Return the chart, with the levels and the years that it covers."""
        scope = AT_ALL if self.make in (_pay_gap, _levels) else shown.scope
        return self.make(shown)._replace(subject=coverage(shown.institution, scope, shown.study.assumptions.years))


CHARTS = {
    "share": ChartKind("{First} in {posts}", _share),
    "levels": ChartKind("{First} at each level", _levels),
    "pay": ChartKind("Pay gap", _pay_gap, possible=lambda study: study.baseline.has_pay),
    "promotion": ChartKind("Chance of {promotion}: {first}", partial(_promotion, FIRST), possible=_has_promotions),
    "promotion_others": ChartKind(
        "Chance of {promotion}: {second}", partial(_promotion, SECOND), possible=_has_promotions
    ),
    "leavers": ChartKind("Leavers", _leavers, worthwhile=_leaving_differs),
    "levers": ChartKind("Which lever does most", parts_chart, possible=lambda study: bool(study.levers)),
    "comments": ChartKind("Biased comments heard in 100 meetings", _comments, needs_meetings=True),
    "meetings": ChartKind("Comments heard, by group", _comments_by_group, needs_meetings=True),
    "bias": ChartKind("Chance of making a comment", _bias, needs_meetings=True),
    "costs": ChartKind("Strain", _strain, needs_meetings=True),
}
"""By their name in an address."""


def opening_charts(study: Study) -> list[str]:
    """Return the charts that the study can show, those that it opens on first.

    A real institution's meetings come second only once a lever acts on them.
    """
    meetings = ["comments"] if study.acts_on_meetings or not is_real(study.baseline) else []
    return [name for name in distinct(["share", *meetings, "pay", *CHARTS]) if CHARTS[name].possible(study)]
