"""The options of a study with a target: the ways to it that the search found."""

from collections.abc import Sequence

from parity_lab.analysis.plan.target_check import TargetCheck, checks_of
from parity_lab.reports.documents.pieces import Bars, Chapter, Series, TextTable
from parity_lab.reports.palette import NEUTRAL, look
from parity_lab.reports.sentences.chances import in_hundred
from parity_lab.reports.sentences.plan import ways_headline
from parity_lab.reports.sentences.plan_terms import instructions, no_plan
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan, TargetResult, Way
from parity_lab.study.units import PER_HUNDRED, PERCENT
from parity_lab.study.words import upper_first

_TARGET_LOOKS = (3, 1, 2)


def the_ways(plan: Plan, baseline: Institution, status: str) -> Chapter:
    """Return the plan beside the other ways and no change. `status` marks the plan, as "Adopted" or "Proposed"."""
    frame = plan.frame(baseline)
    checks = checks_of(plan.target, frame)
    unaided = tuple(milestones.result for milestones in plan.no_change.each)
    ways = [
        *plan.ways,
        Way(name=upper_first(no_plan(frame)), interventions=(), results=unaided, effects=plan.no_change.effects),
    ]
    names = [f"{status}: {plan.name}", *(way.name for way in ways[1:])]
    rows = [
        [f"{name}\n{upper_first(instructions(way.interventions, frame))}".strip(), *map(_cell, checks, way.results)]
        for name, way in zip(names, ways, strict=True)
    ]
    header = ["Way", *(upper_first(check.short) for check in checks)]
    if all(
        gaps := [way.effects and way.effects.pay_gap is not None and PERCENT.show(way.effects.pay_gap) for way in ways]
    ):
        header, rows = [*header, "Pay gap"], [[*row, str(gap)] for row, gap in zip(rows, gaps, strict=True)]
    caption = f"Each way's simulated chance and average, with its levers from {frame.when(plan.years.start)}"
    return Chapter(
        "The options", ways_headline(plan, baseline), (), _chances(checks, ways), TextTable(caption, header, rows)
    )


def _cell(check: TargetCheck, result: TargetResult) -> str:
    return f"{in_hundred(result.chance)} in 100\non average {check.show(result.mean)}"


def _chances(checks: Sequence[TargetCheck], ways: Sequence[Way]) -> Bars:
    series = [
        Series(upper_first(check.short), [in_hundred(way.results[i].chance) / 100 for way in ways], look(style).colour)
        for i, (check, style) in enumerate(zip(checks, _TARGET_LOOKS, strict=False))
    ]
    colours = [series[0].colour] * (len(ways) - 1) + [NEUTRAL.colour] if len(series) == 1 else []
    about = f"Times in 100 that {'the' if len(series) == 1 else 'each'} target is reached"
    return Bars(about, PER_HUNDRED, [way.name for way in ways], series, colours)
