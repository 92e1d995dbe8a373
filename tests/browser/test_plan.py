"""A plan from a staff file to its second year, on the page and in the documents."""

import re

from playwright.sync_api import expect

from tests.browser.driving import address, download, press, settle, upload
from tests.documents.reading import text_of
from tests.ui.driving import QUICK

STAFF = {"Officer": (200, 200), "Manager": (50, 90), "Head": (12, 38), "Director": (4, 16)}
DOCUMENTS = {".pptx": "Slides (PowerPoint)", ".html": "Brief to print (HTML)", ".xlsx": "Workbook (Excel)"}
OWN_ACTION = "=1+1 <b>Report</b> to the **board** each term"


def staff_file():
    people = [
        (level, sex) for level, pair in STAFF.items() for sex, n in zip("FM", pair, strict=True) for _ in range(n)
    ]
    return "\n".join(["Staff no,Grade,Sex", *(f"{i},{level},{sex}" for i, (level, sex) in enumerate(people))])


def add_action(page, position, within, choice, owner):
    settle(page).locator(within).get_by_role("button", name="Add an action").click()
    page.get_by_role("menuitem").filter(has_text=choice).first.click()
    action = page.locator(f".st-key-action-{position}")
    action.get_by_label("Owner").fill(owner)
    page.keyboard.press("Enter")
    settle(page)
    action.get_by_role("spinbutton").first.click()
    page.keyboard.type("20300331")
    page.keyboard.press("Escape")
    page.locator("h1").click()
    expect(page.locator(".st-key-question-track")).to_contain_text(
        re.compile(rf"{position + 1} actions?, {position + 1} with")
    )


def enter_year(page, button, women):
    """Paste the headcounts, with this many women among the heads, into the year's grid."""
    expect(page.get_by_role("button", name=button)).to_be_visible()
    rows = (STAFF | {"Head": (women, 50 - women)}).values()
    settle(page).evaluate("rows => navigator.clipboard.writeText(rows)", "\n".join(f"{a}\t{b}" for a, b in rows))
    page.get_by_test_id("stDataFrame").click(position={"x": 140, "y": 52})
    expect(page.locator("td[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Control+V")
    page.wait_for_timeout(1000)  # the grid reads the clipboard, and reports its edits, after a pause
    press(page, button)
    expect(page.get_by_text(re.sub(r"^(\w+)", r"\1ed", button), exact=True)).to_be_attached()


def test_from_a_staff_file_to_a_plan_that_is_tracked_in_another_browser(visit):
    page = visit(address(QUICK.assuming(replicates=40, meetings_per_year=3), "institution"))
    upload(page, staff_file())
    settle(page).get_by_label("Answer").click()
    page.get_by_role("option", name="Yes").click()
    press(page, "Confirm")
    expect(page.locator(".st-key-diagnosis")).to_contain_text("Manager")
    settle(page).get_by_role("link", name="Plan", exact=True).first.click()
    expect(page.locator(".pl-answer")).to_contain_text("within reach")
    settle(page).get_by_role("combobox", name="How sure").click()
    page.get_by_role("option", name="1 time in 2").click()
    expect(page.get_by_text("Changed the target")).to_be_attached()
    press(settle(page), "+ Add a target")
    expect(page.locator(".pl-answer")).to_contain_text("targets are within reach")
    press(settle(page), "Adopt this plan")
    expect(page.get_by_role("heading", name="Are we on track?")).to_be_visible()

    add_action(page, 0, '[class*="st-key-actions-"] >> nth=0', "", "Ana")
    add_action(page, 1, ".st-key-actions-plan", "Make somebody accountable", "Bo")
    add_action(page, 2, ".st-key-actions-plan", "Write my own", "Cy")
    page.locator(".st-key-action-2 textarea").fill(OWN_ACTION)
    page.locator("h1").click()
    press(settle(page), "Share")
    press(page, "Download with these small counts")
    saved = download(page, "Save the study (JSON)").read_bytes()

    page = visit("plan", permissions=["clipboard-read", "clipboard-write"])
    press(page, "Share")
    file = {"name": "study.json", "mimeType": "application/json", "buffer": saved}
    page.locator(".st-key-study-file input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="Are we on track?")).to_be_visible()
    settle(page).keyboard.press("Escape")
    page.get_by_text("Add or correct a year's headcounts").click()
    first = int(page.get_by_role("button", name=re.compile(r"^Add \d")).inner_text()[-4:])
    enter_year(page, f"Add {first}", women=31)
    enter_year(page, f"Add {first + 1}", women=5)
    settle(page).get_by_role("combobox", name="Year").click()
    page.get_by_role("option", name=f"{first} (entered)").click()
    enter_year(page, f"Correct {first}", women=13)

    verdict = settle(page).locator(".pl-standing")
    expect(verdict).to_contain_text(f"Behind the plan: 12.9% in {first + 1}")
    said = [*verdict.locator("h2, p").all_inner_texts(), page.locator(".pl-note").last.inner_text()]
    assert "the plan's levers succeed" in said[-1]
    happened = page.evaluate("document.querySelector('.js-plotly-plot').data.at(-2).y")
    assert [round(share, 1) for share in happened] == [24.3, 12.9]
    actions = [page.locator(f".st-key-action-{i} textarea").input_value() for i in range(3)]
    assert actions[1:] == ["Make somebody accountable for the targets", OWN_ACTION]
    press(page, "Share")
    press(page, "Download with these small counts")
    for suffix, button in DOCUMENTS.items():
        content = download(page, button).read_bytes()
        text = text_of(suffix, content.decode() if suffix == ".html" else content)
        assert [words for words in (*said, *actions, "Ana", "Bo", "Cy") if words not in text] == [], suffix
        assert text.count("31 March 2030") >= 3
