"""Each part's figures at the level in focus, sorted, with allowance for how many parts are compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import hypergeom, norm

from parity_lab.baselines.organisations import SECTORS, organisations
from parity_lab.baselines.presets import organisation_of, preset
from parity_lab.diagnosis import cached_while_alive
from parity_lab.diagnosis.leaks import FALSE_ALARMS, FlowTest, flow_tests, leaks
from parity_lab.diagnosis.today import Drop, largest_drop, mean_pay_gap
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import ratio
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_SENIOR, SMALL_COUNT, Institution, any_small, to_withhold
from parity_lab.study.ladder import expected_path, year_zero

Position = Literal["above", "below", "unclear", "few"]

FEWEST_PEOPLE = 10
"""A part with fewer people at the level in focus gets no share and no rank."""
SIGNIFICANCE = 0.05
"""The chance that any part at all is called above or below the rest, when none is."""
NOTABLE_GAP = 0.01
HORIZON, PACE_YEARS = 25, 5


@dataclass(frozen=True, eq=False)
class Partition:
    """An institution and its parts.

    Each part has the whole's levels, by name and in order, except those at which it has nobody.

    It is hashed by identity, so that figures can be cached on it cheaply.
    """

    by: str
    """What tells the parts apart, such as "Division"."""
    whole: Institution
    parts: Mapping[str, Institution]
    of_peers: bool = False
    """Whether the parts are separate organisations, and the whole is only their sum."""

    def levels_of(self, part: Institution, levels: range) -> list[int]:
        """Return the part's own indexes for these levels of the whole."""
        names = {self.whole.levels[level].name for level in levels}
        return [index for index, name in enumerate(part.level_names) if name in names]

    def people(self, part: Institution, levels: range) -> Array:
        """Return the part's headcount of each group at these levels of the whole."""
        return pooled([level.people for level in part.levels], self.levels_of(part, levels))

    def matching(self, part: Institution) -> Institution:
        """Return the part with the whole's benchmark and, if it has any of them, the whole's senior levels."""
        senior = self.levels_of(part, range(self.whole.first_senior, len(self.whole.levels)))
        senior_from = part.levels[senior[0]].name if senior else part.senior_from
        return part.replace(benchmark=self.whole.benchmark, senior_from=senior_from)

    def senior_level(self, baseline: Institution) -> str:
        """Return the name of the lowest senior level: the whole's, unless the reader chose another on `baseline`."""
        chosen = baseline if baseline.first_senior != self.matching(baseline).first_senior else self.whole
        return chosen.levels[chosen.first_senior].name

    def name_of(self, institution: Institution) -> str | None:
        """Return the name of the part that the institution is, or None if it is none of them."""
        alike = (name for name, part in self.parts.items() if same_staff(part, institution))
        return max(alike, key=lambda name: self.parts[name].name == institution.name, default=None)

    def holds(self, institution: Institution) -> bool:
        """Return whether the institution is the whole or one of the parts."""
        return same_staff(self.whole, institution) or self.name_of(institution) is not None


def pooled(people: Sequence[tuple[int, int]], levels: Sequence[int]) -> Array:
    """Return each group's sum over some levels of a table that has a pair for each level."""
    total: Array = np.array(people)[levels].sum(axis=0)
    return total


def same_staff(one: Institution, other: Institution) -> bool:
    """Return whether these are the same people, whatever their name, rates, course, benchmark and senior levels."""

    def staff(institution: Institution) -> object:
        return institution.groups, [(level.name, level.people) for level in institution.levels]

    return staff(one) == staff(other)


