"""From a tally and a ladder to a full grid of years, levels and groups, checked for what cannot be true."""

from itertools import pairwise

import polars as pl

from parity_lab.importer.groups import FIRST, OTHER, SECOND
from parity_lab.importer.levels import PICK, ChosenLevels
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tally import CELL, FLOWS, Tally, known_sum, latest, weighted_mean

_RANK = pl.col("level").to_physical()
_PASSING_THROUGH = 2
"""How many people may be promoted into a level and leave it in one year, where promotions are not given."""


def on_ladder(counts: pl.DataFrame, ladder: ChosenLevels) -> pl.DataFrame:
    """Rename and merge the levels. Promotions between the parts of a merged level are no longer promotions."""
    lowest = [parts[0] for parts in ladder.values()]
    rows = counts.with_columns(
        level=_placed("level", ladder),
        promotions=pl.when(pl.col("level").is_in(lowest))
        .then("promotions")
        .when(pl.col("promotions").count() > 0)
        .then(0),
    )
    return (
        rows.drop_nulls("level")
        .group_by(CELL)
        .agg(
            *map(known_sum, ("headcount", *FLOWS)),
            weighted_mean("pay", "headcount"),
            pl.col("gap", "place").drop_nulls().first(),
        )
        .sort(CELL)
    )


def _placed(column: str, ladder: ChosenLevels) -> pl.Expr:
    names = {part: name for name, parts in ladder.items() for part in parts}
    return pl.col(column).replace_strict(names, default=None, return_dtype=pl.String).cast(pl.Enum(list(ladder)))


def check_known(counts: pl.DataFrame) -> None:
    if (unknown := counts.filter(pl.col("headcount").is_null(), pl.col("side") != OTHER)).height:
        gap = unknown["gap"][0]
        why = "" if gap.endswith("negative") else " A suppressed or blank cell is not taken for 0."
        message = f'{gap}, so level "{unknown["level"][0]}" is not known.{why} Put in a number, or leave the level out.'
        in_latest_year = unknown["year"][0] == counts["year"].max()
        raise Question("counts", message, PICK) if in_latest_year else ImportProblem(message, PICK)


def full_grid(tally: Tally, ladder: ChosenLevels, notes: list[str]) -> pl.DataFrame:
    counts = on_ladder(tally.counts, ladder).filter(pl.col("side") != OTHER)
    check_known(counts)
    years = counts.select(pl.col("year").unique().sort())
    levels = pl.DataFrame({"level": pl.Series(list(ladder), dtype=pl.Enum(list(ladder)))})
    cells = years.join(levels, how="cross").join(
        pl.DataFrame({"side": [FIRST, SECOND]}, {"side": pl.Int8}), how="cross"
    )
    grid = cells.join(counts, on=CELL, how="left", nulls_equal=True).sort(CELL)
    _check_levels_last(grid, tally.listed)
    if tally.listed and (years["year"].count() or counts["side"].n_unique() < 2):
        _check_rows_are_there(grid, tally.groups)

    nobody = pl.col("headcount").is_null()
    grid = grid.with_columns(
        pl.col("headcount").fill_null(0),
        *(pl.when(nobody & (pl.col(f).count().over("year") > 0)).then(0).otherwise(f).alias(f) for f in FLOWS),
    )
    if tally.moves is not None:
        grid = grid.update(_flows(tally.moves, ladder, cells), on=CELL)
    grid = _with_whole_years_of_flows(grid, notes)
    if tally.listed:
        _check_leavers(grid, tally.groups)
    if gaps := [str(year) for a, b in pairwise(years["year"]) for year in range(a + 1, b)]:
        notes.append(f"There are no figures for {', '.join(gaps[:12])}, so no flows are worked out across that gap.")
    return grid


def _check_levels_last(grid: pl.DataFrame, listed: bool) -> None:
    """A level that stops, or in a table of counts one that starts late, has most likely been renamed."""
    present = grid.filter(pl.col("headcount").is_not_null() if listed else pl.col("headcount") > 0)
    spans = (
        present.group_by("level")
        .agg(start=pl.col("year").min(), end=pl.col("year").max(), place=pl.col("place").last())
        .sort("level")
    )
    staffed = latest(grid).filter(pl.col("headcount") > 0)["level"]
    stopped = spans.filter(~pl.col("level").is_in(staffed.implode()))
    started = spans.filter(pl.col("start") > grid["year"].min()) if grid["year"].count() else spans.clear()
    if stopped.is_empty():
        return
    old = stopped.row(0, named=True)
    where = f" ({old['place']})" if old["place"] else ""
    message = f'Level "{old["level"]}" has nobody after {old["end"]}{where}'
    if old["end"] == grid["year"].max():
        message = f'Level "{old["level"]}" has nobody in the last year{where}'
    if started.height:
        message += f", and {quoted(started['level'])} first appears in {started['start'][0]}"
    message += ". If it was renamed, give both the same name. If not, add its rows, merge it or leave it out."
    raise Question("levels", message, f"--merge NAME=A,B or {PICK}", grid["level"].unique(maintain_order=True))


