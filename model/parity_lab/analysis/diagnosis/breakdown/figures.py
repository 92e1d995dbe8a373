"""Each part's figures at the level in focus, sorted, with allowance for how many parts are compared."""

from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import hypergeom, norm

from parity_lab.analysis.diagnosis.breakdown.gap import LevelGap, level_gap
from parity_lab.analysis.diagnosis.breakdown.partition import Partition, pooled
from parity_lab.analysis.diagnosis.breakdown.reaching import years_to_benchmark
from parity_lab.analysis.diagnosis.headcounts import Drop, largest_drop, mean_pay_gap
from parity_lab.analysis.diagnosis.leaks import FALSE_ALARMS, FlowTest, flow_tests, leaks
from parity_lab.engine.chance import Array
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_ALL, Institution
from parity_lab.study.small_counts import SMALL_COUNT, any_small, to_withhold

Position = Literal["above", "below", "unclear", "few"]

FEWEST_PEOPLE = 10
"""A part with fewer people at the level in focus gets no share and no rank."""
PACE_YEARS = 5
SIGNIFICANCE = 0.05
"""The chance that any part at all is called above or below the rest, when none is."""


class Pace(NamedTuple):
    yearly: float
    """The mean yearly change in the first group's share."""
    since: int
    from_few: bool = False
    """Whether it starts from a small count."""


class PartFigures(NamedTuple):
    name: str
    institution: Institution
    people: tuple[int, int]
    """At the level in focus."""
    standing: Position
    """Against the other parts together."""
    loss: FlowTest | None = None
    """Its largest loss among those that are clear."""
    drop: Drop | None = None
    """Its steepest drop. The p-value allows for the number of parts."""
    pay_gap: float | None = None
    pace: Pace | None = None
    years_to_benchmark: int | None = None
    """On its own course. None without a pace, or if it does not get there within the horizon."""

    @property
    def size(self) -> int:
        return sum(self.people)

    @property
    def share(self) -> float:
        return self.people[FIRST] / self.size

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share."""
        z = float(norm.isf(0.025))
        centre = self.people[FIRST] + z**2 / 2
        margin = z * (self.size * self.share * (1 - self.share) + z**2 / 4) ** 0.5
        return max(0.0, (centre - margin) / (self.size + z**2)), min(1.0, (centre + margin) / (self.size + z**2))


class Breakdown(NamedTuple):
    partition: Partition
    scope: int
    whole: PartFigures
    ranked: list[PartFigures]
    """Highest share first."""
    too_few: list[PartFigures]
    gap: LevelGap | None
    opened: PartFigures | None = None
    """The part that is the baseline, if the whole is not."""
    withheld: int = 0
    """How many parts are left out so that nobody can be picked out."""

    @property
    def parts(self) -> list[PartFigures]:
        return [*self.ranked, *self.too_few]

    def rank(self, part: PartFigures) -> int:
        """Return the part's place by share, from 1. Equal shares have the same place."""
        return 1 + sum(other.share > part.share for other in self.ranked)


def breakdown(partition: Partition, baseline: Institution, scope: int) -> Breakdown:
    """Return the figures of the whole and of every part.

    `baseline` is the whole or one of the parts. Its benchmark, its senior levels and its `scope` apply to them all.
    """
    if scope >= 0:
        scope = partition.whole.level_names.index(baseline.levels[scope].name)
    found = all_figures(partition, scope, partition.senior_level(baseline), baseline.benchmark)
    opened = partition.name_of(baseline)
    return found._replace(opened=next((part for part in found.parts if part.name == opened), None))


def without_small_cells(found: Breakdown) -> Breakdown:
    """Return a breakdown for a document: without any figure that rests on one to four people, or gives one back.

    Peers are public, and the baseline's own counts are the study's.
    """
    if found.partition.of_peers:
        return found
    hidden = to_withhold({part.name: part.people for part in found.parts if part is not found.opened})
    shown = {part.name: _without_small_findings(part) for part in found.parts if part.name not in hidden}
    return found._replace(
        whole=_without_small_findings(found.whole),
        ranked=[shown[part.name] for part in found.ranked if part.name in shown],
        too_few=[shown[part.name] for part in found.too_few if part.name in shown],
        opened=found.opened and shown[found.opened.name],
        withheld=len(hidden),
    )


