"""From a roster's rows to people, and from people to a tally."""

import polars as pl

from parity_lab.importer import pay
from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import labels
from parity_lab.importer.choices import Choices
from parity_lab.importer.groups import FIRST, SECOND, TOTAL, others_note, read_groups
from parity_lab.importer.problems import ImportProblem, counted
from parity_lab.importer.roster.columns import find_columns, identifiers
from parity_lab.importer.roster.employment import employment
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import CELL, Tally, in_schema, latest
from parity_lab.study.small_counts import SMALL_COUNT

_MOST_GRADES = 2200
"""Above this a figure is neither a grade nor a year, and may be pay."""


def tally_people(table: Table, choices: Choices) -> Tally:
    notes = list(table.notes)
    columns = find_columns(table, choices)
    table = _without_total_rows(table, columns)
    names = [columns["year"]] if "year" in columns else []
    ends = periods.period_ends(table, names, [table.column(name) for name in choices.where])
    kept = periods.one_a_year(ends, notes)
    table, ends = table.keep(kept), ends.filter(kept)

    kind = labels(table.cells[columns["gender"]])
    groups = read_groups(kind, choices.groups)
    notes += others_note(groups)
    people = employment(table, columns, ends, choices, notes).with_columns(
        year=(pl.lit(ends) if ends.count() else pl.col("as_of")).dt.year().cast(pl.Int64),
        level=_levels(table.cells[columns["level"]], notes),
        side=groups.of(kind),
    )
    if "pay" in columns:
        people = people.with_columns(pay=_pay(table, columns, people["level"], notes))
    ranks, ranked_by = _ranks(table, columns, people)
    if "id" in columns:
        people = _once_each(people.with_columns(id=identifiers(table.cells[columns["id"]])), table, columns, notes)
    if "leavers" not in people.columns and not {"status", "exit-date"} & set(columns) and not choices.where:
        notes.append(
            "Everyone in the file was counted as staff: it has no status or date of leaving that was recognised."
        )

    people = people.filter(pl.col("side") != TOTAL)
    staff = people.filter("employed")
    figures = [pl.col(flow).sum() for flow in ("hires", "leavers") if flow in people.columns]
    if "pay" in columns:
        paid = pl.col("pay").filter("employed")
        # A mean of the few whose pay is known would give theirs away, under cover of a larger headcount.
        figures.append(pl.when((paid.count() >= SMALL_COUNT) | ~paid.has_nulls()).then(paid.mean()))
    counts = in_schema(people.group_by(CELL, maintain_order=True).agg(*figures, headcount=pl.col("employed").sum()))
    moves = _moves(staff, notes) if "id" in columns and staff["year"].n_unique() > 1 else None
    salaries = latest(staff).select("level", "side", "pay") if "pay" in columns else None
    return Tally(counts, groups.names, columns, notes, False, ranks, ranked_by, moves, salaries, groups.sides)


def _without_total_rows(table: Table, columns: dict[str, str]) -> Table:
    level, kind = table.cells[columns["level"]], table.cells[columns["gender"]]
    no_person = level.is_null() & kind.is_null()
    for at in range(max(0, len(level) - 5), len(level)):
        first = next(filter(None, table.cells.row(at)), "")
        no_person[at] |= words.is_total(first) and not words.is_woman_or_man(kind[at] or "")
    if no_person.all():
        raise ImportProblem("No rows of data were found in these columns.")
    return table.keep(~no_person)


def _levels(cells: pl.Series, notes: list[str]) -> pl.Series:
    if cells[0] and cells.null_count() > cells.count() == cells.drop_nulls().n_unique():
        notes.append("Blank level cells were read as continuing the level above, as merged cells do.")
        cells = cells.forward_fill()
    return labels(cells).fill_null("")


def _pay(table: Table, columns: dict[str, str], level: pl.Series, notes: list[str]) -> pl.Series:
    spare = [cells for cells in table.cells if cells.name not in columns.values()]
    amounts = pay.comparable(table.cells[columns["pay"]], spare, notes)
    if unknown := amounts.null_count():
        notes.append(f'Pay figures leave out {counted(unknown, "row", "rows")} with no amount in "{columns["pay"]}".')
    if "fte" not in columns:
        return amounts
    return pay.at_full_time(level, amounts, numbers.parse(table.cells[columns["fte"]], notes, "fraction"), notes)


