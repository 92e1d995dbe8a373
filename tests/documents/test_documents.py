"""The slides, the brief and the workbook."""

import re
from datetime import date

import pytest

from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS, preset
from parity_lab.compare.findings import Comparison, share_lead
from parity_lab.compare.outcomes import Outcome
from parity_lab.compare.target_check import times
from parity_lab.diagnosis.verdict import verdict
from parity_lab.documents.outline import OnScreen, outline
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.engine.results import SHARE
from parity_lab.loading.defaults import opening_study
from parity_lab.output.text import OFFICE_MARKS, isolated
from parity_lab.output.to_plotly import to_plotly
from parity_lab.planning.answer import span_table
from parity_lab.planning.edits import with_figures, with_plan_adopted
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target
from parity_lab.study.levers import LEVERS
from parity_lab.study.plan import Action
from parity_lab.study.words import PERCENT
from tests.documents import reading
from tests.documents.reading import cells_of, charts_of, open_book, open_slides, series_of, slide_on, slide_text
from tests.helpers import study_of

TINY = {"replicates": 8, "years": 3, "history_years": 0, "meetings_per_year": 3}
EVERY_LEVER = [[{"type": name}] for name in list(LEVERS)[:5]]
ARABIC = "المدير 3"
each_document = pytest.mark.parametrize("suffix", [".pptx", ".html", ".xlsx"])


def made(sim, suffix, study, scope=None):
    return OUTPUTS[suffix].make(sim, study, OnScreen(scope))


def text_of(sim, suffix, study, scope=None):
    return reading.text_of(suffix, made(sim, suffix, study, scope))


def adopting(sim, study):
    target = opening_target(sim, study)
    return with_plan_adopted(study, find_plan(sim, study, target).options[0], target).study


@pytest.fixture(scope="module")
def planned(sim):
    return adopting(sim, opening_study(PRESETS[HISTORY_PRESET].institution, made_in=2018).assuming(**TINY))


@each_document
def test_a_document_gives_the_pages_figures_for_the_level_in_focus(sim, planned, suffix):
    text, results, plan = text_of(sim, suffix, planned, 4), sim.run_all(planned), planned.plan
    assert verdict(planned.baseline).headline in text
    assert f"there {times(plan.course.chance)}" in text
    assert f"{PERCENT.show(plan.course.mean[-1])} in {2017 + plan.target.year} on average" in text
    assert share_lead(Comparison(sim, planned.replace(scenarios=()), results[:1], 4)).sentence in text
    assert all(words in text for words in ("simulation, not a", "Measured in 2015 to 2017", "worked out from"))
    assert not re.search(r"\b[Yy]ear \d|\bnan\b", text)


def test_the_slides_charts_are_native_and_hold_the_figures_as_shown(sim, planned):
    slides, plan = open_slides(made(sim, ".pptx", planned)), planned.plan
    assert [len(charts_of(slide)) for slide in slides] == [0, 1, 1, 1, 1, 1, 0, 0, 1, 0, 0]
    (options,) = series_of(slide_on(slides, "The options")).values()
    chances = {way.name: way.results[0].chance for way in plan.ways} | {"No change": plan.no_change.chance}
    assert options == {name: int(100 * chance) for name, chance in chances.items()}
    outlook = series_of(slide_on(slides, "If nothing changes"))
    assert (outlook["Counted"]["2003"], outlook["Counted"]["2017"], outlook["Baseline"]["2017"]) == (
        0.304,
        0.438,
        0.438,
    )
    milestones = series_of(slide_on(slides, "The plan"))["Plan"]
    assert list(map(PERCENT.show, milestones.values())) == list(map(PERCENT.show, plan.course.mean))
    assert "\n".join(span_table(plan, planned.baseline).rows[0]) in slide_text(slide_on(slides, "The plan, in people"))


def test_the_workbook_shows_shares_as_percentages_and_has_the_whole_plan(sim, planned):
    book = open_book(made(sim, ".xlsx", planned, 4))
    assert book.sheetnames == ["Summary", "Diagnosis", "Plan", "Actions", "Assumptions", "Results"]
    first = book["Results"][2]
    assert [cell.value for cell in (*first[:5], first[8])] == ["Baseline", 0, "Up to APS 4", "share", "women", 2017]
    assert (first[5].value, first[5].number_format) == (pytest.approx(planned.baseline.levels[0].share), "0.0%")
    rows = [row for row in book["Summary"].iter_rows() if row[1].value == "Share of women at EL 2 level"]
    _, share, changed, *_ = rows  # the first is a table's header
    shown = Outcome(SHARE, 4).show(sim.run(planned))
    assert (f"{share[2].value:.1%}", share[2].number_format) == (shown, "0.0%")
    assert changed[5].number_format == '#,##0.0" points"'
    assert sum(row[1] == "SES 3" for row in book["Plan"].values) == len(planned.plan.years)


@each_document
def test_an_action_comes_out_whole_and_as_text(sim, planned, suffix):
    what = "=SUM(A1) <b>Review</b> every panel. " * 33
    action = Action(what=what, owner="@Dean", due=date(2019, 3, 1), success="Ours", finding="Theirs")
    data = made(sim, suffix, planned.replace(plan=planned.plan.replace(actions=[action])))
    text = "\n".join(map(slide_text, open_slides(data))) if suffix == ".pptx" else reading.text_of(suffix, data)
    assert all(words in text for words in (what.strip(), "@Dean", "1 March 2019", "Ours", "Theirs"))
    assert suffix != ".xlsx" or not any(cell.data_type == "f" for cell in cells_of(open_book(data)))


