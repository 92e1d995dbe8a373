"""The view in a study file. While a study is open its view is in the address, so that looking is never an edit."""

from parity_lab.study.saved_view import SavedView
from parity_lab.study.scopes import scope_names, usual_scope
from parity_lab.study.study import Study
from ui import view
from ui.compare.views import chosen_chart


def with_view(study: Study) -> Study:
    """Return the study as it is saved: with the level and the chart that are on the screen."""
    return study.replace(view=SavedView(level=study.baseline.scopes[view.focus(study)], chart=chosen_chart(study)))


def saved_choices(study: Study) -> dict[str, str | None]:
    """Return the query parameters that show a study as it was saved. None stands for the usual choice."""
    if study.view is None:
        return {"level": None}
    baseline = study.baseline
    unusual = {baseline.scopes[scope]: str(scope) for scope in scope_names(baseline) if scope != usual_scope(baseline)}
    return {"level": unusual.get(study.view.level or ""), "chart": study.view.chart}
