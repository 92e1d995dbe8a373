"""Each of the paper's claims, and its open question on who should object: its wording, its criterion and its test."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.compare.outcomes import change
from parity_lab.engine.results import RECEIVED
from parity_lab.loading.defaults import opening_study
from parity_lab.paper.experiments import SHARES, THOUSANDS, ExperimentRuns, Experiments
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.params import Array
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import FIRST, SECOND, number, percent

HOLDS, PARTLY, FAILS = "Holds", "Partly", "Does not hold"
TRIALS = 28  # about so many thousand meetings in one run of every condition
TENTH = 0.1
_EQUAL = 0.05
"""Two figures within this share of their mean count as equal."""
_SHARES_TRIED = tuple(n / 20 for n in range(17))  # by whole people among 20 women, up to the 80% who are never allies


class Verdict(NamedTuple):
    word: str
    numbers: str
    """Sentences with the figures that it rests on."""


Judge = Callable[[Experiments], Verdict]


class Claim(NamedTuple):
    figure: str
    claim: str
    criterion: str
    judge: Judge


CLAIMS: dict[str, Claim] = {}
"""By the name of their figure."""


def verdicts(sim: Simulator, replicates: int) -> list[tuple[Claim, list[Verdict]]]:
    """Return each claim with its verdict under each rule set."""
    labs = [Experiments(sim, rules, replicates) for rules in RULE_NAMES]
    return sim.remember(
        ("claims", replicates), lambda: [(claim, [claim.judge(lab) for lab in labs]) for claim in CLAIMS.values()]
    )


def _claim(figure: str, claim: str, criterion: str) -> Callable[[Judge], Claim]:
    return lambda judge: CLAIMS.setdefault(figure, Claim(figure, claim, criterion, judge))


def _graded(met: Sequence[bool], numbers: str) -> Verdict:
    """Return a verdict by whether all, some or none of the criteria are met."""
    return Verdict(HOLDS if all(met) else PARTLY if any(met) else FAILS, numbers)


def shown(sample: Array | float) -> str:
    """Format a sample's mean with as many decimals as its size calls for."""
    mean = float(np.mean(sample))
    return number(mean, 0 if mean >= 100 else 2 if mean >= 0.2 else 3)


def _both(samples: Array) -> str:
    return f"{shown(samples[FIRST])} for women and {shown(samples[SECOND])} for men"


def _above(one: Array, other: Array | float) -> bool:
    """Return whether `one` exceeds `other`, run by run, by more than chance explains."""
    return change(one - other).direction > 0


def _falls(series: Sequence[Array]) -> list[bool]:
    """Return, for each step along the series, whether it is a clear fall."""
    return [_above(one, other) for one, other in pairwise(series)]


def _gap(values: Array) -> Array:
    return np.asarray(values[FIRST] - values[SECOND])


def _equal(values: Array) -> bool:
    return bool(abs(_gap(values).mean()) < _EQUAL * values.mean())


@_claim(
    "Figure 2",
    "The fewer women, the more comments against them; equal at 50/50.",
    "Comments against women fall at each step from 10% to 50% women, and at 50% the genders are within 5% "
    "of each other. Partly: one of the two.",
)
def _comments_by_share(lab: Experiments) -> Verdict:
    found = [lab.at(women).comments for women in SHARES]
    return _graded(
        [all(_falls([comments[FIRST] for comments in found])), _equal(found[-1])],
        f"At 10% women, comments per mixed meeting are {_both(found[0])}. At 50% they are {_both(found[-1])}.",
    )


@_claim(
    "Figure 3",
    "Bias grows, and most in the majority.",
    "At 20% women, men's bias ends above its start and above women's. Partly: only the first.",
)
def _bias_grows(lab: Experiments) -> Verdict:
    start, end = lab.at(20).starting_bias, lab.at(20).bias
    grows = _above(end[SECOND], start[SECOND])
    numbers = f"At 20% women, bias goes from {shown(start)} to {_both(end)}."
    return _graded([grows, grows and _above(end[SECOND], end[FIRST])], numbers)


@_claim(
    "Figure 4",
    "Costs to women rise with the skew.",
    "A woman's cost per mixed meeting falls at each step from 10% to 50% women. Partly: at some steps.",
)
def _womens_cost(lab: Experiments) -> Verdict:
    costs = [lab.at(women).cost[FIRST] for women in SHARES]
    return _graded(_falls(costs), f"A woman pays {shown(costs[0])} at 10% women, and {shown(costs[-1])} at 50%.")


def _institution_costs(one: ExperimentRuns, when: str, other: ExperimentRuns, otherwise: str) -> str:
    return (
        f"On the paper's measure it pays {shown(one.papers_measure)} {when} and {shown(other.papers_measure)} "
        f"{otherwise}. In total for all 100 people, it pays {shown(one.total_cost)} and {shown(other.total_cost)}."
    )


@_claim(
    "Figure 5",
    "The institution's cost rises with the skew.",
    "The paper's measure falls at each step from 10% to 50% women. Partly: at some steps.",
)
def _institution_cost(lab: Experiments) -> Verdict:
    falls = _falls([lab.at(women).papers_measure for women in SHARES])
    return _graded(falls, _institution_costs(lab.at(10), "at 10% women", lab.at(50), "at 50%"))


