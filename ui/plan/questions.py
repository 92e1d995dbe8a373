"""What would it take? The targets as a committee sets them, the ways to them, and how sure those are."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.compare.target_check import odds
from parity_lab.editing.edits import plan_scenario
from parity_lab.output import points
from parity_lab.planning.answer import (
    arrival_sentences,
    caveat,
    effects,
    money,
    result,
    span_table,
    verdict,
    yearly_table,
)
from parity_lab.planning.chapters import milestones_chart, risks_chart
from parity_lab.planning.edits import targets_ahead, with_plan_adopted, with_plan_compared
from parity_lab.planning.record import planned_targets
from parity_lab.planning.risks import sensitivities
from parity_lab.planning.search import USUAL_TRIALS, SearchResult, Shortfall, find_plan
from parity_lab.planning.targets import further_target, is_past_parity, opening_target, remark_on, suggested
from parity_lab.planning.trials import LeverRange, lever_ranges
from parity_lab.study import (
    AT_ALL,
    AT_SENIOR,
    MAX_TARGETS,
    MAX_WAYS,
    MEASURES,
    Allowance,
    Institution,
    Plan,
    Record,
    SingleTarget,
    Study,
    Target,
    distinct,
    listing,
    lower_first,
    upper_first,
)
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.state import edit, editing, identities
from ui.widgets import turnover_question
from ui.work import working

_UNVALUED = "target-to-suggest"
_CHANCES = (0.5, 2 / 3, 0.75, 0.9, 0.95)


def open_target(study: Study) -> Target:
    """Return the study's targets or, until it has any, a suggestion."""
    if study.target and _UNVALUED not in st.session_state:
        return study.target
    with working("Looking for a target within reach") as sim:
        if unvalued := st.session_state.pop(_UNVALUED, None):
            set_target(suggested(sim, study, *unvalued))
            st.rerun()
        return opening_target(sim, study, view.focus(study))


def set_target(target: Target, done: str = "Changed the target", **changes: Any) -> None:
    edit(done, lambda study: study.replace(target=target.replace(**changes)))


def suggest(target: Target, position: int, single: SingleTarget) -> None:
    """Ask for `single` to be given a value. That takes simulating, so the page does it and not a widget's callback."""
    st.session_state[_UNVALUED] = target.with_single(position, single), position


def ask(study: Study, target: Target) -> None:
    """Draw a row of inputs for each target, with the buttons that add and remove one."""
    baseline, numbers = study.baseline, identities("targets", target.each)
    for position, single in enumerate(target.each):
        with markup.fields(f"target-row-{numbers[position]}"):
            _target_fields(study, target, position, numbers[position])
            if not position:
                _chance_field(target)
            if target.also:
                others = [other for i, other in enumerate(target.each) if i != position]
                removal = (target.with_each(others), "Removed a target")
                st.button(
                    "Remove", f"remove-target-{numbers[position]}", on_click=set_target, args=removal, type="tertiary"
                )
            if position == len(target.also) < MAX_TARGETS - 1:
                addition = (target, position + 1, further_target(target, baseline))
                st.button(
                    "+ Add a target", key=f"add-target-{position}", on_click=suggest, args=addition, type="tertiary"
                )
        if study.target or not is_past_parity(target, baseline):
            markup.remark(remark_on(single, baseline), "answer" if baseline.returns else "small")
    with markup.fields():
        tied = widgets.bound("target-start", study.plan_start(target), lambda new: set_target(target, start_year=new))
        widgets.year("The plan starts in", study, study.first_year, tied, target.last_year, width=160)
        turnover_question(study)


def _target_fields(study: Study, target: Target, position: int, number: int) -> None:
    baseline, single, suffix = study.baseline, target.each[position], f"-{number}" if number else ""

    def change(**changes: Any) -> None:
        edit(
            "Changed the target",
            lambda study: study.replace(target=target.with_single(position, single.replace(**changes))),
        )

    def tied(field: str, shown: Any, store: Callable[[Any], None]) -> Record:
        return widgets.bound(f"target-{field}{suffix}", shown, store)

    def change_measure(measure: str) -> None:
        level = baseline.scopes[view.focus(study)] if single.measure == "pay_gap" else single.level
        suggest(target, position, single.replace(measure=measure, level=level, value=0))

    measures = {name: baseline.groups.fill(measure.label) for name, measure in MEASURES.items()}
    if not baseline.has_pay:
        del measures["pay_gap"]
    chosen = tied("measure", single.measure, change_measure)
    widgets.choose(f"Target {position + 1}" if target.also else "Target", measures, width=280, **chosen)
    if single.measure != "pay_gap" and baseline.has_several_levels:
        scope = single.scope(baseline)
        covered = (single.named_scope(baseline), True) if scope is None else (scope, False)
        where = tied("level", covered, lambda new: change(level=baseline.scopes[new[0]], and_above=new[1]))
        widgets.choose("Where", _levels_on_offer(baseline), width=260, **where)
    measure, scale = single.measured, single.measured.unit.scale
    if seats := single.few_posts(baseline):
        value = tied("people", single.people_of(seats), lambda new: change(value=round(new / seats, 9)))
        st.number_input(f"At least (people, of {seats})", 0, seats, width=170, **value)
    else:
        low, high = (float(limit * scale) for limit in measure.limits)
        value = tied("value", float(round(single.value * scale, 6)), lambda new: change(value=round(new / scale, 8)))
        st.number_input(measure.value_label, low, high, step=measure.step * scale, format="%g", width=170, **value)
    by = tied("year", single.year, lambda new: change(year=new))
    widgets.year("By", study, study.plan_start(target), by, width=115)


