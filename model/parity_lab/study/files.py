"""Reading and writing study files, with errors that name the field and what it allows."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution, Level
from parity_lab.study.levers import INTERVENTIONS
from parity_lab.study.params import Declared, repeated
from parity_lab.study.study import FORMAT_VERSION, Scenario, Study
from parity_lab.version import MODEL_VERSION

MAX_FILE_BYTES = 100_000

_RECORDS: dict[str, type[Declared]] = {
    "baseline": Institution,
    "levels": Level,
    "assumptions": Assumptions,
    "scenarios": Scenario,
    **INTERVENTIONS,
}
_SHAPES = {
    "model_type": "an object in braces",
    "model_attributes_type": "an object in braces",
    "tuple_type": "a list in square brackets",
    "string_type": "text in quotes",
}


class StudyError(ValueError):
    """A study that cannot be used. The message is written for the person who gave it."""


def read_study(text: str | bytes) -> Study:
    """Parse and validate a study file's JSON, or raise StudyError."""
    if len(text) > MAX_FILE_BYTES:
        raise StudyError(f"A study file may hold {MAX_FILE_BYTES // 1000} kB, and this one is larger.")
    try:
        data = json.loads(
            text.removeprefix("\ufeff") if isinstance(text, str) else text, object_pairs_hook=_without_repeats
        )
    except json.JSONDecodeError as error:
        raise StudyError(f"This is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}.") from None
    except StudyError:
        raise
    except (ValueError, RecursionError):
        raise StudyError("This is not a study file: it should be JSON text, saved as UTF-8.") from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT_VERSION:
        raise StudyError(
            f"version is {_shown(version)}, so a newer Parity Lab saved this study. "
            f"Allowed: {FORMAT_VERSION}. Update Parity Lab to open it."
        )
    with explained():
        return Study.model_validate(data)


def write_study(study: Study, *, compact: bool = False) -> str:
    """The study as JSON with every value spelled out, so that no later default can alter it."""
    return study.model_copy(update={"model_version": MODEL_VERSION}).model_dump_json(indent=None if compact else 2)


def version_notice(study: Study) -> str | None:
    if study.model_version == MODEL_VERSION:
        return None
    return (
        f"This study was saved with version {study.model_version} of the model. It is shown with "
        f"version {MODEL_VERSION}, whose numbers differ."
    )


@contextmanager
def explained() -> Iterator[None]:
    """Turn Pydantic's errors into a StudyError."""
    try:
        yield
    except ValidationError as error:
        root = next((kind for kind in _RECORDS.values() if kind.__name__ == error.title), Study)
        found = error.errors()
        # A list whose items were refused is also reported as too short, which would mislead.
        found = [item for item in found if item["type"] != "too_short"] or found
        lines = list(dict.fromkeys(_explain(item, root) for item in found))
        more = [f"And {len(lines) - 5} more."] if len(lines) > 5 else []
        raise StudyError("\n".join(lines[:5] + more)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise StudyError(f"The field {_shown(repeated([key for key, _ in pairs]))} is given twice.")
    return fields


def _shown(value: Any) -> str:
    if isinstance(value, dict | list | tuple) and len(value) > 0:
        return "an object" if isinstance(value, dict) else f"a list of {len(value)}"
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= 40 else text[:40] + "…"


def _explain(error: ErrorDetails, record: type[Declared]) -> str:
    kind, context = error["type"], error.get("ctx", {})
    path, param = "", None
    steps = error["loc"][:-1] if kind == "extra_forbidden" else error["loc"]
    for step in steps:
        if isinstance(step, int):
            path += f"[{step}]"
        elif step in INTERVENTIONS:
            record = INTERVENTIONS[step]
        elif param is None:
            path += f".{step}"
            param = record.params().get(step)
            record = _RECORDS.get(step, record)
    path = path.removeprefix(".")
    subject = path or "The study"

    if kind == "extra_forbidden":
        allowed = ["preset"] * (record is Institution) + list(record.model_fields)
        return f"{subject} has an unknown field {_shown(error['loc'][-1])}. Allowed: {', '.join(allowed)}."
    if kind == "value_error":
        return f"{path}: {context['error']}." if path else f"{context['error']}."
    if kind.startswith("union_tag"):
        found = _shown(context["tag"]) if "tag" in context else "missing"
        return f"{path}.type is {found}. Allowed: {', '.join(INTERVENTIONS)}."
    found = "missing" if kind == "missing" else _shown(error["input"])
    if param:
        expected = param.allowed
    elif path == "version":
        expected = str(FORMAT_VERSION)
    elif kind == "too_long":
        expected = f"at most {context['max_length']} entries"
    elif kind == "too_short":
        expected = f"at least {context['min_length']} entry"
    elif kind == "missing":
        expected = {
            "baseline": 'an object such as {"preset": "tech_company"}',
            "baseline.levels": "a list of levels, or a preset in its place",
        }.get(path, _SHAPES["string_type"])
    else:
        expected = _SHAPES.get(kind, error["msg"])
    return f"{subject} is {found}. Allowed: {expected}."
