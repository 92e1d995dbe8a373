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
    drawn_rates,
    holding_today,
    on_its_course,
    usual_drift,
    without_solved_rates,
)
from parity_lab.baselines.presets import with_preset_spelled_out
from parity_lab.loading.migration import in_current_format
from parity_lab.saving import save
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.errors import StudyError, explained, shown
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import repeated
from parity_lab.study.study import FORMAT_VERSION, Study
from parity_lab.version import MODEL_VERSION

_NOT_A_STUDY = "This is not a study file: it should be JSON text, saved as UTF-8, that begins with {."
_QUOTED = 24  # characters shown on each side of a fault
_CUT_OFF = "The file ends before the study does. It was cut short, or a closing bracket is missing"
_SPARE_COMMA = "A comma has nothing after it, so take it out"
_BACKSLASH = "A backslash in text must be written twice"

_BY_TEXT = {
    r"\s*\Z": _CUT_OFF,
    r"//|/\*|#": "A study file cannot hold comments",
    r"['‘’“”„]": 'Text needs straight double quotes (")',
    r"True|False|None|TRUE|FALSE|NULL": "Write true, false and null in small letters",
    r"%": "Write a share as a fraction, such as 0.5 for 50%",
}
"""Faults between values, by a pattern for the text at which the parser stopped."""

_IN_QUOTES = {
    "Unterminated string": "The file ends inside a text. It was cut short, or a closing quote is missing",
    "Invalid control character": "A text lacks its closing quote, or holds a line break or a tab",
    "Invalid \\": _BACKSLASH,
}
_BETWEEN_VALUES = {
    "Illegal trailing comma": _SPARE_COMMA,
    "Expecting property name": "A field's name, in double quotes, should come next",
    "Expecting ':'": "A colon should follow the field's name",
    "Expecting ','": "A comma or the right closing bracket should come next",
    "Expecting value": "A value should come next: a number such as 0.5, text in double quotes, a list or an object",
    "Extra data": "More follows the study's closing bracket. There may be a bracket too many, or a second study",
}
"""These two are by the start of the parser's own message."""


class _Fields(list[tuple[str, Any]]):
    """A JSON object's names and values as they were written, with any repeats."""


def parse_json(text: str | bytes) -> Any:
    """Return the data in JSON text. Raises StudyError for a fault, and for a field that is given twice."""
    try:
        written = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text, object_pairs_hook=_Fields)
        return _with_dicts(written, "")
    except json.JSONDecodeError as error:
        raise StudyError(_explanation(error)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        wrong_encoding = f"Line {line} has a letter that cannot be read. Save the file as UTF-8."
        raise StudyError(wrong_encoding if error.object.lstrip().startswith(b"{") else _NOT_A_STUDY) from None
    except RecursionError:
        raise StudyError("This is not a study file: it has hundreds of brackets inside one another.") from None
    except StudyError:
        raise
    except ValueError:
        raise StudyError("This is not a study file: it has a number with thousands of digits.") from None


def _with_dicts(value: Any, path: str) -> Any:
    """Return the value at `path` with each object as a dict."""
    if isinstance(value, _Fields):
        if len(dict(value)) < len(value):
            twice = repeated([name for name, _ in value])
            raise StudyError(f"The field {shown(twice)} is given twice in {path.removeprefix('.') or 'the study'}.")
        return {name: _with_dicts(item, f"{path}.{name}") for name, item in value}
    if isinstance(value, list):
        return [_with_dicts(item, f"{path}[{index}]") for index, item in enumerate(value)]
    return value


def _explanation(error: json.JSONDecodeError) -> str:
    text = error.doc
    if not text.strip():
        return "This file is empty."
    if not text.lstrip().startswith(("{", "[", "/")):
        return _NOT_A_STUDY
    position, advice = _fault(error)
    line = text.count("\n", 0, position) + 1
    line_start = text.rfind("\n", 0, position) + 1
    before = text[line_start:position][-_QUOTED:].lstrip()
    after = text[position : position + _QUOTED].partition("\n")[0].rstrip()
    nearby = "".join(letter if letter.isprintable() else "·" for letter in before + after)
    return f"The file is broken at line {line}, character {position - line_start + 1}, near: {nearby}\n{advice}."


def _fault(error: json.JSONDecodeError) -> tuple[int, str]:
    """Return the position to mend, which may lie before the one at which the parser stopped, and what is wrong."""
    if advice := _advice_for(error, _IN_QUOTES):
        return error.pos, advice
    read, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if read.endswith(",") and rest.startswith(("}", "]", ",")):
        return len(read) - 1, _SPARE_COMMA
    for pattern, advice in _BY_TEXT.items():
        if re.match(pattern, rest):
            return error.pos if rest else len(read), advice
    advice = _advice_for(error, _BETWEEN_VALUES) or "This does not belong here"
    # A missing comma belongs at the end of the last value, which is often on the line above.
    return len(read) if error.msg.startswith("Expecting ','") else error.pos, advice


def _advice_for(error: json.JSONDecodeError, by_message: dict[str, str]) -> str | None:
    return next((advice for start, advice in by_message.items() if error.msg.startswith(start)), None)


MAX_FILE_BYTES = 400_000
_NUMBERS = re.compile(r"\[\n[-+\de.,\s]*\]")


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
        with open(text, "rb") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    data = dict(text) if isinstance(text, Mapping) else _parsed(text)
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise StudyError(
            f"version is {shown(version)}, so a newer Parity Lab saved this study. "
            f"Allowed: up to {FORMAT_VERSION}. Update Parity Lab to open it."
        )
    with explained():
        data = in_current_format(data)
        given = Study.model_validate(with_preset_spelled_out(data))
        # The steady course with its constants given as null has no trend and no doubt.
        is_exact = given.baseline.course == "steady" and dict(data["baseline"]).get("course_constants", True) is None
        baseline = holding_today(given.baseline) if is_exact else on_its_course(given.baseline)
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


def _parsed(text: str | bytes) -> Any:
    if len(text) > MAX_FILE_BYTES:
        raise StudyError(f"A study file may hold {MAX_FILE_BYTES // 1000} kB, and this one is larger.")
    if isinstance(text, str) and text.endswith(".json"):
        raise StudyError("This is a file's name, not its text. To read the file, give it as a pathlib.Path.")
    return parse_json(text)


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
