"""Keep people from being counted twice, in a total and its parts or in figures that are not parts at all."""

from collections.abc import Collection

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, flagged
from parity_lab.importer.cells.words import Words
from parity_lab.importer.counts.lines import CountLines
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.level_column import NOT_CHOSEN
from parity_lab.importer.problems import ImportProblem, people, quoted
from parity_lab.importer.questions import which_rows
from parity_lab.importer.tally import latest
from parity_lab.study.words import listing

KEY = ["year", "level", "label", "measure"]
_MOST_COMPARED = 5000
_NO_SUBJECT = words.STATUS | Words("block line item measure metric indicat* variable movement kennzahl concepto")


def figures_by(lines: pl.DataFrame, column: str, others: Collection[str]) -> dict[str, sums.Addends]:
    """Return each value's figures, aligned on the other columns. A row that is not there counts 0."""
    cells = lines.group_by(*others, maintain_order=True).agg(column, "value").head(_MOST_COMPARED)
    found = [dict(zip(names, values, strict=True)) for names, values in cells.select(column, "value").rows()]
    values = distinct(lines[column])
    return {value: [cell.get(value, 0) for cell in found] for value in values} if len(values) <= 60 else {}


def check_repeats(lines: pl.DataFrame, breakdowns: Collection[str]) -> None:
    """Raise ImportProblem if a level is counted twice and no column says how the rows differ."""
    may_repeat = flagged(lines["level"], lambda level: level in ("", NOT_CHOSEN) or words.is_of_which(level))
    keys = lines.select(*KEY, *breakdowns)
    again = ~keys.select(pl.struct(pl.all()).is_first_distinct()).to_series() & ~may_repeat
    if again.any() and not (lines["value"] == 1).all():
        line = lines.filter(again).row(0, named=True)
        year = f" for {line['year']}" if line["year"] else ""
        source = line["source"].replace("Row", "row", 1)
        raise ImportProblem(
            f'Level "{line["level"]}"{year} is counted again in {source}, and no column says how the rows differ. '
            "If they are different periods or tables, keep one; if not, add them up in the file."
        )


def without_overlap(lines: pl.DataFrame, read: CountLines, record: Record) -> pl.DataFrame:
    """Return the lines without those that would count people twice.

    Where a level and group has several figures, their total is kept if there is one, and otherwise all of them.
    """
    divided = lines.filter(pl.struct(KEY).is_duplicated(), pl.col("measure") != "pay")
    depth = pl.repeat(0, lines.height, eager=True)
    totals: dict[str, tuple[str, list[str]]] = {}
    added = []
    for column, name in read.breakdowns.items():
        if not divided.select(pl.col(column).n_unique().over(KEY).max() > 1).item():
            continue
        others = [other for other in read.breakdowns if other != column]
        is_total = total_lines(lines, column, others, name == read.heading)
        depth += is_total.cast(pl.Int32)
        if is_total.any():
            totals[name] = column, distinct(lines[column].filter(is_total))
        elif name not in read.filtered and _adds_up_twice(lines, column, read.breakdowns):
            raise which_rows(name, distinct(lines[column]), "seems to divide the same people in two ways")
        elif name in read.filtered or not _guess_parts(divided.filter(measure="headcount"), column, name, record):
            added.append(name)

    lines = lines.with_columns(depth=depth).with_columns(top=pl.col("depth") == pl.col("depth").max().over(KEY))
    if totals and not lines["top"].all():
        sentence = f"The totals among {_named(totals, read.heading)} were used in place of their parts."
        name, (column, values) = next(iter(totals.items()))
        _reconcile(lines, sentence, column, name, values, record)
    if added:
        record.proved("totals", f"Counts were added up across {_named(added, read.heading)}.")
    record.mark(lines.filter(~pl.col("top"))["line"], Fate.PART)
    return lines.filter("top").drop("depth", "top")


def _named(names: Collection[str], heading: str) -> str:
    return listing(["the columns" if name == heading else f'"{name}"' for name in names])


