"""From the lines of a table of counts to a tally."""

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.counts import breakdowns, scale
from parity_lab.importer.counts.group_totals import groups_of_counts
from parity_lab.importer.counts.lines import CountLines, read_lines
from parity_lab.importer.counts.scale import GROUP, MEASURE, VALUE
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.groups import OTHER, TOTAL
from parity_lab.importer.ordering import BY_PAY
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.questions import which_column
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import CELL, FLOWS, TableFigures, Tally, in_schema, known_sum, latest, weighted_mean

_HISTORY = {"level", "gender", "headcount"}
_HEADCOUNTS = ["level", "women", "men", "other"]


def tally_counts(table: Table, record: Record) -> Tally:
    """Sum a table of counts by year, level and group, turning percentages into people and counting nobody twice."""
    own_format = _is_own_format(table.cells.columns, record.choices.for_fit)
    read = read_lines(table, own_format, record)
    groups = groups_of_counts(read, table, own_format, record)
    lines = read.frame.with_columns(group=groups.of(read.frame["label"]))
    measures = lines.filter(GROUP < OTHER)["measure"]
    if "headcount" not in measures and "fte" in measures:
        lines = lines.filter(MEASURE != "headcount").with_columns(MEASURE.replace("fte", "headcount"))
    lines = lines.filter(MEASURE != "fte")
    if not own_format:
        lines = scale.with_shares_marked(lines, list(read.breakdowns), table.title, record)
    measures = lines.filter(GROUP < OTHER)["measure"]
    if "headcount" in measures:
        lines = lines.filter(MEASURE != "percent")
        if read.columns["gender"] not in table.cells.columns:
            lines = scale.with_rest_of_total(lines, record)
    elif "percent" in measures:
        record.mark(lines.filter(GROUP == TOTAL)["line"], Fate.TOTAL)
        lines = scale.from_shares(lines, list(read.breakdowns), record)
    else:
        raise ImportProblem(f"The table has no headcounts of {' or '.join(groups.names)}.", "--count COL")

    breakdowns.check_repeats(lines, read.breakdowns)
    if read.columns["gender"] in table.cells.columns and read.columns["level"] != read.heading:
        _check_one_count(lines)
    figures = TableFigures(lines, read.breakdowns, read.heading)
    lines = against_totals(breakdowns.without_overlap(lines, read, record), record)
    labels = [label for name in ("column", *read.breakdowns) for label in distinct(lines[name], 60)]
    lines = scale.as_people(lines, table, any(map(words.FTE.occur_in, labels)), own_format, record)
    ranks, ranked_by = _ranks(lines, read)

    unsplit = lines.filter((GROUP == TOTAL).all().over("level"))["level"]
    if names := [name for name in distinct(unsplit) if not words.is_total(name)]:
        record.remark(f"Left out, as they are not split into the groups: {quoted(names)}.")
    record.remark(f"Figures read: {quoted(distinct(lines['column']), 12)}.")
    fate = pl.when(GROUP == TOTAL).then(int(Fate.TOTAL)).when(MEASURE == "headcount").then(int(Fate.STAFF))
    return Tally(
        counts=summed_lines(lines.filter(GROUP != TOTAL), record.choices.history),
        rows=lines.select("line", *CELL, fate=fate.otherwise(int(Fate.NO_HEADCOUNT)).cast(pl.Int8)),
        groups=groups.names,
        group_of=groups.group_of,
        columns={role: name for role, name in read.columns.items() if name in table.cells.columns},
        listed=True,
        own_format=own_format,
        figures=figures,
        ranks=ranks,
        ranked_by=ranked_by,
    )


def _is_own_format(headings: list[str], for_fit: bool) -> bool:
    """Return whether these are the headings that `import` prints. What is given to `fit` may differ in case."""
    names = {heading.lower() if for_fit else heading for heading in headings}
    is_history = _HISTORY <= names <= {"year", *_HISTORY, *FLOWS, "pay"} and (for_fit or "year" in names)
    return is_history or (for_fit and {"year", "level", "gender"} <= names) or headings == _HEADCOUNTS


def _ranks(lines: pl.DataFrame, read: CountLines) -> tuple[dict[str, float], str]:
    """Return each level's pay or, failing that, its number in a column of grades."""
    if (pay := latest(lines.filter(MEASURE == "pay").drop_nulls("value"))).height:
        return dict(pay.group_by("level").agg(VALUE.mean()).rows()), BY_PAY
    for column, name in read.breakdowns.items():
        grades = lines.select("level", pl.col(column).cast(pl.Float64, strict=False)).drop_nulls().unique()
        if words.LEVEL.occur_in(name) and grades.height and grades["level"].is_unique().all():
            return dict(grades.rows()), f'column "{name}"'
    return {}, ""


