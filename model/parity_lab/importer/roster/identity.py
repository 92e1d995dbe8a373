"""Tell which rows of a roster are the same person, count each person once, and follow them between levels."""

from collections.abc import Sequence

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.problems import ImportProblem, people
from parity_lab.importer.tables.table import Table
from parity_lab.study.groups import BOTH
from parity_lab.study.words import plural

IS_STAFF = pl.col("fate") == int(Fate.STAFF)
_PERSON = ("year", "id")
_OF_SOMEBODY_ELSE = words.JOB | Words("assignment manager supervisor")


def names_an_identifier(heading: str) -> bool:
    """Return True for "Staff number", and False for "Number of staff"."""
    found = words.tokens(heading)
    return words.IDENTIFIER.make_up(heading, words.STAFF) and not {"of", "de", "d"} & set(found[1:-1])


def identifiers(cells: pl.Series) -> pl.Series:
    """Return identifiers without leading zeros, which a spreadsheet may drop in one year's file only."""
    return cells.str.to_lowercase().str.replace(r"^0+(.)", "$1").replace(["n/a", "-"], None)


def named_identifier(cells: pl.DataFrame, spare: Sequence[pl.Series], gender: str) -> str | None:
    """Return the column named as an identifier. Of a person's number and a row's, the person's has fewer values."""
    named = {c.name: cells[c.name].n_unique() for c in spare if names_an_identifier(c.name)}
    fitting = [name for name, values in named.items() if values > 2 and _keeps_its_gender(cells, name, gender, 0.9)]
    return min(fitting, key=lambda name: named[name], default=None)


def unnamed_identifier(cells: pl.DataFrame, spare: Sequence[pl.Series], columns: dict[str, str]) -> str | None:
    """Return a column that behaves like an identifier, and is called one, stands first as a code, or never repeats."""
    period = [columns["year"]] if "year" in columns else []
    for column in spare:
        if column.has_nulls() or not _tells_people_apart(cells, column, columns):
            continue
        is_code = column.name in cells.columns[: 1 + len(period)] and column.str.contains(r"^\S*\d\S*$").all()
        is_unique = not numbers.mostly_numbers(column) and cells.select(column.name, *period).n_unique() == cells.height
        if is_code or is_unique or "id" in words.tokens(column.name):
            return column.name
    return None


def _tells_people_apart(cells: pl.DataFrame, sample: pl.Series, columns: dict[str, str]) -> bool:
    """Return whether most values occur once a period, and the rest keep to one gender."""
    name, period = sample.name, [columns["year"]] if "year" in columns else []
    describes = (words.NOT_A_COUNT | words.PAY).occur_in(name) and "id" not in words.tokens(name)
    if describes or _OF_SOMEBODY_ELSE.occur_in(name) or cells.height < 8 or sample.n_unique() < 0.2 * len(sample):
        return False
    return (
        not dates.holds_dates(sample, bare=False)
        and cells.select(name, *period).n_unique() >= 0.5 * cells.height
        and _keeps_its_gender(cells, name, columns["gender"], 1)
    )


def _keeps_its_gender(cells: pl.DataFrame, name: str, gender: str, share: float) -> bool:
    """Return whether this share of the repeated values have one gender in all their rows, as one person has."""
    repeated = cells.select(value=name, gender=gender).drop_nulls().filter(pl.col("value").is_duplicated())
    pairs = repeated.with_columns(pl.col("gender").str.head(1).str.to_lowercase()).n_unique()
    values = repeated["value"].n_unique()
    return pairs - values <= (1 - share) * values


