"""Choose the columns of figures to read, and say whose figures each holds and for which period."""

from collections.abc import Callable, Sequence

from parity_lab.importer.cells import words
from parity_lab.importer.choices import Choices, split_names
from parity_lab.importer.counts.headings import is_doubtful_flow, measure_of, names_a_headcount
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.pay.columns import names_pay
from parity_lab.importer.problems import Question, quoted
from parity_lab.importer.questions import NAME_GROUPS, which_column
from parity_lab.importer.tables.periods import period_columns
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tables.titles import Title, read_title
from parity_lab.importer.tally import FLOWS
from parity_lab.study.groups import GENDERS

Headings = dict[str, Title]
"""What each column's heading says, by the column's name."""
_EVERYONE = "Total"


def columns_to_read(table: Table, figures: list[str], group: str | None, choices: Choices) -> Headings:
    """Return which of the `figures` to read, in the table's order. `group` is the column of groups, if there is one."""
    read = {name: _heading(table, name) for name in figures}
    told = _told(table, choices, group)
    if group:
        used = _for_groups_in_rows(table, read, told, group, choices)
    elif not {"women", "men"} & set(choices.columns) and (named := _as_groups(table, read, choices)):
        used = named
    else:
        used = _by_gender(read, told)
        _check_both_groups(table, used, [name for name in read if name not in told])
    used = _those(used, lambda title: choices.columns.get(_measure(title)) != "" or is_doubtful_flow(title.rest))
    if not used:
        raise which_column("count", figures or table.cells.columns)
    return {name: used[name] for name in table.cells.columns if name in used}


def _those(headings: Headings, is_wanted: Callable[[Title], object]) -> Headings:
    return {name: title for name, title in headings.items() if is_wanted(title)}


def _measure(title: Title) -> str:
    return measure_of(title.rest) or "headcount"


def _heading(table: Table, name: str) -> Title:
    title = read_title(*table.headings.get(name) or [name])
    if table.sample[name].str.contains("%$").any() and measure_of(title.rest) != "percent":
        return title._replace(rest=f"{title.rest} %".strip())
    return title


def _heading_without(table: Table, column: str, part: str) -> Title:
    """Return what the other rows of a header say about a column, apart from the heading `part`."""
    return read_title(*(other for other in table.headings.get(column, ()) if words.key(other) != words.key(part)))


def _told(table: Table, choices: Choices, group: str | None) -> Headings:
    """Return the meaning of each column that the user named. A flow may also be named by a label, in `lines`."""
    meanings = {
        "women": ("women", ""),
        "men": ("men", ""),
        "total": (_EVERYONE, ""),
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


def _as_groups(table: Table, read: Headings, choices: Choices) -> Headings:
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


def _by_gender(read: Headings, told: Headings) -> Headings:
    """Return the columns whose headings name a gender or a total. A column that the user named replaces its like."""
    used = {}
    for name, title in read.items():
        is_pay = names_pay(title.rest)
        is_of_everyone = is_pay or names_a_headcount(title.rest) or words.is_total(title.rest)
        if (title.gender or is_of_everyone) and (is_pay or not words.NOT_A_COUNT.occur_in(title.rest)):
            used[name] = title._replace(gender=title.gender or _EVERYONE)
    used = _those(used, lambda title: not any(_replaces(chosen, title) for chosen in told.values()))
    used |= {name: title._replace(gender=title.gender or _EVERYONE) for name, title in told.items()}

    are_dated = {bool(title.period) for title in used.values() if title.gender in GENDERS}
    if len(are_dated) > 1:
        raise which_column("women", _those(used, lambda title: title.gender == "women"))
    return _those(used, lambda title: bool(title.period) == any(are_dated))


def _replaces(chosen: Title, other: Title) -> bool:
    return (
        (chosen.gender, _measure(chosen)) == (other.gender, _measure(other))
        or (chosen.gender in GENDERS and chosen.period != other.period)
        or (chosen.rest == "%" and other.gender != _EVERYONE)
    )


def _check_both_groups(table: Table, used: Headings, untold: list[str]) -> None:
    """Ask for the groups' columns, unless both are found, or one with a percentage or with nothing but its total."""
    gendered = _those(used, lambda title: title.gender in GENDERS)
    missing = [gender for gender in GENDERS if gender not in (title.gender for title in gendered.values())]
    # A heading that spans several columns is offered for all of them, so that an answer loses none.
    options = list(dict.fromkeys(part for name in untold for part in table.headings.get(name) or [name]))
    if not gendered and len(untold) < 2:
        raise which_column("gender", [name for name in table.cells.columns if name not in untold])
    if not gendered:
        message = f"Which columns count the two groups to compare? It could be {quoted(options, 20)}."
        flags = f"{NAME_GROUPS}, or for women and men --women COL --men COL, or --gender COL"
        raise Question("column", message, flags, options, "women")
    are_counts = set(map(_measure, used.values())) == {"headcount"}
    is_part_of_total = are_counts and len(gendered) == 1 and len(used) == len(untold) == 2
    if missing and "percent" not in map(_measure, gendered.values()) and not is_part_of_total:
        raise which_column(missing[0], options)


def _for_groups_in_rows(table: Table, read: Headings, told: Headings, group: str, choices: Choices) -> Headings:
    """Return the columns to use beside a column of groups: the headcounts, and any flows and pay."""
    read = {name: Title(None, title.period, name if title.gender else title.rest) for name, title in read.items()}
    untold_measures = [measure for measure in (*FLOWS, "pay") if not choices.columns.get(measure)]
    measured = _those(read, lambda title: _measure(title) in untold_measures) | told
    if "count" in choices.columns:
        period = told[table.find(choices.columns["count"])[0]].period
        return _those(measured, lambda title: title.period == period) | told
    counts = {name: read[name] for name in read if name not in measured and not words.NOT_A_COUNT.occur_in(name)}
    if not counts:
        raise which_column("count", read or table.cells.columns)
    if any(title.period for title in counts.values()):
        return _those(counts | measured, lambda title: title.period)
    named = {name: title for name, title in counts.items() if names_a_headcount(name)}
    whole = _those(counts, lambda title: _measure(title) not in ("percent", "fte"))
    has_level_column = _has_levels_in_rows(table, [*read, group], len(whole) - len(named))
    counts = named if named and has_level_column else whole or counts
    return {name: title._replace(period=None) for name, title in (counts | measured).items()}


def _has_levels_in_rows(table: Table, taken: Sequence[str], unexplained: int) -> bool:
    """Return whether a column of labels holds the levels. If none does, each column of figures may be a level."""
    labels = [name for name in table.cells.columns if name not in (*taken, *period_columns(table.sample))]
    return any(map(names_the_level, labels)) or (bool(labels) and unexplained < 2)
