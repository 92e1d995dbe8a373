"""From a table of counts in any layout to a long one, with a row for each figure."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from parity_lab.importer import pay
from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.counts.measures import measure_of
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.problems import quoted
from parity_lab.importer.tables.periods import holds_periods, period_columns
from parity_lab.importer.tables.table import Table, unused_name
from parity_lab.importer.tables.titles import Title, read_title
from parity_lab.importer.tally import FLOWS

HEADING = "Heading"
EVERYONE = "Total"
_ABOUT_COUNT = words.TOTAL | words.PERIOD | Words(r"head obs end closing thousand* \d+")


class Long(NamedTuple):
    labels: Table
    """The file's own label columns, and Gender, Year and Heading for what the figures' headings say."""
    figures: pl.DataFrame
    """Row for row: the `column` that the figure came from, and its `cell` as written."""
    group: str
    heading: str
    """The names of those two columns among the labels."""

    def keep(self, rows: pl.Series) -> "Long":
        return self._replace(labels=self.labels.keep(rows), figures=self.figures.filter(rows))


def names_a_headcount(header: str) -> bool:
    return (words.COUNT | words.TOTAL).make_up(header, _ABOUT_COUNT)


def says_what_it_counts(header: str) -> bool:
    return names_a_headcount(header) or bool(dates.PERIOD.search(header)) or measure_of(header) in FLOWS


def with_merged_cells_filled(table: Table) -> Table:
    """A label that is written once for a block of rows, which the labels to its right tell apart."""
    labels = table.cells.select(
        cells for cells in table.sample if not numbers.mostly_numbers(cells) or holds_periods(cells)
    ).columns
    cells = table.cells
    for i, name in enumerate(labels[:-1]):
        column = cells[name]
        if column.has_nulls() and column[0] and not (column == column.shift()).any():
            continues = pl.any_horizontal(pl.col(labels[i + 1 :]).is_not_null())
            below = cells[labels[i + 1]]
            if (
                words.is_total(below[-1] or "") and (below == below[-1]).sum() == 1
            ):  # of the table, not of its last block
                continues &= pl.int_range(pl.len()) < pl.len() - 1
            cells = cells.with_columns(pl.when(continues).then(pl.col(name).forward_fill()).otherwise(name))
    if cells.equals(table.cells) or cells.select(labels).is_duplicated().any():
        return table
    return replace(table, cells=cells).noting("Blank labels were read as continuing the one above, as merged cells do.")


def figure_columns(table: Table, choices: Choices, groups: Collection[str]) -> list[str]:
    """The columns of numbers that are not labels. One plainly named as a count is, whatever it holds."""
    sample = table.sample
    told = [name for role in ("level", "year") for name in table.find(choices.columns.get(role, ""))]
    labels = {*groups, *told, *period_columns(sample), *filter(names_the_level, sample.columns)}

    def holds_figures(cells: pl.Series) -> bool:
        if words.key(cells.name) in ("count", "headcount", "anzahl", "women", "men"):
            return True
        unexplained = not says_what_it_counts(cells.name) and not words.gender_in(cells.name)
        return numbers.mostly_numbers(cells) and not (unexplained and holds_periods(cells))

    return [cells.name for cells in sample if cells.name not in labels and holds_figures(cells)]


def unpivot(table: Table, choices: Choices, group: str | None) -> Long:
    """`group` is the column that holds the groups, if they are not in the headings."""
    figures = figure_columns(table, choices, [group] if group else [])
    read = {name: _heading(table, name) for name in figures}
    told = _told(table, choices)
    if group is None and not {"women", "men"} & set(choices.columns) and (named := _as_groups(table, read, choices)):
        used = named
    elif group is None:
        used = _by_gender(table, read, told)
    else:
        used = _for_groups_in_rows(table, read, told, group, choices)
    used = {n: t for n, t in used.items() if choices.columns.get(measure_of(t.rest) or "") != ""}
    used = {name: used[name] for name in table.cells.columns if name in used}
    if spare := [name for name in figures if name not in used]:
        table = table.noting(f"Columns not used: {quoted(spare)}.")

    # A column of numbers such as an age can tell rows apart. One that describes its row, as a percentage does, cannot.
    labels = table.cells.drop(*used, *(name for name in spare if name not in used and not words.PART.occur_in(name)))
    labels = labels.select(c for i, c in enumerate(labels) if not any(c.equals(other) for other in labels[:, :i]))
    if not labels.width:
        raise which_column("level", table.cells.columns)
    names = [unused_name(name, labels.columns) for name in ("Gender", "Year", HEADING)]
    facets = [i for i in range(3) if i == 2 or any(title[i] for title in used.values())]
    stacked = pl.concat(
        labels.with_columns(
            pl.repeat(title[i], table.cells.height, dtype=pl.String, eager=True).alias(names[i]) for i in facets
        )
        for title in used.values()
    )
    cells = pl.concat(table.cells.select(column=pl.lit(name), cell=pl.col(name)) for name in used)
    long = replace(table, cells=stacked, origins=pl.concat([table.origins] * len(used)))
    return Long(long, cells, group or names[0], names[2])


def _heading(table: Table, name: str) -> Title:
    title = read_title(*table.headings.get(name) or [name])
    if table.sample[name].str.contains("%$").any() and measure_of(title.rest) != "percent":
        return title._replace(rest=f"{title.rest} %".strip())
    return title


def _heading_without(table: Table, column: str, part: str) -> Title:
    return read_title(*(other for other in table.headings.get(column, ()) if words.key(other) != words.key(part)))


def _told(table: Table, choices: Choices) -> dict[str, Title]:
    """What the user's choice of columns says about them."""
    meanings = {
        "women": ("women", ""),
        "men": ("men", ""),
        "total": (EVERYONE, ""),
        "percent": ("women", "%"),
        "count": (None, ""),
    } | {measure: (None, measure) for measure in (*FLOWS, "pay")}
    told = {}
    for role, (gender, rest) in meanings.items():
        if name := choices.columns.get(role):
            found = table.find(name) or [table.column(name)]
            for column in found:
                above = _heading_without(table, column, name) if len(found) > 1 else Title(None, None, rest)
                told[column] = Title(gender, _heading(table, column).period, above.rest)
    return told


