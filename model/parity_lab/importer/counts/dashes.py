"""Find what a dash means in a table of counts, from the text above and below it."""

import re

from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record

_LEGEND = re.compile(r"""(?:^|[:;,.]\s)[-–—]\s*[=:]|:\s[-–—]\s|["'“„«‘(\[]\s?[-–—]\s?["'”“»’)\]]""")
_MENTION = re.compile(r"(?:^|\s)[-–—](?:[\s.,]|$)|\b(?:dash|hyphen|strich|tiret|gui[oó]n)", re.IGNORECASE)
_NOBODY = Words("nil zero none nobody nichts null keine neant aucun* cero nulo ningun* 0")
_HIDDEN = Words("suppress* confiden* withheld disclos* fewer less geheim* weniger unterdruckt secret* moins menos")


def dash_meaning(text: str, record: Record) -> str | None:
    """Return "zero" or "unknown" if the user or the table's notes say which, or else None.

    A note that explains the dash as anything but nobody makes it unknown, whatever its language.
    """
    if record.choices.dash:
        return record.choices.dash
    for clause in re.split(r"[\n;]", text):
        is_legend = bool(_LEGEND.search(clause.strip()))
        if is_legend or _MENTION.search(clause):
            if _NOBODY.occur_in(clause):
                return "zero"
            if is_legend or _HIDDEN.occur_in(clause) or re.search(r"< ?\d", clause):
                return "unknown"
    return None
