"""The paper's experiments and what it measures in them, run on the same engine as everything else."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.results import BIAS, COMMENTS, COST, HEADCOUNT, MIXED_MEETINGS, RECEIVED, Metric
from parity_lab.loading.defaults import bare_study
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    AMOUNT,
    GENDERS,
    PEOPLE,
    Array,
    Assumptions,
    EqualityPolicy,
    ExtraObjection,
    Lever,
    NoObjection,
    Study,
    Unit,
    default_scenario,
    distinct,
)

QUICK_RUNS, FULL_RUNS = 200, 1000
_SHARES = (10, 20, 30, 40, 50)
_LONGEST = 5  # thousand meetings after the policy
_POLICY = EqualityPolicy(route="at_once")


class Experiment(NamedTuple):
    """The paper's 100 people under some levers. Each of its years is 1,000 meetings."""

    name: str
    women: int = 20
    levers: tuple[Lever, ...] = ()
    years: int = 1
    network: bool = False


def more_objectors(share: float, who: str = "anyone") -> ExtraObjection:
    """Return the lever that recruits this share of both groups to object."""
    return ExtraObjection(targets=share, allies=share, who=who)


AT_THE_START = Experiment("at the start", years=0)
BY_SHARE = {women: Experiment(f"at {women}% women", women) for women in _SHARES}
IN_SILENCE = {women: Experiment(f"at {women}% women with no objection", women, (NoObjection(),)) for women in _SHARES}
AFTER_POLICY = [
    Experiment(f"in {years},000 meetings after the policy", levers=(_POLICY,), years=years)
    for years in range(1, _LONGEST + 1)
]
POLICY_IN_SILENCE = Experiment("after it with no objection", levers=(_POLICY, NoObjection()))
POLICY_AND_OBJECTION = Experiment("after it with more objection", levers=(_POLICY, ExtraObjection()))
ANYONE = Experiment("with any 10%", levers=(more_objectors(0.1),), network=True)
BEST_CONNECTED = ANYONE._replace(name="with the best-connected 10%", levers=(more_objectors(0.1, "best_connected"),))

Yearly = Callable[[Metric], Array]
"""Gives a metric's figures from year 0 to an experiment's last, as (year, group, run)."""


class Observable(NamedTuple):
    name: str
    of: Callable[[Yearly], Array]
    """Gives it as (group, run), or with one row for all 100 people."""
    unit: Unit = Unit(3)


def _per_mixed_meeting(yearly: Yearly, totals: Array) -> Array:
    return totals[1:].sum(axis=0) / yearly(MIXED_MEETINGS)[1:].sum(axis=0)


COMMENTS_AIMED = Observable(
    "Comments against each gender, per mixed meeting",
    lambda yearly: _per_mixed_meeting(yearly, yearly(COMMENTS) * yearly(MIXED_MEETINGS)),
)
COMMENTS_RECEIVED = Observable("Comments heard per meeting", lambda yearly: yearly(RECEIVED)[-1])
MEAN_BIAS = Observable("Bias", lambda yearly: yearly(BIAS)[-1], AMOUNT)
PERSONAL_COST = Observable("A person's cost per mixed meeting", lambda yearly: _per_mixed_meeting(yearly, yearly(COST)))
PAPERS_MEASURE = Observable("The paper's measure", lambda yearly: PERSONAL_COST.of(yearly).sum(0, keepdims=True))
TOTAL_COST = Observable(
    "Total cost to all 100 people", lambda yearly: (yearly(COST) * yearly(HEADCOUNT)).sum(1)[1:], PEOPLE
)


class Laboratory(NamedTuple):
    """Runs the experiments under one rule set."""

    sim: Simulator
    assumptions: Assumptions

    def measure(self, observable: Observable, experiment: Experiment) -> Array:
        """Return it in each run. The policy comes after 1,000 meetings at the experiment's share of women."""
        study = bare_study(paper_team(experiment.women)).replace(assumptions=self.assumptions)
        study = study.assuming(
            meetings_per_year=1000,
            history_years=int(_POLICY in experiment.levers),
            years=_LONGEST if experiment.levers == (_POLICY,) else 1,  # so that its experiments share their runs
            network=experiment.network,
        )
        runs = self.sim.run(study, experiment.levers)
        return observable.of(lambda metric: runs[metric][: experiment.years + 1, 0])


def as_study(experiments: Sequence[Experiment], rules: str = "described") -> Study:
    """Return those of the experiments that have levers as a study for Compare, where 1,000 meetings are ten years."""
    mixes = distinct(one.levers for one in experiments if one.levers)
    study = bare_study(paper_team()).replace(scenarios=[default_scenario(levers, GENDERS) for levers in mixes])
    return study.under(rules).assuming(years=10 * experiments[-1].years, network=experiments[-1].network)
