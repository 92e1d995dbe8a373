"""Whole jobs, from a file to the documents. What is saved, linked and downloaded is what is on the screen."""

import html
import json
import re
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
import streamlit as st

from parity_lab import read_study
from parity_lab.baselines.privacy import small_counts
from parity_lab.loading import links
from parity_lab.loading.defaults import bare_study
from parity_lab.loading.files import write_study
from parity_lab.planning.search import find_plan
from parity_lab.study.institution import this_year
from parity_lab.study.study import Scenario
from parity_lab.study.target import Target
from tests.baselines.organisations import organisation
from tests.documents.reading import cells_of, open_book, open_slides, text_of
from tests.importer.made_up_staff import staff_list
from tests.ui.driving import (
    QUICK,
    add_lever,
    answer,
    click,
    go_to,
    inside,
    link,
    open_app,
    open_study,
    pick,
    pieces_of,
    ran,
    slider,
    study_in,
    texts,
    upload,
    words,
)

DOCUMENTS = {".pptx": "download-slides", ".html": "download-brief", ".xlsx": "download-workbook"}
STAFF = {"Officer": (200, 200), "Manager": (50, 90), "Head": (12, 38), "Director": (4, 16)}
OWN_ACTION = "=1+1 <b>Report</b> to the **board** each term"


def open_file(app, text):
    return ran(app.file_uploader(key="study-file").set_value(("study.json", text.encode(), "application/json")))


def chart(app, position=0):
    return json.loads(app.get("plotly_chart")[position].proto.spec)


def test_a_rooms_questions_take_four_actions_at_most():
    app = click(click(open_app(study=QUICK.assuming(years=10)), "Present"), "Add a scenario")
    assert "“Promote evenly” takes" in words(ran(slider(app, "Promotion correction", 4).set_value(100)))
    ran(inside(app, "scenario-menu-3-of-4").pills[0].set_value(["Manager"]))
    assert "“Promote evenly into Manager”" in words(app)
    app.session_state["scenario-menu-3-of-4"] = False

    ran(inside(app, "scenario-menu-2-of-4").segmented_control(key="stop-2-of-4").set_value(5))
    assert "speak up, stop after 5 years" in words(app)
    assert "Stops year 5" in str(chart(app))

    assert "3-year hiring freeze" in words(add_lever(click(app, "Add a scenario"), "Hiring freeze"))
    assert "Freeze ends year 3" in str(chart(app))
    assert "chance of promotion into senior posts for a man" in words(
        pick(app, "selectbox", "Second chart", "promotion_others")
    )
    assert "promotion correction does the most" in words(pick(app, "selectbox", "Second chart", "levers"))


def test_the_address_restores_the_presentation():
    app = pick(click(open_app(study=QUICK), "Present"), "selectbox", "First chart", "costs")
    again = open_app(**app.query_params)
    assert "strain" in texts(again, "pl-finding")[0]
    assert (again.button(key="stop-presenting").label, list(again.get("page_link"))) == ("Stop presenting", [])


def test_figure_7_opens_in_compare():
    app = click(open_app("paper", QUICK, figure="7"), "Open Figure 7 as a study in Compare")
    assert "nobody objects" in texts(app, "pl-head")[2]


def test_a_removal_a_new_name_and_a_duplicate_are_one_step_of_undo_each():
    app = click(inside(open_app(study=QUICK), "scenario-menu-0-of-3"), "Remove")
    inside(app, "scenario-menu-0-of-2").text_input[1].set_value("Typed")
    assert texts(click(app, "Duplicate"), "pl-head")[1::2] == ["Typed", "Typed copy"]
    assert [open_study(click(app, "Undo")) == QUICK for _ in range(3)] == [False, False, True]


def test_the_share_menu_saves_the_results_and_the_view_and_opens_a_study(downloads):
    app = open_app(study=QUICK, chart="share", level="1")
    assert downloads["download-results"]().decode("utf-8-sig").splitlines()[:2] == [
        "scenario,year,level,metric,group,mean,low,high",
        "Baseline,0,Staff,share,women,0.3,0.3,0.3",
    ]
    saved = read_study(downloads["download-study"]())
    assert saved == QUICK.replace(view={"level": "Manager", "chart": "share", "beside": "comments"})

    two = QUICK.replace(scenarios=QUICK.scenarios[:1])
    assert open_study(open_file(app, two.model_dump_json())) == two
    assert "version is 7" in words(open_file(app, '{"version": 7}'))
    assert links.decode(app.query_params["s"]) == two


def dated_roster():
    """Women leave the middle level three times as often as men."""
    rows = ["Staff no,Name,Grade,Sex,Joined,Left,Salary"]
    cells = [("Officer", 400, 400, 40, 40), ("Manager", 120, 180, 45, 20), ("Director", 20, 60, 2, 6)]
    for rank, (level, *counts) in enumerate(cells, 1):
        for kind, count in enumerate(counts):
            for i in range(count):
                joined = f"{1 + i % 12:02}/0{1 + i % 9}/{2025 if i % 10 == 0 and kind < 2 else 2015}"
                left = f"0{1 + i % 9}/11/2025" if kind > 1 else ""
                rows.append(
                    f"{len(rows)},Zebedee {len(rows)},{level},{'FM'[kind % 2]},{joined},{left},{30000 * rank + i}"
                )
    return "\n".join(rows)


