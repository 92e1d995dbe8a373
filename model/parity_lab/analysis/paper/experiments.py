"""The paper's experiments, run on the same engine as everything else, and its figures as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity_lab.engine import metrics
from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.teams import BIAS
from parity_lab.engine.meetings.teams import COST as PERSONAL_COST
from parity_lab.engine.metrics import COMMENTS, COST, HEADCOUNT, MIXED_MEETINGS, Metric
from parity_lab.engine.runs import Runs
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.levers.no_objection import NoObjection
from parity_lab.study.presets import paper_team
from parity_lab.study.study import Scenario, Study, opening_study

QUICK_RUNS, FULL_RUNS = 200, 1000
MEETINGS = 1000
SHARES = (10, 20, 30, 40, 50)
THOUSANDS = (1, 2, 3, 4, 5)
RESAMPLES = 9999
_POLICY = EqualityPolicy()
_AFTER_POLICY = {
    "Equality policy": (_POLICY,),
    "Policy, no objection": (_POLICY, NoObjection()),
    "Policy + objection": (_POLICY, ExtraObjection()),
}


class Trial(NamedTuple):
    """One condition, in which a "year" is 1,000 meetings. Arrays are (gender, run) unless stated."""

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
        """Per mixed meeting, which is the paper's "per meeting"."""
        comments: Array = (self._yearly(COMMENTS) * self._yearly(MIXED_MEETINGS)).sum(axis=0) / self.mixed
        return comments

    @property
    def cost(self) -> Array:
        """The average person's cost per mixed meeting."""
        cost: Array = self._yearly(COST).sum(axis=0) / self.mixed
        return cost

    @property
    def papers_measure(self) -> Array:
        """(run,): the average woman's cost plus the average man's, per mixed meeting."""
        return np.asarray(self.cost.sum(axis=0))

    @property
    def total_cost(self) -> Array:
        """(run,): the cost to all 100 people over all meetings."""
        return np.asarray((self._yearly(COST) * self._yearly(HEADCOUNT)).sum(axis=(0, 1)))

    @property
    def bias(self) -> Array:
        return np.asarray(self._yearly(metrics.BIAS)[-1])

    def people(self, trait: int) -> Sequence[Array]:
        """Each woman's value and each man's, as (person, run)."""
        everyone = np.concatenate([teams.people[trait] for teams in self.runs.teams]).reshape(-1, TEAM_SIZE).T
        return np.split(everyone, [self.runs.teams[0].seats[0, 0]])

    @property
    def personal_costs(self) -> Sequence[Array]:
        return [costs / self.mixed for costs in self.people(PERSONAL_COST)]


@dataclass
class Experiments:
    sim: Simulator
    rules: str
    replicates: int

    def _study(self, women: int, history: int, years: int) -> Study:
        size = {"history_years": history, "years": years, "replicates": self.replicates}
        return opening_study(paper_team(women)).under(self.rules).assuming(meetings_per_year=MEETINGS, **size)

    def at(self, women: int, objections: bool = True) -> Trial:
        """1,000 meetings at a fixed share of women."""
        silence = [] if objections else [NoObjection()]
        return Trial(self.sim.run(self._study(women, 0, 1), silence, keep_people=True))

    def after_policy(self, name: str = "Equality policy", thousands: int = 1) -> Trial:
        """So many thousand meetings at 50/50, after 1,000 at 20% women."""
        years = THOUSANDS[-1] if name == "Equality policy" else 1
        return Trial(self.sim.run(self._study(20, 1, years), _AFTER_POLICY[name]), thousands)

    def p_value(self, women: int) -> float:
        comments = self.at(women).comments
        key = ("permutation test", self.rules, self.replicates, women)
        return self.sim.remember(key, lambda: permutation_p(comments[0] - comments[1]))


