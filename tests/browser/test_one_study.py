"""What is saved, linked and downloaded is what is on the screen, even where counts are small."""

import re

from playwright.sync_api import expect

from parity_lab import read_study
from parity_lab.baselines.privacy import small_counts
from parity_lab.loading.defaults import bare_study
from parity_lab.planning.search import find_plan
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import this_year
from parity_lab.study.study import Scenario
from parity_lab.study.target import Target
from tests.baselines.organisations import organisation
from tests.browser.driving import open_file, press, settle, study_in
from tests.documents.reading import cells_of, open_book, text_of

DOCUMENTS = {".pptx": "slides", ".html": "brief", ".xlsx": "workbook"}


def small_organisation_with_a_plan():
    study = bare_study(organisation(scale=1).replace(year=this_year())).assuming(
        replicates=20, years=5, history_years=0, meetings_per_year=5
    )
    target = Target(level="Senior", value=0.4, year=5)
    plan = find_plan(Simulator(), study, target).options[0]
    return study.replace(target=target, plan=plan, scenarios=[Scenario(name="Ours", interventions=plan.interventions)])


def headline_figures(page):
    """The figure at the end of each line of Compare's first chart."""
    ends = settle(page).locator(".st-key-picture-0 .annotation-text tspan[style*=bold]")
    expect(ends).to_have_count(page.locator(".pl-head").count())
    return ends.all_text_contents()


def fetch(page, what):
    with page.expect_download() as started:
        page.locator(f".st-key-download-{what} button").first.click()
    return started.value.path().read_bytes()


def figures_in(suffix, file):
    text = text_of(suffix, file.decode() if suffix == ".html" else file)
    if suffix == ".xlsx":  # its summary holds numbers, which Excel shows as percentages
        summary = cells_of(open_book(file).worksheets[:1])
        text += "".join(f" {cell.value:.1%}" for cell in summary if isinstance(cell.value, float))
    return set(re.findall(r"\d+(?:\.\d)?%|\d+ times in 100", text))


def test_a_small_organisation_with_a_plan_has_the_screens_figures_in_every_copy(visit):
    study = small_organisation_with_a_plan()
    assert "headcounts" in dict(small_counts(study.baseline))
    page = open_file(visit(), study)
    shown = headline_figures(page)
    assert len(set(shown)) == 2

    page.get_by_role("link", name="Plan", exact=True).first.click()
    planned = [f"{study.plan.course.mean[-1]:.1%}", f"{round(100 * study.plan.course.chance)} times in 100"]
    for figure in planned:
        expect(page.locator(".st-key-page-plan")).to_contain_text(figure)
    settle(page).get_by_role("button", name="Share").click()
    expect(page.locator(".st-key-sharing")).to_contain_text("Director")
    assert "s=" not in page.url

    press(page, "Download with these small counts")
    assert read_study(fetch(page, "study")).replace(view=None) == study
    for suffix, what in DOCUMENTS.items():
        assert {*shown, *planned} <= figures_in(suffix, fetch(page, what)), what

    page.locator(".st-key-make-link button").click()
    link = page.locator(".st-key-sharing textarea").first.input_value()
    assert study_in(link) == study
    assert headline_figures(visit(link.replace("/plan?", "/?"))) == shown
