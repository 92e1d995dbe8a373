"""The wording of each claim, of its criterion and of its computed verdict."""

from collections.abc import Callable
from typing import NamedTuple

from parity_lab.paper import claims
from parity_lab.paper.claims import TENTH, Grade, Judgement, equivalence
from parity_lab.paper.experiments import Experiments
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.words import percent

HOLDS, PARTLY, FAILS = "Holds", "Partly", "Does not hold"
TRIALS = 28  # about so many thousand meetings in one run of every condition
_WORDS = {Grade.HOLDS: HOLDS, Grade.PARTLY: PARTLY, Grade.FAILS: FAILS}


class Verdict(NamedTuple):
    word: str
    numbers: str


class Claim(NamedTuple):
    figure: str
    claim: str
    criterion: str
    judge: Callable[[Experiments], Verdict]


def _worded(test: Callable[[Experiments], Judgement], template: str) -> Callable[[Experiments], Verdict]:
    """Return a judge that runs `test`, and fills `template` with its means."""

    def judge(lab: Experiments) -> Verdict:
        grade, means = test(lab)
        return Verdict(_WORDS[grade], template.format(**means).replace("-", "−"))

    return judge


def _best_connected(lab: Experiments) -> Verdict:
    def as_much_as(share: float | None) -> str:
        return "more than any number of others" if share is None else f"as much as any {percent(share)}"

    (grade, means), share, share_if_unlinked = equivalence(lab)
    numbers = (
        f"The best-connected {percent(TENTH)} do {as_much_as(share)}. A woman hears {means['best']:.2f} comments "
        f"a meeting, against {means['anyone']:.2f} with any {percent(TENTH)}."
    )
    if share_if_unlinked != share:
        numbers += (
            " These rules link a person's traits, so “any” takes the least biased first. With the traits unlinked, "
            f"and so a random pick, they do {as_much_as(share_if_unlinked)}."
        )
    return Verdict(_WORDS[grade], numbers)


CLAIMS = (
    Claim(
        "Figure 2",
        "The fewer women, the more comments against them; equal at 50/50.",
        "Comments against women fall at each step from 10% to 50% women, and at 50% the genders are within 5% "
        "of each other. Partly: one of the two.",
        _worded(
            claims.comments_by_share,
            "Women / men: {skewed[0]:.2f} / {skewed[1]:.2f} at 10% women, {even[0]:.2f} / {even[1]:.2f} at 50%.",
        ),
    ),
    Claim(
        "Figure 3",
        "Bias grows, and most in the majority.",
        "At 20% women, men's bias ends above its start and above women's. Partly: only the first.",
        _worded(claims.bias_grows, "Women / men: from {start[0]:.2f} / {start[1]:.2f} to {end[0]:.2f} / {end[1]:.2f}."),
    ),
    Claim(
        "Figure 4",
        "Costs to women rise with the skew.",
        "A woman's cost per mixed meeting falls at each step from 10% to 50% women. Partly: at some steps.",
        _worded(claims.womens_cost, "{skewed:.3f} at 10% women, {even:.3f} at 50%."),
    ),
    Claim(
        "Figure 5",
        "The institution's cost rises with the skew.",
        "The paper's measure falls at each step from 10% to 50% women. Partly: at some steps.",
        _worded(
            claims.institution_cost,
            "Paper's measure: {skewed:.3f} at 10% women, {even:.3f} at 50%. "
            "Total for all 100: {skewed_total:,.0f} at 10% women, {even_total:,.0f} at 50%.",
        ),
    ),
    Claim(
        "Figure 6",
        "After an equality policy a gap remains, and widens.",
        "Women face more comments than men in the first 1,000 meetings, and the gap grows with each further "
        "1,000. Partly: only the first.",
        _worded(
            claims.gap_after_policy,
            "Women's minus men's, over 1,000 to 5,000 meetings: "
            "{gaps[0]:+.2f}, {gaps[1]:+.2f}, {gaps[2]:+.2f}, {gaps[3]:+.2f}, {gaps[4]:+.2f}.",
        ),
    ),
    Claim(
        "Figure 7",
        "10% more targets and allies close that gap.",
        "The gap narrows, and the genders end within 5% of each other. Partly: it only narrows.",
        _worded(
            claims.gap_with_objection,
            "Women / men: {alone[0]:.2f} / {alone[1]:.2f} with the policy, "
            "{both[0]:.2f} / {both[1]:.2f} with more objection too.",
        ),
    ),
    Claim(
        "Supp. 1",
        "Without objections, women's costs are higher.",
        "At 20% women, a woman's cost per mixed meeting is higher without objections than with them.",
        _worded(claims.womens_cost_in_silence, "{silent:.3f} without objections, {heard:.3f} with."),
    ),
    Claim(
        "Supp. 2",
        "Doing without objections does not lower the institution's cost.",
        "At 20% women, the paper's measure is no lower without objections than with them.",
        _worded(
            claims.institution_cost_in_silence,
            "Paper's measure: {silent:.3f} without, {heard:.3f} with. "
            "Total for all 100: {silent_total:,.0f} without, {heard_total:,.0f} with.",
        ),
    ),
    Claim(
        "Supp. 3",
        "Costs stay unequal after an equality policy.",
        "In the first 1,000 meetings a woman's cost is above a man's. Partly: unequal, but men's is higher.",
        _worded(claims.cost_after_policy, "Women / men: {cost[0]:.4f} / {cost[1]:.4f}."),
    ),
    Claim(
        "Beyond the paper",
        "It matters who objects.",
        "At 20% women and with one law firm's ties, a woman hears fewer comments per meeting attended when the "
        "best-connected 10% start to object than when any 10% do. The equal share is interpolated between steps of 5%.",
        _best_connected,
    ),
)


def verdicts(sim: Simulator, replicates: int) -> list[tuple[Claim, list[Verdict]]]:
    """Return each claim with its verdict under each rule set."""
    labs = [Experiments(sim, rules, replicates) for rules in RULE_NAMES]

    def judge_all() -> list[tuple[Claim, list[Verdict]]]:
        return [(claim, [claim.judge(lab) for lab in labs]) for claim in CLAIMS]

    return sim.remember(("claims", replicates), judge_all)
