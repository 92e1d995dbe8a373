"""Retake the manual's pictures by following the tutorial in Chromium: `uv run python -m docs.pictures`."""

from pathlib import Path

from playwright.sync_api import Page, expect

from benchmarks.harness import chromium, serve, settle

DOCS = Path(__file__).parent
DRAWING_MS = 5000
"""Long enough for Plotly to draw, and for a passing notice to fade."""


def follow_tutorial(page: Page, url: str) -> None:
    page.goto(url)
    take(page, "compare")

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
    diagnosis.evaluate("element => element.scrollIntoView()")
    page.mouse.wheel(0, -80)  # out from under the menu
    take(page, "diagnosis")

    page.get_by_role("link", name="Plan", exact=True).first.click()
    page.get_by_role("button", name="Adopt this plan").first.wait_for()
    take(page, "plan")


def take(page: Page, name: str) -> None:
    settle(page).mouse.move(0, 0)
    page.wait_for_timeout(DRAWING_MS)
    page.screenshot(path=DOCS / "images" / f"{name}.png")


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(120_000)
        follow_tutorial(tab, server.url)
