"""Where the first group is lost: hires, promotions and leavers, each tested against an even split.

A flow is tested at each level alone, and over the senior levels and all levels together, since a loss that is spread
over small levels shows at none of them.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr
from scipy.stats import binom, false_discovery_control, hypergeom

from parity_lab.baselines.flows import KINDS, Flows, first_share, recent_flows
from parity_lab.diagnosis import cached_while_alive
from parity_lab.study import AT_ALL, AT_SENIOR, FIRST, Array, Institution, Levels, Pair

FlowResult = Literal["against", "for", "even", "few"]
FALSE_ALARMS = 0.08
"""The false discovery rate among the losses that are called clear, and separately among the gains."""
_CLEAR_ALONE = 0.025  # nothing is called clear that an ordinary two-sided test at 5% would not pass by itself
_EACH_LEVEL = 0
_WEIGHTS = {_EACH_LEVEL: 0.4, AT_SENIOR: 0.4, AT_ALL: 0.2}
"""How that rate is divided between the three families of tests. Within a family it is divided equally."""
_NEGLIGIBLE = 0.01  # a difference in share that is not worth a finding, however many people prove it
_ENOUGH = 25  # expected in the smaller group, before finding no difference means that there is little


class FlowTest(NamedTuple):
    """One kind of flow at one level, or at several together, summed over the recent years."""

    kind: str
    scope: int
    """The level's index, or AT_SENIOR or AT_ALL for levels that are tested together."""
    levels: Levels
    counts: Pair
    even: float
    """The first group's share if nothing held it back: of the level below for those who come in (the benchmark at
    entry), and of the level itself for those who leave."""
    variance: float
    """The variance of the first group's count if the flow were even."""
    tails: tuple[float, float]
    """The chance of a count this low or lower, and of one this high or higher, if the flow were even."""
    lost: float
    """How many of the first group this costs the levels in a year. Negative where it gains."""
    points: float
    """`lost` as a share of the levels' posts, by which losses are ranked."""
    result: FlowResult = "few"
    p: float = 1.0
    """`p_loss`, corrected for the number of tests in this institution."""

    @property
    def level(self) -> int:
        return self.levels[0]

    @property
    def pooled(self) -> bool:
        return len(self.levels) > 1

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def share(self) -> float:
        return self.counts[FIRST] / self.total if self.total else float("nan")

    @property
    def p_loss(self) -> float:
        """The one-sided p-value for a loss: too many leavers, or too few hires or promotions."""
        return self.tails[self.kind == "leavers"]

    @property
    def p_gain(self) -> float:
        return self.tails[self.kind != "leavers"]


@cached_while_alive  # a page asks several times
def flow_tests(institution: Institution) -> list[FlowTest]:
    """Return a test for every flow in the history: by kind, at each level from entry up, and then pooled."""
    if (flows := recent_flows(institution.history)) is None:
        return []
    tests = []
    for kind in KINDS:
        if getattr(flows, kind) is not None:
            levels = range(1 if kind == "promotions" else 0, len(institution.levels))
            alone = [_at_level(institution, flows, kind, level) for level in levels]
            tests += [*alone, *_pooled_tests(alone, institution)]
    return [
        test._replace(result=_result(test, p_loss, p_gain), p=p_loss)
        for test, (p_loss, p_gain) in zip(tests, _corrected(tests), strict=True)
    ]


def leaks(tests: Sequence[FlowTest]) -> list[FlowTest]:
    """Return the clear losses, largest first, with no level counted twice for one kind of flow.

    A loss at one level is preferred to a pooled one, and of two pooled ones, that with the stronger evidence.
    """
    found: list[FlowTest] = []
    for test in sorted(tests, key=lambda test: (test.pooled, test.p_loss)):
        covered = {level for other in found if other.kind == test.kind for level in other.levels}
        if test.result == "against" and covered.isdisjoint(test.levels):
            found.append(test)
    return sorted(found, key=lambda test: -test.points)


