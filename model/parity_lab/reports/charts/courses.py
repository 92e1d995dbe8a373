"""Where each level ends on each course."""

from collections.abc import Mapping

import numpy as np

from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.reports.charts.history import dots, ladder_height, projected, share_axis, whiskers
from parity_lab.reports.palette import GROUP_LOOKS, NEUTRAL, look
from parity_lab.reports.plotting import Chart, categories, figure
from parity_lab.reports.sentences.courses import course_names, course_notes, without_levers
from parity_lab.reports.tables import records
from parity_lab.study.course import Course
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.scopes import posts
from parity_lab.study.units import PERCENT
from parity_lab.study.words import upper_first

_LOOKS = {"typical": GROUP_LOOKS[FIRST], "steady": look(1), "even": look(3)}
_ROW_OFFSETS = {"typical": 0.22, "steady": 0.0, "even": -0.22}


def courses_chart(institution: Institution, results: Mapping[Course, Runs]) -> Chart:
    """Return each level's share today and at the end of each course. `results` are the baseline's on each."""
    levels, names = institution.level_names, course_names(institution)
    today = np.array([level.share for level in institution.levels])
    ends = {course: spread(runs[SHARE][-1, : len(levels), FIRST]) for course, runs in results.items()}
    traces = [dots(upper_first(institution.now), NEUTRAL, today, "line-ns-open")]
    for course, end in ends.items():
        rows, style = (np.arange(len(levels)) + _ROW_OFFSETS[course]).tolist(), _LOOKS[course]
        traces.append(dots(names[course], style, end.mean, style.marker, error_x=whiskers(end), y=rows))
    table = [
        [level, PERCENT.show(today[i]), *(projected(Spread(*(figures[i] for figures in end))) for end in ends.values())]
        for i, level in enumerate(levels)
    ]
    senior = results[institution.course or "typical"][SHARE][:, AT_SENIOR, FIRST].mean(axis=-1)
    return Chart(
        f"In {institution.when(len(senior) - 1)}, {institution.groups.people()} hold {PERCENT.show(senior[-1])} of "
        f"{posts(institution, AT_SENIOR)} {without_levers(institution)}, "
        f"against {PERCENT.show(senior[0])} {institution.now}.",
        " ".join(["Lines span the middle 80% of simulated futures.", *course_notes(institution)]),
        figure(traces, share_axis(institution), categories(levels, 20), height=ladder_height(institution)),
        lambda: records(["Level", upper_first(institution.now), *(names[course] for course in ends)], table[::-1]),
    )