def _as_groups(table: Table, read: dict[str, Title], choices: Choices) -> dict[str, Title]:
    """If the user's groups are made of columns: each column as a value of the groups, by its name less any year."""
    wanted = {words.key(value) for values in choices.groups.values() for value in values}
    for values in ({name: title.rest for name, title in read.items()}, {name: name for name in read}):
        if wanted and wanted <= set(map(words.key, values.values())):
            return {name: Title(values[name], title.period, "") for name, title in read.items()}
    under = {name: value for values in choices.groups.values() for value in values for name in table.find(value)}
    if wanted != set(map(words.key, under.values())):
        return {}
    return {name: _heading_without(table, name, value)._replace(gender=value) for name, value in under.items()}


def _by_gender(table: Table, read: dict[str, Title], told: dict[str, Title]) -> dict[str, Title]:
    used = {}
    for name, title in read.items():
        if words.NOT_A_COUNT.occur_in(title.rest) and not pay.names_pay(title.rest):
            continue
        if title.gender:
            used[name] = title
        elif names_a_headcount(title.rest) or words.is_total(title.rest) or pay.names_pay(title.rest):
            used[name] = title._replace(gender=EVERYONE)
    for chosen in told.values():
        same = (chosen.gender, measure_of(chosen.rest) or "headcount")
        used = {n: t for n, t in used.items() if (t.gender, measure_of(t.rest) or "headcount") != same}
        if chosen.gender in ("women", "men"):
            used = {n: t for n, t in used.items() if t.period == chosen.period}
        if chosen.rest == "%":
            used = {n: t for n, t in used.items() if t.gender == EVERYONE}
    used |= {name: title._replace(gender=title.gender or EVERYONE) for name, title in told.items()}

    sided = {name: title for name, title in used.items() if title.gender in ("women", "men")}
    found = {(title.gender, measure_of(title.rest) == "percent") for title in sided.values()}
    if len({title.period is None for title in sided.values()}) > 1:
        raise which_column("women", [name for name, title in sided.items() if title.gender == "women"])
    if not any(is_share for _, is_share in found):
        for gender in ("women", "men"):
            if (gender, False) not in found:
                raise which_column(gender, _choosable(table, [name for name in read if name not in told]))
    dated = any(title.period for title in sided.values())
    return {name: title for name, title in used.items() if bool(title.period) == dated}


def _choosable(table: Table, names: Sequence[str]) -> list[str]:
    """Under a header of several rows, a heading stands for all its columns, so that an answer loses none."""
    return list(dict.fromkeys(part for name in names for part in table.headings.get(name) or [name]))


def _for_groups_in_rows(
    table: Table, read: dict[str, Title], told: dict[str, Title], group: str, choices: Choices
) -> dict[str, Title]:
    read = {name: Title(None, title.period, title.rest if not title.gender else name) for name, title in read.items()}
    measured = {n: t for n, t in read.items() if measure_of(t.rest) in (*FLOWS, "pay")}
    measured = {n: t for n, t in measured.items() if measure_of(t.rest) not in choices.columns} | told
    rest = {n: t for n, t in read.items() if n not in measured and not words.NOT_A_COUNT.occur_in(n)}
    if "count" in choices.columns:
        period = told[table.find(choices.columns["count"])[0]].period
        return {name: title for name, title in measured.items() if title.period == period or name in told}
    if dated := {name: title for name, title in rest.items() if title.period}:
        return dated | {name: title for name, title in measured.items() if title.period}
    named = {name: title for name, title in rest.items() if names_a_headcount(name)}
    plain = {name: title for name, title in rest.items() if measure_of(title.rest) not in ("percent", "fte")}
    if not rest:
        raise which_column("count", read or table.cells.columns)
    used = (named if named and _has_levels_in_rows(table, [*read, group], len(plain) - len(named)) else plain) or rest
    return {name: title._replace(period=None) for name, title in (used | measured).items()}


def _has_levels_in_rows(table: Table, taken: Sequence[str], unexplained: int) -> bool:
    """If not, each column of figures may be a level."""
    labels = [name for name in table.cells.columns if name not in (*taken, *period_columns(table.sample))]
    return any(map(names_the_level, labels)) or (bool(labels) and unexplained < 2)
