"""Keeping people from being counted twice, in a total and its parts or in figures that are not parts at all."""

from collections.abc import Collection, Mapping

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, flagged
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import which_rows
from parity_lab.importer.problems import ImportProblem
from parity_lab.study.words import listing

KEY = ["year", "level", "kind", "measure"]
_MOST_COMPARED = 5000
_NO_SUBJECT = words.STATUS | Words(
    "block line item type kind measure metric indicat* variable movement kennzahl concepto"
)


def figures_by(lines: pl.DataFrame, column: str, others: Collection[str]) -> dict[str, sums.Addends]:
    """Each value's figures, aligned on the other columns. A row that is not there counts 0."""
    cells = lines.group_by(*others, maintain_order=True).agg(column, "value").head(_MOST_COMPARED)
    found = [dict(zip(names, values, strict=True)) for names, values in cells.select(column, "value").rows()]
    values = distinct(lines[column])
    return {value: [cell.get(value, 0) for cell in found] for value in values} if len(values) <= 60 else {}


def check_repeats(lines: pl.DataFrame, breakdowns: Collection[str]) -> None:
    keys = lines.select(*KEY, *breakdowns)
    again = ~keys.select(pl.struct(pl.all()).is_first_distinct()).to_series() & (lines["level"] != "")
    if again.any() and not (lines["value"] == 1).all():
        line = lines.filter(again).row(0, named=True)
        year = f" for {line['year']}" if line["year"] else ""
        place = line["place"].replace("Row", "row", 1)
        raise ImportProblem(
            f'Level "{line["level"]}"{year} is counted again in {place}, and no column says how the rows differ. '
            "If they are different periods or tables, keep one; if not, add them up in the file."
        )


def without_overlap(
    lines: pl.DataFrame, breakdowns: Mapping[str, str], heading: str, settled: Collection[str], notes: list[str]
) -> pl.DataFrame:
    """Where a level and group has several figures, keep their total if there is one, or else all of them.

    `breakdowns` gives the user's name for each column of `lines` that tells such figures apart.
    """
    divided = lines.filter(pl.struct(KEY).is_duplicated(), pl.col("measure").is_in(["pay", "percent"]).not_())
    depth = pl.repeat(0, lines.height, eager=True)
    totalled: dict[str, pl.Series] = {}
    added = []
    for column, name in breakdowns.items():
        if not divided.select(pl.col(column).n_unique().over(KEY).max() > 1).item():
            continue
        is_total = _totals(lines, column, [other for other in breakdowns if other != column], name == heading)
        depth += is_total.cast(pl.Int32)
        if is_total.any():
            totalled[name] = lines[column].alias(name)
            continue
        added.append(name)
        if name not in settled:
            _check_parts(divided.filter(measure="headcount"), column, name)

    lines = lines.with_columns(depth=depth).with_columns(top=pl.col("depth") == pl.col("depth").max().over(KEY))
    if totalled:
        notes.append(f"The totals among {_named(totalled, heading)} were used, and their parts left out.")
        _reconcile(lines, next(iter(totalled.values())), notes)
    if added:
        notes.append(f"Counts were added up across {_named(added, heading)}.")
    return lines.filter("top").drop("depth", "top")


def _named(names: Collection[str], heading: str) -> str:
    return listing(["the columns" if name == heading else f'"{name}"' for name in names])


def _totals(lines: pl.DataFrame, column: str, others: Collection[str], of_headings: bool) -> pl.Series:
    found = pl.repeat(False, lines.height, eager=True)
    if lines[column].n_unique() > MAX_LABELS:
        return found
    # Each gender's columns and each measure may have headings of their own.
    apart = ["measure", "kind"] if of_headings else ["measure"]
    for _, own in lines.with_row_index("at").group_by(apart):
        names = (
            _named_totals(distinct(own[column])) if of_headings else list(filter(words.is_total, distinct(own[column])))
        )
        if not names and (total := sums.total_among(figures := figures_by(own, column, [*KEY, *others]))) is not None:
            names = [total] if len(figures[total]) > 2 or not sums.could_be_chance(figures[total]) else []
        found[own.filter(flagged(own[column], names.__contains__))["at"]] = True
    return found


def _named_totals(headings: list[str]) -> list[str]:
    """Among headings, the one that the others only qualify is their total, as "Women" is of "Women, part-time"."""
    tokens = {heading: words.tokens(heading) for heading in headings}
    common = set.intersection(*map(set, tokens.values()))
    own = {heading: " ".join(token for token in found if token not in common) for heading, found in tokens.items()}
    return [heading for heading, rest in own.items() if len(own) > 1 and (not rest or words.is_total(rest))]


def _check_parts(lines: pl.DataFrame, column: str, name: str) -> None:
    """Ask before adding up figures that look like a headcount beside its flows, or like the same people twice."""
    values = distinct(lines[column])
    if not 1 < len(values) <= 8 or any(map(words.PART.occur_in, [name, *values])):
        return
    summed = lines.group_by(*KEY, column).agg(pl.col("value").sum())
    figures = sorted(figures_by(summed, column, KEY).values(), key=sums.size)
    largest, second = figures[-1], figures[-2]
    dwarfed = sums.size(figures[1]) < 0.35 * sums.size(largest) or sums.size(second) < 0.5 * sums.size(largest)
    if _NO_SUBJECT.make_up(name) or (len(values) > 2 and dwarfed):
        raise which_rows(name, values, "may hold a headcount beside other figures, such as joiners and leavers")
    if len(largest) > 3 and all(
        0.75 * (a or 0) <= (b or 0) <= 1.1 * (a or 0) for a, b in zip(largest, second, strict=True)
    ):
        raise which_rows(name, values, "may count the same people in different ways")


def _reconcile(lines: pl.DataFrame, cells: pl.Series, notes: list[str]) -> None:
    value, part = pl.col("value"), ~pl.col("top") & (pl.col("depth") == 0)
    compared = (
        lines.filter(measure="headcount")
        .group_by(KEY, maintain_order=True)
        .agg(
            whole=value.filter("top").sum(),
            parts=value.filter(part).sum(),
            n=part.sum(),
            hidden=value.has_nulls(),
            place=pl.col("place").filter("top").first(),
        )
        .filter(~pl.col("hidden"), pl.col("n") > 0)
    )
    if (compared["whole"] < 0.9 * compared["parts"]).any():
        raise which_rows(cells.name, distinct(cells), "seems to hold totals, but they are less than their parts")
    allowed = sums.rounding(lines["value"].head(_MOST_COMPARED)) * (pl.col("n") + 1) / 2 + 0.5
    if (off := compared.filter((pl.col("whole") - pl.col("parts")).abs() > allowed, pl.col("n") > 1)).height:
        first = off.row(0, named=True)
        notes.append(
            f"{first['place']} gives a total of {first['whole']:,.0f}, but its parts add up to {first['parts']:,.0f}."
            + (f" {off.height - 1:,} other totals differ too." if off.height > 1 else "")
        )
