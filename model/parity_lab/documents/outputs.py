"""What the site shows and offers to download, for a notebook or the command line."""

import json
import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import plotly.graph_objects as go
import polars as pl
from polars import col

from parity_lab.baselines.descriptions import captioned, document_name
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import comparison
from parity_lab.diagnosis.leaks import flow_tests
from parity_lab.documents.outline import OnScreen, outline
from parity_lab.engine.results import METRICS
from parity_lab.output import CSV_ENCODING, to_csv
from parity_lab.output.html import brief, charts_page
from parity_lab.output.to_plotly import image
from parity_lab.output.workbook import workbook
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target
from parity_lab.running import limits
from parity_lab.running.pool import Progress
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import downloaded_table, own_simulator, printed_table
from parity_lab.saving import check_writable, save
from parity_lab.study import PEOPLE, RULE_NAMES, Study, StudyError, explained

_MOST_ROWS = 50_000  # in a workbook's results: about two seconds of writing


def figures(sim: Simulator, study: Study, scope: int | None = None) -> dict[str, go.Figure]:
    """Return each chart that has something to show, by its name in an address."""
    shown = comparison(sim, study, scope)
    return {
        name: go.Figure(image(captioned(kind.build(shown), study.baseline)).to_dict())
        for name, kind in CHARTS.items()
        if kind.possible(study) and kind.worthwhile(study)
    }


Maker = Callable[[Simulator, Study, OnScreen], str | bytes]
"""Makes a file's content."""


class Output(NamedTuple):
    """One kind of file that a study's results can be saved as."""

    what: str
    make: Maker
    rule_sets: int = 1
    """How many times over it runs the study."""
    button: str = ""
    """Its label in the site's Share menu, if it is a document that is offered there."""


def _results(sim: Simulator, study: Study, _: OnScreen) -> bytes:
    return to_csv(downloaded_table(sim, study)).encode(CSV_ENCODING)


