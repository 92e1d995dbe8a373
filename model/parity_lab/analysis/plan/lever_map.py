"""Two levers together: an outcome over a grid of their sizes."""

from itertools import product
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.comparison.differences import Outcome
from parity_lab.analysis.plan.attribution import sized_beside
from parity_lab.analysis.plan.search_space import size_param, sizes_between
from parity_lab.engine.chance import Array
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study

_SIZES, _SLOW_SIZES = 6, 4


class LeverMap(NamedTuple):
    titles: tuple[str, str]
    across: list[str]
    up: list[str]
    means: Array
    """(up, across). The first row and column have that lever off, so the corner is Compare's baseline."""
    runs: int


def mappable(study: Study) -> dict[str, str]:
    """Return the titles of the levers that can be mapped, by type."""
    return {name: kind.title for name, kind in LEVERS.items() if kind.reach(study)}


def unlike(name: str, other: str) -> tuple[bool, int]:
    """Return a sort key that puts first the levers that act where `name` does: on careers, or on the meetings."""
    return LEVERS[other].needs_meetings != LEVERS[name].needs_meetings, list(LEVERS).index(other)


def scale(study: Study, outcome: Outcome, name: str) -> dict[str, list[Lever]]:
    """Return the lever off, and then at round sizes, as Compare would add it."""
    kind, slow = LEVERS[name], limits.holds_meetings(study, outcome.needs_meetings)
    reach, param, usual = kind.reach(study), size_param(kind), study.new_lever(kind)
    sizes = sizes_between(kind, reach.low, reach.high, _SLOW_SIZES if slow else _SIZES) if reach else ()
    return {"Off": [], **{param.show(size) if param else "On": [usual.sized(size)] for size in sizes}}


def lever_map(sim: Simulator, study: Study, outcome: Outcome, across: str, up: str) -> LeverMap:
    """Return the outcome in the last year with only these two levers on."""
    xs, ys = scale(study, outcome, across), scale(study, outcome, up)
    sized, meetings = sized_beside(study, outcome, len(xs) * len(ys), own=1), outcome.needs_meetings

    def fill() -> LeverMap:
        baseline = outcome.mean(sim.run(study, meetings=meetings))
        trials = [(sized, [*x, *y]) for y, x in product(ys.values(), xs.values())]
        means = np.array([outcome.mean(runs) for runs in sim.run_many(trials, meetings=meetings, keep=False)])
        if sized != study:
            means += baseline - means[0]
        titles = LEVERS[across].title, LEVERS[up].title
        return LeverMap(titles, list(xs), list(ys), means.reshape(len(ys), len(xs)), sized.assumptions.replicates)

    return sim.remember(("map", study.baseline, study.assumptions, outcome, across, up), fill)
