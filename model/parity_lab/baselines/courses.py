"""Solving the rates that headcounts leave open, on the baseline's course, and changing that course."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from parity_lab.baselines.solving import complete
from parity_lab.study.assumptions import FITTED_DRIFT
from parity_lab.study.course import COURSES, DEFAULT_COURSE, Course, CourseConstants, How, Origin
from parity_lab.study.institution import Institution, Level

CONSTANTS_FILE = files("parity_lab.baselines") / "course_constants.json"
CONSTANTS = CourseConstants.model_validate_json(CONSTANTS_FILE.read_bytes())
"""The courses' constants, as `benchmarks.accuracy` last fitted them to real organisations."""
UNUSED_COURSE = "The course is not used, since this baseline's rates are counted or given, and those stand."


def on_its_course(institution: Institution) -> Institution:
    """Return the institution with every rate filled in. Its `course` is None if no rate was solved from headcounts.

    Rates that were solved for another course than the one that it names, or for an assumed turnover that has been
    typed over, are solved again.
    """
    assumed = drawn_rates(institution)
    institution = institution.replace(levels=[_with_edits_as_given(level) for level in institution.levels])
    solved_for = solved_course(institution)
    course = institution.course or solved_for or DEFAULT_COURSE
    if solved_for not in (None, course) or (solved_for and drawn_rates(institution) != assumed):
        institution = without_solved_rates(institution)
    elif not _has_rates_to_solve(institution):
        return holding_today(_with_solutions_recorded(institution, only_drawn=True), course)

    institution = institution.replace(course=course, course_constants=institution.course_constants or CONSTANTS)
    own_pace: How = "trend" if len(institution.history) > 1 else "steady"
    solved = complete(institution, "typical" if course == "typical" else own_pace)
    if course == "even":
        solved = solved.replace(levels=[_with_even_promotion(level) for level in solved.levels])
    return _with_solutions_recorded(solved)


def holding_today(institution: Institution, course: Course | None = None) -> Institution:
    """Return the institution with the rates that it leaves out holding today's picture, in every run alike."""
    return with_course_named(complete(institution.replace(course=None)), course)


@lru_cache(maxsize=32)  # pages ask for the other courses on every redraw
def with_course(institution: Institution, course: Course) -> Institution:
    """Return the institution on this course. One with no rates that are solved from headcounts stays as it is."""
    return on_its_course(institution.replace(course=course)) if institution.course else institution


def with_groups(institution: Institution, names: Sequence[str]) -> Institution:
    """Return the institution with its groups renamed. The typical course depends on whether they are women and men."""
    renamed = institution.replace(groups=names)
    if renamed.course == "typical" and renamed.groups.women != institution.groups.women:
        return on_its_course(without_solved_rates(renamed))
    return renamed


def other_courses(institution: Institution) -> dict[Course, Institution]:
    """Return the institution on each course that it does not take. There are none if it has no course."""
    others = [course for course in COURSES if institution.course not in (None, course)]
    return {course: with_course(institution, course) for course in others}


def solved_course(institution: Institution) -> Course | None:
    """Return the course that the rates were solved for, going by their origins, or None if none was solved."""
    hows = {origin.how for level in institution.levels for _, origin in level.origins if origin.is_solved}
    if "typical" in hows:
        return "typical"
    if "even" in hows:
        return "even"
    return "steady" if hows else None


def with_course_named(institution: Institution, course: Course | None = None) -> Institution:
    """Return the institution with `course`, or else that of its rates. With no solved rate it can have none."""
    if solved_for := solved_course(institution):
        return institution.replace(course=course or solved_for)
    return institution.replace(course=None, course_constants=None)


def without_solved_rates(institution: Institution) -> Institution:
    """Return the institution with the rates that depend on its course left out."""
    return institution.replace(levels=[_without_solved_rates(level) for level in institution.levels])


def drawn_rates(institution: Institution) -> list[tuple[int, str]]:
    """Return the level and the name of each assumed rate of which every run draws its own."""
    return [
        (i, rate) for i, level in enumerate(institution.levels) for rate, origin in level.origins if origin.is_drawn
    ]


def levels_with(institution: Institution, how: How, rate: str = "promotion_bias") -> list[int]:
    """Return the levels whose rate was got in this way."""
    return [i for i, level in enumerate(institution.levels) if getattr(level.origins, rate).how == how]


def usual_drift(institution: Institution) -> float:
    """Return the drift that a baseline opens with. A course has its own doubt, so there only counted flows add any."""
    if institution.course_rules is None:
        return FITTED_DRIFT if institution.fitted_to_history else 0.0
    counted = levels_with(institution, "measured") or levels_with(institution, "measured", "hire_share")
    return FITTED_DRIFT if counted else 0.0


def _with_solutions_recorded(institution: Institution, only_drawn: bool = False) -> Institution:
    """Return the institution with a note of each solved or drawn rate's value, so that an edit to it can be seen."""

    def recorded(level: Level) -> Level:
        noted = {
            name: origin.replace(solved_as=getattr(level, name))
            for name, origin in level.origins
            if origin.is_drawn or (origin.is_solved and not only_drawn)
        }
        return level.replace(origins=level.origins.replace(**noted))

    return institution.replace(levels=[recorded(level) for level in institution.levels])


def _with_edits_as_given(level: Level) -> Level:
    """Return the level with each solved rate that was changed by hand marked as given, so that it stands."""
    edited = {
        name: value
        for name, origin in level.origins
        if origin.solved_as is not None and (value := getattr(level, name)) not in (None, origin.solved_as)
    }
    return level.rated(Origin(), **edited) if edited else level


def _without_solved_rates(level: Level) -> Level:
    names = [name for name, origin in level.origins if origin.is_solved]
    if "promotion_bias" in names and level.origins.hire_share == Origin(how="assumed"):
        names.append("hire_share")  # the typical course solves it too
    if "outside_hires" in names and level.origins.outside_hires.spread == 1:  # it was assumed to hire nobody
        names.remove("outside_hires")
        level = level.rated(Origin(how="assumed"), outside_hires=0.0)
    return level.without(*names)


def _has_rates_to_solve(institution: Institution) -> bool:
    """Whether any rate is left to be solved for the course.

    A missing promotion bias always is. If every bias is given, the entry level's missing share of hires is solved only
    with several years of history, or when there is only one level.
    """
    entry, *above = institution.levels
    if any(level.promotion_bias is None for level in above):
        return True
    return entry.hire_share is None and (len(institution.history) > 1 or not above)


def _with_even_promotion(level: Level) -> Level:
    return level.rated(Origin(how="even"), promotion_bias=0.0) if level.origins.promotion_bias.is_solved else level