def _slides(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    from parity_lab.output.slides import slides  # python-pptx is slow to import

    return slides(outline(sim, study, screen, for_a_room=True))


def _brief(sim: Simulator, study: Study, screen: OnScreen) -> str:
    return brief(outline(sim, study, screen, checked=True))


def _workbook(sim: Simulator, study: Study, screen: OnScreen) -> bytes:
    """Return the workbook. Its results are the downloaded CSV's, with fewer years if the study is long."""
    said, table = outline(sim, study, screen), downloaded_table(sim, study)
    if (every := math.ceil(table.height / _MOST_ROWS)) > 1:
        table = table.filter((col.year % every == 0) | (col.year == study.assumptions.years))
        thinned = f"Results lists one year in {every}, as the study is long. The CSV has them all."
        said = said._replace(notices=[*said.notices, thinned])
    formats = {
        name: "0.0%" if metric.unit.suffix == "%" else "#,##0.0" if metric.unit == PEOPLE else "0.000"
        for name, metric in METRICS.items()
    }
    return workbook(said, table, [formats[name] for name in table["metric"]])


def _charts_page(sim: Simulator, study: Study, screen: OnScreen) -> str:
    return charts_page(document_name(study.baseline), figures(sim, study, screen.scope).values())


def _charts_json(sim: Simulator, study: Study, screen: OnScreen) -> str:
    drawn = figures(sim, study, screen.scope)
    return json.dumps({name: json.loads(figure.to_json()) for name, figure in drawn.items()})


OUTPUTS = {
    ".pptx": Output("the slides", _slides, button="Slides (PowerPoint)"),
    ".html": Output("the brief", _brief, len(RULE_NAMES), "Brief to print (HTML)"),
    ".xlsx": Output("the workbook", _workbook, button="Workbook (Excel)"),
    ".csv": Output("the results", _results, button="Results (CSV)"),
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
    if output.make is _results:  # as the command prints it, which needs no runs in memory and so takes any study
        save(path, printed_table(study, jobs, progress).encode(CSV_ENCODING))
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
    with _simulator(study, jobs, progress) as sim:
        if level not in (None, *study.baseline.scopes):
            raise StudyError(f'There is no level "{level}". Allowed: {", ".join(study.baseline.scopes)}.')
        return figures(sim, study, study.baseline.scope_named(level) if level else None)


@contextmanager
def _simulator(study: Study, jobs: int, progress: Progress | None) -> Iterator[Simulator]:
    limits.check(study, limits.REPORTS)
    with own_simulator(study, jobs, progress) as sim:
        yield sim


_DIAGNOSIS = {
    **dict.fromkeys(("figure", "level"), pl.String),
    **dict.fromkeys(("followed", "others"), pl.Int64),
    **dict.fromkeys(("share", "even_share", "lost_a_year", "p"), pl.Float64),
    "finding": pl.String,
}
_PLANS = {
    "way": pl.String,
    "reaches": pl.Boolean,
    **dict.fromkeys(("target", "chance", "chance_unaided"), pl.Float64),
    "lever": pl.String,
    "size": pl.Float64,
    "intervention": pl.String,
}


def diagnose(study: Study) -> pl.DataFrame:
    """Return where a study's baseline loses the followed group, as *Your institution* shows it.

    Args:
        study: A study from `read_study` or `fit`.

    Returns:
        A Polars DataFrame with a row for each level's "headcount", and for its "hires", "promotions" and "leavers"
        over the recent years where the history has them. The columns are `figure`, `level`, the counts `followed` and
        `others`, the followed group's `share`, and the `even_share` that it would have if nothing held it back. Flows
        also have the people `lost_a_year`, the corrected `p`-value of a loss, and a `finding`: "against" or "for" the
        group, "even", or "few" for too few to tell. They are tested for "Senior" and "All" levels together too.

    Raises:
        StudyError: The study is too large.
        TypeError: `study` is not a study.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "tech_company"}})
        >>> losses = diagnose(study).filter(finding="against")
    """
    limits.check(study)
    baseline = study.baseline
    shares = [baseline.benchmark, *baseline.shares]
    rows: list[tuple[Any, ...]] = [
        ("headcount", level.name, *((None, None) if baseline.returns else level.people), share, even, None, None, None)
        for level, (even, share) in zip(baseline.levels, pairwise(shares), strict=True)
    ]
    rows += [
        (test.kind, baseline.scopes[test.scope], *test.counts, test.share, test.even, test.lost, test.p, test.result)
        for test in flow_tests(baseline)
    ]
    return pl.DataFrame(rows, _DIAGNOSIS, orient="row").fill_nan(None)


def plan(study: Study, target: Mapping[str, Any] | None = None, *, jobs: int = 1) -> pl.DataFrame:
    """Search for mixes of levers that reach a target, as Plan does.

    Args:
        study: A study from `read_study` or `fit`.
        target: A study file's `target`, such as `{"level": "Senior", "value": 0.3, "year": 10}`. By default the
            study's own or, if it has none, the one that Plan would suggest.
        jobs: The most cores to use. It does not change the results.

    Returns:
        A Polars DataFrame with a row for each lever of up to three ways, the cheapest first. The columns are the
        `way`, whether it `reaches` the targets, the first `target`'s value with its `chance` and `chance_unaided`, the
        `lever`'s type and `size`, and the whole `intervention` as JSON for a scenario. If no way reaches the targets,
        it has the closest. Where no lever is needed or none can help, there is one row, with no lever.

    Raises:
        StudyError: The target does not suit the study, or the search is too large.
        TypeError: `study` is not a study.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "tech_company"}})
        >>> ways = plan(study, {"level": "Senior", "value": 0.25, "year": 10})
    """
    limits.check(study)
    if target is not None:
        with explained():
            study = study.replace(target=target)
    with own_simulator(study, jobs) as sim:
        wanted = study.target or opening_target(sim, study)
        found = find_plan(sim, study, wanted)
    reaches, unaided = found.shortfall is None, found.no_change.chance
    rows = [
        (way.name, reaches, wanted.value, way.course.chance, unaided, lever.type, lever.size, lever.model_dump_json())
        for way in found.options
        for lever in way.interventions
    ]
    no_change = ("No change", reaches, wanted.value, unaided, unaided, None, None, None)
    return pl.DataFrame(rows or [no_change], _PLANS, orient="row")
