"""Fit a baseline to one part's totals, or to a crossed group's against everyone else's."""

from dataclasses import replace

import polars as pl

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.fitting.pooled_pay import marked_as_pooled, with_parts_pooled
from parity_lab.fitting.table import fit_table
from parity_lab.importer.history import CELL, Totals, added_up, with_flows
from parity_lab.importer.tally import IS_LATEST, OTHER
from parity_lab.study.groups import FIRST, SECOND, Groups
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import upper_first

EVERYONE_ELSE = "other staff"
_NEGLIGIBLE = 0.05  # of a mean that is other people's pay
_BORROWED, _PAID = pl.col("borrowed"), pl.col("paid")


def with_pay_pooled(parts: Totals, whole: Totals) -> Totals:
    """Return the parts with safe pay for the latest year only, and how many people's worth of it is `borrowed`."""
    cells = parts.cells.with_columns(pl.col("payroll", "paid") * (IS_LATEST & (pl.col("group") != OTHER)), borrowed=0.0)
    if cells["paid"].sum():
        pooled = with_parts_pooled(replace(parts, cells=cells).history(), whole.history())
        modelled = cells.filter(pl.col("group") != OTHER).with_columns(
            payroll=(pooled["pay"] * pooled["paid"]).fill_null(0),
            paid=pooled["paid"] * pooled["pay"].is_not_null().cast(pl.Float64),
            borrowed=pooled["borrowed"].cast(pl.Float64),
        )
        cells = pl.concat([modelled, cells.filter(group=OTHER)]).sort(CELL)
    return replace(parts, cells=cells)


def partition(totals: Totals, by: str, whole: Institution) -> Partition:
    """Return the whole with a baseline for each part that has staff today."""
    parts = {
        name: _fitted(replace(totals, cells=totals.cells.filter(part=name), groups=whole.groups), whole, name)
        for name in staffed_parts(totals)
    }
    return Partition(by, whole, {name: part.replace(benchmark=whole.benchmark) for name, part in parts.items()})


def staffed_parts(totals: Totals) -> list[str]:
    """Return the names of the parts that have anyone of either group today."""
    staffed = totals.cells.filter(IS_LATEST, pl.col("group") != OTHER, pl.col("headcount") > 0)
    return staffed["part"].unique(maintain_order=True).to_list()


def crossed_baseline(totals: Totals, whole: Institution, crossed: CrossedGroup) -> Institution:
    """Return the whole with a crossed group set against everyone else. Its benchmark is its share of all staff."""

    def regrouped(frame: pl.DataFrame, *parts: str) -> pl.DataFrame:
        """The two sides as parts of one group, so that only moves between them are transfers."""
        sides = (
            ((pl.col(part) != crossed.part) | (pl.col("group") != crossed.group)).cast(pl.String) for part in parts
        )
        return frame.filter(pl.col("group") != OTHER).with_columns(*sides, group=pl.lit(FIRST, pl.Int16))

    years = totals.cells.filter(part=crossed.part).select("year")
    cells = regrouped(totals.cells.join(years, "year", "semi", nulls_equal=True), "part")
    cells = added_up(cells).join(cells.group_by(CELL).agg(_BORROWED.sum()), CELL, nulls_equal=True)
    cells = with_flows(cells, None if totals.moves is None else regrouped(totals.moves, "from_part", "to_part"))
    cells = cells.with_columns(part=pl.lit(""), group=pl.when(part="true").then(SECOND).otherwise(FIRST)).sort(CELL)
    both = replace(totals, cells=cells, groups=Groups(crossed.name, EVERYONE_ELSE))
    return _fitted(both, whole, upper_first(crossed.name)).replace(senior_from=whole.senior_from)


def _fitted(totals: Totals, whole: Institution, name: str) -> Institution:
    """Return the fit to one part's totals, under the whole's names and year."""
    cells = totals.cells
    if len(whole.history) == 1:  # then the visitor may have changed the year
        cells = cells.with_columns(year=pl.lit(whole.history[0].year, pl.Int64))
    if not whole.has_pay or cells.group_by("group").agg(_BORROWED.sum() > _PAID.sum() / 2)["borrowed"].any():
        cells = cells.with_columns(paid=0)  # most of a group's pay would be other people's
    table = replace(totals, cells=cells, levels=whole.level_names).history()
    fitted = fit_table(table, name=_name_within(whole.name, name)).institution.replace(year=whole.year)
    if not cells["borrowed"].sum():
        return fitted
    pooled = [whole.level_names[rank] for rank in totals.cells.filter(_BORROWED > _NEGLIGIBLE * _PAID)["rank"]]
    levels = [
        level.replace(pay_estimated=True) if level.pay and level.name in pooled else level for level in fitted.levels
    ]
    return marked_as_pooled(fitted.replace(levels=levels))


def _name_within(whole: str, part: str) -> str:
    """Return "Acme: Sales". If that is too long, the whole's name gives way first."""
    part = one_line(part, NAME_LENGTH - 24)
    return f"{one_line(whole, NAME_LENGTH - len(part) - 2)}: {part}"


def one_line(text: str, most: int) -> str:
    """Return the text without control characters, and shortened in the middle to at most this length."""
    text = "".join(filter(str.isprintable, " ".join(text.split()))) or "?"
    return text if len(text) <= most else f"{text[: most - 9].rstrip()}…{text[-8:]}"
