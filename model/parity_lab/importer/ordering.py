"""Propose an order for the levels, entry level first."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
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
_MOST_COMPARED = 60
BY_PAY = "their pay"


class Order(NamedTuple):
    names: list[str]
    basis: str
    proved: bool = False
    by_size: bool = False
    """Whether the order, or its direction, rests on nothing but the levels' sizes."""


def order(sizes: Mapping[str, float], listed: bool, ranks: Mapping[str, float] = {}, ranked_by: str = "") -> Order:
    """Return the likeliest order. Only pay proves one, where the levels' numbers, titles or sizes bear it out.

    `listed` says that the order of `sizes` is the file's own, and `ranks` is any figure that rises with the level.
    """
    names = list(sizes)
    numbered = _by_number(names)
    if set(names) <= set(ranks) and max(ranks[name] for name in names) > 1.05 * min(ranks[name] for name in names):
        return _by_rank(numbered or names, bool(numbered), sizes, ranks, ranked_by)
    if numbered:
        counts = [sizes[name] for name in numbered]
        factor = 2 if _rising(counts) else 10
        if len(names) > 2 and _top_first(counts) and counts[-1] >= factor * counts[0]:
            return Order(numbered[::-1], "their numbers, taking the lowest for the top as it is small", by_size=True)
        return Order(numbered, "their numbers")

    lettered = _are_lettered(names)
    if lettered and not listed:
        names.sort(key=words.key)
    counts = [sizes[name] for name in names]
    titles = _title_ranks(names)
    listed = lettered or (listed and (len(names) < 3 or names != sorted(names, key=str.casefold)))
    if listed and len(titles) > 1 and (_rising(titles) or _rising(titles[::-1])):
        return Order(names if _rising(titles) else names[::-1], "their titles and the file's order")
    tapering = len(names) > 2 and (_rising(counts) or _rising(counts[::-1]))
    if len(titles) == len(names) and not (listed and tapering):
        names.sort(key=lambda name: (title_rank(name), -sizes[name]))
        if len(names) < 4 or _taper([names[-1], *names[:-1]], sizes) < 1:  # or else one title misleads
            return Order(names, "their titles")
    elif listed:
        basis = "their letters" if lettered else "the file's order"
        return Order(names[::-1], f"{basis}, reversed", by_size=True) if _top_first(counts) else Order(names, basis)
    return Order(sorted(names, key=lambda name: -sizes[name]), "their size, largest first", by_size=True)


def _by_rank(
    names: list[str], are_numbered: bool, sizes: Mapping[str, float], ranks: Mapping[str, float], ranked_by: str
) -> Order:
    """Order the levels by pay or a column of grades. Numbered levels keep their sequence, and take its direction."""
    if are_numbered:
        names = names if ranks[names[0]] <= ranks[names[-1]] else names[::-1]
        is_clear = _taper(names[::-1], ranks) >= 0.8
        return Order(names, f"their numbers and {ranked_by}", proved=is_clear and ranked_by == BY_PAY)
    names = sorted(names, key=lambda name: ranks[name])
    titles = _title_ranks(names)
    if len(titles) > 2 and _rising(titles[::-1]):  # in a column of grades, 1 can be the top
        return Order(names[::-1], f"their titles and {ranked_by}")
    is_clear = all(ranks[upper] > 1.02 * ranks[lower] for lower, upper in pairwise(names))
    # Commission can put a sales force above its supervisors.
    is_borne_out = _taper(names[::-1], sizes) == 0 or (len(titles) == len(names) and _rising(titles))
    return Order(names, ranked_by, proved=is_clear and is_borne_out and ranked_by == BY_PAY)


def own_order(sizes: Mapping[str, float], proposed: Order) -> Order:
    """Return the order of a file in the product's own format, which stands unless names and sizes both deny it."""
    listed = list(sizes)
    denied = not proposed.by_size and _taper(proposed.names, sizes) > max(_taper(listed, sizes), 0.5)
    if denied and not (proposed.basis == "their numbers" and proposed.names == listed[::-1]):
        return proposed._replace(proved=False)
    return Order(listed, "the file's order, which their numbers and sizes deny" if denied else "the file", not denied)


def _taper(names: Sequence[str], sizes: Mapping[str, float]) -> float:
    """Return the share of pairs of levels in which the earlier is the larger: 1 for a pyramid."""
    pairs = list(combinations(names[:_MOST_COMPARED], 2))
    return sum(sizes[lower] > sizes[upper] for lower, upper in pairs) / max(len(pairs), 1)


def _title_ranks(names: Sequence[str]) -> list[float]:
    return [rank for name in names if (rank := title_rank(name)) is not None]


def are_titles(values: Sequence[str]) -> bool:
    """Return whether these are mostly job titles of different ranks."""
    ranks = _title_ranks(values[:_MOST_COMPARED])
    return len(set(ranks)) > 1 and 2 * len(ranks) > len(values[:_MOST_COMPARED])


def are_coded(values: Sequence[str]) -> bool:
    """Return whether these are mostly codes, such as L3, Band B or SEO."""
    coded = [v for v in values[:_MOST_COMPARED] if _number(v) or _are_lettered([v]) or (v.isupper() and len(v) < 6)]
    return 2 * len(coded) > len(values[:_MOST_COMPARED])


def _rising(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _top_first(sizes: Sequence[float]) -> bool:
    return _rising(sizes) or (sizes[0] == min(sizes) and sizes[-1] >= 4 * sizes[0] and sizes[-1] > sizes[1])


def _are_lettered(names: Sequence[str]) -> bool:
    """Return whether the names differ only in a last letter, as Band A and Band B do."""
    found = [words.tokens(name) for name in names]
    return len({tuple(tokens[:-1]) for tokens in found}) == 1 and all(
        tokens and len(tokens[-1]) == 1 for tokens in found
    )


def _by_number(names: Sequence[str]) -> list[str]:
    found = {name: number for name in names if (number := _number(name))}
    alike = len(found) == len(names) and len({before for before, _ in found.values()}) == 1
    return sorted(names, key=lambda name: (found[name], words.key(name))) if alike else []


def _number(name: str) -> tuple[str, int] | None:
    """Return what comes before a name's number, and the number: Grade 7, L3, 2 - Manager, Analyst II."""
    found = words.tokens(name)
    for i, token in enumerate(found):
        if token.isdecimal() or (token in _ROMAN and i == len(found) - 1):
            return " ".join(found[:i]), int(token) if token.isdecimal() else _ROMAN.index(token) + 1
    return None


def title_rank(name: str) -> float | None:
    """Return how senior a job title sounds, or None if it has no known word."""
    found = words.tokens(name)
    text = " ".join(found)
    if "officer" in text and "chief" not in text:
        text = text.replace("executive", "")  # an executive officer is a junior civil servant
    matches = [rank for rank, titles in enumerate(_TITLES) if re.search(rf"\b({titles})\b", text)]
    return matches[-1] + (_MODIFIERS.get(found[0], 0) if len(found) > 1 else 0) if matches else None
