import pytest
from playwright.sync_api import expect

from tests.browser.driving import address, settle, study_in
from tests.ui.driving import QUICK
from ui.navigation import PAGES


@pytest.mark.parametrize("name", list(PAGES)[1:])
def test_a_cold_deep_link_draws_the_page_and_carries_the_study_home(visit, name):
    page = visit(address(QUICK, name))
    expect(page).to_have_title(f"{PAGES[name]} · Parity Lab")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.locator(".pl-results-title")).to_contain_text("year 6")
    assert study_in(settle(page).url) == QUICK
    page.go_back()
    expect(page).to_have_title(f"{PAGES[name]} · Parity Lab")


def test_the_default_study_opens_with_its_rule_check_done(visit):
    expect(visit().get_by_text("Does each finding hold?")).to_have_count(3)


def test_figure_7_opens_in_compare(visit):
    page = visit("paper")
    page.get_by_text("Figure 7", exact=True).click()
    page.get_by_role("link", name="Open Figure 7").click()
    expect(page.locator(".pl-card h3").nth(2)).to_contain_text("Policy, no objection")
    assert study_in(page.url).assumptions.rules == "published"
