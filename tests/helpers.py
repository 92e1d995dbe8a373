"""Small builders that many tests share."""

import time
from contextlib import suppress

import numpy as np
import psutil

from parity_lab import read_study
from parity_lab.baselines.presets import paper_team

HOSTILE = "**b** <b>x</b> [l](http://127.0.0.1:9/a) www.a.test %{y} =1+1"


def study_of(baseline=None, scenarios=(), course=None, **assumptions):
    """A study from a preset's id, an institution, or a list of (first group, second group, other fields).

    Without a `course`, rates that are left out hold today's picture in every run, as in format version 2.
    """
    if isinstance(baseline, str):
        baseline = {"preset": baseline}
    elif isinstance(baseline, list):
        levels = [
            {"name": f"L{i}", "people": row[:2], **(row[2] if len(row) > 2 else {})}
            for i, row in enumerate(baseline, 1)
        ]
        baseline = {"levels": levels}
    old = isinstance(baseline, dict) and course is None
    return read_study(
        {
            "version": 2 if old else 4 if course else 3,
            "baseline": baseline | {"course": course} if course else baseline or paper_team(),
            "assumptions": assumptions,
            "scenarios": [{"name": f"S{i}", "interventions": items} for i, items in enumerate(scenarios, 1)],
        }
    )


def same(one, other, years=slice(None)):
    """Whether two results are identical, run by run."""
    return one.figures.keys() == other.figures.keys() and all(
        np.array_equal(values[years], other.figures[name][years], equal_nan=True)
        for name, values in one.figures.items()
    )


def until(condition, seconds=60):
    """The condition's value, once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def workers_of(process):
    found = []
    for child in process.children():
        with suppress(psutil.Error):
            if "popen_loky" in " ".join(child.cmdline()):
                found.append(child)
    return found
