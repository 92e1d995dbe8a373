"""From a tally and a ladder to a full grid of years, levels and groups, checked for what cannot be true."""

from itertools import pairwise

import polars as pl

from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.groups import OTHER
from parity_lab.importer.levels import ChosenLevels
from parity_lab.importer.problems import PICK_LEVELS, ImportProblem, Question, quoted
from parity_lab.importer.tally import CELL, FLOWS, Tally, known_sum, weighted_mean
from parity_lab.study.groups import BOTH, Groups
from parity_lab.study.words import plural

_RANK = pl.col("level").to_physical()
_PASSING_THROUGH = 2
"""How many people may be promoted into a level and leave it in one year, where promotions are not given."""


def on_ladder(counts: pl.DataFrame, ladder: ChosenLevels) -> pl.DataFrame:
    """Rename and merge the levels. Promotions between the parts of a merged level are no longer promotions."""
    lowest = [parts[0] for parts in ladder.values()]
    rows = counts.with_columns(
        level=_on_ladder("level", ladder),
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
            weighted_mean("pay", "paid"),
            pl.col("paid", "dashes").sum(),
            pl.col("fault", "source").drop_nulls().first(),
        )
        .sort(CELL)
    )


def _on_ladder(column: str, ladder: ChosenLevels) -> pl.Expr:
    names = {part: name for name, parts in ladder.items() for part in parts}
    return pl.col(column).replace_strict(names, default=None, return_dtype=pl.String).cast(pl.Enum(list(ladder)))


def check_known(counts: pl.DataFrame, record: Record) -> None:
    """Stop at a headcount that is not known, and record as a guess any dash that was read as nobody."""
    counts = counts.filter(pl.col("group") != OTHER)
    if (unknown := counts.filter(pl.col("headcount").is_null())).height:
        fault = unknown["fault"][0]
        why = "" if fault.endswith("negative") else " A suppressed or blank cell is not taken for 0."
        message = f'{fault}, so level "{unknown["level"][0]}" is not known.{why} Put in a number, or leave it out.'
        in_latest_year = unknown["year"][0] == counts["year"].max()
        raise Question("counts", message, PICK_LEVELS) if in_latest_year else ImportProblem(message, PICK_LEVELS)
    if (dashed := counts.filter(pl.col("dashes") > 0)).height:
        levels = quoted(dashed["level"].unique(maintain_order=True))
        sentence = f"A dash was read as nobody, in {plural(int(dashed['dashes'].sum()), 'cell')} at {levels}."
        answers = answer("Nobody", dash="zero"), answer("A hidden figure", dash="unknown")
        record.guessed("figures", sentence, 0, *answers)


def without_empty_levels(ladder: ChosenLevels, tally: Tally, record: Record) -> ChosenLevels:
    """Leave out the levels that have nobody now. In a history, ask if one seems to have been renamed."""
    counts = on_ladder(tally.counts, ladder).filter(pl.col("group") != OTHER, pl.col("headcount").ne_missing(0))
    spans = counts.group_by("level", maintain_order=True).agg(
        start=pl.col("year").min(), end=pl.col("year").max(), source=pl.col("source").last()
    )
    last_year = tally.counts["year"].max()
    staffed = spans.filter(pl.col("end").eq_missing(last_year))["level"].to_list()
    for old, _, end, source in spans.filter(pl.col("end") < last_year).rows() if last_year else ():
        successors = spans.filter(pl.col("start") > end)
        if successors.height and record.choices.history:
            message = (
                f'Level "{old}" has nobody after {end}{f" ({source})" if source else ""}, and '
                f"{quoted(successors['level'])} first appears in {successors['start'][0]}. If it was renamed, give "
                "both the same name. If not, leave it out."
            )
            raise Question("levels", message, f"--merge NAME=A,B or {PICK_LEVELS}", ladder)
    if not staffed:
        raise ImportProblem(f"These levels have no {' or '.join(tally.groups)} now.", PICK_LEVELS)
    if empty := [name for name in ladder if name not in staffed]:
        record.remark(f"Left out, as they have no {' or '.join(tally.groups)} now: {quoted(empty)}.")
    return {name: parts for name, parts in ladder.items() if name in staffed}


