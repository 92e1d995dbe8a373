"""Every browser test also fails if a page asks another host for anything: see the `new_tab` fixture."""

import shutil
import sys

import openpyxl
import psutil
from playwright.sync_api import expect

from benchmarks import harness
from parity_lab.study.levers.careers import EqualityPolicy, PromotionCorrection
from tests.browser.driving import address, download, fetch_brief, pick, press, settle, upload
from tests.helpers import HOSTILE, study_of, until
from tests.ui.driving import QUICK

NAMES = {"institution": f"I {HOSTILE}", "level": "<b>L</b> %{y} **x**", "scenario": f"=S {HOSTILE}"}
GROUP = "<b>x</b> **b** www.a.test"
STUDY = study_of(
    {
        "name": NAMES["institution"],
        "groups": [GROUP, "Others"],
        "levels": [{"name": n, "people": [30, 60]} for n in ("A", NAMES["level"])],
    },
    [[EqualityPolicy(route="at_once", share=0.6), PromotionCorrection(levels=[NAMES["level"]])]],
    replicates=10,
    years=3,
    exit_threshold=9,
)
STUDY = STUDY.replace(scenarios=[STUDY.scenarios[0].replace(name=NAMES["scenario"])])


def assert_nothing_was_interpreted(page):
    assert page.locator('a[href*=":9/"], a[href*="a.test"], .js-plotly-plot a, img[src*=":9/"]').count() == 0
    bold = page.locator("b, strong, tspan[style*=bold]").all_text_contents()
    assert not {"b", "x", "L"} & set(bold)


def test_hostile_names_stay_text_on_compare_and_in_its_charts(visit):
    page = visit(address(STUDY) + "&chart=levels")
    expect(page.locator(".pl-head").last).to_have_text(NAMES["scenario"])
    expect(page.locator(".xtick", has_text="<b>L</b>")).to_have_count(1)
    expect(page.locator(".pl-lever").first).to_contain_text(GROUP)
    page.locator(".st-key-picture-0 .scatterlayer .point").last.hover(force=True)
    expect(page.locator(".hoverlayer").first).to_contain_text(NAMES["scenario"][:20])
    press(page, "Edit")
    expect(page.get_by_role("button", name="Level 2")).to_have_count(2)  # in place of a name that is not plain
    assert_nothing_was_interpreted(page)
    page.keyboard.press("Escape")
    settle(page).get_by_role("combobox", name="Institution").press("ArrowDown")
    expect(page.get_by_role("option").first).to_contain_text(NAMES["institution"])
    assert_nothing_was_interpreted(page)
    page.keyboard.press("Escape")
    pick(page, "First chart", "Comments heard, by group")
    expect(page.locator(".legendtext", has_text="<b>x</b>")).to_have_count(1)
    settle(page).get_by_text("All figures").click()
    expect(page.locator(".pl-table").first).to_contain_text(NAMES["scenario"])
    assert_nothing_was_interpreted(page)


def test_hostile_names_stay_text_on_the_other_pages(visit):
    for path, name in (("plan", "institution"), ("plan&question=sure", "level"), ("institution", "level")):
        route, _, query = path.partition("&")
        page = visit(f"{address(STUDY, route)}&level=1&{query}")
        expect(page.locator(".js-plotly-plot .trace").first).to_be_attached()
        expect(page.get_by_test_id("stMain")).to_contain_text(NAMES[name][:24])
        if query:
            page.get_by_role("combobox", name="For").click()
            expect(page.get_by_role("option", name=NAMES["scenario"])).to_be_visible()
        assert_nothing_was_interpreted(page)


def test_hostile_names_stay_text_in_the_brief_and_the_workbook(visit, browser, tmp_path):
    study = STUDY.replace(scenarios=[*STUDY.scenarios, {"name": "</script><b>x</b>"}])
    page = visit(address(study))
    brief = shutil.copy(fetch_brief(page), tmp_path / "brief.html")
    book = openpyxl.load_workbook(shutil.copy(download(page, "Workbook (Excel)"), tmp_path / "book.xlsx"))
    assert {c.data_type for row in book["Results"] for c in row if c.value == NAMES["scenario"]} == {"s"}
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(brief.as_uri())
        expect(page.locator("h1")).to_contain_text(NAMES["institution"])
        expect(page.locator(".annotation-text", has_text="</script><b>x</b>")).to_have_count(1)
        assert_nothing_was_interpreted(page)


def test_a_visitors_institution_reaches_no_other_visitor_no_log_and_no_other_host(visit, server):
    owner = visit(address(QUICK, "institution"))
    upload(owner, "Level,Name,Gender\n" + "Quillwright,Zebedee Row,F\nQuillwright,Zebedee Row,M\n" * 300)
    expect(owner.get_by_text("600 people")).to_be_visible()
    press(settle(owner), "Confirm")
    expect(owner.locator(".st-key-diagnosis")).to_be_attached()
    settle(owner).get_by_role("link", name="Compare", exact=True).click()
    settle(owner).get_by_role("link", name="Your institution").click()
    expect(owner.locator(".st-key-diagnosis .js-plotly-plot").first).to_contain_text("Quillwright")
    assert owner.url.endswith("?unsaved=1")

    for path in ("?unsaved=1", "institution?unsaved=1"):
        assert "Quillwright" not in visit(path).content()
    assert "Zebedee" not in owner.content() + server.log.read_text()
    assert "Quillwright" not in server.log.read_text()
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {address.ip for socket in sockets for address in (socket.laddr, socket.raddr) if address} == {"127.0.0.1"}


RIGGING = """
import os, tempfile, parity_lab.cli, parity_lab.compare.findings as leads
from parity_lab.diagnosis.splitting import KeptTotals
def fail(shown, *_):
    raise ValueError(shown.study.baseline.name)
leads.lead = fail
tempfile.SpooledTemporaryFile.rollover = lambda _: print("spooled to disk", flush=True)
KeptTotals.__del__ = lambda _: print("totals freed", flush=True)
os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "1"
parity_lab.cli.main()
"""


def test_an_upload_stays_off_the_disk_and_out_of_an_errors_log_and_its_totals_go_with_the_session(new_tab):
    """The server is rigged so that Compare fails, and to log what is otherwise unseen."""
    rows = [f"{i:0200},{'Lead' if i % 4 == 0 else 'Staff'},{'FM'[i % 3 % 2]},{'AB'[i % 5 % 2]}" for i in range(6000)]
    with harness.serve([sys.executable, "-c", RIGGING]) as rigged:
        page = new_tab(rigged.url + address(STUDY, "institution"))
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
