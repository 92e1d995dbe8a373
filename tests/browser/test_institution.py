from playwright.sync_api import expect

from tests.browser.driving import address, press, settle, upload
from tests.helpers import HOSTILE
from tests.ui.driving import QUICK


def dated_roster():
    """Women leave the middle level three times as often as men."""
    rows = ["Staff no,Name,Grade,Sex,Joined,Left,Salary"]
    cells = [("Officer", 400, 400, 40, 40), ("Manager", 120, 180, 45, 20), ("Director", 20, 60, 2, 6)]
    for rank, (level, *counts) in enumerate(cells, 1):
        for kind, count in enumerate(counts):
            for i in range(count):
                joined = f"{1 + i % 12:02}/0{1 + i % 9}/{2025 if i % 10 == 0 and kind < 2 else 2015}"
                left = f"0{1 + i % 9}/11/2025" if kind > 1 else ""
                rows.append(
                    f"{len(rows)},Zebedee {len(rows)},{level},{'FM'[kind % 2]},{joined},{left},{30000 * rank + i}"
                )
    return "\n".join(rows)


def test_from_a_dated_roster_to_compare(visit):
    page = visit(address(QUICK, "institution"))
    upload(page, dated_roster())
    settle(page).get_by_label("Answer").first.click()
    page.get_by_role("option", name="3 April").click()
    expect(page.get_by_text("staff.csv: 1,180 people at 3 levels")).to_be_visible()
    expect(page.locator(".st-key-diagnosis")).to_have_count(0)
    settle(page).get_by_label("Your institution's name").fill("Quillwright")
    press(page, "Confirm")
    expect(page.locator(".st-key-diagnosis")).to_contain_text("Manager")
    assert "Zebedee" not in page.content()

    settle(page).locator(".st-key-aim button").click()
    expect(page.locator(".st-key-page-compare")).to_contain_text("Retention")
    expect(page.locator(".st-key-page-compare")).to_contain_text("Manager")
    expect(page.get_by_label("Institution: type to search")).to_have_value("Quillwright (your own)")
    assert "s=" not in page.url.replace("levels=", "")


def test_a_paste_replaces_the_example_and_names_stay_text(visit):
    page = visit("institution", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_text("Type or edit the figures").click()
    page.evaluate(
        "rows => navigator.clipboard.writeText(rows)",
        "Level\tTotal\tWomen\tMen\nDirector\t18\t5\t13\nStaff\t2,600\t1,200\t1,400",
    )
    expect(settle(page).locator(".js-plotly-plot .trace").first).to_be_attached()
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