@_claim(
    "Figure 6",
    "After an equality policy a gap remains, and widens.",
    "Women face more comments than men in the first 1,000 meetings, and the gap grows with each further "
    "1,000. Partly: only the first.",
)
def _gap_after_policy(lab: Experiments) -> Verdict:
    found = [lab.after_policy(thousands=n).comments for n in THOUSANDS]
    remains, widens = _above(_gap(found[0]), 0), all(_falls([_gap(comments) for comments in found[::-1]]))
    return _graded(
        [remains, remains and widens],
        f"Over 1,000 meetings, comments per mixed meeting are {_both(found[0])}. "
        f"Over 5,000 they are {_both(found[-1])}.",
    )


@_claim(
    "Figure 7",
    "10% more targets and allies close the gap that an equality policy leaves.",
    "The gap narrows, and the genders end within 5% of each other. Partly: it only narrows.",
)
def _gap_with_objection(lab: Experiments) -> Verdict:
    alone, both = lab.after_policy().comments, lab.after_policy("Policy and more objection").comments
    sign = 1 if _gap(alone).mean() > 0 else -1
    narrows = _above(sign * _gap(alone), sign * _gap(both))
    return _graded(
        [narrows, narrows and _equal(both)],
        f"With the policy alone, comments per mixed meeting are {_both(alone)}. "
        f"With more objection they are {_both(both)}.",
    )


@_claim(
    "Supp. 1",
    "Without objections, women's costs are higher.",
    "At 20% women, a woman's cost per mixed meeting is higher without objections than with them.",
)
def _womens_cost_in_silence(lab: Experiments) -> Verdict:
    silent, heard = lab.at(20, objections=False).cost[FIRST], lab.at(20).cost[FIRST]
    numbers = f"At 20% women, a woman pays {shown(silent)} without objections, and {shown(heard)} with them."
    return _graded([_above(silent, heard)], numbers)


@_claim(
    "Supp. 2",
    "Doing without objections does not lower the institution's cost.",
    "At 20% women, the paper's measure is no lower without objections than with them.",
)
def _institution_cost_in_silence(lab: Experiments) -> Verdict:
    silent, heard = lab.at(20, objections=False), lab.at(20)
    numbers = _institution_costs(silent, "without objections", heard, "with them, at 20% women")
    return _graded([not _above(heard.papers_measure, silent.papers_measure)], numbers)


@_claim(
    "Supp. 3",
    "Costs stay unequal after an equality policy.",
    "In the first 1,000 meetings a woman's cost is above a man's. Partly: unequal, but men's is higher.",
)
def _cost_after_policy(lab: Experiments) -> Verdict:
    cost = lab.after_policy().cost
    direction = change(_gap(cost)).direction
    return _graded([direction != 0, direction > 0], f"Over 1,000 meetings, a person's cost is {_both(cost)}.")


@_claim(
    "Beyond the paper",
    "It matters who objects.",
    "At 20% women and with one law firm's ties, a woman hears fewer comments per meeting attended when the "
    "best-connected 10% start to object than when any 10% do. The equal share is interpolated between steps of 5%.",
)
def _best_connected(lab: Experiments) -> Verdict:
    def worth(study: Study) -> str:
        share = matching_share(lab.sim, study)
        return "more than any number of others" if share is None else f"as much as any {percent(share)}"

    study = lab.study(20).assuming(network=True)
    best, anyone = _heard(lab.sim, study, TENTH, "best_connected"), _heard(lab.sim, study, TENTH)
    numbers = (
        f"The best-connected 10% do {worth(study)}. A woman hears {shown(best)} comments a meeting, against "
        f"{shown(anyone)} with any 10%."
    )
    if study.assumptions.linked_traits:
        numbers += (
            " These rules link a person's traits, so “any” takes the least biased first. With the traits unlinked, "
            f"and so a random pick, they do {worth(study.assuming(linked_traits=False))}."
        )
    return _graded([_above(anyone, best)], numbers)


def more_objectors(share: float, who: str = "anyone") -> ExtraObjection:
    """Return the lever that recruits this share of both groups to object."""
    return ExtraObjection(targets=share, allies=share, who=who)


def side_by_side() -> Study:
    """Return the question of who should object as a study for Compare."""
    scenarios = [
        Scenario(name="Any 10%", interventions=(more_objectors(TENTH),)),
        Scenario(name="The best-connected 10%", interventions=(more_objectors(TENTH, "best_connected"),)),
    ]
    return opening_study(paper_team()).assuming(network=True).replace(scenarios=scenarios)


def _heard(sim: Simulator, study: Study, share: float, who: str = "anyone") -> Array:
    return np.asarray(sim.run(study, [more_objectors(share, who)])[RECEIVED][1, 0, FIRST])


def matching_share(sim: Simulator, study: Study) -> float | None:
    """Return the share of objectors, taken from anyone, that does as much as the best-connected tenth.

    It bisects for the two shares that do less and more, and interpolates between them. The result is None if no share
    is enough.
    """
    best = _heard(sim, study, TENTH, "best_connected").mean()

    def excess(share: float) -> float:
        return float(_heard(sim, study, share).mean() - best)

    enough = bisect_left(_SHARES_TRIED, True, lo=1, key=lambda share: excess(share) <= 0)
    if enough == len(_SHARES_TRIED):
        return None
    low, high = _SHARES_TRIED[enough - 1 : enough + 1]
    return float(np.interp(0, [excess(high), excess(low)], [high, low]))
