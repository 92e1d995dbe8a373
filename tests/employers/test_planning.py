"""An employer's peers, its plan, the tracking of that by returns, and the statutory draft."""

import re

import pytest

from parity_lab.baselines.presets import preset
from parity_lab.diagnosis.returns import among_its_peers
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.editing.edits import with_baseline
from parity_lab.editing.returns import with_returns
from parity_lab.planning.actions import with_action
from parity_lab.planning.answer import arrival_sentences, span_table, summary
from parity_lab.planning.edits import with_plan_adopted
from parity_lab.planning.search import find_plan
from parity_lab.planning.statutory import (
    ACTION_WORDS,
    NARRATIVE_WORDS,
    drafted_narrative,
    drafted_text,
    statutory_chapter,
    still_needed,
)
from parity_lab.planning.targets import opening_target, remark_on
from parity_lab.planning.tracking import basis_notice, progress
from parity_lab.study.plan import FOR_EITHER, LISTED, Action, ListedAction, Statement
from parity_lab.study.returns import Return
from parity_lab.study.target import Target
from tests.documents.reading import text_of
from tests.employers.cases import FIRM, TESCO, firm

THIRTY = Target(level="Top", value=0.3, year=7)
MENOPAUSE = "Set up menopause support groups and networks"


def adopted_by(sim, study):
    target = opening_target(sim, study)
    return with_plan_adopted(study, find_plan(sim, study, target).ways[0], target).study


@pytest.fixture(scope="module")
def adopted(sim):
    return adopted_by(sim, firm())


def test_the_peers_figures_are_those_of_the_published_returns():
    chapter = among_its_peers(firm().baseline)
    assert re.search(r"of 1,363 manufacturers .* median had 20\.0%", chapter.headline)
    assert re.search(r"gap was 8\.7%.* 267 that began near .* \+4\.[01] points in 7 years", chapter.points[0].words)
    assert len(chapter.table.rows) == 5
    assert re.search("12 points. 29 of 267 manufacturers .* in 7 years", remark_on(THIRTY, firm().baseline))


def test_a_longer_target_is_set_beside_the_same_pace_and_a_pay_gap_beside_cuts():
    assert "29 of 267 manufacturers that began near your share kept that pace" in remark_on(
        THIRTY.replace(value=0.42, year=14), firm().baseline
    )
    easy, hard = (remark_on(Target(measure="pay_gap", value=gap, year=7), firm().baseline) for gap in (0.16, 0.02))
    assert int(re.search(r"(\d+) of", easy)[1]) > int(re.search(r"(\d+) of", hard)[1]) > 0
    assert "large UK employers" in remark_on(THIRTY, firm(baseline=FIRM | {"industry": None}).baseline)


def test_the_slides_say_where_it_will_be_its_peers_the_plan_and_the_pay_gap(sim):
    text = text_of(".pptx", OUTPUTS[".pptx"].make(sim, firm().replace(target=THIRTY), OnScreen()))
    for said in (
        r"women hold \d\d\.\d% of the top quarter in 2032",
        "1,363 manufacturers",
        r"30% of the top quarter by 2032",
        "29 of 267 manufacturers",
        r"pay gap goes from 17\.0% to 1\d\.\d%",
        "moves up",
    ):
        assert re.search(said, text)
    assert not re.search(r"police|\bpromotions\b", text)


@pytest.mark.parametrize("suffix", [".pptx", ".html", ".xlsx"])
def test_no_document_counts_people_whose_number_is_assumed(sim, suffix):
    study = adopted_by(
        sim,
        firm(
            baseline={"preset": "industry_manufacturing"},
            assumptions={"years": 8, "history_years": 0, "meetings_per_year": 2},
        ),
    )
    text = text_of(suffix, OUTPUTS[suffix].make(sim, study, OnScreen()))
    assert not re.search(r"account for|in people|headcount\b|People at each", text)
    assert "500 are assumed" in text
    assert "Open Government Licence" in text


@pytest.mark.parametrize(
    ("top", "standing"), [(0.15, "on track"), (0.21, "on track"), (0.07, "behind"), (0.8, "unknown")]
)
def test_next_years_return_is_judged_with_its_noise(adopted, top, standing):
    latest = Return(year=2026, women=(0.43, 0.3, 0.24, top))
    tracked = with_returns(adopted, [*adopted.baseline.returns, latest]).study
    assert tracked.plan == adopted.plan
    assert [each.standing for each in progress(tracked.plan, tracked.baseline)] == [standing]
    assert "headcounts" not in (basis_notice(tracked.plan, tracked) or "")


