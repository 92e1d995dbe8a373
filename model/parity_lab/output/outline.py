"""A document as data. The slides, the brief and the workbook lay it out, and decide nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.output.chart import Chart
from parity_lab.output.tables import Table
from parity_lab.study import joined


class Point(NamedTuple):
    words: str
    heading: str = ""

    def __str__(self) -> str:
        return joined(self.heading, self.words, by=". ")


class Chapter(NamedTuple):
    """One slide, or one section."""

    topic: str
    headline: str
    points: Sequence[Point] = ()
    chart: Chart | None = None
    table: Table | None = None
    details: Sequence[Table] = ()
    """Tables that are too much for slides."""
    data: Sequence[Table] = ()
    """Tables that only a workbook has room for."""


class Outline(NamedTuple):
    title: str
    lead: str
    """The one sentence that it opens with."""
    notices: Sequence[str]
    """What every reader must be told."""
    stamp: str
    footer: str
    credit: str
    link: str | None
    sections: Sequence[tuple[str, Sequence[Chapter]]]
    """The chapters in reading order, each under the name of its sheet in a workbook."""
    names: Sequence[str]
    """Every name in it that a user may have written."""

    @property
    def chapters(self) -> list[Chapter]:
        return [chapter for _, chapters in self.sections for chapter in chapters]


def points(*sentences: str | None) -> list[Point]:
    return [Point(words) for words in sentences if words]
