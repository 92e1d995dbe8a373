"""From a roster's rows to people, and from people to a tally."""

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import flagged, labels
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.groups import TOTAL, read_groups
from parity_lab.importer.level_column import level_names
from parity_lab.importer.ordering import BY_PAY
from parity_lab.importer.pay.yearly import yearly_pay
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.roster import identity
from parity_lab.importer.roster.columns import find_columns
from parity_lab.importer.roster.employment import employment
from parity_lab.importer.roster.identity import IS_STAFF
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import CELL, FLOWS, Tally, in_schema

_MOST_GRADES = 2200
"""Above this a figure is neither a grade nor a year, and may be pay."""


def tally_people(table: Table, record: Record) -> Tally:
    """Return the tally. Its `rows` have one for each person's row, with `hires`, `leavers`, `pay` and `id` if known."""
    columns = find_columns(table, record)
    table = _without_total_rows(table, columns, record)
    dated_by = [columns["year"]] if "year" in columns else []
    ends = periods.period_ends(table, dated_by, [table.column(name) for name in record.choices.where])
    kept = periods.one_a_year(ends, record)
    table, ends = table.set_aside(~kept, Fate.OTHER_PERIOD, record), ends.filter(kept)

    genders = labels(table.cells[columns["gender"]])
    groups = read_groups(genders, pl.ones(len(genders), eager=True), record)
    ids = identity.identifiers(table.cells[columns["id"]]) if "id" in columns else None
    rows = employment(table, columns, ends, ids, record).with_columns(
        line=table.origins["line"],
        year=(pl.lit(ends) if ends.count() else pl.col("as_of")).dt.year().cast(pl.Int64),
        level=level_names(_with_merged_levels(table.cells[columns["level"]], record), record.choices),
        group=groups.of(genders),
    )
    rows = rows.with_columns(fate=pl.when(pl.col("group") == TOTAL).then(int(Fate.TOTAL)).otherwise("fate"))
    if "pay" in columns:
        rows = rows.with_columns(pay=yearly_pay(table, columns, rows["level"], record))
    ranks, ranked_by = _ranks(table, columns, rows, record)
    if ids is not None:
        rows = identity.once_each(rows.with_columns(id=ids), table, columns, record)
    identity.guess_about_lookalikes(rows, table, columns, record)

    staff = rows.filter(IS_STAFF)
    is_followed = "id" in columns and staff["year"].n_unique() > 1
    return Tally(
        counts=summed(rows),
        rows=rows,
        groups=groups.names,
        group_of=groups.group_of,
        columns=columns,
        listed=False,
        ranks=ranks,
        ranked_by=ranked_by,
        moves=identity.moves_between_years(staff, record) if is_followed else identity.moves_within_year(staff),
        flows_from_moves=FLOWS if is_followed else ("promotions",),
    )


def summed(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the counts of these rows of a tally, by year, level and group."""
    figures = [pl.col(flow).sum() for flow in ("hires", "leavers") if flow in rows.columns]
    if "pay" in rows.columns:
        pay = pl.col("pay").filter(IS_STAFF)
        figures += [pay.mean(), pay.count().alias("paid")]
    people = rows.filter(pl.col("group") != TOTAL)
    return in_schema(people.group_by(CELL, maintain_order=True).agg(*figures, headcount=IS_STAFF.sum()))


def _without_total_rows(table: Table, columns: dict[str, str], record: Record) -> Table:
    """Set aside the rows with neither a level nor a gender, and those that start with a total and have no gender."""
    level, gender = table.cells[columns["level"]], table.cells[columns["gender"]]
    starts = table.cells.select(pl.coalesce(pl.all())).to_series()
    is_total = flagged(starts.set(flagged(gender, words.is_woman_or_man), None), words.is_plainly_total)
    for at in range(max(0, len(level) - 5), len(level)):
        is_total[at] |= words.is_total(starts[at] or "") and not words.is_woman_or_man(gender[at] or "")
    is_blank = level.is_null() & gender.is_null() & ~is_total
    if (is_blank | is_total).all():
        raise ImportProblem("No rows of data were found in these columns.")
    return table.set_aside(is_total, Fate.TOTAL, record).set_aside(is_blank.filter(~is_total), Fate.OUTSIDE, record)


def _with_merged_levels(cells: pl.Series, record: Record) -> pl.Series:
    """Return the levels with blanks filled, if each level is written only once, at the top of its block."""
    if cells[0] and cells.null_count() > cells.count() == cells.drop_nulls().n_unique():
        record.proved("rows", f"{cells.null_count():,} blank levels continue the level above, as merged cells do.")
        return cells.forward_fill()
    return cells


def _ranks(table: Table, columns: dict[str, str], rows: pl.DataFrame, record: Record) -> tuple[dict[str, float], str]:
    """Return each level's median pay or, failing that, its median in a column of grades or one that acts like pay."""
    if "pay" in columns:
        return dict(rows.drop_nulls("pay").group_by("level").agg(pl.col("pay").median()).rows()), BY_PAY
    for cells in table.sample:
        is_grade = words.LEVEL.occur_in(cells.name)
        is_numbering = words.IDENTIFIER.occur_in(cells.name) and not is_grade
        if cells.name in columns.values() or is_numbering or not numbers.mostly_numbers(cells):
            continue
        try:
            figures = rows.select("level", figure=numbers.parse(table.cells[cells.name], "money")).drop_nulls()
        except ImportProblem:
            continue
        figure = pl.col("figure")
        follows_level = (figure - figure.mean().over("level")).var() < 0.3 * figure.var()
        if figures.select(follows_level & ((figure.median() > _MOST_GRADES) | is_grade)).item():
            if not is_grade and "pay" not in record.choices.columns:
                sentence = f'No pay was read, though "{cells.name}" goes with the level as pay does.'
                record.guessed("pay", sentence, 0, answer("No pay", pay=""), answer("It is pay", pay=cells.name))
            return dict(figures.group_by("level").agg(figure.median()).rows()), f'column "{cells.name}"'
    return {}, ""
