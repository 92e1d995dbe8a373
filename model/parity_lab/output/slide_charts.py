"""PowerPoint's own charts, whose data can be edited."""

import io
import math
from collections.abc import Callable
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_MARKER_STYLE
from pptx.enum.chart import XL_TICK_LABEL_POSITION as LABELS
from pptx.enum.chart import XL_TICK_MARK as TICKS
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from parity_lab.output.outline import Bars, LineChart, Picture
from parity_lab.output.plotting import shortened
from parity_lab.output.slide_text import SOFT, Box, rgb, style
from parity_lab.output.tables import Quantity, number_format
from parity_lab.output.text import new_workbook

_SIDES = {1: XL_LABEL_POSITION.ABOVE, 0: XL_LABEL_POSITION.RIGHT, -1: XL_LABEL_POSITION.BELOW}
_ROOM_FOR_LABELS = (
    '<c:layout {}><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    '<c:x val="0.08"/><c:y val="0.04"/><c:w val="0.83"/><c:h val="0.76"/></c:manualLayout></c:layout>'
)
_GRID = "#dfe3e1"
LONGEST_LABEL = 34  # characters, where there is room for only one line
_MOST_YEARS = 8  # labelled on an axis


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


def add_chart(slide: Any, box: Box, picture: Picture, safe: Callable[[str], str]) -> None:
    data: Any = _LiteralData(number_format(picture.unit))  # type: ignore[no-untyped-call]
    data.categories = [
        safe(shortened(label, 60 if len(picture.labels) < 7 else LONGEST_LABEL)) for label in picture.labels
    ]
    for series in (*picture.series, *(picture.band if isinstance(picture, LineChart) else ())):
        data.add_series(safe(series.name), [Quantity(value, picture.unit).number for value in series.values])
    kind = XL_CHART_TYPE.BAR_CLUSTERED if isinstance(picture, Bars) else XL_CHART_TYPE.LINE_MARKERS
    shape = slide.shapes.add_chart(kind, *box.lengths, data)
    shape._element.nvGraphicFramePr.cNvPr.set("descr", safe(picture.about))
    chart = shape.chart
    chart.has_title, chart.has_legend = False, len(data) > 1
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    chart.category_axis.tick_label_position, chart.category_axis.major_tick_mark = LABELS.LOW, TICKS.NONE
    chart.category_axis.format.line.color.rgb = rgb(_GRID)
    if isinstance(picture, Bars):
        _bars(chart, picture, box)
    else:
        _lines(chart, picture)


def _fill(part: Any, colour: str) -> None:
    part.format.fill.solid()
    part.format.fill.fore_color.rgb = rgb(colour)


def _label_every(chart: Any, count: int) -> None:
    """Label every `count`th category. Left to itself, PowerPoint drops some levels' names, or slants the years."""
    axis = chart.category_axis._element
    skip = parse_xml(f'<c:tickLblSkip {nsdecls("c")} val="{count}"/>')
    axis.insert_element_before(skip, "c:tickMarkSkip", "c:noMultiLvlLbl")


def _bars(chart: Any, picture: Bars, box: Box) -> None:
    bars = len(picture.labels) * len(picture.series)
    style(chart.font, max(7, min(14, math.floor(box.height * 72 / bars * 0.72))))
    chart.category_axis.reverse_order = True
    _label_every(chart, 1)
    chart.value_axis.visible = chart.value_axis.has_major_gridlines = False
    if all(value >= 0 for series in picture.series for value in series.values if value is not None):
        chart.value_axis.minimum_scale = 0
    plot = chart.plots[0]
    plot.gap_width, plot.vary_by_categories = (45 if bars > 2 else 250), False
    for drawn, series in zip(plot.series, picture.series, strict=True):
        drawn.invert_if_negative = False
        _fill(drawn, series.colour)
        labels = drawn.data_labels
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format, labels.number_format_is_linked = number_format(picture.unit), False
    for i, colour in enumerate(picture.colours):
        point = plot.series[0].points[i]
        _fill(point, colour)
        # Without this a bar with its own colour turns white below zero.
        point.format._element.insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))


def _lay_out(chart: Any, picture: LineChart) -> None:
    """Leave room at the lines' ends, and take the band out of the legend. python-pptx has no call for either."""
    area = chart._chartSpace.plotArea
    area.remove_all("c:layout")
    area.insert(0, parse_xml(_ROOM_FOR_LABELS.format(nsdecls("c"))))
    for i in range(len(picture.band)):
        entry = f'<c:idx val="{len(picture.series) + i}"/><c:delete val="1"/>'
        chart.legend._element.insert(1 + i, parse_xml(f"<c:legendEntry {nsdecls('c')}>{entry}</c:legendEntry>"))


def _lines(chart: Any, picture: LineChart) -> None:
    style(chart.font, 12, SOFT)
    _label_every(chart, picture.label_every(_MOST_YEARS))
    _lay_out(chart, picture)
    axis = chart.value_axis
    axis.major_gridlines.format.line.color.rgb, axis.major_tick_mark = rgb(_GRID), TICKS.NONE
    axis.format.line.fill.background()
    axis.minimum_scale, axis.maximum_scale, axis.major_unit = picture.scale
    axis.tick_labels.number_format = number_format(picture.unit, picture.scale_digits)
    axis.tick_labels.number_format_is_linked = False
    for drawn, series in zip(chart.plots[0].series, (*picture.series, *picture.band), strict=True):
        edge, line = series in picture.band, drawn.format.line
        drawn.smooth, drawn.marker.style = False, XL_MARKER_STYLE.NONE
        line.color.rgb, line.width = rgb(series.colour), Pt(1 if edge else 1.25 if series.dashed else 3)
        if edge or series.dashed:
            line.dash_style = MSO_LINE.SQUARE_DOT if edge else MSO_LINE.DASH
        if series.counted:
            drawn.marker.style, drawn.marker.size = XL_MARKER_STYLE.CIRCLE, 6
            _fill(drawn.marker, series.colour)
            drawn.marker.format.line.color.rgb = rgb(series.colour)
        elif not edge and not series.dashed:
            label = drawn.points[len(series.values) - 1].data_label
            label.position = _SIDES[picture.nudge(series)]
            style(label.font, 13, series.colour, bold=True)
            label._dLbl.find(qn("c:showSerName")).set("val", "0")
