from collections.abc import Iterator, Sequence
from typing import Literal

from parity_lab.study.conditions import Conditions, Shift
from parity_lab.study.groups import BOTH, FIRST, SECOND, Groups
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import CareerLever, Lever, LeverContext, Reach
from parity_lab.study.params import Param, declare
from parity_lab.study.words import exact_percent, percent


class Retention(CareerLever):
    title = "Retention"
    summary = "Fewer {first} leave."
    gist = "keep more {first}"
    actions = ("Offer flexible work", "Run return programmes")
    sized_by = ("cut",)
    rank = 4

    type: Literal["retention"] = "retention"
    cut: float = declare(Param("share", "Fewer {first} leave", "The exit rate of {first} falls by this share.", 0.25))

    def effect(self, year: int, levels: tuple[int, ...]) -> Conditions:
        return Conditions((Shift("exit_rate", levels, self.cut * self.strength(year), high=0.0),))

    def wording(self, groups: Groups) -> str:
        return f"{exact_percent(self.cut)} fewer {groups.people()} leave"

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        """Return the cuts in the exit rate that a plan may try, or None if nobody of the first group leaves.

        The moderate size is the cut that makes the groups' exit rates equal, kept between 15% and 30%.
        """
        moderate = min(max(0.15, round(cls().levelling_cut(study.baseline) * 20) / 20), 0.3)
        return Reach(0, moderate, 1.0) if any(level.exit_rate[FIRST] for level in study.baseline.ladder) else None

    def levelling_cut(self, baseline: Institution) -> float:
        """Return the cut at which the first group loses as many people as it would at the other's exit rates."""
        levels = [level for level, _ in self.flows(baseline)]
        own, others = (sum(level.people[FIRST] * level.exit_rate[group] for level in levels) for group in BOTH)
        return max(0.0, 1 - others / own) if own else 0.0

    def hint(self, baseline: Institution) -> str:
        groups = baseline.groups
        if (cut := self.levelling_cut(baseline)) >= 0.005:
            return f"A cut of {percent(cut)} would level it with the exit rate of {groups.people(SECOND)}."
        return groups.fill("In this baseline, {first} already leave no faster than {second}.")

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        if not any(level.exit_rate[FIRST] for level, _ in self.flows(study.baseline)):
            yield f"The exit rate of {study.baseline.groups.people()} here is 0, so retention cannot act."
        elif not self.cut:
            yield "Retention is set to 0%, so it changes nothing."