def test_a_target_without_a_plan_gets_a_proposal_and_a_plan_with_new_figures_its_standing(sim, planned):
    assert "A proposed plan, not yet adopted" in text_of(sim, ".pptx", planned.replace(plan=None))
    fewer = [(level.people[0] // 2, level.people[1]) for level in planned.baseline.levels]
    later = with_figures(planned, 2018, {"people": fewer}).study
    slides = open_slides(made(sim, ".pptx", later))
    happened = series_of(slide_on(slides, "The plan"))["What happened"]["2018"]
    assert slide_on(slides, "Are we on track?").shapes.title.text.startswith(
        f"Behind the plan: {PERCENT.show(happened)}"
    )


@each_document
def test_other_groups_are_never_women_or_men_and_fitted_and_altered_figures_say_so(sim, suffix):
    levels = [{"name": f"L{i}", "people": [60 - 20 * i, 90], "pay": 30_000 + 9000 * i} for i in range(3)]
    baseline = {"groups": ["Non-white", "White British"], "levels": levels, "altered": ["rounded"]}
    study = study_of(baseline, EVERY_LEVER, **TINY)
    text = text_of(sim, suffix, study.replace(target=opening_target(sim, study)))
    assert re.findall(r"(?i)\b(?:wo)?m[ae]n\b|gender(?! Bias)", text) == []
    assert "Non-white staff" in text
    assert study.baseline.caveat in text
    assert "Fitted to keep today's picture" in text
    assert "Measured" not in text
    assert "% if promotion is already even" in text


@each_document
@pytest.mark.parametrize("baseline", ["paper", [(0, 5)], [(3, 0), (0, 1)]], ids=["one level", "one group", "apart"])
def test_the_barest_studies_make_sense(sim, suffix, baseline):
    text = text_of(sim, suffix, study_of(baseline, **TINY | {"replicates": 1, "years": 1}))
    assert "one simulated future" in text
    assert "The options" not in text
    assert not re.search(r"\bnan\b", text)


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "http://127.0.0.1/", "@SUM(1)", "<r><t>x</t></r>", "a\uffff"])
def test_names_are_never_formulas_links_or_markup(sim, name):
    study = study_of([(5, 5, {"name": name}), (1, 5)], [[]], **TINY)
    study = study.replace(scenarios=[study.scenarios[0].replace(name=name)])
    charts = [chart for slide in open_slides(made(sim, ".pptx", study)) for chart in charts_of(slide)]
    for data in (made(sim, ".xlsx", study), *(charts[i].part.chart_workbook.xlsx_part.blob for i in (0, -1))):
        cells = cells_of(open_book(data))
        assert name.replace("\uffff", "\ufffd") in [str(cell.value).removesuffix("\u200b") for cell in cells]
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


@each_document
def test_a_right_to_left_name_is_isolated_in_sentences(sim, suffix):
    text = text_of(sim, suffix, study_of([(200, 100), (120, 140, {"name": ARABIC})], **TINY))
    before, after = "\u2068\u2069" if suffix == ".html" else OFFICE_MARKS
    assert f"to {before}{ARABIC}{after} (46.2%)" in text
    assert f"{ARABIC} " not in text


def test_unknown_right_to_left_phrases_are_isolated_one_by_one():
    assert isolated("at מנהל בכיר, מנכל 120 / 140") == "at \u2068מנהל בכיר\u2069, \u2068מנכל\u2069 120 / 140"
    assert isolated("Staff 120 / 140") == "Staff 120 / 140"


def test_thirty_long_names_leave_room_for_the_bars_and_stay_on_the_slides(sim):
    names = [f"{'Principal Deputy Assistant Secretary, ' * 2}{i}" for i in range(30)]
    study = adopting(sim, study_of([(300 - 9 * i, 300, {"name": name}) for i, name in enumerate(names)], **TINY))
    slides = open_slides(made(sim, ".pptx", study))
    labels = list(charts_of(slides[1])[0].plots[0].categories)
    assert (len(set(labels)), max(map(len, labels))) == (30, 34)
    assert all(shape.top + shape.height <= 7.5 * 914400 for slide in slides for shape in slide.shapes)
    levels = to_plotly(outline(sim, study, OnScreen()).chapters[0].chart, 335, 9)
    assert levels.layout.height >= 30 * 12
    assert len(set(levels.layout.yaxis.ticktext)) == 30


def test_a_deck_without_the_meetings_says_nothing_of_their_limits(sim):
    real = opening_study(preset("kent_police").institution).assuming(replicates=10, meetings_per_year=1)
    assert "law firm" not in text_of(sim, ".pptx", real.replace(scenarios=()))
    assert "law firm" in text_of(sim, ".pptx", study_of(replicates=5, years=2, history_years=0))


def test_the_actions_slide_is_readable_and_gives_a_finding_once(sim, planned):
    lever = planned.plan.interventions[0].type
    actions = [Action(lever=lever, what=f"Action {number}") for number in range(4)]
    deck = open_slides(made(sim, ".pptx", planned.replace(plan=planned.plan.replace(actions=actions)), None))
    (table,) = (shape.table for shape in slide_on(deck, "The actions").shapes if shape.has_table)
    findings = [row.cells[5].text for row in table.rows][1:3]
    assert [finding.startswith("As above.") for finding in findings] == [False, True]
    cells = [cell for row in table.rows for cell in row.cells]
    assert min(run.font.size.pt for cell in cells for run in cell.text_frame.paragraphs[0].runs) >= 12