def _at_level(institution: Institution, flows: Flows, kind: str, level: int) -> FlowTest:
    """Return the exact test of one flow at one level."""
    counts = getattr(flows, kind)[level].round().astype(int)
    if kind == "leavers":
        candidates = flows.opening[level]
        even = first_share(candidates, institution.levels[level].share)
    else:
        candidates = flows.pool[level]
        even = first_share(candidates, institution.levels[level - 1].share) if level else institution.benchmark
    variance, tails = _by_chance(counts, even, None if kind == "hires" else candidates.round().astype(int))
    shortfall = float(even * counts.sum() - counts[FIRST]) / len(flows.years)
    lost = -shortfall if kind == "leavers" else shortfall
    posts = sum(institution.levels[level].people)
    return FlowTest(kind, level, (level,), tuple(counts.tolist()), even, variance, tails, lost, lost / posts)


def _by_chance(counts: Array, even: float, candidates: Array | None) -> tuple[float, tuple[float, float]]:
    """Return the variance of the first group's count under an even flow, and the two tails at the count seen.

    Leavers and the promoted are drawn from known candidates (hypergeometric), and hires from outside (binomial).
    """
    total, first = int(counts.sum()), counts[FIRST]
    if not total or not 0 < even < 1:
        return 0.0, (1.0, 1.0)
    variance = total * even * (1 - even)
    if candidates is None or (counts > candidates).any():
        law, shape = binom, [total, even]
    else:
        everyone = int(candidates.sum())
        law, shape = hypergeom, [everyone, candidates[FIRST], total]
        variance *= (everyone - total) / max(everyone - 1, 1)
    return variance, (law.cdf(first, *shape), law.sf(first - 1, *shape))


def _pooled_tests(alone: Sequence[FlowTest], institution: Institution) -> Iterator[FlowTest]:
    """Yield the test over the senior levels and that over all, where each covers several levels and they differ."""
    # Hiring at entry is set against the benchmark, not against the level below, so it is never pooled.
    inside = [test for test in alone if test.level or test.kind == "leavers"]
    senior = [test for test in inside if test.level >= institution.first_senior]
    if len(senior) > 1:
        yield _stratified(senior, AT_SENIOR, institution)
    if len(inside) > max(len(senior), 1):
        yield _stratified(inside, AT_ALL, institution)


def _stratified(strata: Sequence[FlowTest], scope: int, institution: Institution) -> FlowTest:
    """Return the Cochran–Mantel–Haenszel test over these levels, each of which keeps its own even share."""
    first, second = np.sum([test.counts for test in strata], axis=0).tolist()
    expected = sum(test.even * test.total for test in strata)
    variance = sum(test.variance for test in strata)
    # A level with one group alone is no evidence either way.
    excess = sum(test.counts[FIRST] - test.even * test.total for test in strata if test.variance)
    tails = (1.0, 1.0)
    if variance:
        tails = ndtr((excess + 0.5) / variance**0.5), ndtr((0.5 - excess) / variance**0.5)
    levels, lost = tuple(test.level for test in strata), sum(test.lost for test in strata)
    posts = sum(institution.people_in(levels))
    even = expected / max(first + second, 1)
    return FlowTest(strata[0].kind, scope, levels, (first, second), even, variance, tails, lost, lost / posts)


def _corrected(tests: Sequence[FlowTest]) -> list[list[float]]:
    """Return each test's p-values for a loss and a gain, by Benjamini and Hochberg's method weighted by its family."""
    if not tests:
        return []
    families = [test.scope if test.pooled else _EACH_LEVEL for test in tests]
    weights = np.array([[_WEIGHTS[family] / families.count(family)] for family in families])
    weighted = np.array([(test.p_loss, test.p_gain) for test in tests]) * weights.mean() / weights
    return list(false_discovery_control(weighted.clip(0, 1)).reshape(-1, 2).tolist())


def _result(test: FlowTest, p_loss: float, p_gain: float) -> FlowResult:
    if abs(test.share - test.even) >= _NEGLIGIBLE:
        if p_loss < FALSE_ALARMS and test.p_loss < _CLEAR_ALONE and test.lost > 0:
            return "against"
        if p_gain < FALSE_ALARMS and test.p_gain < _CLEAR_ALONE and test.lost < 0:
            return "for"
    return "even" if test.total * min(test.even, 1 - test.even) >= _ENOUGH else "few"
