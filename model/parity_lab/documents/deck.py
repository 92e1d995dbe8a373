"""The slides: a title, and one for each chapter of the document."""

import io
import math
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from os.path import commonprefix
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Inches

from parity_lab.diagnosis.parts.chapters import breakdown_slides, crossed_slides
from parity_lab.documents.assumptions import limit_points
from parity_lab.documents.contents import CREDIT, SIMULATION, Contents, OnScreen, contents, meetings_belong_in_slides
from parity_lab.output import slide_text as text
from parity_lab.output.outline import Chapter, TextTable
from parity_lab.output.palette import ACCENT, INK
from parity_lab.output.slide_charts import LONGEST_LABEL, add_chart
from parity_lab.output.slide_text import WHITE, Box
from parity_lab.output.text import office_text
from parity_lab.planning.chapters import no_plan_yet
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Study

_SLIDE = Box(0, 0, 7.5 * 16 / 9, 7.5)
_LEFT, _WIDTH = 0.6, 12.13
_TOPIC, _TITLE = Box(_LEFT, 0.4, _WIDTH, 0.3), Box(_LEFT, 0.7, _WIDTH, 1.0)
_BODY, _FOOT = Box(_LEFT, 1.85, _WIDTH, 5.0), Box(_LEFT, 7.0, _WIDTH, 0.3)
_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_SHORT = 30  # characters: a name or a date, which is repeated as it is
_ROW_HEIGHT = 0.29  # inches


