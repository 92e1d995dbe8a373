"""The importer's result: women, men and others at each level, and notes on everything that was left out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer import overlap, rows, words
from parity_lab.importer.layout import SHAPES, Layout, propose
from parity_lab.importer.ordering import order
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.table import Table, find_table
from parity_lab.importer.words import Gender
from parity_lab.study.institution import MAX_LEVELS

_PICK = "--levels A,B,C"


class Count(NamedTuple):
    """A level. A count that the file hides is None, and `gap` says where."""

    name: str
    women: int | None
    men: int | None
    other: int | None
    gap: str = ""
    doubt: str = ""
    """Why this may not be a level at all."""

    @property
    def size(self) -> int:
        return (self.women or 0) + (self.men or 0)


class Headcounts(NamedTuple):
    levels: list[Count]
    notes: list[str]
    ordered_by: str


def usable_sheets(sheets: Mapping[str, pl.DataFrame]) -> list[str]:
    """The sheets that look like headcounts by level, judging by their first rows."""

    def usable(sheet: pl.DataFrame) -> bool:
        try:
            propose(find_table(sheet.head(200))).check()
        except ImportProblem:
            return False
        return True

    return list(sheets) if len(sheets) == 1 else [name for name in list(sheets)[:200] if usable(sheets[name])]


def count(
    table: Table, layout: Layout, where: Mapping[str, Sequence[str]], genders: Mapping[str, Gender]
) -> Headcounts:
    layout.check()
    notes = ["Columns read: " + ", ".join(f'{role} "{layout.columns[role]}"' for role in SHAPES[layout.shape]) + "."]
    table = rows.without_furniture(table, layout, notes)
    before, table = table.cells.height, rows.filtered(table, where)
    if where:
        notes.append(f"The filter kept {table.cells.height:,} of {before:,} rows.")
    overlap.check_periods(table, layout, [table.column(name) for name in where], notes)

    lines = rows.count_lines(table, layout, genders, notes)
    if layout.shape != "people":
        blank = lines.filter(pl.col("cell").is_null().all().over("at" if layout.shape != "long" else "level"))
        if len(headings := blank["level"].drop_nulls().unique(maintain_order=True)):
            notes.append(f"Left out, as they have no counts: {quoted(headings)}.")
        lines = lines.filter(~pl.col("at").is_in(blank["at"].to_list()))
    only_totals = lines.filter((pl.col("gender") == "total").all().over("level"))["level"].drop_nulls().unique()
    if unsplit := [name for name in only_totals.sort() if not words.is_total(name)]:
        notes.append(f"Left out, as they are not split by gender: {quoted(unsplit)}.")
    lines = lines.filter(pl.col("gender") != "total")
    if layout.shape != "people":
        lines = overlap.without_overlap(lines, table, layout, notes)
    if (lines["count"] % 1 != 0).any():
        notes.append("Some counts are not whole, as with full-time equivalents. Each level's sum was rounded.")
    if layout.shape in ("people", "long") and len(kinds := lines.filter(gender="other")["kind"].unique().sort()):
        notes.append(f"Read as other or undeclared genders: {quoted(kind or '(blank)' for kind in kinds)}.")

    levels = _real_levels(_sum_up(lines, table), layout.shape != "people", notes)
    if one_sided := [level.name for level in levels if 0 in (level.women, level.men)]:
        notes.append(f"Only one gender was found at {quoted(one_sided)}. Check for a misspelt level or a missing row.")
    if not levels:
        raise ImportProblem("No level with women or men was found in these columns.", "--level COL")
    names, basis = order({level.name: level.size for level in levels}, layout.shape != "people")
    by_name = {level.name: level for level in levels}
    return Headcounts([by_name[name] for name in names], list(dict.fromkeys(notes)), basis)


def _sum_up(lines: pl.DataFrame, table: Table) -> list[Count]:
    hidden = pl.col("count").is_null()
    summed = lines.group_by("level", maintain_order=True).agg(
        *(
            pl.when(~hidden.filter(gender=gender).any()).then(pl.col("count").filter(gender=gender).sum()).alias(gender)
            for gender in ("women", "men", "other")
        ),
        pl.col("at", "cell").filter(hidden).first(),
    )
    levels = []
    for name, *counts, at, cell in summed.rows():
        holds = f'holds "{cell[:40]}", which is not a count' if cell else "has a blank count"
        gap = "" if at is None else f"Row {table.row_numbers[at]} {holds}"
        women, men, other = (None if value is None else int(value + 0.5) for value in counts)
        levels.append(Count(name or "", women, men, other, gap))
    return levels


def _people(levels: Iterable[Count]) -> str:
    women, men, other = (
        f"{sum(n or 0 for n in column):,}" + " or more" * (None in column)
        for column in zip(*(c[1:4] for c in levels), strict=True)
    )
    return f"{women} women, {men} men" + f", {other} other" * (other != "0")


def _real_levels(found: list[Count], listed: bool, notes: list[str]) -> list[Count]:
    """Set aside totals, people without a level and levels without women or men, and say so."""
    sums = overlap.subtotals({c.name: (c.women or 0, c.men or 0) for c in found[:200]}) if listed else []
    largest = max((c.size for c in found), default=0)

    def is_total(level: Count) -> bool:
        adds_up = level.name in sums
        hinted = listed and words.is_total(level.name) and (adds_up or level.size == largest)
        return words.is_plainly_total(level.name) or hinted or (adds_up and not level.name)

    if totals := [c for c in found if is_total(c)]:
        notes.append(f"Left out as totals: {quoted(c.name or '(blank)' for c in totals)}.")
    found = [c for c in found if not is_total(c)]
    if unplaced := [c for c in found if words.is_not_given(c.name)]:
        names = quoted(c.name or "(blank)" for c in unplaced)
        notes.append(f"Outside the model, as they have no level ({names}): {_people(unplaced)}.")
    if empty := [c for c in found if not words.is_not_given(c.name) and c.women == c.men == 0]:
        notes.append(f"Left out, as they have no women or men: {quoted(c.name for c in empty)} ({_people(empty)}).")

    levels = []
    for level in found:
        if words.is_not_given(level.name) or level.women == level.men == 0:
            continue
        if level.name in sums or (listed and words.is_total(level.name)):
            doubt = f'"{level.name}" may be a total of other levels.'
            notes.append(doubt)
            # Small or round numbers can add up by chance.
            chance = level.size < 50 or (level.women or 0) % 5 == (level.men or 0) % 5 == 0
            level = level._replace(doubt=doubt if words.is_total(level.name) or not chance else "")
        levels.append(level)
    return levels


def select(found: Headcounts, wanted: Sequence[str] | None) -> Headcounts:
    """The levels asked for, in that order, or else all of them. Raises unless they make a usable ladder."""
    notes, levels = list(found.notes), found.levels
    names = [level.name for level in levels]
    if wanted is None:
        if len(levels) > MAX_LEVELS or any(level.doubt for level in levels):
            why = f"There are {len(levels):,} levels, and the model takes {MAX_LEVELS}."
            why = why if len(levels) > MAX_LEVELS else next(level.doubt for level in levels if level.doubt)
            raise ImportProblem(f"{why} Choose the levels, entry level first, from {quoted(names, 40)}.", _PICK)
        notes.append(f"Levels were put in order by {found.ordered_by}. Check that the entry level comes first.")
    else:
        by_key = {words.key(level.name): level for level in levels}
        if unknown := [name for name in wanted if words.key(name) not in by_key]:
            raise ImportProblem(f'There is no level "{unknown[0]}". The levels are {quoted(names, 40)}.', _PICK)
        levels = [by_key[words.key(name)] for name in wanted]
        if len(set(levels)) < len(levels) or not 0 < len(levels) <= MAX_LEVELS:
            raise ImportProblem(f"Name 1 to {MAX_LEVELS} levels, each once.", _PICK)
        if dropped := [level.name for level in found.levels if level not in levels]:
            notes.append(f"Left out, as they were not chosen: {quoted(dropped)}.")
    for level in levels:
        if level.women is None or level.men is None:
            raise ImportProblem(
                f'{level.gap}, so level "{level.name}" is not known. A suppressed or blank cell is not taken for 0: '
                "put in a number, or leave the level out.",
                _PICK,
            )
    return Headcounts(levels, notes + others_note(levels), found.ordered_by)


def others_note(levels: Sequence[Count]) -> list[str]:
    hidden = " or more" * any(level.other is None for level in levels)
    others = sum(level.other or 0 for level in levels)
    return [f"Outside the model, as of other or undeclared genders: {others:,}{hidden}."] if others or hidden else []


def merged(levels: Iterable[Count]) -> list[Count]:
    """Add up the levels that share a name, in the place of the first. A sum with an unknown part is unknown."""
    by_key: dict[str, Count] = {}
    for level in levels:
        if first := by_key.get(words.key(level.name)):
            women, men, other = (
                None if a is None or b is None else a + b for a, b in zip(first[1:4], level[1:4], strict=True)
            )
            level = Count(first.name, women, men, other, first.gap or level.gap)
        by_key[words.key(level.name)] = level
    return list(by_key.values())
