"""Where the first group is lost: each level's hires, promotions and leavers against what would be even."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import binom, false_discovery_control, hypergeom, norm

from parity_lab.engine.chance import Array
from parity_lab.fitting.flows import KINDS, Flows, recent_flows
from parity_lab.fitting.measured import first_share
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution

FlowResult = Literal["against", "for", "even", "few"]

FALSE_ALARMS = 0.1
"""Of the differences that are called clear, in either direction, the share that may be chance."""
_NEGLIGIBLE = 0.01  # a difference in share that is not worth a finding, however many people prove it
_ENOUGH = 25  # expected in the smaller group, before finding no difference means that there is little


class FlowTest(NamedTuple):
    """One flow at one level, or at several together, summed over the period."""

    kind: str
    levels: tuple[int, ...]
    counts: tuple[int, int]
    even: float
    """The first group's share if nothing held it back: of the level below for those who come in (the benchmark at
    entry), and of the level itself for those who leave."""
    lost: float
    """How many of the first group this costs the level in a year. Negative where it gains."""
    points: float
    """`lost` as a share of the level, by which steps are ranked."""
    reading: FlowResult = "few"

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


@lru_cache(maxsize=16)  # a page asks several times
def flow_tests(institution: Institution) -> list[FlowTest]:
    """Every flow that the history tells, by kind: at each level from entry up, and then at all of them together."""
    if (flows := recent_flows(institution.history)) is None:
        return []
    tested = list(_tested(institution, flows))
    # With three flows at every level, some differ by chance. Benjamini and Hochberg's method allows for that.
    adjusted = false_discovery_control([p for _, p in tested]) if tested else []
    return [step._replace(reading=_reading(step, p)) for (step, _), p in zip(tested, adjusted, strict=True)]


def leaks(found: list[FlowTest]) -> list[FlowTest]:
    """The clear differences against the first group, largest first. Levels count together if none does alone."""
    against = [step for step in found if step.reading == "against"]
    alone = [step for step in against if not step.pooled]
    together = [
        step for step in against if not any(one.kind == step.kind and one.level in step.levels for one in alone)
    ]
    return sorted(alone + together, key=lambda step: -step.points)


def _tested(institution: Institution, flows: Flows) -> Iterator[tuple[FlowTest, float]]:
    for kind in KINDS:
        if (table := getattr(flows, kind)) is None:
            continue
        inside = []
        for i, level in list(enumerate(institution.levels))[kind == "promotions" :]:
            counts, among = table[i].round().astype(int), (flows.opening if kind == "leavers" else flows.pool)[i]
            if i or kind == "leavers":
                even = first_share(among, institution.levels[i - (kind != "leavers")].share)
            else:
                even = institution.benchmark
            short = float(even * counts.sum() - counts[FIRST]) / len(flows.years)
            lost = -short if kind == "leavers" else short
            step = FlowTest(kind, (i,), tuple(counts.tolist()), even, lost, lost / sum(level.people))
            yield step, _chance(counts, even, None if kind == "hires" else among.round().astype(int))
            if i or kind == "leavers":  # hiring at entry is set against the benchmark, so it stands apart
                inside.append(step)
        if len(inside) > 1:
            yield _together(inside, institution)


def _together(parts: list[FlowTest], institution: Institution) -> tuple[FlowTest, float]:
    """A small organisation has too few moves at any one level. Each level still has its own even share."""
    first, second = np.sum([step.counts for step in parts], axis=0).tolist()
    expected = sum(step.even * step.total for step in parts)
    variance = sum(step.even * (1 - step.even) * step.total for step in parts)
    levels, lost = tuple(step.level for step in parts), sum(step.lost for step in parts)
    seats = sum(sum(institution.levels[i].people) for i in levels)
    step = FlowTest(parts[0].kind, levels, (first, second), expected / max(first + second, 1), lost, lost / seats)
    return step, float(2 * norm.sf(max(abs(first - expected) - 0.5, 0) / variance**0.5)) if variance else 1.0


def _chance(counts: Array, even: float, among: Array | None) -> float:
    """Two-sided. Leavers and the promoted are drawn from known people, and hires from the world outside."""
    if not counts.sum() or not 0 < even < 1:
        return 1.0
    if among is None or (counts > among).any():
        law, shape = binom, [counts.sum(), even]
    else:
        law, shape = hypergeom, [among.sum(), among[FIRST], counts.sum()]
    return float(np.clip(2 * min(law.cdf(counts[FIRST], *shape), law.sf(counts[FIRST] - 1, *shape)), 0, 1))


def _reading(step: FlowTest, p: float) -> FlowResult:
    if p < FALSE_ALARMS and abs(step.share - step.even) >= _NEGLIGIBLE:
        return "against" if step.lost > 0 else "for"
    return "even" if step.total * min(step.even, 1 - step.even) >= _ENOUGH else "few"
