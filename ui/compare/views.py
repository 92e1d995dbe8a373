"""Choosing Compare's chart."""

from parity_lab.loading.presets import organisation_of
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.study.study import Study
from ui import view, widgets


def chosen_chart(study: Study) -> str:
    """Return the chart that the address names. By default a real organisation shows its history and projection."""
    first = ["share"] if organisation_of(study.baseline) else []
    return view.get("chart", [*first, *(name for name, kind in CHARTS.items() if kind.possible(study))])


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
