"""Choosing Compare's chart."""

from parity_lab.compare.charts.kinds import CHARTS
from parity_lab.study.study import Study
from ui import view, widgets
from ui.view import chosen_chart


def view_picker(study: Study) -> None:
    chosen = chosen_chart(study)
    offered = {
        n: kind for n, kind in CHARTS.items() if n == chosen or (kind.possible(study) and kind.worthwhile(study))
    }
    first = {kind.view: name for name, kind in reversed(offered.items())}
    tied = widgets.bound("view-tab", CHARTS[chosen].view, lambda tab: view.put("chart", first[tab]))
    widgets.switch("View", {kind.view: kind.view for kind in offered.values()}, label_visibility="collapsed", **tied)
    alike = {name: kind.label for name, kind in offered.items() if kind.view == CHARTS[chosen].view}
    if len(alike) > 1:
        widgets.choose("Figure", alike, label_visibility="collapsed", width=195, **view.choice("chart", alike))