def test_from_a_dated_roster_to_compare():
    app = answer(upload(open_app("institution", QUICK), dated_roster()), "3 April")
    assert "staff.csv: 1,180 people at 3 levels" in words(app)
    assert "Where do we lose" not in words(app)
    click(pick(app, "text_input", "Your institution's name", "Quillwright"), "Confirm")
    assert re.search("Where do we lose women.*Manager", words(app))
    assert "Zebedee" not in str([item.proto for item in app.main if hasattr(item, "proto")])

    ran(app.button(key="aim").click())
    assert all(said in words(app) for said in ("Retention", "Manager"))
    chooser = app.selectbox(key="baseline")
    assert chooser.options[chooser.index] == "Quillwright (your own)"
    assert "s" not in app.query_params


def roster():
    """Two years of staff, between which half the women managers in Sales leave."""
    staff = staff_list(6000).filter(Year=2020)
    is_lost = (pl.col("Division") == "Sales") & (pl.col("Gender") == "Female") & (pl.col("Level") == "Manager")
    number = pl.col("Employee ID")
    stayers = staff.filter(number % 11 != 0, ~(is_lost & (number % 2 == 0)))
    return pl.concat([staff, stayers.with_columns(pl.col("Year") + 1)]).write_csv()


def open_row(app, kind, name):
    """Press the hidden button that a click on this name in a picture presses."""
    page = " ".join(item.proto.body for item in app.get("html"))
    return ran(app.button(key=re.search(rf'data-presses="(open-{kind}-\d+)"[^>]*>{name}<', page)[1]).click())


def test_one_roster_gives_the_worst_division_a_crossed_group_and_slides_that_agree(downloads, tab):
    app = click(upload(open_app("institution", QUICK), roster()), "Confirm")
    go_to(go_to(app, "method"), "institution")  # which drops the rows, and keeps their totals
    assert "The largest clear loss is in Sales" in words(
        pick(app, "selectbox", "Where in the organisation?", "Division")
    )
    assert re.search(
        r"the baseline is Staff: Sales\..*Where do we lose women.*Manager", words(open_row(app, "part", "Sales"))
    )
    pick(click(app, "Back to the whole"), "selectbox", "Is it true of all women?", "Ethnicity")
    assert "Where do we lose Asian women?" in words(open_row(app, "crossed", "Asian women"))
    click(app, "Back to the whole")

    parts, crossed = (piece for piece in pieces_of(app) if piece.find_class("whole"))
    slides = rows_of(downloads["download-slides"]())
    shown = [
        texts(parts, "pl-chart-title")[0],
        " ".join(["All women", *texts(crossed.find_class("whole")[0], "figure")]),
        f"Sales {texts(row_of(parts, 'Sales'), 'share')[0]}",
    ]
    assert [text for text in shown if not any(text in row for row in slides)] == []
    (row,) = [row for row in slides if row.startswith("Asian women –")]
    assert texts(row_of(crossed, "Asian women"), "figure")[-1] not in row.split()  # the share of under five people
    assert "s" not in app.query_params

    reloaded = open_app("institution", **open_row(app, "crossed", "Asian women").query_params)
    assert "Where do we lose Asian women?" in words(reloaded)
    assert "Where do we lose women?" in words(click(reloaded, "Back to the whole"))


def row_of(table, name):
    return next(row for row in table.iter("tr") if name in row.text_content())


def rows_of(slides):
    shapes = [shape for slide in open_slides(slides) for shape in slide.shapes]
    rows = [row for shape in shapes if shape.has_table for row in shape.table.rows]
    lines = [shape.text_frame.text for shape in shapes if shape.has_text_frame]
    return [*lines, *(" ".join(cell.text for cell in row.cells) for row in rows)]


def staff_file():
    people = [
        (level, sex) for level, pair in STAFF.items() for sex, n in zip("FM", pair, strict=True) for _ in range(n)
    ]
    return "\n".join(["Staff no,Grade,Sex", *(f"{i},{level},{sex}" for i, (level, sex) in enumerate(people))])


def add_action(app, menu, choice, owner):
    ran(menu.click(next(option for option in menu.options if choice in option)))
    position = len(open_study(app).plan.actions) - 1
    ran(app.text_input(key=f"action-owner-{position}").set_value(owner))
    ran(app.date_input(key=f"action-due-{position}").set_value(date(2030, 3, 31)))
    assert re.search(rf"{position + 1} actions?, {position + 1} with", words(app))


