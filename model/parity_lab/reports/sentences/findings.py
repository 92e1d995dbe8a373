"""A study's findings for the last year: each scenario's figures and sentence, and the one sentence that leads."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.comparison.differences import ONE_RUN, Change, Outcome, headlines
from parity_lab.editing.plan_scenario import plan_scenario
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs, spread
from parity_lab.reports.sentences.baseline import promotion_sentence
from parity_lab.reports.sentences.courses import course_summary, without_levers
from parity_lab.study.groups import BOTH, SECOND
from parity_lab.study.scopes import posts, usual_scope, where
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import MISSING, upper_first


class Headline(NamedTuple):
    outcome: Outcome
    mean: float
    low: float
    high: float
    change: Change | None
    """None for the baseline itself."""
    difference: str
    """The change between the figures as shown, or why there is none to show."""

    @property
    def shown(self) -> str:
        return self.outcome.show(self.mean)

    @property
    def range(self) -> str:
        return MISSING if math.isnan(self.mean) else f"{self.outcome.show(self.low)} to {self.outcome.show(self.high)}"


class Finding(NamedTuple):
    name: str
    changes: list[str]
    sentence: str
    headlines: list[Headline]


def findings(study: Study, results: Sequence[Runs], scope: int | None = None) -> list[Finding]:
    """Return the baseline's finding, then each scenario's."""
    scope = usual_scope(study.baseline) if scope is None else scope
    outcomes = headlines(study.baseline, scope)
    return [
        Finding(
            case.name,
            _changes(study, case, i),
            _sentence(study, runs, results[0], scope) if i else " ".join(baseline_sentences(study, runs, scope)),
            [headline(outcome, runs, results[0] if i else None) for outcome in outcomes],
        )
        for i, (case, runs) in enumerate(zip(study.cases, results, strict=True))
    ]


def headline(outcome: Outcome, runs: Runs, baseline: Runs | None) -> Headline:
    mean, low, high = map(float, spread(outcome.of(runs)))
    if baseline is None:
        return Headline(outcome, mean, low, high, None, "")
    moved, unit = outcome.change(runs, baseline), outcome.metric.unit
    if math.isnan(moved.mean):
        difference = ""
    elif moved.none:
        difference = "same"
    elif unit.rounded(mean) == unit.rounded(outcome.mean(baseline)):
        difference = "about the same"
    elif moved.direction or moved.untold:
        difference = outcome.difference(runs, baseline)
    else:
        difference = "no clear change"
    return Headline(outcome, mean, low, high, moved, difference)


def lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    """The one sentence on careers, about the adopted plan or else the scenario that moves the share most."""
    share, institution = Outcome(SHARE, scope), study.baseline
    who, what, when = institution.groups.people(), posts(institution, scope), institution.when(study.assumptions.years)
    baseline = share.show(share.mean(results[0]))
    if not (case := _adopted(study, share, results) or _strongest(share, results)):
        today = f"{share.show(share.mean(results[0], 0))} {institution.now}"
        held = f"{who} hold {baseline} of {what} in {when}{_on_course(study)}"
        return f"In this simulation, {held}, against {today}.{_nothing(study)}"
    return (
        f"In this simulation, “{study.cases[case].name}” takes {who} to {share.show(share.mean(results[case]))} of "
        f"{what} by {when}, against {baseline} {without_levers(institution)}.{_doubt(study)}"
    )


def contrast(study: Study, results: Sequence[Runs], outcome: Outcome, clause: Callable[[str], str]) -> str:
    """Return the leading sentence for an outcome other than the share. `clause` words one of its figures."""
    when, baseline = study.baseline.when(study.assumptions.years), outcome.mean(results[0])
    if math.isnan(baseline):
        return f"In this simulation, there is no such figure for the baseline: in {when} a group has nobody there."
    opening = f"In this simulation, by {when} {clause(outcome.show(baseline))} {without_levers(study.baseline)}"
    if not (case := _strongest(outcome, results)):
        return f"{opening}.{_nothing(study)}"
    return f"{opening}, and {outcome.show(outcome.mean(results[case]))} with “{study.cases[case].name}”.{_doubt(study)}"


def _adopted(study: Study, outcome: Outcome, results: Sequence[Runs]) -> int:
    """Return the case that has the adopted plan's levers, if it clearly differs from the baseline, or else 0."""
    name = study.plan and plan_scenario(study.plan, study)
    case = next((i for i, case in enumerate(study.cases) if case.name == name), 0)
    return case if _strongest(outcome, [results[0], results[case]]) else 0


