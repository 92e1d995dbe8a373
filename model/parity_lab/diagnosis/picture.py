"""The picture of an institution's parts, its peers or its crossed groups: a finding, and a row for each of them.

The page, the documents and the command all lay out the same `Picture`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from scipy.stats import hypergeom

from parity_lab.output import GREEN, INK, NEUTRAL, RED, VIOLET, Cell, Chapter, Chart, Series, Table, points, rows_chart
from parity_lab.study import Unit, listing, plural

Standing = Literal["above", "below", "unclear", "few", "whole"]
STANDINGS = {"above": "Clearly above", "below": "Clearly below", "unclear": "Could be chance", "few": "Too few to tell"}
FEWEST_PEOPLE = 10
"""A part or a crossed group with fewer people gets no share and no rank."""
SIGNIFICANCE = 0.05
"""The chance that any row at all is called above or below the rest, when none is."""
_LOOKS = {"above": GREEN, "below": RED, "unclear": NEUTRAL, "whole": INK}
_MOST_NAMED, _MOST_BARS, _MOST_ROWS_IN_SLIDES, _MOST_COLUMNS_ON_A_PAGE = 4, 13, 25, 11


def standing(count: int, drawn: int, of_kind: int, everyone: int, compared: int) -> Standing:
    """Return whether `count` is clearly low or high, among `drawn` of `everyone`, of whom `of_kind` are of its kind.

    The test is Fisher's exact test, with Bonferroni's correction for the number that are `compared`.
    """
    each_tail = SIGNIFICANCE / 2 / compared
    if hypergeom.cdf(count, everyone, of_kind, drawn) < each_tail:
        return "below"
    return "above" if hypergeom.sf(count - 1, everyone, of_kind, drawn) < each_tail else "unclear"


class Row(NamedTuple):
    name: str
    number: int | None
    """Its index among the parts or the crossed groups, however the rows are sorted. None for a whole."""
    standing: Standing
    value: float | None
    """What is plotted. None where there are too few to tell."""
    people: int
    """How large it is. This chooses the rows of a chart, and is never shown."""
    cells: Sequence[Cell]
    is_open: bool
    """Whether it is the baseline, in place of the whole."""
    interval: Sequence[float] = ()


class Picture(NamedTuple):
    topic: str
    headline: str
    details: Sequence[str]
    about: str
    notes: Sequence[str]
    header: Sequence[str]
    """The heading of the rows' names, and then those of their cells."""
    rows: Sequence[Row]
    measure: str
    """The heading of the cells that are plotted."""
    unit: Unit
    reference: float
    """The value that the plot rules a line at."""
    unplotted: slice
    """The cells that the plot does not show."""

    @property
    def table(self) -> Table:
        return Table(self.header, [[row.name, *row.cells] for row in self.rows], self.about)

    @property
    def chapter(self) -> Chapter:
        """The picture in a document. Slides leave out a long table, and only a workbook has room for a wide one."""
        chapter = Chapter(self.topic, self.headline, points(*self.details, " ".join(self.notes)), self._bars())
        if len(self.header) > _MOST_COLUMNS_ON_A_PAGE:
            return chapter._replace(data=[self.table])
        if len(self.rows) > _MOST_ROWS_IN_SLIDES:
            return chapter._replace(details=[self.table])
        return chapter._replace(table=self.table)

    def _bars(self) -> Chart | None:
        """Return the clearest and largest rows as bars. The ends of a long list would often be there by chance."""
        plotted = [row for row in self.rows if row.value is not None]
        if not plotted:
            return None
        telling = sorted(plotted, key=lambda row: (row.is_open, row.standing != "unclear", row.people))[-_MOST_BARS:]
        rows = [row for row in plotted if row in telling]
        about = f"{self.about}. Bars give “{self.measure}”: green is clearly above the rest, and red clearly below."
        if rows != plotted:
            about += " Only the clearest and largest are drawn."
        colours = [(VIOLET if row.is_open else _LOOKS[row.standing]).colour for row in rows]
        bars = Series(self.measure, [row.value for row in rows], shape="bars", colours=colours)
        return rows_chart("", about, self.unit, [row.name for row in rows], bars)


def clearly(rows: Sequence[Row], way: Standing) -> list[Row]:
    """Return the rows that are clearly above or clearly below the rest, the most extreme first."""
    return sorted((row for row in rows if row.standing == way), key=lambda row: row.value or 0, reverse=way == "above")


def named(rows: Sequence[Row], unit: Unit) -> str:
    """Return the first few rows with their values as a list in words, and how many others there are."""
    names = [f"{row.name} ({unit.show(row.value or 0)})" for row in rows[:_MOST_NAMED]]
    others = len(rows) - _MOST_NAMED
    return listing([*names, plural(others, "other")] if others > 0 else names)