def enter_year(app, button, women):
    """Type the headcounts, with this many women among the heads, into the year's grid, which AppTest cannot edit."""

    def typed(cells, **_):
        cells = cells.copy()
        cells.iloc[:, 1:3] = [list(map(str, pair)) for pair in (STAFF | {"Head": (women, 50 - women)}).values()]
        return cells

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(st, "data_editor", typed)
        assert re.sub(r"^(\w+)", r"\1ed", button) in words(click(app, button))


def test_from_a_staff_file_to_a_plan_that_is_tracked_in_another_visit(downloads):
    app = upload(open_app("institution", QUICK.assuming(replicates=20, meetings_per_year=3)), staff_file())
    assert re.search("Where do we lose women.*Manager", words(click(answer(app, "Yes"), "Confirm")))
    assert "within reach" in words(go_to(app, "plan"))
    assert "Changed the target" in words(pick(app, "selectbox", "How sure", 0.5))
    assert "targets are within reach" in words(click(app, "+ Add a target"))
    assert "Are we on track?" in words(click(app, "Adopt this plan"))
    add_action(app, app.menu_button[0], "", "Ana")
    add_action(app, app.menu_button(key="add-action-plan"), "Make somebody accountable", "Bo")
    add_action(app, app.menu_button(key="add-action-plan"), "Write my own", "Cy")
    click(ran(app.text_area(key="action-what-2").set_value(OWN_ACTION)), "Download with these small counts")
    saved = downloads["download-study"]()

    app = open_file(open_app("plan", QUICK), saved)
    first = open_study(app).plan.year + 1
    enter_year(app, f"Add {first}", women=31)
    enter_year(app, f"Add {first + 1}", women=5)
    assert pick(app, "selectbox", "Year", first).dataframe[0].value.iloc[2, 1:3].tolist() == ["31", "19"]
    enter_year(app, f"Correct {first}", women=13)

    (verdict,) = (found for piece in pieces_of(app) for found in piece.find_class("pl-standing"))
    said = [*(part.text_content().strip() for part in verdict.iter("h2", "p")), texts(app, "pl-note")[-1]]
    assert f"Behind the plan: 12.9% in {first + 1}" in said[0]
    assert "the plan's levers succeed" in said[-1]
    assert [round(share, 1) for share in chart(app)["data"][-2]["y"]] == [24.3, 12.9]
    actions = [box.value for box in app.text_area if box.label == "Action"]
    assert actions[1:] == ["Make somebody accountable for the targets", OWN_ACTION]
    click(app, "Download with these small counts")
    for suffix, name in DOCUMENTS.items():
        text = text_of(suffix, downloads[name]())
        assert [phrase for phrase in (*said, *actions, "Ana", "Bo", "Cy") if phrase not in text] == [], suffix
        assert text.count("31 March 2030") >= 3


def small_organisation_with_a_plan(sim):
    study = bare_study(organisation(scale=1).replace(year=this_year())).assuming(
        replicates=20, years=5, history_years=0, meetings_per_year=5
    )
    target = Target(level="Senior", value=0.4, year=5)
    plan = find_plan(sim, study, target).options[0]
    return study.replace(target=target, plan=plan, scenarios=[Scenario(name="Ours", interventions=plan.interventions)])


def headline_figures(app):
    """The figure at the end of each line of Compare's first chart."""
    ends = " ".join(label["text"] for label in chart(app)["layout"]["annotations"])
    return [html.unescape(figure) for figure in re.findall("<b><span[^>]*>(.*?)</span></b>", ends)]


def figures_in(suffix, file):
    text = text_of(suffix, file)
    if suffix == ".xlsx":  # its summary holds numbers, which Excel shows as percentages
        summary = cells_of(open_book(file).worksheets[:1])
        text += "".join(f" {cell.value:.1%}" for cell in summary if isinstance(cell.value, float))
    return set(re.findall(r"\d+(?:\.\d)?%|\d+ times in 100", text))


def test_a_small_organisation_with_a_plan_has_the_screens_figures_in_every_copy(sim, downloads):
    study = small_organisation_with_a_plan(sim)
    assert "headcounts" in dict(small_counts(study.baseline))
    app = open_file(open_app(study=QUICK), write_study(study))
    shown = headline_figures(app)
    assert len(set(shown)) == len(shown) == 2

    planned = [f"{study.plan.course.mean[-1]:.1%}", f"{round(100 * study.plan.course.chance)} times in 100"]
    go_to(app, "plan")
    assert [figure for figure in planned if figure not in words(app)] == []
    assert re.search("could point to a person: [^.]*Director", words(app))
    assert "s" not in app.query_params

    click(app, "Download with these small counts")
    assert read_study(downloads["download-study"]()).replace(view=None) == study
    for suffix, name in DOCUMENTS.items():
        assert {*shown, *planned} <= figures_in(suffix, downloads[name]()), name

    assert study_in(link(ran(app.button(key="make-link").click()))) == study
    assert headline_figures(open_app(**dict(parse_qsl(urlsplit(link(app)).query)))) == shown
