"""Proposing which columns hold what. Where two readings are possible, the proposal is left open."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import polars as pl

from parity_lab.importer import numbers, words
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.table import Table

Shape = Literal["people", "long", "wide", "percent"]
SHAPES: dict[Shape, tuple[str, ...]] = {
    "people": ("level", "gender"),
    "long": ("level", "gender", "count"),
    "wide": ("level", "women", "men"),
    "percent": ("level", "total", "percent"),
}
ROLES = {
    "level": "the level",
    "gender": "gender",
    "count": "the number of people",
    "women": "the number of women",
    "men": "the number of men",
    "total": "the total headcount",
    "percent": "the percentage of women",
}
_SAMPLE = 2000
_DATE = re.compile(r"(FY ?|Q[1-4][ -]?)?(19|20)\d\d([-/ ]?(Q[1-4]|\d\d).*)?|\d\d?[./]\d\d?[./](19|20)?\d\d|FY ?\d\d")


@dataclass(frozen=True)
class Layout:
    shape: Shape
    columns: Mapping[str, str]
    """The column for each role that is settled."""
    candidates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that each open role might be."""

    def check(self) -> None:
        for role in SHAPES[self.shape]:
            if role not in self.columns:
                flags = "--women COL --men COL" if role in ("women", "men") else f"--{role} COL"
                flags += {"count": ' (or --count "" for a row per person)', "gender": ", or --women COL --men COL"}.get(
                    role, ""
                )
                options = f" It could be {quoted(found, 20)}." if (found := self.candidates.get(role)) else ""
                raise ImportProblem(f"Which column holds {ROLES[role]}?{options}", flags)
        used = [self.columns[role] for role in SHAPES[self.shape]]
        if len(set(used)) < len(used):
            raise ImportProblem(f'Column "{max(used, key=used.count)}" is chosen for two things.')


def is_period(cells: pl.Series, by_values: bool) -> bool:
    if words.only(cells.name, words.PERIOD, words.PERIOD_FILLER):
        return True
    values = cells.drop_nulls().unique()
    return by_values and 0 < len(values) <= 200 and all(_DATE.fullmatch(value) for value in values)


def propose(table: Table, given: Mapping[str, str] | None = None) -> Layout:
    """A layout that keeps the columns `given` by role. A count of "" means a row per person."""
    chosen = {role: table.column(name) for role, name in (given or {}).items() if name}
    sample = table.cells.head(_SAMPLE)
    numeric = [c.name for c in sample if c.name not in chosen.values() and _is_numeric(c)]
    options: dict[str, list[str]] = {role: [name] for role, name in chosen.items()}
    genders = options.get("gender") or _gender_columns(sample)
    women, men = _gender_counts(sample, numeric)
    shares = [c for c in numeric if words.header_gender(c) == "women" and _holds_percents(sample[c])]

    shape: Shape
    told_long = bool(chosen.keys() & {"gender", "count"})
    if chosen.keys() & {"women", "men"} or (women and men and not told_long and "percent" not in chosen):
        shape, options = "wide", {"women": women, "men": men} | options
    elif "percent" in chosen or (shares and not genders and not told_long):
        totals = [c for c in numeric if words.has(c, words.COUNT | words.TOTAL) and not words.header_gender(c)]
        shape, options = "percent", {"percent": shares, "total": totals} | options
    else:
        shape, options = "people", {"gender": genders} | options

    taken = {name for names in options.values() for name in names}
    options.setdefault("level", _level_columns([c for c in sample if c.name not in taken], numeric))
    if shape == "people" and (given or {}).get("count") != "":
        spare = [name for name in numeric if name not in {*taken, *options["level"]}]
        counts, sure = (options["count"], True) if "count" in options else _count_columns(sample, spare, options)
        if counts:
            layout = _settled("long", options | {"count": counts}, table)
            if sure:
                return layout
            settled = {role: name for role, name in layout.columns.items() if role != "count"}
            return replace(layout, columns=settled, candidates={**layout.candidates, "count": counts})
    return _settled(shape, options, table)


def _settled(shape: Shape, options: Mapping[str, Sequence[str]], table: Table) -> Layout:
    roles = SHAPES[shape]
    return Layout(
        shape,
        {role: options[role][0] for role in roles if len(options[role]) == 1},
        {role: options[role] or table.cells.columns for role in roles if len(options[role]) != 1},
    )


