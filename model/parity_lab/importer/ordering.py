"""Proposing an order for the levels, entry level first."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from parity_lab.importer.cells import words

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


class LevelOrder(NamedTuple):
    names: list[str]
    basis: str
    by_size: bool = False
    settled: bool = True


def order(
    sizes: Mapping[str, float], listed: bool, pay: Mapping[str, float] | None = None, pay_is: str = ""
) -> LevelOrder:
    """`listed` says that the file's own order may mean something, and `pay` is any figure that rises with the level."""
    names = list(sizes)
    paid = sorted(names, key=lambda name: pay[name]) if pay and set(names) <= set(pay) else []
    if pay and paid and pay[paid[-1]] <= 1.05 * pay[paid[0]]:  # too alike to tell anything
        paid = []
    if numbered := _by_number(names):
        return _numbered(numbered, [sizes[name] for name in numbered], paid, pay_is)
    if paid:
        titles = [rank for name in paid if (rank := title_rank(name)) is not None]
        return LevelOrder(
            paid[::-1] if len(titles) > 2 and _rising(titles[::-1]) else paid, pay_is
        )  # grade 1 can be the top

    ranks = [title_rank(name) for name in names]
    known = [rank for rank in ranks if rank is not None]
    counts = list(sizes.values())
    lettered = _are_lettered(names)
    if lettered and not listed:
        names.sort(key=words.key)
        counts = [sizes[name] for name in names]
    listed = lettered or (listed and (len(names) < 3 or names != sorted(names, key=str.casefold)))
    if listed and len(known) > 1 and (_rising(known) or _rising(known[::-1])):
        return LevelOrder(names if known[0] < known[-1] else names[::-1], "their titles and the file's order")
    tapering = len(names) > 2 and (_rising(counts) or _rising(counts[::-1]))
    if len(known) == len(names) and not (listed and tapering):
        return LevelOrder(sorted(names, key=lambda name: (title_rank(name), -sizes[name])), "their titles")
    if listed:
        basis = "their letters" if lettered else "the file's order"
        return LevelOrder(names[::-1], f"{basis}, reversed", True) if _top_first(counts) else LevelOrder(names, basis)

    names.sort(key=lambda name: -sizes[name])
    known = [rank for name in names if (rank := title_rank(name)) is not None]
    clear = all(sizes[upper] < 0.9 * sizes[lower] for lower, upper in pairwise(names))
    return LevelOrder(names, "their size, largest first", True, clear and known == sorted(known))


def _numbered(names: list[str], sizes: Sequence[float], paid: Sequence[str], pay_is: str) -> LevelOrder:
    """Numbers count upwards, unless pay says otherwise or the ladder would stand on a point."""
    if paid and paid.index(names[0]) > paid.index(names[-1]):
        return LevelOrder(names[::-1], f"their numbers and {pay_is}")
    if not paid and len(names) > 2 and _top_first(sizes) and sizes[-1] >= 4 * sizes[0]:
        basis = "their numbers, taking the lowest for the top since it is the smallest"
        return LevelOrder(names[::-1], basis, by_size=True, settled=sizes[-1] >= 10 * sizes[0])
    return LevelOrder(names, "their numbers")


def are_titles(values: Sequence[str]) -> bool:
    """Whether these are mostly job titles of different ranks."""
    ranks = [rank for value in values[:60] if (rank := title_rank(value)) is not None]
    return len(set(ranks)) > 1 and 2 * len(ranks) > len(values[:60])


def are_coded(values: Sequence[str]) -> bool:
    """Whether these are mostly codes, such as L3, Band B or SEO."""
    coded = [v for v in values[:60] if _number(v) or _are_lettered([v]) or (v.isupper() and len(v) < 6)]
    return 2 * len(coded) > len(values[:60])


def _rising(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _top_first(sizes: Sequence[float]) -> bool:
    return _rising(sizes) or (sizes[0] == min(sizes) and sizes[-1] >= 4 * sizes[0] and sizes[-1] > sizes[1])


def _are_lettered(names: Sequence[str]) -> bool:
    """Names such as Band A and Band B."""
    found = [words.tokens(name) for name in names]
    return len({tuple(tokens[:-1]) for tokens in found}) == 1 and all(
        tokens and len(tokens[-1]) == 1 for tokens in found
    )


def _by_number(names: Sequence[str]) -> list[str]:
    found = {name: number for name in names if (number := _number(name))}
    alike = len(found) == len(names) and len({before for before, _ in found.values()}) == 1
    return sorted(names, key=lambda name: (found[name], words.key(name))) if alike else []


def _number(name: str) -> tuple[str, int] | None:
    """What comes before a name's number, and the number: Grade 7, L3, 2 - Manager, Analyst II."""
    found = words.tokens(name)
    for i, token in enumerate(found):
        if token.isdecimal() or (token in _ROMAN and i == len(found) - 1):
            return " ".join(found[:i]), int(token) if token.isdecimal() else _ROMAN.index(token) + 1
    return None


def title_rank(name: str) -> float | None:
    found = words.tokens(name)
    text = " ".join(found)
    if "officer" in text and "chief" not in text:
        text = text.replace("executive", "")  # an executive officer is a junior civil servant
    matches = [rank for rank, titles in enumerate(_TITLES) if re.search(rf"\b({titles})\b", text)]
    return matches[-1] + (_MODIFIERS.get(found[0], 0) if len(found) > 1 else 0) if matches else None
