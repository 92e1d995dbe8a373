import re

from parity_lab import read_study
from parity_lab.loading import links
from parity_lab.planning.search import find_plan
from parity_lab.running.simulator import Simulator
from parity_lab.study.target import Target
from tests.documents.reading import text_of
from tests.helpers import study_of
from tests.ui.driving import click, link, open_app, open_study, ran, words
from ui.state import Visit

QUICK = {"replicates": 5, "years": 2, "history_years": 0, "meetings_per_year": 5}
SMALL = study_of([(100, 100), (8, 14), (1, 2)], **QUICK)


def own(study):
    app = open_app(study=study_of(**QUICK))
    app.session_state["visit"] = Visit(study, own=study.baseline)
    app.query_params.clear()
    app.query_params["level"] = "2"
    return ran(app)


def with_plan(study):
    target = Target(level="L1", value=0.5, year=2)
    return study.replace(target=target, plan=find_plan(Simulator(), study, target).options[0])


def linked(app):
    return links.decode(re.search(r"[?&]s=([^&]*)", link(app))[1])


def saved(downloads):
    """The study in the saved file. The level on the screen is saved too, but is no part of the open study."""
    return read_study(downloads["download-study"]()).replace(view=None)


def test_small_counts_are_named_and_shared_as_they_are_after_one_confirmation(downloads):
    app = own(SMALL)
    study = open_study(app)
    assert "could point to a person: headcounts at L3" in words(app)
    assert ("s" in app.query_params, "download-study" in downloads) == (False, False)
    assert linked(click(app, "Make a link with these small counts")) == saved(downloads) == open_study(app) == study


def test_merging_is_an_ordinary_edit_that_warns_of_the_plan_and_can_be_undone(downloads):
    study = with_plan(SMALL)
    app = own(study)
    assert "Merging drops the adopted plan" in words(app)
    merged = open_study(ran(app.button(key="merge-small").click()))
    assert (merged.baseline.level_names, merged.plan, app.query_params["level"]) == (["L1", "L2 and L3"], None, "1")
    assert all(said in words(app) for said in ("The adopted plan is taken away", "No small count is left"))
    assert linked(click(app, "Make a link")) == saved(downloads) == merged
    assert (open_study(click(app, "Undo")), "s" in app.query_params) == (study, False)


def test_documents_from_plan_show_the_proposal_on_the_screen_or_else_the_adopted_plan(downloads):
    study = with_plan(SMALL)
    options = find_plan(Simulator(), study, study.target).options
    open_app("plan", study, question="target", way="1")
    brief = text_of(".html", downloads["download-brief"]())
    assert "not yet adopted" in brief
    assert [f"Proposed: {option.name}" in brief for option in options] == [False, True]
    for looking in ({}, {"question": "target"}):
        open_app("plan", study, **looking)
        assert "not yet adopted" not in text_of(".html", downloads["download-brief"]())


def test_a_released_study_has_its_banner_only_beside_its_figures():
    study = SMALL.replace(
        baseline=SMALL.baseline.replace(caveat="These figures were altered so that nobody can be picked out.")
    )
    assert "altered so that nobody" in words(open_app("compare", study))
    assert "altered so that nobody" not in words(open_app("method", study))


def test_a_study_with_nothing_small_enters_the_address_when_asked(downloads):
    app = own(study_of([(100, 100), (30, 40), (8, 14)], **QUICK))
    assert "s" not in app.query_params
    assert linked(click(app, "Make a link")) == open_study(app)
    assert "s" in app.query_params
