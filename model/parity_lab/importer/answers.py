"""The answers to those questions that take one of a list, in the same form as the answers to a guess."""

from collections.abc import Sequence

from parity_lab.importer.decisions import Answer, answer
from parity_lab.importer.problems import Question

_UNITS = {"1000": "They are in thousands", "1": "They are people, or full-time equivalents"}
_NO_COLUMN = {"count": "None: each row is one person"} | dict.fromkeys(("year", "id", "exit-date", "pay"), "None")


def listed_answers(question: Question, columns: Sequence[str]) -> tuple[Answer, ...]:
    """Return every answer to a question on the sheet, a column, the dates or the unit. `columns` are the table's."""
    match question.topic:
        case "sheet":
            return tuple(answer(name, sheet=name) for name in question.options)
        case "column":
            labels = {name: name for name in [*question.options, *columns]}
            if question.subject in _NO_COLUMN:
                labels[""] = _NO_COLUMN[question.subject]
            option = question.subject.replace("-", "_")
            return tuple(Answer(label, {option: name}) for name, label in labels.items())
        case "dates":
            return answer("03/04 is 3 April", dates="day-first"), answer("03/04 is March 4", dates="month-first")
        case "bad_dates":
            keep = answer("Keep them, with no date", bad_dates="blank")
            return answer("Go on without these rows", bad_dates="skip"), keep
        case "unit":
            return tuple(answer(_UNITS[unit], unit=int(unit)) for unit in question.options)
    raise ValueError(f"A question on {question.topic} has no list of answers.")
