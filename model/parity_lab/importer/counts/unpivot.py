"""From a table of counts in any layout to a long one, with a row for each figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.choices import Choices, split_names
from parity_lab.importer.counts.headings import figure_columns, is_doubtful_flow, measure_of, names_a_headcount
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.pay.columns import names_pay
from parity_lab.importer.problems import Question, quoted
from parity_lab.importer.questions import NAME_GROUPS, which_column
from parity_lab.importer.tables.periods import period_columns
from parity_lab.importer.tables.table import Table, unused_name
from parity_lab.importer.tables.titles import Title, read_title
from parity_lab.importer.tally import FLOWS

HEADING = "Heading"
EVERYONE = "Total"


class Long(NamedTuple):
    labels: Table
    """The file's own label columns, and Gender, Year and Heading for what the figures' headings say."""
    figures: pl.DataFrame
    """Row for row: the `column` that the figure came from, and its `cell` as written."""
    group: str
    heading: str
    """The names of those two columns among the labels."""

    def set_aside(self, rows: pl.Series, fate: Fate, record: Record) -> "Long":
        return self._replace(labels=self.labels.set_aside(rows, fate, record), figures=self.figures.filter(~rows))


def unpivot(table: Table, group: str | None, record: Record) -> Long:
    """Return a row for each figure. `group` is the column that holds the groups, if they are not in the headings."""
    choices = record.choices
    figures = figure_columns(table, choices, [group] if group else [])
    read = {name: _heading(table, name) for name in figures}
    told = _told(table, choices, group)
    if group is None and not {"women", "men"} & set(choices.columns) and (named := _as_groups(table, read, choices)):
        used = named
    elif group is None:
        used = _by_gender(table, read, told)
    else:
        used = _for_groups_in_rows(table, read, told, group, choices)
    ruled_out = [name for name, title in used.items() if choices.columns.get(measure_of(title.rest) or "") == ""]
    ruled_out = [name for name in ruled_out if not is_doubtful_flow(used[name].rest)]
    used = {name: used[name] for name in table.cells.columns if name in used and name not in ruled_out}
    if not used:
        raise which_column("count", figures or table.cells.columns)
    if spare := [name for name in figures if name not in used]:
        record.remark(f"Columns not used: {quoted(spare)}.")

    # A column of numbers such as an age can tell rows apart. One that describes its row, as a percentage does, cannot.
    labels = table.cells.drop(*used, *(name for name in spare if not words.PART.occur_in(name)))
    named_by_user = [column for name in [*choices.columns.values(), *choices.where] for column in table.find(name)]
    copies = [cells.name for i, cells in enumerate(labels) if any(cells.equals(other) for other in labels[:, :i])]
    labels = labels.drop(name for name in copies if name not in named_by_user)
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


def _told(table: Table, choices: Choices, group: str | None) -> dict[str, Title]:
    """Return the meaning of each column that the user named. A flow may also be named by a label, in `lines`."""
    meanings = {
        "women": ("women", ""),
        "men": ("men", ""),
        "total": (EVERYONE, ""),
        "percent": ("women", "%"),
        "count": (None, ""),
    } | {measure: (None, measure) for measure in (*FLOWS, "pay")}
    told = {}
    for role, (gender, rest) in meanings.items():
        name = choices.columns.get(role)
        is_label = name and role in FLOWS and measure_of(name) == role and not (group and table.find(name))
        if name and not is_label:
            found = table.find(name) or [table.column(name)]
            for column in found:
                above = _heading_without(table, column, name) if len(found) > 1 else Title(None, None, rest)
                told[column] = Title(gender, _heading(table, column).period, above.rest)
    return told


def _as_groups(table: Table, read: dict[str, Title], choices: Choices) -> dict[str, Title]:
    """Return each column as a value of the groups, by its name less any year, if the user's groups are columns."""
    known = [*read, *(title.rest for title in read.values())]
    told = split_names((value for values in choices.groups.values() for value in values), known)
    wanted = set(map(words.key, told))
    for values in ({name: title.rest for name, title in read.items()}, {name: name for name in read}):
        if wanted and wanted <= set(map(words.key, values.values())):
            return {name: Title(values[name], title.period, "") for name, title in read.items()}
    under = {name: value for value in told for name in table.find(value)}
    if wanted != set(map(words.key, under.values())):
        return {}
    return {name: _heading_without(table, name, value)._replace(gender=value) for name, value in under.items()}


def _by_gender(table: Table, read: dict[str, Title], told: dict[str, Title]) -> dict[str, Title]:
    """Return the columns to use where headings name the genders. What the user named replaces its like."""
    used = {}
    for name, title in read.items():
        if words.NOT_A_COUNT.occur_in(title.rest) and not names_pay(title.rest):
            continue
        if title.gender:
            used[name] = title
        elif names_a_headcount(title.rest) or words.is_total(title.rest) or names_pay(title.rest):
            used[name] = title._replace(gender=EVERYONE)
    for chosen in told.values():
        same = (chosen.gender, measure_of(chosen.rest) or "headcount")
        used = {n: t for n, t in used.items() if (t.gender, measure_of(t.rest) or "headcount") != same}
        if chosen.gender in ("women", "men"):
            used = {n: t for n, t in used.items() if t.period == chosen.period}
        if chosen.rest == "%":
            used = {n: t for n, t in used.items() if t.gender == EVERYONE}
    used |= {name: title._replace(gender=title.gender or EVERYONE) for name, title in told.items()}

    gendered = {name: title for name, title in used.items() if title.gender in ("women", "men")}
    found = {(title.gender, measure_of(title.rest) == "percent") for title in gendered.values()}
    if len({title.period is None for title in gendered.values()}) > 1:
        raise which_column("women", [name for name, title in gendered.items() if title.gender == "women"])
    if not found and len(read) < 2:
        raise which_column("gender", [name for name in table.cells.columns if name not in read])
    if not found:
        options = _choosable(table, list(read))
        message = f"Which columns count the two groups to compare? It could be {quoted(options, 20)}."
        flags = f"{NAME_GROUPS}, or for women and men --women COL --men COL, or --gender COL"
        raise Question("column", message, flags, options, "women")
    is_part_of_total = len(read) == len(used) == 2 and {title.gender for title in used.values()} >= {EVERYONE}
    if not any(is_share for _, is_share in found) and not is_part_of_total:
        for gender in ("women", "men"):
            if (gender, False) not in found:
                raise which_column(gender, _choosable(table, [name for name in read if name not in told]))
    dated = any(title.period for title in gendered.values())
    return {name: title for name, title in used.items() if bool(title.period) == dated}


def _choosable(table: Table, names: Sequence[str]) -> list[str]:
    """Return the headings to offer. One that spans several columns stands for all, so that an answer loses none."""
    return list(dict.fromkeys(part for name in names for part in table.headings.get(name) or [name]))


def _for_groups_in_rows(
    table: Table, read: dict[str, Title], told: dict[str, Title], group: str, choices: Choices
) -> dict[str, Title]:
    """Return the columns to use beside a column of groups: the headcounts, and any flows and pay."""
    read = {name: Title(None, title.period, title.rest if not title.gender else name) for name, title in read.items()}
    measured = {n: t for n, t in read.items() if measure_of(t.rest) in (*FLOWS, "pay")}
    measured = {n: t for n, t in measured.items() if not choices.columns.get(measure_of(t.rest) or "")} | told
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
    """Return whether a column of labels holds the levels. If none does, each column of figures may be a level."""
    labels = [name for name in table.cells.columns if name not in (*taken, *period_columns(table.sample))]
    return any(map(names_the_level, labels)) or (bool(labels) and unexplained < 2)
