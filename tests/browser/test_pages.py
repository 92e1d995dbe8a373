from playwright.sync_api import expect

from tests.browser.driving import address, press, settle, study_in
from tests.ui.driving import QUICK


def test_an_address_draws_its_page_and_the_menu_carries_the_study_and_the_view(visit):
    """test_accessibility.py draws every page."""
    page = visit(f"{address(QUICK, 'plan')}&chart=share&level=1")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    expect(page.locator(".st-key-entries-menu a")).to_have_text(["Compare", "Plan", "Your institution", "Learn"])
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.locator(".pl-finding")).to_contain_text("Manager posts by year 6")
    expect(page.get_by_role("combobox", name="First chart")).to_have_value("Women in Manager posts")
    assert study_in(settle(page).url) == QUICK
    page.go_back()
    expect(page).to_have_title("Plan · Parity Lab")


def test_figure_7_opens_in_compare_and_undo_brings_the_study_back(visit):
    page = visit(address(QUICK, "paper"))
    page.get_by_text("Figure 7", exact=True).click()
    page.get_by_role("button", name="Open Figure 7").click()
    expect(page.locator(".pl-head").nth(2)).to_contain_text("Policy, no objection")
    assert study_in(settle(page).url).assumptions.rules == "published"
    press(page, "Undo")
    expect(page.locator(".pl-head").last).to_have_text("Hire and promote evenly, speak up")