def total_lines(lines: pl.DataFrame, column: str, others: Collection[str], of_headings: bool) -> pl.Series:
    """Return which lines are totals of the others in a breakdown, by their labels or else by arithmetic."""
    found = pl.repeat(False, lines.height, eager=True)
    if lines[column].n_unique() > MAX_LABELS:
        return found
    # Each gender's columns and each measure may have headings of their own.
    apart = ["measure", "label"] if of_headings else ["measure"]
    for _, own in lines.with_row_index("at").group_by(apart):
        values = distinct(own[column])
        names = _named_totals(values) if of_headings else list(filter(words.is_total, values))
        if not names and any(map(words.is_of_which, values)):
            names = [value for value in values if not words.is_of_which(value)]
        if not names and (total := sums.total_among(figures := figures_by(own, column, [*KEY, *others]))) is not None:
            names = [total] if len(figures[total]) > 2 or not sums.could_be_chance(figures[total]) else []
        found[own.filter(flagged(own[column], names.__contains__))["at"]] = True
    return found


def _adds_up_twice(lines: pl.DataFrame, column: str, breakdowns: Collection[str]) -> bool:
    """Return whether the first few values add up to the same as the rest, as two breakdowns in one column do."""
    others = [other for other in breakdowns if other != column]
    figures = list(figures_by(lines.filter(measure="headcount"), column, [*KEY, *others]).values())
    for split in range(2, len(figures) - 1):
        whole = [sums.size(cell) for cell in zip(*figures[:split], strict=True)]
        if all(sums.match(whole, figures[split:], step=0)) and not sums.could_be_chance(whole):
            return True
    return False


def _named_totals(headings: list[str]) -> list[str]:
    """Return the headings that are totals, or that the others only qualify, as "Women, part-time" does "Women"."""
    tokens = {heading: words.tokens(heading) for heading in headings}
    common = set.intersection(*map(set, tokens.values()))
    own = {heading: " ".join(token for token in found if token not in common) for heading, found in tokens.items()}
    return [heading for heading, rest in own.items() if len(own) > 1 and (not rest or words.is_total(rest))]


def _guess_parts(lines: pl.DataFrame, column: str, name: str, record: Record) -> bool:
    """Record a guess, and return True, if a few labels in unknown words were taken for parts that add up."""
    values = distinct(lines[column])
    if not 1 < len(values) <= 8 or any(map(words.ASIDE.occur_in, [name, *values])):
        return False
    if _NO_SUBJECT.make_up(name) and not all(map(words.LEVEL.occur_in, values)):
        raise which_rows(name, values, "may hold a headcount beside other figures, such as joiners and leavers")
    sizes = dict(latest(lines).group_by(column).agg(pl.col("value").sum()).rows())
    sentence = f"{quoted(values)} were added up, as different people: {people(sum(sizes.values()))}."
    others = [
        answer(f'Only "{value}"', where={name: [value]}) for value in sorted(values, key=lambda v: -sizes.get(v, 0))
    ]
    record.guessed("totals", sentence, sum(sizes.values()), answer("All of them", where={name: values}), *others)
    return True


def _reconcile(lines: pl.DataFrame, sentence: str, column: str, name: str, totals: list[str], record: Record) -> None:
    """Record the use of totals: as proved where they match their parts, and otherwise as a guess."""
    value, part = pl.col("value"), ~pl.col("top") & (pl.col("depth") == 0)
    compared = (
        lines.filter(measure="headcount")
        .group_by(KEY, maintain_order=True)
        .agg(
            whole=value.filter("top").sum(),
            parts=value.filter(part).sum(),
            n=part.sum(),
            hidden=value.has_nulls(),
            source=pl.col("source").filter("top").first(),
        )
        .filter(~pl.col("hidden"), pl.col("n") > 0)
    )
    excess = pl.col("whole") - pl.col("parts")
    allowed = sums.rounding(lines["value"].head(_MOST_COMPARED)) * (pl.col("n") + 1) / 2 + 0.5
    if (compared["whole"] < 0.9 * compared["parts"]).any():
        raise which_rows(name, distinct(lines[column]), "seems to hold totals, but they are less than their parts")
    if (off := compared.filter(excess.abs() > allowed, pl.col("n") > 1)).is_empty():
        record.proved("totals", sentence)
        return
    first = off.row(0, named=True)
    sentence += f" {first['source']} gives {first['whole']:,.0f}, but its parts add up to {first['parts']:,.0f}"
    sentence += f", and {off.height - 1:,} other totals differ too." if off.height > 1 else "."
    record.guessed("totals", sentence, off.select(excess.abs().sum()).item(), answer("Totals", where={name: totals}))
