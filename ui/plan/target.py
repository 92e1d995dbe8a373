"""Plan's first question: what would it take?"""

import streamlit as st

from parity_lab.analysis.outcomes import scope_names
from parity_lab.analysis.plan import search
from parity_lab.analysis.plan.search import Answer, Outlook, Plan, Target
from parity_lab.reports.charts.plan import paths_chart
from parity_lab.reports.tables import records
from parity_lab.running import limits
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.study import MAX_SCENARIOS, Study
from parity_lab.study.words import listing, percent
from ui import markup, navigation, widgets
from ui.charts import show_chart
from ui.state import add_scenario
from ui.work import working

_KINDS = {"share": "More women", "ratio": "Fewer comments at women"}


def opening_target(study: Study) -> Target:
    """About ten points more women in senior levels, by the horizon."""
    senior = study.baseline.ladder[study.baseline.first_senior :]
    today = sum(rung.people[0] for rung in senior) / sum(rung.seats for rung in senior)
    place = next(iter(scope_names(study.baseline)))
    return Target("share", place, min(100, 5 * round(today * 20) + 10) / 100, study.assumptions.years)


def target_question(study: Study) -> None:
    target = _ask(study)
    with working("Searching", limits.meetings(search.search_study(study, target), search.TRIALS)) as sim:
        plan = search.find_plan(sim, study, target)
    with st.container():
        _show_plan(study, target, plan)

    st.header("When do your scenarios get there?", anchor=False)
    with working("Looking ahead", limits.meetings(search.outlook_study(study, target), 2 * len(study.cases))) as sim:
        outlooks = search.outlooks(sim, study, target)
    show_chart(paths_chart(study, target, outlooks), "paths")
    rows = [[o.name, _when(o), _lasting(o)] for o in outlooks]
    markup.table(records(["Scenario", "Gets there", "Does the gain last?"], rows), "Each scenario", "prose")


def _ask(study: Study) -> Target:
    usual, places = opening_target(study), scope_names(study.baseline)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind = widgets.switch("Target", _KINDS, default="share", key="target-kind")
        place = widgets.choose("Where", places, key=f"target-place-{len(places)}", width=270)
        if kind == "share":
            start = round(usual.value * 100)
            value = st.number_input("At least (%)", 1, 100, start, key="target-share", width=150) / 100
        else:
            value = st.number_input("At most, times a man's", 0.5, 50.0, 2.0, 0.5, "%g", "target-ratio", width=170)
        last = int(Assumptions.params()["years"].high)
        year = st.number_input("By year", 1, last, usual.year, key="target-year", width=150)
    return Target(kind, place, value, year)


def _show_plan(study: Study, target: Target, plan: Plan) -> None:
    goal = f"{target.words(study.baseline)} by year {target.year}"
    if plan.closest:
        later = f"Even in {max(search.LOOK_AHEAD, target.year)} years it does not get there."
        if plan.earliest is not None:
            later = f"It gets there in year {plan.earliest} at the earliest."
            later = later if plan.earliest > target.year else "That is too close to the target to call."
        closest = target.show(plan.closest.result)
        markup.text(f"No setting of the levers reliably gives {goal}. The closest gives {closest}. {later}", "answer")
    elif not plan.answers[0].interventions:
        markup.text(f"The baseline already gives {goal}, with no intervention.", "answer")
    else:
        weak = f" Not enough alone: {listing([name.lower() for name in plan.too_weak])}." * bool(plan.too_weak)
        markup.text(f"Each of these gives {goal}, and no lever in it can be eased.{weak}", "answer")

    shown = [answer for answer in (*plan.answers, plan.closest) if answer and answer.interventions]
    full = len(study.scenarios) == MAX_SCENARIOS
    grid = st.grid(3, min_column_width=260)
    for i, answer in enumerate(shown):
        with grid.container(border=True, height="stretch", vertical_alignment="distribute"):
            markup.show(
                "answer",
                changes=[lever.describe(study.baseline) for lever in answer.interventions],
                verdict=_verdict(target, answer, plan),
            )
            if any(scenario.interventions == answer.interventions for scenario in study.scenarios):
                navigation.link("compare", "Added. See it in Compare →")
            else:
                new = (f"{'Closest to' if plan.closest else 'Way to'} the target", answer.interventions)
                st.button("Add to Compare", f"add-{i}", on_click=add_scenario, args=new, disabled=full, size="small")
    if shown:
        room = " Compare is full: remove a scenario there to add another." * full
        markup.text(f"Each was checked on {search.CONFIRM_RUNS} fresh runs. {EqualityPolicy.caution}{room}", "small")


def _verdict(target: Target, answer: Answer, plan: Plan) -> str:
    doubt = " Borderline: on fresh runs the average fell just short." * (not answer.confirmed and not plan.closest)
    return f"{target.show(answer.result)} on average. {percent(answer.share_of_runs)} of runs meet the target.{doubt}"


def _when(outlook: Outlook) -> str:
    if outlook.first_year is None:
        return f"Not within {len(outlook.runs.figures['share']) - 1} years"
    return f"In year {outlook.first_year}" if outlook.first_year else "Already"


def _lasting(outlook: Outlook) -> str:
    if outlook.ends is None:
        return "–"
    if outlook.kept is None:
        return f"It shows no clear gain by year {outlook.ends}."
    left = f"{percent(max(0, outlook.kept))} of the gain is left" if outlook.kept <= 1 else "the gain is larger still"
    return (
        f"If it ends after year {outlook.ends}, {left} {search.AFTERWARDS} years later, and the target is "
        f"{'met' if outlook.still_met else 'not met'}."
    )
