"""An `Outline` as PowerPoint slides: a cover, and then each chapter, with its text at the largest size that fits."""

import io
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from parity_lab.output.chart import ACCENT, INK
from parity_lab.output.outline import Chapter, Outline, Point, points
from parity_lab.output.tables import Table
from parity_lab.output.text import fitted_lines, office_text
from parity_lab.output.to_pptx import fill, style, to_pptx


class Box(NamedTuple):
    """A rectangle on a slide, in inches."""

    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> list[Any]:
        return [Inches(inches) for inches in self]

    def below(self, inches: float) -> "Box":
        """Return what is left under its first so many inches."""
        return self._replace(top=self.top + inches, height=self.height - inches)


_Texts = Sequence[Sequence[str]]
_TEMPLATE = Path(__file__).with_name("templates") / "slides.pptx"
"""An empty 16:9 presentation with one layout, a title alone. Its font, Arial, has the same widths everywhere."""
_TOPIC, _CONTENT, _FOOT = Box(0.6, 0.4, 12.13, 0.3), Box(0.6, 0.7, 12.13, 6.15), Box(0.6, 7.0, 12.13, 0.3)
_SOFT, _TINT, _WHITE = "#566064", "#f1f5f3", "#ffffff"
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's "No Style, No Grid"
_SHORT = 30  # characters: a name or a date, which is repeated as it is
_READABLE = 12  # points
_PADDING = 0.05  # inches above and below a cell's text


def slides(outline: Outline) -> bytes:
    """Return the outline as a PowerPoint file."""
    deck, output = _Deck(outline), io.BytesIO()
    for chapter in outline.chapters:
        deck.add(chapter)
    deck.file.save(output)
    return output.getvalue()


