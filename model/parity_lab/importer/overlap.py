"""Keeping people from being counted twice: across periods, or in a total and its parts."""

from collections.abc import Collection, Mapping

import polars as pl

from parity_lab.importer import numbers, words
from parity_lab.importer.layout import Layout, is_period
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.rows import MAX_LABELS, flagged, labels
from parity_lab.importer.table import Table

_GROUP = ("level", "kind")


def spare_columns(table: Table, layout: Layout, settled: Collection[str]) -> list[pl.Series]:
    return [c for c in table.cells if c.name not in layout.columns.values() and c.name not in settled]


def ask_for_one(cells: pl.Series, why: str) -> ImportProblem:
    values = cells.drop_nulls().unique(maintain_order=True)
    return ImportProblem(
        f'Column "{cells.name}" {why}: {quoted(values)}. Filter on one.', f'--where "{cells.name}=VALUE"'
    )


def check_periods(table: Table, layout: Layout, settled: Collection[str], notes: list[str]) -> None:
    """Refuse several periods, unless the user has filtered on that column and so has seen them."""
    of_people = layout.shape == "people"
    repeats = table.cells.select(name for role, name in layout.columns.items() if role in ("level", "gender"))
    by_values = not of_people and bool(repeats.drop_nulls().is_duplicated().any())
    spare = spare_columns(table, layout, settled)
    for cells in spare:
        if cells.drop_nulls().n_unique() > 1 and is_period(cells, by_values):
            raise ask_for_one(cells, "holds several periods, which must not be added up")
    for cells in spare if of_people else ():
        given = cells.drop_nulls()
        if words.is_identifier(cells.name) and (extra := len(given) - given.n_unique()):
            message = f'{extra:,} rows repeat an earlier "{cells.name}"'
            if 4 * extra > len(given) and not settled:
                raise ImportProblem(f"{message}, so this may be several periods. Filter on one.", "--where COL=VALUE")
            notes.append(f"{message}. Each row was counted as a person.")


def without_overlap(lines: pl.DataFrame, table: Table, layout: Layout, notes: list[str]) -> pl.DataFrame:
    """Where a level and gender has several counts, take their total's row if there is one, or else all of them."""
    if not lines.drop_nulls("level").select(_GROUP).is_duplicated().any():
        return lines
    spare = [cells.gather(lines["at"]) for cells in spare_columns(table, layout, ())]
    varying = [cells for cells in spare if cells.n_unique() > 1]
    text = [cells for cells in varying if not numbers.mostly_numbers(cells)]
    apart = [c for c in varying if not (numbers.mostly_numbers(c) and _is_measure(c))]
    keys = lines.select(_GROUP).with_columns(cells.alias(f"by {i}") for i, cells in enumerate(apart))
    twice = keys.is_duplicated() & lines["level"].is_not_null()
    if twice.any() and not (lines["count"] == 1).all():
        line = lines.filter(twice).row(-1, named=True)
        raise ImportProblem(
            f'Level "{line["level"]}" is counted again in row {table.row_numbers[line["at"]]}, and no column says how '
            "the rows differ. If they are different periods or tables, keep one; if not, add them up in the file."
        )

    breakdowns = [labels(cells) for cells in text if cells.n_unique() <= MAX_LABELS]
    for cells in breakdowns:
        if flagged(cells, lambda value: words.has(value, words.MEASURES)).any():
            raise ask_for_one(cells, "holds different measures, which must not be added up")
    depth = pl.repeat(0, lines.height, eager=True)
    for cells in breakdowns:
        depth += flagged(cells, words.is_total).cast(pl.Int32)
    marked = lines.with_columns(depth=depth).with_columns(top=pl.col("depth") == pl.col("depth").max().over(_GROUP))
    totalled = [cells for cells in breakdowns if flagged(cells, words.is_total).any()]
    sums = marked.group_by(_GROUP).agg(
        whole=pl.col("count").filter("top").sum(),
        parts=pl.col("count").filter(~pl.col("top") & (pl.col("depth") == 0)).sum(),
        hidden=pl.col("count").filter("top").has_nulls(),
    )
    if ((sums["whole"] < 0.9 * sums["parts"]) & ~sums["hidden"]).any():
        raise ask_for_one(totalled[0], "seems to hold totals, but they are less than their parts")
    if totalled:
        notes.append(f"The total rows of {quoted(c.name for c in totalled)} were used, and their parts left out.")
    elif apart:
        notes.append(f"Counts were added up across {quoted(c.name for c in apart)}.")
    return marked.filter("top").select(lines.columns)


def _is_measure(cells: pl.Series) -> bool:
    """A column of numbers that describes its row, as a percentage does, and so cannot tell rows apart."""
    vocabulary = words.COUNT | words.TOTAL | words.MEASURES | words.NOT_A_COUNT - {"id", "age"}
    return words.is_percent(cells.name) or words.has(cells.name, vocabulary) or bool(words.header_gender(cells.name))


def subtotals(counts: Mapping[str, tuple[float, float]]) -> list[str]:
    """The levels whose women and men are the sums of the levels just before or just after them."""
    left, found = [name for name in counts if sum(counts[name])], []
    for name in sorted(left, key=lambda name: sum(counts[name])):
        at = left.index(name)
        for neighbours in (left[at + 1 :], left[:at][::-1]):
            women = men = 0.0
            for parts, other in enumerate(neighbours, 1):
                women, men = women + counts[other][0], men + counts[other][1]
                if women + men >= sum(counts[name]):
                    if parts > 1 and (women, men) == counts[name] and name in left:
                        found.append(name)
                        left.remove(name)
                    break
    return found
