"""When a baseline's own course is expected to reach its benchmark. Nothing is simulated."""

from functools import lru_cache

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.course import CourseRules
from parity_lab.study.expected_path import expected_path, year_zero
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import Ladder

HORIZON = 25  # years


def years_to_benchmark(institution: Institution, levels: list[int]) -> int | None:
    """Return the years until these levels together reach the benchmark: 0 if they have, None if not by the horizon."""
    people = expected_people(institution.ladder, institution.course_rules)[:, levels].sum(axis=1)
    reached = np.flatnonzero(people[:, FIRST] >= institution.benchmark * people.sum(axis=1))
    return int(reached[0]) if len(reached) else None


@lru_cache(maxsize=256)  # so that another level in focus costs nothing
def expected_people(ladder: Ladder, rules: CourseRules | None) -> Array:
    """Return the headcounts by year, level and group."""
    return np.array([year.people[:, 0] for year in (year_zero(ladder), *expected_path(ladder, rules, HORIZON))])
