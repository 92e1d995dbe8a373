"""From a long table of counts to lines: for each figure its year, level, group and measure."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from parity_lab.importer import pay
from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, labels
from parity_lab.importer.choices import Choices, which_column, which_rows
from parity_lab.importer.counts.measures import measure_of
from parity_lab.importer.counts.scale import stated_unit
from parity_lab.importer.counts.unpivot import Long, names_a_headcount, unpivot
from parity_lab.importer.groups import group_columns
from parity_lab.importer.level_column import level_column
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import PLACE, Table


class CountLines(NamedTuple):
    frame: pl.DataFrame
    """year, level, kind (the group as written), measure, value, column, cell, place, and the breakdowns."""
    breakdowns: dict[str, str]
    """The user's name for each further column of the frame."""
    heading: str
    columns: dict[str, str]
    filtered: list[str]


def read_lines(table: Table, choices: Choices, notes: list[str]) -> CountLines:
    long = unpivot(table, choices, _group_column(table, choices))
    long = long.keep(long.labels.matching({n: values for n, values in choices.where.items() if not table.find(n)}))
    notes += long.labels.notes
    filtered = [name for wanted in choices.where for name in long.labels.find(wanted)]
    dated = _period_columns(long, choices)
    level = _level_column(long, choices, [long.group, *dated])
    long = _without_empty_rows(long, level, notes)
    ends = periods.period_ends(long.labels, dated, filtered)
    kept = periods.one_a_year(ends, notes)
    within_years = ends.filter(~kept).count() > 0
    long, ends = long.keep(kept), ends.filter(kept)

    spare = [cells for cells in long.labels.cells if cells.name not in (level, long.group, *dated)]
    spare = [labels(cells) if cells.n_unique() <= MAX_LABELS else cells for cells in spare]
    frame = long.figures.with_columns(
        year=ends.dt.year().cast(pl.Int64),
        level=labels(long.labels.cells[level]).fill_null(""),
        kind=labels(long.labels.cells[long.group]).fill_null(""),
        measure=_measures(spare, long.heading, filtered, len(ends)),
        place=long.labels.origins.select(PLACE).to_series(),
        **{f"by {i}": cells.fill_null("") for i, cells in enumerate(spare)},
    )
    if within_years and frame["measure"].is_in(["hires", "leavers", "promotions"]).any() and choices.history:
        raise ImportProblem(
            f'Column "{ends.name}" has flows for parts of a year. Add them up for each whole year first.'
        )
    frame = _with_values(frame.filter(pl.col("measure") != "other"), stated_unit(table) or choices.unit, notes)
    columns = {"level": level, "gender": long.group} | ({"year": ends.name} if ends.name else {})
    return CountLines(frame, {f"by {i}": cells.name for i, cells in enumerate(spare)}, long.heading, columns, filtered)


def _group_column(table: Table, choices: Choices) -> str | None:
    """None if the groups are in the headings."""
    given = {role for role, name in choices.columns.items() if name}
    if given & {"women", "men"} and given & {"gender", "count", "total", "percent"}:
        raise ImportProblem("--women and --men name columns of counts, so they go with --level alone.")
    if "gender" in given:
        return table.column(choices.columns["gender"])
    if given & {"women", "men", "percent"}:
        return None
    sample = table.sample
    found = group_columns(sample, choices.groups)
    headed = {words.gender_in(cells.name) for cells in sample if numbers.mostly_numbers(cells)}
    if {"women", "men"} <= headed and not choices.groups:
        return None
    if not found and not any(headed) and not choices.groups:
        found = [name for name in sample.columns if words.key(name) == "group"]
    if len(found) > 1 or (not found and "count" in given):
        raise which_column("gender", found or sample.columns)
    return found[0] if found else None


def _period_columns(long: Long, choices: Choices) -> list[str]:
    if (given := choices.columns.get("year")) is not None:
        return [long.labels.column(given)] if given else []
    sample = long.labels.sample.drop(
        long.heading, long.group, *long.labels.find(choices.columns.get("level", "")), strict=False
    )
    named = periods.period_columns(sample)
    return [cells.name for cells in sample if cells.name in named or periods.holds_periods(cells)]


def _level_column(long: Long, choices: Choices, taken: Collection[str]) -> str:
    if given := choices.columns.get("level"):
        if (name := long.labels.column(given)) in taken:
            raise ImportProblem(f'Column "{name}" is chosen for two things.')
        return name
    headings = [h for h in distinct(long.labels.cells[long.heading]) if not (measure_of(h) or words.PART.occur_in(h))]
    varied = len(headings) > 1 and not all(map(names_a_headcount, headings))
    if varied and long.labels.cells.width == len(taken) + 1:
        return long.heading
    hidden = [] if varied else [long.heading]
    return level_column([cells for cells in long.labels.sample if cells.name not in (*taken, *hidden)])


def _without_empty_rows(long: Long, level: str, notes: list[str]) -> Long:
    """A level with no figure at all is a heading, or a remark."""
    rows = long.figures.with_columns(level=long.labels.cells[level])
    of_units = pl.col("level").is_null() & ~pl.col("cell").str.contains(r"[\d\[*]").fill_null(False)
    empty = rows.select(pl.col("cell").is_null().all().over("level") | of_units).to_series()
    if names := distinct(rows["level"].filter(empty)):
        notes.append(f"Left out, as they have no counts: {quoted(names)}.")
    if empty.all():
        raise ImportProblem("No rows of data were found in these columns.")
    return long.keep(~empty)


def _measures(spare: list[pl.Series], heading: str, filtered: Collection[str], height: int) -> pl.Series:
    """A figure is a headcount unless its heading or one of its labels says otherwise."""
    found = pl.repeat("headcount", height, eager=True)
    for cells in spare:
        values = distinct(cells)
        if len(values) > 60 or words.PART.occur_in(cells.name) or (cells.name in filtered and len(values) == 1):
            continue
        said = {value: measure_of(value) for value in values}
        if not any(said.values()):
            continue
        unsaid = [value for value, measure in said.items() if measure is None]
        parts = all(words.PART.occur_in(v) or words.is_total(v) or words.ACTIVE.occur_in(v) or not v for v in unsaid)
        if cells.name not in (heading, *filtered):
            if "headcount" in said.values():
                said |= dict.fromkeys(unsaid, "other")
            elif len(unsaid) > 1 and not parts:
                raise which_rows(cells.name, values, "holds different measures, which must not be added up")
        own = cells.replace_strict(said, default=None, return_dtype=pl.String)
        found = found.zip_with(own.is_null() | (own == "headcount").fill_null(True), own)
    return found


def _with_values(frame: pl.DataFrame, unit: int | None, notes: list[str]) -> pl.DataFrame:
    """Each column of the file has its own way of writing numbers."""
    values = pl.repeat(None, frame.height, dtype=pl.Float64, eager=True)
    for (column, measure), own in frame.with_row_index("at").group_by("column", "measure", maintain_order=True):
        cells = own["cell"].alias(str(column))
        if measure == "pay":
            values[own["at"]] = pay.yearly(cells, notes)
        else:
            kind: numbers.NumberKind = "fraction" if measure == "percent" or (unit or 1) > 1 else "count"
            values[own["at"]] = numbers.parse(cells, notes, kind)
    return frame.with_columns(value=values)
