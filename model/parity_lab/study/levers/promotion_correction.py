import math
from collections.abc import Iterator, Sequence
from typing import Literal, Self

from parity_lab.study.conditions import Conditions, Shift
from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import expected_flows
from parity_lab.study.levers.base import CareerLever, Lever, LeverContext, Reach
from parity_lab.study.params import Param, declare
from parity_lab.study.words import exact_percent


class PromotionCorrection(CareerLever):
    title = "Promotion correction"
    summary = "Even out the chances of promotion of {first} and {second}."
    gist = "promote more evenly"
    actions = ("Use structured criteria", "Publish promotion rates")
    sized_by = ("removed",)
    size_meaning = "How far the chances of promotion are made even"
    rank = 3

    type: Literal["promotion_correction"] = "promotion_correction"
    # fmt: off
    removed: float = declare(Param(
        "share", "Towards even promotion", "At 100%, {first} and {second} are promoted at the same rate.", 1.0,
    ))
    against_only: bool = declare(Param(
        "switch", "Only where it is against {first}", "Leave alone a level where the gap favours {first}.", False,
    ))
    # fmt: on

    def effect(self, year: int, levels: tuple[int, ...]) -> Conditions:
        low = -math.inf if self.against_only else 0.0
        return Conditions((Shift("promotion_bias", levels, self.removed * self.strength(year), low, 0.0),))

    def wording(self, groups: Groups) -> str:
        if self.removed == 1:
            return "Promote evenly"
        return f"Go {exact_percent(self.removed)} of the way to even promotion"

    @classmethod
    def usual(cls, baseline: Institution) -> Self:
        return cls(against_only=True)

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        return Reach(0, 1.0, 1.0) if any(bias > 0 for bias in cls()._biases(study)) else None

    def hint(self, baseline: Institution) -> str:
        if not self._on_a_course(baseline) or baseline.course == "even":
            return ""
        return "No gap was measured here. This shows what even promotion would add."

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        biases, first = self._biases(study), study.baseline.groups.people()
        on_a_course = self._on_a_course(study.baseline)
        if len(study.baseline.levels) == 1:
            yield "With one level nobody is promoted, so promotion correction cannot act."
        elif not biases:
            yield "Nobody is promoted into these levels, so promotion correction cannot act."
        elif not self.removed:
            yield "Promotion correction is set to 0%, so it changes nothing."
        elif min(biases) < 0 and not self.against_only and on_a_course:
            yield f"In this baseline {first} move up more than evenly at some levels, and this undoes that."
        elif min(biases) < 0 and not self.against_only:
            yield f"Some promotions here favour {first}, and the correction removes that too."
        elif max(biases) > 0:
            return
        elif study.varies_by_run:
            yield f"The baseline has no gap against {first}, so the correction acts only where one opens by chance."
        elif on_a_course and study.baseline.course == "even":
            yield "This baseline assumes that promotion is already even, so the correction has no gap to close."
        elif on_a_course:
            yield f"In this baseline {first} already move up at least evenly, so the correction has no gap to close."
        else:
            yield f"There is no promotion gap against {first} here to correct."

    def _on_a_course(self, baseline: Institution) -> bool:
        """Whether any promotion gap that the lever acts on was solved from headcounts, and so was never measured."""
        return any(level.origins.promotion_bias.is_solved for level, _ in self.flows(baseline, 1))

    def _biases(self, study: LeverContext) -> list[float]:
        """Return the promotion bias that it meets at each level into which people are promoted, in each year."""
        more_exits = study.assumptions.exit_threshold is not None
        flows = expected_flows(study.baseline.ladder)
        levels = [i for i in self.at(study.baseline) if i and (flows[i].promoted or more_exits)]
        return [round(float(year.promotion_bias[i, 0]), 4) for year in self.expected_years(study) for i in levels]
