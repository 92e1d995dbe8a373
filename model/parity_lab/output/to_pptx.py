"""Drawing a `Chart` of lines or of bars as PowerPoint's own, whose data can be edited."""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from parity_lab.output.chart import INK, Chart, Series, round_step
from parity_lab.output.tables import Quantity, number_format
from parity_lab.output.text import new_workbook
from parity_lab.study import shortened

_GRID = "#dfe3e1"
_MARKERS = {"square": "SQUARE", "diamond": "DIAMOND", "triangle-up": "TRIANGLE", "triangle-down": "X", "star": "STAR"}
_PLOT_HEIGHT = 0.78  # of the chart's
_ROOM_FOR_LABELS = (
    '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    f'<c:x val="0.08"/><c:y val="0.04"/><c:w val="0.66"/><c:h val="{_PLOT_HEIGHT}"/>'
)
_LABEL_LETTERS = 2.3  # in a line of a label, for each inch of the chart's width


class _LiteralData(CategoryChartData):
    """Chart data whose names stay text. python-pptx's own sheet would turn a name such as "=1+1" into a formula."""

    @property
    def xlsx_blob(self) -> bytes:
        output = io.BytesIO()
        with new_workbook(output) as book:
            sheet, shown = book.add_worksheet(), book.add_format({"num_format": self.number_format})
            sheet.set_column(0, len(self), 28)
            for row, category in enumerate(self.categories, 1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values, shown)
        return output.getvalue()


def to_pptx(chart: Chart, slide: Any, box: Sequence[Any], safe: Callable[[str], str]) -> None:
    """Add the chart to a slide. `box` is its left, top, width and height, and `safe` cleans users' text."""
    places = sorted({place for one in chart.series for place in one.places.tolist()})
    series = list(chart.series)
    if not chart.sideways:
        places = list(range(round(places[0]), round(places[-1]) + 1))
        series += _marks_and_bands(chart, places)
    data: Any = _LiteralData(number_format(chart.scale.unit))  # type: ignore[no-untyped-call]
    data.categories = [safe(shortened(chart.place_name(place), 60 if len(places) < 7 else 34)) for place in places]
    for one in series:
        values = dict(zip(one.places.tolist(), one.values, strict=True))
        data.add_series(safe(one.name), [Quantity(values.get(place), chart.scale.unit).number for place in places])
    kind = XL_CHART_TYPE.BAR_CLUSTERED if chart.sideways else XL_CHART_TYPE.LINE_MARKERS
    shape = slide.shapes.add_chart(kind, *box, data)
    shape._element.nvGraphicFramePr.cNvPr.set("descr", safe(chart.about))
    drawn, axis = shape.chart, shape.chart.category_axis
    drawn.has_title, drawn.has_legend = False, len(series) > 1
    if drawn.has_legend:
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    axis.tick_label_position, axis.major_tick_mark = XL_TICK_LABEL_POSITION.LOW, XL_TICK_MARK.NONE
    axis.format.line.color.rgb = rgb(_GRID)
    # Left to itself, PowerPoint drops some rows' names, or slants the years.
    every = 1 if chart.along.names else math.ceil(round_step(max(len(places) - 1, 6)))
    axis._element.insert_element_before(_xml("tickLblSkip", val=every), "c:tickMarkSkip", "c:noMultiLvlLbl")
    scale = drawn.value_axis
    scale.minimum_scale, scale.maximum_scale = (Quantity(end, chart.scale.unit).number for end in chart.span)
    if chart.sideways:
        _bars(drawn, chart, box[3].pt)
    else:
        _lines(drawn, chart, series)
        _end_labels(drawn, chart, box, len(places) - 1, safe)


def rgb(colour: str) -> Any:
    return RGBColor.from_string(colour[1:])  # type: ignore[no-untyped-call]


def style(font: Any, size: float, colour: str = INK.colour, bold: bool = False) -> None:
    font.size, font.bold, font.color.rgb = Pt(size), bold, rgb(colour)


def fill(part: Any, colour: str) -> None:
    part.fill.solid()
    part.fill.fore_color.rgb = rgb(colour)


def _xml(tag: str, inner: str = "", val: int | None = None) -> Any:
    """Return an element of a chart, for what python-pptx has no call for."""
    value = "" if val is None else f'val="{val}"'
    return parse_xml(f"<c:{tag} {nsdecls('c')} {value}>{inner}</c:{tag}>")


def _marks_and_bands(chart: Chart, places: Sequence[int]) -> list[Series]:
    """Return the marks and the bands as series, which is all that PowerPoint's charts have."""
    found = []
    for mark in chart.marks:
        if mark.at is None:
            found.append(Series(mark.label, [mark.value] * len(places), mark.look, at=places, weight="faint"))
        else:  # a year is marked on the axis
            value = chart.span[0] if mark.value is None else mark.value
            found.append(Series(mark.label, [value], mark.look, "dots", [mark.at]))
    for one in chart.series:
        ends = zip(("Low", "High"), one.drawn_band, strict=False)
        found += [Series(f"{end} end of the band", edge, one.look, at=one.at, weight="edge") for end, edge in ends]
    return found


