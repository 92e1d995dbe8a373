"""From a table to one line for each row and gender: its level, its gender and how many people it stands for."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from parity_lab.importer import numbers, words
from parity_lab.importer.layout import SHAPES, Layout
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.table import Table
from parity_lab.importer.words import Gender

MAX_LABELS = 2000
_MAX_GENDER_VALUES = 40


def values_of(cells: pl.Series) -> dict[str, str]:
    """Each spelling in a column, and the commonest spelling of the same value, in order of appearance."""
    counted = cells.drop_nulls().rename("value").to_frame().group_by("value", maintain_order=True).len()
    if counted.height > MAX_LABELS:
        raise ImportProblem(f'Column "{cells.name}" has {counted.height:,} different values, too many for this use.')
    usual: dict[str, str] = {}
    for spelling in counted.sort("len", descending=True, maintain_order=True)["value"]:
        usual.setdefault(words.key(spelling), " ".join(spelling.split()))
    return {spelling: usual[words.key(spelling)] for spelling in counted["value"]}


def labels(cells: pl.Series) -> pl.Series:
    """The column with one spelling for each value."""
    return cells.replace(values_of(cells))


def flagged(cells: pl.Series, test: Callable[[str], bool]) -> pl.Series:
    return cells.is_in([value for value in values_of(cells) if test(value)]).fill_null(False)


def filtered(table: Table, where: Mapping[str, Sequence[str]]) -> Table:
    for name, wanted in where.items():
        cells = table.cells[table.column(name)]
        known = {words.key(value) for value in values_of(cells)} | ({""} if cells.has_nulls() else set())
        if missing := [value for value in wanted if words.key(value) not in known]:
            options = quoted(labels(cells).drop_nulls().unique(maintain_order=True), 20)
            raise ImportProblem(f'No row has "{missing[0]}" in column "{cells.name}". It holds {options}.')
        keys = {words.key(value) for value in wanted}
        table = table.keep(cells.fill_null("").is_in([v for v in ["", *values_of(cells)] if words.key(v) in keys]))
    return table


def without_furniture(table: Table, layout: Layout, notes: list[str]) -> Table:
    """Drop repeats of the header, and the lines of text below the table."""
    level, *others = (table.cells[layout.columns[role]] for role in SHAPES[layout.shape])
    repeats = (level.eq_missing(level.name) | level.is_null()) & others[0].eq_missing(others[0].name)
    table = table.keep(~repeats)
    level, *others = (table.cells[layout.columns[role]] for role in SHAPES[layout.shape])

    if layout.shape == "people":
        data = flagged(others[0], lambda value: words.is_woman_or_man(value) or len(value) == 1)
        data |= level.is_in(level.filter(data).drop_nulls().unique().to_list()).fill_null(False)
    else:
        data = pl.repeat(False, len(level), eager=True)
        for cells in others[layout.shape == "long" :]:
            data |= cells.str.contains(f"{numbers.NUMBER}|{numbers.DASH}|{numbers.SUPPRESSED}").fill_null(False)
    end = len(level)
    for row in table.cells.tail(50).rows()[::-1]:
        given = [cell for cell in row if cell]
        whole = all(column[end - 1] for column in (level, *others))
        short = len(given) < table.cells.width
        remark = words.is_footnote(given[0]) and not (whole and data[end - 1])
        counted_up = words.is_total(given[0]) and (
            not data[end - 1] if layout.shape == "people" else not level[end - 1]
        )
        if not (remark or counted_up or (not data[end - 1] and not whole and short)):
            break
        end -= 1
    if not end:
        raise ImportProblem("No rows of data were found in these columns.")
    if end < len(level):
        notes.append(f"The lines from row {table.row_numbers[end]} on were taken for a footer.")
    table = table.keep(pl.int_range(len(level), eager=True) < end)
    _check_alignment(table)
    return table


def _check_alignment(table: Table) -> None:
    """A number that spills past the header means that a separator inside a cell has shifted the row."""
    last = table.cells[:, -1]
    named = table.cells.width - len(table.unnamed)
    if last.name in table.unnamed and named > 1 and len(spilled := last.str.contains(r"^\d").arg_true()):
        raise ImportProblem(
            f"Row {table.row_numbers[spilled[0]]} has more cells than the header. If a cell holds the separator, "
            "as 1,200 does, put it in quotes; otherwise give the last column a name."
        )


def gender_meanings(cells: pl.Series) -> dict[str, Gender | None]:
    """A proposal for each value. A rare value beside clear women and men is somebody of another gender."""
    given = labels(cells).drop_nulls()
    values = given.unique(maintain_order=True).to_list()
    if len(values) > _MAX_GENDER_VALUES:
        raise ImportProblem(f'Column "{cells.name}" has too many different values to be gender.', "--gender COL")
    meanings = words.value_genders(values)
    if {"women", "men"} <= set(meanings.values()):
        unknown = [value for value, meaning in meanings.items() if meaning is None and words.key(value) != "m"]
        if 3 * int(given.is_in(unknown).sum()) <= len(given):
            meanings.update(dict.fromkeys(unknown, "other"))
    return meanings


def count_lines(table: Table, layout: Layout, genders: Mapping[str, Gender], notes: list[str]) -> pl.DataFrame:
    """Columns: at (the row's place in the table), level, gender, kind (the gender as written), count, cell."""
    column = {role: table.cells[name] for role, name in layout.columns.items()}
    level = labels(column["level"])
    if layout.shape == "long" and level[0] and level.null_count() >= level.drop_nulls().n_unique():
        given = pl.DataFrame({"level": level, "gender": column["gender"]}).drop_nulls()
        if given["gender"].n_unique() == 1:
            level = level.forward_fill()
            notes.append("Blank level cells were read as continuing the level above, as merged cells do.")
    base = pl.DataFrame({"level": level}).with_row_index("at")

    def read(cells: pl.Series, percent: bool = False) -> pl.Series:
        parsed = numbers.parse(cells, percent)
        notes.extend(parsed.notes)
        return parsed.values

    def lines(gender: object, kind: object, count: object, cell: object) -> pl.DataFrame:
        parts = {"gender": gender, "kind": kind, "count": count, "cell": cell}
        return base.with_columns(pl.lit(value).alias(name) for name, value in parts.items())

    if layout.shape in ("people", "long"):
        kind = labels(column["gender"])
        gender = kind.replace(_decided(column["gender"], genders)).fill_null("other")
        counted = (1.0, "1") if layout.shape == "people" else (read(column["count"]), column["count"])
        return lines(gender, kind.fill_null(""), *counted)

    if layout.shape == "percent":
        total, share = read(column["total"]).round(), _shares(column["percent"], read(column["percent"], True), notes)
        women = (total * share + 0.5).floor()
        cell = column["percent"].zip_with(total.is_not_null(), column["total"])
        cell = cell.set(cell.is_null() & (total.is_not_null() | share.is_not_null()), "")
        notes.append("Counts were worked out from the total and the percentage; everyone else was counted as a man.")
        return pl.concat([lines("women", "women", women, cell), lines("men", "men", total - women, cell)])

    sides = [(gender, column[gender], read(column[gender])) for gender in ("women", "men")]
    qualifier = set(words.tokens(column["women"].name)) - words.WOMEN
    for cells in table.cells:
        if cells.name in layout.columns.values() or words.is_percent(cells.name):
            continue
        alike = {t for t in qualifier if t.isdigit()} == {t for t in words.tokens(cells.name) if t.isdigit()}
        if alike and words.header_gender(cells.name) == "other" and numbers.mostly_numbers(cells):
            sides.append(("other", cells, read(cells.fill_null("0"))))
    sides = _checked_against_total(table, layout, sides, notes)
    return pl.concat([lines(gender, cells.name, count, cells) for gender, cells, count in sides])


def _checked_against_total(
    table: Table, layout: Layout, sides: list[tuple[str, pl.Series, pl.Series]], notes: list[str]
) -> list[tuple[str, pl.Series, pl.Series]]:
    """A total column shows that a blank is 0, as in a pivot table, or that some people are in no column."""
    totals = [c for c in table.cells if words.is_plainly_total(c.name) and c.name not in layout.columns.values()]
    if len(totals) != 1:
        return sides
    rest = numbers.parse(totals[0]).values
    for *_, count in sides:
        rest = rest - count.fill_null(0)
    if (uneven := (rest.abs() >= 1) & ~flagged(table.cells[layout.columns["level"]], words.is_total)).any():
        notes.append(
            f'Column "{totals[0].name}" differs from the genders\' sum by {rest.filter(uneven).sum():+,.0f} in all. '
            "That may be rounding, or people of other or undeclared genders, who are outside the model."
        )
    empty = (rest == 0).fill_null(False)
    return [(gender, cells, count.set(cells.is_null() & empty, 0)) for gender, cells, count in sides]


def _shares(cells: pl.Series, values: pl.Series, notes: list[str]) -> pl.Series:
    if (values > 100).any():
        raise ImportProblem(f'Column "{cells.name}" holds {cells.filter(values > 100)[0]}, which is over 100%.')
    signed = cells.str.contains("%").fill_null(False)
    if signed.any() or (values > 1).any():
        return values / 100
    notes.append(f'Column "{cells.name}" was read as fractions, so that 0.4 is 40%.')
    return values


def _decided(cells: pl.Series, given: Mapping[str, Gender]) -> dict[str, Gender]:
    told = {words.key(value): meaning for value, meaning in given.items()}
    proposed = gender_meanings(cells)
    if absent := told.keys() - {words.key(value) for value in proposed}:
        raise ImportProblem(f'Column "{cells.name}" has no value {quoted(absent)}. It holds {quoted(proposed)}.')
    rest: Gender | None = "other" if {"women", "men"} <= set(told.values()) else None
    meanings = {value: told.get(words.key(value)) or meaning or rest for value, meaning in proposed.items()}
    if unclear := [value for value, meaning in meanings.items() if meaning is None]:
        hint = " M can mean Male or Mujer." * any(words.key(value) == "m" for value in unclear)
        raise ImportProblem(
            f'Column "{cells.name}" holds {quoted(meanings)}. Which are women, and which are men?{hint}',
            "--women-value VALUE --men-value VALUE",
        )
    return {value: meaning for value, meaning in meanings.items() if meaning}