def _strongest(outcome: Outcome, results: Sequence[Runs]) -> int:
    """The case that clearly and visibly differs most from the baseline, or 0."""
    found = [headline(outcome, runs, results[0]) for runs in results]
    sizes = [
        abs(one.mean - found[0].mean)
        if one.change and (one.change.direction or one.change.untold) and one.shown != found[0].shown
        else 0
        for one in found
    ]
    return sizes.index(max(sizes))


def _on_course(study: Study) -> str:
    return f" {without_levers(study.baseline)}" if study.baseline.course else ""


def _nothing(study: Study) -> str:
    return " No scenario clearly changes that." if study.scenarios else ""


def _doubt(study: Study) -> str:
    return f" But {ONE_RUN} that from chance." if study.assumptions.replicates == 1 else ""


def _changes(study: Study, case: Scenario, index: int) -> list[str]:
    if not index:
        promotion = promotion_sentence(study.baseline)
        return [course_summary(study.baseline), *([promotion.removesuffix(".")] if promotion else [])]
    return [lever.describe(study.baseline) for lever in case.interventions] or ["No lever is switched on"]


def baseline_sentences(study: Study, runs: Runs, scope: int) -> list[str]:
    """Return the baseline's sentence on careers and, if both groups are present, its sentence on meetings."""
    share, institution, groups = Outcome(SHARE, scope), study.baseline, study.baseline.groups
    careers = (
        f"{upper_first(groups.people())} hold {share.show(share.mean(runs, 0))} of {posts(institution, scope)} "
        f"{institution.now}, and in the simulation {share.show(share.mean(runs))} in "
        f"{institution.when(study.assumptions.years)}{_on_course(study)}."
    )
    heard = [Outcome(RECEIVED, scope, group).mean(runs) for group in BOTH]
    if any(map(math.isnan, heard)):
        return [careers]
    first, second = map(RECEIVED.unit.show, heard)
    return [
        careers,
        f"In 100 meetings {where(institution, scope)}, {groups.one()} then hears {first} biased comments "
        f"and {groups.one(SECOND)} {second}.",
    ]


def _sentence(study: Study, runs: Runs, baseline: Runs, scope: int) -> str:
    institution, groups = study.baseline, study.baseline.groups
    if all(np.array_equal(o.of(runs), o.of(baseline), equal_nan=True) for o in headlines(institution, scope)):
        return "The results are the same as the baseline's."

    def against(outcome: Outcome) -> str:
        found = headline(outcome, runs, baseline)
        before = outcome.show(outcome.mean(baseline))
        if found.shown == before:
            return "as in the baseline"
        unclear = found.difference == "no clear change"
        return f"{'not clearly different from' if unclear else 'against'} {before} in the baseline"

    share, heard = Outcome(SHARE, scope), Outcome(RECEIVED, scope)
    parts = [
        f"In the simulation, {groups.people()} hold {share.show(share.mean(runs))} of {posts(institution, scope)}, "
        f"{against(share)}."
    ]
    if not math.isnan(heard.change(runs, baseline).mean):
        parts.append(
            f"In 100 meetings there, {groups.one()} hears {heard.show(heard.mean(runs))} biased comments, "
            f"{against(heard)}."
        )
    if study.assumptions.replicates == 1:
        parts.append(f"{upper_first(ONE_RUN)} a change from chance.")
    return " ".join(parts)
