"""A column for each scenario: its name, two figures, its chart and its levers."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.baselines.presets import is_real
from parity_lab.compare.findings import headline
from parity_lab.compare.outcomes import Outcome
from parity_lab.compare.target_check import checks_of, times
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs
from parity_lab.study.institution import posts
from parity_lab.study.study import Study
from parity_lab.study.words import upper_first
from ui import markup
from ui.compare.baseline import about_baseline
from ui.compare.levers import levers
from ui.compare.scenarios import ScenarioColumn, scenario_menu


class Places(NamedTuple):
    whole: DeltaGenerator
    head: DeltaGenerator


def lay_out(study: Study) -> list[Places]:
    """Create an empty column for each case, and return the containers to fill in."""
    places = []
    with st.container(key=f"columns-of-{len(study.cases)}", gap="xsmall"):
        for case in range(len(study.cases)):
            whole = st.container(key=f"column-{case}", gap="xxsmall")
            places.append(Places(whole, whole.container(key=f"results-{case}", gap=None)))
    return places


def controls(column: DeltaGenerator, study: Study, case: int, scope: int, full: bool) -> None:
    with column:
        if not case:
            about_baseline(study, scope, full)
            return
        scenario = ScenarioColumn(case - 1, len(study.scenarios))
        if full:
            scenario_menu(scenario)
        levers(scenario, study.baseline, full)


def head(
    study: Study,
    case: int,
    scope: int,
    results: Sequence[Runs],
) -> str:
    """Return a column's heading as HTML: its name and two figures. One that is still being simulated is left open."""
    runs, baseline, institution = results[case], results[0], study.baseline
    real, heard = is_real(institution), f"biased comments {institution.groups.one()} hears"
    labels = {
        Outcome(SHARE, scope): f"{institution.groups.people()} in {posts(institution, scope)}",
        Outcome(RECEIVED, scope): heard if real else f"{heard} in 100 meetings",
    }
    figures = []
    for outcome, label in labels.items():
        figure: dict[str, object] = {"label": label, "found": None}
        figure |= {"unmeasured": outcome.is_unmeasured(institution)}
        if outcome.metric in runs and outcome.metric in baseline:
            found = headline(outcome.as_shown(institution, baseline), runs, baseline if case else None)
            figure |= {"found": found, "today": outcome.show(outcome.mean(runs, 0))}
        figures.append(figure)
    return markup.render(
        "column_head",
        name=study.cases[case].name,
        case=case,
        figures=figures,
        names=[one.name for one in study.cases],
        now=institution.now,
        targets=_targets(study, runs),
    )


def _targets(study: Study, runs: Runs) -> list[tuple[bool, str]]:
    """Return, for each of the study's targets, whether this scenario passes and its chance in words."""
    checks = checks_of(study.target, study.baseline) if study.target else []
    found = []
    for number, check in enumerate(checks, 1):
        name = f"target {number}" if len(checks) > 1 else "the target"
        reaches = f"Target {number}:" if len(checks) > 1 else "Reaches the target"
        if check.metric not in runs:
            found.append((False, f"{upper_first(name)}: being simulated"))
        elif (chance := check.chance(runs)) is None:
            found.append((False, f"{upper_first(name)} is for {check.when}"))
        else:
            found.append((check.enough(chance), f"{reaches} {times(chance)}"))
    return found
