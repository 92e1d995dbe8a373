"""Find what a dash means in a table of counts, from the text above and below it."""

import re

from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record

_EXPLAINED = re.compile(
    r"""(?:^|[:,.]\s)[-–—]\s*[=:]|:\s[-–—]\s|\w [-–—]\.?$|["'“„«‘(\[]\s?[-–—]\s?["'”“»’)\]]"""
    r"|\b(?:dash|dashes|hyphen|strich|tiret|gui[oó]n)\b",
    re.IGNORECASE,
)
_MENTIONED = re.compile(r"(?:^|\s)[-–—]\s")
_FEW = re.compile(r"(?:<|than|under|below|als|unter|de|à) ?\d\d?\b")
_NOBODY = Words("nil zero none nobody nichts null keine neant aucun* cero nulo ningun* 0")
_HIDDEN = Words(
    "suppress* confidentiality confidentialite confidencialidad withheld disclosure geheim* unterdruckt secret secreto"
)


def dash_meaning(text: str, has_other_marks: bool, record: Record) -> str | None:
    """Return "zero" or "unknown" if the user or the table's notes say which, or else None.

    A note that explains the dash as anything but nobody makes it unknown, whatever its language. So does a note of
    suppression, in a table that has no other mark for it.
    """
    if record.choices.dash:
        return record.choices.dash
    for clause in map(str.strip, re.split(r"[\n;]", text)):
        is_explained = bool(_EXPLAINED.search(clause))
        if (is_explained or _MENTIONED.search(clause)) and _NOBODY.occur_in(clause):
            return "zero"
        if is_explained or (_MENTIONED.search(clause) and (_HIDDEN.occur_in(clause) or _FEW.search(clause))):
            return "unknown"
    return "unknown" if any(map(_HIDDEN.occur_in, text.splitlines())) and not has_other_marks else None