def test_two_tracked_returns_are_both_kept_and_the_plans_figures_are_dated(adopted):
    study = adopted
    for year in (2026, 2027):
        study, said = with_returns(study, [*study.baseline.returns, Return(year=year, women=(0.43, 0.3, 0.24, 0.2))])
        assert "no longer tracked" not in " ".join(said)
        assert ("no longer projected" in " ".join(said)) == (year == 2026)
    assert "from the figures for 2025" in summary(study.plan, study.baseline, "It")


def test_a_plan_for_an_assumed_staff_counts_no_people_once_the_staff_is_given(sim):
    study = adopted_by(sim, firm(baseline=FIRM | {"staff": None}))
    study = with_returns(study, study.baseline.returns, staff=240_000).study
    assert span_table(study.plan, study.baseline) is None
    assert arrival_sentences(study.plan, study.baseline) == []
    assert "returns that it starts from" in basis_notice(study.plan, study)


def test_a_mistaken_latest_return_is_not_what_a_target_is_measured_from(sim):
    usual = [0.43, 0.3, 0.24, 0.18]
    returns = [{"year": 2023 + i, "women": women} for i, women in enumerate([usual, usual, usual[::-1]])]
    study = firm(baseline=FIRM | {"returns": returns}, statement={})
    assert 0.18 < opening_target(sim, study).value < 0.35
    assert re.search("about 18%.* 12 points. 29 of 267", remark_on(THIRTY, study.baseline))
    assert "267 that began near 18%" in among_its_peers(study.baseline).points[0].words
    assert "reversed" in statutory_chapter(study).points[-1].words


def test_where_women_hold_most_of_the_top_the_suggested_target_is_the_pay_gap(sim):
    returns = [{"year": 2025, "women": [0.75, 0.76, 0.78, 0.6], "mean_gap": 0.17}]
    target = opening_target(sim, firm(baseline=FIRM | {"returns": returns}))
    assert target.measure == "pay_gap"
    assert 0 < target.value < 0.17


def test_slides_are_made_from_one_return_that_is_newer_than_the_peers(sim):
    study = firm(baseline=FIRM | {"returns": FIRM["returns"][-1:]})
    assert "18.0% in 2025" in text_of(".pptx", OUTPUTS[".pptx"].make(sim, study, OnScreen()))


def test_a_listed_action_of_the_adopted_plan_is_in_the_draft_whether_or_not_that_was_edited(adopted):
    name = "Set targets to improve gender representation"
    for statement in (None, Statement(narrative="Ours")):
        study = with_action(adopted.replace(statement=statement), Action(what=name))
        assert [row[0] for row in statutory_chapter(study).table.rows] == [name]


def test_a_plan_and_a_draft_go_to_no_other_employer(adopted):
    study = adopted.replace(statement=Statement(narrative="Ours"))
    another = firm(baseline={"name": "Theirs", "returns": [{"year": 2025, "women": [0.5] * 4}]}).baseline
    for baseline in (another, preset(TESCO).institution, preset("kent_police").institution):
        moved, said = with_baseline(study, baseline)
        assert moved.plan is moved.statement is None
        assert "Undo" in " ".join(said)
    assert with_returns(study, study.baseline.returns, name="Renamed", staff=900).study.statement == study.statement


def test_drafts_keep_to_the_limits_use_the_figures_and_claim_nothing():
    study = firm().replace(target=THIRTY.replace(also=[{"measure": "pay_gap", "value": 0.1, "year": 7}] * 2))
    narrative = drafted_narrative(study)
    assert len(narrative.split()) <= NARRATIVE_WORDS
    assert all(figure in narrative for figure in ("18.0%", "43.0%", "17.0%", "14.0%", "30% of the top quarter by 2032"))
    for name in LISTED:
        planned, embedded = (drafted_text(study, ListedAction(name=name, embedded=on)) for on in (False, True))
        assert len(planned.split()) <= ACTION_WORDS
        assert ("menopause" in name) != ("18.0%" in planned)
        assert not re.search(r"(?i)\bwe (have|had|did|already)\b|\bwill\b", f"{narrative} {planned} {embedded}")


@pytest.mark.parametrize(
    ("actions", "lacking"),
    [
        ([], ["pay gap", "menopause"]),
        ([{"name": FOR_EITHER}], ["menopause"]),
        ([{"name": FOR_EITHER, "for_menopause": True}], ["pay gap"]),
        ([{"name": FOR_EITHER}, {"name": MENOPAUSE, "embedded": True}], ["menopause"]),
        ([{"name": FOR_EITHER, "text": "word " * 101}, {"name": MENOPAUSE}], ["100 words"]),
        ([{"name": FOR_EITHER}, {"name": MENOPAUSE}], []),
    ],
)
def test_the_draft_says_what_the_service_would_still_ask_for(actions, lacking):
    needed = still_needed(Statement(actions=actions))
    assert all(words in line for words, line in zip([*lacking, "responsible person"], needed, strict=True))
