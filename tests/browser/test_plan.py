import re

from playwright.sync_api import expect

from parity_lab.loading.presets import HISTORY_PRESET, PRESETS
from tests.browser.driving import download, press, settle, study_in
from tests.reports.reading import open_slides, series_of, slide_on, slide_text


def test_from_the_example_history_to_a_plan_that_compare_confirms(visit):
    page = visit()
    page.get_by_role("combobox", name="Institution").click()
    page.get_by_role("option", name=PRESETS[HISTORY_PRESET].institution.name).click()
    expect(page.get_by_text("Changed the institution")).to_be_attached()
    settle(page).get_by_role("link", name="Plan", exact=True).click()

    expect(page.locator(".pl-answer")).to_contain_text("is within reach")
    page.get_by_role("combobox", name="By").click()
    page.get_by_role("option", name="2025").click()
    expect(page.locator(".pl-answer")).to_contain_text("by 2025")
    way = settle(page).locator(".pl-way").first.inner_text()
    chance, average = re.search(r"(Reaches the target \d+ times in 100)\. On average (\S+) in 2025", way).groups()
    page.get_by_role("button", name="Adopt this plan").first.click()
    expect(page.get_by_role("heading", name="Are we on track?")).to_be_visible()
    plan = study_in(settle(page).url).plan

    page.reload()
    expect(page.locator(".pl-chart-title").first).to_contain_text(f"Milestones: {average} in 2025")
    settle(page).get_by_role("link", name="See Compare").click()
    column = page.locator(".pl-head").last
    expect(column.get_by_role("heading")).to_contain_text("of senior posts by 2025")
    expect(column.locator(".pl-figure b").first).to_have_text(average)
    expect(column.locator(".pl-target")).to_have_text(f"✓ {chance}")
    assert study_in(page.url).scenarios[-1].interventions == plan.interventions

    heads = settle(page).locator(".pl-head").all()
    shown = [head.locator(".pl-figure b").first.inner_text() for head in heads]
    press(page, "Share")
    slides = open_slides(download(page, "Slides (PowerPoint)").read_bytes())
    (options,) = series_of(slide_on(slides, "The options")).values()
    assert [f"{share:.1%}" for share in options.values()] == shown
    planned = slide_on(slides, "The plan")
    assert f"{chance}. On average {average} in 2025" in slide_text(planned)
    assert f"{series_of(planned)['The plan']['2025']:.1%}" == average
