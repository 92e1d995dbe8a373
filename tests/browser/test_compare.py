from playwright.sync_api import expect

from parity_lab import read_study
from parity_lab.study.study import opening_study
from tests.browser.driving import download, settle, study_in


def last_card(page):
    return page.locator(".pl-card").last


def test_a_moved_lever_survives_reload_a_pasted_link_and_back(visit):
    page = visit()
    expect(page.locator(".js-plotly-plot .bars")).not_to_have_count(0)
    assert study_in(page.url) == opening_study()
    before = last_card(page).inner_text()

    page.get_by_role("slider", name="Share of women").press("ArrowRight")
    expect(last_card(page)).to_contain_text("Hire 51% women")
    after = last_card(settle(page)).inner_text()
    assert after.replace("51%", "50%") != before
    assert last_card(visit(page.url)).inner_text() == after

    page.reload()
    expect(last_card(settle(page))).to_contain_text("Hire 51% women")
    page.go_back()
    expect(last_card(page)).to_contain_text("Hire 50% women")
    expect(page.get_by_role("slider", name="Share of women")).to_have_value("50")
    page.go_forward()
    expect(last_card(page)).to_contain_text("Hire 51% women")


def test_a_study_saves_and_opens_and_a_bad_file_leaves_it_alone(visit):
    page = visit()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".pl-card")).to_have_count(3)
    page.get_by_role("button", name="Save or open").click()
    saved = download(page, "Save the study (JSON)").read_bytes()
    assert read_study(saved) == study_in(page.url)

    other = visit()
    other.get_by_role("button", name="Save or open").click()
    chooser = other.locator("input[type=file]")
    chooser.set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": saved})
    expect(other.locator(".pl-card")).to_have_count(3)
    chooser.set_input_files({"name": "b.json", "mimeType": "application/json", "buffer": b'{"version": 7}'})
    expect(other.locator(".pl-problem")).to_contain_text("version is 7")
    assert study_in(other.url) == read_study(saved)


def test_results_download_as_csv(visit):
    page = visit()
    page.get_by_role("button", name="Download", exact=True).click()
    lines = download(page, "Results (CSV)").read_text("utf-8-sig").splitlines()
    assert lines[:2] == [
        "scenario,year,level,metric,group,mean,low,high",
        "Baseline,0,Staff,share,women,0.3,0.3,0.3",
    ]
