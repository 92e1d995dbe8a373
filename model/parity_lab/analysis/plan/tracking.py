"""Are we on track? The institution's figures since a plan was adopted, against what the plan stored."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.plan.plan_figures import check_of
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import ratio
from parity_lab.fitting.flows import KINDS, recent_flows
from parity_lab.fitting.history import with_year
from parity_lab.study.errors import StudyError
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import AT_SENIOR, Institution, PastYear
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study

NAMES = {"people": "headcounts", "hires": "hiring", "promotions": "promotion", "leavers": "retention"}
_SHARE_ROUNDING = 0.005  # a plan stores its shares in whole percent


class TrackedFlow(NamedTuple):
    """One flow where the target lies, over the years for which it is known."""

    kind: str
    first: int
    everyone: int
    expected: int
    """The first group's people, had they been the plan's share of `everyone`."""
    planned: int
    """The number that the plan counted on. For leavers it is the same as `expected`."""

    @property
    def short(self) -> int:
        """How many of the first group this flow cost, against the plan."""
        gap = self.first - self.expected if self.kind == "leavers" else self.expected - self.first
        return gap if gap > _SHARE_ROUNDING * self.everyone else 0


class PlanProgress(NamedTuple):
    year: int
    """The latest one with figures, counted from the plan's start."""
    actual: dict[int, float]
    """The target's measure by year. Headcounts say nothing of the meetings, so for those it is empty."""
    flows: list[TrackedFlow]
    scope: int
    """Where the flows are counted."""
    people: list[int]
    """The first group's headcount at each level, in the latest year."""


def progress(plan: Plan, baseline: Institution) -> PlanProgress | None:
    """None until the institution has figures for one of the plan's years."""
    if plan.year is None or baseline.year is None:
        return None
    today = PastYear(year=baseline.year, people=tuple(level.people for level in baseline.levels))
    known = {baseline.year: today} | {past.year: past for past in baseline.history if past.year}
    since = {year - plan.year: known[year] for year in sorted(known) if 0 < year - plan.year <= plan.target.year}
    if not since:
        return None
    check = check_of(plan, baseline)
    measured = {year: _measure(check, np.array(past.people, float)) for year, past in since.items()}
    scope = AT_SENIOR if plan.target.measure == "pay_gap" else check.outcome.scope
    flows = list(_flows(plan, baseline, list(since), check.institution.levels_in(scope)))
    actual = {year: value for year, value in measured.items() if not np.isnan(value)}
    return PlanProgress(max(since), actual, flows, scope, [pair[FIRST] for pair in since[max(since)].people])


def _measure(check: TargetCheck, people: Array) -> float:
    if check.outcome.needs_meetings:
        return np.nan
    if check.target.measure == "pay_gap":
        pay = ratio((people * [level.pay for level in check.institution.levels]).sum(axis=0), people.sum(axis=0))
        return float(1 - pay[FIRST] / pay[SECOND])
    counted = people[check.institution.levels_in(check.outcome.scope)]
    return float(ratio(counted[:, FIRST].sum(), counted.sum()))


def _flows(plan: Plan, baseline: Institution, years: Sequence[int], levels: range) -> Iterator[TrackedFlow]:
    totals: dict[str, Array] = {}
    for year in years:
        calendar = (plan.year or 0) + year
        flows = recent_flows([past for past in baseline.history if (past.year or 0) <= calendar], years=1)
        for kind in KINDS if flows and flows.years[-1] == calendar else ():
            # Promotions within the target's levels change nothing there.
            at = levels[:1] if kind == "promotions" else levels
            if (counts := getattr(flows, kind)) is not None:
                first, everyone = counts[at, FIRST], counts[at].sum(axis=1)
                shares = np.array(getattr(plan.shares, kind))[at, year - 1] / 100
                expected = np.where((shares > 0) | (kind == "leavers"), shares * everyone, first)
                planned = expected if kind == "leavers" else np.array(getattr(plan.course, kind))[at, year - 1]
                totals[kind] = totals.get(kind, 0) + np.sum([first, everyone, expected, planned], axis=1)
    return (TrackedFlow(kind, *map(round, total.tolist())) for kind, total in totals.items() if total.any())


def with_figures(study: Study, year: int, counts: Mapping[str, Sequence[Sequence[int | None]]]) -> Edit:
    """The study moved on to a new year. `counts` has, for each of NAMES, a pair for each level. None is a blank."""
    given = {}
    for kind, pairs in counts.items():
        if kind == "promotions" and any(n is not None for pair in pairs[1:] for n in pair):
            pairs = [(0, 0), *pairs[1:]]
        blank = [level for level, pair in zip(study.baseline.level_names, pairs, strict=True) if None in pair]
        if not blank:
            given[kind] = pairs
        elif kind == "people" or any(n is not None for pair in pairs for n in pair):
            what = NAMES[kind] if kind == "people" else kind
            raise StudyError(f"The {what} for “{blank[0]}” are missing. Type 0 where there were none.")
    moved, side_effects = with_baseline(
        study, with_year(study.baseline, PastYear.model_validate({"year": year, **given}))
    )
    said = f"The institution now stands at {year}, and its rates are fitted again. The plan's milestones are unchanged."
    return Edit(moved, [said, *side_effects])