def full_grid(tally: Tally, ladder: ChosenLevels, record: Record) -> pl.DataFrame:
    """Return a row for every year, level and group."""
    counts = on_ladder(tally.counts, ladder).filter(pl.col("group") != OTHER)
    years = counts.select(pl.col("year").unique().sort())
    levels = pl.DataFrame({"level": pl.Series(list(ladder), dtype=pl.Enum(list(ladder)))})
    groups = pl.DataFrame({"group": pl.Series(BOTH, dtype=pl.Int8)})
    cells = years.join(levels, how="cross").join(groups, how="cross")
    grid = cells.join(counts, on=CELL, how="left", nulls_equal=True).sort(CELL)
    if tally.listed and (years["year"].count() or counts["group"].n_unique() < 2):
        _check_rows_are_there(grid, tally.groups)

    nobody = pl.col("headcount").is_null()
    grid = grid.with_columns(
        pl.col("headcount").fill_null(0),
        *(pl.when(nobody & (pl.col(f).count().over("year") > 0)).then(0).otherwise(f).alias(f) for f in FLOWS),
    )
    if tally.moves is not None:
        grid = grid.update(_flows(tally.moves, ladder, cells).select(*CELL, *tally.flows_from_moves), on=CELL)
    grid = _with_whole_years_of_flows(grid, record)
    if tally.listed:
        _check_leavers(grid, tally.groups)
    if gaps := [str(year) for a, b in pairwise(years["year"]) for year in range(a + 1, b)]:
        record.remark(f"There are no figures for {', '.join(gaps[:12])}, so no flows are worked out across that gap.")
    return grid


def _check_rows_are_there(grid: pl.DataFrame, groups: Groups) -> None:
    if (missing := grid.filter(pl.col("headcount").is_null())).height:
        year, level, group = missing.select(CELL).row(0)
        beside = grid.filter(pl.col("year").eq_missing(year), level=level)["source"].drop_nulls()
        lead = (
            f"{beside[0]} counts {groups[1 - group]}, but there is no headcount of {groups[group]}"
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
    """Return the hires, leavers and promotions by year, level and group, counted from people's moves."""
    moves = moves.with_columns(_on_ladder("from", ladder), _on_ladder("to", ladder))
    kinds = {
        "hires": ("to", pl.col("from").is_null()),
        "leavers": ("from", pl.col("to").is_null()),
        "promotions": ("to", pl.col("to").to_physical() > pl.col("from").to_physical()),
    }
    flows = cells.filter(pl.col("year").is_in(moves["year"].implode()))
    for flow, (level, happened) in kinds.items():
        own = (
            moves.filter(happened)
            .group_by("year", "group", level=level)
            .agg(pl.col("people").sum().cast(pl.Float64).alias(flow))
        )
        flows = flows.join(own, on=CELL, how="left")
    return flows.with_columns(pl.col(FLOWS).fill_null(0))


def _with_whole_years_of_flows(grid: pl.DataFrame, record: Record) -> pl.DataFrame:
    """Blank a flow for any year that has it only in part. Nobody is promoted into the entry level."""
    above_entry = pl.col("promotions").filter(_RANK > 0).count().over("year") > 0
    if (odd := grid.filter(_RANK == 0, pl.col("promotions") > 0)).height:
        record.remark(
            f'{odd["source"][0]} has promotions into the entry level, "{odd["level"][0]}". They were left out.'
        )
    grid = grid.with_columns(promotions=pl.when(_RANK > 0).then("promotions").when(above_entry).then(0))
    for flow in FLOWS:
        partly = pl.col(flow).has_nulls().over("year")
        if (gaps := grid.filter(pl.col(flow).is_null(), pl.col(flow).count().over("year") > 0)).height:
            years = ", ".join(str(year) for year in gaps["year"].unique().sort().drop_nulls())
            record.remark(
                f"{gaps['source'][0]} does not give the {flow}, so {flow} were not used{years and ' for '}{years}."
            )
        grid = grid.with_columns(pl.when(~partly).then(flow).alias(flow))
    return grid


def _check_leavers(grid: pl.DataFrame, groups: Groups) -> None:
    """Refuse more leavers than there were people. With no year before, only a far larger figure is refused."""
    before = grid.select(pl.col("year") + 1, "level", "group", opening="headcount")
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
            f"{row['source']} has more leavers than staff: {row['leavers']:,.0f} {groups[row['group']]} left level "
            f'"{row["level"]}", which had {staff}{hired}.'
        )