def _ranks(table: Table, columns: dict[str, str], people: pl.DataFrame) -> tuple[dict[str, float], str]:
    """Each level's median pay. Failing that, its median in a column of grade numbers, or one that behaves like pay."""
    if "pay" in columns:
        return dict(people.drop_nulls("pay").group_by("level").agg(pl.col("pay").median()).rows()), "their pay"
    for cells in table.sample:
        grade = words.LEVEL.occur_in(cells.name)
        numbering = words.IDENTIFIER.occur_in(cells.name) and not grade
        if cells.name in columns.values() or numbering or not numbers.mostly_numbers(cells):
            continue
        try:
            figures = people.select("level", figure=numbers.parse(table.cells[cells.name], [], "money")).drop_nulls()
        except ImportProblem:
            continue
        figure = pl.col("figure")
        within = (figure - figure.mean().over("level")).var() < 0.3 * figure.var()
        if figures.select(within & ((figure.median() > _MOST_GRADES) | grade)).item():
            return dict(figures.group_by("level").agg(figure.median()).rows()), f'column "{cells.name}"'
    return {}, ""


def _once_each(people: pl.DataFrame, table: Table, columns: dict[str, str], notes: list[str]) -> pl.DataFrame:
    """Keep a person's main row in each year: a current one, marked as single rows are, with the most hours."""
    repeated = people.select(pl.struct("year", "id").is_duplicated() & pl.col("id").is_not_null()).to_series()
    if not repeated.any():
        return people
    usual = pl.repeat(0, people.height, eager=True)
    for cells in table.cells:
        if cells.name not in columns.values() and len(alone := cells.filter(~repeated).unique()) == 1:
            usual += cells.eq_missing(alone[0]).cast(pl.Int32)
    hours = numbers.parse(table.cells[columns["fte"]], [], "fraction") if "fte" in columns else usual
    rows = people.with_columns(usual=usual, hours=hours).filter(repeated)
    person = ("year", "id")
    if "hires" in rows.columns:  # a second post is not a second hire
        rows = rows.with_columns(pl.col("hires").all().over(person))
    order = [name for name in ("employed", "leavers", "usual", "hours") if name in rows.columns]
    main = rows.sort(order, descending=True, nulls_last=True, maintain_order=True).unique(person, keep="first")
    if 4 * rows.filter("employed").select(pl.col("level").n_unique().over(person) > 1).sum().item() > 2 * people.height:
        message = (
            f'Most people in "{columns["id"]}" are at several levels, so this may be several periods. Filter on one.'
        )
        raise ImportProblem(message, "--where COL=VALUE, or --year COL")
    extra = counted(rows.height - main.height, "row repeats", "rows repeat")
    notes.append(f'{extra} an earlier "{columns["id"]}". Each person was counted once, in their main post.')
    return pl.concat([people.filter(~repeated), main.select(people.columns)])


def _moves(staff: pl.DataFrame, notes: list[str]) -> pl.DataFrame | None:
    """Follow each identifier from one year to the next. A hire comes from no level, and a leaver goes to none."""
    staff = staff.filter(pl.col("side").is_in([FIRST, SECOND]))
    if staff["id"].has_nulls():
        notes.append("Some rows have no identifier, so people were not followed from year to year.")
        return None
    before = staff.select(pl.col("year") + 1, "id", "side", pl.col("level").alias("from"))
    now = staff.select("year", "id", "side", pl.col("level").alias("to"))
    followed = before.join(now, on=["year", "id", "side"])["year"].unique()
    both = before.join(now, on=["year", "id", "side"], how="full", coalesce=True)
    moves = both.filter(pl.col("year").is_in(followed.implode())).group_by("year", "side", "from", "to").len("people")
    if moves.is_empty():
        return None
    notes.append("Hires, leavers and promotions were found by following each identifier from one year to the next.")
    return moves
