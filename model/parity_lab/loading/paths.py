"""Changing a study by paths into its file, such as "scenarios.0.interventions.1.share"."""

from collections.abc import Collection, Mapping
from itertools import permutations
from typing import Any

from parity_lab.baselines.courses import drawn_rates, on_its_course, without_solved_rates
from parity_lab.loading.files import read_study
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study

_RULES = "assumptions.rules"


def check_paths(study: Study, paths: Collection[str]) -> None:
    """Raise StudyError if a path is not in the study, or lies within another of the paths."""
    data = study.model_dump(mode="json")
    for path in paths:
        _locate(data, path)
    for outer, inner in permutations(paths, 2):
        if inner.startswith(f"{outer}."):
            raise StudyError(f'The path "{inner}" lies within "{outer}". Give only one of them.')


def changed(study: Study, values: Mapping[str, Any]) -> Study:
    """Return the study with each path set to its value. Only what depends on those values changes with them."""
    data = study.model_dump(mode="json")
    for path in values:
        _forget_origin(data, path)
    for path, value in values.items():
        parent, step = _locate(data, path)
        parent[step] = value
    if _RULES in values:
        _drop_switches(data["assumptions"], study.assumptions, values)
    found = read_study(data)
    if any(f"baseline.levels.{i}.{rate}." in f"{path}." for i, rate in drawn_rates(study.baseline) for path in values):
        return found.replace(baseline=on_its_course(without_solved_rates(found.baseline)))  # it keeps to its course
    return found


def _forget_origin(data: Any, path: str) -> None:
    """Mark a rate that the path sets as given, so that runs no longer draw it from the history."""
    match path.split("."):
        case ["baseline", "levels", level, rate, *_]:
            if rate in (origins := data["baseline"]["levels"][int(level)]["origins"]):
                origins[rate] = {"how": "given", "events": 0, "share": None}


def _drop_switches(written: dict[str, Any], given: Assumptions, paths: Collection[str]) -> None:
    """Remove the switches that came from the old rule set, since they would override the new one's."""
    by_hand = given.departures(Assumptions(rules=given.rules))
    set_here = {path.split(".")[1] for path in paths if path.startswith("assumptions.")}
    for name in written.keys() - by_hand.keys() - set_here:
        del written[name]


def _locate(data: Any, path: str) -> tuple[Any, str | int]:
    """Return the object or list that holds the path's value, and the key or index of the value in it."""
    steps = str(path).split(".")
    for depth in range(len(steps) - 1):
        data = data[_step(data, steps, depth)]
    return data, _step(data, steps, len(steps) - 1)


def _step(holder: Any, steps: list[str], depth: int) -> str | int:
    step = steps[depth]
    if isinstance(holder, dict):
        if step in holder:
            return step
        fault = f'has no "{step}". Allowed: {", ".join(holder)}'
    elif isinstance(holder, list):
        if step in map(str, range(len(holder))):
            return int(step)
        fault = f'has no entry "{step}". Allowed: 0 to {len(holder) - 1}' if holder else "is empty"
    else:
        fault = "is a single value"
    raise StudyError(f'The path "{".".join(steps)}" leads nowhere: {".".join(steps[:depth]) or "the study"} {fault}.')
