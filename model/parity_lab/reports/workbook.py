"""The Excel workbook: a summary, the results and the assumptions."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl
import xlsxwriter

from parity_lab.analysis.findings import findings
from parity_lab.analysis.notes import notes
from parity_lab.engine.runs import Runs
from parity_lab.running.table import results_table
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.study import Study, changed_assumptions
from parity_lab.version import MODEL_VERSION

_MOST_ROWS = 50_000  # about two seconds of writing


class Heading(tuple[str, ...]):
    """A row in bold."""


Row = Sequence[Any]


def workbook(study: Study, results: Sequence[Runs], link: str | None) -> bytes:
    output, table = io.BytesIO(), results_table(study, results)
    every = math.ceil(table.height / _MOST_ROWS)
    table = table.filter((pl.col("year") % every == 0) | (pl.col("year") == study.assumptions.years))
    thinned = [[], [f"Results lists one year in {every}, as the study is long. The CSV has them all."]] * (every > 1)
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        _sheet(book, "Summary", [*_summary(study, results, link), *thinned], [28, 44, 12, 12, 12, 20, 18])
        sheet = _sheet(book, "Results", [Heading(table.columns), *table.rows()], [28, 7, 24, 32, 9, 12, 12, 12])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.height, table.width - 1)
        _sheet(book, "Assumptions", _assumptions(study), [44, 34, 16, 16, 16, 20, 20])
    return output.getvalue()


def _sheet(book: Any, name: str, rows: Iterable[Row], widths: Sequence[int]) -> Any:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            # The general write() would turn some text into formulas and links.
            if isinstance(value, str):
                sheet.write_string(i, j, value, bold if isinstance(row, Heading) else None)
            elif value is not None and not math.isnan(value):
                sheet.write_number(i, j, round(value, 6))
    return sheet


def _summary(study: Study, results: Sequence[Runs], link: str | None) -> Iterator[Row]:
    found = findings(study, results)
    yield Heading([f"{study.baseline.name}, in year {study.assumptions.years}"])
    yield [f"Parity Lab, model version {MODEL_VERSION}. A model for exploring ideas, not a forecast."]
    yield ["Link", link or "None was made."]
    for finding in found:
        yield []
        yield Heading([finding.name, "; ".join(finding.changes)])
        yield [None, finding.sentence]
    yield from ([", ".join(names), note] for note, names in notes(study, results).items())
    yield []
    yield Heading(["Scenario", "Figure", "Mean", "Low (10%)", "High (90%)", "Change from baseline", "Beyond the noise"])
    for finding in found:
        for item in finding.headlines:
            change = [item.change.mean, "yes" if item.change.direction else "no"] if item.change else []
            yield [finding.name, item.outcome.label(study.baseline), item.mean, item.low, item.high, *change]


def _assumptions(study: Study) -> Iterator[Row]:
    changed = changed_assumptions(study)
    yield Heading(["Assumption", "Value", "Unit", "Changed", "Basis", "Source"])
    for name, param in Assumptions.params().items():
        value = getattr(study.assumptions, name)
        shown = value if type(value) in (int, float) else param.show(value)
        yield [param.label, shown, param.unit, "yes" * (name in changed), param.evidence, param.source]
    yield []
    yield Heading(["Level", *(param.label for param in Level.params().values())])
    yield from (
        [level.name, *(param.show(getattr(level, name)) for name, param in Level.params().items())]
        for level in study.baseline.levels
    )
