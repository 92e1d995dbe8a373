"""Suggesting a table's figures: which columns hold them, what they count, and which rows are totals."""

import math
import re

import polars as pl
from polars import col

from parity_lab.importer.cells import PERIOD
from parity_lab.importer.counts import figure_rows, label_columns
from parity_lab.importer.reading import FIGURES, OF_PEOPLE, Answers, Findings, Question, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft
from parity_lab.importer.table import Column, Table
from parity_lab.importer.tally import ALL_GROUPS, STAFF

_MEASURES = {
    "percent": words.PERCENT,
    "pay": words.PAY,
    "hires": words.HIRE,
    "leavers": words.LEAVE,
    "promotions": words.PROMOTE,
}
_OF_A_COUNT = words.TOTAL | words.COUNT | words.MAYBE_COUNT | words.FTE
_LIKE_A_GRADE = re.compile(r"\d|\b[A-Z]$")
_VALUE = col.value


def suggest_figures(table: Table, draft: Draft) -> None:
    """Suggest the columns of figures, if the table has counts and does not list people."""
    told = draft.told
    if not draft.is_open("version") or (not told.is_counts and not draft.is_open("count", *OF_PEOPLE)):
        return
    figures = [column.name for column in draft.spare(table) if _holds_figures(column)]
    lists_genders = told.gender in table.columns or any(map(words.holds_genders, table))
    if lists_genders and not told.is_counts and not _counts_beside_genders(table, figures, draft):
        return

    roles = {name: list(getattr(draft.reading, name)) for name in FIGURES}
    groups = {} if lists_genders or told.group else words.genders_of(figures)
    for name in figures:
        if groups.get(name) or lists_genders:
            for role in filter(None, [groups.get(name), _measure(name)]):
                roles[role].append(name)
    rest = [name for name in figures if not _measure(name)]
    if roles["women"] or roles["men"] or roles["percent"]:
        roles["total"] += [name for name in rest if _says_only_people(name) and name not in roles["count"]]
    elif not roles["count"]:  # the headings are years, levels, or groups in other words
        roles |= {"other": [], "count": rest}
    draft.suggest(**roles)


def _holds_figures(column: Column) -> bool:
    """Return whether a column holds numbers that are no years, levels or codes."""
    name = column.name
    is_level = (words.LEVEL | words.JOB | words.GENDER).occur_in(name) and not _LIKE_A_GRADE.search(name)
    is_label = is_level or words.YEAR.make_up(name, words.OF_A_REPORT)
    are_years = all(map(PERIOD.fullmatch, column.sample[:20])) and len(column.sample) < column.cells.count()
    names_people = (words.WOMEN | words.MEN | words.COUNT).occur_in(name)
    return column.is_numeric and not are_years and (names_people or not is_label)


def _measure(heading: str) -> str | None:
    """Return what a heading says that its figures are, unless they are headcounts."""
    heading = re.sub(r"(?i)\b(n|no|number)\.? ?\(%\)", "", heading)
    return next((measure for measure, own in _MEASURES.items() if own.occur_in(heading)), None)


def _says_only_people(heading: str) -> bool:
    return _OF_A_COUNT.make_up(PERIOD.sub("", heading))


def _counts_beside_genders(table: Table, figures: list[str], draft: Draft) -> bool:
    """Return whether a table with a column of genders has counts, and suggest their columns.

    It may have them if its labels tell its rows apart, and no column names or numbers people.
    """
    labels = [own for own in table if own.name not in figures and (not own.is_dates or words.YEAR.make_up(own.name))]
    may_be_counts = not any(_identifies(column, len(labels)) for column in table) and (
        pl.DataFrame({str(i): column.cells for i, column in enumerate(labels)}).n_unique() > 0.9 * len(table)
    )

    plain = [
        name
        for name in figures
        if not (_measure(name) or words.MEASUREMENT.occur_in(name) or table[name].sample == ["1"])
    ]
    named = [name for name in plain if words.COUNT.occur_in(name)]
    if may_be_counts:
        across = [name for name in plain if words.title_rank(name) is not None or _LIKE_A_GRADE.search(name)]
        years = [name for name in named or plain if PERIOD.search(name)]
        if years or (len(across) > 1 and not named):
            draft.suggest(count=years or plain)
        elif named := named or list(filter(_says_only_people, plain)):
            draft.choose("count", [table[name] for name in named], _says_only_people(named[0]))
        elif figures and all(map(words.AVERAGE.occur_in, figures)):
            raise Question(f"The table has no headcounts, only {quoted(figures)}.", other="count")
        named = [name for name in plain if not words.HOURS.occur_in(name)]
    if named and not draft.reading.count:
        answers: Answers = {f'"{name}" counts people': {"count": name} for name in named}
        people: Answers = {"Each row is a person": {"count": []}}
        answers = answers | people if may_be_counts else people | answers
        draft.ask_and_assume("Is each row a person, or does a column count people?", answers, "count")
    return bool(draft.reading.count) or (may_be_counts and set(map(_measure, figures)) == {"percent"})


