"""Figures that are not numbers of people as they stand: percentages, thousands and fractions."""

import re

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.counts.headings import names_a_headcount
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.groups import OTHER, TOTAL
from parity_lab.importer.problems import ImportProblem, Question, people, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS
from parity_lab.study.groups import FIRST, SECOND

_THOUSANDS = re.compile(
    r"(?<![£$€] )\b(thousands|tausend|tsd|milliers|miles)\b|(?<![\d£$€])['’(]000s?\b"
    r"|\b000s|(\bin|\ben|[x×]) ?1[ .,]?000\b",
    re.I,
)
_OTHER_MEASURES = words.AVERAGE | words.PAY | words.HIRE | words.LEAVE | words.PROMOTE
_REST = "(the rest)"
_LEVEL = ["year", "level"]
VALUE, MEASURE, GROUP = pl.col("value"), pl.col("measure"), pl.col("group")


def stated_unit(table: Table) -> int | None:
    """Return 1000 if the title or a heading says that the counts are in thousands, and otherwise None."""
    texts = [*table.title.splitlines(), *table.cells.columns]
    return 1000 if any(_THOUSANDS.search(text) and not words.PAY.occur_in(text) for text in texts) else None


def with_shares_marked(lines: pl.DataFrame, breakdowns: list[str], title: str, record: Record) -> pl.DataFrame:
    """Mark as percentages the groups that add up to 100, or to 1, in every row. Whole numbers may be people."""
    choices = record.choices
    is_counted = (MEASURE == "headcount") & (GROUP != TOTAL)
    counted = lines.filter(is_counted)
    if choices.unit or counted.is_empty():
        return lines
    look_like_shares = bool(choices.totals) or words.PERCENT.occur_in(title) or (counted["value"] % 1 != 0).any()
    rows = counted.group_by(*_LEVEL, *breakdowns).agg(VALUE.sum())["value"]
    hundreds = ((rows - 100).abs() <= 1.1).sum()
    rows_are_100 = len(rows) > 1 and hundreds >= max(min(3, len(rows)), 0.75 * len(rows))
    totals = lines.filter(MEASURE == "headcount", GROUP == TOTAL)["value"].drop_nulls()
    if (rows_are_100 and not _all_near(totals, 100)) or (look_like_shares and (rows_are_100 or _all_near(rows, 1))):
        return lines.with_columns(measure=pl.when(is_counted).then(pl.lit("percent")).otherwise(MEASURE))

    levels = counted.filter(~pl.col("level").is_in(list(filter(words.is_total, counted["level"].unique()))))
    columns = levels.filter(GROUP != OTHER).group_by("year", "group", *breakdowns).agg(VALUE.sum())["value"]
    all_is_100 = look_like_shares and _all_near(levels.group_by("year").agg(VALUE.sum())["value"], 100)
    columns_are_100 = len(columns) > 1 and levels["level"].n_unique() > 1 and (all_is_100 or _all_near(columns, 100))
    if columns_are_100 and look_like_shares:
        message = "The figures add up to 100, as percentages do, and those give no headcounts. Are they people?"
        raise Question("unit", message, "--unit 1 if they are; otherwise use a file with headcounts", ["1"])
    if rows_are_100 or columns_are_100:
        size = float(levels["value"].sum())
        sentence = f"The figures add up to 100, as percentages do, but were read as {people(size)}."
        sentence += " If they are percentages, each level's total is needed." if rows_are_100 else ""
        record.guessed("percentages", sentence, size, answer("People", unit=1))
    return lines


def _all_near(sums: pl.Series, whole: int) -> bool:
    return bool(((sums - whole).abs() <= 0.011 * whole).all())


