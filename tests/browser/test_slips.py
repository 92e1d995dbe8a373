"""A double-click, a closed tab or a refused upload loses nothing."""

from playwright.sync_api import expect

from parity_lab.editing.edits import dated
from parity_lab.planning.edits import with_plan_adopted
from parity_lab.planning.search import find_plan
from parity_lab.running.simulator import Simulator
from parity_lab.study.plan import Action
from parity_lab.study.target import SingleTarget, Target
from tests.browser.driving import OWN, address, column, download, open_file, press, settle, study_in
from tests.ui.driving import QUICK

ALSO = [SingleTarget(level="Manager", value=0.9, year=4), SingleTarget(level="VP", value=0.8, year=5)]
TARGET = Target(level="Senior", value=0.7, year=3, also=ALSO)


def double_click(page, button, pause):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for wait in (pause, 600):  # the site ignores a click in the same place for half a second
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(wait)
    return study_in(settle(page).url)


def test_a_double_click_removes_one_action_and_one_target_and_leaves_the_others_whole(visit):
    study = QUICK.replace(baseline=dated(QUICK.baseline))
    study = with_plan_adopted(study, find_plan(Simulator(), study, TARGET).options[0], TARGET).study
    actions = tuple(Action(what=f"Task {name}", owner=name) for name in "ABCD")
    page = visit(address(study.replace(plan=study.plan.replace(actions=actions)), "plan"))
    for gone, pause in enumerate((60, 200), 1):
        remove = page.get_by_role("button", name="Remove", exact=True).first
        assert double_click(page, remove, pause).plan.actions == actions[gone:]
    page.get_by_text("Make a plan").click()
    expect(page.get_by_text("The plan starts in")).to_be_visible()
    remove = settle(page).get_by_role("button", name="Remove", exact=True).first
    assert list(double_click(page, remove, 200).target.each) == ALSO


def test_a_double_click_removes_one_lever_and_one_scenario(visit):
    page = visit(address(QUICK))
    press(column(page, 3), "Edit")
    page.get_by_text("More on equality policy").click()
    left = double_click(page, page.get_by_role("button", name="Take this lever out"), 150)
    assert left.scenarios[2].interventions == QUICK.scenarios[2].interventions[1:]
    page.keyboard.press("Escape")
    press(column(page, 1), "Edit")
    assert double_click(page, page.get_by_role("button", name="Remove"), 150).scenarios == left.scenarios[1:]


def asks_before_closing(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_closing_the_tab_asks_only_while_there_is_unsaved_work(visit):
    page = visit(address(QUICK))
    assert not asks_before_closing(page)
    assert not asks_before_closing(open_file(page, OWN))
    slider = page.get_by_role("slider").first
    for _ in range(5):  # a menu that has just closed can take the focus back, and the key with it
        if slider.input_value() == "50":
            slider.press("ArrowRight")
            page.wait_for_timeout(300)
    expect(page.get_by_text("Changed equality policy")).to_be_attached()
    assert asks_before_closing(settle(page))
    press(page, "Share")
    download(page, "Save the study (JSON)")
    page.wait_for_function("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_the_way_back_to_the_whole_outlasts_a_reload(visit):
    page = visit(address(QUICK, "institution"))
    press(page, "See an example broken down")
    page.locator(".st-key-crossed").get_by_role("button", name="Asian women").first.click()
    expect(page.get_by_role("button", name="Back to the whole")).to_be_visible()
    settle(page).reload()
    press(settle(page), "Back to the whole")
    expect(page.get_by_role("heading", name="Where do we lose women?")).to_be_visible()


def test_files_of_which_a_proxy_refuses_some_are_not_read(visit):
    page, seen = visit(address(QUICK, "institution")), []

    def refuse_the_second(route):
        seen.append(route)
        route.fulfill(status=429) if len(seen) == 2 else route.continue_()

    page.route("**/_stcore/upload_file/**", refuse_the_second)
    text = b"level,women,men\nStaff,40,50\nLead,9,20"
    files = [{"name": f"{year}.csv", "mimeType": "text/csv", "buffer": text} for year in (2022, 2023, 2024)]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.locator(".pl-problem")).to_contain_text("1 of the 3 files did not reach this site")
    settle(page).locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()


def test_on_a_phone_no_menu_hides_the_error_for_a_bad_study_file(visit):
    page = visit(address(QUICK), width=390, height=700)
    press(page, "Share")
    file = {"name": "study.json", "mimeType": "application/json", "buffer": b"{"}
    page.locator(".st-key-study-file input[type=file]").set_input_files(file)
    expect(page.locator(".pl-problem")).to_be_in_viewport()
    expect(page.locator(".st-key-sharing")).not_to_be_visible()
