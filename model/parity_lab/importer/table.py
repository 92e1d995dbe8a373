"""From sheets to one table with named columns, at the place that a reading gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np
import polars as pl
from polars import col

from parity_lab.importer.cells import (
    BARE_NUMBER,
    NUMBER,
    PERIOD,
    WITHHELD,
    date_in,
    dates,
    key,
    numbers,
    plain,
)
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Question, Reading, ValuesByName, quoted
from parity_lab.importer.workbook_worker import EXACT
from parity_lab.study import StudyError, distinct, joined, unused_name

SHEET, BLOCK = "Sheet", "Block"
"""Columns that a table gains where it is stacked from several sheets or files, or from several blocks."""
MOST_LABELS = 5000
_SAMPLE = 300

Heading = tuple[str, ...]
"""A column's text in each row of the header."""


@dataclass(eq=False)
class Column:
    name: str
    cells: pl.Series
    heading: Heading = ()

    def __post_init__(self) -> None:
        # Each is worked out once for a kind of number, or an order of day and month, and goes with the column.
        self.numbers = cache(partial(numbers, self.cells, name=self.name))
        self.dates = cache(partial(dates, self.cells))

    @cached_property
    def labels(self) -> pl.Series:
        """The cells in the commonest spelling of each value, with "" for a blank."""
        cells = self.cells.fill_null("")
        uses = cells.to_frame("spelling").group_by("spelling", maintain_order=True).len()
        if uses.height > MOST_LABELS:
            return cells.str.strip_suffix(EXACT)
        usual: dict[str, str] = {}
        commonest_first = uses.sort("len", descending=True, maintain_order=True)["spelling"]
        labels = {text: usual.setdefault(key(text), plain(text)) for text in commonest_first}
        return cells if list(labels) == list(labels.values()) else cells.replace(labels)

    @cached_property
    def values(self) -> list[str]:
        """The different labels in order of appearance, with "" if any cell is blank."""
        return self.labels.unique(maintain_order=True).head(MOST_LABELS).to_list()

    @cached_property
    def sample(self) -> list[str]:
        """The different values among some of the cells that are not blank."""
        cells = self.cells.drop_nulls()
        return distinct(cells.sample(_SAMPLE, seed=0) if len(cells) > _SAMPLE else cells)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column holds mostly numbers, allowing for withheld ones."""
        given = [text for text in self.sample[:40] if not WITHHELD.fullmatch(text)]
        found = sum(bool(NUMBER.fullmatch(text)) for text in given)
        return found > 0 and 2 * found >= len(given) and not self.is_dates

    @cached_property
    def is_dates(self) -> bool:
        """Whether at least half of the values are dates that could be nothing else."""
        sample = self.sample[:20]
        found = [text for text in sample if date_in(text) or date_in(text, day_first=False)]
        return 2 * sum(not BARE_NUMBER.fullmatch(text) for text in found) >= len(sample) > 0

    @cached_property
    def identifiers(self) -> pl.Series:
        """The cells without the differences that exports bring to one identifier."""
        return self.cells.str.normalize("NFKC").str.to_lowercase().str.strip_chars_start("0").str.strip_suffix(".0")

    def holds(self, values: Iterable[str]) -> pl.Series:
        """Return which cells hold one of these values, in any spelling."""
        keys = set(map(key, values))
        return self.labels.is_in([label for label in self.values if key(label) in keys])


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    facts: pl.DataFrame
    """Of each row, its `line` in the whole table from 0, and its `row` in its sheet from 1."""
    text: str = ""
    """The titles and notes around the table."""
    rows_of_text: int = 0
    """How many of those lie below the header."""

    def __getitem__(self, name: str) -> Column:
        """Return the column of this name, or a blank one for no name."""
        return self.columns[name] if name else Column("", pl.Series(dtype=pl.String).clear(len(self)))

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns.values())

    def __len__(self) -> int:
        return self.facts.height

    def named(self, name: str, option: str = "") -> list[str]:
        """Return the column that somebody means, or all those with the name in a row of their heading.

        Raises Question, which `option` answers, if there is none.
        """
        alike = [column.name for column in self if key(column.name) == key(name)]
        found = [name] if name in alike else alike or [own.name for own in self if key(name) in map(key, own.heading)]
        if not found:
            nearest = get_close_matches(name, self.columns, 30, cutoff=0)
            raise Question(f'The file has no column "{name}". It has {quoted(nearest, 30)}.', other=option)
        return found

    def take(self, rows: pl.Series) -> "Table":
        columns = {own.name: replace(own, cells=own.cells[rows]) for own in self}
        return replace(self, columns=columns, facts=self.facts[rows])

    def with_column(self, name: str, cells: pl.Series) -> "Table":
        name = unused_name(name, self.columns)
        return replace(self, columns=self.columns | {name: Column(name, cells)})

    def filtered(self, where: ValuesByName) -> "Table":
        table = self
        for name, values in where.items():
            if not (kept := table[name].holds(values)).any():
                raise Question(
                    f'No row has {quoted(values)} in "{name}". It has {quoted(table[name].values)}.', other="where"
                )
            table = table.take(kept.arg_true())
        return table

    def filled(self, names: Sequence[str]) -> "Table":
        """Return the table with these columns' blanks continued from above, as merged cells mean them."""
        columns, is_continued = dict(self.columns), pl.repeat(True, len(self), eager=True)
        for name in names:
            cells = columns[name].cells
            is_continued &= cells.is_null()
            columns[name] = replace(columns[name], cells=cells.forward_fill().zip_with(is_continued, cells))
        return replace(self, columns=columns)


