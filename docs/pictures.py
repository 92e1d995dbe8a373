"""Retake the manual's pictures by following the tutorial in Chromium: `uv run python -m docs.pictures`."""

import re
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from benchmarks.harness import chromium, serve, settle

DOCS = Path(__file__).parent
DRAWING_MS = 5000
"""Long enough for Plotly to draw, and for a passing notice to fade."""


def follow_tutorial(page: Page, url: str) -> None:
    page.goto(url)
    search = settle(page).get_by_placeholder("Find an employer")
    search.fill("manufacturing")
    page.get_by_role("button", name="The industry's median").click()
    page.wait_for_url("**industry_manufacturing")
    page.reload()  # without the notice of what changed
    take(page, "compare")

    type_returns(page)
    scroll_to(page, page.get_by_role("heading", name="Among its peers"))
    take(page, "peers")

    page.get_by_role("link", name="Plan", exact=True).first.click()
    page.get_by_label("At least (%)").fill("30")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Aim for that value").wait_for()
    take(page, "plan")

    staff = (DOCS / "tutorial.md").read_text("utf-8").split("```csv\n")[1].split("```")[0]
    page.get_by_role("link", name="Your institution", exact=True).first.click()
    upload = settle(page).locator("input[type=file]")
    upload.set_input_files({"name": "Acme.csv", "mimeType": "text/csv", "buffer": staff.encode()})
    confirm = page.get_by_role("button", name="Confirm", exact=True)
    confirm.wait_for()
    take(page, "reading")

    confirm.click()
    diagnosis = page.locator(".st-key-diagnosis")
    expect(diagnosis).to_contain_text("Manager", timeout=60_000)
    scroll_to(page, diagnosis)
    take(page, "diagnosis")


def type_returns(page: Page) -> None:
    page.get_by_placeholder("Find an employer").fill("Quillwright")
    page.get_by_role("button", name="Not listed?").click()
    page.get_by_label("Number of staff").fill("1400")
    page.get_by_role("combobox", name="Industry").click()
    page.get_by_role("option", name="Manufacturing").click()
    heading, _, *rows = (line for line in (DOCS / "tutorial.md").read_text("utf-8").splitlines() if line[:1] == "|")
    for row in rows:
        for label, figure in zip(heading.split("|")[1:-1], row.split("|")[1:-1], strict=True):
            name = re.compile(rf"^{label.strip()}( \(%\))?$")
            page.get_by_role("spinbutton", name=name).first.fill(figure.strip())
        page.get_by_role("button", name=re.compile("^(Use this return|Save)$")).click()
        page.get_by_role("heading", name=f"In {row[2:6]}, women were").wait_for()
        settle(page)


def scroll_to(page: Page, place: Locator) -> None:
    place.evaluate("element => element.scrollIntoView()")
    page.mouse.wheel(0, -80)  # out from under the menu


def take(page: Page, name: str) -> None:
    settle(page).mouse.move(0, 0)
    page.wait_for_timeout(DRAWING_MS)
    page.screenshot(path=DOCS / "images" / f"{name}.png")


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(120_000)
        follow_tutorial(tab, server.url)
