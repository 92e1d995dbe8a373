"""The question as a committee asks it: a target, a year, how sure to be, and how far each lever may go."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.analysis.plan.search_space import LeverRange, lever_ranges, size_param
from parity_lab.analysis.plan.suggested_target import opening_target, suggested
from parity_lab.analysis.plan.target_check import CHANCES, TargetCheck
from parity_lab.reports.sentences import plan as words
from parity_lab.reports.sentences.chances import odds
from parity_lab.running import limits
from parity_lab.study.institution import Institution
from parity_lab.study.measures import MEASURES
from parity_lab.study.scopes import scope_names
from parity_lab.study.study import Study
from parity_lab.study.target import Allowance, Target
from parity_lab.study.words import upper_first
from ui import markup, view, widgets
from ui.state import edit
from ui.work import working

_UNVALUED = "target-to-suggest"
_YEARS_ON_OFFER = 50


def open_target(study: Study) -> Target:
    """The study's target or, until it has one, a suggestion."""
    if unvalued := st.session_state.pop(_UNVALUED, None):
        with working("Looking for a target within reach", limits.meetings(study, 2)) as sim:
            set_target(suggested(sim, study, unvalued))
        st.rerun()
    if study.target:
        return study.target
    with working("Looking for a target within reach", limits.meetings(study, 2)) as sim:
        return opening_target(sim, study, view.focus(study))


def set_target(target: Target, done: str = "Changed the target", **changes: Any) -> None:
    edit(lambda study: study.replace(target=target.replace(**changes)), done)


def suggest(target: Target, **changes: Any) -> None:
    """A suggestion takes simulating, so the page makes it and not a widget's callback."""
    st.session_state[_UNVALUED] = target.replace(**changes, value=0)


def ask(study: Study, target: Target) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="target"):
        _target_fields(study.baseline, target, view.focus(study))
    found = lever_ranges(study, target)
    with st.expander("Levers, limits and costs"):
        _limits(study.baseline, target, found)
    markup.text(words.allowed(found), "small")


def _target_fields(baseline: Institution, target: Target, focus: int) -> None:
    def tied(field: str, shown: Any, stored: Callable[[Any], Any] = lambda new: new) -> dict[str, Any]:
        return widgets.bound(f"target-{field}", shown, lambda new: set_target(target, **{field: stored(new)}))

    check = TargetCheck(target, baseline)
    measures = {
        key: baseline.groups.fill(measure.label)
        for key, measure in MEASURES.items()
        if key != "pay_gap" or baseline.has_pay
    }
    level = baseline.scopes[focus] if target.measure == "pay_gap" else target.level
    other = widgets.bound("target-measure", target.measure, lambda new: suggest(target, measure=new, level=level))
    widgets.choose("Target", measures, width=300, **other)
    if target.measure != "pay_gap" and len(baseline.levels) > 1:
        where = tied("level", check.outcome.scope, baseline.scopes.__getitem__)
        widgets.choose("Where", scope_names(baseline), width=260, **where)
    scale = check.measure.unit.scale
    low, high = (float(limit * scale) for limit in check.measure.limits)
    value = tied("value", float(round(target.value * scale, 6)), lambda new: round(new / scale, 8))
    st.number_input(
        check.measure.value_label, low, high, step=check.measure.step * scale, format="%g", width=170, **value
    )
    years = {year: baseline.when(year) for year in sorted({target.year, *range(1, _YEARS_ON_OFFER + 1)})}
    widgets.choose("By", years, width=115, **tied("year", target.year))
    chances = {chance: upper_first(odds(chance)) for chance in sorted({target.chance, *CHANCES})}
    about = "A plan counts if it reaches the target in at least this many of the simulated futures."
    widgets.choose("How sure", chances, width=170, help=about, **tied("chance", target.chance))


def _limits(baseline: Institution, target: Target, found: list[LeverRange]) -> None:
    grid = st.grid(3, min_column_width=250)
    for room in found:
        with grid.container(border=True, gap="xsmall", height="stretch"):
            _lever(baseline, target, room)
    with grid.container(border=True, gap="xsmall", height="stretch"):
        params = Target.params()
        for name in ("at_once", "leaver_cost"):
            change = partial(_set_field, target, name)
            widgets.field(params[name], f"target-{name}", getattr(target, name), change)


def _set_field(target: Target, name: str, value: Any) -> None:
    set_target(target, "Changed the plan's limits or costs", **{name: value})


def _lever(baseline: Institution, target: Target, room: LeverRange) -> None:
    def allow(name: str, value: Any) -> None:
        _set_field(target, "levers", target.allowing(room.name, **{name: value}).levers)

    groups, kind = widgets.plain(baseline.groups), room.kind
    allowed = widgets.bound(f"allow-{room.name}", room.allowed, partial(allow, "allowed"))
    st.checkbox(f"**{kind.title}**", help=groups.fill(kind.summary), disabled=not room.bears, **allowed)
    if not room.bears:
        markup.text("It acts on the meetings, so it cannot move this target.", "small")
    if not (room.bears and room.allowed):
        return
    if param := size_param(kind):
        scale, form = (100, "%g%%") if param.kind == "share" else (1, "%g")
        label = f"{kind.size_label or kind.params(groups)[kind.sized_by[0]].label}, up to"
        low, high, step, ceiling = (
            float(round(size * scale, 6))
            for size in (min(param.low, room.ceiling), room.reach.high, param.step, room.ceiling)
        )
        tied = widgets.bound(f"ceiling-{room.name}", ceiling, lambda new: allow("ceiling", round(new / scale, 8)))
        st.slider(label, low, high, step=step, format=form, **tied)
    if hint := kind.usual(baseline).hint(baseline):
        markup.text(hint, "small")
    cost = target.allowance(room.name).cost
    widgets.field(Allowance.params()["cost"], f"cost-{room.name}", cost, partial(allow, "cost"))
