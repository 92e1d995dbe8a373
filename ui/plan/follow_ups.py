"""Plan's follow-up questions: how sure is this, and which lever does the work?"""

import math
from collections.abc import Sequence

import streamlit as st

from parity_lab.compare.attribution import levers_of, split
from parity_lab.compare.leads import NO_FIGURE
from parity_lab.compare.outcomes import headlines
from parity_lab.compare.target_check import needs_meetings
from parity_lab.planning.charts import risks_chart, split_chart
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.risks import sensitivities, variations
from parity_lab.running import limits
from parity_lab.study.study import Study
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.plan.asking import open_target
from ui.plan.options import proposal_shown, search
from ui.work import study_results, working


def risks_question(study: Study) -> None:
    """Ask for a plan or a scenario, and draw each target's chance as one assumption at a time is moved."""
    ahead = targets_ahead(study)
    target = study.target or ahead or open_target(study)
    if study.plan and ahead:
        subjects = [("The adopted plan", study.plan.levers_for(study.baseline), ahead)]
    else:
        ways = search(study, target).options
        shown_first = sorted(enumerate(ways), key=lambda way: way[0] != proposal_shown(study))
        subjects = [(f"Proposed: {way.name}", way.interventions, target) for _, way in shown_first]
    subjects += [(case.name, case.interventions, target) for case in reversed(study.cases)]
    name, levers, target = subjects[_choose("For", "scenario", [subject[0] for subject in subjects])]
    varied = variations(study.assuming(years=target.last_year), needs_meetings(target))
    with working("Moving each assumption", sum(limits.meetings(each.study, 2) for each in varied)) as sim:
        found = sensitivities(sim, study, levers, target)
    for position, each in enumerate(found):
        show_chart(risks_chart(name, each), f"risks-{position + 1}", study.baseline)
        markup.text(" ".join(each.remarks), "note")
    navigation.link("method", "See the plausible range of each assumption →")


def split_question(study: Study) -> None:
    """Ask for a scenario, the newest first, and an outcome, and draw each lever's part in it."""
    baseline, scenarios = study.baseline, [case for case in reversed(study.scenarios) if case.interventions]
    if not scenarios:
        markup.text("This needs a scenario with at least one lever switched on.", "note")
        navigation.link("compare", "Set one up in Compare →")
        return
    outcomes = headlines(baseline, view.focus(study))
    with st.container(horizontal=True, gap="xsmall"):
        scenario = scenarios[_choose("Scenario", "scenario", [case.name for case in scenarios])]
        outcome = outcomes[_choose("Outcome", "outcome", [each.label(baseline) for each in outcomes])]
    if outcome.is_unmeasured(baseline):
        outcome = outcome.as_shown(baseline, study_results(study.replace(scenarios=()))[0])
    with working("Trying every mix of levers", limits.meetings(study, 2 ** len(levers_of(scenario)))) as sim:
        found = split(sim, study, scenario, outcome)
    if math.isnan(sum(found.shown.values())):
        markup.text(NO_FIGURE, "note")
        return
    show_chart(split_chart(study, scenario.name, found), "split", baseline)
    if not limits.holds_meetings(study, outcome.needs_meetings):
        markup.text(
            "Meetings do not affect headcounts in this study. Choose comments to see what objecting does.", "small"
        )


def _choose(label: str, name: str, choices: Sequence[str]) -> int:
    """Draw a list whose choice is kept in the address as `name`, and return the position that is chosen."""
    options = {str(position): choice for position, choice in enumerate(choices)}
    return int(widgets.choose(label, options, width=480, **view.choice(name, options)))
