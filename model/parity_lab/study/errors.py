"""Errors that name the field and what it allows, in a study file's terms or in a page's."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.params import Declared, Param
from parity_lab.study.study import FORMAT_VERSION, Study
from parity_lab.study.words import upper_first

_LISTS = {"scenarios": "The scenarios", "interventions": "A scenario's levers", "levels": "The levels"}
_SHAPES = {
    "model_type": "an object in braces",
    "model_attributes_type": "an object in braces",
    "tuple_type": "a list in square brackets",
    "string_type": "text in quotes",
}


class StudyError(ValueError):
    """Raised for a study, history, level, sweep path or file suffix that cannot be used. It is a ValueError.

    Its message names the cause, and is written to be shown to the person who gave the input.

    Example:
        >>> try:
        ...     read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"years": 0}})
        ... except StudyError as error:
        ...     reason = str(error)
    """


@contextmanager
def explained(groups: Groups | None = None) -> Iterator[None]:
    """Turn Pydantic's errors into a StudyError.

    With `groups`, the message uses the labels of a page. Without, it uses the field names of a file.
    """
    try:
        yield
    except ValidationError as error:
        root = next((kind for kind in _records(BaseModel) if kind.__name__ == error.title), Study)
        found = error.errors()
        # A list whose items were refused is also reported as too short, which would mislead.
        found = [item for item in found if item["type"] != "too_short"] or found
        lines = list(
            dict.fromkeys(_for_page(item, root, groups) if groups else _for_file(item, root) for item in found)
        )
        more = [f"And {len(lines) - 5} more."] if len(lines) > 5 else []
        raise StudyError("\n".join(lines[:5] + more)) from None


def shown(value: Any) -> str:
    """Return a refused value as short text for an error message."""
    if isinstance(value, dict) and value:
        return "an object"
    if isinstance(value, list | tuple) and (len(value) > 3 or any(isinstance(v, dict | list | tuple) for v in value)):
        return f"a list of {len(value)}"
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= 40 else text[:40] + "…"


def _records(parent: type[BaseModel]) -> Iterator[type[BaseModel]]:
    for kind in parent.__subclasses__():
        if kind.__module__.startswith("parity_lab."):
            yield kind
            yield from _records(kind)


def _record_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_record_in, get_args(annotation))), None)


def _follow(error: ErrorDetails, record: type[BaseModel]) -> tuple[str, type[BaseModel], str | None]:
    """Return the path of the refused value, the record that holds it, and its name if it is a parameter."""
    path, declared = "", None
    for step in error["loc"][:-1] if error["type"] == "extra_forbidden" else error["loc"]:
        if isinstance(step, int):
            path += f"[{step}]"
        elif step in LEVERS:
            record = LEVERS[step]
        elif declared is None and step in record.model_fields:
            path += f".{step}"
            declared = step if issubclass(record, Declared) and step in record.params() else None
            record = _record_in(record.model_fields[step].annotation) or record
    return path.removeprefix("."), record, declared


def _for_file(error: ErrorDetails, root: type[BaseModel]) -> str:
    kind, context = error["type"], error.get("ctx", {})
    path, record, declared = _follow(error, root)
    subject = path or "The study"
    if kind == "extra_forbidden":
        allowed = ["preset", *record.model_fields] if record is Institution else record.model_fields
        return f"{subject} has an unknown field {shown(error['loc'][-1])}. Allowed: {', '.join(allowed)}."
    if kind == "value_error":
        return f"{path}: {context['error']}." if path else f"{context['error']}."
    if kind.startswith("union_tag"):
        found = shown(context["tag"]) if "tag" in context else "missing"
        return f"{path}.type is {found}. Allowed: {', '.join(LEVERS)}."
    expected = record.params()[declared].allowed if declared and issubclass(record, Declared) else _shape(error, path)
    return f"{subject} is {'missing' if kind == 'missing' else shown(error['input'])}. Allowed: {expected}."


def _shape(error: ErrorDetails, path: str) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if path == "version":
        return " or ".join(str(version) for version in range(1, FORMAT_VERSION + 1))
    if kind == "too_long":
        return f"at most {context['max_length']} entries"
    if kind == "too_short":
        return f"at least {context['min_length']} entry"
    if kind == "missing":
        return {
            "baseline": 'an object such as {"preset": "tech_company"}',
            "baseline.levels": "a list of levels, or a preset in its place",
        }.get(path, _SHAPES["string_type"] if path.endswith("name") else "a value")
    return _SHAPES.get(kind, error["msg"].removeprefix("Input should be "))


def _for_page(error: ErrorDetails, root: type[BaseModel], groups: Groups) -> str:
    path, record, declared = _follow(error, root)
    params: dict[str, Param] = dict(record.params(groups)) if issubclass(record, Declared) else {}
    if declared:
        param = params[declared]
        span = f"from {param.show(param.low)} to {param.show(param.high)}"
        return f"“{param.label}” must be {span if param.kind in ('whole', 'number', 'share') else param.allowed}."
    if error["type"] != "value_error":
        return f"{_LISTS.get(path.rpartition('.')[2], 'This')} may be {_shape(error, path)}."
    labels = {name: param.label for kind in LEVERS.values() for name, param in kind.params(groups).items()}
    labels |= {name: param.label for name, param in params.items()} | {
        name: kind.title for name, kind in LEVERS.items()
    }
    # Quoted text is the user's own, and stays as it is.
    words = re.sub(
        r'"[^"]*"|\w+_\w+',
        lambda found: f"“{labels[found[0]]}”" if found[0] in labels else found[0],
        str(error.get("ctx", {})["error"]).removeprefix("scenarios: "),
    )
    return upper_first(f"A name {words}." if path.endswith("name") else f"{words}.")
