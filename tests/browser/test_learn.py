from playwright.sync_api import expect

from tests.browser.driving import settle

TOO_WIDE = """() => [...document.querySelectorAll(".pl-table")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
    .map(box => box.ariaLabel)"""


def test_names_stay_as_typed_across_pages_and_no_table_runs_off_a_phone(visit):
    name = "**b** <b>x</b> www.a.test %{y}"
    page = visit("ladder", width=390, height=844)
    page.get_by_text("Rename the two groups").click()
    page.get_by_label("Group that faces the bias").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".legendtext").first).to_have_text(name)

    pages = {
        "Method and limits": "Every lever",
        "The paper": "The paper's claims",
        "The ladder": "The ladder: As it is",
    }
    for link, table in pages.items():
        settle(page).get_by_role("link", name=link, exact=True).click()
        expect(page.locator(f'.pl-table[aria-label^="{table}"]')).to_be_attached()
        settle(page).evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate(TOO_WIDE) == []
    expect(page.get_by_text(f"{name} at entry")).to_be_visible()
    expect(page.locator("a[href*='a.test']")).to_have_count(0)
