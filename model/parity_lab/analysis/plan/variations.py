"""The study with one assumption at a time moved to an end of its plausible range."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from parity_lab.editing.edits import with_baseline
from parity_lab.fitting.courses import on_its_course, other_courses, without_solved_rates
from parity_lab.running import limits
from parity_lab.study.assumptions import COSTS, Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.origins import Origin
from parity_lab.study.study import Study

COURSE = "The baseline's course"
"""The label of the variations whose setting is the id of another course."""
_RUNS_WITH_MEETINGS = 30


class Variation(NamedTuple):
    label: str
    """The assumption's."""
    setting: str
    """The value that it is given, as a reader should see it."""
    study: Study


def variations(study: Study, meetings: bool) -> list[Variation]:
    """Return those that can bear on a target, sized so that each can be run twice within the work limit.

    `meetings` is whether the target is on the meetings. Variations that hold any have fewer runs, to be quick.
    """
    varied = [*_of_course(study), *_of_rates(study), *_of_assumptions(study, meetings)]

    def sized(runs: int) -> list[Variation]:
        return [
            each._replace(study=each.study.assuming(replicates=runs))
            if limits.holds_meetings(each.study, meetings)
            else each
            for each in varied
        ]

    def price(fewer: Study) -> int:
        studies = (study, fewer, *(each.study for each in sized(fewer.assumptions.replicates)))
        return sum(limits.work(each, 2, 1, meetings) for each in studies)

    quick = study.assuming(replicates=min(_RUNS_WITH_MEETINGS, study.assumptions.replicates))
    return sized(limits.sized_to_fit(quick, price).assumptions.replicates)


def _of_course(study: Study) -> Iterator[Variation]:
    for course, baseline in other_courses(study.baseline).items():
        yield Variation(COURSE, course, with_baseline(study, baseline).study)


def _of_assumptions(study: Study, meetings: bool) -> Iterator[Variation]:
    """Yield the variations of the meetings' assumptions, if the meetings bear on the target.

    The exit threshold is not turned on for a target on careers. It rests on no data, and would hide the real risks.
    """
    given = study.assumptions
    if not limits.holds_meetings(study, meetings):
        return
    for name, param in Assumptions.params().items():
        bears = name == "exit_threshold" or given.exit_threshold is not None or param.section != COSTS
        values: tuple[Any, ...] = (*param.plausible, *([None] if param.unset else [])) if bears else ()
        for end, value in enumerate(values):
            sizes = {"meeting_min": given.meeting_min, "meeting_max": given.meeting_max, name: value}
            if value != getattr(given, name) and sizes["meeting_min"] <= sizes["meeting_max"]:
                setting = ("lower", "higher")[end] if param.kind == "tenths" else param.show(value)
                varied = study.under(value) if name == "rules" else study.assuming(**{name: value})
                yield Variation(param.label, setting, varied)


def _of_rates(study: Study) -> Iterator[Variation]:
    baseline = study.baseline
    for name, param in Level.params(baseline.groups).items():
        for factor in param.plausible:
            levels = tuple(_scaled(level, name, factor) for level in baseline.levels)
            if levels == baseline.levels:
                continue
            varied = baseline.replace(levels=levels)
            if baseline.course_constants:  # as when the user types the rate: the baseline keeps to its course
                varied = on_its_course(without_solved_rates(varied))
            yield Variation(param.label, f"{factor:.0%} of today's", study.replace(baseline=varied))


def _scaled(level: Level, rate: str, factor: float) -> Level:
    """Return the level with one rate multiplied by `factor`, kept within its allowed range.

    A rate that was solved for the course is left unchanged, since it is not an assumption of its own.
    """
    if getattr(level.origins, rate).is_solved:
        return level
    param = Level.params()[rate]
    value = np.clip(np.multiply(getattr(level, rate), factor), param.low, param.high).tolist()
    if getattr(level.origins, rate).is_drawn:  # the question is what happens if it turns out to be this
        return level.rated(Origin(), **{rate: value})
    return level.replace(**{rate: value})
