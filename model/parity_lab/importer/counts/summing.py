"""From the lines of a table of counts to a tally."""

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.counts import breakdowns, scale
from parity_lab.importer.counts.lines import CountLines, read_lines
from parity_lab.importer.counts.scale import MEASURE, SIDE, VALUE
from parity_lab.importer.groups import OTHER, TOTAL, GroupColumn, others_note, read_groups
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import CELL, FLOWS, Tally, in_schema, known_sum, latest, weighted_mean


def tally_counts(table: Table, choices: Choices) -> Tally:
    notes: list[str] = []
    read = read_lines(table, choices, notes)
    in_rows = read.columns["gender"] in table.cells.columns
    groups = _groups(read, choices)
    if in_rows:
        notes += others_note(groups)
    lines = read.frame.with_columns(side=groups.of(read.frame["kind"]))
    sided = lines.filter(SIDE < OTHER)["measure"]
    if "headcount" not in sided and "fte" in sided:
        lines = lines.filter(MEASURE != "headcount").with_columns(MEASURE.replace("fte", "headcount"))
    lines = scale.with_shares_marked(lines.filter(MEASURE != "fte"), list(read.breakdowns), table.title, choices)
    has_counts = not lines.filter(MEASURE == "headcount", SIDE < OTHER).is_empty()
    if has_counts:
        lines = lines.filter(MEASURE != "percent")
    elif "percent" not in lines.filter(SIDE < OTHER)["measure"]:
        raise ImportProblem(f"No headcount of {' or '.join(groups.names)} was found.", "--count COL")

    breakdowns.check_repeats(lines, read.breakdowns)
    if in_rows and read.columns["level"] != read.heading:
        _check_one_count(lines)
    lines = breakdowns.without_overlap(lines, read.breakdowns, read.heading, read.filtered, notes)
    lines = _against_totals(lines, notes) if has_counts else scale.from_shares(lines, choices, notes)
    are_fte = any(
        words.FTE.occur_in(label) for name in ("column", *read.breakdowns) for label in distinct(lines[name])[:60]
    )
    lines = scale.as_people(lines, choices.unit or scale.stated_unit(table), are_fte, notes)
    ranks, ranked_by = _ranks(lines, read.breakdowns)

    unsplit = lines.filter((SIDE == TOTAL).all().over("level"))["level"]
    if names := [name for name in distinct(unsplit) if not words.is_total(name)]:
        notes.append(f"Left out, as they are not split into the groups: {quoted(names)}.")
    counts = _summed(lines.filter(SIDE != TOTAL), choices.history)
    columns = {role: name for role, name in read.columns.items() if name in table.cells.columns}
    notes.insert(0, f"Figures read: {quoted(distinct(lines['column']), 12)}.")
    return Tally(counts, groups.names, columns, notes, True, ranks, ranked_by, sides=groups.sides)


def _groups(read: CountLines, choices: Choices) -> GroupColumn:
    """A value that is at least the sum of the others in every cell, and not much more, is their total."""
    counts = read.frame.filter(measure="headcount")
    figures = breakdowns.figures_by(counts, "kind", ["year", "level", *read.breakdowns])
    figures = {value: own for value, own in figures.items() if not words.is_plainly_total(value)}
    totals = [] if (total := sums.total_among(figures)) is None else [total]
    if len(figures) > 2 and not totals and not choices.groups:
        largest = max(figures, key=lambda value: sums.size(figures[value]))
        slack = 1.5 * sums.rounding(counts["value"].head(5000))
        cells = zip(figures.pop(largest), *figures.values(), strict=True)
        if all(
            whole is None or sums.size(parts) - slack <= whole <= 1.25 * sums.size(parts) + 10
            for whole, *parts in cells
        ):
            totals = [] if words.gender_in(largest) or not largest else [largest]
    return read_groups(read.frame["kind"].alias(read.columns["gender"]), choices.groups, totals)


