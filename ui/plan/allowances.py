"""Which levers a plan may use, how far each may go, and what they cost."""

from functools import partial
from typing import Any

import streamlit as st

from parity_lab.analysis.plan.search_space import LeverRange, lever_ranges, size_param
from parity_lab.reports.sentences.plan_terms import allowed
from parity_lab.study.study import Study
from parity_lab.study.target import Allowance, Target
from ui import markup, widgets
from ui.plan.asking import set_target
from ui.state import turn_on


def allowances(study: Study, target: Target) -> None:
    ranges = lever_ranges(study, target)
    with st.expander("Levers, limits and costs"):
        _limits(study, target, ranges)
    markup.text(allowed(ranges), "small")


def _limits(study: Study, target: Target, ranges: list[LeverRange]) -> None:
    grid = st.grid(3, min_column_width=250)
    for span in ranges:
        with grid.container(border=True, gap="xsmall", height="stretch"):
            _lever(study, target, span)
    with grid.container(border=True, gap="xsmall", height="stretch"):
        params = Target.params()
        for name in ("at_once", "leaver_cost"):
            change = partial(_set_field, target, name)
            widgets.field(params[name], f"target-{name}", getattr(target, name), change)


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
    if param := size_param(kind):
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
