"""The built wheel, served from another folder."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.driving import SELDOM_COLLECTING, address, need, press, settle, upload
from tests.helpers import until
from tests.ui.driving import QUICK

PROJECT = Path(__file__).parents[2]
SHIPPED = ("model", "pages", "ui", ".streamlit", "streamlit_app.py")
STRAYS = (".streamlit/secrets.toml", "ui/state.py.orig", "ui/__pycache__/state.pyc", "pages/plan.py~", "staff.csv")
# The server is rigged so that Compare fails, and to log what is otherwise unseen.
RIGGING = """
import asyncio, os, sys, tempfile
sys.path.insert(0, sys.argv.pop(1))
import parity_lab.cli, parity_lab.compare.findings as leads
from parity_lab.diagnosis.splitting import KeptTotals
assert parity_lab.cli.__file__.startswith(sys.path[0])
def fail(shown, *_):
    raise ValueError(shown.study.baseline.name)
leads.lead = fail
tempfile.SpooledTemporaryFile.rollover = lambda _: print("spooled to disk", flush=True)
KeptTotals.__del__ = lambda _: print("totals freed", flush=True)
os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "1"
asyncio.sleep = lambda seconds, *more, sleep=asyncio.sleep: sleep(min(seconds, 1), *more)  # sessions are swept sooner
parity_lab.cli.main()
"""


def copy_with_strays(folder):
    folder.mkdir()
    for name in (*SHIPPED, "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, folder / name)
    for name in STRAYS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    need(shutil.which("uv"), "uv is not on PATH")
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", folder, copy_with_strays(folder / "source")], check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        yield wheel


@pytest.fixture(scope="module")
def rigged(wheel, tmp_path_factory):
    wheel.extractall(site := tmp_path_factory.mktemp("site"))
    with harness.serve([sys.executable, "-c", SELDOM_COLLECTING + RIGGING, str(site)]) as server:
        yield server


def test_the_wheel_adds_one_name_and_no_stray_file_and_serves_a_cold_deep_link(new_tab, wheel, rigged):
    assert {n.split("/")[0] for n in wheel.namelist() if ".dist-info/" not in n} == {"parity_lab"}
    assert not [name for name in wheel.namelist() if name.endswith((*STRAYS, ".pyc"))]
    page = new_tab(rigged.url + "ladder")
    expect(page.locator(".st-key-page-story .js-plotly-plot .trace").first).to_be_attached()
    expect(page.locator(".stApp")).to_have_css("background-color", "rgb(250, 249, 246)")


def test_an_upload_stays_off_the_disk_and_out_of_an_errors_log_and_its_totals_go_with_the_session(new_tab, rigged):
    rows = [f"{i:0200},{'Lead' if i % 4 == 0 else 'Staff'},{'FM'[i % 3 % 2]},{'AB'[i % 5 % 2]}" for i in range(6000)]
    page = new_tab(rigged.url + address(QUICK, "institution"), charts=False)
    upload(page, "\n".join(["ID,Level,Gender,Site", *rows]))  # over the megabyte at which Starlette would spool
    settle(page).get_by_label("Your institution's name").fill("Quillwright")
    press(page, "Confirm")
    expect(page.get_by_role("heading", name="Break it down")).to_be_visible()
    settle(page).get_by_role("link", name="Compare", exact=True).click()
    expect(page.locator(".pl-problem")).to_contain_text("Something went wrong")
    assert "ValueError" not in page.content()
    log = rigged.log.read_text()
    assert [words for words in ("board.py", "ValueError") if words not in log] == []
    assert [words for words in ("Quillwright", "spooled", "totals freed") if words in log] == []
    page.close()
    until(lambda: "totals freed" in rigged.log.read_text(), 20)
