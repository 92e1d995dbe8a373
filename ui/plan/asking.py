"""The question as a committee asks it: up to three targets, each with a year, and how sure to be."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.compare.target_check import odds
from parity_lab.planning.search_space import LeverRange, lever_ranges
from parity_lab.planning.suggested_target import further_target, opening_target, remark_on, suggested
from parity_lab.running import limits
from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution, scope_names
from parity_lab.study.study import Study
from parity_lab.study.target import MAX_TARGETS, MEASURES, Allowance, SingleTarget, Target
from parity_lab.study.words import listing, lower_first, upper_first
from ui import markup, view, widgets
from ui.state import edit, identities, turn_on
from ui.widgets import turnover_question
from ui.work import working

_UNVALUED = "target-to-suggest"
_YEARS_ON_OFFER = 50
_CHANCES = (0.5, 2 / 3, 0.75, 0.9, 0.95)


def open_target(study: Study) -> Target:
    """Return the study's targets or, until it has any, a suggestion."""
    looking = partial(working, "Looking for a target within reach", limits.meetings(study, 2))
    if unvalued := st.session_state.pop(_UNVALUED, None):
        with looking() as sim:
            set_target(suggested(sim, study, *unvalued))
        st.rerun()
    if study.target:
        return study.target
    with looking() as sim:
        return opening_target(sim, study, view.focus(study))


def set_target(target: Target, done: str = "Changed the target", **changes: Any) -> None:
    edit(lambda study: study.replace(target=target.replace(**changes)), done)


def suggest(target: Target, position: int, single: SingleTarget) -> None:
    """Ask for `single` to be given a value. That takes simulating, so the page does it and not a widget's callback."""
    st.session_state[_UNVALUED] = target.with_single(position, single), position


def ask(study: Study, target: Target) -> None:
    """Draw a row of inputs for each target, with the buttons that add and remove one."""
    baseline, numbers = study.baseline, identities("targets", target.each)
    for position, single in enumerate(target.each):
        with st.container(
            horizontal=True, vertical_alignment="bottom", gap="xsmall", key=f"target-row-{numbers[position]}"
        ):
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
        if remark := remark_on(single, baseline):
            markup.text(remark, "small")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        first = study.plan_start(target)
        years = {first, *range(study.first_year, target.last_year + 1)}
        tied = widgets.bound("target-start", first, lambda new: set_target(target, start_year=new))
        _year_field("The plan starts in", baseline, years, width=160, **tied)
        turnover_question(study)


def _target_fields(study: Study, target: Target, position: int, number: int) -> None:
    baseline, single, suffix = study.baseline, target.each[position], f"-{number}" if number else ""

    def change(**changes: Any) -> None:
        edit(
            lambda study: study.replace(target=target.with_single(position, single.replace(**changes))),
            "Changed the target",
        )

    def tied(field: str, shown: Any, store: Callable[[Any], None]) -> dict[str, Any]:
        return widgets.bound(f"target-{field}{suffix}", shown, store)

    def change_measure(measure: str) -> None:
        level = baseline.scopes[view.focus(study)] if single.measure == "pay_gap" else single.level
        suggest(target, position, single.replace(measure=measure, level=level, value=0))

    measures = {name: baseline.groups.fill(measure.label) for name, measure in MEASURES.items()}
    if not baseline.has_pay:
        del measures["pay_gap"]
    chosen = tied("measure", single.measure, change_measure)
    widgets.choose(f"Target {position + 1}" if target.also else "Target", measures, width=280, **chosen)
    if single.measure != "pay_gap" and len(baseline.levels) > 1:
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
    years = range(study.plan_start(target), study.age + _YEARS_ON_OFFER + 1)
    _year_field(
        "By", baseline, {single.year, *years}, width=115, **tied("year", single.year, lambda new: change(year=new))
    )


def _year_field(label: str, baseline: Institution, years: set[int], **widget: Any) -> None:
    widgets.choose(label, {year: baseline.when(year) for year in sorted(years)}, **widget)


def _chance_field(target: Target) -> None:
    chances = {chance: upper_first(odds(chance)) for chance in sorted({target.chance, *_CHANCES})}
    about = "A plan counts if it reaches each target in at least this many of the simulated futures."
    tied = widgets.bound("target-chance", target.chance, lambda new: set_target(target, chance=new))
    widgets.choose("How sure", chances, width=160, help=about, **tied)


def _levels_on_offer(baseline: Institution) -> dict[tuple[int, bool], str]:
    """Return the names of what a target can cover, keyed by a scope and whether the levels above it count too."""
    names = scope_names(baseline)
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
    markup.text(f"A plan may use {listing(usable) or 'no lever'}.", "small")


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
        markup.text("It acts on the meetings, so it cannot move this target.", "small")
    if not (span.bears and span.allowed):
        return
    if param := span.param:
        scale, form = (100, "%g%%") if param.kind == "share" else (1, "%g")
        label = f"{kind.size_label or kind.params(groups)[kind.sized_by[0]].label}, up to"
        low, high, step, ceiling = (
            float(round(size * scale, 6))
            for size in (min(param.low, span.ceiling), span.reach.high, param.step, span.ceiling)
        )
        tied = widgets.bound(f"ceiling-{span.name}", ceiling, lambda new: allow("ceiling", round(new / scale, 8)))
        st.slider(label, low, high, step=step, format=form, **tied)
    for lever in kind.forms(baseline):
        if lever.unmet(study.assumptions):
            about = "It turns the network on, for the baseline too."
            st.button("Let it choose the best connected", on_click=turn_on, args=(lever,), help=about, size="small")
    if hint := kind.usual(baseline).hint(baseline):
        markup.text(hint, "small")
    cost = target.allowance(span.name).cost
    widgets.field(Allowance.params()["cost"], f"cost-{span.name}", cost, partial(allow, "cost"))
