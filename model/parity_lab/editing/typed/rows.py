"""A typed table: a row for each level, with its name first."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from parity_lab.baselines.courses import with_groups
from parity_lab.baselines.history import with_benchmark_of
from parity_lab.baselines.pooled_pay import with_small_pay_pooled
from parity_lab.baselines.presets import EDITED, OWN_NAME, PRESETS, Preset, preset, preset_of
from parity_lab.importer.cells import DASH, NumberKind, numbers
from parity_lab.importer.suggest import words
from parity_lab.study.course import Origin
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution, Level
from parity_lab.study.params import NAME_LENGTH

TypedRows = list[list[str | None]]
"""Numbers are held as text: a grid's own parser would turn a pasted 15% into 0.15, and 1.900 into 1."""


class Typed(NamedTuple):
    institution: Institution
    notes: list[str]


def column(rows: TypedRows, at: int, label: str, kind: NumberKind = "count") -> list[float | None]:
    """Return a typed column's numbers, parsed as a file's would be, with None for a blank."""
    cells = pl.Series([row[at] for row in rows], dtype=pl.String).str.strip_chars().replace("", None)
    values = numbers(cells, kind, label)
    if kind == "count":
        values = values.set(cells.str.contains(DASH).fill_null(False), 0)
    for number, (cell, value) in enumerate(zip(cells, values, strict=True), 1):
        if cell and (value is None or (kind == "count" and value % 1)):
            needed = "a whole number" if kind == "count" else "a number"
            raise StudyError(f'Row {number}: {label} is "{cell[:40]}". It needs {needed}, 0 or more.')
    return values.to_list()


def pairs(rows: TypedRows, at: int, labels: Sequence[str]) -> list[tuple[int, int]] | None:
    """Return two neighbouring columns of counts as pairs, or None if both are blank."""
    first, second = (column(rows, at + i, labels[i]) for i in range(2))
    if all(value is None for value in first + second):
        return None
    for number, pair in enumerate(zip(first, second, strict=True), 1):
        if None in pair:
            raise StudyError(
                f"Row {number}: {labels[pair.index(None)]} needs a whole number. Write 0 if there are none."
            )
    return [(int(a or 0), int(b or 0)) for a, b in zip(first, second, strict=True)]


def example_of(institution: Institution) -> Preset | None:
    """Return the preset whose headcounts the institution still has, even if renamed or given other rates."""
    own = [(level.name, level.people) for level in institution.levels]
    alike = (p for p in PRESETS.values() if own == [(level.name, level.people) for level in p.institution.levels])
    return preset(key) if (key := preset_of(institution)) else next(alike, None)


def made_own(institution: Institution) -> Institution:
    """Return the institution with "(edited)" after its name if it is a preset, so that it cannot pass for one."""
    if preset_of(institution) is None:
        return institution
    return institution.replace(name=institution.name[: NAME_LENGTH - len(EDITED)].strip() + EDITED)


def with_group_names(institution: Institution, names: Sequence[str]) -> Institution:
    """Return the institution with its groups renamed. A proposed benchmark follows, unless they are only translated."""
    renamed = with_groups(made_own(institution), names)
    translated = not renamed.groups.are_genders and all(map((words.WOMEN | words.MEN).make_up, names))
    return renamed if translated else with_benchmark_of(institution, renamed)


def own_name(institution: Institution) -> str:
    """Return the name to give newly entered figures: the user's own, if they have set one."""
    return OWN_NAME if preset_of(institution) or institution.name.endswith(EDITED) else institution.name


def given_rates(institution: Institution) -> dict[str, dict[str, Any]]:
    """Return the rates and growth that the user typed, by level. Those that came with a preset are left out."""
    example = example_of(institution)
    found = {}
    for i, level in enumerate(institution.levels):
        fields = [name for name, origin in level.origins if origin.how == "given"] + (
            ["growth"] if level.growth else []
        )
        theirs = [
            name
            for name in fields
            if not example or getattr(level, name) != getattr(example.institution.levels[i], name)
        ]
        if theirs:
            found[level.name] = {name: getattr(level, name) for name in theirs}
    return found


def with_given(level: Level, given: Mapping[str, Any]) -> Level:
    """Return the level with these rates and growth, with the rates marked as given by the user."""
    rates = {name: value for name, value in given.items() if name != "growth"}
    return level.rated(Origin(), **rates).replace(growth=given.get("growth", level.growth))


MEDIAN_LEFT_OUT = (
    "The median pay gap and the quartiles were left out, as they came from each person's pay in the earlier figures. "
    "The mean gap now comes from the levels' means. Undo brings them back."
)


def pooled(institution: Institution, notes: list[str]) -> Institution:
    """Return the institution without the pay of fewer than five people, and note the levels whose pay that moved."""
    safe = with_small_pay_pooled(institution)
    moved = [i for i, level in enumerate(safe.levels) if level.pay != institution.levels[i].pay]
    if moved and safe.has_pay:
        notes.append(
            f"Pay at {safe.name_levels(moved)} was pooled, as a study never holds that of fewer than five people."
        )
    elif moved:
        notes.append("Pay was left out, as each group has fewer than five people.")
    return safe
