from playwright.sync_api import expect

from parity_lab import read_study
from parity_lab.editing.edits import home_study
from tests.browser.driving import address, column, download, pick, press, settle, study_in
from tests.ui.driving import QUICK

WHOLE = {"ratio": 0.99}
SMALLEST_TEXT = """() => {
    const texts = document.createTreeWalker(document.querySelector(".st-key-site-present"), NodeFilter.SHOW_TEXT);
    const small = [];
    while (texts.nextNode()) {
        const {data, parentElement: holder} = texts.currentNode;
        const isSeen = data.trim() && holder.checkVisibility() && holder.getBoundingClientRect().height > 2;
        if (isSeen && parseFloat(getComputedStyle(holder).fontSize) < 16) small.push(data);
    }
    return small;
}"""


def test_the_first_screen_has_both_charts_and_every_lever(visit):
    page = visit("", 1440, 900)
    for kind, count in ((".js-plotly-plot", 2), ('[data-testid="stSlider"]', 9)):
        expect(page.locator(kind)).to_have_count(count)
        expect(page.locator(kind).last).to_be_in_viewport(**WHOLE)
    assert study_in(page.url) == home_study()


def test_a_rooms_questions_take_four_actions_at_most_and_five_scenarios_fit_a_projector(visit):
    page = visit(address(QUICK.assuming(years=10)) + "&view=present", 1280, 720)
    finding, second, chart = (page.locator(one) for one in (".pl-finding", ".pl-second", ".st-key-picture-0"))

    def close_menu():
        settle(page).keyboard.press("Escape")
        expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)

    press(page, "Add a scenario")
    page.get_by_role("slider", name="Promotion correction, scenario 4").press("End")
    expect(finding).to_contain_text("“Promote evenly” takes")
    press(column(settle(page), 4), "Edit")
    press(page, "Manager")
    expect(finding).to_contain_text("“Promote evenly into Manager”")
    close_menu()

    press(column(page, 3), "Edit")
    page.get_by_role("radio", name="5 years").click()
    expect(column(page, 3)).to_contain_text("speak up, stop after 5 years")
    expect(chart).to_contain_text("Stops year 5")
    close_menu()

    press(page, "Add a scenario")
    expect(page.locator(".pl-head")).to_have_count(6)
    press(settle(page), "Add a lever")
    page.get_by_role("menuitem", name="Hiring freeze").click()
    expect(column(page, 5)).to_contain_text("3-year hiring freeze")
    expect(chart).to_contain_text("Freeze ends year 3")

    rows = [page.get_by_role("slider", name=f"Hiring freeze, scenario {n}").bounding_box()["y"] for n in range(1, 6)]
    assert max(rows) - min(rows) < 1
    pick(settle(page), "Second chart", "Chance of promotion: men")
    expect(second).to_contain_text("chance of promotion into senior posts for a man")
    pick(settle(page), "Second chart", "Which lever does most")
    expect(second).to_contain_text("promotion correction does the most")

    assert settle(page).get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    assert all(one.bounding_box()["width"] >= 560 for one in page.locator(".js-plotly-plot").all())
    assert page.evaluate(SMALLEST_TEXT) == []
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Plan")).to_be_visible()


def test_a_phone_keeps_one_chart_of_all_scenarios_in_view_while_a_lever_moves(visit):
    page = visit(address(QUICK), 390, 844)
    expect(chart := page.locator(".js-plotly-plot:visible")).to_have_count(1)
    (lever := column(page, 3).get_by_role("slider").last).press("Home")
    expect(chart).to_contain_text("speak up 2")
    expect(chart).to_be_in_viewport(**WHOLE)
    assert lever.bounding_box()["y"] > chart.bounding_box()["y"] + chart.bounding_box()["height"]


def test_a_moved_lever_shifts_nothing_blanks_nothing_and_survives_reload_and_back(visit):
    page = visit(address(QUICK))
    expect(page.locator(".st-key-picture-1 .trace").last).to_be_attached()
    expect(page.locator("html[data-loading]")).to_have_count(0)  # until then, nobody sees the page
    slider, finding = (
        page.get_by_role("slider", name="Equality policy, scenario 3", exact=True),
        page.locator(".pl-finding"),
    )
    slider.evaluate("""slider => {
        window.seen = new Set();
        const charts = () => [...document.querySelectorAll(".stPlotlyChart")].filter(chart => chart.offsetHeight);
        const watch = () => {
            const levers = slider.closest(".st-key-levers").getBoundingClientRect();
            seen.add(`${charts().length} charts, levers at ${levers.top}`);
            requestAnimationFrame(watch);
        };
        watch();
    }""")
    slider.press("End")
    expect(finding).to_contain_text("“Hire 100% women")
    expect(column(page, 3)).to_contain_text("Hire 100% women")
    after = settle(page).locator(".pl-finding").inner_text()
    assert len(seen := page.evaluate("[...seen]")) == 1, seen
    expect(slider).to_be_focused()

    page.reload()
    expect(finding).to_have_text(after)
    page.go_back()
    expect(slider).to_have_value("50")
    assert "front" not in page.url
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
    expect(page.locator(".pl-head")).to_have_text(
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
    assert saved == QUICK.replace(view={"level": "Manager", "chart": "share", "beside": "comments"})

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
    pick(settle(page), "First chart", "Strain")
    expect(page.locator(".pl-finding")).to_contain_text("strain")
    page.reload()
    expect(settle(page).locator(".pl-finding")).to_contain_text("strain")
    expect(page.get_by_role("link", name="Plan")).to_have_count(0)
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 20