class _Deck:
    def __init__(self, outline: Outline) -> None:
        self.file, self._outline = Presentation(str(_TEMPLATE)), outline
        self._safe = partial(office_text, names=outline.names)
        about = self.file.core_properties
        about.title, about.comments = self._safe(outline.title), outline.notices[0]
        about.created = about.modified = datetime.now(UTC)
        link = [f"This study in Parity Lab: {outline.link}"] if outline.link else []
        self._new_slide(outline.title, Box(0.9, 1.5, 11.5, 1.5), 46, _WHITE, [outline.credit, *link])
        self._slide.shapes.title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
        fill(self._slide.background, ACCENT)
        self._write(Box(0.9, 3.25, 11.0, 1.8), points(outline.lead), 24, _WHITE)
        self._write(Box(0.9, 5.5, 11.5, 1.5), points(" ".join(outline.notices), outline.stamp), 14, _WHITE)

    def add(self, chapter: Chapter) -> None:
        """Add a chapter: its chart beside its points, or beside a small table. A large table has slides of its own."""
        chart, table = chapter.chart, chapter.table
        if table and not chart:
            self._table_slides(chapter, table)
            return
        body = self._start(chapter)
        is_small = table and _height([table.header, *_texts(table)], _widths(table, 5.6), _READABLE) < 3.6
        if chart:
            left = body._replace(width=6.2 if is_small else 7.2 if chapter.points else body.width)
            above = self._write(left._replace(height=0.9), points(chart.about), 13, _SOFT)
            to_pptx(chart, self._slide, left.below(above).lengths, self._safe)
            body = body._replace(left=left.left + left.width + 0.3, width=body.width - left.width - 0.3)
        if table and is_small:
            body = body.below(self._write(body, points(table.caption), 13, _SOFT))
            body = body.below(self._table(body._replace(height=3.7), table, _texts(table)) + 0.15)
        self._write(body, chapter.points, _READABLE if is_small else 17)
        if table and not is_small:
            self._table_slides(Chapter(chapter.topic, f"{table.caption}."), table._replace(caption=""))

    def _new_slide(self, title: str, box: Box, largest: int, colour: str, notes: Iterable[str]) -> float:
        """Begin a slide, and return its title's height."""
        self._slide = self.file.slides.add_slide(self.file.slide_layouts[0])
        self._slide.notes_slide.notes_text_frame.text = self._safe("\n".join(notes))
        shape = self._slide.shapes.title
        shape.left, shape.top, shape.width, shape.height = box.lengths
        size = _largest(lambda size: _text_height(title, box.width / 1.08, size) <= box.height, largest, _READABLE)
        frame = _tight(shape.text_frame)
        frame.vertical_anchor, frame.paragraphs[0].alignment = MSO_ANCHOR.TOP, PP_ALIGN.LEFT
        self._run(frame.paragraphs[0], title, size, colour, bold=True)
        return _text_height(title, box.width / 1.08, size)

    def _start(self, chapter: Chapter) -> Box:
        """Begin a chapter's slide, and return the room under its headline."""
        long_names = [name for name in chapter.chart.along.names if len(name) > _SHORT] if chapter.chart else []
        notes = [*map(str, chapter.points), *([f"Names in full: {'; '.join(long_names)}."] if long_names else [])]
        height = self._new_slide(chapter.headline, _CONTENT._replace(height=1.0), 22, INK.colour, notes)
        self._slide.shapes.title.height = Inches(height)
        self._run(self._frame(_TOPIC).paragraphs[0], chapter.topic, 14, ACCENT, bold=True)
        self._write(_FOOT, points(f"{len(self.file.slides)}  ·  {self._outline.footer}"), 10, _SOFT)
        return _CONTENT.below(height + 0.3)

    def _frame(self, box: Box) -> Any:
        return _tight(self._slide.shapes.add_textbox(*box.lengths).text_frame)

    def _run(self, paragraph: Any, text: str, size: int, colour: str, bold: bool = False) -> None:
        run = paragraph.add_run()
        run.text = self._safe(text)
        style(run.font, size, colour, bold)

    def _write(self, box: Box, said: Sequence[Point], largest: int, colour: str = INK.colour) -> float:
        """Add a paragraph for each point, and return their height. What cannot fit is left to the slide's notes."""

        def height(size: int) -> float:
            return sum(_text_height(str(point), box.width, size) + 0.6 * size / 72 for point in said)

        size = _largest(lambda size: height(size) <= box.height, largest, min(largest, 11))
        while len(said) > 2 and height(size) > box.height:
            said = [*said[:-2], Point("There is more in this slide's notes.")]
        if not said:
            return 0
        frame = self._frame(box._replace(height=height(size)))
        for i, point in enumerate(said):
            paragraph = frame.add_paragraph() if i else frame.paragraphs[0]
            paragraph.space_after = Pt(0.6 * size)
            if point.heading:
                self._run(paragraph, f"{point.heading}. ", size, colour, bold=True)
            self._run(paragraph, point.words, size, colour)
        return height(size)

    def _table_slides(self, chapter: Chapter, table: Table) -> None:
        """Add a table under the chapter's points, whole, on as many slides as it needs to be read in a room."""
        rows, widths = _texts(table), _widths(table, _CONTENT.width)
        said = points(" ".join(map(str, chapter.points)), table.caption)
        while rows:
            body = self._start(chapter)
            body = body.below(self._write(body._replace(height=2), said, 14))
            count, shown = len(rows), _without_repeats(rows)
            while count > 1 and _height([table.header, *shown[:count]], widths, _READABLE) > body.height:
                count -= 1
            self._table(body, table, shown[:count])
            rows = rows[count:]

    def _table(self, box: Box, table: Table, rows: _Texts) -> float:
        """Add these rows under the table's header, and return their height. A cell's later lines are remarks."""
        every, widths = [table.header, *rows], _widths(table, box.width)
        size = _largest(lambda size: _height(every, widths, size) <= box.height, 14, 6)
        spare = min(0.12, max(0.0, box.height - _height(every, widths, size)) / len(every))
        drawn = self._slide.shapes.add_table(len(every), len(widths), *box.lengths).table
        drawn._tbl.tblPr[0].text = _PLAIN_TABLE
        for column, width in zip(drawn.columns, widths, strict=True):
            column.width = Inches(width)
        for i, (row, texts) in enumerate(zip(drawn.rows, every, strict=True)):
            row.height = Inches(_height([texts], widths, size) + spare)
            for j, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                cell.margin_top = cell.margin_bottom = Inches(_PADDING)
                cell.vertical_anchor = MSO_ANCHOR.TOP if table.prose and i else MSO_ANCHOR.MIDDLE
                fill(cell, ACCENT if not i else _WHITE if i % 2 else _TINT)
                strong, soft = (INK.colour, _SOFT) if i else (_WHITE, _WHITE)
                for line, words in enumerate(text.split("\n")):
                    paragraph = cell.text_frame.add_paragraph() if line else cell.text_frame.paragraphs[0]
                    paragraph.alignment = PP_ALIGN.RIGHT if j and not table.prose else PP_ALIGN.LEFT
                    if line:
                        self._run(paragraph, words, size - 1, soft)
                    else:
                        self._run(paragraph, words, size, strong, bold=not i or not j or "\n" in text)
        return _height(every, widths, size) + spare * len(every)


def _largest(fits: Callable[[int], bool], largest: int, smallest: int) -> int:
    return next((size for size in range(largest, smallest, -1) if fits(size)), smallest)


def _tight(frame: Any) -> Any:
    frame.word_wrap = True
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    return frame


def _texts(table: Table) -> _Texts:
    return [list(map(str, row)) for row in table.rows]


def _widths(table: Table, inches: float) -> list[float]:
    widths = table.widths
    return [inches * width / sum(widths) for width in widths]


def _text_height(text: str, width: float, size: int) -> float:
    """Return the text's height in inches. It is an estimate, since only PowerPoint knows which fonts it has."""
    return sum(len(fitted_lines(line, 72 * width, size)) or 1 for line in text.split("\n")) * size * 1.2 / 72


def _height(rows: _Texts, widths: Sequence[float], size: int) -> float:
    tallest = (
        max(_text_height(*cell, size) for cell in zip(row, (w - 0.25 for w in widths), strict=True)) for row in rows
    )
    return sum(tallest) + 2 * _PADDING * len(rows)


def _without_repeats(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Return the rows with "As above" in place of the opening sentences that the cell above has too."""

    def said_once(cell: str, above: str) -> str:
        shared = commonprefix([f"{cell} ", f"{above} "]).rpartition(". ")[0]  # noqa: RUF071  # these are no paths
        return cell.replace(shared, "As above", 1) if len(shared) > _SHORT else cell

    return [*rows[:1], *(list(map(said_once, row, before)) for before, row in pairwise(rows))]
