"""Every browser test also fails if a page asks another host for anything: see the `new_tab` fixture."""

from urllib.parse import parse_qs, urlsplit

import psutil
from playwright.sync_api import expect

from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.study.levers.careers import EqualityPolicy, PromotionCorrection
from tests.browser.driving import address, pick, press, settle, upload
from tests.documents.reading import open_book
from tests.helpers import HOSTILE, study_of
from tests.ui.driving import QUICK, study_in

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


def test_hostile_names_stay_text_on_the_other_pages_to_which_the_menu_carries_the_study_and_the_view(visit):
    page = visit(f"{address(STUDY, 'plan')}&level=1")
    expect(page.locator(".st-key-entries-menu a")).to_have_text(["Compare", "Plan", "Your institution", "Learn"])

    def assert_shown(part, name):
        expect(page.locator(f".st-key-{part} .js-plotly-plot .trace").first).to_be_attached()
        expect(settle(page).get_by_test_id("stMain")).to_contain_text(NAMES[name][:24])
        assert_nothing_was_interpreted(page)

    assert_shown("question-target", "institution")
    page.get_by_role("link", name="Your institution", exact=True).click()
    assert_shown("page-institution", "level")
    assert (study_in(page.url), "level=1" in page.url) == (STUDY, True)
    page.go_back()
    expect(page).to_have_title("Plan · Parity Lab")
    press(settle(page), "How sure is this?")
    assert_shown("question-sure", "level")
    page.get_by_role("combobox", name="For").click()
    expect(page.get_by_role("option", name=NAMES["scenario"])).to_be_visible()


def test_hostile_names_stay_text_in_the_brief_and_the_workbook(sim, open_brief):
    study = STUDY.replace(scenarios=[*STUDY.scenarios, {"name": "</script><b>x</b>"}])
    book = open_book(OUTPUTS[".xlsx"].make(sim, study, OnScreen()))
    assert {c.data_type for row in book["Results"] for c in row if c.value == NAMES["scenario"]} == {"s"}
    page = open_brief(study)
    expect(page.locator("h1")).to_contain_text(NAMES["institution"])
    expect(page.locator(".annotation-text", has_text="</script><b>x</b>")).to_have_count(1)
    assert_nothing_was_interpreted(page)


def test_a_visitors_institution_reaches_no_other_visitor_no_log_and_no_other_host(visit, server):
    owner = visit(address(QUICK, "institution"))
    rows = [
        f"Quillwright {1 + (i > 400)},Zebedee Row,{'FM'[i % 3 % 2 or i > 550]},{'AB'[i % 5 % 2]}" for i in range(600)
    ]
    upload(owner, "\n".join(["Level,Name,Gender,Site", *rows]))
    expect(owner.get_by_text("600 people")).to_be_visible()
    press(settle(owner), "Confirm")
    expect(owner.locator(".st-key-diagnosis .js-plotly-plot").first).to_contain_text("Quillwright")
    assert "Zebedee" not in owner.content()
    pick(settle(owner), "Where in the organisation?", "Site")
    press(owner.locator(".st-key-breakdown"), "B")  # the site's script passes the click on
    expect(owner.get_by_text("the baseline is Staff: B.")).to_be_visible()
    settle(owner).locator(".st-key-aim button").click()
    expect(owner.locator(".st-key-page-compare")).to_be_visible()
    assert parse_qs(urlsplit(settle(owner).url).query).keys() & {"s", "unsaved"} == {"unsaved"}

    other = visit("institution?unsaved=1")
    assert "Quillwright" not in other.content()
    other.get_by_role("link", name="Compare", exact=True).click()
    expect(other.locator(".st-key-page-compare .pl-finding")).to_be_visible()
    assert "Quillwright" not in settle(other).content()
    assert "Zebedee" not in owner.content() + server.log.read_text()
    assert "Quillwright" not in server.log.read_text()
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {address.ip for socket in sockets for address in (socket.laddr, socket.raddr) if address} == {"127.0.0.1"}
