import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driving import address, settle, still
from tests.ui.driving import QUICK, study_in
from ui.navigation import PAGES

TOO_WIDE = """() => {
    document.querySelectorAll("details").forEach(part => part.open = true);
    return [...document.querySelectorAll(".pl-table")]
        .filter(box => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
        .map(box => box.ariaLabel);
}"""
DESCRIPTIONS = "charts => charts.map(c => (c.closest('[aria-label]') ?? c.querySelector('[aria-label]')).ariaLabel)"
WHOLE_TABLES = ("paper", "method")


def violations(page):
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
    return [
        (rule["id"], node["html"][:200], node["any"][0]["message"] if node["any"] else "")
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_every_page_passes_axe_fits_the_screen_and_describes_its_charts(visit, scheme, width):
    page, found = visit(address(QUICK), width, 5000, scheme), {}  # axe cannot judge contrast off the screen
    page.evaluate(Axe().axe_script)
    for name, title in (PAGES | {"story": "Learn"}).items():
        if name != "compare":
            page.get_by_role("link", name=title, exact=True).click()
        expect(page.locator(f".st-key-page-{name} .js-plotly-plot .trace").first).to_be_attached()
        expect(page.locator("html[data-loading]")).to_have_count(0)
        still(page)
        expect(page).to_have_title(f"{PAGES[name]} · Parity Lab")
        found[name] = violations(page)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth"), name
        assert min(map(len, page.get_by_test_id("stPlotlyChart").evaluate_all(DESCRIPTIONS))) > 30, name
        if name in WHOLE_TABLES:
            expect(page.locator(".pl-table").first).to_be_attached()
            assert page.evaluate(TOO_WIDE) == []
    assert found == {name: [] for name in PAGES}


def test_on_a_phone_an_employer_is_found_and_its_statutory_draft_is_copied(visit):
    page = visit(address(QUICK), 390, 5000, permissions=["clipboard-read", "clipboard-write"], charts=False)
    page.evaluate(Axe().axe_script)

    def check():
        assert violations(still(page)) == []
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    page.get_by_placeholder("Find an employer").fill("tescos")
    page.get_by_role("button", name="TESCO STORES LIMITED").click()
    page.get_by_role("link", name="See its returns and peers").click()
    expect(page.get_by_role("link", name="draft the statutory")).to_be_visible()
    check()
    page.get_by_role("link", name="draft the statutory").click()
    page.get_by_text("Statutory plan", exact=True).click()
    narrative = page.get_by_role("textbox", name="Narrative")
    expect(narrative).to_have_value(re.compile("36.0% of the top pay quarter"))
    narrative.fill("Just typed")
    page.get_by_role("button", name="Copy", exact=True).click()
    assert page.evaluate("navigator.clipboard.readText()") == "Just typed"
    check()


def test_the_main_job_works_by_keyboard_alone(visit):
    page = visit(address(QUICK), charts=False)

    def tab_to(target, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {target}")

    tab_to(page.get_by_role("combobox", name="Institution"))
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key, delay=150)
    expect(page.get_by_role("combobox", name="Institution")).to_have_value(re.compile("Balanced"))
    tab_to(settle(page).get_by_role("button", name="Add a scenario"))
    page.keyboard.press("Enter")
    expect(page.locator(".pl-head")).to_have_count(5)
    expect(page.locator(".pl-problem")).to_have_count(0)  # the years were renamed, and must not come back as an edit
    tab_to(settle(page).get_by_role("slider", name="Equality policy, scenario 4"), "Shift+Tab")
    page.keyboard.press("End")
    expect(page.locator(".pl-done")).to_have_text("Changed equality policy")
    tab_to(settle(page).locator("summary", has_text="All figures"))
    page.keyboard.press("Enter")
    expect(page.locator(".pl-table").first).to_contain_text("Hire 100% women")
    assert study_in(page.url).scenarios[-1].interventions[0].share == 1


def test_the_embedded_view_has_the_findings_and_no_menu(visit):
    page = visit(f"{address(QUICK)}&embed=true", width=900, charts=False)
    expect(page.locator(".pl-head")).to_have_count(4)
    expect(page.get_by_role("link", name="Plan")).to_have_count(0)
    expect(page.get_by_role("link", name="Open in Parity Lab")).to_be_visible()
    assert "embed=true" in page.url