class LevelGap(NamedTuple):
    """The first group's share at some levels, against its share at the levels below them."""

    scope: int
    """The upper levels."""
    lower_share: float
    upper_share: float
    within: float
    """How much of the gap lies within parts. The rest arises because parts differ in their mix and their shape."""
    parts_compared: int
    """The parts that have people at both the lower and the upper levels."""
    parts_opposed: int
    """Those among them whose own gap has the other sign."""

    @property
    def size(self) -> float:
        """The share at the lower levels minus the share at the upper levels."""
        return self.lower_share - self.upper_share

    @property
    def reverses(self) -> bool:
        """Whether this is Simpson's paradox: the whole has a notable gap one way, and most of its parts the other."""
        opposed = self.size * self.within < 0 and self.parts_opposed > self.parts_compared / 2
        return opposed and abs(self.size) >= NOTABLE_GAP


def level_gap(partition: Partition, scope: int) -> LevelGap | None:
    """Return the gap between the scope and the levels below it, split by Kitagawa's decomposition.

    A scope with no level below it is replaced by the senior levels. None if they have none below them either.
    """
    whole = partition.whole
    if 0 in whole.levels_in(scope):
        scope = AT_SENIOR
    levels = whole.levels_in(scope)
    if 0 in levels:
        return None
    lower, upper = (
        np.array([partition.people(part, span) for part in partition.parts.values()])
        for span in (range(levels.start), levels)
    )
    lower_sizes, upper_sizes = lower.sum(axis=1), upper.sum(axis=1)
    own_gaps = ratio(lower[:, FIRST], lower_sizes) - ratio(upper[:, FIRST], upper_sizes)  # NaN if either is empty
    weights = (lower_sizes / lower.sum() + upper_sizes / upper.sum()) / 2
    lower_share, upper_share = (float(people[:, FIRST].sum() / people.sum()) for people in (lower, upper))
    return LevelGap(
        scope,
        lower_share,
        upper_share,
        within=float(np.nansum(weights * own_gaps)),
        parts_compared=int(np.isfinite(own_gaps).sum()),
        parts_opposed=int((own_gaps * (lower_share - upper_share) < 0).sum()),
    )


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
    parts: list[PartFigures]
    """Highest share first, and those with too few people last."""
    gap: LevelGap | None
    opened: PartFigures | None = None
    """The part that is the baseline, if the whole is not."""
    withheld: int = 0
    """How many parts are left out so that nobody can be picked out."""

    @property
    def ranked(self) -> list[PartFigures]:
        return [part for part in self.parts if part.standing != "few"]

    def rank(self, part: PartFigures) -> int:
        """Return the part's place by share, from 1. Equal shares have the same place."""
        return 1 + sum(other.share > part.share for other in self.ranked)


def breakdown(partition: Partition, baseline: Institution, scope: int) -> Breakdown:
    """Return the figures of the whole and of every part.

    `baseline` is the whole or one of the parts. Its benchmark, its senior levels and its `scope` apply to them all.
    """
    if scope >= 0:
        scope = partition.whole.level_names.index(baseline.levels[scope].name)
    found = _all_figures(partition, scope, partition.senior_level(baseline), baseline.benchmark)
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
        parts=list(shown.values()),
        opened=found.opened and shown[found.opened.name],
        withheld=len(hidden),
    )


def standing(count: int, drawn: int, of_kind: int, everyone: int, compared: int) -> Position:
    """Return whether `count` is clearly low or high, among `drawn` of `everyone`, of whom `of_kind` are of its kind.

    The test is Fisher's exact test, with Bonferroni's correction for the number that are `compared`.
    """
    each_tail = SIGNIFICANCE / 2 / compared
    if hypergeom.cdf(count, everyone, of_kind, drawn) < each_tail:
        return "below"
    return "above" if hypergeom.sf(count - 1, everyone, of_kind, drawn) < each_tail else "unclear"


def _without_small_findings(part: PartFigures) -> PartFigures:
    levels = part.institution.levels
    if part.loss and any_small([*part.loss.counts, *chain(*(levels[i].people for i in part.loss.levels))]):
        part = part._replace(loss=None)
    if part.drop and any(any_small(level.people) for level in levels[part.drop.into - 1 : part.drop.into + 1]):
        part = part._replace(drop=None)
    return part._replace(pace=None, years_to_benchmark=None) if part.pace and part.pace.from_few else part


