from playwright.sync_api import expect

from tests.browser.driving import settle

TOO_WIDE = """() => [...document.querySelectorAll(".pl-table")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
    .map(box => box.ariaLabel)"""


def test_no_table_runs_off_a_phone(visit):
    page = visit("ladder", width=390, height=844)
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
