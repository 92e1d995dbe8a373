"""Applying a reading to a table of counts: a row for each figure, totals in place of their parts, and nothing twice."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from polars import col

from parity_lab.importer.cells import DASH, PERIOD, NumberKind, key
from parity_lab.importer.files import MAX_CELLS
from parity_lab.importer.reading import FIGURES, Findings, Reading
from parity_lab.importer.table import BLOCK, SHEET, Column, Table
from parity_lab.importer.tally import (
    ALL_GROUPS,
    IS_LATEST,
    OTHER,
    PER_YEAR,
    STAFF,
    TOTAL,
    Tally,
    ask_which_count,
    fate,
    placed,
)
from parity_lab.study import FIRST, FLOWS, SECOND, StudyError

HEADING, HEADING_YEAR = "Heading", "Year in heading"
"""Columns that a table gains where its figures' headings say more than the group and the measure."""

_GROUPS = {"women": FIRST, "men": SECOND, "other": OTHER, "total": ALL_GROUPS}
_Meaning = tuple[str, int | None]
"""A figure's measure and group."""
_KINDS: dict[str, NumberKind] = {"percent": "fraction", "pay": "money"}
_VALUE, _MEASURE, _GROUP = map(pl.col, ("value", "measure", "group"))
_IS_HEADCOUNT = _MEASURE == "headcount"


def one_row_a_figure(table: Table, reading: Reading) -> Table:
    """Return the table unpivoted. Its facts gain each figure's `column`, `measure`, `group`, `text` and `value`."""
    labels = dict(table.columns)
    figures = [labels.pop(name) for name in table.columns if name in reading.columns_of(*FIGURES)]
    if len(table) * len(figures) * len(table.columns) > 5 * MAX_CELLS:
        raise StudyError("The table has too many figures. Keep only the columns that are needed.")
    meanings, facts = [], []
    for number, column in enumerate(figures):
        measure = next((own for own in (*FLOWS, "pay", "percent") if column.name in getattr(reading, own)), "headcount")
        group = next((group for own, group in _GROUPS.items() if column.name in getattr(reading, own)), None)
        if measure == "percent" and group is None and not reading.gender:
            group = FIRST
        meanings.append((measure, group))
        kind = _KINDS.get(measure, "count" if reading.unit == 1 else "fraction")
        facts.append(
            table.facts.with_columns(
                figure=number,
                column=pl.lit(column.name),
                measure=pl.lit(measure),
                group=pl.lit(group, pl.Int16),
                text=column.cells,
                value=column.numbers(kind),
            )
        )
    lines = pl.concat(facts)
    unpivoted = replace(replace(table, columns=labels).take(lines["line"]), facts=lines)
    for name, texts in _heading_columns(figures, meanings):
        if len(set(texts)) > 1 or (name == HEADING_YEAR and texts[0]):
            unpivoted = unpivoted.with_column(name, pl.Series(texts).replace("", None)[lines["figure"]])
    return unpivoted


def _heading_columns(figures: list[Column], meanings: list[_Meaning]) -> Iterator[tuple[str, list[str]]]:
    """Yield the period in each figure's heading, and then what else each row of the header says about it.

    That is what is left without the words which name its group and measure: those that all its like share.
    """
    yield HEADING_YEAR, [(PERIOD.findall(column.name) or [""])[-1] for column in figures]
    for texts in zip(*(column.heading or [column.name] for column in figures), strict=True):
        words = [re.findall(r"[^\s_]+", PERIOD.sub("", text)) for text in texts]
        shared: dict[_Meaning, set[str]] = {}
        for meaning, own in zip(meanings, words, strict=True):
            shared[meaning] = shared.get(meaning, set(own)) & set(own)
        if shared.keys() == {("headcount", None)}:
            shared["headcount", None] = set()
        rest = zip(meanings, words, strict=True)
        yield HEADING, [" ".join(word for word in own if word not in shared[meaning]) for meaning, own in rest]


def label_columns(table: Table, reading: Reading) -> dict[str, Column]:
    """Return the columns that could tell apart a level and group's figures, by names that are safe in Polars."""
    placing = reading.level, reading.gender, reading.year
    return {f"label {i}": column for i, column in enumerate(table) if column.name not in placing}


def figure_rows(table: Table, reading: Reading, findings: Findings) -> pl.DataFrame:
    """Return each figure with its place, its `label_columns`, the name of its `cell`, and its `value` in people."""
    gender = table[reading.gender]
    is_all = gender.holds(reading.subtotal.get(reading.gender, []))
    sheet = table[SHEET].labels + ": " if SHEET in table.columns else ""
    rows = placed(table, reading, findings).with_columns(
        **{name: column.labels for name, column in label_columns(table, reading).items()},
        gender=gender.labels,
        group=pl.when(is_all).then(ALL_GROUPS).otherwise(_GROUP).cast(pl.Int16),
        cell=pl.format("{}row {}, {}", pl.lit(sheet), "row", "column"),
    )
    is_dash, is_blank = col.text.str.contains(DASH), col.text.is_null()
    is_zero = (is_dash & (reading.dash == "zero")) | (is_blank & (reading.blank == "zero") & _IS_HEADCOUNT)
    typed = col.cell.replace_strict(reading.cell, default=None, return_dtype=pl.Float64)
    unit = pl.when(_MEASURE.is_in(["headcount", *FLOWS])).then(reading.unit).otherwise(1)
    return rows.with_columns(
        value=pl.coalesce(typed, _VALUE * unit, pl.when(is_zero).then(0)), is_empty=is_dash | is_blank
    )


