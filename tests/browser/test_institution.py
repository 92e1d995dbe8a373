from playwright.sync_api import expect

from tests.browser.driving import settle, study_in


def test_a_paste_from_a_spreadsheet_survives_a_page_switch_and_becomes_a_link_on_request(visit):
    page = visit("institution", permissions=["clipboard-read", "clipboard-write"])
    rows = "\n".join(f"Band {n}\t1,{n}00\t300\t15%\t50" for n in range(1, 8))
    page.evaluate("rows => navigator.clipboard.writeText(rows)", rows)
    expect(page.locator(".js-plotly-plot .trace").first).to_be_attached()
    page.get_by_test_id("stDataFrame").click(position={"x": 100, "y": 52})
    expect(page.locator("td[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Control+V")
    expect(page.locator(".ytick").get_by_text("Band 7")).to_be_attached()

    settle(page).get_by_role("link", name="The ladder").click()
    expect(page.locator(".st-key-page-ladder")).to_be_attached()
    settle(page).get_by_role("link", name="Your institution").click()
    page.get_by_role("button", name="Use as the baseline").click()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    assert "s=" not in page.url
    page.get_by_role("button", name="Make a link").click()
    page.wait_for_url("**/institution?s=*")
    assert study_in(page.url).baseline.ladder[6][:3] == (1700, 300, 0.15)
