"""What the site shows and offers to download, for a notebook or the command line."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import plotly.graph_objects as go
import polars as pl

from parity_lab.baselines.descriptions import captioned, document_name
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.leads import Comparison
from parity_lab.documents.outline import OnScreen, outline
from parity_lab.engine.metrics import METRICS
from parity_lab.output.brief import brief, charts_page
from parity_lab.output.tables import csv_file, to_csv
from parity_lab.output.to_plotly import image
from parity_lab.output.workbook import workbook
from parity_lab.running import limits
from parity_lab.running.pool import Progress
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import for_command, for_download, results_table
from parity_lab.running.whole_study import own_simulator, run_study
from parity_lab.saving import check_writable, save
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import usual_scope
from parity_lab.study.study import Study
from parity_lab.study.words import PEOPLE

_MOST_ROWS = 50_000  # in a workbook's results: about two seconds of writing


def figures(sim: Simulator, study: Study, scope: int | None = None) -> dict[str, go.Figure]:
    """Return each chart that has something to show, by its name in an address."""
    scope = usual_scope(study.baseline) if scope is None else scope
    shown = [name for name, kind in CHARTS.items() if kind.possible(study) and kind.worthwhile(study)]
    charts = {name: CHARTS[name].build(Comparison(study, sim.run_all(study), scope, sim=sim)) for name in shown}
    return {name: go.Figure(image(captioned(chart, study.baseline)).to_dict()) for name, chart in charts.items()}


Maker = Callable[[Simulator, Study, OnScreen], str | bytes]
"""Makes a file's content."""


class Output(NamedTuple):
    """One kind of file that a study's results can be saved as."""

    what: str
    make: Maker | None
    """None for the table, which needs no runs in memory and so takes a study of any size."""
    rule_sets: int = 1
    """How many times over it runs the study."""
    button: str = ""
    """Its label in the site's Share menu, if it is a document that is offered there."""


def _slides(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    from parity_lab.output.slides import slides  # python-pptx is slow to import

    return slides(outline(sim, study, screen, for_a_room=True))


def _brief(sim: Simulator, study: Study, screen: OnScreen) -> str:
    return brief(outline(sim, study, screen, checked=True))


def _workbook(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    """Return the workbook. Its results are the downloaded CSV's, with fewer years if the study is long."""
    said, table = outline(sim, study, screen), results_table(study, sim.run_all(study))
    if (every := math.ceil(table.height / _MOST_ROWS)) > 1:
        table = table.filter((pl.col("year") % every == 0) | (pl.col("year") == study.assumptions.years))
        thinned = f"Results lists one year in {every}, as the study is long. The CSV has them all."
        said = said._replace(notices=[*said.notices, thinned])
    formats = {
        name: "0.0%" if metric.unit.suffix == "%" else "#,##0.0" if metric.unit == PEOPLE else "0.000"
        for name, metric in METRICS.items()
    }
    return workbook(said, for_download(table, study), [formats[name] for name in table["metric"]])


def _charts_page(sim: Simulator, study: Study, screen: OnScreen) -> str:
    return charts_page(document_name(study.baseline), figures(sim, study, screen.scope).values())


def _charts_json(sim: Simulator, study: Study, screen: OnScreen) -> str:
    drawn = figures(sim, study, screen.scope)
    return json.dumps({name: json.loads(figure.to_json()) for name, figure in drawn.items()})


OUTPUTS = {
    ".csv": Output("the table", None),
    ".pptx": Output("the slides", _slides, button="Slides (PowerPoint)"),
    ".html": Output("the brief", _brief, len(RULE_NAMES), "Brief to print (HTML)"),
    ".xlsx": Output("the workbook", _workbook, button="Workbook (Excel)"),
    ".charts.html": Output("the charts", _charts_page),
    ".json": Output("the charts as Plotly JSON", _charts_json),
}
CHOICES = ", ".join(f"{suffix} ({output.what})" for suffix, output in OUTPUTS.items())


def output_for(path: str | os.PathLike[str]) -> Output:
    """Return the kind of file that the path's suffix asks for."""
    name = Path(path).name
    if not (fitting := [suffix for suffix in OUTPUTS if name.lower().endswith(suffix)]):
        raise StudyError(f'The name "{name}" does not end in a known suffix. Allowed: {CHOICES}.')
    return OUTPUTS[max(fitting, key=len)]


def write_results(
    study: Study, path: str | os.PathLike[str], *, jobs: int = 1, progress: Progress | None = None
) -> None:
    """Run a study and save its results as the kind of file that the path's suffix names.

    Args:
        study: A study from `read_study` or `fit`.
        path: The file to save. It ends in .csv (the results table), .pptx (slides), .html (a brief to print),
            .xlsx (a workbook), .charts.html (the charts on one page) or .json (the charts as Plotly JSON).
            An older file is replaced only once the new one is complete.
        jobs: The most cores to use. It does not change the results.
        progress: A function that is called with the number of meetings simulated since its last call.

    Returns:
        None.

    Raises:
        StudyError: The suffix is unknown, or the study is too large for that kind of file.
        OSError: The file cannot be saved. A read-only file or a missing folder is refused before the run.
        TypeError: `study` is not a study.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
        >>> write_results(study, "results.csv")
    """
    output = output_for(path)
    check_writable(path)
    if output.make is None:
        save(path, csv_file(to_csv(for_command(run_study(study, jobs=jobs, progress=progress), study))))
    else:
        with _simulator(study, jobs, progress) as sim:
            save(path, output.make(sim, study, OnScreen()))


def chart_study(
    study: Study, *, level: str | None = None, jobs: int = 1, progress: Progress | None = None
) -> dict[str, go.Figure]:
    """Run a study and draw the charts of the app's Compare page.

    Args:
        study: A study from `read_study` or `fit`.
        level: The level in focus: a name from the results table's `level` column, such as "Senior" or "All".
            By default, the one that Compare opens with.
        jobs: The most cores to use. It does not change the results.
        progress: A function that is called with the number of meetings simulated since its last call.

    Returns:
        Plotly figures by name, such as "levels" and "share". Those on pay, promotion, leavers and levers are
        included only where they have something to show.

    Raises:
        StudyError: There is no such level, or the study is too large to draw.
        TypeError: `study` is not a study.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
        >>> figure = chart_study(study, level="Senior")["share"]
    """
    limits.check(study, limits.REPORTS)
    scope = None if level is None else _scope(study, level)
    with _simulator(study, jobs, progress) as sim:
        return figures(sim, study, scope)


@contextmanager
def _simulator(study: Study, jobs: int, progress: Progress | None) -> Iterator[Simulator]:
    limits.check(study, limits.REPORTS)
    with own_simulator(study, jobs, progress) as sim:
        yield sim


def _scope(study: Study, level: str) -> int:
    names = study.baseline.scopes
    if level not in names:
        raise StudyError(f'There is no level "{level}". Allowed: {", ".join(names)}.')
    index = names.index(level)
    return index if index < len(study.baseline.levels) else index - len(names)
