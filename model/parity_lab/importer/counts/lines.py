"""From a long table of counts to lines: for each figure its year, level, group and measure."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct, labels
from parity_lab.importer.choices import Choices
from parity_lab.importer.counts.dashes import dash_meaning
from parity_lab.importer.counts.headings import is_doubtful_flow, measure_of, names_a_headcount
from parity_lab.importer.counts.scale import MEASURE, VALUE, stated_unit
from parity_lab.importer.counts.unpivot import Long, unpivot
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.groups import group_columns
from parity_lab.importer.level_column import level_column, level_names
from parity_lab.importer.pay.period import TIMES_A_YEAR, amounts_in, period_of
from parity_lab.importer.problems import ImportProblem, people, quoted
from parity_lab.importer.questions import which_column, which_rows
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import SOURCE, Table
from parity_lab.importer.tally import FLOWS


class CountLines(NamedTuple):
    frame: pl.DataFrame
    """For each figure: `year`, `level`, `label` (its group as written), `measure`, `value` and the breakdowns; its
    `line`, `source`, `column` and `cell` in the file; and whether it is a `dash` that was guessed to be 0."""
    breakdowns: dict[str, str]
    """The user's name for each further column of the frame."""
    heading: str
    """The name of the breakdown that holds what the headings of the figures say."""
    columns: dict[str, str]
    filtered: list[str]


def read_lines(table: Table, own_format: bool, record: Record) -> CountLines:
    """Return a table of counts with one line for each figure, after the user's filters and with one period a year."""
    choices = record.choices
    long = unpivot(table, _group_column(table, choices), record)
    filtered = [long.labels.column(name) for name in choices.where if not table.find(name)]
    long = long.set_aside(~long.labels.matching(choices.where), Fate.FILTERED, record)
    filtered += [name for wanted in choices.where for name in table.find(wanted)]
    dated = _period_columns(long, choices)
    level = _level_column(long, [long.group, *dated], record)
    long = _without_empty_rows(long, level, record)
    ends = periods.period_ends(long.labels, dated, filtered)
    kept = periods.one_a_year(ends, record)
    has_part_years = ends.filter(~kept).count() > 0
    long, ends = long.set_aside(~kept, Fate.OTHER_PERIOD, record), ends.filter(kept)

    spare = [labels(cells) for cells in long.labels.cells if cells.name not in (level, long.group, *dated)]
    breakdowns = {f"by {i}": cells.name for i, cells in enumerate(spare)}
    frame = long.figures.with_columns(
        year=ends.dt.year().cast(pl.Int64),
        level=level_names(long.labels.cells[level], choices),
        label=labels(long.labels.cells[long.group]).fill_null(""),
        measure=_measures(spare, long.heading, filtered, choices, len(ends)),
        line=long.labels.origins["line"],
        source=long.labels.origins.select(SOURCE).to_series(),
        **{name: cells.fill_null("") for name, cells in zip(breakdowns, spare, strict=True)},
    )
    if has_part_years and frame["measure"].is_in(FLOWS).any() and choices.history:
        raise ImportProblem(f'Column "{ends.name}" has flows for parts of a year. Add them up for each year first.')
    record.mark(frame["line"], Fate.NO_HEADCOUNT)  # until a later step finds one
    frame = _with_values(frame.filter(MEASURE != "other"), table, own_format, record)
    _guess_doubtful_flows(frame, breakdowns, record)
    columns = {"level": level, "gender": long.group} | ({"year": ends.name} if ends.name else {})
    return CountLines(frame, breakdowns, long.heading, columns, filtered)


def _group_column(table: Table, choices: Choices) -> str | None:
    """Return the column that holds the groups, or None if they are in the headings."""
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
    taken = [long.heading, long.group, *long.labels.find(choices.columns.get("level", ""))]
    sample = long.labels.sample.drop(taken, strict=False)
    named = periods.period_columns(sample)
    return [cells.name for cells in sample if cells.name in named or periods.holds_periods(cells)]


def _level_column(long: Long, taken: Collection[str], record: Record) -> str:
    if given := record.choices.columns.get("level"):
        if (name := long.labels.column(given)) in taken:
            raise ImportProblem(f'Column "{name}" is chosen for two things.')
        return name
    headings = distinct(long.labels.cells[long.heading])
    headings = [h for h in headings if h and not (measure_of(h) or words.PART.occur_in(h) or words.is_of_which(h))]
    may_be_levels = len(headings) > 1 and not all(map(names_a_headcount, headings))
    if may_be_levels and long.labels.cells.width == len(taken) + 1:
        return long.heading
    hidden = [] if may_be_levels else [long.heading]
    return level_column([cells for cells in long.labels.sample if cells.name not in (*taken, *hidden)], record)


