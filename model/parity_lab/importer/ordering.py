"""Proposing an order for the levels, entry level first."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from parity_lab.importer import words

# Lowest first. A name takes the rank of the last line that it matches.
_TITLES = (
    "interns?|trainees?|apprentices?|praktikant(en)?|stagiaires?|becarios?",
    "entry|graduates?|juniors?|assistants?|administrative|clerks?",
    "staff|analysts?|employees?|mitarbeiter|sachbearbeiter|employes?|empleados?|postdocs?|ic",
    "associates?|professionals?|specialists?|consultants?|mid|lecturers?",
    "seniors?",
    "leads?|leaders?|supervisors?|teamleiter|teamleitung",
    "managers?|management|cadres?|gerentes?|abteilungsleiter|abteilungsleitung",
    "heads?|principals?|readers?",
    "directors?|direktor(en)?|directeurs?|directores|bereichsleiter",
    "vps?|vice president|professors?|professoren",
    "svps?|evps?|partners?",
    "executives?|execs?|c suite|c level|chief|ceo|board|vorstand|geschaftsfuhrung|dirigeants?|direction|directivos?",
)
_MODIFIERS = {"assistant": -0.4, "junior": -0.4, "associate": -0.2, "deputy": -0.2, "senior": 0.3, "sr": 0.3}
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]


def order(sizes: Mapping[str, float], listed: bool) -> tuple[list[str], str]:
    """The levels in order, and what that order rests on. `listed` says that the file's own order may mean something."""
    names = list(sizes)
    numbers = [_number(name) for name in names]
    if None not in numbers and len({found[0] for found in numbers if found}) == 1:
        names.sort(key=lambda name: _number(name) or ("", 0))
        if len(names) > 2 and _rising([sizes[name] for name in names]):
            return names[::-1], "their numbers, taking the lowest for the top since it is the smallest"
        return names, "their numbers"

    ranks = [_rank(name) for name in names]
    known = [rank for rank in ranks if rank is not None]
    counts = list(sizes.values())
    listed = listed and (len(names) < 3 or names != sorted(names, key=str.casefold) or _number_like(names))
    agreed = len(known) > 1 and (_rising(known) or _rising(known[::-1]))
    if listed and agreed:
        return names if known[0] < known[-1] else names[::-1], "their titles and the file's order"
    tapering = len(names) > 2 and (_rising(counts) or _rising(counts[::-1]))
    if len(known) == len(names) and not (listed and tapering):
        return sorted(names, key=lambda name: (_rank(name), -sizes[name])), "their titles"
    if listed:
        top_first = _rising(counts) or (counts[0] == min(counts) and counts[-1] >= 4 * counts[0])
        return (names[::-1], "the file's order, reversed") if top_first else (names, "the file's order")
    return sorted(names, key=lambda name: -sizes[name]), "their size, largest first"


def _rising(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _number_like(names: Sequence[str]) -> bool:
    """Names such as Band A and Band B are in order when they are alphabetical."""
    return len({tuple(words.tokens(name)[:-1]) for name in names}) == 1 and all(
        len("".join(words.tokens(name)[-1:])) == 1 for name in names
    )


def _number(name: str) -> tuple[str, int] | None:
    """What comes before a name's number, and the number: Grade 7, L3, 2 - Manager, Analyst II."""
    found = words.tokens(name)
    for i, token in enumerate(found):
        if token.isdecimal() or (token in _ROMAN and i == len(found) - 1):
            return " ".join(found[:i]), int(token) if token.isdecimal() else _ROMAN.index(token) + 1
    return None


def _rank(name: str) -> float | None:
    found = words.tokens(name)
    text = " ".join(found)
    if "officer" in text and "chief" not in text:
        text = text.replace("executive", "")  # an executive officer is a junior civil servant
    matches = [rank for rank, titles in enumerate(_TITLES) if re.search(rf"\b({titles})\b", text)]
    return matches[-1] + (_MODIFIERS.get(found[0], 0) if len(found) > 1 else 0) if matches else None
