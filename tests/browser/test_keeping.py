"""A visitor's work outlasts their session. test_hosting.py stops a process under an open page."""

from playwright.sync_api import expect

from parity_lab import read_study
from tests.browser.driving import ONE_SCENARIO, OWN, address, download, open_file, press, settle
from tests.ui.driving import study_in

# `cut()` leaves the socket dead but open, as after sleep: the next click is lost in it, and then it closes.
# The new connection names no session, as if the old one had expired.
SLEEPER = """
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) { super(url, protocols.slice(0, 2)); window.cut = () => (this.dead = true); }
  send(message) { this.dead ? this.close() : super.send(message); }
};
"""
NO_STORAGE = "Object.defineProperty(window, 'sessionStorage', {get() { throw new DOMException('', 'SecurityError'); }})"


def test_an_unsaved_study_outlasts_sleep_a_reload_and_other_addresses(visit, server):
    page = open_file(visit(address(ONE_SCENARIO) + "&level=0&chart=share", script=SLEEPER, charts=False), OWN)
    view, finding = settle(page).url, page.locator(".pl-finding").inner_text()
    page.get_by_role("button", name="Add a scenario").click()
    expect(settle(page).locator(".pl-head")).to_have_count(3)
    assert "unsaved=1" in view

    page.evaluate("cut()")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".pl-head")).to_have_count(2)
    page.reload()
    expect(settle(page).locator(".pl-finding")).to_have_text(finding)
    assert page.url == view
    expect(page.get_by_text("your work is not kept")).to_have_count(0)

    page.goto(server.url)
    assert study_in(settle(page).url).baseline.name == "Tech company"
    page.get_by_role("button", name="Undo").click()
    page.wait_for_url("**unsaved=1")
    expect(page.get_by_role("combobox", name="Institution")).to_have_value("Quillwright (your own)")


def asks_before_closing(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_where_storage_is_refused_the_page_says_so_outlasts_sleep_and_asks_before_unsaved_work_is_closed(visit):
    page = visit(address(ONE_SCENARIO), script=SLEEPER + NO_STORAGE, charts=False)
    assert not asks_before_closing(page)
    assert not asks_before_closing(open_file(page, OWN))
    expect(page.get_by_text("your work is not kept")).to_be_visible()

    page.evaluate("cut()")
    (lever := page.get_by_role("slider").first).press("ArrowRight")
    expect(page.get_by_text("Changed equality policy")).to_be_attached()
    assert asks_before_closing(settle(page))
    expect(lever).to_have_value("51")
    expect(page.get_by_role("combobox", name="Institution")).to_have_value("Quillwright (your own)")

    press(page, "Share")
    assert read_study(download(page, "Save the study (JSON)")).baseline == OWN.baseline
    page.wait_for_function("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