def _is_numeric(cells: pl.Series) -> bool:
    """A column plainly named as a count is one whatever it holds, so that bad cells are reported, not ignored."""
    plain = words.key(cells.name) in ("count", "headcount", "anzahl", "women", "men")
    return plain or numbers.mostly_numbers(cells)


def _holds_percents(cells: pl.Series) -> bool:
    return words.is_percent(cells.name) or bool(cells.str.ends_with("%").any())


def _gender_columns(sample: pl.DataFrame) -> list[str]:
    def gendered(cells: pl.Series) -> bool:
        values = cells.drop_nulls().str.to_lowercase()
        if values.n_unique() > 30:
            return False
        known = [value for value in values.unique() if words.is_woman_or_man(value)]
        return 2 * int(values.is_in(known).sum()) >= len(values) > 0

    named = [
        c.name
        for c in sample
        if words.has(c.name, words.GENDER_HEADER) and c.str.len_chars().fill_null(0).lt(30).sum() > len(c) / 2
    ]
    by_values = [c.name for c in sample if gendered(c)]
    found = [name for name in named if name in by_values] or named or by_values
    return [name for name in found if len(words.tokens(name)) == 1 and name in named] or found


def _gender_counts(sample: pl.DataFrame, numeric: Sequence[str]) -> tuple[list[str], list[str]]:
    counts = [c for c in numeric if not _holds_percents(sample[c]) and not words.has(c, words.NOT_A_COUNT)]
    women, men = ([c for c in counts if words.header_gender(c) == gender] for gender in ("women", "men"))
    if {"m", "h"} <= {words.key(name) for name in men}:  # Mujeres and Hombres, or is M for men?
        return men, men
    return _broadest(women), _broadest(men)


def _broadest(headers: list[str]) -> list[str]:
    """The header that all the others qualify, as "Women" is by "Women, part-time". A year is no such qualifier."""
    found = {header: set(words.tokens(header)) for header in headers}
    broad = [h for h in headers if all(found[h] < found[other] for other in headers if other != h)]
    return broad if broad and not any(re.search(r"\d", h) for h in headers if h not in broad) else headers


def _level_columns(columns: Sequence[pl.Series], numeric: Sequence[str]) -> list[str]:
    possible = [c for c in columns if not words.has(c.name, words.NOT_A_COUNT - {"pay", "salary"})]
    named = [c.name for c in possible if words.has(c.name, words.LEVEL_HEADER) and not words.has(c.name, words.COUNT)]
    if named:
        return [name for name in named if words.tokens(name) in (["level"], ["job", "level"])] or named
    text = [c for c in possible if c.name not in numeric and not is_period(c, True) and c.null_count() < len(c)]
    if weak := [c.name for c in text if words.has(c.name, words.WEAK_LEVEL_HEADER)]:
        return weak
    return [c.name for c in text if c.n_unique() > 1] or [c.name for c in text]


def _count_columns(
    sample: pl.DataFrame, spare: Sequence[str], options: Mapping[str, Sequence[str]]
) -> tuple[list[str], bool]:
    """The columns that might count people, and whether the file is certainly one of counts."""

    def serial(name: str) -> bool:
        values = sample[name].cast(pl.Int64, strict=False).drop_nulls()
        return len(values) > 3 and bool((values.diff().drop_nulls() == 1).all())

    if any(words.is_identifier(name) for name in sample.columns):
        return [], False
    spare = [
        name
        for name in spare
        if not (_holds_percents(sample[name]) or words.has(name, words.NOT_A_COUNT) or is_period(sample[name], False))
        and not serial(name)
    ]
    if named := [name for name in spare if words.only(name, words.COUNT, words.COUNT_FILLER)]:
        return named, True
    spare = [name for name in spare if not is_period(sample[name], True)]
    if len(options["level"]) != 1 or len(options["gender"]) != 1:
        return spare if sample.width <= 4 else [], False
    pair = list(dict.fromkeys([*options["level"], *options["gender"]]))
    rows = sample.drop_nulls(pair)
    if not rows.select(pair).is_duplicated().any():
        return spare, True
    # In a table of counts, the other columns tell the rows apart without any one of them naming each row.
    labels = rows.drop(spare)
    names_rows = any(column.n_unique() > 0.9 * rows.height for column in labels)
    return [] if names_rows or labels.is_duplicated().any() else spare, False
