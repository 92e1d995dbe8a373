"""Figures that are not numbers of people as they stand: percentages, thousands and fractions."""

import re

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.choices import Choices
from parity_lab.importer.groups import FIRST, OTHER, SECOND, TOTAL
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS

_THOUSANDS = re.compile(
    r"(?<![£$€] )\b(thousands|tausend|tsd|milliers|miles)\b|(?<![\d£$€])['’(]000s?\b"
    r"|\b000s|(\bin|\ben|[x×]) ?1[ .,]?000\b",
    re.I,
)
_LEVEL = ["year", "level"]
VALUE, MEASURE, SIDE = pl.col("value"), pl.col("measure"), pl.col("side")


def stated_unit(table: Table) -> int | None:
    texts = [*table.title.splitlines(), *table.cells.columns]
    return 1000 if any(_THOUSANDS.search(text) and not words.PAY.occur_in(text) for text in texts) else None


def with_shares_marked(lines: pl.DataFrame, breakdowns: list[str], title: str, choices: Choices) -> pl.DataFrame:
    """Groups that add up to 100, or to 1, in every row are percentages, whatever they are called."""
    if choices.unit:
        return lines
    counted = (MEASURE == "headcount") & (SIDE != TOTAL)
    people = lines.filter(counted)
    rows = people.group_by(*_LEVEL, *breakdowns).agg(VALUE.sum())["value"]
    hundreds = ((rows - 100).abs() <= 1.1).sum()
    if len(rows) > 1 and (
        hundreds >= max(min(3, len(rows)), 0.75 * len(rows))
        or (_all_near(rows, 1) and (people["value"] % 1 != 0).any())
    ):
        return lines.with_columns(measure=pl.when(counted).then(pl.lit("percent")).otherwise(MEASURE))
    levels = people.filter(~pl.col("level").is_in([name for name in people["level"].unique() if words.is_total(name)]))
    columns = levels.filter(SIDE != OTHER).group_by("year", "side", *breakdowns).agg(VALUE.sum())["value"]
    of_everyone = words.PERCENT.occur_in(title) and _all_near(levels.group_by("year").agg(VALUE.sum())["value"], 100)
    if len(columns) > 1 and levels["level"].n_unique() > 1 and (of_everyone or _all_near(columns, 100)):
        message = "The figures add up to 100, as percentages do, and those give no headcounts. Are they people?"
        raise Question("unit", message, "--unit 1 if they are; otherwise use a file with headcounts", ["1"])
    return lines


def _all_near(sums: pl.Series, whole: int) -> bool:
    return bool(((sums - whole).abs() <= 0.011 * whole).all())


def from_shares(lines: pl.DataFrame, choices: Choices, notes: list[str]) -> pl.DataFrame:
    """Work headcounts out from each level's total and the groups' percentages of it."""
    shares = lines.filter(MEASURE == "percent", SIDE != TOTAL)
    if (over := shares.filter(VALUE > 100)).height:
        raise ImportProblem(f'Column "{over["column"][0]}" holds {over["cell"][0]}, which is over 100%.')
    if shares.select(*_LEVEL, "kind").is_duplicated().any():
        raise ImportProblem(
            "A level has several percentages for one group. Keep one.", "--percent COL or --where COL=VALUE"
        )
    whole = 100 if shares["cell"].str.contains("%").any() or (shares["value"] > 1).any() else 1
    if whole == 1:
        notes.append("The shares were read as fractions, so that 0.4 is 40%.")

    totals = lines.filter(MEASURE == "headcount", SIDE == TOTAL)
    if choices.totals or totals.is_empty() or _all_near(totals["value"].drop_nulls(), whole):
        totals = _totals_asked_for(shares, choices)
    totals = totals.group_by(_LEVEL).agg(
        total=pl.when(~VALUE.has_nulls()).then(VALUE.sum().round()), written=pl.col("cell").first()
    )
    counts = shares.join(totals, on=_LEVEL, how="left", nulls_equal=True, maintain_order="left").with_columns(
        value=(pl.col("total") * VALUE / whole + 0.5).floor(),
        cell=pl.when(pl.col("total").is_null()).then("written").otherwise("cell"),
        measure=pl.lit("headcount"),
    )
    given = set(counts["side"])
    leave_some_over = len(given) > 1 and shares.select((VALUE.sum().over(_LEVEL) < 0.985 * whole).any()).item()
    if OTHER not in given and not leave_some_over:  # then rounding must not lose or add a person
        known = counts.filter(side=min(given))
        rest = known.with_columns(value=pl.col("total") - VALUE, side=(FIRST + SECOND - SIDE).cast(pl.Int8))
        counts = pl.concat([known, rest])
    others = ", with everyone else in the other group" if len(given) == 1 else ""
    notes.append(f"Counts were worked out from each level's total and percentage{others}.")
    return pl.concat([counts.select(lines.columns), lines.filter(~MEASURE.is_in(["percent", "headcount"]))])


def _totals_asked_for(shares: pl.DataFrame, choices: Choices) -> pl.DataFrame:
    told = {words.key(level): float(total) for level, total in choices.totals.items()}
    levels = [name for name in shares["level"].unique(maintain_order=True) if name and not words.is_total(name)]
    if shares["year"].n_unique() > 1:
        raise ImportProblem(
            "The figures are percentages for several years. Add a column with each row's total headcount."
        )
    if missing := [name for name in levels if words.key(name) not in told]:
        message = f"The figures are percentages, as each row adds up to 100. How many people are at {quoted(missing)}?"
        if shares["side"].n_unique() == 1:
            message = f"The figures are percentages. How many people in all are at {quoted(missing)}?"
        raise Question(
            "totals", message, "--level-total LEVEL=N for each total, or --unit 1 if they are people", levels
        )
    rows = [(shares["year"][0], name, told[words.key(name)], "") for name in levels]
    return pl.DataFrame(
        rows, {"year": pl.Int64, "level": pl.String, "value": pl.Float64, "cell": pl.String}, orient="row"
    )


def as_people(lines: pl.DataFrame, unit: int | None, are_fte: bool, notes: list[str]) -> pl.DataFrame:
    """Multiply by the unit. Fractions of people are rounded later, but only if the user or the file says why."""
    counted = MEASURE.is_in(["headcount", *FLOWS])
    if unit and unit > 1:
        notes.append(f"The figures were read as counted in units of {unit:,} people.")
        return lines.with_columns(value=pl.when(counted).then(VALUE * unit).otherwise(VALUE))
    if (fractions := lines.filter(counted, (VALUE - VALUE.round()).abs() > 1e-6, SIDE != TOTAL)).height:
        if not (unit or are_fte):
            line = fractions.row(0, named=True)
            message = (
                f'{line["place"]} holds {line["cell"]} in column "{line["column"]}", which is not a whole number of '
                "people. Are the figures in thousands, or full-time equivalents?"
            )
            raise Question("unit", message, "--unit 1000 for thousands, or --unit 1 to round", ["1000", "1"])
        notes.append("Some counts are not whole, as with full-time equivalents. Each level's sum was rounded.")
    return lines
