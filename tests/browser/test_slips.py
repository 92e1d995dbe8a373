"""A double-click or a paste loses nothing."""

import pytest
from playwright.sync_api import expect

from parity_lab.loading.defaults import dated
from parity_lab.planning.edits import with_plan_adopted
from parity_lab.planning.search import find_plan
from parity_lab.study.plan import Action
from parity_lab.study.target import SingleTarget, Target
from tests.browser.driving import address, column, press, settle, still
from tests.ui.driving import QUICK, study_in

ALSO = [SingleTarget(level="Manager", value=0.9, year=4), SingleTarget(level="VP", value=0.8, year=5)]
TARGET = Target(level="Senior", value=0.7, year=3, also=ALSO)


def double_click(page, button, pause):
    button.wait_for()
    still(page)
    button.hover()  # which waits until it is in view and has stopped moving
    box = button.bounding_box()
    for wait in (pause, 600 - pause):  # the site ignores a click in the same place for half a second
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(wait)
    return study_in(settle(page).url)


@pytest.fixture(scope="module")
def study(sim):
    study = QUICK.replace(baseline=dated(QUICK.baseline))
    return with_plan_adopted(study, find_plan(sim, study, TARGET).options[0], TARGET).study


def test_a_years_headcounts_are_pasted_into_the_grid_and_its_form_stays_open_for_the_next(visit, study):
    page, year = (
        visit(address(study, "plan"), permissions=["clipboard-read", "clipboard-write"], charts=False),
        study.plan.year + 1,
    )
    people = [(women + 3, men - 2) for women, men in (level.people for level in study.baseline.levels)]
    page.evaluate("rows => navigator.clipboard.writeText(rows)", "\n".join(f"{a}\t{b}" for a, b in people))
    page.get_by_text("Add or correct a year's headcounts").click()
    page.get_by_test_id("stDataFrame").click(position={"x": 140, "y": 52})
    expect(page.locator("td[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Control+V")
    page.wait_for_timeout(1000)  # the grid reads the clipboard, and reports its edits, after a pause
    press(page, f"Add {year}")
    expect(page.get_by_role("button", name=f"Add {year + 1}")).to_be_visible()
    expect(page.locator(".pl-standing")).to_contain_text(str(year))


def test_a_double_click_removes_one_action_and_one_target_and_leaves_the_others_whole(visit, study):
    actions = tuple(Action(what=f"Task {name}", owner=name) for name in "ABCD")
    page = visit(address(study.replace(plan=study.plan.replace(actions=actions)), "plan"), charts=False)
    for gone, pause in enumerate((60, 200), 1):
        remove = page.get_by_role("button", name="Remove", exact=True).first
        assert double_click(page, remove, pause).plan.actions == actions[gone:]
    page.get_by_text("Make a plan").click()
    expect(page.get_by_text("The plan starts in")).to_be_visible()
    remove = settle(page).get_by_role("button", name="Remove", exact=True).first
    assert list(double_click(page, remove, 200).target.each) == ALSO


def test_a_double_click_removes_one_lever_and_one_scenario_and_a_name_being_typed_is_duplicated(visit):
    page = visit(address(QUICK), charts=False)
    press(column(page, 3), "Edit")
    page.get_by_text("More on equality policy").click()
    left = double_click(page, page.get_by_role("button", name="Take this lever out"), 150)
    assert left.scenarios[2].interventions == QUICK.scenarios[2].interventions[1:]
    page.keyboard.press("Escape")
    press(column(page, 1), "Edit")
    assert double_click(page, page.get_by_role("button", name="Remove"), 60).scenarios == left.scenarios[1:]

    press(page.locator(".st-key-scenario-menu-0-of-2"), "Edit")
    page.get_by_label("Name").fill("Typed")
    press(page, "Duplicate")
    expect(page.locator(".pl-head")).to_have_text(["Baseline", "Typed", left.scenarios[2].name, "Typed copy"])