def permutation_p(differences: Array) -> float:
    """Two-sided, swapping the labels "women" and "men" within each run, since a run gives a pair."""
    stream, observed, extreme = Stream(1, "permutations"), abs(differences.sum(dtype=float)), 0
    for _ in range(9):
        signs = (stream.bits((RESAMPLES // 9, len(differences)), np.uint8) & 1) * 2.0 - 1
        extreme += int((np.abs((signs * differences).sum(axis=1)) >= observed - 1e-9).sum())
    return (extreme + 1) / (RESAMPLES + 1)


class Panel(NamedTuple):
    """Distributions: for each row, one array of values for each series."""

    axis: str
    over: str
    rows: dict[str, Sequence[Array] | Array]
    series: tuple[str, ...] = ("Women", "Men")


class Figure(NamedTuple):
    question: str
    panels: Callable[[Experiments], list[Panel]]
    trials: int
    """Thousands of meetings in one run of all its conditions, for the progress bar."""


_COMMENTS, _COST = "Comments aimed at each gender, per mixed meeting", "Cost to a person, per mixed meeting"


def _by_share(measure: Callable[[int], Sequence[Array] | Array]) -> dict[str, Sequence[Array] | Array]:
    return {f"{women}% women": measure(women) for women in SHARES}


def _by_length(lab: Experiments, measure: Callable[[Trial], Array]) -> dict[str, Sequence[Array] | Array]:
    return {f"{n * MEETINGS:,} meetings": measure(lab.after_policy(thousands=n)) for n in THOUSANDS}


def _bias(lab: Experiments) -> list[Panel]:
    start = [np.array(Assumptions().bias_tenths)] * 2
    after = _by_share(lambda women: lab.at(women).people(BIAS))
    return [Panel("Bias after 1,000 meetings", "people", {"At the start": start, **after})]


def _institution_costs(lab: Experiments, conditions: dict[str, bool]) -> list[Panel]:
    def rows(measure: Callable[[Trial], Array]) -> dict[str, Sequence[Array] | Array]:
        return _by_share(lambda women: [measure(lab.at(women, heard)) for heard in conditions.values()])

    measures = {
        "The paper's measure: a woman's cost plus a man's": rows(lambda trial: trial.papers_measure),
        "Total cost to all 100 people": rows(lambda trial: trial.total_cost),
    }
    return [Panel(axis, "runs", found, tuple(conditions)) for axis, found in measures.items()]


def _combined(lab: Experiments) -> list[Panel]:
    after = {name: lab.after_policy(name).comments for name in _AFTER_POLICY}
    return [Panel(_COMMENTS, "runs", {"Always 50/50": lab.at(50).comments, **after})]


FIGURES = {
    "Figure 2": Figure(
        "Does the share of women change how many comments each gender faces?",
        lambda lab: [Panel(_COMMENTS, "runs", _by_share(lambda women: lab.at(women).comments))],
        5,
    ),
    "Figure 3": Figure("Does bias grow, and in whom?", _bias, 5),
    "Figure 4": Figure(
        "Who bears the cost?",
        lambda lab: [Panel(_COST, "people", _by_share(lambda women: lab.at(women).personal_costs))],
        5,
    ),
    "Figure 5": Figure(
        "What does it cost the institution?", lambda lab: _institution_costs(lab, {"Institution": True}), 5
    ),
    "Figure 6": Figure(
        "After an equality policy, are the comments equal?",
        lambda lab: [Panel(_COMMENTS, "runs", _by_length(lab, lambda trial: trial.comments))],
        6,
    ),
    "Figure 7": Figure("Does more objection close the gap that the policy leaves?", _combined, 9),
    "Supp. 1": Figure(
        "Who bears the cost when nobody objects?",
        lambda lab: [Panel(_COST, "people", _by_share(lambda women: lab.at(women, False).personal_costs))],
        5,
    ),
    "Supp. 2": Figure(
        "Is silence cheaper for the institution?",
        lambda lab: _institution_costs(lab, {"With objections": True, "Without": False}),
        10,
    ),
    "Supp. 3": Figure(
        "After an equality policy, are the costs equal?",
        lambda lab: [Panel(_COST, "runs", _by_length(lab, lambda trial: trial.cost))],
        6,
    ),
}


def as_study(figure: str, rules: str) -> Study | None:
    """Figure 6 or 7 in Compare's terms, where 1,000 meetings are ten years."""
    shown: dict[str, tuple[int, dict[str, Sequence[Lever]]]] = {
        "Figure 6": (50, {"Equality policy": (_POLICY,)}),
        "Figure 7": (10, dict(_AFTER_POLICY)),
    }
    if figure not in shown:
        return None
    years, scenarios = shown[figure]
    study = opening_study(paper_team()).under(rules).assuming(years=years)
    return study.but(scenarios=[Scenario(name=name, interventions=tuple(items)) for name, items in scenarios.items()])