def _check_one_count(lines: pl.DataFrame) -> None:
    """Ask which of several columns beside a gender column is the count, unless their headings make them parts."""
    counts = lines.filter(measure="headcount")
    rivals = distinct(counts.filter(pl.col("column").n_unique().over("year") > 1)["column"])
    if rivals and not all(words.PART.occur_in(name) or words.is_total(name) for name in rivals):
        raise which_column("count", rivals)


def against_totals(lines: pl.DataFrame, record: Record) -> pl.DataFrame:
    """Return the lines checked against the totals of the groups.

    A total can show that a blank or a dash is 0. One that differs from the groups' sum gets a remark, since some people
    may be in neither group.
    """
    cell = ("year", "level", "measure")
    total, parts = VALUE.filter(GROUP == TOTAL), VALUE.filter(GROUP != TOTAL)
    rest = pl.when((total.count() > 0) & (pl.col("label").filter(GROUP == TOTAL).n_unique() == 1)).then(
        total.sum() - parts.sum()
    )
    lines = lines.with_columns(rest=rest.over(cell))
    allowed = 2 * sums.rounding(lines["value"].head(5000)) + 0.5
    adds_up = (pl.col("rest") == 0).fill_null(False)
    nobody = pl.col("cell").is_null() & (adds_up | (GROUP == OTHER)) & (MEASURE != "pay")
    lines = lines.with_columns(value=pl.when(nobody).then(0).otherwise(VALUE), dash=pl.col("dash") & ~adds_up)

    complete = lines.filter(MEASURE == "headcount", ~VALUE.has_nulls().over(cell), GROUP.min().over(cell) != TOTAL)
    if (
        off := complete.filter(GROUP == TOTAL, pl.col("rest").abs() > allowed).unique(cell, maintain_order=True)
    ).height:
        line = off.row(0, named=True)
        record.remark(
            f"{line['source']}: the total differs from the groups' sum by {line['rest']:+,.0f}"
            + (f", and {off.height - 1:,} other totals differ too" if off.height > 1 else "")
            + ". Check for a mistyped figure, or for people in neither group, who are outside the model."
        )
    return lines.drop("rest")


def summed_lines(lines: pl.DataFrame, history: bool) -> pl.DataFrame:
    """Return the lines' headcounts, flows and mean pay by year, level and group, in the tally's schema."""
    is_flow, cell = MEASURE.is_in(FLOWS), pl.col("cell")
    unreadable = lines.filter(is_flow, VALUE.is_null(), ~cell.str.contains(numbers.SUPPRESSED))
    if history and unreadable.height:
        raise ImportProblem(f"{unreadable.select(_FAULT).item(0, 0)}.")
    heads = lines.filter(measure="headcount")
    counts = heads.group_by(CELL, maintain_order=True).agg(
        pl.col("source").first(),
        headcount=known_sum("value"),
        dashes=pl.col("dash").sum(),
        fault=_FAULT.filter(VALUE.is_null()).first(),
    )
    for flow in FLOWS:
        own = lines.filter(measure=flow).group_by(CELL).agg(known_sum("value").alias(flow))
        counts = counts.join(own, on=CELL, how="left", nulls_equal=True, maintain_order="left")
    weights = heads.group_by(*CELL, "source").agg(weight=VALUE.sum())
    paid = lines.filter(measure="pay").join(weights, on=[*CELL, "source"], how="left", nulls_equal=True)
    pay = (
        paid.with_columns(pl.col("weight").fill_null(1))
        .group_by(CELL)
        .agg(weighted_mean("value", "weight").alias("pay"))
    )
    counts = counts.join(pay, on=CELL, how="left", nulls_equal=True, maintain_order="left")
    counts = counts.with_columns(paid=pl.when(pl.col("pay").is_not_null()).then("headcount"))
    return in_schema(counts).with_columns((pl.col("headcount", *FLOWS) + 0.5).floor())


_FAULT = (
    pl.when(pl.col("cell").is_null())
    .then(pl.format('{} has a blank count in column "{}"', "source", "column"))
    .when(pl.col("cell").str.contains(r"^[-−]\s*\d"))
    .then(
        pl.format('{} holds "{}" in column "{}", but a number of people cannot be negative', "source", "cell", "column")
    )
    .otherwise(
        pl.format('{} holds "{}" in column "{}", which is not a count', "source", pl.col("cell").str.head(40), "column")
    )
)