@cached_while_alive
def _all_figures(partition: Partition, scope: int, senior_from: str, benchmark: float) -> Breakdown:
    whole = partition.whole.replace(senior_from=senior_from, benchmark=benchmark)
    partition, levels = replace(partition, whole=whole), whole.levels_in(scope)
    people = {name: partition.people(part, levels) for name, part in sorted(partition.parts.items())}
    everyone = np.sum(list(people.values()), axis=0)
    compared = sum(pair.sum() >= FEWEST_PEOPLE for pair in people.values())
    parts = []
    for name, pair in people.items():
        position: Position = "few"
        if pair.sum() >= FEWEST_PEOPLE:
            position = standing(pair[FIRST], pair.sum(), everyone[FIRST], everyone.sum(), compared)
        part = partition.matching(partition.parts[name])
        parts.append(_figures(name, part, partition.levels_of(part, levels), position, len(people)))
    parts.sort(key=lambda part: 1 if part.standing == "few" else -part.share)
    gap = None if partition.of_peers else level_gap(partition, scope)
    return Breakdown(partition, scope, _figures(whole.name, whole, levels, "unclear", 1), parts, gap)


def _figures(name: str, part: Institution, levels: Sequence[int], position: Position, searched: int) -> PartFigures:
    """Return a part's figures at these levels of its own. P-values are multiplied by the number of parts `searched`."""
    people = [level.people for level in part.levels]
    figures = PartFigures(name, part, tuple(pooled(people, levels).tolist()), position)
    staff = np.sum(people, axis=0)
    if staff.sum() >= FEWEST_PEOPLE:
        drop = largest_drop(part.ladder)
        figures = figures._replace(
            loss=next((loss for loss in leaks(flow_tests(part)) if loss.p * searched < FALSE_ALARMS), None),
            drop=drop and drop._replace(p=min(1.0, drop.p * searched)),
            pay_gap=mean_pay_gap(part) if staff.min() >= SMALL_COUNT else None,
        )
    if position == "few" or not (pace := _pace(part, levels)):
        return figures
    expected = _expected_people(part)[:, levels].sum(axis=1)
    reached = np.flatnonzero(expected[:, FIRST] >= part.benchmark * expected.sum(axis=1))
    return figures._replace(pace=pace, years_to_benchmark=int(reached[0]) if len(reached) else None)


@cached_while_alive  # so that another level in focus costs nothing
def _expected_people(part: Institution) -> Array:
    """Return the headcounts by year, level and group. They stay out of the cache that visitors share."""
    path = expected_path.__wrapped__(part.ladder, part.course_rules, HORIZON)
    return np.array([year.people[:, 0] for year in (year_zero(part.ladder), *path)])


def _pace(part: Institution, levels: Sequence[int]) -> Pace | None:
    """Return the pace since the year nearest to five years before the last. None without two years to compare."""
    people = {past.year: pooled(past.people, levels) for past in part.history if past.year}
    shares = {year: pair[FIRST] / pair.sum() for year, pair in people.items() if pair.sum() >= FEWEST_PEOPLE}
    if len(shares) < 2:
        return None
    *earlier, last = shares
    since = min(earlier, key=lambda year: abs(last - year - PACE_YEARS))
    return Pace(float(shares[last] - shares[since]) / (last - since), since, any_small(people[since]))


def peers(institution: Institution) -> Partition | None:
    """Return the institution's sector, split into its organisations. None unless it is a real organisation."""
    organisation = organisation_of(institution)
    return _members(organisation.sector_id) if organisation else None


@cache
def _members(sector_id: str) -> Partition:
    sector = SECTORS[sector_id]
    members = [member for member in organisations().values() if member.sector_id == sector_id]
    whole = sector.baseline(f"All {len(members)} together", np.sum([member.people() for member in members], axis=0))
    parts = {member.name: preset(member.id).institution for member in members}
    return Partition(sector.plural, whole, parts, of_peers=True)
