"""The Excel workbook: a summary, the diagnosis, the plan, its actions, the results and the assumptions."""

import io
import math

import polars as pl

from parity_lab.baselines.rate_origins import rates_by_level
from parity_lab.compare.chapters import all_figures
from parity_lab.compare.findings import findings
from parity_lab.diagnosis.chapters import flows, headcounts
from parity_lab.diagnosis.parts.chapters import breakdown_chapter, crossed_chapter
from parity_lab.documents.assumptions import assumption_table, limit_points
from parity_lab.documents.contents import CREDIT, SIMULATION, Contents, OnScreen, contents
from parity_lab.engine.metrics import METRICS
from parity_lab.output.outline import Chapter, Point, TextTable, points
from parity_lab.output.sheet import SheetWriter
from parity_lab.output.text import new_workbook
from parity_lab.planning.chapters import milestone_tables, yearly_people_table
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import for_download, results_table
from parity_lab.study.study import Study
from parity_lab.study.words import PEOPLE

_MOST_ROWS = 50_000  # about two seconds of writing


def workbook(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    """Return the study's workbook as an Excel file."""
    said, output = contents(sim, study, screen), io.BytesIO()
    table = results_table(study, said.results)
    every = math.ceil(table.height / _MOST_ROWS)
    with new_workbook(output) as book:

        def sheet(name: str, *widths: int) -> SheetWriter:
            return SheetWriter(book, name, widths, said.names)

        _summary(sheet("Summary", 34, 62, 11, 11, 11, 14, 18), said, screen.link, every)
        _diagnosis(sheet("Diagnosis", 44, 16, 16, 18, 14, 24), said)
        if said.breakdown:
            name = "Peers" if said.breakdown.partition.of_peers else "Parts"
            _chapter(sheet(name, 38, 10, 18, 18, 10, 52, 14, 14, 14), breakdown_chapter(said.breakdown))
        if said.crossing:
            widths = [14] * (len(said.crossing.levels) + 2)
            _chapter(sheet("Crossed groups", 38, *widths), crossed_chapter(said.crossing, every_level=True))
        if said.planned.targets:
            longest = max(map(len, study.baseline.level_names))
            _plan(sheet("Plan", max(longest + 2, 30), max(longest + 2, 16), *[14] * 9), said)
        if (actions := said.planned.actions) and actions.table:
            _chapter(sheet("Actions", *(2 * width for width in actions.table.prose_widths)), actions)
        kept = table.filter((pl.col("year") % every == 0) | (pl.col("year") == study.assumptions.years))
        _results(sheet("Results", 28, 8, 24, 32, 16, 12, 12, 12, 16, 12), kept, study)
        _assumptions(sheet("Assumptions", 44, 36, 16, 30, 14, 52), said)
    return output.getvalue()


def _summary(sheet: SheetWriter, said: Contents, link: str | None, every: int) -> None:
    found = findings(said.study, said.results, said.scope)
    sheet.title(said.title)
    sheet.say([Point("", said.lead), *points(f"{SIMULATION} {said.stamp}.", *said.privacy)])
    sheet.chapter(said.outlook)
    if said.scenarios:
        sheet.heading("The scenarios in Compare" if said.planned.plan else said.scenarios.topic)
        sheet.say([Point(f"{'; '.join(f.changes)}. {f.sentence}", f.name) for f in found])
    sheet.table(all_figures(said.study, found, said.disputes))
    if said.scenarios:
        sheet.say(said.scenarios.points)
    if every > 1:
        sheet.say(points(f"Results lists one year in {every}, as the study is long. The CSV has them all."))
    sheet.link(link)


def _diagnosis(sheet: SheetWriter, said: Contents) -> None:
    sheet.chapter(said.today)
    sheet.table(headcounts(said.study.baseline))
    if said.losses:
        sheet.chapter(said.losses)
    if moved := flows(said.study.baseline):
        sheet.table(moved)


def _chapter(sheet: SheetWriter, chapter: Chapter) -> None:
    sheet.chapter(chapter)
    if chapter.table:
        sheet.table(chapter.table)


def _plan(sheet: SheetWriter, said: Contents) -> None:
    planned = said.planned
    for chapter in filter(None, (planned.options, *planned.targets, planned.progress, planned.people, planned.risks)):
        _chapter(sheet, chapter)
    if planned.plan:
        sheet.heading("The plan, year by year")
        for table in milestone_tables(planned.plan, said.study.baseline):
            sheet.table(table)
        sheet.table(yearly_people_table(planned.plan, said.study.baseline))


def _results(sheet: SheetWriter, table: pl.DataFrame, study: Study) -> None:
    """Write the results sheet: the downloaded CSV's columns and figures."""
    formats = {
        name: "0.0%" if metric.unit.suffix == "%" else "#,##0.0" if metric.unit == PEOPLE else "0.000"
        for name, metric in METRICS.items()
    }
    sheet.data(for_download(table, study), [formats[name] for name in table["metric"]])


def _assumptions(sheet: SheetWriter, said: Contents) -> None:
    sheet.chapter(said.assumptions)
    rates = rates_by_level(said.study.baseline)
    sheet.table(TextTable(rates.caption, rates.header, rates.rows))
    sheet.table(assumption_table(said.study))
    sheet.heading("What it leaves out")
    sheet.say([*limit_points(), Point(CREDIT)])
