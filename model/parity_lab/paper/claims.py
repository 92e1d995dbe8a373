"""A test of each of the paper's claims against the experiments, and of its open question on who should object."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.compare.outcomes import change
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import RECEIVED
from parity_lab.loading.defaults import opening_study
from parity_lab.paper.experiments import SHARES, THOUSANDS, Experiments
from parity_lab.running.simulator import Simulator
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.study import Scenario, Study

EQUAL = 0.05
"""Two figures within this share of their mean count as equal."""


class Grade(Enum):
    HOLDS = auto()
    PARTLY = auto()
    FAILS = auto()


class Judgement(NamedTuple):
    grade: Grade
    means: dict[str, Array]
    """What the grade rests on, as means over runs: one number, or one for women and one for men."""


def judged(criteria: Iterable[bool], **samples: Array) -> Judgement:
    """Return a grade by whether all, some or none of the criteria are met, with the mean of each sample."""
    met = list(criteria)
    grade = Grade.HOLDS if all(met) else Grade.PARTLY if any(met) else Grade.FAILS
    return Judgement(grade, {name: sample.mean(axis=-1) for name, sample in samples.items()})


def above(one: Array, other: Array | float) -> bool:
    """Return whether `one` exceeds `other`, run by run, by more than chance explains."""
    return change(one - other).direction > 0


def comments_by_share(lab: Experiments) -> Judgement:
    found = [lab.at(women).comments for women in SHARES]
    falling = all(_falls([comments[FIRST] for comments in found]))
    return judged([falling, _equal(found[-1])], skewed=found[0], even=found[-1])


def bias_grows(lab: Experiments) -> Judgement:
    trial = lab.at(20)
    start, end = trial.starting_bias, trial.bias
    grows = above(end[SECOND], start[SECOND])
    return judged([grows, grows and above(end[SECOND], end[FIRST])], start=start, end=end)


def womens_cost(lab: Experiments) -> Judgement:
    costs = [lab.at(women).cost[FIRST] for women in SHARES]
    return judged(_falls(costs), skewed=costs[0], even=costs[-1])


def institution_cost(lab: Experiments) -> Judgement:
    trials = [lab.at(women) for women in SHARES]
    costs = [trial.papers_measure for trial in trials]
    return judged(
        _falls(costs),
        skewed=costs[0],
        even=costs[-1],
        skewed_total=trials[0].total_cost,
        even_total=trials[-1].total_cost,
    )


def gap_after_policy(lab: Experiments) -> Judgement:
    gaps = [_gap(lab.after_policy(thousands=n).comments) for n in THOUSANDS]
    remains = above(gaps[0], 0)
    widens = all(_falls(gaps[::-1]))
    return judged([remains, remains and widens], gaps=np.stack(gaps))


def gap_with_objection(lab: Experiments) -> Judgement:
    alone, both = lab.after_policy().comments, lab.after_policy("Policy and more objection").comments
    sign = 1 if _gap(alone).mean() > 0 else -1
    narrows = above(sign * _gap(alone), sign * _gap(both))
    return judged([narrows, narrows and _equal(both)], alone=alone, both=both)


def womens_cost_in_silence(lab: Experiments) -> Judgement:
    silent, heard = lab.at(20, objections=False).cost[FIRST], lab.at(20).cost[FIRST]
    return judged([above(silent, heard)], silent=silent, heard=heard)


def institution_cost_in_silence(lab: Experiments) -> Judgement:
    silent, heard = lab.at(20, objections=False), lab.at(20)
    return judged(
        [not above(heard.papers_measure, silent.papers_measure)],
        silent=silent.papers_measure,
        heard=heard.papers_measure,
        silent_total=silent.total_cost,
        heard_total=heard.total_cost,
    )


def cost_after_policy(lab: Experiments) -> Judgement:
    cost = lab.after_policy().cost
    direction = change(_gap(cost)).direction
    return judged([direction != 0, direction > 0], cost=cost)


def _falls(series: Sequence[Array]) -> list[bool]:
    """Return, for each step along the series, whether it is a clear fall."""
    return [above(one, other) for one, other in pairwise(series)]


def _gap(values: Array) -> Array:
    gap: Array = values[FIRST] - values[SECOND]
    return gap


def _equal(values: Array) -> bool:
    return bool(abs(_gap(values).mean()) < EQUAL * values.mean())


TENTH = 0.1
_SHARES = tuple(n / 20 for n in range(17))  # by whole people among 20 women, up to the 80% who are never allies


class Equivalence(NamedTuple):
    judgement: Judgement
    """Whether the best-connected tenth do more than any tenth, by the comments that a woman hears per meeting."""
    share: float | None
    """The share of objectors, recruited as `anyone`, who do as much. None if no share does."""
    share_if_unlinked: float | None
    """The same with a person's traits independent. Only then is `anyone` a random pick."""


def more_objectors(share: float, who: str = "anyone") -> ExtraObjection:
    """Return the lever that recruits this share of both groups to object."""
    return ExtraObjection(targets=share, allies=share, who=who)


def equivalence(lab: Experiments) -> Equivalence:
    """Return what the best-connected tenth are worth over 1,000 meetings of 20 women and 80 men."""
    study = lab.study(20).assuming(network=True)
    best = _heard(lab.sim, study, more_objectors(TENTH, "best_connected"))
    anyone = _heard(lab.sim, study, more_objectors(TENTH))
    return Equivalence(
        judged([above(anyone, best)], best=best, anyone=anyone),
        _matching_share(lab.sim, study),
        _matching_share(lab.sim, study.assuming(linked_traits=False)),
    )


def side_by_side() -> Study:
    """Return the same question as a study for Compare."""
    scenarios = [
        Scenario(name="Any 10%", interventions=(more_objectors(TENTH),)),
        Scenario(name="The best-connected 10%", interventions=(more_objectors(TENTH, "best_connected"),)),
    ]
    return opening_study(paper_team()).assuming(network=True).replace(scenarios=scenarios)


def _heard(sim: Simulator, study: Study, lever: ExtraObjection) -> Array:
    heard: Array = sim.run(study, [lever])[RECEIVED][1, 0, FIRST]
    return heard


def _matching_share(sim: Simulator, study: Study) -> float | None:
    """Return the share of objectors, taken from anyone, that does as much as the best-connected tenth.

    It bisects for the two shares that do less and more, and interpolates between them. The result is None if no share
    is enough.
    """
    best = _heard(sim, study, more_objectors(TENTH, "best_connected")).mean()

    @cache
    def excess(share: float) -> float:
        return float(_heard(sim, study, more_objectors(share)).mean() - best)

    enough = bisect_left(_SHARES, True, lo=1, key=lambda share: excess(share) <= 0)
    if enough == len(_SHARES):
        return None
    low, high = _SHARES[enough - 1], _SHARES[enough]
    if excess(low) <= 0:
        return low
    return low + (high - low) * excess(low) / (excess(low) - excess(high))
