"""An institution and the parts that it is split into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.institution import Institution


@dataclass(frozen=True, eq=False)
class Partition:
    """An institution and its parts.

    Each part has the whole's levels, by name and in order, except those at which it has nobody.

    It is hashed by identity, so that figures can be cached on it cheaply.
    """

    by: str
    """What tells the parts apart, such as "Division"."""
    whole: Institution
    parts: Mapping[str, Institution]
    of_peers: bool = False
    """Whether the parts are separate organisations, and the whole is only their sum."""

    def levels_of(self, part: Institution, levels: range) -> list[int]:
        """Return the part's own indexes for these levels of the whole."""
        names = {self.whole.levels[level].name for level in levels}
        return [index for index, name in enumerate(part.level_names) if name in names]

    def people(self, part: Institution, levels: range) -> Array:
        """Return the part's headcount of each group at these levels of the whole."""
        return pooled([level.people for level in part.levels], self.levels_of(part, levels))

    def matching(self, part: Institution) -> Institution:
        """Return the part with the whole's benchmark and, if it has any of them, the whole's senior levels."""
        senior = self.levels_of(part, range(self.whole.first_senior, len(self.whole.levels)))
        senior_from = part.levels[senior[0]].name if senior else part.senior_from
        return part.replace(benchmark=self.whole.benchmark, senior_from=senior_from)

    def senior_level(self, baseline: Institution) -> str:
        """Return the name of the lowest senior level: the whole's, unless the reader chose another on `baseline`."""
        chosen = baseline if baseline.first_senior != self.matching(baseline).first_senior else self.whole
        return chosen.levels[chosen.first_senior].name

    def name_of(self, institution: Institution) -> str | None:
        """Return the name of the part that the institution is, or None if it is none of them."""
        alike = [name for name, part in self.parts.items() if same_staff(part, institution)]
        named = [name for name in alike if self.parts[name].name == institution.name]
        return next(iter(named or alike), None)

    def is_whole(self, institution: Institution) -> bool:
        return same_staff(self.whole, institution)

    def holds(self, institution: Institution) -> bool:
        """Return whether the institution is the whole or one of the parts."""
        return self.is_whole(institution) or self.name_of(institution) is not None


def pooled(people: Sequence[tuple[int, int]], levels: list[int]) -> Array:
    """Return each group's sum over some levels of a table that has a pair for each level."""
    total: Array = np.array(people)[levels].sum(axis=0)
    return total


def same_staff(one: Institution, other: Institution) -> bool:
    """Return whether these are the same people, whatever their name, rates, course, benchmark and senior levels."""

    def staff(institution: Institution) -> object:
        return institution.groups, [(level.name, level.people) for level in institution.levels]

    return staff(one) == staff(other)
