import polars as pl
from playwright.sync_api import expect
from pptx import Presentation

from tests.browser.driving import address, download, press, settle, upload
from tests.importer.made_up_staff import staff_list
from tests.ui.driving import QUICK


def roster():
    """Two years of staff, between which half the women managers in Sales leave."""
    staff = staff_list(6000).filter(Year=2020)
    is_lost = (pl.col("Division") == "Sales") & (pl.col("Gender") == "Female") & (pl.col("Level") == "Manager")
    number = pl.col("Employee ID")
    stayers = staff.filter(number % 11 != 0, ~(is_lost & (number % 2 == 0)))
    return pl.concat([staff, stayers.with_columns(pl.col("Year") + 1)]).write_csv()


def choose(page, question, column):
    settle(page).get_by_role("combobox", name=question).click()
    page.get_by_role("option", name=column).click()


def text_of(slides):
    shapes = [shape for slide in Presentation(slides).slides for shape in slide.shapes]
    rows = [row for shape in shapes if shape.has_table for row in shape.table.rows]
    lines = [shape.text_frame.text for shape in shapes if shape.has_text_frame]
    return "\n".join([*lines, *(" ".join(cell.text for cell in row.cells) for row in rows)])


def test_one_roster_gives_the_worst_division_a_crossed_group_and_slides_that_agree(visit):
    page = visit(address(QUICK, "institution"))
    upload(page, roster())
    press(page, "Confirm")
    expect(page.locator(".st-key-diagnosis")).to_be_visible()
    settle(page).get_by_role("link", name="Learn").first.click()  # which drops the rows, and keeps their totals
    expect(page.locator(".st-key-diagnosis")).to_have_count(0)
    settle(page).get_by_role("link", name="Your institution").first.click()

    choose(page, "Where in the organisation?", "Division")
    parts, crossed = page.locator(".st-key-breakdown"), page.locator(".st-key-crossed")
    expect(parts).to_contain_text("The largest clear loss is in Sales")
    press(settle(page), "Sales")
    expect(page.get_by_text("the baseline is Staff: Sales.")).to_be_visible()
    expect(page.locator(".st-key-diagnosis")).to_contain_text("Manager")
    press(settle(page), "Back to the whole")

    choose(page, "Is it true of all women?", "Ethnicity")
    press(settle(page), "Asian women")
    expect(page.locator(".st-key-diagnosis")).to_contain_text("Where do we lose Asian women?")
    press(settle(page), "Back to the whole")
    expect(parts).to_be_visible()

    settle(page)
    shown = [parts.locator(".pl-chart-title").inner_text()]
    shown.append(" ".join(["All women", *crossed.locator("tr.whole").first.locator(".figure").all_inner_texts()]))
    top_share = crossed.locator("tr", has_text="Asian women").locator(".figure").last.inner_text()
    shown.append(f"Sales {parts.locator('tr', has_text='Sales').locator('.share').inner_text()}")
    press(page, "Share")
    slides = text_of(download(page, "Slides (PowerPoint)"))
    assert [text for text in shown if text not in slides] == []
    (row,) = [line for line in slides.splitlines() if line.startswith("Asian women –")]
    assert top_share not in row.split()  # it is the share of under five people
    assert "s=" not in page.url
