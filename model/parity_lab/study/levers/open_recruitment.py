from collections.abc import Iterator, Sequence
from typing import Literal

from parity_lab.study.conditions import Conditions, Shift
from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import CareerLever, Lever, LeverContext, Reach
from parity_lab.study.params import Param, declare
from parity_lab.study.words import exact_percent, percent


class OpenRecruitment(CareerLever):
    title = "Open recruitment"
    summary = "Fill more posts above entry level from outside. It helps where hires are more mixed than promotions."
    gist = "hire more from outside"
    actions = ("Advertise senior posts outside", "Search more widely")
    sized_by = ("outside",)
    rank = 5

    type: Literal["open_recruitment"] = "open_recruitment"
    # fmt: off
    outside: float = declare(Param(
        "share", "Posts filled from outside",
        "At least this share of the vacancies above entry level is filled from outside.", 0.5,
    ))
    # fmt: on

    def effect(self, year: int, levels: tuple[int, ...]) -> Conditions:
        return Conditions((Shift("outside_hires", levels, self.strength(year), low=self.outside),))

    def wording(self, groups: Groups) -> str:
        return f"Fill at least {exact_percent(self.outside)} of posts from outside"

    def short_wording(self, groups: Groups) -> str:
        return f"fill {exact_percent(self.outside)} of posts from outside"

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        today = min(cls()._today(study.baseline), default=1.0)
        return Reach(today, min(1.0, round((today + 0.2) * 20) / 20), 1.0) if today < 1 else None

    @classmethod
    def planned_unasked(cls, baseline: Institution) -> bool:
        """A sector such as the police has one way in, which no single employer can change."""
        return any(level.outside_hires or level.origins.outside_hires.how != "sector" for level in baseline.levels[1:])

    def hint(self, baseline: Institution) -> str:
        shares = dict.fromkeys(map(percent, sorted(self._today(baseline))))
        ends = dict.fromkeys([*shares][:1] + [*shares][-1:])
        known = all(
            level.origins.outside_hires.how in ("given", "measured", "sector") for level, _ in self.flows(baseline, 1)
        )
        return f"The baseline {'has' if known else 'assumes'} {' to '.join(ends)} from outside." if ends else ""

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        if not (today := self._today(study.baseline)):
            yield "Entry level is always filled from outside, so open recruitment cannot act."
        elif min(today) >= self.outside and all(
            level.origins.outside_hires.spread == 1 for level, _ in self.flows(study.baseline, 1)
        ):
            yield "That many posts are already filled from outside, so open recruitment changes nothing."
        elif self._hires_are_like_promotions(study.baseline) and not any(map(_sets_hires, others)):
            yield (
                "Headcounts do not tell whether hires are more mixed than promotions, and this baseline takes them as "
                "alike. So open recruitment does little without a hiring policy."
            )

    def _hires_are_like_promotions(self, baseline: Institution) -> bool:
        origins = [level.origins for level, _ in self.flows(baseline, 1)]
        unknown = all(
            one.promotion_bias.is_solved and one.hire_share.how not in ("given", "measured") for one in origins
        )
        return unknown and baseline.course != "even"

    def _today(self, baseline: Institution) -> list[float]:
        return [level.outside_hires for level, _ in self.flows(baseline, 1)]


def _sets_hires(lever: Lever) -> bool:
    return any(shift.rate == "hire_share" for shift in lever.effect(lever.start_year, ()).shifts)