def _ranks(lines: pl.DataFrame, names: dict[str, str]) -> tuple[dict[str, float], str]:
    """Each level's pay or, failing that, its number in a column of grades."""
    if (pay := latest(lines.filter(MEASURE == "pay").drop_nulls("value"))).height:
        return dict(pay.group_by("level").agg(VALUE.mean()).rows()), "their pay"
    for column, name in names.items():
        grades = lines.select("level", pl.col(column).cast(pl.Float64, strict=False)).drop_nulls().unique()
        if words.LEVEL.occur_in(name) and grades.height and grades["level"].is_unique().all():
            return dict(grades.rows()), f'column "{name}"'
    return {}, ""


def _check_one_count(lines: pl.DataFrame) -> None:
    """Two columns beside one gender column are parts of a headcount only if their headings say so."""
    counts = lines.filter(measure="headcount")
    rivals = distinct(counts.filter(pl.col("column").n_unique().over("year") > 1)["column"])
    if rivals and not all(words.PART.occur_in(name) or words.is_total(name) for name in rivals):
        raise which_column("count", rivals)


def _against_totals(lines: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """A total shows that a blank is 0, as in a pivot table, or that some people are in no group."""
    cell = ("year", "level", "measure")
    total, parts = VALUE.filter(SIDE == TOTAL), VALUE.filter(SIDE != TOTAL)
    rest = pl.when((total.count() > 0) & (pl.col("kind").filter(SIDE == TOTAL).n_unique() == 1)).then(
        total.sum() - parts.sum()
    )
    lines = lines.with_columns(rest=rest.over(cell))
    nobody = pl.col("cell").is_null() & ((pl.col("rest") == 0) | (SIDE == OTHER)) & (MEASURE != "pay")
    lines = lines.with_columns(value=pl.when(nobody).then(0).otherwise(VALUE))

    allowed = 2 * sums.rounding(lines["value"].head(5000)) + 0.5
    complete = lines.filter(MEASURE == "headcount", ~VALUE.has_nulls().over(cell), SIDE.min().over(cell) != TOTAL)
    if (off := complete.filter(SIDE == TOTAL, pl.col("rest").abs() > allowed).unique(cell, maintain_order=True)).height:
        line = off.row(0, named=True)
        notes.append(
            f"{line['place']}: the total differs from the groups' sum by {line['rest']:+,.0f}"
            + (f", and {off.height - 1:,} other totals differ too" if off.height > 1 else "")
            + ". Check for a mistyped figure, or for people in neither group, who are outside the model."
        )
    return lines.drop("rest")


def _summed(lines: pl.DataFrame, history: bool) -> pl.DataFrame:
    is_flow, cell = MEASURE.is_in(FLOWS), pl.col("cell")
    unreadable = lines.filter(is_flow, VALUE.is_null(), ~cell.str.contains(numbers.SUPPRESSED))
    if history and unreadable.height:
        raise ImportProblem(f"{unreadable.select(_FAULT).item(0, 0)}.")
    heads = lines.filter(measure="headcount")
    counts = heads.group_by(CELL, maintain_order=True).agg(
        known_sum("value").alias("headcount"), pl.col("place").first(), gap=_FAULT.filter(VALUE.is_null()).first()
    )
    for flow in FLOWS:
        own = lines.filter(measure=flow).group_by(CELL).agg(known_sum("value").alias(flow))
        counts = counts.join(own, on=CELL, how="left", nulls_equal=True, maintain_order="left")
    weights = heads.group_by(*CELL, "place").agg(weight=VALUE.sum())
    paid = lines.filter(measure="pay").join(weights, on=[*CELL, "place"], how="left", nulls_equal=True)
    pay = (
        paid.with_columns(pl.col("weight").fill_null(1))
        .group_by(CELL)
        .agg(weighted_mean("value", "weight").alias("pay"))
    )
    counts = counts.join(pay, on=CELL, how="left", nulls_equal=True, maintain_order="left")
    return in_schema(counts).with_columns((pl.col("headcount", *FLOWS) + 0.5).floor())


_FAULT = (
    pl.when(pl.col("cell").is_null())
    .then(pl.format('{} has a blank count in column "{}"', "place", "column"))
    .when(pl.col("cell").str.contains(r"^[-−]\s*\d"))
    .then(
        pl.format('{} holds "{}" in column "{}", but a number of people cannot be negative', "place", "cell", "column")
    )
    .otherwise(
        pl.format('{} holds "{}" in column "{}", which is not a count', "place", pl.col("cell").str.head(40), "column")
    )
)
