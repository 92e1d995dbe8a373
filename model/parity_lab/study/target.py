"""What a plan must reach: up to three targets, how sure it must be, and which levers it may use."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution
from parity_lab.study.levers import LeverType
from parity_lab.study.params import Declared, Name, Param, declare, repeated
from parity_lab.study.words import COMMENTS_HEARD, PERCENT, SECOND, Unit

LAST_TARGET_YEAR = 100
MAX_TARGETS = 3
_MOST_MONEY = 10**12
_FEW_POSTS = 50  # below this, one person is over two points


class Measure(NamedTuple):
    label: str
    metric: str
    """Its name in the results table."""
    unit: Unit
    step: float
    """The steps in which a committee would name a target."""
    value_label: str
    limits: tuple[float, float]
    """The lowest and the highest value that a target may have."""
    words: str
    """A target, for the middle of a sentence."""
    short: str
    """A target, for a name."""
    relative: bool = False
    """Whether it is the first group's figure ÷ the second's."""


MEASURES = {
    "share": Measure(
        label="Share of {first}",
        metric="share",
        unit=PERCENT,
        step=0.01,
        value_label="At least (%)",
        limits=(0, 1),
        words="{people} in at least {value} of {posts}",
        short="{value} of {posts}",
    ),
    "pay_gap": Measure(
        label="Pay gap",
        metric="pay_gap",
        unit=PERCENT,
        step=0.005,
        value_label="At most (%)",
        limits=(-100, 1),
        words="a pay gap of at most {value}",
        short="a pay gap of {value}",
    ),
    "comments": Measure(
        label="Biased comments that {first} hear",
        metric="comments_received_per_meeting",
        unit=COMMENTS_HEARD,
        step=0.01,
        value_label="At most, in 100 meetings",
        limits=(0, 10_000),
        words="{one} {where} hearing at most {value} biased {comments} in 100 meetings",
        short="{value} {comments} in 100 meetings",
    ),
    "ratio": Measure(
        label="Comments that {first} hear, against {second}",
        metric="comments_received_per_meeting",
        unit=Unit(1, suffix=" times"),
        step=0.1,
        value_label="At most, times as many",
        limits=(0, 10_000),
        words="{one} {where} hearing at most {value} as many biased comments as {other}",
        short="{value} the comments",
        relative=True,
    ),
}

_EQUAL_COMMENTS = MEASURES["ratio"]._replace(
    words="{one} {where} hearing no more biased comments than {other}", short="equal numbers of comments"
)
"""What is said of a ratio of 1, in place of "1 times as many"."""


class Allowance(Declared):
    """What a plan may do with one lever."""

    type: LeverType
    # fmt: off
    allowed: bool = declare(Param("switch", "Allowed", "Whether a plan may use this lever.", True))
    ceiling: float | None = declare(Param(
        "number", "Up to", "The largest size that a plan may give it.", None, 0, 10**6, unset="a moderate one",
    ))
    cost: int | None = declare(Param(
        "whole", "Yearly cost", "What it costs in each year of a plan that uses it, in your own currency.",
        None, 0, _MOST_MONEY, 1000, unset="not entered",
    ))
    # fmt: on


class SingleTarget(Declared):
    """A value that one measure must reach, at some levels, by one year."""

    level: Name = "All"
    """A level, "Senior" or "All", named as in the results table."""
    # fmt: off
    measure: str = declare(Param(
        "choice", "Target", "A share is to be at least the value, and each of the others at most.",
        "share", choices={name: measure.label for name, measure in MEASURES.items()},
    ))
    value: float = declare(Param(
        "number", "Value",
        "A share or pay gap as a fraction, comments heard per meeting, or times the comments that {second} hear.",
        ..., -100, 10_000,
    ))
    year: int = declare(Param(
        "whole", "By", "The year in which the target is to hold, counted from the headcounts' year.",
        ..., 1, LAST_TARGET_YEAR, 1,
    ))
    and_above: bool = declare(Param(
        "switch", "And above", "Whether the target covers the levels above its own too, taken together.", False,
    ))
    # fmt: on

    @model_validator(mode="after")
    def _value_is_possible(self) -> Self:
        lowest, highest = self.measured.limits
        if not lowest <= self.value <= highest:
            raise ValueError("the value must not be negative, and a share or pay gap is a fraction: at most 1")
        return self

    @property
    def measured(self) -> Measure:
        return _EQUAL_COMMENTS if self.measure == "ratio" and self.value == 1 else MEASURES[self.measure]

    @property
    def is_on_meetings(self) -> bool:
        return self.measure in ("comments", "ratio")

    def few_posts(self, institution: Institution) -> int | None:
        """Return how many posts a target on a share covers in its year, if so few that it is set in whole people."""
        seats = sum(institution.levels[level].numbers.seats_in(self.year) for level in self.levels(institution))
        return seats if self.measure == "share" and seats < _FEW_POSTS else None

    def people_of(self, seats: int) -> int:
        """Return the fewest people who hold the target's share of so many posts."""
        return math.ceil(round(self.value * seats, 6))

    def shown_value(self, institution: Institution) -> str:
        """Return the target's value as text: in whole people, or with no more decimals than it was given."""
        if seats := self.few_posts(institution):
            return f"{self.people_of(seats)} of {seats}"
        if self.measured is _EQUAL_COMMENTS:
            return "equal numbers"
        unit = self.measured.unit
        return f"{round(self.value * unit.scale, 4):g}{unit.suffix}".replace("-", "−")

    def named_scope(self, institution: Institution) -> int:
        """Return the scope that `level` names, whether or not the levels above it count too."""
        return institution.scope_named(self.level)

    def levels(self, institution: Institution) -> range:
        """Return the levels that the target covers."""
        named = institution.levels_in(self.named_scope(institution))
        return range(named.start, len(institution.levels)) if self.and_above else named

    def promoted_into(self, institution: Institution) -> range:
        """Return the levels whose promotions bear on the target: its own above entry, or else all above entry."""
        covered = self.levels(institution)
        return range(max(covered.start, 1), covered.stop) or range(1, len(institution.levels))

    def scope(self, institution: Institution) -> int | None:
        """Return the scope under which the results list the target's levels, or None if they have none."""
        named = self.named_scope(institution)
        covered = self.levels(institution)
        return next((scope for scope in (named, AT_SENIOR, AT_ALL) if institution.levels_in(scope) == covered), None)

    def posts(self, institution: Institution) -> str:
        """Return the posts that it covers: "senior posts", or "posts at Director and above"."""
        if self._spans_levels(institution):
            return f"posts {self.where(institution)}"
        return institution.posts(self.named_scope(institution))

    def where(self, institution: Institution) -> str:
        """Return where it applies: "in senior levels", or "at Director and above"."""
        scope = self.named_scope(institution)
        if self._spans_levels(institution):
            return f"at {institution.name_levels([scope])} and above"
        return institution.where(scope)

    def words(self, institution: Institution) -> str:
        """Return it for the middle of a sentence: "women in at least 40% of senior posts by 2036"."""
        return self._filled(self.measured.words, institution)

    def short(self, institution: Institution) -> str:
        """Return it for a name: "40% of senior posts by 2036"."""
        return self._filled(self.measured.short, institution)

    def misfit(self, institution: Institution) -> str | None:
        """Return why this cannot be a target for the institution, or None if it can."""
        if self.level not in institution.scopes:
            return f'there is no level "{self.level}"'
        if self.measure == "pay_gap" and not institution.has_pay:
            return "a pay gap needs each level's pay"
        if self.measure == "pay_gap" and self.named_scope(institution) != AT_ALL:
            return 'a pay gap is for the whole institution, so its level is "All"'
        return None

    def _spans_levels(self, institution: Institution) -> bool:
        return self.named_scope(institution) >= 0 and len(self.levels(institution)) > 1

    def _filled(self, template: str, institution: Institution) -> str:
        groups, value = institution.groups, self.shown_value(institution)
        covered = self.posts(institution)
        if self.few_posts(institution):  # the value is "3 of 12"
            template, covered = template.replace("{value} of", "{value}"), covered.removeprefix("all ")
        what = template.format(
            people=groups.people(),
            one=groups.one(),
            other=groups.one(SECOND),
            value=value,
            comments="comment" if value == "1" else "comments",
            posts=covered,
            where=self.where(institution),
        )
        return f"{what} by {institution.when(self.year)}"


