"""Finding a name from a few words, in any order, and despite a slip or a missing "Ltd"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

_IGNORED = {"the", "of", "and", "ltd", "limited", "plc", "llp"}
_EXACT, _BEGUN, _SLIP = 3, 2, 1  # what a word counts for


class Entry(NamedTuple):
    key: str
    name: str
    about: str
    weight: int
    """Of two that match equally well, the weightier comes first."""
    other_words: str = ""


def words_in(text: str) -> list[str]:
    """Return the words of a name in lower case, without accents, apostrophes and words such as "Ltd"."""
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    found = re.findall(r"[^\W_]+", plain)
    return [word for word in found if word not in _IGNORED] or found


class Index:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._holders: dict[str, list[Entry]] = defaultdict(list)
        self._names: dict[Entry, set[str]] = {}
        for entry in entries:
            self._names[entry] = set(words_in(entry.name))
            for word in self._names[entry].union(words_in(entry.other_words)):
                self._holders[word].append(entry)
        self._words = list(self._holders)

    def find(self, asked: str, most: int = 8) -> list[Entry]:
        """Return the entries that have every word that was asked for, the best first."""
        words = set(words_in(asked[:100]))
        scores = [self._scores(word) for word in words]

        def rank(entry: Entry) -> tuple[int, int, int, str]:
            score = sum(own[entry] for own in scores) + (self._names[entry] == words)
            return -score, -entry.weight, len(entry.name), entry.key

        return sorted(set.intersection(*map(set, scores)), key=rank)[:most] if scores else []

    def _scores(self, word: str) -> dict[Entry, int]:
        slips = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=min((len(word) - 1) // 3, 2), limit=None
        )
        alike = {known: _SLIP for known, *_ in slips}
        alike |= {known: _BEGUN for known in self._words if known.startswith(word) and len(word) > 1}
        alike |= {word: _EXACT}
        best_last = sorted(alike, key=alike.__getitem__)
        return {entry: alike[known] for known in best_last for entry in self._holders.get(known, ())}
