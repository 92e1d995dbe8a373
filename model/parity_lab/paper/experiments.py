"""The paper's experiments, run on the same engine as everything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.meetings.teams import COST as PERSONAL_COST
from parity_lab.engine.results import BIAS, COMMENTS, COST, HEADCOUNT, MIXED_MEETINGS, Metric, Runs
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import TEAM_SIZE
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.params import Array
from parity_lab.study.study import Scenario, Study

QUICK_RUNS, FULL_RUNS = 200, 1000
MEETINGS = 1000
SHARES = (10, 20, 30, 40, 50)
THOUSANDS = (1, 2, 3, 4, 5)
_POLICY = EqualityPolicy(route="at_once")
AFTER_POLICY = {
    "Equality policy": (_POLICY,),
    "Policy, no objection": (_POLICY, NoObjection()),
    "Policy and more objection": (_POLICY, ExtraObjection()),
}


class ExperimentRuns(NamedTuple):
    """The runs of one condition, over its first so many thousand meetings. Arrays are (group, run) unless stated."""

    runs: Runs
    thousands: int = 1

    def _yearly(self, metric: Metric) -> Array:
        yearly: Array = self.runs[metric][1 : self.thousands + 1, 0]
        return yearly

    @property
    def mixed(self) -> Array:
        mixed: Array = self._yearly(MIXED_MEETINGS)[:, 0].sum(axis=0)
        return mixed

    @property
    def comments(self) -> Array:
        """The comments aimed at each group per mixed meeting, which is the paper's "per meeting"."""
        comments: Array = (self._yearly(COMMENTS) * self._yearly(MIXED_MEETINGS)).sum(axis=0) / self.mixed
        return comments

    @property
    def cost(self) -> Array:
        """The average person's cost per mixed meeting."""
        cost: Array = self._yearly(COST).sum(axis=0) / self.mixed
        return cost

    @property
    def papers_measure(self) -> Array:
        """The average woman's cost plus the average man's, per mixed meeting, in each run."""
        return np.asarray(self.cost.sum(axis=0))

    @property
    def total_cost(self) -> Array:
        """The cost to all 100 people over all meetings, in each run."""
        return np.asarray((self._yearly(COST) * self._yearly(HEADCOUNT)).sum(axis=(0, 1)))

    @property
    def starting_bias(self) -> Array:
        return np.asarray(self.runs[BIAS][0, 0])

    @property
    def bias(self) -> Array:
        return np.asarray(self._yearly(BIAS)[-1])

    def people(self, trait: int) -> Sequence[Array]:
        """Return each woman's value and each man's, as (person, run)."""
        everyone = np.concatenate([teams.people[trait] for teams in self.runs.teams]).reshape(-1, TEAM_SIZE).T
        return np.split(everyone, [self.runs.teams[0].seats[0, 0]])

    @property
    def personal_costs(self) -> Sequence[Array]:
        return [costs / self.mixed for costs in self.people(PERSONAL_COST)]


@dataclass
class Experiments:
    """The paper's conditions under one rule set. Each is simulated when it is first asked for."""

    sim: Simulator
    rules: str
    replicates: int

    def study(self, women: int, history: int = 0, years: int = 1) -> Study:
        """Return the paper's team as a study, in which each year, past or future, is 1,000 meetings."""
        size = {"history_years": history, "years": years, "replicates": self.replicates}
        return opening_study(paper_team(women)).under(self.rules).assuming(meetings_per_year=MEETINGS, **size)

    def at(self, women: int, objections: bool = True) -> ExperimentRuns:
        """Return 1,000 meetings at a fixed share of women."""
        silence = [] if objections else [NoObjection()]
        return ExperimentRuns(self.sim.run(self.study(women), silence, keep_people=True))

    def after_policy(self, name: str = "Equality policy", thousands: int = 1) -> ExperimentRuns:
        """Return so many thousand meetings at 50/50, after 1,000 at 20% women."""
        years = THOUSANDS[-1] if name == "Equality policy" else 1
        return ExperimentRuns(self.sim.run(self.study(20, 1, years), AFTER_POLICY[name]), thousands)


def as_study(figure: str, rules: str) -> Study | None:
    """Return Figure 6 or 7 as a study for Compare, where 1,000 meetings are ten years. Other figures have none."""
    shown: dict[str, tuple[int, dict[str, Sequence[Lever]]]] = {
        "Figure 6": (50, {"Equality policy": (_POLICY,)}),
        "Figure 7": (10, dict(AFTER_POLICY)),
    }
    if figure not in shown:
        return None
    years, scenarios = shown[figure]
    study = opening_study(paper_team()).under(rules).assuming(years=years)
    return study.replace(
        scenarios=[Scenario(name=name, interventions=tuple(items)) for name, items in scenarios.items()]
    )
