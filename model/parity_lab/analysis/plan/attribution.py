"""Which lever does the work: Shapley values, and an outcome over two levers."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.outcomes import Change, Outcome, change
from parity_lab.analysis.plan.search import searchable
from parity_lab.engine.chance import Array
from parity_lab.engine.runs import average
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Scenario, Study

MAP_STEPS, MAP_RUNS = 6, 40
_NOTABLE = 0.1  # of the whole effect


class Split(NamedTuple):
    baseline: float
    parts: dict[str, Change]
    """By lever. Their means add up to the whole."""
    whole: Change
    pairs: list[tuple[str, str, Change]]
    """Pairs whose joint effect clearly differs from the sum of their own."""


def shapley(players: Sequence[str], worth: Callable[[frozenset[str]], Array], group: Sequence[str]) -> Array:
    """The Shapley value of one player or, for a group of two, their Shapley interaction index."""
    others = [player for player in players if player not in group]
    total = np.zeros(1)
    for size in range(len(others) + 1):
        weight = 1 / ((len(others) + 1) * math.comb(len(others), size))
        for present in combinations(others, size):
            for joining in (some for n in range(len(group) + 1) for some in combinations(group, n)):
                total = total + weight * (-1) ** (len(group) - len(joining)) * worth(frozenset(present + joining))
    return total


def levers_of(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys(item.title for item in scenario.interventions))


def split_study(study: Study, scenario: Scenario, outcome: Outcome) -> Study:
    return limits.affordable(study, 2 ** len(levers_of(scenario)), 1, outcome.needs_meetings)


def split(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Split:
    sized, levers = split_study(study, scenario, outcome), levers_of(scenario)
    worth = {}
    for chosen in (frozenset(some) for n in range(len(levers) + 1) for some in combinations(levers, n)):
        items = [item for item in scenario.interventions if item.title in chosen]
        worth[chosen] = outcome.of(sim.run(sized, items, meetings=outcome.needs_meetings)).astype(float)
    # Only runs with a figure under every mix of levers count, or the parts would not add up.
    missing = np.isnan(list(worth.values())).any(axis=0)
    worth = {chosen: np.where(missing, np.nan, values) for chosen, values in worth.items()}

    whole = change(worth[frozenset(levers)] - worth[frozenset()])
    pairs = [(*pair, change(shapley(levers, worth.__getitem__, pair))) for pair in combinations(levers, 2)]
    return Split(
        float(average(worth[frozenset()])),
        {lever: change(shapley(levers, worth.__getitem__, [lever])) for lever in levers},
        whole,
        [pair for pair in pairs if pair[2].direction and abs(pair[2].mean) > max(_NOTABLE * abs(whole.mean), 1e-9)],
    )


class LeverMap(NamedTuple):
    labels: tuple[str, str]
    across: list[int]
    up: list[int]
    """Settings in percent."""
    means: Array
    """(up, across)."""


def map_study(study: Study, outcome: Outcome) -> Study:
    fewer = study.assuming(replicates=min(study.assumptions.replicates, MAP_RUNS))
    return limits.affordable(fewer, MAP_STEPS**2, 1, outcome.needs_meetings)


def lever_map(sim: Simulator, study: Study, outcome: Outcome, across: str, up: str) -> LeverMap:
    """The outcome in the last year with only these two levers on."""
    sized, ((x, x_reach), (y, y_reach)) = map_study(study, outcome), (searchable(study)[key] for key in (across, up))
    xs, ys = (
        sorted({round(v) for v in np.linspace(100 * r.low, 100 * r.high, MAP_STEPS).tolist()})
        for r in (x_reach, y_reach)
    )

    def mean(items: Sequence[Lever]) -> float:
        return outcome.mean(sim.run(sized, items, meetings=outcome.needs_meetings))

    means = np.array([[mean([x.sized(a / 100), y.sized(b / 100)]) for a in xs] for b in ys])
    return LeverMap((x.title, y.title), xs, ys, means)