def _without_small_findings(part: PartFigures) -> PartFigures:
    levels = part.institution.levels
    if part.loss and any_small([*part.loss.counts, *chain(*(levels[i].people for i in part.loss.levels))]):
        part = part._replace(loss=None)
    if part.drop and any(any_small(level.people) for level in levels[part.drop.into - 1 : part.drop.into + 1]):
        part = part._replace(drop=None)
    return part._replace(pace=None, years_to_benchmark=None) if part.pace and part.pace.from_few else part


@lru_cache(maxsize=8)
def all_figures(partition: Partition, scope: int, senior_from: str, benchmark: float) -> Breakdown:
    partition = replace(partition, whole=partition.whole.replace(senior_from=senior_from, benchmark=benchmark))
    levels = partition.whole.levels_in(scope)
    people = {name: partition.people(part, levels) for name, part in partition.parts.items()}
    everyone = np.sum(list(people.values()), axis=0)
    compared = sum(pair.sum() >= FEWEST_PEOPLE for pair in people.values())
    ranked, too_few = [], []
    for name, pair in sorted(people.items()):
        part = partition.matching(partition.parts[name])
        figures = PartFigures(name, part, tuple(pair.tolist()), _standing(pair, everyone, compared))
        figures = _with_diagnosis(figures, len(people))
        if figures.standing == "few":
            too_few.append(figures)
        else:
            ranked.append(_with_outlook(figures, partition.levels_of(part, levels)))
    ranked.sort(key=lambda part: -part.share)
    in_whole = partition.people(partition.whole, levels)
    whole = PartFigures(partition.whole.name, partition.whole, tuple(in_whole.tolist()), "unclear")
    whole = _with_outlook(_with_diagnosis(whole, 1), list(levels))
    gap = None if partition.of_peers else level_gap(partition, scope)
    return Breakdown(partition, scope, whole, ranked, too_few, gap)


def _standing(people: Array, everyone: Array, compared: int) -> Position:
    """Return whether a part's share is below or above the rest's, is unclear, or rests on too few people.

    The test is Fisher's exact test, with Bonferroni's correction for the `compared` parts.
    """
    if people.sum() < FEWEST_PEOPLE:
        return "few"
    draw = everyone.sum(), everyone[FIRST], people.sum()
    each_tail = SIGNIFICANCE / 2 / compared
    if hypergeom.cdf(people[FIRST], *draw) < each_tail:
        return "below"
    return "above" if hypergeom.sf(people[FIRST] - 1, *draw) < each_tail else "unclear"


def _with_diagnosis(figures: PartFigures, parts: int) -> PartFigures:
    """Add what the part's own diagnosis finds. Every part is searched, so p-values are multiplied by their number."""
    part = figures.institution
    staff = pooled([level.people for level in part.levels], list(part.levels_in(AT_ALL)))
    if staff.sum() < FEWEST_PEOPLE:
        return figures
    drop = largest_drop(part.ladder)
    return figures._replace(
        loss=next((loss for loss in leaks(flow_tests(part)) if loss.p * parts < FALSE_ALARMS), None),
        drop=drop and drop._replace(p=min(1.0, drop.p * parts)),
        pay_gap=mean_pay_gap(part) if staff.min() >= SMALL_COUNT else None,
    )


def _with_outlook(figures: PartFigures, levels: list[int]) -> PartFigures:
    pace = _pace(figures.institution, levels)
    if pace is None:
        return figures
    return figures._replace(pace=pace, years_to_benchmark=years_to_benchmark(figures.institution, levels))


def _pace(part: Institution, levels: list[int]) -> Pace | None:
    """Return the pace since the year nearest to five years before the last. None without two years to compare."""
    people = {past.year: pooled(past.people, levels) for past in part.history if past.year}
    shares = {year: pair[FIRST] / pair.sum() for year, pair in people.items() if pair.sum() >= FEWEST_PEOPLE}
    if len(shares) < 2:
        return None
    *earlier, last = shares
    since = min(earlier, key=lambda year: abs(last - year - PACE_YEARS))
    return Pace(float(shares[last] - shares[since]) / (last - since), since, any_small(people[since]))
