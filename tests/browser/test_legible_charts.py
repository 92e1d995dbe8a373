"""No label prints over another or is cut, by the labels' boxes in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from parity_lab.baselines.descriptions import captioned
from parity_lab.baselines.presets import preset
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import Comparison
from parity_lab.loading.defaults import opening_study
from parity_lab.output.to_plotly import NARROW, WIDE, image, to_plotly
from parity_lab.study.institution import AT_SENIOR
from tests.browser.driving import address, press, settle
from tests.helpers import study_of

FAULTS = Path(__file__).with_name("labels.js").read_text("utf-8")
PHONE = 300  # pixels for a chart, on a screen of 320
SMALL = {"replicates": 4, "history_years": 0, "meetings_per_year": 10, "years": 10}
LONG_LEVELS = ("Administrative and Clerical Assistants", "PRINCIPAL WORKFORCE MANAGERS", "Hauptabteilungsleiterinnen")
LONG_SCENARIOS = ("Hire evenly and correct promotions at every level from the second year", "Sponsorship and mentoring")


def of_preset(key):
    return opening_study(preset(key).institution).assuming(**SMALL)


def with_five_scenarios(study):
    more = [study.scenarios[-1].replace(name=name) for name in LONG_SCENARIOS]
    return study.replace(scenarios=[*study.scenarios[:3], *more])


def with_long_names():
    levels = [{"name": name, "people": [90 - 30 * i, 60], "pay": [4 + i, 5 + i]} for i, name in enumerate(LONG_LEVELS)]
    baseline = {
        "name": "The Royal Metropolitan Borough Council of Kingston upon Thames and Its Agencies",
        "year": 2024,
        "groups": ["Black and minority ethnic staff", "White British staff"],
        "levels": levels,
    }
    return with_five_scenarios(opening_study(study_of(baseline).baseline).assuming(**SMALL, exit_threshold=3))


STUDIES = {
    "made up": (lambda: of_preset("tech_company"), ["levels", "comments", "meetings"]),
    "civil service": (lambda: with_five_scenarios(of_preset("uk_civil_service")), ["levels"]),
    "police": (lambda: of_preset("kent_police"), ["levels", "share"]),
    "university": (lambda: of_preset("naples_federico_ii_university"), ["levels", "share"]),
    "many levels": (lambda: opening_study(study_of([(50, 50)] * 12).baseline).assuming(**SMALL), ["levels"]),
    "long names": (with_long_names, list(CHARTS)),
}


@pytest.fixture(scope="module")
def faults_in(browser):
    """Draws a figure in a page that holds only Plotly, and returns what is wrong with its labels."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(content=get_plotlyjs())
        page.add_script_tag(content=f"const faults = {FAULTS}")
        draw = """async ({data, layout}) => {
            const chart = document.body.appendChild(document.createElement("div"));
            await Plotly.newPlot(chart, data, layout, {staticPlot: true});
            const found = faults(chart);
            chart.remove();
            return found;
        }"""
        yield lambda figure: page.evaluate(draw, json.loads(to_json_plotly(figure)))


@pytest.mark.parametrize("name", STUDIES)
def test_charts_at_their_narrowest_and_saved_images_are_legible(faults_in, sim, name):
    make, charts = STUDIES[name]
    study = make()
    results = sim.run_all(study, meetings=any(CHARTS[chart].needs_meetings for chart in charts))
    found = {}
    for chart in charts:
        built = captioned(CHARTS[chart].build(Comparison(sim, study, results, AT_SENIOR)), study.baseline)
        found[chart, PHONE] = faults_in(to_plotly(built, PHONE, height=340, on_paper=True))
        for width in (NARROW, WIDE) if chart == charts[-1] else (NARROW,):
            found[chart, width] = faults_in(image(built, width))
    # Six names of up to 70 letters do not fit beside a phone's chart. They may be shortened there, but never overlap.
    if study.scenarios[-1].name in LONG_SCENARIOS:
        found |= {
            key: [f for f in faults if "…" not in f or " is over " in f]
            for key, faults in found.items()
            if PHONE in key
        }
    assert [f"{where}: {fault}" for where, faults in found.items() for fault in faults] == []


def assert_legible(page, panels, whole=True):
    """Wait until each chart has been redrawn at its new width, and check the labels."""
    page.wait_for_function(
        """panels => {
            const charts = [...document.querySelectorAll(".stPlotlyChart")];
            const drawn = chart => chart.querySelector(".main-svg:has(.trace)")?.getBoundingClientRect().width;
            const fits = chart => Math.abs(drawn(chart) - chart.closest(".stVerticalBlock").clientWidth) < 2;
            return charts.length === panels && charts.every(fits);
        }""",
        arg=panels,
    )
    page.wait_for_timeout(300)  # the labels follow the window's size a moment later
    settle(page)
    assert [
        fault for fault in page.locator("body").evaluate(FAULTS) if whole or not re.search("….*is cut", fault)
    ] == []


def test_present_and_the_embed_show_five_scenarios_and_long_names_whole(visit):
    page = visit(address(STUDIES["civil service"][0]()) + "&view=present", 1280, 720)
    for width, height in ((1280, 720), (1440, 900), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        assert_legible(page, 2, whole=False)
        for chart in page.locator(".js-plotly-plot").all():
            expect(chart).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 20

    press(page, "Stop presenting")
    press(settle(page), "Share")
    code = page.get_by_label("HTML that embeds the chart").input_value()
    page.goto(page.url.split("?")[0] + "_stcore/health")
    page.set_viewport_size({"width": 320, "height": 600})
    page.set_content(f'<body style="margin: 0">{code}')
    iframe = page.locator("iframe")
    embed = settle(iframe.element_handle().content_frame())
    expect(embed.locator(".pl-subject")).to_have_text(
        "UK Civil Service · Senior: Higher and Senior Officer and above · A simulation of 10 years"
    )
    expect(embed.get_by_text("Civil Service Statistics 2022")).to_be_attached()
    expect(embed.get_by_test_id("stMain").locator("a, input, button").filter(visible=True)).to_have_count(0)
    heights = []
    for width in (320, 390, 680, 1200):
        page.set_viewport_size({"width": width, "height": 600})
        assert_legible(embed, 1, whole=width > 400)
        heights.append(embed.get_by_test_id("stMainBlockContainer").evaluate("block => block.offsetHeight + 1"))
        expect(iframe).to_have_attribute("height", str(heights[-1]))
    height_without_script = int(code.split('height="')[1].split('"')[0])
    assert max(heights) <= height_without_script < 1.25 * max(heights)