def from_shares(lines: pl.DataFrame, breakdowns: list[str], record: Record) -> pl.DataFrame:
    """Work out headcounts from each row's total and the groups' percentages of it."""
    shares = lines.filter(MEASURE == "percent", GROUP != TOTAL)
    if (over := shares.filter(VALUE > 100)).height:
        raise ImportProblem(f'Column "{over["column"][0]}" holds {over["cell"][0]}, which is over 100%.')
    whole = 100 if shares["cell"].str.contains("%").any() or (shares["value"] > 1).any() else 1
    if whole == 1:
        record.proved("figures", "The shares are fractions, so that 0.4 is 40%.")

    totals = lines.filter(MEASURE == "headcount", GROUP == TOTAL)
    are_shares_too = shares["group"].n_unique() > 1 and _all_near(totals["value"].drop_nulls(), whole)
    if are_shares_too and whole == 100 and all(map(words.PERCENT.occur_in, shares["column"].unique())):
        if totals.height and not record.choices.totals:
            sentence = "Every total is 100, as a sum of percentages is, but was read as 100 people."
            record.guessed("percentages", sentence, 100 * totals.height, answer("People", unit=1))
        are_shares_too = False
    if record.choices.totals or totals.is_empty() or are_shares_too:
        totals = _totals_asked_for(shares, record)
    key = [*_LEVEL, *(name for name in breakdowns if name in totals and set(shares[name]) <= set(totals[name]))]
    if shares.select(*key, "label").is_duplicated().any():
        message = "A level has several percentages for one group, without a total for each. Keep one."
        raise ImportProblem(message, "--percent COL or --where COL=VALUE")
    totals = totals.group_by(key).agg(total=VALUE.max().round(), written=pl.col("cell").first())
    counts = shares.join(totals, on=key, how="left", nulls_equal=True, maintain_order="left").with_columns(
        value=(pl.col("total") * VALUE / whole + 0.5).floor(),
        cell=pl.when(pl.col("total").is_null()).then("written").otherwise("cell"),
        measure=pl.lit("headcount"),
    )
    given = set(counts["group"])
    leave_some_over = len(given) > 1 and shares.select((VALUE.sum().over(key) < 0.985 * whole).any()).item()
    if OTHER not in given and not leave_some_over:  # then rounding must not lose or add a person
        known = counts.filter(group=min(given))
        rest = known.with_columns(value=pl.col("total") - VALUE, group=FIRST + SECOND - GROUP, label=pl.lit(_REST))
        counts = pl.concat([known, rest.cast({"group": pl.Int8})])
    others = ", with everyone else in the other group" if len(given) == 1 else ""
    record.proved("figures", f"Counts were worked out from each row's total and percentage{others}.")
    return pl.concat([counts.select(lines.columns), lines.filter(~MEASURE.is_in(["percent", "headcount"]))])


def with_rest_of_total(lines: pl.DataFrame, record: Record) -> pl.DataFrame:
    """Add the other group to a table of everyone and of one group, such as "Total" and "of whom women"."""
    heads = lines.filter(MEASURE == "headcount")
    given = set(heads["group"]) - {TOTAL}
    if TOTAL not in heads["group"] or given not in ({FIRST}, {SECOND}):
        return lines
    is_total = GROUP == TOTAL
    in_group = VALUE.filter(~is_total).first().over("line", "year")
    rest = heads.with_columns(value=VALUE - in_group, group=pl.lit(FIRST + SECOND - min(given), pl.Int8))
    rest = rest.filter(heads["group"] == TOTAL).with_columns(label=pl.lit(_REST))
    if (over := rest.filter(VALUE < 0)).height:
        raise ImportProblem(f"{over['source'][0]} has more people in one group than in all.", "--women COL --men COL")
    record.proved("figures", "The other group is each row's total less the group that is given.")
    return pl.concat([lines, rest])


