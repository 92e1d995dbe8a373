"""Text and tables on a slide, at the largest size that fits."""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from parity_lab.output.palette import ACCENT, INK
from parity_lab.output.plotting import shortened

SOFT, TINT, WHITE = "#566064", "#f1f5f3", "#ffffff"
SMALLEST, _TINY = 10, 6
_LETTER, _LINE = 0.52, 1.2  # the width of a letter and the height of a line, in font sizes
_READABLE = 12  # points
_PADDING = 0.05  # inches above and below a cell's text
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's "No Style, No Grid"


class Box(NamedTuple):
    """A rectangle on a slide, in inches."""

    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> list[Any]:
        return [Inches(inches) for inches in self]


def rgb(colour: str) -> Any:
    return RGBColor.from_string(colour[1:])  # type: ignore[no-untyped-call]


def height_of(text: str, width: float, size: float, letter: float = _LETTER) -> float:
    """Return the text's height in inches. It is an estimate, since only PowerPoint knows which fonts it has."""
    lengths = (sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line) for line in text.split("\n"))
    return sum(max(1, math.ceil(length * letter * size / 72 / width)) for length in lengths) * size * _LINE / 72


def style(font: Any, size: float, colour: str = INK, bold: bool = False) -> None:
    font.size, font.bold, font.color.rgb = Pt(size), bold, rgb(colour)


def _run(paragraph: Any, text: str, size: float, colour: str = INK, bold: bool = False) -> Any:
    run = paragraph.add_run()
    run.text = text
    style(run.font, size, colour, bold)
    return run


def _frame(slide: Any, box: Box) -> Any:
    frame = slide.shapes.add_textbox(*box.lengths).text_frame
    frame.word_wrap = True
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    return frame


def label(slide: Any, box: Box, text: str, size: float, colour: str = SOFT, bold: bool = False) -> Any:
    return _run(_frame(slide, box).paragraphs[0], text, size, colour, bold)


def paragraphs(slide: Any, box: Box, items: Sequence[tuple[str, str]], largest: int = 18, smallest: int = 11) -> None:
    """Add each item's words, after its heading in bold. Those that cannot fit are left to the slide's notes."""

    def fits(some: Sequence[tuple[str, str]], size: int) -> bool:
        return sum(height_of(" ".join(item), box.width, size) + 0.6 * size / 72 for item in some) <= box.height

    shown = [item if fits(items, smallest) else (shortened(item[0], 320), shortened(item[1], 130)) for item in items]
    size = next((size for size in range(largest, smallest, -1) if fits(shown, size)), smallest)
    while len(shown) > 2 and not fits(shown, size):
        shown[-2:] = [("There is more in this slide's notes.", "")]
    frame = _frame(slide, box)
    for i, (words, heading) in enumerate(shown):
        paragraph = frame.add_paragraph() if i else frame.paragraphs[0]
        paragraph.space_after = Pt(0.6 * size)
        if heading:
            _run(paragraph, f"{heading}. ", size, bold=True)
        _run(paragraph, words, size)


def row_heights(rows: Sequence[Sequence[str]], widths: Sequence[float], size: float) -> list[float]:
    return [
        2 * _PADDING + max(height_of(text, width - 0.2, size) for text, width in zip(row, widths, strict=True))
        for row in rows
    ]


def pages(
    header: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float], height: float
) -> list[list[Sequence[str]]]:
    """Return the rows in pages, each of which fits the height under the header at a size that a room can read."""
    found: list[list[Sequence[str]]] = [[]]
    for row in rows:
        if found[-1] and sum(row_heights([header, *found[-1], row], widths, _READABLE)) > height:
            found.append([])
        found[-1].append(row)
    return found


def _whole(rows: Sequence[Sequence[str]], widths: Sequence[float], height: float) -> int:
    """Return the largest size at which the rows fit uncut. One very long row may go below the smallest."""
    return next((size for size in range(14, _TINY, -1) if sum(row_heights(rows, widths, size)) <= height), _TINY)


def _fitted(
    header: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float], height: float
) -> tuple[list[Sequence[str]], int]:
    """Return the header and rows, and their size. Long lines are cut only where the smallest size is too large."""
    for longest in (1000, 160, 100, 60, 40, 28):
        cut = [["\n".join(shortened(line, longest) for line in text.split("\n")) for text in row] for row in rows]
        for size in range(14, SMALLEST - 1, -1):
            if sum(row_heights([header, *cut], widths, size)) <= height:
                return [header, *cut], size
    return [header, *cut], SMALLEST


def table(
    slide: Any,
    box: Box,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    widths: Sequence[float],
    prose: bool = False,
) -> None:
    """Add a table. Unless it is prose, a cell's first line is its figure or name, and further lines are remarks."""
    if prose:
        every, size = [header, *rows], _whole([header, *rows], widths, box.height)
    else:
        every, size = _fitted(header, rows, widths, box.height)
    heights = row_heights(every, widths, size)
    spare = min(0.12, max(0.0, box.height - sum(heights)) / len(every))
    drawn = slide.shapes.add_table(len(every), len(widths), *box.lengths).table
    drawn._tbl.tblPr[0].text = _PLAIN_TABLE
    for column, width in zip(drawn.columns, widths, strict=True):
        column.width = Inches(width)
    for i, (row, texts) in enumerate(zip(drawn.rows, every, strict=True)):
        row.height = Inches(heights[i] + spare)
        for j, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.margin_top = cell.margin_bottom = Inches(_PADDING)
            cell.vertical_anchor = MSO_ANCHOR.TOP if prose and i else MSO_ANCHOR.MIDDLE
            cell.fill.solid()
            cell.fill.fore_color.rgb = rgb(ACCENT if not i else WHITE if i % 2 else TINT)
            strong = not i or not j or (not prose and ("\n" in text or header[j].endswith("plan")))
            for line, words in enumerate(text.split("\n")):
                paragraph = cell.text_frame.add_paragraph() if line else cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if j and not prose else PP_ALIGN.LEFT
                if line and not prose:
                    _run(paragraph, words, size - 1, SOFT if i else WHITE)
                else:
                    _run(paragraph, words, size, INK if i else WHITE, strong)
