"""The paper's open question: how many objectors from anywhere in the network equal a tenth who are best connected?"""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from parity_lab.analysis.paper.claims import Judgement, above, judged
from parity_lab.analysis.paper.experiments import Experiments
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import RECEIVED
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.presets import paper_team
from parity_lab.running.simulator import Simulator
from parity_lab.study.groups import FIRST
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.study import Scenario, Study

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
