from playwright.sync_api import expect

from tests.browser.driving import address, press, settle, upload
from tests.helpers import HOSTILE
from tests.ui.driving import QUICK


def test_a_paste_replaces_the_example_names_stay_text_and_files_of_which_a_proxy_refuses_some_are_not_read(visit):
    page = visit(address(QUICK, "institution"), permissions=["clipboard-read", "clipboard-write"], charts=False)
    page.get_by_text("Type or edit the figures").click()
    page.evaluate(
        "rows => navigator.clipboard.writeText(rows)",
        "Level\tTotal\tWomen\tMen\nDirector\t18\t5\t13\nStaff\t2,600\t1,200\t1,400",
    )
    expect(settle(page).locator("html[data-loading]")).to_have_count(0)
    page.get_by_test_id("stDataFrame").click(position={"x": 100, "y": 52})
    expect(page.locator("td[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Control+V")
    expect(page.get_by_text("2,618 people at 2 levels")).to_be_visible()
    press(page, "Confirm")
    settle(page).get_by_text("Type or edit the figures").click()
    expect(page.locator("td[role=gridcell]")).to_contain_text(["Staff", "1200", "1400", "Director", "5", "13"])
    expect(page.get_by_text("This is an example")).to_have_count(0)

    upload(settle(page), f'"{HOSTILE}",Sex\n"{HOSTILE}",<b>x</b>\nB,**b**\n')
    expect(page.locator(".st-key-question-0")).to_contain_text("Which column holds the level?")
    expect(page.locator(".st-key-file .pl-table")).to_contain_text("<b>x</b>")
    expect(page.locator(".st-key-file :is(a, b, strong, img)")).to_have_count(0)

    seen = []

    def refuse_the_second(route):
        seen.append(route)
        route.fulfill(status=429) if len(seen) == 2 else route.continue_()

    settle(page).route("**/_stcore/upload_file/**", refuse_the_second)
    text = b"level,women,men\nStaff,40,50\nLead,9,20"
    files = [{"name": f"{year}.csv", "mimeType": "text/csv", "buffer": text} for year in (2022, 2023, 2024)]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.locator(".pl-problem")).to_contain_text("1 of the 3 files did not reach this site")
    settle(page).locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
