"""Plan's follow-up questions: how sure is this, and which lever does the work?"""

import math
from typing import NamedTuple

import streamlit as st

from parity_lab.compare.leads import NO_FIGURE
from parity_lab.compare.outcomes import Outcome, headlines
from parity_lab.compare.target_check import needs_meetings
from parity_lab.editing.edits import plan_scenario
from parity_lab.output.chart import look
from parity_lab.planning import attribution
from parity_lab.planning.charts import sensitivity_chart, waterfall
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.risks import most_at_risk, sensitivities, variations
from parity_lab.planning.search import USUAL_TRIALS, find_plan
from parity_lab.planning.sentences.follow_ups import interactions, main_risk, other_risks
from parity_lab.running import limits
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.plan.asking import open_target
from ui.plan.options import proposal_shown
from ui.work import study_results, working


class RiskSubject(NamedTuple):
    name: str
    levers: tuple[Lever, ...]
    target: Target


def risks_question(study: Study) -> None:
    subjects = _subjects(study)
    with st.container(horizontal=True, gap="xsmall"):
        names = {key: subject.name for key, subject in subjects.items()}
        name, levers, target = subjects[_choose("For", "scenario", names, 480)]
        second_choice = st.empty()
    varied = variations(study.assuming(years=target.last_year), needs_meetings(target))
    with working("Moving each assumption", sum(limits.meetings(each.study, 2) for each in varied)) as sim:
        found = sensitivities(sim, study, levers, target)
    shown = most_at_risk(found)
    if len(found) > 1:
        by_key = {str(i): each for i, each in sorted(enumerate(found), key=lambda item: item[1] is not shown)}
        targets = {key: each.check.short for key, each in by_key.items()}
        with second_choice:
            shown = by_key[_choose("Target", "which", targets, 380)]
    markup.text(" ".join([main_risk(shown), *other_risks(shown)]), "answer")
    if shown.swings:
        show_chart(sensitivity_chart(name, shown, study), "tornado", study.baseline)
    navigation.link("method", "See the plausible range of each assumption →")


def _subjects(study: Study) -> dict[str, RiskSubject]:
    """Return what can be asked about: the adopted plan or else the ways that were found, then Compare's cases."""
    subjects, ahead = {}, targets_ahead(study)
    target = study.target or ahead or open_target(study)
    if study.plan and ahead:
        subjects["plan"] = RiskSubject("The adopted plan", study.plan.levers_for(study.baseline), ahead)
    else:
        with working("Trying mixes of levers", limits.meetings(study, USUAL_TRIALS)) as sim:
            ways = list(enumerate(find_plan(sim, study, target).options))
        ways.sort(key=lambda item: (not plan_scenario(item[1], study), item[0] != proposal_shown(study)))
        subjects |= {f"way-{i}": RiskSubject(f"Proposed: {way.name}", way.interventions, target) for i, way in ways}
    for position, case in reversed(list(enumerate(study.cases))):
        subjects[str(position)] = RiskSubject(case.name, case.interventions, target)
    return subjects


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


def split_question(study: Study) -> None:
    """Ask for a scenario, the newest first, and an outcome, and draw each lever's part in it."""
    names = {str(i): case.name for i, case in reversed(list(enumerate(study.cases))) if case.interventions}
    if not names:
        markup.text("This needs a scenario with at least one lever switched on.", "note")
        navigation.link("compare", "Set one up in Compare →")
        return
    with st.container(horizontal=True, gap="xsmall"):
        case, outcome = int(_choose("Scenario", "scenario", names, 420)), _outcome(study)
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
    if not limits.holds_meetings(study, outcome.needs_meetings):
        markup.text(
            "In this study nothing that happens in meetings affects headcounts. Choose comments or strain as the "
            "outcome to see what objecting does.",
            "small",
        )
