"""Reading the documents back."""

import html
import io
import re
from functools import lru_cache

import openpyxl
from pptx import Presentation


def open_slides(data):
    return list(Presentation(io.BytesIO(data)).slides)


def charts_of(slide):
    return [shape.chart for shape in slide.shapes if shape.has_chart]


def series_of(slide):
    (chart,) = charts_of(slide)
    return {one.name: dict(zip(chart.plots[0].categories, one.values, strict=True)) for one in chart.plots[0].series}


def slide_text(slide):
    """What the audience sees."""
    parts = [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]
    parts += [cell.text for shape in slide.shapes if shape.has_table for cell in shape.table.iter_cells()]
    parts += [text for chart in charts_of(slide) for text in (*chart.plots[0].categories, *series_of(slide))]
    return "\n".join(parts)


def slide_on(slides, topic):
    return next(slide for slide in slides if topic in slide_text(slide).split("\n"))


@lru_cache(maxsize=4)
def open_book(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def cells_of(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]


def text_of(suffix, data):
    if suffix == ".pptx":
        return "\n".join(f"{slide_text(s)}\n{s.notes_slide.notes_text_frame.text}" for s in open_slides(data))
    if suffix == ".xlsx":
        return "\n".join(str(cell.value) for cell in cells_of(open_book(data)))
    body, figures = data[data.index("<main>") : data.index("</main>")], data[data.rindex("const figures") :]
    return html.unescape(re.sub(r"<[^>]*>", "", body)) + figures