class Target(SingleTarget):
    """A study's first target, any others, and the terms that they all share."""

    # fmt: off
    chance: float = declare(Param(
        "share", "How sure", "The share of simulated futures that must reach the target.", 0.75, 0.01, 1,
    ))
    start_year: int | None = declare(Param(
        "whole", "Starting in",
        "The year in which the plan's levers start, counted from the headcounts' year. It is never in the past.",
        None, 1, LAST_TARGET_YEAR, 1, unset="as soon as possible",
    ))
    at_once: bool = declare(Param(
        "switch", "Allow replacing people at once", "The paper's thought experiment, which no employer can follow.",
        False,
    ))
    leaver_cost: int | None = declare(Param(
        "whole", "Cost of replacing a leaver", "In your own currency.", None, 0, _MOST_MONEY, 1000,
        unset="not entered",
    ))
    # fmt: on
    levers: tuple[Allowance, ...] = ()
    """A lever that is not listed is allowed, up to a moderate ceiling."""
    also: tuple[SingleTarget, ...] = Field(default=(), max_length=MAX_TARGETS - 1)
    """The other targets. A plan passes when it reaches each one."""

    @model_validator(mode="after")
    def _each_lever_once(self) -> Self:
        if twice := repeated([allowance.type for allowance in self.levers]):
            raise ValueError(f"{twice} is listed twice")
        return self

    @property
    def each(self) -> tuple[SingleTarget, ...]:
        """All the targets as `SingleTarget`s: this one, and then those in `also`."""
        return SingleTarget(**{name: getattr(self, name) for name in SingleTarget.model_fields}), *self.also

    @property
    def last_year(self) -> int:
        return max(single.year for single in (self, *self.also))

    @property
    def needs_meetings(self) -> bool:
        return any(single.is_on_meetings for single in (self, *self.also))

    def covered(self, institution: Institution) -> set[int]:
        """Return the levels at which the targets lie. A pay gap lies at none."""
        return {level for one in self.each if one.measure != "pay_gap" for level in one.levels(institution)}

    def with_each(self, targets: Sequence[SingleTarget]) -> Self:
        """Return the same terms for these targets."""
        first, *others = targets
        return self.replace(**dict(first), also=others)

    def with_single(self, position: int, single: SingleTarget) -> Self:
        """Return a copy in which `single` replaces the target at this position, or follows the last one."""
        return self.with_each([*self.each[:position], single, *self.each[position + 1 :]])

    def allowance(self, lever: str) -> Allowance:
        return next((item for item in self.levers if item.type == lever), Allowance(type=lever))

    def allowing(self, lever: str, **changes: object) -> Self:
        """Return a copy with these changes to one lever's allowance."""
        allowances = [item for item in self.levers if item.type != lever]
        allowances.append(self.allowance(lever).replace(**changes))
        return self.replace(levers=sorted(allowances, key=lambda item: item.type))

    def misfit(self, institution: Institution) -> str | None:
        return next(filter(None, (single.misfit(institution) for single in self.each)), None)
