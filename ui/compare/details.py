"""What is one click away: the baseline's story with the caveats, every figure, and the check under other rule sets."""

from collections.abc import Callable

import streamlit as st

from parity_lab.baselines.descriptions import course_summary, promotion_sentence, source
from parity_lab.compare.caveats import notes, warnings
from parity_lab.compare.chapters import figures_table, other_courses_end
from parity_lab.compare.findings import NEAR_PARITY, disagreements
from parity_lab.output import BANDS, Point, points
from parity_lab.planning.targets import target_sentences
from parity_lab.running import limits
from parity_lab.study import Study, joined, quoted
from ui import markup, navigation, view
from ui.charts import shown_chart
from ui.compare.levers import add_buttons
from ui.work import comparing, study_results


def details(study: Study) -> None:
    """Draw the line under the levers, and what opens from it. That is computed only while it is open."""
    results, front = study_results(study, meetings=False), view.front(study) or 0
    warning = " ".join(warnings(study, study.cases[front], results[front], results[0])[:2])
    apart = "In this model, speaking up changes meetings, not promotions. "
    label = f"{'' if limits.holds_meetings(study, False) else apart}{NEAR_PARITY}"
    with markup.block("foot", horizontal=True):
        add_buttons(study)
        _panel(label, _notes, study)
    markup.text(warning, "warning")
    if view.mode() == "page":
        _panel("All figures, with their ranges", _figures, study)
        _panel("Does it hold in other versions of the research?", _check, study)


def _panel(label: str, show: Callable[[Study], None], study: Study) -> None:
    panel = st.expander(label, key=f"details{show.__name__}", on_change="rerun", type="compact")
    if panel.open:
        with panel:
            show(study)


def _notes(study: Study) -> None:
    baseline, meetings = study.baseline, view.shows_meetings(study)
    with comparing(study, meetings) as shown:
        found = notes(shown, meetings)
        story = [f"{course_summary(study)}.", other_courses_end(shown), promotion_sentence(baseline)]
    if study.age > 1:
        story.append(f"The figures are from {baseline.year}, and levers start in {study.made_in}.")
    said = [
        Point(joined(*story), "The baseline"),
        *points(*(target_sentences(study.target, baseline) if study.target else ()), f"{BANDS} {NEAR_PARITY}"),
        *(Point(note, quoted(names)) for note, names in found.items()),
        Point(source(baseline), "Source"),
    ]
    markup.section("", said)
    navigation.link("institution", "See its diagnosis, or use your own figures →")
    navigation.link("method", "What the model leaves out →")


def _figures(study: Study) -> None:
    with comparing(study, meetings=True) as shown:
        markup.captioned_table(figures_table(shown), "prose")
    for name in view.chosen_charts(study):
        markup.captioned_table(shown_chart(study, name).table, "numeric tall")


def _check(study: Study) -> None:
    markup.remark(
        "The paper behind the meetings and two versions of its authors' code differ in what objecting teaches people. "
        "Each scenario is simulated under all three."
    )
    with comparing(study, meetings=True, futures=2 * len(study.cases)) as shown:
        found = disagreements(shown)
    markup.show("agreement", checks=zip(study.scenarios, found, strict=True))
