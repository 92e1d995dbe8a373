"""The levers on who is hired, and on which posts are filled from outside."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from parity_lab.study.conditions import Conditions, Reset, Shift
from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import LevelNumbers, expected_flows
from parity_lab.study.levers.base import CareerLever, Lever, LeverContext, Reach
from parity_lab.study.params import PAPER, Param, declare
from parity_lab.study.words import exact_percent, percent

_PLANNED_RISE = 0.15


class EqualityPolicy(CareerLever):
    title = "Equality policy"
    summary = "Set the share of {first} among the people hired from outside."
    gist = "change who is hired"
    actions = ("Search more widely", "Ask for mixed shortlists")
    caution = "Quotas are unlawful in some jurisdictions, and this is not legal advice."
    sized_by = ("share",)
    size_meaning = "The share of new hires who are {first}"
    rank = 1

    type: Literal["equality_policy"] = "equality_policy"
    # fmt: off
    share: float = declare(Param(
        "share", "{First} among hires", "The share of {first} among everyone hired from outside.", 0.5, source=PAPER,
    ))
    route: str = declare(Param(
        "choice", "How",
        "By hiring changes only who is hired. At once also replaces people, so that each level has this "
        "share in the first year: the paper's thought experiment. At once is never phased in.",
        "hiring", choices={"hiring": "By hiring", "at_once": "At once"}, source=PAPER,
    ))
    most_rise: float | None = declare(Param(
        "share", "Largest rise in a level's hires",
        "Nobody can hire people who do not apply. With this, a level's share of hires rises by at most so many points, "
        "and is never lowered. It does not apply at once.",
        None, unset="no limit",
    ))
    # fmt: on

    def effect(self, year: int, levels: tuple[int, ...]) -> Conditions:
        if self.route == "at_once":
            resets = (Reset(levels, self.share),) if year == max(self.start_year, 1) else ()
            return Conditions((Shift("hire_share", levels, 1.0, self.share, self.share),), resets)
        upper = {"high": self.share} if self.most_rise is None else {"most_rise": self.most_rise}
        return Conditions((Shift("hire_share", levels, self.strength(year), self.share, **upper),))

    def wording(self, groups: Groups) -> str:
        share = f"{exact_percent(self.share)} {groups.people()}"
        if self.route == "hiring":
            return f"Hire {share}" if self.most_rise is None else f"Raise hires to {share}"
        return f"Set {'the share' if self.named_levels else 'every level'} to {share} at once"

    def short_wording(self, groups: Groups) -> str:
        share = f"{exact_percent(self.share)} {groups.people()}"
        if self.route == "at_once":
            return f"{share} at once"
        return "hire evenly" if self.share == 0.5 else f"hire {share}"

    def limits(self, baseline: Institution) -> list[str]:
        if self.route == "at_once":
            return Lever.limits(self.replace(ramp_years=1), baseline)
        if self.most_rise is None or self.most_rise >= self.share:
            return Lever.limits(self, baseline)
        return [f"by at most {round(100 * self.most_rise, 1):g} points", *Lever.limits(self, baseline)]

    @classmethod
    def usual(cls, baseline: Institution) -> Self:
        """Return the policy by hiring, or at once if this institution never hires."""
        hiring = cls(route="hiring", share=baseline.benchmark)
        return hiring if hiring._usual_shares(baseline) else hiring.replace(route="at_once")

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        """Return the hiring shares that a plan may try, or None if every level already hires only the first group.

        The moderate size is the benchmark, kept between 10 points above the lowest level's usual share and 15 points
        above the highest's.
        """
        today = cls()._usual_shares(study.baseline) or [level.share for level in study.baseline.levels]
        moderate = min(max(study.baseline.benchmark, min(today) + 0.1), max(today) + _PLANNED_RISE, 1.0)
        return Reach(min(today), round(moderate * 20) / 20, 1.0) if min(today) < 1 else None

    @classmethod
    def forms(cls, baseline: Institution) -> list[Self]:
        return [cls(route=route) for route in cls.params()["route"].choices]

    def for_plan(self, beyond_moderate: float) -> Self:
        rise = min(1.0, round(_PLANNED_RISE + beyond_moderate, 6))
        return self.replace(most_rise=rise) if self.route == "hiring" else self

    def sets_back(self, level: LevelNumbers) -> bool:
        return self.share < (level.hire_share if self.route == "hiring" else level.share)

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        shares, first = self._usual_shares(study.baseline), study.baseline.groups.people()
        more_hires = study.assumptions.exit_threshold is not None or any(
            shift.rate == "outside_hires" for year in study.schedule(others) for shift in year.shifts
        )
        if self.route != "hiring" or more_hires:
            return
        if not shares:
            where = "these levels" if self.named_levels else "this institution"
            yield f"There is nobody to hire into {where}, so a hiring policy cannot act."
        elif self._course_does_as_much(study):
            yield f"In this baseline at least {exact_percent(self.share)} of hires are {first}, so this adds none."
        elif set(shares) == {self.share} and not study.varies_by_run:
            yield f"Hires are already {exact_percent(self.share)} {first}, so the policy changes nothing."

    def _course_does_as_much(self, study: LeverContext) -> bool:
        """Tell whether the baseline's course reaches this share of hires wherever and whenever the policy acts."""
        baseline = study.baseline
        flows = expected_flows(baseline.ladder)
        levels = [i for i in self.at(baseline) if flows[i].hired > 1e-9]
        if not any(baseline.levels[i].origins.hire_share.is_solved for i in levels):
            return False
        return all(round(year.hire_share[i, 0], 3) >= self.share for year in self.expected_years(study) for i in levels)

    def _usual_shares(self, baseline: Institution) -> list[float]:
        return [level.hire_share for level, flow in self.flows(baseline) if flow.hired > 1e-9]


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
