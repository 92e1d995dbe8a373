"""The diagnosis and the plan search as tables, for use from Python."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from parity_lab.diagnosis.leaks import flow_tests
from parity_lab.planning.search import find_plan
from parity_lab.planning.suggested_target import opening_target
from parity_lab.running import limits
from parity_lab.running.whole_study import own_simulator
from parity_lab.study.errors import explained
from parity_lab.study.study import Study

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
    limits.check(study, limits.COMMAND_LINE)
    baseline = study.baseline
    below = [baseline.benchmark, *(level.share for level in baseline.levels[:-1])]
    rows: list[tuple[Any, ...]] = [
        ("headcount", level.name, *level.people, level.share, even, None, None, None)
        for level, even in zip(baseline.levels, below, strict=True)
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
    limits.check(study, limits.COMMAND_LINE)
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
