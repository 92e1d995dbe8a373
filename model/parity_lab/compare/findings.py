"""A study's findings for the last year: each scenario's figures, and its sentence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.descriptions import course_summary, without_levers
from parity_lab.baselines.presets import is_real
from parity_lab.baselines.rate_origins import promotion_sentence
from parity_lab.compare.outcomes import ONE_RUN, Change, Outcome, headlines
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs, spread
from parity_lab.study.groups import BOTH, SECOND
from parity_lab.study.institution import posts, usual_scope, where
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import percent, upper_first


class Headline(NamedTuple):
    outcome: Outcome
    mean: float
    low: float
    high: float
    change: Change | None
    """None for the baseline itself."""
    difference: str
    """The change between the figures as shown, or why there is none. Empty if the figure is itself a change."""

    @property
    def is_unmeasured(self) -> bool:
        """Whether this is the baseline's figure for a real institution's meetings, which is never shown."""
        return self.outcome.is_relative and self.change is None

    @property
    def differs(self) -> bool:
        """Whether it has a change to show, and not a reason why there is none."""
        if self.change is None or math.isnan(self.change.mean):
            return False
        return not self.difference or self.difference.startswith(("+", "−"))

    @property
    def shown(self) -> str:
        return "not measured" if self.is_unmeasured else self.outcome.show(self.mean)

    @property
    def range(self) -> str:
        """The middle 80% of runs, or "" where there is no figure."""
        if self.is_unmeasured or math.isnan(self.mean):
            return ""
        return f"{self.outcome.show(self.low)} to {self.outcome.show(self.high)}"


class Finding(NamedTuple):
    name: str
    changes: list[str]
    sentence: str
    headlines: list[Headline]


def findings(study: Study, results: Sequence[Runs], scope: int | None = None) -> list[Finding]:
    """Return the baseline's finding, then each scenario's."""
    scope = usual_scope(study.baseline) if scope is None else scope
    outcomes = [outcome.as_shown(study.baseline, results[0]) for outcome in headlines(study.baseline, scope)]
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
    """Return one case's figure and range, with its difference from the baseline in words."""
    mean, low, high = map(float, spread(outcome.of(runs)))
    if baseline is None:
        return Headline(outcome, mean, low, high, None, "")
    moved, unit = outcome.change(runs, baseline), outcome.unit
    if math.isnan(moved.mean):
        difference = ""
    elif moved.none:
        difference = "same"
    elif unit.rounded(mean) == unit.rounded(outcome.mean(baseline)):
        difference = "about the same"
    elif moved.direction or moved.untold:
        difference = "" if outcome.is_relative else outcome.difference(runs, baseline)
    else:
        difference = "no clear change"
    return Headline(outcome, mean, low, high, moved, difference)


def _on_course(study: Study) -> str:
    return f" {without_levers(study.baseline)}" if study.baseline.course else ""


def _changes(study: Study, case: Scenario, index: int) -> list[str]:
    if not index:
        promotion = promotion_sentence(study.baseline)
        return [course_summary(study), *([promotion.removesuffix(".")] if promotion else [])]
    return [lever.describe(study.baseline) for lever in case.interventions] or ["No lever is switched on"]


def baseline_sentences(study: Study, runs: Runs, scope: int) -> list[str]:
    """Return the baseline's sentence on careers and, for a made-up example with both groups, one on meetings."""
    share, institution, groups = Outcome(SHARE, scope), study.baseline, study.baseline.groups
    careers = (
        f"{upper_first(groups.people())} hold {share.show(share.mean(runs, 0))} of {posts(institution, scope)} "
        f"{institution.now}, and in the simulation {share.show(share.mean(runs))} in "
        f"{institution.when(study.assumptions.years)}{_on_course(study)}."
    )
    heard = [Outcome(RECEIVED, scope, group).mean(runs) for group in BOTH]
    if is_real(institution) or any(map(math.isnan, heard)):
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

    share, heard = Outcome(SHARE, scope), Outcome(RECEIVED, scope).as_shown(institution, baseline)
    parts = [
        f"In the simulation, {groups.people()} hold {share.show(share.mean(runs))} of {posts(institution, scope)}, "
        f"{against(share)}."
    ]
    if heard.is_relative:
        parts += _comments_changed(headline(heard, runs, baseline), groups.one())
    elif not math.isnan(heard.change(runs, baseline).mean):
        parts.append(
            f"In 100 meetings there, {groups.one()} hears {heard.show(heard.mean(runs))} biased comments, "
            f"{against(heard)}."
        )
    if study.assumptions.replicates == 1:
        parts.append(f"{upper_first(ONE_RUN)} a change from chance.")
    return " ".join(parts)


def _comments_changed(heard: Headline, who: str) -> list[str]:
    """Return the sentence on a real institution's meetings, if they clearly change."""
    if not heard.differs:
        return []
    change = f"{percent(abs(heard.mean))} {'fewer' if heard.mean < 0 else 'more'}"
    return [f"On a research paper's assumptions, {who} there hears {change} biased comments."]