def slides(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    """Return the study's slides as a PowerPoint file."""
    said = contents(sim, study, screen, screen.wants_meetings or meetings_belong_in_slides(study))
    deck = _Deck(said)
    deck.cover(screen.link)
    parts = breakdown_slides(said.breakdown) if said.breakdown else []
    parts += crossed_slides(said.crossing) if said.crossing else []
    story = [
        said.today,
        said.losses,
        *parts,
        said.outlook,
        said.options,
        *(said.planned.chapters or [no_plan_yet(study)]),
    ]
    for chapter in filter(None, story):
        deck.chapter(chapter)
    deck.assumptions(said.assumptions_of_story)
    if said.appendix:
        deck.chapter(said.appendix)
    output = io.BytesIO()
    deck.file.save(output)
    return output.getvalue()


def _without_repeats(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Return the rows with "As above" in place of the opening sentences that the cell above has too."""

    def said_once(cell: str, above: str) -> str:
        shared = commonprefix([f"{cell} ", f"{above} "]).rpartition(". ")[0]  # noqa: RUF071  # these are no paths
        return cell.replace(shared, "As above", 1) if len(shared) > _SHORT else cell

    return [*rows[:1], *(list(map(said_once, row, before)) for before, row in pairwise(rows))]


def _blank_file() -> Any:
    """Return python-pptx's 4:3 template as an empty 16:9 presentation, with only the layout that is used."""
    file: Any = Presentation()
    stretch = Inches(_SLIDE.width) / file.slide_width
    file.slide_width, file.slide_height = _SLIDE.lengths[2:]
    file.element.sldSz.set("type", "screen16x9")
    properties = file.part.package.part_related_by(RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    properties.blob = properties.blob.replace(b"(4:3)", b"(16:9)")
    layouts = list(file.slide_layouts)
    for layout in layouts:
        if layout is not layouts[_TITLE_ONLY]:
            file.slide_layouts.remove(layout)
    for shape in file.slide_master.placeholders:
        shape.left, shape.width = round(shape.left * stretch), round(shape.width * stretch)
    theme = file.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme.blob = theme.blob.replace(b'"Calibri"', b'"Arial"')  # which has the same widths wherever it is opened
    return file


class _Deck:
    def __init__(self, said: Contents) -> None:
        self.said, self.file = said, _blank_file()
        self.safe = partial(office_text, names=said.names)
        about = self.file.core_properties
        about.title, about.author, about.last_modified_by = self.safe(said.title), "Parity Lab", ""
        about.comments = SIMULATION
        about.created = about.modified = datetime.now(UTC)

    def _slide(self, title: str, box: Box, largest: int, colour: str) -> Any:
        slide = self.file.slides.add_slide(self.file.slide_layouts[0])
        shape = slide.shapes.title
        shape.left, shape.top, shape.width, shape.height = box.lengths
        frame = shape.text_frame
        frame.text, frame.vertical_anchor = self.safe(title), MSO_ANCHOR.TOP
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        size = next((s for s in range(largest, 12, -1) if text.height_of(title, box.width, s, 0.56) <= box.height), 12)
        frame.paragraphs[0].alignment = PP_ALIGN.LEFT
        text.style(frame.paragraphs[0].runs[0].font, size, colour, bold=True)
        return slide

    def cover(self, link: str | None) -> None:
        said = self.said
        slide = self._slide(said.title, Box(0.9, 1.5, 11.5, 1.5), 46, WHITE)
        slide.shapes.title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = text.rgb(ACCENT)
        size = 24 if len(said.lead) < 220 else 18
        text.label(slide, Box(0.9, 3.25, 11.0, 1.8), self.safe(said.lead), size, WHITE)
        text.label(slide, Box(0.9, 5.5, 11.5, 1.1), " ".join([SIMULATION, *said.privacy]), 14, WHITE)
        text.label(slide, Box(0.9, 6.7, 11.5, 0.3), said.stamp, 12, WHITE)
        self._notes(slide, [CREDIT, *([f"This study in Parity Lab: {link}"] if link else [])])

    def _start(self, chapter: Chapter, title: Box = _TITLE) -> Any:
        slide = self._slide(chapter.headline, title, 22, INK)
        text.label(slide, _TOPIC, chapter.topic, 14, ACCENT, bold=True)
        altered = ["Figures altered for privacy"] if self.said.privacy else []
        foot = [str(len(self.file.slides)), self.said.title, "A Parity Lab simulation, not a forecast"]
        text.label(slide, _FOOT, self.safe("  ·  ".join(foot + altered)), 10)
        in_full = [name for name in chapter.picture.labels if len(name) > LONGEST_LABEL] if chapter.picture else []
        rows = [": ".join(str(row[0]).split("\n")) for row in chapter.table.rows] if chapter.table else []
        self._notes(
            slide, [*map(str, chapter.points), *rows, *([f"Names in full: {'; '.join(in_full)}."] if in_full else [])]
        )
        return slide

    def _notes(self, slide: Any, lines: list[str]) -> None:
        slide.notes_slide.notes_text_frame.text = self.safe("\n".join(lines))

    def _points(self, slide: Any, box: Box, chapter: Chapter, largest: int = 17) -> None:
        if chapter.points:
            text.paragraphs(slide, box, [(self.safe(p.words), self.safe(p.heading)) for p in chapter.points], largest)

    def _table(self, slide: Any, box: Box, table: TextTable, first: float) -> None:
        others = len(table.header) - 1
        rows = [[self.safe(str(cell)) for cell in row] for row in table.rows]
        widths = [first, *[(box.width - first) / others] * others]
        text.table(slide, box, [self.safe(name) for name in table.header], rows, widths)

    def chapter(self, chapter: Chapter) -> None:
        if not chapter.table or chapter.picture:
            self._picture(chapter)
        elif chapter.table.prose_widths:
            self._prose(chapter, chapter.table)
        else:
            self._numbers(chapter, chapter.table)

    def _picture(self, chapter: Chapter) -> None:
        """Add a chart, with the chapter's table or its points beside it."""
        slide, width = self._start(chapter), 4.1 if chapter.table else 7.2
        beside = _BODY._replace(left=_LEFT + width + 0.4, width=_WIDTH - width - 0.4) if chapter.picture else _BODY
        if chapter.picture:
            about = self.safe(chapter.picture.about)
            above = text.height_of(about, width, 13) + 0.03
            text.label(slide, _BODY._replace(width=width, height=above), about, 13, bold=True)
            add_chart(slide, Box(_LEFT, _BODY.top + above, width, _BODY.height - above), chapter.picture, self.safe)
        if not chapter.table:
            self._points(slide, beside, chapter)
            return
        self._table(
            slide,
            beside._replace(height=4.6),
            chapter.table,
            beside.width - (3.8 if len(chapter.table.header) < 4 else 4.7),
        )
        remarks = " ".join([f"{chapter.table.caption}.", *(point.words for point in chapter.points)])
        text.label(slide, beside._replace(top=6.55, height=0.35), self.safe(remarks), 10)

    def _numbers(self, chapter: Chapter, table: TextTable) -> None:
        """Add a table of figures under the chapter's points, on as many slides as its rows need."""
        said = " ".join(map(str, chapter.points))
        top = 1.6 + (text.height_of(said, _WIDTH, 14) + 0.15 if said else 0)
        most = int((6.5 - top) / _ROW_HEIGHT) - 2
        each = math.ceil(len(table.rows) / math.ceil(len(table.rows) / most))
        for start in range(0, len(table.rows), each):
            slide, rows = self._start(chapter, _TITLE._replace(height=0.75)), table.rows[start : start + each]
            text.label(slide, Box(_LEFT, 1.6, _WIDTH, top - 1.6), self.safe(said), 14, INK)
            self._table(slide, Box(_LEFT, top, _WIDTH, 6.5 - top), table._replace(rows=rows), 3.0)
            text.label(slide, Box(_LEFT, 6.58, _WIDTH, 0.35), self.safe(f"{table.caption}."), 11)

    def _prose(self, chapter: Chapter, table: TextTable) -> None:
        """Add a table of text, whole, on as many slides as its rows need."""
        box, widths = Box(_LEFT, 1.3, _WIDTH, 5.3), [_WIDTH * w / sum(table.prose_widths) for w in table.prose_widths]
        rows = [[self.safe(str(cell)) for cell in row] for row in table.rows]
        for shortened in text.pages(table.header, _without_repeats(rows), widths, box.height):
            page, rows = rows[: len(shortened)], rows[len(shortened) :]
            slide = self._start(chapter, _TITLE._replace(height=0.5))
            text.table(slide, box, table.header, _without_repeats(page), widths, prose=True)
            text.label(slide, Box(_LEFT, 6.68, _WIDTH, 0.3), " ".join(map(str, chapter.points)), 11)

    def assumptions(self, chapter: Chapter) -> None:
        slide = self._start(chapter)
        columns = {"What it rests on": Box(_LEFT, 1.85, 7.2, 5.05), "What it leaves out": Box(8.2, 1.85, 4.53, 5.05)}
        for heading, box in columns.items():
            text.label(slide, box._replace(top=1.45, height=0.3), heading, 15, ACCENT, bold=True)
        rests, leaves = columns.values()
        self._points(slide, rests, chapter, largest=14)
        text.paragraphs(slide, leaves, limit_points(self.said.meetings), 14)
