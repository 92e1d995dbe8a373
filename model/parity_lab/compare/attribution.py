"""Which lever does the work: a scenario's effect, split by Shapley values."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from parity_lab.compare.outcomes import Change, Outcome, change
from parity_lab.engine.chance import Array
from parity_lab.output.chart import GREEN, NEUTRAL, Chart, Look, Series, rows_chart
from parity_lab.output.tables import Table
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import plural


class Split(NamedTuple):
    outcome: Outcome
    baseline: float
    scenario: float
    """The scenario's figure. Like the baseline's, it is the one that Compare shows."""
    parts: dict[str, Change]
    """By a lever's title."""
    runs: int
    """How many the parts rest on."""

    @property
    def whole(self) -> float:
        """The scenario's figure minus the baseline's, each first rounded as it is shown."""
        unit = self.outcome.unit
        return (unit.rounded(self.scenario) - unit.rounded(self.baseline)) / unit.scale

    @property
    def shown(self) -> dict[str, float]:
        """Each lever's contribution, rounded so that they add up to `whole`. The largest absorbs the rounding."""
        unit = self.outcome.unit
        parts = {title: unit.rounded(part.mean) / unit.scale for title, part in self.parts.items()}
        largest = max(parts, key=lambda title: abs(self.parts[title].mean))
        parts[largest] += self.whole - sum(parts.values())
        return {title: round(part, 9) for title, part in parts.items()}

    @property
    def headline(self) -> str:
        """The sentence that names the lever that does most."""
        show, parts = self.outcome.show_change, self.shown
        if not any(self.parts[title].direction and part for title, part in parts.items()):
            return "No lever clearly moves this figure."
        most = max(parts, key=lambda title: abs(parts[title]))
        return f"{most} does the most: {show(parts[most])}, of {show(self.whole)} in all."


def shapley(worth: Mapping[frozenset[str], Array], player: str) -> Array:
    """Return what a player adds, averaged over every order of joining. `worth` has every coalition's worth."""
    count = max(map(len, worth))
    gains = [
        (worth[others | {player}] - worth[others]) / (count * math.comb(count - 1, len(others)))
        for others in worth
        if player not in others
    ]
    return np.asarray(np.sum(gains, axis=0))


def levers_of(scenario: Scenario) -> list[str]:
    """Return the titles of the scenario's levers, each once."""
    return list(dict.fromkeys(lever.title for lever in scenario.interventions))


def split(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Split:
    """Return the scenario's effect on an outcome, split among its levers by Shapley values. The result is cached."""
    question = ("split", study.baseline, study.assumptions, scenario.interventions, outcome)
    return sim.remember(question, lambda: _split(sim, study, scenario, outcome))


def _split(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Split:
    levers, meetings = levers_of(scenario), outcome.needs_meetings

    def price(sized: Study) -> int:
        """Return the work of every mix on these runs, and of the two whole futures if those need more runs."""
        beside = 0 if sized == study else limits.work(study, 2, 1, meetings)
        return limits.work(sized, 2 ** len(levers), 1, meetings) + beside

    sized = limits.sized_to_fit(study, price)
    ends = [outcome.mean(sim.run(study, some, meetings=meetings)) for some in ((), scenario.interventions)]
    choices = [frozenset(some) for n in range(len(levers) + 1) for some in combinations(levers, n)]
    trials = [(sized, [lever for lever in scenario.interventions if lever.title in chosen]) for chosen in choices]
    values = np.array([outcome.of(runs) for runs in sim.run_many(trials, meetings=meetings, keep=False)], float)
    # Only runs with a figure under every mix of levers count, or the parts would not add up.
    worth = dict(zip(choices, np.where(np.isnan(values).any(axis=0), np.nan, values), strict=True))

    parts = {lever: change(shapley(worth, lever)) for lever in levers}
    if sized != study:
        parts = {lever: part if part.direction else part._replace(mean=0.0) for lever, part in parts.items()}
    return Split(outcome, ends[0], ends[1], _adding_up(parts, ends[1] - ends[0]), sized.assumptions.replicates)


def _adding_up(parts: dict[str, Change], whole: float) -> dict[str, Change]:
    """Return the parts made to add up to `whole`, which may rest on more runs. They share the difference by size."""
    over, size = whole - sum(part.mean for part in parts.values()), sum(abs(part.mean) for part in parts.values())
    shifts = {title: over * (abs(part.mean) / size if size else 1 / len(parts)) for title, part in parts.items()}
    if abs(over) < 1e-6:
        return parts
    return {title: Change(*(figure + shifts[title] for figure in part)) for title, part in parts.items()}


def split_chart(study: Study, name: str, found: Split, style: Look = GREEN) -> Chart:
    """Return the chart that steps from the baseline's figure to that of the scenario `name`, one lever at a time."""
    outcome, parts = found.outcome, found.shown
    steps, names = [found.baseline, *parts.values()], ["Baseline", *parts, name]
    texts = [outcome.show(found.baseline), *map(outcome.show_change, parts.values()), outcome.show(found.scenario)]
    bars = Series(
        name,
        [*steps, found.scenario],
        shape="bars",
        start=[0, *np.cumsum(steps)[:-1], 0],
        texts=texts,
        colours=[NEUTRAL.colour, *[style.colour] * len(parts), NEUTRAL.colour],
    )
    basis = " on a research paper's assumptions" if outcome.is_relative else ""
    about = (
        f"{outcome.label(study.baseline)} in {study.baseline.when(study.assumptions.years)}, simulated{basis}. "
        "Each lever's part is what it adds, averaged over every order of adding them and over "
        f"{plural(found.runs, 'simulated future')}."
    )
    clear = ["", *("yes" if part.direction else "no" for part in found.parts.values()), ""]
    numbers = Table(["Step", "Figure", "More than chance"], list(zip(names, texts, clear, strict=True)))
    return rows_chart(found.headline, about, outcome.unit, names, [bars])._replace(numbers=numbers)
