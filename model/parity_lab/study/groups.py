"""The two groups that a study follows, and what to call them."""

from typing import NamedTuple

from parity_lab.study.words import upper_first

FIRST, SECOND = BOTH = (0, 1)
"""Positions on the group axis. The first group is the one whose share is followed."""

_ONE = {"women": "a woman", "men": "a man"}


class Groups(NamedTuple):
    first: str
    second: str

    @property
    def are_genders(self) -> bool:
        return {name.lower() for name in self} == set(_ONE)

    @property
    def women(self) -> int | None:
        """The index of women among the two groups, or None unless the groups are women and men."""
        return [name.lower() for name in self].index("women") if self.are_genders else None

    def people(self, group: int = FIRST) -> str:
        """Return the group's name as a plural for mid-sentence: "women", or "White British staff"."""
        name = self[group]
        if name.lower() in _ONE:
            return name.lower()
        return name if name.lower().endswith(("s", "staff", "people", "men")) else f"{name} staff"

    def one(self, group: int = FIRST) -> str:
        """Return one member of the group for mid-sentence: "a woman", or "one of the White British staff"."""
        return _ONE.get(self[group].lower(), f"one of the {self.people(group)}")

    def heading(self, group: int = FIRST) -> str:
        return upper_first(self[group])

    def fill(self, text: str) -> str:
        """Put the groups' names for {first}, {second}, {First} and {Second}."""
        first, second = self.people(FIRST), self.people(SECOND)
        return text.format(first=first, second=second, First=upper_first(first), Second=upper_first(second))


GENDERS = Groups("women", "men")
