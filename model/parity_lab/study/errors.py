"""Errors that name the field and what it allows, in a study file's terms or in a page's."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from parity_lab.study.groups import GENDERS, Groups
from parity_lab.study.institution import MAX_LEVELS, Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import Declared, Param
from parity_lab.study.study import FORMAT_VERSION, Study
from parity_lab.study.words import upper_first

_MOST_LINES = 5
_SHAPES = {
    "model_type": "an object in braces",
    "model_attributes_type": "an object in braces",
    "tuple_type": "a list in square brackets",
    "string_type": "text in quotes",
    "too_long": "at most {max_length} entries",
    "too_short": "at least {min_length} entry",
    "missing": "a value",
}
"""What is allowed, by the type of Pydantic's error. For the other types, its own message is plain enough."""
_EXPECTED = {
    "version": f"1 to {FORMAT_VERSION}",
    "baseline": 'an object such as {"preset": "tech_company"}',
    "baseline.levels": f"a list of 1 to {MAX_LEVELS} levels, or a preset in its place",
}
"""What is allowed, for the fields that every study needs."""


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
        root = next((kind for kind in _records(Declared) if kind.__name__ == error.title), Study)
        # A list whose items were refused is also reported as too short, which would mislead.
        found = [item for item in error.errors() if item["type"] != "too_short"] or error.errors()
        faults = [_located(item, root, groups or GENDERS) for item in found]
        lines = list(dict.fromkeys(fault.for_page(groups) if groups else fault.for_file() for fault in faults))
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more."]
        raise StudyError("\n".join(lines)) from None


def shown(value: Any) -> str:
    """Return a refused value as short text for an error message."""
    if isinstance(value, dict) and value:
        return "an object"
    if isinstance(value, list | tuple) and (len(value) > 3 or any(isinstance(v, dict | list | tuple) for v in value)):
        return f"a list of {len(value)}"
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= 40 else text[:40] + "…"


class _Fault(NamedTuple):
    """One of Pydantic's errors, and where in a study it lies."""

    error: ErrorDetails
    path: str
    record: type[Declared]
    """The record that holds the refused value."""
    param: Param | None

    @property
    def allowed(self) -> str:
        if self.param:
            return self.param.allowed
        if self.path in _EXPECTED:
            return _EXPECTED[self.path]
        shape = _SHAPES.get(self.error["type"], "").format_map(self.error.get("ctx", {}))
        return shape or self.error["msg"].removeprefix("Input should be ")

    def for_file(self) -> str:
        error, path, record, _ = self
        kind, context, subject = error["type"], error.get("ctx", {}), path or "The study"
        if kind == "extra_forbidden":
            allowed = ["preset", *record.model_fields] if record is Institution else record.model_fields
            return f"{subject} has an unknown field {shown(error['loc'][-1])}. Allowed: {', '.join(allowed)}."
        if kind == "value_error":
            return f"{path}: {context['error']}.".removeprefix(": ")
        if kind.startswith("union_tag"):
            found = shown(context["tag"]) if "tag" in context else "missing"
            return f"{path}.type is {found}. Allowed: {', '.join(LEVERS)}."
        return f"{subject} is {'missing' if kind == 'missing' else shown(error['input'])}. Allowed: {self.allowed}."

    def for_page(self, groups: Groups) -> str:
        error, path, record, param = self
        if param:
            span = f"from {param.show(param.low)} to {param.show(param.high)}" if param.is_number else param.allowed
            return f"“{param.label}” must be {span}."
        if error["type"] != "value_error":
            field = path.rpartition(".")[2].replace("interventions", "levers")
            return f"The {field or 'value'} may be {self.allowed}."
        labels = {name: kind.title for name, kind in LEVERS.items()}
        labels |= {name: own.label for kind in (Lever, record) for name, own in kind.params(groups).items()}
        # Quoted text is the user's own, and stays as it is.
        words = re.sub(
            r'"[^"]*"|\w+_\w+',
            lambda found: f"“{labels[found[0]]}”" if found[0] in labels else found[0],
            str(error["ctx"]["error"]).removeprefix("scenarios: "),
        )
        return upper_first(f"A name {words}." if path.endswith("name") else f"{words}.")


def _located(error: ErrorDetails, record: type[Declared], groups: Groups) -> _Fault:
    """Follow an error's location down from the record that was validated."""
    path, param = "", None
    for step in error["loc"][:-1] if error["type"] == "extra_forbidden" else error["loc"]:
        if isinstance(step, int):
            path += f"[{step}]"
        elif step in LEVERS:
            record = LEVERS[step]
        elif param is None and step in record.model_fields:
            path += f".{step}"
            param = record.params(groups).get(step)
            record = _record_in(record.model_fields[step].annotation) or record
    return _Fault(error, path.removeprefix("."), record, param)


def _records(parent: type[Declared]) -> Iterator[type[Declared]]:
    for kind in parent.__subclasses__():
        yield kind
        yield from _records(kind)


def _record_in(annotation: Any) -> type[Declared] | None:
    if isinstance(annotation, type) and issubclass(annotation, Declared):
        return annotation
    return next(filter(None, map(_record_in, get_args(annotation))), None)