def _totals_asked_for(shares: pl.DataFrame, record: Record) -> pl.DataFrame:
    told = {words.key(level): float(total) for level, total in record.choices.totals.items()}
    levels = [name for name in shares["level"].unique(maintain_order=True) if name and not words.is_total(name)]
    if shares["year"].n_unique() > 1:
        raise ImportProblem(
            "The figures are percentages for several years. Add a column with each row's total headcount."
        )
    if missing := [name for name in levels if words.key(name) not in told]:
        message = f"The figures are percentages, as each row adds up to 100. How many people are at {quoted(missing)}?"
        if shares["group"].n_unique() == 1:
            message = f"The figures are percentages. How many people in all are at {quoted(missing)}?"
        flags = "--total COL if a column has them, --level-total LEVEL=N for each total, or --unit 1 if they are people"
        raise Question("totals", message, flags, levels)
    rows = [(shares["year"][0], name, told[words.key(name)], "") for name in levels]
    return pl.DataFrame(
        rows, {"year": pl.Int64, "level": pl.String, "value": pl.Float64, "cell": pl.String}, orient="row"
    )


def as_people(lines: pl.DataFrame, table: Table, are_fte: bool, own_format: bool, record: Record) -> pl.DataFrame:
    """Multiply by the unit, and record any doubt that the figures are people. Fractions are rounded when summed."""
    is_counted = MEASURE.is_in(["headcount", *FLOWS])
    unit = record.choices.unit or stated_unit(table)
    if unit and unit > 1:
        (record.told if record.choices.unit else record.proved)("figures", f"The figures count {unit:,} people each.")
        return lines.with_columns(value=pl.when(is_counted).then(VALUE * unit).otherwise(VALUE))
    if not unit and not own_format:
        _check_not_pay(lines.filter(MEASURE == "headcount", GROUP < OTHER), table.title, record)
    if (fractions := lines.filter(is_counted, (VALUE - VALUE.round()).abs() > 1e-6, GROUP != TOTAL)).height:
        line = fractions.row(0, named=True)
        sentence = f'{line["source"]} holds {line["cell"]} in "{line["column"]}", which is not a whole number.'
        if own_format and not unit:
            raise Question("unit", sentence, "--unit 1 to round, or --unit 1000 for thousands", ["1", "1000"])
        if are_fte:
            record.proved("figures", "The figures are full-time equivalents. Each level's sum was rounded.")
        else:
            answers = answer("People", unit=1), answer("Thousands", unit=1000)
            record.guessed("figures", f"{sentence} Sums were rounded.", 0, *answers)
    return lines


def _check_not_pay(counts: pl.DataFrame, title: str, record: Record) -> None:
    """Raise a Question or record a guess if the figures' title, currency sign or size suggests pay or a flow.

    Figures whose heading names a headcount are not doubted.
    """
    if any(map(names_a_headcount, counts["column"].unique())):
        return
    values = counts["value"].drop_nulls().to_list()
    like_salaries = bool(values) and min(values) >= 1000 and max(values) <= 8 * min(values)
    has_fractions = any(value % 1 for value in values)
    is_titled_as_pay = any(
        words.PAY.occur_in(line) and (words.AVERAGE.occur_in(line) or not words.COUNT.occur_in(line))
        for line in title.splitlines()[:3]
    )
    if like_salaries + has_fractions + is_titled_as_pay > 1 or counts["cell"].str.contains("[$£€]").any():
        message = "The table seems to have no headcounts: its figures look like pay. Add the number of people."
        raise Question("unit", message, "--unit 1 if the figures are people", ["1"])
    if like_salaries and (min(values) >= 10_000 or max(values) <= 3 * min(values)):
        sentence = f"The figures are as large and as alike as salaries, but were read as {people(sum(values))}."
        record.guessed("figures", sentence, sum(values), answer("People", unit=1))
    elif _OTHER_MEASURES.occur_in(title.partition("\n")[0]) and not words.COUNT.occur_in(title):
        sentence = f"The title may name something other than a headcount, but {people(sum(values))} were read as staff."
        record.guessed("figures", sentence, sum(values), answer("Staff", unit=1))
