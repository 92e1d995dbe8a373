"""The levers on who is hired, who is promoted and who stays."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from parity_lab.study.conditions import Conditions, Levels, Reset, Shift
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import LevelNumbers, Origins, expected_flows
from parity_lab.study.levers.base import CareerLever, Lever, LeverContext, Reach
from parity_lab.study.params import PAPER, Param, declare
from parity_lab.study.words import BOTH, FIRST, SECOND, Groups, exact_percent, from_to, percent

_PLANNED_RISE = 0.15


class EqualityPolicy(CareerLever):
    title = "Equality policy"
    summary = "Set the share of {first} among the people hired from outside."
    gist = "change who is hired"
    actions = ("Search more widely", "Ask for mixed shortlists")
    caution = "Quotas are unlawful in some jurisdictions, and this is not legal advice."
    sized_by = ("share",)
    size_meaning = "{First} among new hires"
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

    def effect(self, year: int, levels: Levels) -> Conditions:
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
        limits = super().limits(baseline)
        if self.most_rise is not None and self.most_rise < self.share:
            limits.insert(0, f"by at most {round(100 * self.most_rise, 1):g} points")
        return limits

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
        return Reach(min(today), _round(moderate), 1.0) if min(today) < 1 else None

    @classmethod
    def forms(cls, baseline: Institution) -> list[Self]:
        return [cls(route="hiring"), cls(route="at_once")]

    def for_plan(self, beyond_moderate: float) -> Self:
        rise = min(1.0, round(_PLANNED_RISE + beyond_moderate, 6))
        return self.replace(most_rise=rise) if self.route == "hiring" else self

    def sets_back(self, level: LevelNumbers) -> bool:
        return self.share < (level.hire_share if self.route == "hiring" else level.share)

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        shares, first = self._usual_shares(study.baseline), study.baseline.followed
        more_hires = study.assumptions.exit_threshold is not None or study.shifts(others, "outside_hires")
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
        levels = self._hiring_levels(study.baseline)
        is_solved = any(study.baseline.levels[i].origins.hire_share.is_solved for i in levels)
        return is_solved and round(min(self.expected(study, "hire_share", levels)), 3) >= self.share

    def _hiring_levels(self, baseline: Institution) -> list[int]:
        flows = expected_flows(baseline.ladder)
        return [i for i in self.at(baseline) if flows[i].hired > 1e-9]

    def _usual_shares(self, baseline: Institution) -> list[float]:
        return [baseline.levels[i].numbers.hire_share for i in self._hiring_levels(baseline)]


class OpenRecruitment(CareerLever):
    title = "Open recruitment"
    summary = "Fill more posts above entry level from outside. It helps where hires are more mixed than promotions."
    gist = "hire more from outside"
    actions = ("Advertise senior posts outside", "Search more widely")
    sized_by = ("outside",)
    size_meaning = "Posts filled from outside"
    rank = 5

    type: Literal["open_recruitment"] = "open_recruitment"
    # fmt: off
    outside: float = declare(Param(
        "share", "Posts filled from outside",
        "At least this share of the vacancies above entry level is filled from outside.", 0.5,
    ))
    # fmt: on

    def effect(self, year: int, levels: Levels) -> Conditions:
        return Conditions((Shift("outside_hires", levels, self.strength(year), low=self.outside),))

    def wording(self, groups: Groups) -> str:
        return f"Fill at least {exact_percent(self.outside)} of posts from outside"

    def short_wording(self, groups: Groups) -> str:
        return f"fill {exact_percent(self.outside)} of posts from outside"

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        today = min(cls()._today(study.baseline), default=1.0)
        return Reach(today, min(1.0, _round(today + 0.2)), 1.0) if today < 1 else None

    @classmethod
    def planned_unasked(cls, baseline: Institution) -> bool:
        """A sector such as the police has one way in, which no single employer can change."""
        return any(level.outside_hires or level.origins.outside_hires.how != "sector" for level in baseline.levels[1:])

    def hint(self, baseline: Institution) -> str:
        if not (today := self._today(baseline)):
            return ""
        span = from_to(percent(min(today)), percent(max(today)))
        known = all(own.outside_hires.how in ("given", "measured", "sector") for own in _origins(self, baseline))
        return f"The baseline {'has' if known else 'assumes'} {span} from outside."

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        today, origins = self._today(study.baseline), _origins(self, study.baseline)
        unknown = all(
            own.promotion_bias.is_solved and own.hire_share.how not in ("given", "measured") for own in origins
        )
        if not today:
            yield "Entry level is always filled from outside, so open recruitment cannot act."
        elif min(today) >= self.outside and all(own.outside_hires.spread == 1 for own in origins):
            yield "That many posts are already filled from outside, so open recruitment changes nothing."
        elif unknown and study.baseline.course != "even" and not study.shifts(others, "hire_share"):
            yield (
                "The figures do not tell whether hires are more mixed than promotions, and this baseline takes them as "
                "alike. So open recruitment does little without a hiring policy."
            )

    def _today(self, baseline: Institution) -> list[float]:
        return [level.outside_hires for level in self.own_levels(baseline, 1)]


class PromotionCorrection(CareerLever):
    title = "Promotion correction"
    summary = "Even out the chances of promotion of {first} and {second}."
    gist = "promote more evenly"
    actions = ("Use structured criteria", "Publish promotion rates")
    sized_by = ("removed",)
    size_meaning = "Part of the gap closed"
    preposition = "into"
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

    def effect(self, year: int, levels: Levels) -> Conditions:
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
        biases, first = self._biases(study), study.baseline.followed
        if not study.baseline.has_several_levels:
            yield "With one level nobody is promoted, so promotion correction cannot act."
        elif not biases:
            yield "Nobody is promoted into these levels, so promotion correction cannot act."
        elif min(biases) < 0 and not self.against_only:
            yield f"In this baseline {first} move up more than evenly at some levels, and this undoes that."
        elif max(biases) > 0:
            return
        elif study.varies_by_run:
            yield f"The baseline has no gap against {first}, so the correction acts only where one opens by chance."
        elif self._on_a_course(study.baseline) and study.baseline.course == "even":
            yield "This baseline assumes that promotion is already even, so the correction has no gap to close."
        else:
            yield f"In this baseline {first} already move up at least evenly, so the correction has no gap to close."

    def _on_a_course(self, baseline: Institution) -> bool:
        """Whether any promotion gap that the lever acts on was solved from headcounts, and so was never measured."""
        return any(own.promotion_bias.is_solved for own in _origins(self, baseline))

    def _biases(self, study: LeverContext) -> list[float]:
        """Return the promotion bias that it meets at each level into which people are promoted, in each year."""
        more_exits = study.assumptions.exit_threshold is not None
        flows = expected_flows(study.baseline.ladder)
        levels = [i for i in self.at(study.baseline) if i and (flows[i].promoted or more_exits)]
        return [round(bias, 4) for bias in self.expected(study, "promotion_bias", levels)]


class Retention(CareerLever):
    title = "Retention"
    summary = "Fewer {first} leave."
    gist = "keep more {first}"
    actions = ("Offer flexible work", "Run return programmes")
    sized_by = ("cut",)
    size_meaning = "Fewer {first} leave"
    rank = 4

    type: Literal["retention"] = "retention"
    cut: float = declare(Param("share", "Fewer {first} leave", "The exit rate of {first} falls by this share.", 0.25))

    def effect(self, year: int, levels: Levels) -> Conditions:
        return Conditions((Shift("exit_rate", levels, self.cut * self.strength(year), high=0.0),))

    def wording(self, groups: Groups) -> str:
        return f"{exact_percent(self.cut)} fewer {groups.people()} leave"

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        """Return the cuts in the exit rate that a plan may try, or None if nobody of the first group leaves.

        The moderate size is the cut that makes the groups' exit rates equal, kept between 15% and 30%.
        """
        moderate = min(max(0.15, _round(cls().levelling_cut(study.baseline))), 0.3)
        return Reach(0, moderate, 1.0) if any(level.exit_rate[FIRST] for level in study.baseline.ladder) else None

    def levelling_cut(self, baseline: Institution) -> float:
        """Return the cut at which the first group loses as many people as it would at the other's exit rates."""
        levels = self.own_levels(baseline)
        own, others = (sum(level.people[FIRST] * level.exit_rate[group] for level in levels) for group in BOTH)
        return max(0.0, 1 - others / own) if own else 0.0

    def hint(self, baseline: Institution) -> str:
        groups = baseline.groups
        if (cut := self.levelling_cut(baseline)) >= 0.005:
            return f"A cut of {percent(cut)} would level it with the exit rate of {groups.people(SECOND)}."
        return groups.fill("In this baseline, {first} already leave no faster than {second}.")

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        if not any(level.exit_rate[FIRST] for level in self.own_levels(study.baseline)):
            yield f"The exit rate of {study.baseline.followed} here is 0, so retention cannot act."


