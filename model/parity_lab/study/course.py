"""How a baseline's rates were obtained, and its course: how its shares move when no lever acts."""

from typing import Literal, NamedTuple, get_args

from pydantic import Field

from parity_lab.study.params import Declared

Course = Literal["typical", "steady", "even"]
COURSES: tuple[Course, ...] = get_args(Course)
DEFAULT_COURSE: Course = "typical"


class CourseConstants(Declared):
    """The constants that were fitted to real organisations.

    A study keeps its own copy, so that a later refit cannot move its results.
    """

    catch_up: float = Field(ge=0, le=0.5)
    """The part of each of its gaps that a level closes in a year on the typical course."""
    persistence: float = Field(ge=0, le=1)
    """The part of a level's own pace, beyond the typical one, that is left a year later."""
    doubt: float = Field(ge=0, le=1)
    """The standard deviation of a level's yearly pace between organisations, on the probit scale."""


class CourseRules(NamedTuple):
    """All that the simulation needs to know of a course, besides the ladder."""

    course: Course
    constants: CourseConstants
    women: int | None
    """The position of women among the two groups. None for other groups, on which the course is untested."""


How = Literal["given", "measured", "sector", "typical", "trend", "steady", "even", "assumed"]
HOW: dict[How, str] = {
    "given": "as given",
    "measured": "measured",
    "sector": "as in its sector",
    "typical": "solved to move as in similar organisations",
    "trend": "fitted to the trend",
    "steady": "fitted to keep today's picture",
    "even": "assumed to be even",
    "assumed": "assumed",
}
ADDED_EVENTS = 10
"""Events at a neutral share that a fit adds to each count, to pull small numbers towards no difference."""


class Origin(Declared):
    how: How = "given"
    events: float = Field(default=0, ge=0, le=1e10)
    """How many hires, leavers or promotions it rests on, without the added ones."""
    share: float | None = Field(default=None, ge=0, le=1)
    """The first group's share of those events, with the added ones. Where it is set, each run draws its own."""
    solved_as: float | tuple[float, float] | None = None
    """The rate as it was solved or assumed. A rate in a file that differs from this was typed over it."""
    spread: float = Field(default=1, ge=1, le=10)
    """For an assumed rate: each run draws its own, and 8 in 10 lie between the rate ÷ this and the rate × this."""

    @property
    def is_solved(self) -> bool:
        """Whether the rate only serves the baseline's course. Such a rate measures nothing, and is never shown."""
        return self.how in ("typical", "trend", "steady", "even")

    @property
    def is_drawn(self) -> bool:
        """Whether it is an assumed rate of which each run draws its own."""
        return self.how == "assumed" and self.spread > 1

    @property
    def words(self) -> str:
        return HOW[self.how]


UNKNOWN = {"exit_rate": Origin(how="assumed", spread=2), "outside_hires": Origin(how="assumed", spread=1.5)}
"""The origins of the rates of turnover where nobody knows them. The spreads are our judgement."""


class Origins(Declared):
    exit_rate: Origin = Origin()
    promotion_bias: Origin = Origin()
    outside_hires: Origin = Origin()
    hire_share: Origin = Origin()