def _bars(drawn: Any, chart: Chart, height: float) -> None:
    bars = len(chart.along.names) * len(chart.series)
    style(drawn.font, max(7, min(14, math.floor(height / bars * 0.72))))
    drawn.category_axis.reverse_order = True
    scale, plot = drawn.value_axis, drawn.plots[0]
    scale.visible = scale.has_major_gridlines = False
    plot.gap_width, plot.vary_by_categories = (45 if bars > 2 else 250), False
    for part, series in zip(plot.series, chart.series, strict=True):
        part.invert_if_negative = False
        fill(part.format, series.look.colour)
        labels = part.data_labels
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format, labels.number_format_is_linked = number_format(chart.scale.unit), False
        for point, colour in zip(part.points, series.colours, strict=False):
            fill(point.format, colour)
            point.format._element.insert(1, _xml("invertIfNegative", val=0))  # or it turns white below zero


def _lines(drawn: Any, chart: Chart, series: Sequence[Series]) -> None:
    style(drawn.font, 12)
    area, axis, unit = drawn._chartSpace.plotArea, drawn.value_axis, chart.scale.unit
    area.getparent().find(qn("c:dispBlanksAs")).set("val", "span")  # across a year with no figure
    area.remove_all("c:layout")
    area.insert(0, _xml("layout", f"<c:manualLayout>{_ROOM_FOR_LABELS}</c:manualLayout>"))
    axis.major_gridlines.format.line.color.rgb, axis.major_tick_mark = rgb(_GRID), XL_TICK_MARK.NONE
    axis.format.line.fill.background()
    whole_steps = (chart.span[1] - chart.span[0]) * unit.scale >= 8
    axis.tick_labels.number_format = number_format(unit._replace(digits=0) if whole_steps else unit)
    axis.tick_labels.number_format_is_linked = False
    labelled = [one.name for one in chart.labelled]
    for i, (part, one) in reversed(list(enumerate(zip(drawn.plots[0].series, series, strict=True)))):
        line, is_band = part.format.line, one.weight == "edge"
        part.smooth, part.marker.style = False, XL_MARKER_STYLE.NONE
        line.color.rgb = rgb(one.look.colour)
        line.width = Pt({"front": 3.5, "usual": 2.25, "faint": 1.25, "edge": 1}[one.weight])
        if is_band or one.weight == "faint":
            line.dash_style = MSO_LINE.SQUARE_DOT if is_band else MSO_LINE.DASH
        elif one.shape == "dots" or len(labelled) > 2 or not one.look.marker:
            part.marker.style = XL_MARKER_STYLE[_MARKERS.get(one.look.marker, "CIRCLE")]
            part.marker.size = 9 if one.shape == "dots" else 5
            fill(part.marker.format, one.look.colour)
            part.marker.format.line.color.rgb = rgb(one.look.colour)
        if drawn.has_legend and (is_band or one.name in labelled):
            drawn.legend._element.insert(1, _xml("legendEntry", f'<c:idx val="{i}"/><c:delete val="1"/>'))


def _end_labels(drawn: Any, chart: Chart, box: Sequence[Any], last: int, safe: Callable[[str], str]) -> None:
    """Write each line's name and last figure at its end, clear of the others."""
    lines, letters = chart.labelled, round(box[2].inches * _LABEL_LETTERS)
    texts = [
        textwrap.wrap(f"{chart.scale.unit.show(end)} {shortened(one.name, 3 * letters - 10)}", letters)
        for one, end in zip(lines, chart.ends, strict=True)
    ]
    drops = chart.label_drops([(15 * len(text) + 3) / (box[3].pt * _PLOT_HEIGHT) for text in texts])
    parts = dict(zip((one.name for one in chart.series), drawn.plots[0].series, strict=False))
    for one, text, drop in zip(lines, texts, drops, strict=True):
        label = parts[one.name].points[last].data_label
        label.position = XL_LABEL_POSITION.RIGHT
        label.text_frame.text, label.text_frame.word_wrap = safe("\n".join(text)), False
        for paragraph in label.text_frame.paragraphs:
            style(paragraph.runs[0].font, 12, one.look.colour, bold=True)
        down = drop * _PLOT_HEIGHT
        label._dLbl.remove_all("c:layout")
        label._dLbl.insert(1, _xml("layout", f'<c:manualLayout><c:x val="0"/><c:y val="{down:.4f}"/></c:manualLayout>'))
