"""Fit a baseline to one part's totals, or to a crossed group's against everyone else's."""

from dataclasses import replace

import polars as pl

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.analysis.diagnosis.splitting.pay import is_mostly_borrowed, levels_with_borrowed_pay
from parity_lab.fitting.pooled_pay import marked_as_pooled
from parity_lab.fitting.table import fit_table
from parity_lab.importer.groups import OTHER
from parity_lab.importer.parts.flows import PART_CELL, with_flows
from parity_lab.importer.parts.printed import history_by_part
from parity_lab.importer.parts.totals import PartTotals
from parity_lab.importer.tally import CELL, FLOWS, known_sum, weighted_mean
from parity_lab.study.groups import FIRST, SECOND, Groups
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import upper_first

EVERYONE_ELSE = "other staff"
_OWN, _REST = "own", "rest"


def partition(totals: PartTotals, whole: Institution) -> Partition:
    """Return the whole with a baseline for each part that has staff today."""
    parts = {}
    staffed = staffed_parts(totals)
    for (name,), cells in totals.cells.partition_by("part", as_dict=True).items():
        if name in staffed:
            own = replace(totals, cells=cells, groups=whole.groups)
            parts[name] = _fitted(own, whole, name).replace(benchmark=whole.benchmark)
    return Partition(totals.by, whole, parts)


def staffed_parts(totals: PartTotals) -> list[str]:
    """Return the names of the parts that have anyone of either group today."""
    staffed = totals.today.filter(pl.col("group") != OTHER, pl.col("headcount") > 0)
    return staffed["part"].unique(maintain_order=True).to_list()


def crossed_baseline(totals: PartTotals, whole: Institution, crossed: CrossedGroup) -> Institution:
    """Return the whole with a crossed group set against everyone else. Its benchmark is its share of all staff."""

    def own_or_rest(part: str) -> pl.Expr:
        is_own = (pl.col(part) == crossed.part) & (pl.col("group") == crossed.group)
        return pl.when(is_own).then(pl.lit(_OWN)).otherwise(pl.lit(_REST)).alias(part)

    cells = totals.cells.filter(pl.col("group") != OTHER)
    years = cells.filter(pl.col("part") == crossed.part)["year"].unique().to_frame()
    cells = cells.join(years, on="year", how="semi", nulls_equal=True)
    regrouped = (
        cells.with_columns(own_or_rest("part"), group=pl.lit(FIRST, pl.Int8))
        .group_by(PART_CELL)
        .agg(
            *map(known_sum, ("headcount", *FLOWS)),
            weighted_mean("pay", "paid"),
            pl.sum("paid", "borrowed"),
        )
    )
    if totals.moves is not None:  # a move between two other parts is no move into or out of everyone else
        moves = totals.moves.with_columns(
            own_or_rest("from_part"), own_or_rest("to_part"), group=pl.lit(FIRST, pl.Int8)
        )
        regrouped = with_flows(regrouped, moves, totals.flows_from_moves)
    group = pl.col("part").replace_strict({_OWN: FIRST, _REST: SECOND}, return_dtype=pl.Int8)
    both = replace(
        totals, cells=regrouped.with_columns(group=group).sort(CELL), groups=Groups(crossed.name, EVERYONE_ELSE)
    )
    return _fitted(both, whole, upper_first(crossed.name)).replace(senior_from=whole.senior_from)


def _fitted(totals: PartTotals, whole: Institution, name: str) -> Institution:
    """Return the fit to totals that have one row for each year, level and group, under the whole's names and year."""
    cells = totals.cells.filter(pl.col("group") != OTHER)
    names = pl.col("level").to_physical().replace_strict(dict(enumerate(whole.level_names)), return_dtype=pl.String)
    cells = cells.with_columns(level=names)
    if len(whole.history) == 1:  # then the visitor may have changed the year
        cells = cells.with_columns(year=pl.lit(whole.history[0].year, pl.Int64))
    pooled = levels_with_borrowed_pay(cells)
    if is_mostly_borrowed(cells):
        cells = cells.with_columns(pay=pl.lit(None, pl.Float64))
    table = history_by_part(replace(totals, cells=cells)).drop("part")
    fitted = fit_table(table, name=_name_within(whole.name, name)).institution.replace(year=whole.year)
    if not cells["borrowed"].sum():
        return fitted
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
