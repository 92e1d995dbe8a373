"""Reading and writing study files."""

import logging
import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

from parity_lab.fitting.courses import UNUSED_COURSE, holding_today, on_its_course, usual_drift
from parity_lab.loading.json_text import parse_json
from parity_lab.loading.migration import in_current_format
from parity_lab.loading.presets import with_preset_spelled_out
from parity_lab.saving import save
from parity_lab.study.errors import StudyError, explained, shown
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import FORMAT_VERSION, Study
from parity_lab.version import MODEL_VERSION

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
