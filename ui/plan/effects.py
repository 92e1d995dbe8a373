"""Plan's other questions: which lever does the work, how two combine, and how sure the finding is."""

import math

import streamlit as st

from parity_lab.analysis.outcomes import Outcome, headlines
from parity_lab.analysis.plan import attribution, sensitivity
from parity_lab.analysis.plan.search import searchable
from parity_lab.reports.charts.plan import heat_map, tornado_chart, waterfall
from parity_lab.reports.palette import look
from parity_lab.running import limits
from parity_lab.study.study import Study
from parity_lab.study.words import listing
from ui import markup, navigation, widgets
from ui.charts import show_chart
from ui.work import working

_NOBODY = "There is no figure for this outcome, as that group has nobody in it."


def _outcome(study: Study) -> Outcome:
    outcomes = headlines(study.baseline)
    labels = {i: outcome.label(study.baseline) for i, outcome in enumerate(outcomes)}
    return outcomes[int(widgets.choose("Outcome", labels, key=f"outcome-{len(labels)}", width=380))]


def _subject(study: Study) -> tuple[int, Outcome] | None:
    """The case and the outcome to look at."""
    names = {i: case.name for i, case in enumerate(study.cases) if case.interventions}
    if not names:
        markup.text("This needs a scenario with at least one lever switched on.", "note")
        navigation.link("compare", "Set one up in Compare →")
        return None
    with st.container(horizontal=True, gap="medium"):
        key = f"subject-{hash(tuple(names.items()))}"
        return widgets.choose("Scenario", names, index=len(names) - 1, key=key, width=270), _outcome(study)


def split_question(study: Study) -> None:
    if not (subject := _subject(study)):
        return
    case, outcome = subject
    scenario = study.cases[case]
    size = limits.meetings(attribution.split_study(study, scenario, outcome), 2 ** len(attribution.levers_of(scenario)))
    with working("Trying every mix of levers", size) as sim:
        found = attribution.split(sim, study, scenario, outcome)
    if math.isnan(found.baseline):
        markup.text(_NOBODY, "note")
        return
    for one, other, extra in found.pairs:
        both, gap = f"{one} and {other.lower()}", outcome.show_change(extra.mean)
        if extra.mean * found.whole.mean > 0:
            markup.text(f"{both} need each other: together they do more than apart, by {gap[1:]}.", "answer")
        else:
            markup.text(f"{both} overlap: together they do less than the sum of each alone, by {gap[1:]}.", "answer")
    if len(found.parts) > 1 and not found.pairs:
        markup.text("These levers work more or less independently: their effects simply add up.", "answer")
    show_chart(waterfall(study, scenario.name, look(case), outcome, found), "split")
    _headcount_note(study, outcome)


def _headcount_note(study: Study, outcome: Outcome) -> None:
    if not outcome.needs_meetings and study.assumptions.exit_threshold is None:
        markup.text(
            "While the exit threshold is off, nothing that happens in meetings affects headcounts. Choose comments or "
            "costs as the outcome to see what objection and the rules of meetings do.",
            "note",
        )


def map_question(study: Study) -> None:
    labels = {key: lever.title for key, (lever, _) in searchable(study).items()}
    with st.container(horizontal=True, gap="medium"):
        across = widgets.choose("Across", labels, key="map-across", width=230)
        others = {key: label for key, label in reversed(labels.items()) if key != across}
        up = widgets.choose("Up", others, key=f"map-up-{across}", width=230)
        outcome = _outcome(study)
    size = limits.meetings(attribution.map_study(study, outcome), attribution.MAP_STEPS**2)
    with working("Filling in the map", size) as sim:
        found = attribution.lever_map(sim, study, outcome, across, up)
    show_chart(heat_map(study, outcome, found), "map")
    _headcount_note(study, outcome)


def tornado_question(study: Study) -> None:
    if not (subject := _subject(study)):
        return
    case, outcome = subject
    sized, versions = sensitivity.tornado_study(study, outcome)
    with working("Moving each assumption", limits.meetings(sized, 2 * versions, versions)) as sim:
        found = sensitivity.tornado(sim, study, study.cases[case], outcome)
    if math.isnan(found.centre.mean):
        markup.text(_NOBODY, "note")
        return
    markup.text(_tornado_words(found), "answer")
    show_chart(tornado_chart(study, study.cases[case].name, look(case), outcome, found), "tornado")
    _headcount_note(study, outcome)
    navigation.link("method", "See the plausible range of each assumption →")


def _tornado_words(found: sensitivity.Tornado) -> str:
    def named(direction: int) -> str:
        return listing([f"“{label}”" for label in found.with_direction(direction)])

    if not found.centre.direction:
        return "As the study stands, the difference is within the noise, so there is no finding to reverse."
    if reversing := named(-found.centre.direction):
        return f"The finding can be reversed by {reversing}. That is what is worth measuring first."
    if erasing := named(0):
        return f"No single assumption reverses the finding, but {erasing} can bring it within the noise."
    return f"No single assumption reverses the finding. “{found.swings[0].label}” moves it most."