def _chance_field(target: Target) -> None:
    chances = {chance: upper_first(odds(chance)) for chance in sorted({target.chance, *_CHANCES})}
    about = "A plan counts if it reaches each target in at least this many of the simulated futures."
    tied = widgets.bound("target-chance", target.chance, lambda new: set_target(target, chance=new))
    widgets.choose("How sure", chances, width=160, help=about, **tied)


def _levels_on_offer(baseline: Institution) -> dict[tuple[int, bool], str]:
    """Return the names of what a target can cover, keyed by a scope and whether the levels above it count too."""
    names = baseline.scope_labels
    offered = {(scope, False): names[scope] for scope in (AT_SENIOR, AT_ALL)}
    for level, name in enumerate(baseline.level_names):
        offered[level, False] = names[level]
        if level not in (0, baseline.first_senior, len(baseline.levels) - 1):
            offered[level, True] = f"{name} and above"
    return offered


def allowances(study: Study, target: Target) -> None:
    """Draw which levers a plan may use, how far and at what cost."""
    ranges = lever_ranges(study, target)
    with st.expander("Levers, limits and costs"):
        card = partial(st.grid(3, min_column_width=250).container, border=True, gap="xsmall", height="stretch")
        for span in ranges:
            with card():
                _lever(study, target, span)
        with card():
            for name in ("at_once", "leaver_cost"):
                change = partial(_set_field, target, name)
                widgets.field(Target.params()[name], f"target-{name}", getattr(target, name), change)
    usable = [lower_first(span.kind.title) for span in ranges if span.usable]
    markup.remark(f"A plan may use {listing(usable) or 'no lever'}.")


def _set_field(target: Target, name: str, value: Any) -> None:
    set_target(target, "Changed the plan's limits or costs", **{name: value})


def _lever(study: Study, target: Target, span: LeverRange) -> None:
    def allow(name: str, value: Any) -> None:
        _set_field(target, "levers", target.allowing(span.name, **{"allowed": span.allowed, name: value}).levers)

    baseline, kind = study.baseline, span.kind
    groups = widgets.plain(baseline.groups)
    ticked = widgets.bound(f"allow-{span.name}", span.allowed, partial(allow, "allowed"))
    st.checkbox(f"**{kind.title}**", help=groups.fill(kind.summary), disabled=not span.bears, **ticked)
    if not span.bears:
        markup.remark("It acts on the meetings, so it cannot move this target.")
    if not (span.bears and span.allowed):
        return
    if param := span.param:
        scale, form = param.scale, "%g%%" if param.kind == "share" else "%g"
        label = f"{kind.size_label or kind.params(groups)[kind.sized_by[0]].label}, up to"
        low, high, step, ceiling = (
            float(round(size * scale, 6))
            for size in (min(param.low, span.ceiling), span.reach.high, param.step, span.ceiling)
        )
        tied = widgets.bound(f"ceiling-{span.name}", ceiling, lambda new: allow("ceiling", round(new / scale, 8)))
        st.slider(label, low, high, step=step, format=form, **tied)
    markup.remark(kind.usual(baseline).hint(baseline))
    cost = target.allowance(span.name).cost
    widgets.field(Allowance.params()["cost"], f"cost-{span.name}", cost, partial(allow, "cost"))


def proposal_shown(study: Study) -> int | None:
    """Return the number of the way that is shown in full, or None for the adopted plan. Downloads follow it."""
    if study.plan and st.query_params.get("question") != "target":
        return None
    return int(view.get("way", [str(number) for number in range(MAX_WAYS)]))


def on_compare(target: Target, institution: Institution) -> dict[str, str]:
    """Return the view in which Compare shows the first target's figure."""
    scope = target.scope(institution)
    level = {"level": str(target.named_scope(institution) if scope is None else scope)}
    return level | {"chart": "pay"} if target.measure == "pay_gap" else level


def milestones(plan: Plan, baseline: Institution) -> None:
    """Draw a chart for each target and, beside them, who comes into the targets' levels."""
    with st.container(key="plan-details"):
        for position, planned in enumerate(planned_targets(plan, baseline)):
            chart = milestones_chart(planned, baseline)
            show_chart(chart, f"milestones-{position + 1}" if position else "milestones", baseline)
        if arrivals := arrival_sentences(plan, baseline):
            markup.section("In people", points(*arrivals), "arrivals")


