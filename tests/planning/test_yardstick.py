import re

import numpy as np
import pytest

from parity_lab.baselines.presets import organisations
from parity_lab.planning.targets import latest_pace, remark_on
from parity_lab.study.target import Target
from tests.helpers import study_of

FIRM = study_of([(400, 600, {}), (20, 80, {})]).baseline


def target(value, year=5, **more):
    return Target(**{"level": "Senior", "value": value, "year": year} | more)


def test_the_forces_paces_are_the_published_ones():
    """Inspector and above, from 2017 to 2022: the median force gained 0.93 points a year, and the 90th centile 1.90."""
    paces = []
    for force in (real for real in organisations().values() if real.sector_id == "police"):
        women, men = force.people()[force.years.index(2017), 2:].sum(axis=0)
        paces.append(latest_pace(force, women / (women + men), 5, with_entry_level=False))
    assert np.percentile(paces, [50, 90]) * 100 == pytest.approx([0.93, 1.90], abs=0.005)


def test_a_harder_target_was_kept_by_fewer():
    pattern = r"needs (\S+) points a year\. Of (\d+) .*, (\d+) kept that up for 5 years"
    easy, hard = (re.search(pattern, remark_on(target(value), FIRM)) for value in (0.22, 0.29))
    assert hard[1] == "1.8"
    assert 0 < int(hard[3]) < int(easy[3]) < int(hard[2]) <= 109
    assert "none kept that up for 10 years" in remark_on(target(0.99, year=20), FIRM)


def test_there_is_no_comparison_where_none_can_be_made():
    assert not remark_on(target(0.2), FIRM)
    assert "points a year" not in remark_on(target(0.5, measure="comments"), FIRM)
    assert "Too few" in remark_on(target(0.9), study_of([(800, 200, {}), (80, 20, {})]).baseline)
    assert "Too few" in remark_on(target(0.29), FIRM.replace(groups=["men", "women"]))
