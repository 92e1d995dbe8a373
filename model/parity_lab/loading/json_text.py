"""Parsing a study file's JSON, with errors that say where the fault is and how to mend it."""

import json
import re
from typing import Any

from parity_lab.study.errors import StudyError, shown
from parity_lab.study.params import repeated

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
