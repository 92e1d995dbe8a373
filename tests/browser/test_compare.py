import html

from playwright.sync_api import expect

from parity_lab.compare.edits import stopped
from parity_lab.editing.edits import home_study
from parity_lab.study.levers.careers import HiringFreeze, PromotionCorrection
from parity_lab.study.study import Scenario
from tests.browser.driving import address, column, download, press, settle
from tests.ui.driving import QUICK, study_in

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


def test_five_scenarios_fit_a_projector_and_escape_closes_a_menu_before_it_stops_presenting(visit):
    scenarios = [
        *QUICK.scenarios[:2],
        stopped(QUICK.scenarios[2], years=5).replace(name="Hire and promote evenly, speak up, stop after 5 years"),
        Scenario(name="Promote evenly into Manager", interventions=[PromotionCorrection(levels=["Manager"])]),
        Scenario(name="3-year hiring freeze", interventions=[HiringFreeze()]),
    ]
    study = QUICK.assuming(years=10).replace(scenarios=scenarios)
    page = visit(address(study) + "&view=present&front=5&beside=levers", 1280, 720)
    expect(page.locator(".st-key-picture-0")).to_contain_text("Freeze ends year 3")
    expect(page.locator(".pl-second")).to_contain_text("does the most")
    expect(page.locator("html[data-loading]")).to_have_count(0)
    expect(page.get_by_role("link", name="Plan")).to_have_count(0)

    rows = [page.get_by_role("slider", name=f"Hiring freeze, scenario {n}").bounding_box()["y"] for n in range(1, 6)]
    assert max(rows) - min(rows) < 1
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    assert [one.bounding_box()["width"] >= 560 for one in page.locator(".js-plotly-plot").all()] == [True, True]
    assert page.evaluate(SMALLEST_TEXT) == []

    press(column(page, 5), "Edit")
    expect(page.get_by_label("Name")).to_be_visible()
    settle(page).keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    assert "view=present" in settle(page).url
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Plan")).to_be_visible()


def test_a_phone_keeps_one_chart_in_view_while_a_lever_moves_and_no_menu_hides_an_error(visit):
    page = visit(address(QUICK), 390, 844)
    expect(chart := page.locator(".js-plotly-plot:visible")).to_have_count(1)
    (lever := column(page, 3).get_by_role("slider").last).press("Home")
    expect(chart).to_contain_text("speak up 2")
    expect(chart).to_be_in_viewport(**WHOLE)
    assert lever.bounding_box()["y"] > chart.bounding_box()["y"] + chart.bounding_box()["height"]

    page.set_viewport_size({"width": 390, "height": 700})
    press(settle(page), "Share")
    file = {"name": "study.json", "mimeType": "application/json", "buffer": b"{"}
    page.locator(".st-key-study-file input[type=file]").set_input_files(file)
    expect(page.locator(".pl-problem")).to_be_in_viewport()
    expect(page.locator(".st-key-sharing")).not_to_be_visible()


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


def test_the_share_menu_copies_the_link_and_an_embed_and_saves_the_brief_and_a_chart(visit):
    page = visit(
        address(QUICK) + "&chart=share&level=1", permissions=["clipboard-read", "clipboard-write"], charts=False
    )
    press(page, "Share")
    press(page, "Copy the link")
    link = page.evaluate("navigator.clipboard.readText()")
    assert (study_in(link), "chart=share" in link, "level=1" in link) == (QUICK, True, True)
    press(page, "Copy a chart embed")
    embed = page.evaluate("navigator.clipboard.readText()").split('"')[1].replace("&amp;", "&")
    assert (study_in(embed), "chart=share" in embed, "level=1" in embed) == (QUICK, True, True)

    brief = download(page, "Brief to print (HTML)").read_text("utf-8")
    assert f'href="{html.escape(link)}"' in brief
    with page.expect_download() as image:
        press(page, "SVG")
    assert image.value.suggested_filename == "parity-lab-tech-company-share-model-1.svg"
    assert all(words in image.value.path().read_text() for words in ("Manager posts", "Tech company", "A simulation"))
