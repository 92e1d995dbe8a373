"""Steps that the browser tests share."""

import gc
import os
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from parity_lab.loading import links
from parity_lab.loading.files import write_study
from tests.ui.driving import QUICK

ONE_SCENARIO = QUICK.replace(scenarios=QUICK.scenarios[:1])
OWN = ONE_SCENARIO.replace(baseline=QUICK.baseline.replace(name="Quillwright", levels=QUICK.baseline.levels[:3]))
# As in the tests' own processes, garbage is collected seldom. It takes a sixth off a server's start.
SELDOM_COLLECTING = f"import gc; gc.set_threshold{gc.get_threshold()}\n"
LAUNCHER = (
    sys.executable,
    "-c",
    SELDOM_COLLECTING + "import runpy; runpy.run_module('parity_lab', run_name='__main__')",
)
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

_AT_REST = """() => document.getAnimations().every((animation) =>
    animation.playState !== "running" || animation.effect.getComputedTiming().endTime === Infinity)"""


def still(page):
    """Wait until the page is whole, and nothing is fading in or sliding open."""
    settle(page).wait_for_function(_AT_REST)
    return page


def need(found, reason):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def address(study, path=""):
    return f"{path}?s={links.encode(study)}"


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).first.click()
    return started.value.path()


def upload(page, text):
    file = {"name": "staff.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def open_file(page, study):
    """Open a study that is somebody's own, through the Share menu, and close the menu."""
    if not page.locator(".st-key-sharing").count():
        press(page, "Share")
    file = {"name": "study.json", "mimeType": "application/json", "buffer": write_study(study).encode()}
    page.locator(".st-key-study-file input[type=file]").set_input_files(file)
    expect(page.get_by_text("Opened a saved study")).to_be_attached()
    settle(page).keyboard.press("Escape")
    expect(page.locator(".st-key-sharing")).to_have_count(0)
    page.evaluate(TWO_FRAMES)  # in which the closed menu hands the focus back, and would take a key with it
    return settle(page)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def pick(page, label, option):
    (box := page.get_by_role("combobox", name=label)).wait_for()
    still(page)
    box.scroll_into_view_if_needed()
    page.evaluate(TWO_FRAMES)  # in which the scroll is announced, which would close the list
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def column(page, case):
    """Compare's column for the baseline (0) or a scenario."""
    return page.locator(f".st-key-column-{case}")
