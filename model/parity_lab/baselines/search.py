"""Finding a name from a few words, in any order, or from its initials, despite a slip or a word too many."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

_IGNORED = {"the", "of", "and", "ltd", "limited", "plc", "llp"}
_EXACT, _BEGUN, _SLIP = 3, 2, 1  # what a word counts for
_ENOUGH = 0.4  # the part of a search that a name must have, with rare words counting for more


class Entry(NamedTuple):
    key: str
    name: str
    about: str
    weight: int
    """Of two that match equally well, the weightier comes first."""
    other_words: str = ""


def words_in(text: str) -> list[str]:
    """Return the words of a name in lower case, without accents, apostrophes and words such as "Ltd"."""
    plain = re.sub(
        r"['’\u0300-\u036f]|p\.l\.c|public limited company", "", unicodedata.normalize("NFKD", text.casefold())
    )
    found = re.findall(r"[^\W_]+", plain)
    return [word for word in found if word not in _IGNORED] or found


class Index:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._holders: dict[str, list[Entry]] = defaultdict(list)
        self._initials: dict[str, list[Entry]] = defaultdict(list)
        self._names: dict[Entry, set[str]] = {}
        for entry in entries:
            words = words_in(entry.name)
            self._names[entry] = set(words)
            if len(words) > 1:
                self._initials["".join(word[0] for word in words)].append(entry)
            for word in {*words, *words_in(entry.other_words)}:
                self._holders[word].append(entry)
        self._words = list(self._holders)

    def find(self, asked: str, most: int = 8) -> list[Entry]:
        """Return the entries that have most of what was asked for, the best first."""
        words = words_in(asked[:100])
        held: dict[Entry, float] = defaultdict(float)
        scores: dict[Entry, float] = defaultdict(float)
        whole = 0.0
        for word in set(words):
            alike = self._scores(word)
            whole += (rarity := math.log(1 + len(self._names) / (1 + len(alike))))
            for entry, score in alike.items():
                held[entry] += rarity * (0.6 if score == _SLIP else 1)
                scores[entry] += rarity * score
        joined = "".join(words)  # as in "easy jet" or "M&S"
        for entry in (*self._holders.get(joined, ()), *self._initials.get(joined, ())):
            held[entry], scores[entry] = whole, whole * _EXACT

        def rank(entry: Entry) -> tuple[float, bool, int, int, str]:
            return -round(scores[entry], 6), self._names[entry] != set(words), -entry.weight, len(entry.name), entry.key

        return sorted((entry for entry in held if held[entry] >= _ENOUGH * whole), key=rank)[:most]

    def _scores(self, word: str) -> dict[Entry, int]:
        slips = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=min((len(word) - 1) // 3, 2), limit=None
        )
        alike = {known: _SLIP for known, *_ in slips}
        alike |= {known: _BEGUN for known in self._words if known.startswith(word) and len(word) > 1}
        alike |= {word: _EXACT}
        best_last = sorted(alike, key=alike.__getitem__)
        return {entry: alike[known] for known in best_last for entry in self._holders.get(known, ())}