def _without_empty_rows(long: Long, level: str, record: Record) -> Long:
    """Set aside a level with no figure at all, which is a heading or a remark, and a row of units."""
    rows = long.figures.with_columns(level=long.labels.cells[level])
    of_units = pl.col("level").is_null() & ~pl.col("cell").str.contains(r"[\d\[*]").fill_null(False)
    empty = rows.select(pl.col("cell").is_null().all().over("level") | of_units).to_series()
    if names := distinct(rows["level"].filter(empty)):
        record.remark(f"Left out, as they have no counts: {quoted(names)}.")
    if empty.all():
        raise ImportProblem("No rows of data were found in these columns.")
    return long.set_aside(empty, Fate.NO_HEADCOUNT, record)


def _measures(spare: list[pl.Series], heading: str, filtered: list[str], choices: Choices, height: int) -> pl.Series:
    """Return what each figure measures: a headcount, unless its heading or one of its labels says otherwise."""
    found = pl.repeat("headcount", height, eager=True)
    for cells in spare:
        values = distinct(cells)
        if len(values) > 60 or words.PART.occur_in(cells.name) or (cells.name in filtered and len(values) == 1):
            continue
        said = {value: measure_of(value) for value in values}
        said |= {v: "headcount" for v in values if choices.columns.get(said[v] or "") == "" and is_doubtful_flow(v)}
        unsaid = [value for value, measure in said.items() if measure is None]
        are_parts = all(words.is_total(v) or (words.PART | words.ACTIVE).occur_in(v) or not v for v in unsaid)
        if any(said.values()) and cells.name not in (heading, *filtered):
            if "headcount" in map(measure_of, values):
                said |= dict.fromkeys(unsaid, "other")
            elif len(unsaid) > 1 and not are_parts:
                raise which_rows(cells.name, values, "holds different measures, which must not be added up")
        own = cells.replace_strict(said, default=None, return_dtype=pl.String)
        found = found.zip_with((own == "headcount").fill_null(True), own)
    return found


def _guess_doubtful_flows(frame: pl.DataFrame, breakdowns: Collection[str], record: Record) -> None:
    flows = frame.filter(MEASURE.is_in(FLOWS))
    for column in breakdowns:
        for label, flow, size in flows.group_by(column, "measure", maintain_order=True).agg(VALUE.sum()).rows():
            if is_doubtful_flow(label):
                sentence = f'"{label}" was read as {flow}, and not as staff: {people(size)}.'
                answers = answer(f"They are {flow}", **{flow: label}), answer("They are staff", **{flow: ""})
                record.guessed("figures", sentence, size, *answers)


def _with_values(frame: pl.DataFrame, table: Table, own_format: bool, record: Record) -> pl.DataFrame:
    """Add each figure's `value` and `dash`. Each column of the file has its own way of writing numbers."""
    values = pl.repeat(None, frame.height, dtype=pl.Float64, eager=True)
    is_scaled = (stated_unit(table) or record.choices.unit or 1) > 1
    for (column, measure), own in frame.with_row_index("at").group_by("column", "measure", maintain_order=True):
        cells = own["cell"].alias(str(column))
        if measure == "pay":
            amounts = amounts_in(cells, record)
            as_it_stands = own_format and not record.choices.pay_per
            values[own["at"]] = amounts * (1 if as_it_stands else TIMES_A_YEAR[period_of(amounts, record)])
        else:
            kind: numbers.NumberKind = "fraction" if measure == "percent" or is_scaled else "count"
            values[own["at"]] = numbers.parse(cells, kind, record.remark)
    is_dash = frame["cell"].str.contains(numbers.DASH).fill_null(False) & ~frame["measure"].is_in(["pay", "percent"])
    meaning = dash_meaning(table.title, bool(frame["cell"].str.contains(numbers.SUPPRESSED).any()), record)
    if meaning and is_dash.any():
        (record.told if record.choices.dash else record.proved)("figures", f"A dash is {meaning} in this table.")
    return frame.with_columns(
        value=values if meaning == "unknown" else values.set(is_dash, 0), dash=is_dash & (meaning is None)
    )