def people(plan: Plan, baseline: Institution) -> None:
    """Draw the tables of a plan's people: over its whole span, and year by year."""
    if baseline.assumed_staff:
        navigation.link("institution", "Give the number of staff, to see the plan in people →")
    if table := span_table(plan, baseline):
        markup.section(table.caption, [], "plan-heading")
        markup.table(table, table.caption, "numeric")
        with st.expander("Year by year"):
            markup.captioned_table(yearly_table(plan, baseline), "numeric tall people")


def _search(study: Study, target: Target) -> SearchResult:
    """Search, with a progress bar. Any change to the question stops it."""
    with working("Trying mixes of levers", USUAL_TRIALS) as sim:
        return find_plan(sim, study, target)


def target_question(study: Study) -> None:
    with st.container():
        target = open_target(study)
    with markup.block("targets"):
        ask(study, target)
    allowances(study, target)
    if not study.target and is_past_parity(target, study.baseline):
        markup.text(
            "Parity is reached or passed here anyway, so no target is suggested. Set one to look for a plan.", "answer"
        )
        return
    with st.container(key="plan-answer"):
        answer = _search(study, target)
        markup.text(verdict(answer), "answer")
        if not answer.ways:
            with markup.block(horizontal=True):
                _ways_out(target, answer.shortfall)
        markup.remark(caveat(answer, study.assumptions.replicates))
    if answer.options:
        with st.container(key="plan-options"):
            _options(study, target, answer)


def _ways_out(target: Target, short: Shortfall | None) -> None:
    """Offer the nearest targets that can be reached or, where no plan is needed, a harder one."""
    if not short:
        widgets.button("Suggest a harder target", suggest, target, 0, target.each[0])
        return
    for label, nearer in ("Aim for that value", short.closest and short.easier), ("Aim for that year", short.later):
        if nearer:
            widgets.button(label, set_target, target.with_each(nearer))


def _options(study: Study, target: Target, answer: SearchResult) -> None:
    baseline, grid = study.baseline, st.grid(3, min_column_width=260)
    for number, plan in enumerate(answer.options):
        with grid.container(border=True, height="stretch", vertical_alignment="distribute", gap="xsmall"):
            said = points(*map(result, planned_targets(plan, baseline)), *effects(plan, baseline), money(plan, target))
            markup.section(plan.name, said, "way", [lever.describe(baseline) for lever in plan.interventions])
            _buttons(study, target, plan, number, adoptable=bool(answer.ways))
    if answer.ways:
        cautions = distinct(lever.caution for plan in answer.ways for lever in plan.interventions)
        markup.remark(" ".join(["Adopt a plan to give it actions, owners and dates.", *cautions]))
    names = {str(number): plan.name for number, plan in enumerate(answer.options)}
    if len(names) > 1:
        widgets.switch("Show in full", names, **view.choice("way", names))
    shown = answer.options[int(view.get("way", names))]
    milestones(shown, baseline)
    people(shown, baseline)


def _buttons(study: Study, target: Target, plan: Plan, number: int, adoptable: bool) -> None:
    shown = on_compare(target, study.baseline)

    adopt = editing(
        "Adopted a plan",
        with_plan_adopted,
        plan,
        target,
        looking=shown | dict.fromkeys(["question", "way", "scenario"]),
    )
    compare = editing("Added a plan to Compare", with_plan_compared, plan, target, looking=shown)

    with markup.row():
        if adoptable:
            widgets.button("Adopt this plan", adopt, key=f"adopt-{number}", type="primary")
        if plan_scenario(plan, study) and (study.target, study.assumptions.years) == (target, target.last_year):
            navigation.link("compare", "See it in Compare →", **shown)
        else:
            widgets.button("Add to Compare", compare, key=f"add-{number}")


def risks_question(study: Study) -> None:
    """Ask for a plan or a scenario, and draw each target's chance as one assumption at a time is moved."""
    ahead = targets_ahead(study)
    target = study.target or ahead or open_target(study)
    if study.plan and ahead:
        subjects = [("The adopted plan", study.plan.levers_for(study.baseline), ahead)]
    else:
        ways = _search(study, target).options
        shown_first = sorted(enumerate(ways), key=lambda way: way[0] != proposal_shown(study))
        subjects = [(f"Proposed: {way.name}", way.interventions, target) for _, way in shown_first]
    subjects += [(case.name, case.interventions, target) for case in reversed(study.cases)]
    names = {str(position): subject[0] for position, subject in enumerate(subjects)}
    name, levers, target = subjects[int(widgets.choose("For", names, width=480, **view.choice("scenario", names)))]
    with working("Moving each assumption") as sim:
        found = sensitivities(sim, study, levers, target)
    for position, each in enumerate(found):
        show_chart(risks_chart(name, each), f"risks-{position + 1}", study.baseline)
        markup.text(" ".join(each.remarks), "note")
    navigation.link("method", "See the plausible range of each assumption →")
