"""How sure is this? The chance of reaching the target as each assumption moves."""

from typing import NamedTuple

import streamlit as st

from parity_lab.analysis.plan.search import USUAL_TRIALS, find_plan
from parity_lab.analysis.plan.sensitivity import most_at_risk, sensitivities
from parity_lab.analysis.plan.target_check import needs_meetings
from parity_lab.analysis.plan.variations import variations
from parity_lab.editing.adopting import targets_ahead
from parity_lab.editing.plan_scenario import plan_scenario
from parity_lab.reports.charts.plan_risks import sensitivity_chart
from parity_lab.reports.sentences.plan_risks import in_words, main_risk, other_risks
from parity_lab.running import limits
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.plan.asking import open_target
from ui.plan.shown import proposal_shown
from ui.work import working


class RiskSubject(NamedTuple):
    name: str
    levers: tuple[Lever, ...]
    target: Target


def risks_question(study: Study) -> None:
    subjects = _subjects(study)
    with st.container(horizontal=True, gap="xsmall"):
        names = {key: subject.name for key, subject in subjects.items()}
        name, levers, target = subjects[widgets.choose("For", names, width=480, **view.choice("scenario", names))]
        second_choice = st.empty()
    varied = variations(study.assuming(years=target.last_year), needs_meetings(target))
    with working("Moving each assumption", sum(limits.meetings(each.study, 2) for each in varied)) as sim:
        found = [in_words(each) for each in sensitivities(sim, study, levers, target)]
    shown = most_at_risk(found)
    if len(found) > 1:
        by_key = {str(i): each for i, each in sorted(enumerate(found), key=lambda item: item[1] is not shown)}
        targets = {key: each.check.short for key, each in by_key.items()}
        with second_choice:
            shown = by_key[widgets.choose("Target", targets, width=380, **view.choice("which", targets))]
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
