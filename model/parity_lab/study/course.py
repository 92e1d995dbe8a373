"""The course of a baseline that is fitted to headcounts: how its shares move when no lever acts."""

from difflib import get_close_matches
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


def course_named(name: object) -> Course:
    """Return the course of this name. Raises ValueError, with the nearest names, if there is none."""
    for course in COURSES:
        if name == course:
            return course
    nearest = get_close_matches(str(name).strip().lower(), COURSES)
    suggestion = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    raise ValueError(f"the course {name!r:.40} is unknown.{suggestion} Allowed: {', '.join(COURSES)}")
