"""Plan's follow-up questions, which are about the scenarios that are open in Compare."""

import math

import streamlit as st

from parity_lab.analysis.comparison.differences import Outcome, headlines
from parity_lab.analysis.plan import attribution
from parity_lab.reports.charts.plan_effects import waterfall
from parity_lab.reports.palette import look
from parity_lab.reports.sentences.leads import NO_FIGURE
from parity_lab.reports.sentences.plan_effects import (
    interactions,
)
from parity_lab.running import limits
from parity_lab.study.study import Study
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.work import study_results, working


def _choose(label: str, name: str, options: dict[str, str], width: int) -> str:
    return str(widgets.choose(label, options, width=width, **view.choice(name, options)))


def _outcome(study: Study) -> Outcome:
    outcomes = headlines(study.baseline, view.focus(study))
    labels = {str(i): outcome.label(study.baseline) for i, outcome in enumerate(outcomes)}
    outcome = outcomes[int(_choose("Outcome", "outcome", labels, 520))]
    if not outcome.is_unmeasured(study.baseline):
        return outcome
    (baseline,) = study_results(study.replace(scenarios=()))
    return outcome.as_shown(study.baseline, baseline)


def _subject(study: Study) -> tuple[int, Outcome] | None:
    """Ask for a case and an outcome, and return them. The newest scenario comes first."""
    names = {str(i): case.name for i, case in reversed(list(enumerate(study.cases))) if case.interventions}
    if not names:
        markup.text("This needs a scenario with at least one lever switched on.", "note")
        navigation.link("compare", "Set one up in Compare →")
        return None
    with st.container(horizontal=True, gap="xsmall"):
        return int(_choose("Scenario", "scenario", names, 420)), _outcome(study)


def _headcount_note(study: Study, outcome: Outcome) -> None:
    if not limits.holds_meetings(study, outcome.needs_meetings):
        markup.text(
            "In this study nothing that happens in meetings affects headcounts. Choose comments or strain as the "
            "outcome to see what objecting does.",
            "small",
        )


def split_question(study: Study) -> None:
    if not (subject := _subject(study)):
        return
    case, outcome = subject
    scenario = study.cases[case]
    with working(
        "Trying every mix of levers", limits.meetings(study, 2 ** len(attribution.levers_of(scenario)))
    ) as sim:
        found = attribution.split(sim, study, scenario, outcome)
    if any(math.isnan(figure) for figure in (found.whole, *(part.mean for part in found.parts.values()))):
        markup.text(NO_FIGURE, "note")
        return
    show_chart(waterfall(study, scenario.name, look(case), found), "split", study.baseline)
    if together := "\n".join(interactions(found)):
        markup.text(together, "note")
    _headcount_note(study, outcome)
