"""Reading and writing study files, and changing a study by paths into its file."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from itertools import permutations
from os import PathLike
from typing import Any

from parity_lab.baselines.courses import (
    UNUSED_COURSE,
    as_quarters,
    drawn_rates,
    holding_today,
    on_its_course,
    solved_again,
    usual_drift,
)
from parity_lab.baselines.presets import with_preset_spelled_out
from parity_lab.loading.migration import in_current_format
from parity_lab.saving import read_up_to, save
from parity_lab.study import BLANK_QUARTERS, FORMAT_VERSION, Lever, Record, Study, StudyError, explained, shown
from parity_lab.version import MODEL_VERSION

MAX_FILE_BYTES = 400_000
_NOT_A_STUDY = "This is not a study file: it should be JSON text, saved as UTF-8, that begins with {."
_QUOTED = 24  # characters shown on each side of a fault
_NUMBERS = re.compile(r"\[\n[-+\de.,\s]*\]")
_RULES = "assumptions.rules"


def read_study(text: str | bytes | Mapping[str, Any] | PathLike[str]) -> Study:
    """Read and check a study. Older formats are migrated, and rates that the baseline leaves out are fitted.

    Args:
        text: The study as JSON text or bytes, as a dict of the same form, or as a `pathlib.Path` to its file.
            A plain string is taken as JSON, never as a file's name.

    Returns:
        The study, which is immutable. Pass it to `run_study`, `sweep`, `chart_study`, `write_results` or `write_study`.

    Raises:
        StudyError: It is not a valid study. The message names the field and what is allowed there.
        OSError: The file cannot be read.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
    """
    if isinstance(text, PathLike):
        text = read_up_to(text, MAX_FILE_BYTES)
    data = dict(text) if isinstance(text, Mapping) else _parsed(text)
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise StudyError(
            f"version is {shown(version)}, so a newer Parity Lab saved this study. "
            f"Allowed: up to {FORMAT_VERSION}. Update Parity Lab to open it."
        )
    with explained():
        data = in_current_format(data)
        given = Study.model_validate(_with_quarters(with_preset_spelled_out(data)))
        # Constants that are left out are filled in. Given as null, they leave the steady course no trend and no doubt.
        no_constants = dict(data["baseline"]).get("course_constants", "left out") is None
        solve = holding_today if no_constants and given.baseline.course == "steady" else on_its_course
        baseline = solve(given.baseline)
        if given.baseline.course and not baseline.course:
            logging.getLogger("parity_lab").warning(UNUSED_COURSE)
        study = _with_dates_spelled_out(given.replace(baseline=baseline))
        return study if "drift" in given.assumptions.model_fields_set else study.assuming(drift=usual_drift(baseline))


def write_study(study: Study, path: str | PathLike[str] | None = None, *, compact: bool = False) -> str:
    """Return a study as JSON, with every value spelled out so that no later default can alter it.

    Args:
        study: A study from `read_study` or `fit`.
        path: A file to save the JSON to as well, in UTF-8. An older file is replaced only once the new one is complete.
        compact: Leave out line breaks and indentation.

    Returns:
        The JSON text, which `read_study` accepts.

    Raises:
        OSError: The file cannot be saved, or is read-only.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
        >>> text = write_study(study, "study.json")
    """
    text = study.model_copy(update={"model_version": MODEL_VERSION}).model_dump_json(indent=None if compact else 2)
    text = _NUMBERS.sub(lambda numbers: f"[{' '.join(numbers[0][1:-1].split())}]", text)
    if path is not None:
        save(path, text)
    return text


def version_notice(study: Study) -> str | None:
    """Return a warning if the study was saved with another version of the model, and otherwise None."""
    if study.model_version == MODEL_VERSION:
        return None
    return (
        f"This study was saved with version {study.model_version} of the model. It is shown with "
        f"version {MODEL_VERSION}, whose numbers differ."
    )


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
    if _RULES in values:  # first, so that the switches follow it unless they are set too
        with explained():
            study = study.under(values[_RULES])
    data = study.model_dump(mode="json")
    for path in values:
        _forget_origin(data, path)
    for path, value in values.items():
        parent, step = _locate(data, path)
        parent[step] = value
    found = read_study(data)
    if any(f"baseline.levels.{i}.{rate}." in f"{path}." for i, rate in drawn_rates(study.baseline) for path in values):
        return found.replace(baseline=solved_again(found.baseline))  # it keeps to its course
    return found


def _parsed(text: str | bytes) -> Any:
    """Return the data in JSON text. Raises StudyError, which says where any fault is."""
    if len(text) > MAX_FILE_BYTES:
        raise StudyError(f"A study file may hold {MAX_FILE_BYTES // 1000} kB, and this one is larger.")
    if isinstance(text, str) and text.endswith(".json"):
        raise StudyError("This is a file's name, not its text. To read the file, give it as a pathlib.Path.")
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text, object_pairs_hook=_each_once)
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith(("{", "[", "/")):
            raise StudyError(_NOT_A_STUDY) from None
        nearby = " ".join(error.doc[max(error.pos - _QUOTED, 0) : error.pos + _QUOTED].split())
        nearby = "".join(filter(str.isprintable, nearby))
        raise StudyError(f"The file is not valid JSON. {error}, near: {nearby}") from None
    except StudyError:
        raise
    except (ValueError, RecursionError):  # another encoding, a number of thousands of digits, or endless brackets
        raise StudyError(_NOT_A_STUDY) from None


def _each_once(pairs: list[tuple[str, Any]]) -> Record:
    fields: Record = {}
    for name, value in pairs:
        if name in fields:
            raise StudyError(f"The field {shown(name)} is given twice: as {shown(fields[name])} and as {shown(value)}.")
        fields[name] = value
    return fields


def _with_quarters(data: Any) -> Any:
    """Return a study's data with the levels that its baseline's returns give, if it has those and no levels."""
    baseline = data.get("baseline") if isinstance(data, dict) else None
    if not isinstance(baseline, dict) or "returns" not in baseline or "levels" in baseline:
        return data
    if not baseline["returns"]:
        raise StudyError("baseline.returns is empty. Allowed: a list of at least one return.")
    blank = Study.model_validate({"version": FORMAT_VERSION, "baseline": baseline | {"levels": BLANK_QUARTERS}})
    return data | {"baseline": as_quarters(blank.baseline)}


def _with_dates_spelled_out(study: Study) -> Study:
    """Return the study with the horizon and the starts that it leaves out counted from the year it was made in."""

    def started(lever: Lever) -> Lever:
        if "start_year" in lever.model_fields_set:
            return lever
        if lever.end_year is not None and lever.end_year < study.first_year:
            raise StudyError(
                f"A {lever.type} ends in {study.baseline.when(lever.end_year)}, before its start in "
                f"{study.baseline.when(study.first_year)}. Years count from the headcounts' year. "
                "Give it a later end_year, or a start_year."
            )
        return lever.replace(start_year=study.first_year)

    scenarios = [case.replace(interventions=list(map(started, case.interventions))) for case in study.scenarios]
    given = study.assumptions
    years = given.years if "years" in given.model_fields_set else given.years + study.age
    return study.replace(scenarios=scenarios).assuming(years=years)


def _forget_origin(data: Any, path: str) -> None:
    """Mark a rate that the path sets as given, so that runs no longer draw it from the history."""
    match path.split("."):
        case ["baseline", "levels", level, rate, *_]:
            if rate in (origins := data["baseline"]["levels"][int(level)]["origins"]):
                origins[rate] = {"how": "given"}


def _locate(data: Any, path: str) -> tuple[Any, str | int]:
    """Return the object or list that holds the path's value, and the key or index of the value in it."""
    steps = str(path).split(".")
    for depth, step in enumerate(steps):
        holder, keys = data, _keys(data)
        if step not in keys:
            fault = f'has no "{step}". Allowed: {", ".join(keys)}' if keys else "is empty, or a single value"
            raise StudyError(f'The path "{path}" leads nowhere: {".".join(steps[:depth]) or "the study"} {fault}.')
        key = int(step) if isinstance(holder, list) else step
        data = holder[key]
    return holder, key


def _keys(value: Any) -> Collection[str]:
    if isinstance(value, list):
        return list(map(str, range(len(value))))
    return value if isinstance(value, dict) else ()
