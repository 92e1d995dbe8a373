"""The two groups: which column holds them, and what each of its values means."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.problems import ImportProblem, Question, quoted

GENDERS = ("women", "men")
FIRST, SECOND, OTHER, TOTAL = range(4)
"""The sides that a value can be on. OTHER is in neither group, and TOTAL counts everyone."""

_MAX_VALUES = 200


class GroupColumn(NamedTuple):
    names: tuple[str, str]
    sides: dict[str, int]
    """The side of each value."""

    def of(self, cells: pl.Series) -> pl.Series:
        return cells.replace_strict(self.sides, default=OTHER, return_dtype=pl.Int8).fill_null(OTHER)


def group_columns(sample: pl.DataFrame, told: Mapping[str, Sequence[str]] | None = None) -> list[str]:
    """The columns that could hold the groups: those with the values that the user named, or else with genders."""
    few = [cells for cells in sample if cells.n_unique() <= _MAX_VALUES]
    wanted = {words.key(value) for values in (told or {}).values() for value in values}
    holding = [cells.name for cells in few if wanted and wanted <= set(map(words.key, distinct(cells)))]
    if told and not set(told) <= set(GENDERS):
        return holding

    def gendered(cells: pl.Series) -> bool:
        known = [value for value in distinct(cells)[:30] if words.is_woman_or_man(value)]
        return bool(known) and 2 * int(cells.is_in(known).sum()) >= cells.count()

    named = [
        c.name
        for c in sample
        if words.GENDER.occur_in(c.name) and sum(0 < len(v or "") < 30 for v in c.to_list()) > len(c) / 2
    ]
    by_values = [cells.name for cells in few if gendered(cells)]
    found = [name for name in named if name in by_values] or named or by_values or holding
    return [name for name in found if words.GENDER.make_up(name)] or found


def read_groups(cells: pl.Series, told: Mapping[str, Sequence[str]], totals: Collection[str] = ()) -> GroupColumn:
    """`cells` has one spelling for each value, and `totals` are the values that equal the sum of the rest."""
    values = distinct(cells)
    if len(values) > _MAX_VALUES:
        raise ImportProblem(f'Column "{cells.name}" has too many different values to be groups.', "--gender COL")
    spelling = {words.key(value): value for value in values}
    if absent := [value for chosen in told.values() for value in chosen if words.key(value) not in spelling]:
        raise ImportProblem(f'Column "{cells.name}" has no value {quoted(absent)}. It holds {quoted(values, 20)}.')
    are_genders = set(told) <= set(GENDERS)
    names = GENDERS if are_genders else tuple(told)
    given = {spelling[words.key(value)]: names.index(name) for name, chosen in told.items() for value in chosen}
    if len(names) > 2 or len(given) < len({(name, words.key(v)) for name, chosen in told.items() for v in chosen}):
        raise ImportProblem("Name two groups at most, and put each value in one of them.")

    sides = _meanings(values)
    if not are_genders:
        sides = {v: side if side == TOTAL else OTHER if words.is_not_given(v) else None for v, side in sides.items()}
    sides |= {value: TOTAL for value in totals if sides[value] not in (FIRST, SECOND)} | given
    unclear = [value for value, side in sides.items() if side is None]
    if len(names) == 1:
        names += (unclear[0] if len(unclear) == 1 else "Others",)
        return GroupColumn(
            (names[0], names[1]), {value: SECOND if side is None else side for value, side in sides.items()}
        )
    # A rare value beside clear women and men is somebody of another gender.
    rare = {FIRST, SECOND} <= set(sides.values()) and 3 * int(cells.is_in(unclear).sum()) <= cells.count()
    has_m = "m" in map(words.key, unclear)
    if unclear and len(told) < 2 and (has_m or not rare):
        hint = " M can mean Male or Mujer." if has_m else ""
        message = f'Column "{cells.name}" holds {quoted(values)}. Which two groups should be compared?{hint}'
        flags = "--women-value VALUE --men-value VALUE, or for other groups --group NAME=A,B --group NAME=C"
        raise Question("groups", message, flags, values, cells.name)
    return GroupColumn((names[0], names[1]), {value: OTHER if side is None else side for value, side in sides.items()})


def _meanings(values: Iterable[str]) -> dict[str, int | None]:
    """The side of each value in a gender column, or None where that is not certain."""
    plain = {value: " ".join(words.tokens(value)) for value in values}
    seen = set(plain.values())
    # M is Male beside F or W, but Mujer beside H (hombre) or V (varón).
    beside_women = any(word in ("f", "w") or word in words.WOMEN for word in seen)
    m_is_male = beside_women and not seen & {"h", "v", "hombre", "hombres", "varon"}

    def meaning(value: str, word: str) -> int | None:
        if words.WOMEN.make_up(value, words.STAFF) or word in ("f", "w"):
            return FIRST
        if words.MEN.make_up(value, words.STAFF) or word == "h" or (word == "m" and m_is_male):
            return SECOND
        if (
            words.is_total(value)
            or word in ("persons", "t")
            or (words.WOMEN.occur_in(value) and words.MEN.occur_in(value))
        ):
            return TOTAL
        other = word in ("x", "d", "u", "o") or words.OTHER.occur_in(value) or words.is_not_given(value)
        return OTHER if other else None

    return {value: meaning(value, word) for value, word in plain.items()}


def others_note(groups: GroupColumn) -> list[str]:
    others = [value for value, side in groups.sides.items() if side == OTHER]
    return [f"Read as neither {groups.names[0]} nor {groups.names[1]}: {quoted(others)}."] if others else []