def _identifies(column: Column, labels: int) -> bool:
    """Return whether a column names or numbers people. Beside few `labels`, "Staff number" may be a count."""
    if (
        column.is_numeric
        and _says_only_people(column.name)
        and (labels < 3 or column.cells.n_unique() < len(column.cells))
    ):
        return False
    is_personal = (words.IDENTIFIER | words.NAME | words.EMAIL).make_up(column.name, words.OF_A_PERSON)
    return is_personal and len(column.sample) > max(6, min(100, len(column.cells) / 4))


def suggest_totals(table: Table, draft: Draft) -> None:
    """Suggest the values that are totals: those that equal the sum of their neighbours, or are so named and largest."""
    reading = draft.reading
    rows = figure_rows(table, reading, Findings()).filter(measure="headcount", fate=STAFF)
    labels = {name: column for name, column in label_columns(table, reading).items() if not column.is_numeric}
    step = rounding(rows["value"])
    for name, column in ({"gender": table[reading.gender]} | labels).items():
        if column.name in reading.subtotal | reading.where or len(column.values) < 2:
            continue
        cell = ["period", "level"] + ["gender", "group"] * (name != "gender")
        siblings = [*cell, *(own for own in labels if own != name)]
        size = pl.len().over(siblings)
        adds_up = pl.when(size > 1).then(
            (size > 2) & ((2 * _VALUE - _VALUE.sum().over(siblings)).abs() <= step * size / 2)
        )
        evidence = rows.with_columns(adds_up=adds_up, is_largest=_VALUE.max().over(cell) <= _VALUE)
        evidence = evidence.group_by(name).agg(
            pl.mean("adds_up", "is_largest").fill_null(0) > 0.9, cells=pl.struct(cell).n_unique()
        )
        most_cells = max(1, rows.select(cell).n_unique() / 2)
        totals = [
            value
            for value, adds_up, is_largest, cells in evidence.rows()
            if (name == "gender" and (words.is_total(value) if value else is_largest))
            or (cells > most_cells and (adds_up or (is_largest and words.may_be_total(value))))
        ]
        if totals:
            draft.reading = draft.reading.with_options(subtotal={column.name: totals})


def rounding(figures: pl.Series) -> int:
    """Return the step to which counts seem to be rounded, or 0 if they are exact."""
    step = math.gcd(*map(int, figures.drop_nulls().unique().head(500)))
    return next((own for own in (100, 10, 5) if step % own == 0 and figures.n_unique() > 3), 0)


def suggest_scale(table: Table, draft: Draft) -> bool:
    """Ask where the figures may be no whole people. Return whether some turned out to be percentages."""
    reading = draft.reading
    levels = [value for value in table[reading.level].values if value and not words.is_total(value)]
    rows = figure_rows(table, reading, Findings()).filter(col.level.is_in(levels), measure="headcount", fate=STAFF)
    counts = rows.filter(col.group < ALL_GROUPS).drop_nulls("value")
    has_totals = reading.level_total or (rows.filter(group=ALL_GROUPS)["value"] - 100).abs().gt(1).any()
    if counts.is_empty() and not has_totals:
        if reading.percent:
            raise Question("The table has percentages. How many people are at each level?", {}, "level_total", levels)
        raise Question("The table has no headcounts.", other="count")
    if counts.is_empty() or not draft.is_open("unit"):
        return False

    def add_up_to_100(key: str) -> bool:
        sums = counts.group_by("year", key, *label_columns(table, reading)).agg(_VALUE.sum(), pl.len())
        whole = 100 if (counts["value"] >= 1).any() else 1
        return sums.height > 1 and (((sums["value"] - whole).abs() <= whole / 100) & (sums["len"] > 1)).all()

    people, thousands = {"People, to be rounded": {"unit": 1}}, {"Thousands of people": {"unit": 1000}}
    fractions, title = counts.filter(_VALUE % 1 != 0), table.text.partition("\n")[0]
    if reading.level_total or add_up_to_100("level"):
        if has_totals:
            draft.put(percent=counts["column"].unique(maintain_order=True).to_list())
            return True
        text = "Each level's figures add up to 100, as percentages do. How many people are at each?"
        draft.ask(text, people, "level_total", levels)
    elif add_up_to_100("group"):
        draft.ask("Each group's figures add up to 100, as percentages do. What are they?", people)
    elif words.THOUSANDS.occur_in(re.sub(r"\d[,. ]000", "", table.text)):
        draft.ask_and_assume("The text around the table speaks of thousands. What are its figures?", thousands | people)
    elif fractions.height and words.FTE.occur_in(" ".join([title, *fractions["column"].unique()])):
        draft.guess("Full-time equivalents were rounded to people.", unit=1)
    elif fractions.height:
        draft.ask(f"The figure in {fractions['cell'][0]} is not whole. What are the figures?", people | thousands)
    elif _measure(title) not in (None, "percent") and not (words.COUNT.occur_in(title) or reading.pay):
        draft.ask(f'The title is "{title[:90]}", so the table may have no headcounts. What are its figures?', people)
    return False