def once_each(rows: pl.DataFrame, table: Table, columns: dict[str, str], record: Record) -> pl.DataFrame:
    """Return the rows with all but each person's main one in a year marked as repeats.

    The main row is a current one, marked as single rows are, with the most hours and the latest date. It gets `from`:
    the level of an older row that ended within the year, as when a promotion is a new row.
    """
    repeated = rows.select(pl.struct(_PERSON).is_duplicated() & pl.col("id").is_not_null()).to_series()
    if not repeated.any():
        return rows
    usual = pl.repeat(0, rows.height, eager=True)
    for cells in table.cells:
        if cells.name not in columns.values() and len(alone := cells.filter(~repeated).unique()) == 1:
            usual += cells.eq_missing(alone[0]).cast(pl.Int32)
    hours = numbers.parse(table.cells[columns["fte"]], "fraction") if "fte" in columns else usual
    several = rows.with_columns(usual=usual, hours=hours, is_current=IS_STAFF).filter(repeated)
    dated = [c.name for c in table.sample if c.name not in columns.values() and dates.holds_dates(c, bare=False)]
    days = [dates.either_way(table.cells[name].filter(repeated)) for name in dated]
    several = several.with_columns(newest=pl.max_horizontal(pl.lit(None, pl.Date), *days))
    at_several_levels = several.filter(IS_STAFF).filter(pl.col("level").n_unique().over(_PERSON) > 1)
    if 2 * at_several_levels.height > rows.height:
        message = f'Most people in "{columns["id"]}" are at several levels, so this may be several periods.'
        raise ImportProblem(f"{message} Filter on one.", "--where COL=VALUE, or --year COL")

    order = [name for name in ("is_current", "leavers", "usual", "hours", "newest") if name in several.columns]
    several = several.sort(order, descending=True, nulls_last=True, maintain_order=True)
    is_main = pl.struct(_PERSON).is_first_distinct()
    changes = {"fate": pl.when(is_main).then("fate").otherwise(int(Fate.REPEAT))}
    if "hires" in rows.columns:  # a second post is not a second hire
        changes["hires"] = is_main & pl.col("hires").all().over(_PERSON)
    if "leavers" in rows.columns:
        changes["leavers"] = is_main & pl.col("leavers")
        old_level, old_start = (pl.col(name).filter("leavers").first().over(_PERSON) for name in ("level", "joined"))
        is_successor = (pl.col("joined") >= old_start).fill_null(True)
        changes["from"] = pl.when(is_main & IS_STAFF & is_successor).then(old_level)
    several = several.with_columns(**changes).drop("usual", "hours", "newest", "is_current")

    name, extra = columns["id"], several.filter(fate=int(Fate.REPEAT)).height
    sentence = f'Each "{name}" was counted once, in their main post, which leaves out {plural(extra, "row")}.'
    if undecided := at_several_levels.unique(_PERSON).height:
        sentence += f" The main level of {people(undecided)} with posts at several is not certain."
    if names_an_identifier(name) and not undecided:
        record.proved("staff", sentence)
    else:
        record.guessed("staff", sentence, extra, answer("Count each once", id=name), answer("Count every row", id=""))
    return pl.concat([rows.filter(~repeated), several], how="diagonal_relaxed").sort("line")


def guess_about_lookalikes(rows: pl.DataFrame, table: Table, columns: dict[str, str], record: Record) -> None:
    """Record a guess if a column, such as an email address, suggests that some people were counted twice."""
    is_staff = rows.select(IS_STAFF).to_series()
    born = [name for name in table.cells.columns if words.BIRTH.occur_in(name)][:1]
    for sample in table.sample:
        name = sample.name
        if name in (*columns.values(), *born) or sample.n_unique() < 0.4 * len(sample) or _is_amount(sample, columns):
            continue
        # Namesakes are common, so a name needs something more beside it to outweigh two identifiers.
        is_name = "id" in columns and not sample.str.contains(r"[@\d]").any()
        more = (born or [columns.get("hire-date", columns["level"])]) if is_name else born
        keys = table.cells.select(pl.col(name).str.to_lowercase(), *more).with_columns(rows["year"].alias("\0"))
        keys = keys.filter(is_staff).drop_nulls(name)
        if (extra := keys.height - keys.n_unique()) and _tells_people_apart(table.cells, sample, columns):
            sentence = f'Rows with the same "{name}" were counted as different people. Up to {extra:,} may count twice.'
            as_read = answer("Different people", id=columns.get("id", ""))
            record.guessed("staff", sentence, extra, as_read, answer("The same people", id=name))
            return


def _is_amount(cells: pl.Series, columns: dict[str, str]) -> bool:
    """Return whether a column holds numbers that measure something, as opposed to numbering people."""
    if not numbers.mostly_numbers(cells) or words.IDENTIFIER.occur_in(cells.name):
        return False
    steps = cells.cast(pl.Int64, strict=False).unique().sort().diff()
    return "id" in columns or not (cells.str.len_chars().n_unique() == 1 or (steps == 1).sum() > 0.8 * len(cells))


def moves_between_years(staff: pl.DataFrame, record: Record) -> pl.DataFrame | None:
    """Follow each identifier from one year to the next. A hire comes from no level, and a leaver goes to none."""
    staff = staff.filter(pl.col("group").is_in(BOTH))
    if staff["id"].has_nulls():
        record.remark("Some rows have no identifier, so people were not followed from year to year.")
        return None
    person = [*_PERSON, "group"]
    before = staff.select(pl.col("year") + 1, "id", "group", pl.col("level").alias("from"))
    now = staff.select(*person, to="level")
    followed = before.join(now, on=person)["year"].unique()
    both = before.join(now, on=person, how="full", coalesce=True).filter(pl.col("year").is_in(followed.implode()))
    if both.is_empty():
        return None
    record.proved("staff", "Hires, leavers and promotions were found by following each identifier from year to year.")
    return both.group_by("year", "group", "from", "to").len("people")


def moves_within_year(staff: pl.DataFrame) -> pl.DataFrame | None:
    """Return the moves of people whose row at one level ended as a row at another began, if there are any."""
    if "from" not in staff.columns or (moved := staff.filter(pl.col("from") != pl.col("level"))).is_empty():
        return None
    return moved.group_by("year", "group", "from", to="level").len("people")