def one_table(sheets: Sequence[Sheet], reading: Reading) -> Table:
    """Return the sheets' blocks stacked by their columns' names, without titles, notes and repeated headers."""
    first = sheets[0].cells
    if first.width < 2:
        raise StudyError("The file has only one column. Separate its cells with commas, semicolons or tabs.")
    if reading.header_row > first.height:
        raise Question(f"The file has no row {reading.header_row}.", other="header_row")
    header = first.row(reading.header_row - 1) if reading.header_row else ()
    spelling = {key(other): name for name, others in reading.same.items() for other in others}
    headings: dict[str, Heading] = {}
    frames, text, rows_of_text = [], "", 0
    for sheet in sheets:
        blocks, lines, below = _blocks(sheet.cells, header, reading, sheet is sheets[0])
        text, rows_of_text = text or "\n".join(lines), rows_of_text + below
        for own, rows in blocks.items():
            names: list[str] = []
            for number, heading in enumerate(own, 1):
                name = joined(*distinct(heading)) or f"Column {number}"
                names.append(unused_name(spelling.setdefault(key(name), name), names))
                headings.setdefault(names[-1], heading)
            frame = sheet.cells[rows["row"] - 1]
            frame.columns = [str(list(headings).index(name)) for name in names]
            title = joined(sheet.file if sheets[0].file != sheets[-1].file else "", sheet.name, by=": ")
            frames.append(frame.hstack(rows).with_columns(sheet=pl.lit(title)))
    if not frames:
        raise Question("The file has no rows below its header.", other="header_row")
    stacked = pl.concat(frames, how="diagonal")
    columns = {
        name: Column(name, stacked[str(i)], heading)
        for i, (name, heading) in enumerate(headings.items())
        if any(heading) or stacked[str(i)].count()
    }
    table = Table(columns, stacked.select("row").with_row_index("line"), text, rows_of_text)
    if len(sheets) > 1:
        table = table.with_column(SHEET, stacked["sheet"])
    if stacked.select(col.block.n_unique().over("sheet").max()).item() > 1:
        table = table.with_column(BLOCK, stacked["block"])
    return table


def _blocks(
    cells: pl.DataFrame, header: Sequence[str | None], reading: Reading, is_first: bool
) -> tuple[dict[tuple[Heading, ...], pl.DataFrame], list[str], int]:
    """Return a sheet's rows under each different header, its lines of text, and how many are below its header.

    A block starts at each repeat of the header. Its title is a lone cell above that, or lone cells within it.
    """
    first, depth = cells.to_series(0), reading.header_rows
    filled = cells.select(pl.sum_horizontal(pl.all().is_not_null())).to_series()
    is_lone = (filled == 1) & first.is_not_null()
    heads = _header_rows(cells, header, reading, is_first)
    if is_lone.any():  # a value that full rows have too is a row with blanks, unless a header follows it
        is_elsewhere = first.is_in(first.filter(filled > 1).implode()).fill_null(False)
        is_lone &= ~is_elsewhere.scatter([head - depth for head in heads if head >= depth], False)
    lone, is_filled = is_lone.to_numpy(), (filled > 0).to_numpy()
    lone_above = np.maximum.accumulate(np.where(lone, np.arange(len(lone)), -1))

    blocks = defaultdict(list)
    last = -1
    for number, (head, next_head) in enumerate(pairwise([*heads, cells.height + depth - 1]), 1):
        body = head + 1 + np.flatnonzero(is_filled[head + 1 : next_head - depth + 1])
        full = body[~lone[body] & (body < (reading.last_row or cells.height))]
        if not len(full):
            continue
        headings = _headings(cells[max(0, head + 1 - depth) : head + 1])
        title = first[int(lone_above[head])] if head >= 0 and lone_above[head] > last else f"{BLOCK} {number}"
        if len(heads) > 1 and first[heads[1]] not in (None, *header):  # the titles are in the corner
            title, headings = first[head], (("",) * depth, *headings[1:])
        if body[0] < full[0]:
            rows = pl.DataFrame({"row": full + 1, "block": first.gather(lone_above[full])})
        else:
            rows = pl.DataFrame({"row": body[body <= full[-1]] + 1, "block": title})
        blocks[headings].append(rows)
        last = full[-1]

    stacked = {headings: pl.concat(rows) for headings, rows in blocks.items()}
    above = cells.head(max(0, heads[0] + 1 - depth)).tail(30).rows()
    text = [joined(*row) for row in above] + first.filter(is_lone).tail(30).to_list()
    return stacked, text, int(is_filled[heads[0] + 1 :].sum()) - sum(rows.height for rows in stacked.values())


def _header_rows(cells: pl.DataFrame, header: Sequence[str | None], reading: Reading, is_first: bool) -> list[int]:
    """Return the positions of the rows that end a header: the reading's own, and those that repeat half of it."""
    names = {name for name in header if name and (not NUMBER.fullmatch(name) or PERIOD.fullmatch(name))}
    matches = cells.select(pl.sum_horizontal(pl.all().is_in(names).fill_null(False))).to_series().to_numpy()
    repeats = np.flatnonzero(matches >= max(2, len(names) / 2)).tolist()
    if is_first or not matches.any():
        return [reading.header_row - 1, *(row for row in repeats if row >= reading.header_row)]
    return repeats or [int(matches.argmax())]


def _headings(header: pl.DataFrame) -> tuple[Heading, ...]:
    """Return each column's heading. A blank in an upper row continues the cell to its left, as a merged cell does."""
    headings: list[Heading] = []
    for column in header:
        own = [plain(text or "") for text in column]
        if headings and own[-1:] != [""]:
            blanks = next((i for i, text in enumerate(own) if text), 0)
            own[:blanks] = headings[-1][:blanks]
        headings.append(tuple(own))
    return tuple(headings)
