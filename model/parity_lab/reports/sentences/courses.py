"""What the baseline's course is called, where it comes from, and what it does not know."""

from collections.abc import Mapping

from parity_lab.fitting.steady import levels_with
from parity_lab.study.course import COURSES, Course
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import drifting
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first


def course_names(institution: Institution) -> dict[Course, str]:
    """Return each course's name in plain words. With several years, the steady one follows part of their trend."""
    steady = "part of the recent trend" if _follows_trend(institution) else "today's picture"
    names = ("As in similar organisations", f"If {steady} holds", "If promotion is already even")
    return dict(zip(COURSES, names, strict=True))


def without_levers(institution: Institution) -> str:
    """Return what a finding is measured against, to follow a figure: "against 31% with no change"."""
    if institution.course is None:
        return "with no change"
    return f"with no new action ({course_name(institution)})"


def course_name(institution: Institution) -> str:
    """Return the name of the baseline's own course for mid-sentence, or "" if it has none."""
    return lower_first(course_names(institution)[institution.course]) if institution.course else ""


def baseline_label(institution: Institution) -> str:
    """Return the baseline's name for a chart's key or a column's heading."""
    return "Baseline" if institution.course else "No change"


def course_summary(study: Study) -> str:
    """Return what the baseline stands for, without a full stop."""
    institution = study.baseline
    if study.assumptions.exit_threshold is not None:
        return "No lever, but with extra exits over strain, on a threshold with no data behind it"
    if institution.course is None:
        return "No change: things go on as today"
    return f"No new action, {course_name(institution)}"


def other_courses_sentence(institution: Institution, ends: Mapping[Course, str]) -> str:
    """Return a sentence on where the other courses end. `ends` are their shares, as shown."""
    names = course_names(institution)
    return f"The share would be {listing([f'{end} {lower_first(names[course])}' for course, end in ends.items()])}."


def course_notes(institution: Institution) -> list[str]:
    """Return what a reader should know of the baseline's course, the weightiest first."""
    if institution.course == "typical":
        return [_typical_note(institution)]
    notes = []
    if even := levels_with(institution, "even"):
        into = "" if len(even) == len(institution.levels) - 1 else f" into {institution.name_levels(even)}"
        notes.append(f"This baseline assumes that promotion{into} is already even. That was not measured.")
    elif institution.course:
        name = course_name(institution)
        caution = " Most real organisations changed faster." if institution.groups.are_genders else ""
        notes.append(f"This baseline shows what happens {name}. Headcounts are no evidence of bias.{caution}")
    if adrift := _not_held_steady(institution):
        notes.append(f"No promotion gap holds {listing(adrift)} steady, so the baseline will drift there.")
    return notes


def _typical_note(institution: Institution) -> str:
    if not institution.groups.are_genders:
        return (
            "Each level moves slowly towards the one below, at the pace seen in 109 police forces and universities. "
            "That is untested for these groups."
        )
    own = ", and partly its own trend" if len(institution.history) > 1 else ""
    return (
        f"The baseline follows how 109 police forces and universities changed from 2007 to 2024{own}. Many had "
        "equality policies, and none is a private firm. It is checked up to ten years ahead, and measures no bias."
    )


def _follows_trend(institution: Institution) -> bool:
    hows = {origin.how for level in institution.levels for _, origin in level.origins}
    if institution.course == "steady":
        return "trend" in hows
    return len(institution.history) > 1


def _not_held_steady(institution: Institution) -> list[str]:
    held = levels_with(institution, "steady")
    if held and institution.levels[0].origins.hire_share.how == "steady":
        held.append(0)
    return [institution.levels[i].name for i in drifting(institution.ladder) if i in held]
