import io
import shutil

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from parity_lab.baselines.presets import PRESETS
from parity_lab.loading.defaults import opening_study
from tests.browser.driving import address, fetch_brief, study_in

FULL = opening_study(PRESETS["uk_civil_service"].institution).assuming(replicates=20, years=8, exit_threshold=40)
FULL = FULL.replace(
    scenarios=[*FULL.scenarios, *(FULL.scenarios[2].replace(name=f"Another way, no. {n}") for n in (1, 2))]
)


@pytest.mark.parametrize("study", [opening_study(), FULL], ids=["default", "five scenarios"])
def test_the_brief_opens_offline_and_prints_on_two_pages(visit, browser, tmp_path, study):
    path = shutil.copy(fetch_brief(visit(address(study))), tmp_path / "brief.html")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        expect(page.locator(".js-plotly-plot")).to_have_count(4)
        assert study_in(page.get_by_role("link").get_attribute("href")) == study
        for paper in ("A4", "Letter"):
            pages = PdfReader(io.BytesIO(page.pdf(format=paper, path=tmp_path / f"{paper}.pdf"))).pages
            assert len(pages) <= 2
        text = page.inner_text("main")
    assert all(
        words in text
        for words in (
            "not legal advice",
            "model version 1",
            "Hire and promote evenly",
            "✓",
            "Two groups only",
        )
    )
