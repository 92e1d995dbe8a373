"""The paper's claims, and its open question on who should object: each one's wording, experiments, test and figure."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parity_lab.compare.outcomes import change
from parity_lab.engine.results import average, spread
from parity_lab.output import AMBER, GREEN, VIOLET, Axis, Chart, with_band
from parity_lab.paper.experiments import (
    AFTER_POLICY,
    ANYONE,
    AT_THE_START,
    BEST_CONNECTED,
    BY_SHARE,
    COMMENTS_AIMED,
    COMMENTS_RECEIVED,
    IN_SILENCE,
    MEAN_BIAS,
    PAPERS_MEASURE,
    PERSONAL_COST,
    POLICY_AND_OBJECTION,
    POLICY_IN_SILENCE,
    TOTAL_COST,
    Experiment,
    Laboratory,
    Observable,
    more_objectors,
)
from parity_lab.running.simulator import Simulator
from parity_lab.study import FIRST, RULE_NAMES, SECOND, Array, Assumptions, distinct, joined, percent, upper_first

HOLDS, PARTLY, FAILS = "Holds", "Partly holds", "Does not hold"
_EQUAL = 0.05
"""Two figures within this share of their mean count as equal."""
_SHARES_TRIED = tuple(n / 20 for n in range(17))  # by whole people among 20 women, up to the 80% who are never allies


class Verdict(NamedTuple):
    word: str
    numbers: str
    """Sentences with the figures that it rests on."""


class Claim(NamedTuple):
    figure: str
    claim: str
    criterion: str
    observed: Sequence[Observable]
    compared: Sequence[Experiment]
    test: Callable[..., Sequence[bool]]
    """Takes the first observable in each experiment that is compared, and tells which criteria are met."""
    drawn: Sequence[Experiment] = ()
    """The experiments in its figure, if there are more than those compared."""
    remark: Callable[[Laboratory], str] = lambda _: ""

    def judge(self, lab: Laboratory) -> Verdict:
        """Return the verdict, by whether all, some or none of the criteria are met."""
        met = self.test(*(lab.measure(self.observed[0], one) for one in self.compared))
        ends = distinct([self.compared[0], self.compared[-1]])
        numbers = (f"{what.name}: {'; '.join(_figures(lab, what, one) for one in ends)}." for what in self.observed)
        return Verdict(HOLDS if all(met) else PARTLY if any(met) else FAILS, joined(*numbers, self.remark(lab)))

    def charts(self, lab: Laboratory) -> list[Chart]:
        """Return a chart of each observable. The first is headed by the claim and its verdict."""
        word, numbers = self.judge(lab)
        first, *others = (_chart(lab, what, self.drawn or self.compared) for what in self.observed)
        return [first._replace(title=f"“{self.claim.removesuffix('.')}” {word.lower()} here. {numbers}"), *others]


def _figures(lab: Laboratory, what: Observable, experiment: Experiment) -> str:
    means = list(map(what.unit.show, average(lab.measure(what, experiment))))
    return f"{experiment.name}, {means[FIRST]}" + (f" for women and {means[SECOND]} for men" if means[1:] else "")


def _chart(lab: Laboratory, what: Observable, experiments: Sequence[Experiment]) -> Chart:
    samples = np.stack([lab.measure(what, one) for one in experiments], axis=1)
    styles = [("Women", VIOLET, -0.15), ("Men", AMBER, 0.15)] if len(samples) > 1 else [("Everyone", GREEN, 0)]
    dots = [
        with_band(name, spread(sample), style, shape="dots", at=np.arange(len(sample)) + offset)
        for (name, style, offset), sample in zip(styles, samples, strict=True)
    ]
    about = "Simulated. Each mark is the mean of the runs, and its line holds 8 in 10 of them."
    rows = Axis(names=[upper_first(one.name) for one in experiments])
    return Chart(f"{what.name}.", about, dots, Axis(what.unit, what.name), rows, sideways=True)


def _above(one: Array, other: Array | float) -> bool:
    """Return whether `one` exceeds `other`, run by run, by more than chance explains."""
    return change(one - other).direction > 0


def _falls(*samples: Array) -> list[bool]:
    """Return, for each step along the samples, whether the first row clearly falls: women's, or everyone's."""
    return [_above(one[FIRST], other[FIRST]) for one, other in pairwise(samples)]


def _gap(sample: Array) -> Array:
    return sample[FIRST] - sample[SECOND]


def _equal(sample: Array) -> bool:
    return abs(_gap(sample).mean()) < _EQUAL * sample.mean()


def _grows_most_in_men(start: Array, end: Array) -> list[bool]:
    grows = _above(end[SECOND], start[SECOND])
    return [grows, grows and _above(end[SECOND], end[FIRST])]


def _remains_and_widens(*samples: Array) -> list[bool]:
    remains = _above(_gap(samples[0]), 0)
    return [remains, remains and all(_above(later, earlier) for earlier, later in pairwise(map(_gap, samples)))]


def _closes(before: Array, after: Array) -> list[bool]:
    sign = np.sign(_gap(before).mean())
    narrows = _above(sign * _gap(before), sign * _gap(after))
    return [narrows, narrows and _equal(after)]


def matching_share(lab: Laboratory) -> float | None:
    """Return the share of objectors, taken from anyone, that does as much as the best-connected tenth.

    It bisects for the two shares that do less and more, and interpolates between them. The result is None if no share
    is enough.
    """
    best = lab.measure(COMMENTS_RECEIVED, BEST_CONNECTED)

    def excess(share: float) -> float:
        anyone = lab.measure(COMMENTS_RECEIVED, ANYONE._replace(levers=(more_objectors(share),)))
        return (anyone - best)[FIRST].mean()

    enough = bisect_left(_SHARES_TRIED, True, lo=1, key=lambda share: excess(share) <= 0)
    if enough == len(_SHARES_TRIED):
        return None
    low, high = _SHARES_TRIED[enough - 1 : enough + 1]
    return np.interp(0, [excess(high), excess(low)], [high, low])


def _worth_of_the_best_connected(lab: Laboratory) -> str:
    share = matching_share(lab)
    worth = "more than any number of others" if share is None else f"as much as any {percent(share)}"
    linked = " These rules link a person's traits, so “any” takes the least biased first."
    return f"The best-connected 10% do {worth}.{linked if lab.assumptions.linked_traits else ''}"


_SKEWS, _INSTITUTION = list(BY_SHARE.values()), (PAPERS_MEASURE, TOTAL_COST)
_SILENCE_OR_NOT, _SILENCES = (IN_SILENCE[20], BY_SHARE[20]), [BY_SHARE[20], *IN_SILENCE.values()]
# fmt: off
CLAIMS = {
    "2": Claim(
        "Figure 2", "The fewer women, the more comments against them; equal at 50/50.",
        "Comments against women fall at each step from 10% to 50% women, and at 50% the genders are within 5% "
        "of each other. Partly: one of the two.",
        [COMMENTS_AIMED], _SKEWS, lambda *samples: [all(_falls(*samples)), _equal(samples[-1])],
    ),
    "3": Claim(
        "Figure 3", "Bias grows, and most in the majority.",
        "At 20% women, men's bias ends above its start and above women's. Partly: only the first.",
        [MEAN_BIAS], [AT_THE_START, BY_SHARE[20]], _grows_most_in_men, [AT_THE_START, *_SKEWS],
    ),
    "4": Claim(
        "Figure 4", "Costs to women rise with the skew.",
        "A woman's cost per mixed meeting falls at each step from 10% to 50% women. Partly: at some steps.",
        [PERSONAL_COST], _SKEWS, _falls,
    ),
    "5": Claim(
        "Figure 5", "The institution's cost rises with the skew.",
        "The paper's measure falls at each step from 10% to 50% women. Partly: at some steps.",
        _INSTITUTION, _SKEWS, _falls,
    ),
    "6": Claim(
        "Figure 6", "After an equality policy a gap remains, and widens.",
        "Women face more comments than men in the first 1,000 meetings, and the gap grows with each further "
        "1,000. Partly: only the first.",
        [COMMENTS_AIMED], AFTER_POLICY, _remains_and_widens,
    ),
    "7": Claim(
        "Figure 7", "10% more targets and allies close the gap that an equality policy leaves.",
        "The gap narrows, and the genders end within 5% of each other. Partly: it only narrows.",
        [COMMENTS_AIMED], [AFTER_POLICY[0], POLICY_AND_OBJECTION], _closes,
        [BY_SHARE[50], AFTER_POLICY[0], POLICY_IN_SILENCE, POLICY_AND_OBJECTION],
    ),
    "s1": Claim(
        "Supp. 1", "Without objections, women's costs are higher.",
        "At 20% women, a woman's cost per mixed meeting is higher without objections than with them.",
        [PERSONAL_COST], _SILENCE_OR_NOT, _falls, _SILENCES,
    ),
    "s2": Claim(
        "Supp. 2", "Doing without objections does not lower the institution's cost.",
        "At 20% women, the paper's measure is no lower without objections than with them.",
        _INSTITUTION, _SILENCE_OR_NOT, lambda silent, heard: [not _above(heard, silent)], _SILENCES,
    ),
    "s3": Claim(
        "Supp. 3", "Costs stay unequal after an equality policy.",
        "In the first 1,000 meetings a woman's cost is above a man's. Partly: unequal, but men's is higher.",
        [PERSONAL_COST], AFTER_POLICY[:1], lambda cost: [change(_gap(cost)).direction != 0, _above(*cost)],
        AFTER_POLICY,
    ),
    "ties": Claim(
        "Beyond the paper", "It matters who objects.",
        "At 20% women and with one law firm's ties, a woman hears fewer comments per meeting attended when the "
        "best-connected 10% start to object than when any 10% do. The equal share is interpolated between steps of 5%.",
        [COMMENTS_RECEIVED], [ANYONE, BEST_CONNECTED], _falls, remark=_worth_of_the_best_connected,
    ),
}
"""By the name that each has in a page's address."""
# fmt: on


def verdicts(sim: Simulator, replicates: int) -> list[tuple[Claim, list[Verdict]]]:
    """Return each claim with its verdict under each rule set."""
    labs = [Laboratory(sim, Assumptions(rules=rules, replicates=replicates)) for rules in RULE_NAMES]
    return sim.remember(
        ("claims", replicates), lambda: [(claim, list(map(claim.judge, labs))) for claim in CLAIMS.values()]
    )
