import pytest
from playwright.sync_api import expect

from parity_lab import read_study
from parity_lab.editing.edits import home_study
from tests.browser.driving import address, column, download, pick, press, settle, study_in
from tests.ui.driving import QUICK

POLICY = "The share of new hires who are women"
WHOLE = {"ratio": 0.99}


@pytest.mark.parametrize(("path", "width", "height"), [("", 1440, 900), ("?view=present", 1280, 720)])
def test_the_page_opens_on_the_chart_with_every_scenarios_levers(visit, path, width, height):
    page = visit(path, width, height)
    for kind, count in ((".js-plotly-plot", 1), ('[data-testid="stSlider"]', 6)):
        expect(page.locator(kind)).to_have_count(count)
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(**WHOLE)
    assert study_in(page.url) == home_study()


def test_a_phone_opens_on_a_whole_chart(visit):
    page = visit("", 390, 844)
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(**WHOLE)


def test_a_moved_lever_shifts_nothing_and_survives_reload_and_back(visit):
    page = visit(address(QUICK) + "&chart=meetings")
    expect(page.locator(".js-plotly-plot .trace").last).to_be_attached()
    slider, head = column(page, 3).get_by_role("slider", name=POLICY), column(page, 3).locator(".pl-head")
    before = head.inner_text()
    slider.evaluate("""slider => {
        window.tops = new Set();
        const box = slider.closest(".stElementContainer");
        const watch = () => (tops.add(Math.round(box.getBoundingClientRect().top)), requestAnimationFrame(watch));
        watch();
    }""")
    slider.press("End")
    expect(head).not_to_have_text(before, use_inner_text=True)
    after = settle(page).locator(".pl-head").last.inner_text()
    assert len(page.evaluate("[...tops]")) == 1

    page.reload()
    expect(settle(page).locator(".pl-head").last).to_have_text(after, use_inner_text=True)
    page.go_back()
    expect(slider).to_have_value("50")
    page.go_forward()
    expect(slider).to_have_value("100")


def test_a_double_click_removes_one_scenario_and_a_typed_name_is_duplicated(visit):
    page = visit(address(QUICK))
    press(column(page, 1), "Edit")
    page.get_by_role("button", name="Remove").dblclick(delay=60)
    expect(page.locator(".pl-head")).to_have_count(3)
    press(settle(page).locator(".st-key-scenario-menu-0-of-2"), "Edit")
    page.get_by_label("Name").fill("Typed")
    press(page, "Duplicate")
    expect(page.locator(".pl-head h2")).to_have_text(
        ["Baseline", "Typed", "Hire and promote evenly, speak up", "Typed copy"]
    )
    for _ in range(3):
        before = settle(page).url
        press(page, "Undo")
        expect(page).not_to_have_url(before)
    assert study_in(settle(page).url) == QUICK


def test_the_share_menu_copies_saves_and_opens(visit):
    page = visit(address(QUICK) + "&chart=share&level=1", permissions=["clipboard-read", "clipboard-write"])
    press(page, "Share")
    press(page, "Copy the link")
    link = page.evaluate("navigator.clipboard.readText()")
    assert (study_in(link), "chart=share" in link, "level=1" in link) == (QUICK, True, True)
    press(page, "Copy a chart embed")
    embed = page.evaluate("navigator.clipboard.readText()").split('"')[1].replace("&amp;", "&")

    assert download(page, "Results (CSV)").read_text("utf-8-sig").splitlines()[:2] == [
        "scenario,year,level,metric,group,mean,low,high",
        "Baseline,0,Staff,share,women,0.3,0.3,0.3",
    ]
    saved = read_study(download(page, "Save the study (JSON)"))
    assert saved == QUICK.replace(view={"level": "Manager", "chart": "share"})

    chooser, two = page.locator("input[type=file]"), QUICK.replace(scenarios=QUICK.scenarios[:1])
    chooser.set_input_files(
        {"name": "a.json", "mimeType": "application/json", "buffer": two.model_dump_json().encode()}
    )
    expect(page.locator(".pl-head")).to_have_count(2)
    chooser.set_input_files({"name": "b.json", "mimeType": "application/json", "buffer": b'{"version": 7}'})
    expect(page.locator(".pl-problem")).to_contain_text("version is 7")
    assert study_in(page.url) == two

    press(settle(page), "Share")
    with page.expect_download() as image:
        press(settle(page), "SVG")
    assert image.value.suggested_filename == "parity-lab-tech-company-share-model-1.svg"
    assert all(words in image.value.path().read_text() for words in ("senior posts", "Tech company", "A simulation"))

    page.goto(embed)
    expect(page.locator(".pl-finding")).to_contain_text("Manager posts")
    expect(settle(page).locator(".js-plotly-plot")).to_have_count(1)
    expect(page.get_by_test_id("stMain").locator("a, input, button").filter(visible=True)).to_have_count(0)


def test_the_link_restores_the_presentation(visit):
    page = visit(address(QUICK), 1920, 1080)
    press(page, "Present")
    expect(page.get_by_role("button", name="Stop presenting")).to_be_visible()
    pick(settle(page), "Chart", "Strain")
    expect(page.locator(".pl-finding")).to_contain_text("strain")
    page.reload()
    expect(settle(page).locator(".pl-finding")).to_contain_text("strain")
    expect(page.get_by_role("link", name="Plan")).to_have_count(0)
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 20