class HiringFreeze(CareerLever):
    title = "Hiring freeze"
    summary = (
        "Nobody is hired from outside for some years, by default three. Promotions go on, and the posts "
        "that fell empty are filled when it ends."
    )
    gist = "freeze hiring"
    size_meaning = "Years with no outside hires"
    is_passing = True
    rank = 6

    type: Literal["hiring_freeze"] = "hiring_freeze"

    @model_validator(mode="before")
    @classmethod
    def _three_years_by_default(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("end_year") is None and isinstance(data.get("start_year", 1), int):
            return data | {"end_year": data.get("start_year", 1) + 2}
        return data

    def effect(self, year: int, levels: Levels) -> Conditions:
        return Conditions((Shift("hires_made", levels, self.strength(year), high=0.0),))

    def wording(self, groups: Groups) -> str:
        return "Freeze hiring"

    def short_wording(self, groups: Groups) -> str:
        return f"{self.size}-year hiring freeze"

    @classmethod
    def size_param(cls) -> Param:
        return Param("whole", "Years", "How long it lasts.", 3, 0, 10)

    @property
    def size(self) -> int:
        return (self.end_year or 0) - self.start_year + 1

    def sized(self, size: float) -> Self:
        return self.replace(end_year=self.start_year + round(size) - 1)


def _round(size: float) -> float:
    """Round to five points, as a committee would name a size."""
    return round(size * 20) / 20


def _origins(lever: CareerLever, baseline: Institution) -> list[Origins]:
    """Return how the rates were obtained at the lever's levels above entry."""
    return [level.origins for level in lever.own_levels(baseline, 1)]
