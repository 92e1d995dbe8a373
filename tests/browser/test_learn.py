from playwright.sync_api import expect

from tests.browser.driving import settle

TOO_WIDE = """() => [...document.querySelectorAll(".pl-table")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
    .map(box => box.ariaLabel)"""


def test_no_table_runs_off_a_phone_and_names_stay_as_typed(visit):
    page = visit("method", width=390, height=844)
    for link, tables in (("Method and limits", 10), ("The paper", 3), ("The ladder", 2)):
        page.get_by_role("link", name=link, exact=True).click()
        expect(settle(page).locator(".pl-table").nth(tables - 1)).to_be_attached()
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate(TOO_WIDE) == []

    name = "**b** <b>x</b> www.a.test %{y}"
    page.reload()
    settle(page).get_by_text("Rename the two groups").click()
    page.get_by_label("Group that faces the bias").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".legendtext").first).to_have_text(name)
    expect(page.get_by_text(f"{name} at entry")).to_be_visible()
    expect(page.locator("a[href*='a.test']")).to_have_count(0)