def tally_counts(table: Table, reading: Reading, findings: Findings) -> Tally:
    """Tally a table that has `one_row_a_figure`."""
    labels = label_columns(table, reading)
    rows = _with_group_totals_used(figure_rows(table, reading, findings), ["period", "level", *labels], reading)
    rows = rows.with_columns(is_used=(col.fate == STAFF) & (_GROUP != ALL_GROUPS) & (_MEASURE != "percent"))
    cell = ["period", "level", "group", "gender", "measure"]
    for name, column in labels.items():
        if column.name in reading.subtotal:
            is_total = col(name).is_in(set(column.labels.filter(column.holds(reading.subtotal[column.name]))))
            is_total_given = (col.is_used & is_total).any().over(cell)
            rows = rows.with_columns(is_used=col.is_used & (is_total | ~is_total_given))
        if column.name in [*reading.subtotal, *reading.sum] or len(reading.where.get(column.name, [])) > 1:
            cell.append(name)
    _ask_about_repeats(rows.filter("is_used", col.rank >= 0, _GROUP != OTHER), cell, labels, reading, findings)

    rows = rows.with_columns(value=pl.when(_MEASURE == "pay").then(_VALUE).otherwise((_VALUE + 0.5).floor()))
    same_figure = ["period", "level", "group", "gender", *labels]
    pay = _VALUE.filter(_MEASURE == "pay").first().over(same_figure) * reading.pay_unit * PER_YEAR[reading.pay_per]

    def summed(measure: str) -> pl.Expr:
        is_own = col.is_used & (measure == _MEASURE)
        return pl.when(is_own).then(_VALUE).when(is_own.any().over("year")).then(0)

    rows = rows.with_columns(**{measure: summed(measure) for measure in ("headcount", *FLOWS)}).with_columns(
        payroll=(col.headcount * pay).fill_null(0),
        paid=pl.when(pay > 0).then("headcount").fill_null(0),
        fate=pl.when((col.fate == STAFF) & ~(col.is_used & _IS_HEADCOUNT)).then(fate(TOTAL)).otherwise("fate"),
    )
    return Tally(rows)


def _with_group_totals_used(rows: pl.DataFrame, together: list[str], reading: Reading) -> pl.DataFrame:
    """Return the rows with what a total of all groups gives: people for percentages, a missing group, and zeros."""
    total = _VALUE.filter(_IS_HEADCOUNT, _GROUP == ALL_GROUPS).first().over(together)
    if reading.level_total:
        told = {key(level): people for level, people in reading.level_total.items()}
        total = pl.lit(pl.Series([told.get(key(level)) for level in rows["level"]], dtype=pl.Float64))
    rows = rows.with_columns(total=total)
    is_part, is_share = _IS_HEADCOUNT & (_GROUP != ALL_GROUPS), (_MEASURE == "percent") & (_GROUP != ALL_GROUPS)
    if rows.filter(is_part).is_empty():
        if too_large := rows.filter(is_share, _VALUE > 100)["row"].to_list():
            raise StudyError(f"Row {too_large[0]} has a share of over 100%.")
        people = (_VALUE / (100 if rows.filter(is_share, _VALUE > 1).height else 1) * col.total + 0.5).floor()
        rows = rows.with_columns(
            value=pl.when(is_share).then(people).otherwise(_VALUE),
            measure=pl.when(is_share).then(pl.lit("headcount")).otherwise(_MEASURE),
        )
    rest = col.total - _VALUE.filter(is_part).sum().over(together)
    rows = rows.with_columns(value=_VALUE.fill_null(pl.when(is_part & col.is_empty & (rest == 0)).then(0)))
    given = set(rows.filter(is_part)["group"]) - {OTHER}
    if len(given) == 1 and rows["total"].count():
        (group,) = given
        other_group = rows.with_columns(value=pl.when(_VALUE.is_not_null(), rest >= 0).then(rest))
        other_group = other_group.filter(is_part, group == _GROUP).unique([*together, "row"], maintain_order=True)
        rows = pl.concat([rows, other_group.with_columns(group=pl.lit(1 - group, pl.Int16))])
    return rows


def _ask_about_repeats(
    rows: pl.DataFrame, cell: list[str], labels: dict[str, Column], reading: Reading, findings: Findings
) -> None:
    """Ask about the fewest columns that account for a `cell` having several figures, or about its rows if none does."""
    for name, column in labels.items():  # a target or a budget in a year of its own
        is_odd_one = rows.filter(IS_LATEST)[name].n_unique() == 1 < rows[name].n_unique()
        if is_odd_one and name not in cell and not column.is_numeric and column.name not in (SHEET, BLOCK):
            ask_which_count(column, column.values, findings)
            cell.append(name)
    while (cells := rows.select(cell).n_unique()) < rows.height and reading.repeats != "each":
        splits = {name: more for name in labels if (more := rows.select(*{*cell, name}).n_unique()) > cells}
        if not splits:
            again = rows.filter(~pl.struct(cell).is_first_distinct()).row(0, named=True)
            text = f'Level "{again["level"]}" is counted again in {again["cell"]}, and no column says why.'
            findings.ask(text, {"Add them up": {"repeats": "each"}}, "last_row")
            return
        name = max(splits, key=lambda name: (not labels[name].is_numeric, splits[name]))
        ask_which_count(labels[name], rows[name].unique(maintain_order=True).to_list(), findings)
        cell.append(name)
