"""What a visitor sets or is sent never changes without a word."""

from playwright.sync_api import expect

from tests.browser.driving import ONE_SCENARIO, address, column, pick, press, settle
from tests.ui.driving import study_in

SUM_SHIFTS = """
window.shifted = 0;
new PerformanceObserver((found) => found.getEntries().forEach((shift) => (window.shifted += shift.value)))
  .observe({ type: "layout-shift" });
"""


def test_a_mailed_link_opens_without_a_jump_and_a_levers_years_are_set_and_cleared(visit):
    study = ONE_SCENARIO.replace(baseline=ONE_SCENARIO.baseline.replace(year=2030))
    mailed = address(study).replace("?", "?amp;chart=share&amp;amp;level=1&#38;")
    page = visit(mailed, script=SUM_SHIFTS)
    expect(page.locator("html[data-loading]")).to_have_count(0)
    assert (study_in(page.url), "chart=share&level=1" in page.url) == (study, True)
    assert page.evaluate("window.shifted") < 0.02

    press(column(page, 1), "Edit")
    page.get_by_text("More on equality policy").click()
    pick(page, "First year", "2035")
    expect(page.locator(".st-key-picture-0")).to_contain_text("Starts 2035")
    pick(page, "Last year", "2037")
    expect(column(page, 1)).to_contain_text("stop after 3 years")
    settle(page).locator("[class*=end_year]").get_by_role("button", name="Clear").click()
    expect(column(page, 1)).not_to_contain_text("stop after")
    box = settle(page).get_by_role("spinbutton", name="Years to full strength")
    box.fill("900")
    box.press("Enter")
    reason = page.get_by_role("alert").filter(has_text="between 1 and 200")
    assert reason.bounding_box()["width"] > 100
