"""Errors that name the field and what it allows, in a study file's terms or in a page's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import MAX_LEVELS
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import FORMAT_VERSION
from parity_lab.study.words import Groups, distinct, shown, upper_first

_MOST_LINES = 5
_SHAPES = {
    "model_type": "an object in braces",
    "param": "{param.allowed}",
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
        # A list whose items were refused is also reported as too short, which would mislead.
        faults = [fault for fault in error.errors() if fault["type"] != "too_short"] or error.errors()
        lines = distinct(_for_page(fault, groups) if groups else _for_file(fault) for fault in faults)
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more."]
        raise StudyError("\n".join(lines)) from None


def _for_file(fault: ErrorDetails) -> str:
    path = _path(fault)
    if fault["type"] == "value_error":
        text = f"{path}: {fault['ctx']['error']}.".removeprefix(": ")
        return text.replace("Allowed: ", "Allowed: preset, ") if path == "baseline" else text
    found = "missing" if fault["type"] == "missing" else shown(fault["input"])
    return f"{path or 'The study'} is {found}. Allowed: {_allowed(fault)}."


def _for_page(fault: ErrorDetails, groups: Groups) -> str:
    field = _path(fault).rpartition(".")[2].replace("interventions", "levers")
    if fault["type"] == "param":
        param = fault["ctx"]["param"]
        is_number = param.kind in ("whole", "number", "share")
        span = f"from {param.show(param.low)} to {param.show(param.high)}" if is_number else param.allowed
        return f"“{groups.fill(param.label)}” must be {span}."
    if fault["type"] != "value_error":
        return f"The {field or 'value'} may be {_allowed(fault)}."
    labels = {name: kind.title for name, kind in LEVERS.items()}
    labels |= {name: param.label for name, param in {**Lever.params(), **Assumptions.params(groups)}.items()}
    # Quoted text is the user's own, and stays as it is.
    words = re.sub(
        r'"[^"]*"|\w+_\w+',
        lambda found: f"“{labels[found[0]]}”" if found[0] in labels else found[0],
        str(fault["ctx"]["error"]).removeprefix("scenarios: "),
    )
    return upper_first(f"A name {words}." if field == "name" else f"{words}.")


def _path(fault: ErrorDetails) -> str:
    """Return where the fault lies, such as "baseline.levels[0].people", less the types that Pydantic tried there."""
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    return re.sub(r"^\.|\.(int|float|tuple)\b.*", "", path)


def _allowed(fault: ErrorDetails) -> str:
    shape = _EXPECTED.get(_path(fault)) or _SHAPES.get(fault["type"], "").format_map(fault.get("ctx", {}))
    return shape or fault["msg"].removeprefix("Input should be ")
