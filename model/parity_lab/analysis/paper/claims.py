"""The paper's claims, each with a criterion and a verdict computed from the experiments."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from parity_lab.analysis.comparison.differences import change
from parity_lab.analysis.paper.answers import EQUAL
from parity_lab.analysis.paper.experiments import SHARES, THOUSANDS, Experiments
from parity_lab.engine.chance import Array
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.groups import FIRST, SECOND

HOLDS, PARTLY, FAILS = "Holds", "Partly", "Does not hold"
TRIALS = 18  # thousands of meetings in one run of every condition


class Verdict(NamedTuple):
    word: str
    numbers: str


class Claim(NamedTuple):
    figure: str
    claim: str
    criterion: str
    judge: Callable[[Experiments], Verdict]


def _word(parts: Iterable[bool]) -> str:
    met = list(parts)
    return HOLDS if all(met) else PARTLY if any(met) else FAILS


def _above(one: Array, other: Array | float) -> bool:
    return change(one - other).direction > 0


def _falling(series: Sequence[Array]) -> list[bool]:
    return [_above(one, other) for one, other in pairwise(series)]


def _pair(values: Array, digits: int = 2) -> str:
    return " / ".join(f"{side.mean():.{digits}f}" for side in values)


def _ends(series: Sequence[Array], form: str) -> str:
    return f"{series[0].mean():{form}} at {SHARES[0]}% women, {series[-1].mean():{form}} at {SHARES[-1]}%"


def _gap(values: Array) -> Array:
    gap: Array = values[FIRST] - values[SECOND]
    return gap


def _comments(lab: Experiments) -> Verdict:
    found = [lab.at(women).comments for women in SHARES]
    equal = abs(_gap(found[-1]).mean()) < EQUAL * found[-1].mean()
    numbers = f"Women / men: {_pair(found[0])} at 10% women, {_pair(found[-1])} at 50%."
    return Verdict(_word([all(_falling([comments[FIRST] for comments in found])), equal]), numbers)


def _bias(lab: Experiments) -> Verdict:
    trial = lab.at(20)
    start = trial.runs.figures["bias"][0, 0]
    grows = _above(trial.bias[SECOND], start[SECOND])
    word = _word([grows, grows and _above(trial.bias[SECOND], trial.bias[FIRST])])
    return Verdict(word, f"Women / men: from {_pair(start)} to {_pair(trial.bias)}.")


def _womens_cost(lab: Experiments) -> Verdict:
    costs = [lab.at(women).cost[FIRST] for women in SHARES]
    return Verdict(_word(_falling(costs)), f"{_ends(costs, '.3f')}.")


def _institution_cost(lab: Experiments) -> Verdict:
    trials = [lab.at(women) for women in SHARES]
    measure, total = [t.papers_measure for t in trials], [t.total_cost for t in trials]
    numbers = f"Paper's measure: {_ends(measure, '.3f')}. Total for all 100: {_ends(total, ',.0f')}."
    return Verdict(_word(_falling(measure)), numbers)


def _womens_cost_in_silence(lab: Experiments) -> Verdict:
    silent, heard = (lab.at(20, objections).cost[FIRST] for objections in (False, True))
    return Verdict(_word([_above(silent, heard)]), f"{silent.mean():.3f} without objections, {heard.mean():.3f} with.")


def _institution_cost_in_silence(lab: Experiments) -> Verdict:
    silent, heard = lab.at(20, False), lab.at(20)
    numbers = (
        f"Paper's measure: {silent.papers_measure.mean():.3f} without, {heard.papers_measure.mean():.3f} with. "
        f"Total for all 100: {silent.total_cost.mean():,.0f} without, {heard.total_cost.mean():,.0f} with."
    )
    return Verdict(_word([not _above(heard.papers_measure, silent.papers_measure)]), numbers)


def _cost_after_policy(lab: Experiments) -> Verdict:
    cost = lab.after_policy().cost
    word = {1: HOLDS, -1: PARTLY, 0: FAILS}[change(_gap(cost)).direction]
    return Verdict(word, f"Women / men: {_pair(cost, 4)}.")


def _gap_after_policy(lab: Experiments) -> Verdict:
    gaps = [_gap(lab.after_policy(thousands=n).comments) for n in THOUSANDS]
    remains = _above(gaps[0], 0)
    numbers = f"Women's minus men's, over 1,000 to 5,000 meetings: {', '.join(f'{g.mean():+.2f}' for g in gaps)}."
    return Verdict(_word([remains, remains and all(_falling(gaps[::-1]))]), numbers.replace("-", "−"))


def _gap_with_objection(lab: Experiments) -> Verdict:
    alone, both = lab.after_policy().comments, lab.after_policy("Policy + objection").comments
    side = 1 if _gap(alone).mean() > 0 else -1
    narrows = _above(side * _gap(alone), side * _gap(both))
    closed = abs(_gap(both).mean()) < EQUAL * both.mean()
    numbers = f"Women / men: {_pair(alone)} with the policy, {_pair(both)} with more objection too."
    return Verdict(_word([narrows, narrows and closed]), numbers)


CLAIMS = (
    Claim(
        "Figure 2",
        "The fewer women, the more comments against them; equal at 50/50.",
        "Comments against women fall at each step from 10% to 50% women, and at 50% the genders are within 5% "
        "of each other. Partly: one of the two.",
        _comments,
    ),
    Claim(
        "Figure 3",
        "Bias grows, and most in the majority.",
        "At 20% women, men's bias ends above its start and above women's. Partly: only the first.",
        _bias,
    ),
    Claim(
        "Figure 4",
        "Costs to women rise with the skew.",
        "A woman's cost per mixed meeting falls at each step from 10% to 50% women. Partly: at some steps.",
        _womens_cost,
    ),
    Claim(
        "Figure 5",
        "The institution's cost rises with the skew.",
        "The paper's measure falls at each step from 10% to 50% women. Partly: at some steps.",
        _institution_cost,
    ),
    Claim(
        "Figure 6",
        "After an equality policy a gap remains, and widens.",
        "Women face more comments than men in the first 1,000 meetings, and the gap grows with each further "
        "1,000. Partly: only the first.",
        _gap_after_policy,
    ),
    Claim(
        "Figure 7",
        "10% more targets and allies close that gap.",
        "The gap narrows, and the genders end within 5% of each other. Partly: it only narrows.",
        _gap_with_objection,
    ),
    Claim(
        "Supp. 1",
        "Without objections, women's costs are higher.",
        "At 20% women, a woman's cost per mixed meeting is higher without objections than with them.",
        _womens_cost_in_silence,
    ),
    Claim(
        "Supp. 2",
        "Doing without objections does not lower the institution's cost.",
        "At 20% women, the paper's measure is no lower without objections than with them.",
        _institution_cost_in_silence,
    ),
    Claim(
        "Supp. 3",
        "Costs stay unequal after an equality policy.",
        "In the first 1,000 meetings a woman's cost is above a man's. Partly: unequal, but men's is higher.",
        _cost_after_policy,
    ),
)


def verdicts(sim: Simulator, replicates: int) -> list[tuple[Claim, list[Verdict]]]:
    """Each claim, with its verdict under each rule set."""
    labs = [Experiments(sim, rules, replicates) for rules in RULE_NAMES]
    return sim.remember(("claims", replicates), lambda: [(c, [c.judge(lab) for lab in labs]) for c in CLAIMS])