def _check_rows_are_there(grid: pl.DataFrame, groups: tuple[str, str]) -> None:
    if (missing := grid.filter(pl.col("headcount").is_null())).height:
        year, level, side = missing.select(CELL).row(0)
        beside = grid.filter(pl.col("year").eq_missing(year), level=level)["place"].drop_nulls()
        lead = (
            f"{beside[0]} counts {groups[1 - side]}, but there is no headcount of {groups[side]}"
            if len(beside)
            else "There is no headcount"
        )
        when = f" in {year}" if year else ""
        more = f" ({missing.height} rows are missing in all)" if missing.height > 2 else ""
        raise ImportProblem(
            f'{lead} at level "{level}"{when}{more}. Add the row, with 0 if there was nobody, '
            "or leave that year or level out."
        )


def _flows(moves: pl.DataFrame, ladder: ChosenLevels, cells: pl.DataFrame) -> pl.DataFrame:
    moves = moves.with_columns(_placed("from", ladder), _placed("to", ladder))
    kinds = {
        "hires": ("to", pl.col("from").is_null()),
        "leavers": ("from", pl.col("to").is_null()),
        "promotions": ("to", pl.col("to").to_physical() > pl.col("from").to_physical()),
    }
    flows = cells.filter(pl.col("year").is_in(moves["year"].implode()))
    for flow, (level, happened) in kinds.items():
        own = (
            moves.filter(happened)
            .group_by("year", "side", level=level)
            .agg(pl.col("people").sum().cast(pl.Float64).alias(flow))
        )
        flows = flows.join(own, on=CELL, how="left")
    return flows.with_columns(pl.col(FLOWS).fill_null(0))


def _with_whole_years_of_flows(grid: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """A flow is known for all of a year, or not at all. Nobody is promoted into the entry level."""
    above_entry = pl.col("promotions").filter(_RANK > 0).count().over("year") > 0
    if (odd := grid.filter(_RANK == 0, pl.col("promotions") > 0)).height:
        notes.append(f'{odd["place"][0]} has promotions into the entry level, "{odd["level"][0]}". They were left out.')
    grid = grid.with_columns(promotions=pl.when(_RANK > 0).then("promotions").when(above_entry).then(0))
    for flow in FLOWS:
        partly = pl.col(flow).has_nulls().over("year")
        if (gaps := grid.filter(pl.col(flow).is_null(), pl.col(flow).count().over("year") > 0)).height:
            years = ", ".join(str(year) for year in gaps["year"].unique().sort().drop_nulls())
            notes.append(
                f"{gaps['place'][0]} does not give the {flow}, so {flow} were not used{years and ' for '}{years}."
            )
        grid = grid.with_columns(pl.when(~partly).then(flow).alias(flow))
    return grid


def _check_leavers(grid: pl.DataFrame, groups: tuple[str, str]) -> None:
    """Nobody can leave who was not there. With no year before, only a figure far beyond the level's size is refused."""
    before = grid.select(pl.col("year") + 1, "level", "side", opening="headcount")
    opening = pl.col("opening").fill_null(pl.col("headcount").sum().over("year", "level") + _PASSING_THROUGH)
    there = opening + pl.col("hires").fill_null(0)
    slack = pl.col("promotions").fill_null(pl.when(_RANK > 0).then(_PASSING_THROUGH).otherwise(0))
    rows = grid.join(before, on=CELL, how="left", maintain_order="left")
    if (impossible := rows.filter(pl.col("leavers") > there + slack)).height:
        row = impossible.row(0, named=True)
        staff = (
            f"{row['headcount']:,.0f} at the year's end"
            if row["opening"] is None
            else f"{row['opening']:,.0f} at the start of the year"
        )
        hired = "" if row["hires"] is None else f" and {row['hires']:,.0f} hired"
        raise ImportProblem(
            f"{row['place']} has more leavers than staff: {row['leavers']:,.0f} {groups[row['side']]} left level "
            f'"{row["level"]}", which had {staff}{hired}.'
        )
