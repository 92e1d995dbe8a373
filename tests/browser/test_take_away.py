import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from parity_lab.baselines.presets import PRESETS
from parity_lab.loading.defaults import opening_study
from tests.ui.driving import study_in

FULL = opening_study(PRESETS["uk_civil_service"].institution).assuming(replicates=20, years=8, exit_threshold=40)
FULL = FULL.replace(
    scenarios=[*FULL.scenarios, *(FULL.scenarios[2].replace(name=f"Another way, no. {n}") for n in (1, 2))]
)


@pytest.mark.parametrize("study", [opening_study(), FULL], ids=["default", "five scenarios"])
def test_the_brief_opens_offline_and_prints_on_two_pages(open_brief, study):
    page = open_brief(study)
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    assert study_in(page.get_by_role("link").get_attribute("href")) == study
    for paper in ("A4", "Letter"):
        assert len(PdfReader(io.BytesIO(page.pdf(format=paper))).pages) <= 2
    text = page.inner_text("main")
    expected = ("not legal advice", "model version 1", "Hire and promote evenly", "✓", "Two groups only")
    assert [words for words in expected if words not in text] == []
