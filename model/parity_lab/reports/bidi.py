"""Keeping a right-to-left name from turning round the numbers and names beside it."""

import re
from collections.abc import Iterable

ISOLATES = "\u2068", "\u2069"
OFFICE_MARKS = "\u200e", "\u200e"
"""Left-to-right marks do the same in an English sentence, and are older than isolates, which Office may not know."""

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_PHRASE = rf"{_LETTER}(?:[\d \u200c\u200d-]*{_LETTER})*"
_RIGHT_TO_LEFT = re.compile(_LETTER)


def isolated(text: str, names: Iterable[str] = (), marks: tuple[str, str] = ISOLATES) -> str:
    """Return the text with each right-to-left phrase between direction marks. Any of `names` is kept whole."""
    if not _RIGHT_TO_LEFT.search(text):
        return text
    whole = sorted((name for name in names if _RIGHT_TO_LEFT.search(name)), key=len, reverse=True)
    if text in whole or re.fullmatch(_PHRASE, text):
        return text if marks == OFFICE_MARKS else text.join(marks)
    return re.sub("|".join([*map(re.escape, whole), _PHRASE]), lambda found: found[0].join(marks), text)
