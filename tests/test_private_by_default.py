"""Nothing that is put out by default points to a person, and no slip of the hand alters the record."""

import io
import multiprocessing
import subprocess
import sys
from datetime import date

import numpy as np
import polars as pl
import pytest

from parity_lab import StudyError, fit
from parity_lab.baselines.presets import preset
from parity_lab.cli import main
from parity_lab.diagnosis.breakdown import Partition, breakdown, without_small_cells
from parity_lab.diagnosis.crossed import CrossedGroup, Crossing
from parity_lab.editing.edits import with_turnover
from parity_lab.editing.typed import YearTable
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.files import write_study
from parity_lab.planning.actions import actions_on_offer, with_action, with_action_changed
from parity_lab.planning.edits import with_figures, with_plan_adopted, without_figures
from parity_lab.planning.search import find_plan
from parity_lab.planning.tracking import progress
from parity_lab.study.institution import AT_SENIOR
from parity_lab.study.plan import Action
from parity_lab.study.target import Target
from tests.helpers import study_of
from tests.ui.driving import click, inside, open_app, open_study, ran

QUICK = {"history_years": 0, "meetings_per_year": 1, "replicates": 20}
SALARY = 187654


def staff(tmp_path, top_women, women=30):
    """A staff list in which the top level's women earn `SALARY`. None stands for pay that is not known."""
    rows = [("Analyst", "F", 30000 + 37 * i) for i in range(women)] + [
        ("Analyst", "M", 31000 + 41 * i) for i in range(30)
    ]
    rows += [("Director", "M", 90000 + 53 * i) for i in range(12)] + [("Director", "F", pay) for pay in top_women]
    table = pl.DataFrame(rows, ["Level", "Gender", "Salary"], orient="row").with_row_index("Employee ID", 100)
    table.with_columns(Site=pl.Series(np.resize(["North", "South"], len(rows)))).write_csv(tmp_path / "staff.csv")
    return str(tmp_path / "staff.csv")


@pytest.mark.parametrize("top_women", [[SALARY], [SALARY, *[None] * 7]])
@pytest.mark.parametrize("options", [[], ["--by", "Site"]])
def test_import_prints_no_pay_of_one_person(tmp_path, capfd, top_women, options):
    assert main(["import", staff(tmp_path, top_women), "--history", *options]) == 0
    printed, remarks = capfd.readouterr()
    table = pl.read_csv(io.StringIO(printed))
    assert table.filter(level="Director", gender="women")["headcount"].sum() == len(top_women)
    assert table["pay"].max() < 0.7 * SALARY
    assert "187" not in remarks


def test_import_and_then_fit_pools_pay_as_fit_alone_does(tmp_path, capfd):
    path = staff(tmp_path, [SALARY, *[None] * 7])
    main(["import", path, "--history"])
    direct, by_history = (fit(source).baseline for source in (path, capfd.readouterr().out.encode()))
    assert [level.pay for level in by_history.levels] == [level.pay for level in direct.levels]


def test_one_woman_has_no_pay_gap(tmp_path, capfd):
    main(["import", staff(tmp_path, [SALARY], women=0), "--history"])
    printed, remarks = capfd.readouterr()
    assert "gap" not in remarks
    assert not pl.read_csv(io.StringIO(printed))["pay"].count()


def test_the_commands_name_small_counts(tmp_path, capfd):
    main(["fit", staff(tmp_path, [SALARY]), "--output", str(tmp_path / "study.json")])
    assert "could point to a person" in capfd.readouterr().err
    main(["run", str(tmp_path / "study.json"), "--jobs", "1"])
    assert "could point to a person" in capfd.readouterr().err


def test_a_documents_breakdown_withholds_a_small_part_and_the_one_that_would_give_it_back():
    tops = {"Board": (1, 6), "Legal": (6, 9), "Sales": (20, 30), "Works": (25, 60)}
    parts = {name: study_of([(50, 50), top]).baseline.replace(name=name) for name, top in tops.items()}
    whole = study_of([(200, 200), (52, 105)]).baseline
    found = without_small_cells(breakdown(Partition("Division", whole, parts), whole, AT_SENIOR))
    assert ({part.name for part in found.parts}, found.withheld) == ({"Sales", "Works"}, 2)


def test_a_documents_crossed_table_withholds_small_cells_and_what_gives_them_back():
    women = {"Asian": (40, 1), "Black": (30, 6), "White": (90, 20)}
    crossed = [CrossedGroup(name, name, 0, people) for name, people in women.items()]
    wholes = CrossedGroup("all women", None, 0, (160, 27)), CrossedGroup("all men", None, 1, (160, 73))
    crossing = Crossing("Ethnicity", ["Staff", "Top"], wholes, crossed).without_small_cells(study_of([(9, 9)]).baseline)
    shown = {row[0]: list(map(str, row[1:4])) for row in crossing.picture().table.rows}
    assert (shown["Asian"], shown["Black"]) == (["–", "12.5%", "–"], ["–", "9.4%", "–"])
    assert shown["White"] == ["110", "28.1%", "20.0%"]


def test_a_download_with_small_counts_asks_once_and_makes_no_link():
    app = open_app(study=study_of([(40, 40), (2, 9)], **QUICK))
    app.session_state["visit"].linkable, app.session_state["visit"].edited = set(), True
    assert not inside(app, "share-menu").get("download_button")
    click(app, "Download with these small counts")
    assert inside(app, "share-menu").get("download_button")
    assert "s" not in app.query_params


@pytest.fixture(scope="module")
def adopted(sim):
    study = opening_study(preset("kent_police").institution).assuming(**QUICK)
    target = Target(level="Senior", value=0.5, year=study.age + 4)
    return with_plan_adopted(study, find_plan(sim, study, target).options[0], target).study


@pytest.mark.parametrize(
    "typed",
    [
        lambda study: with_action(study, Action(what="Review Dana's team", owner="Dana")),
        lambda study: study.replace(target=study.target.allowing("retention", cost=5000)),
        lambda study: with_turnover(study, 0.09).study,
        lambda study: study.replace(scenarios=[study.scenarios[0].replace(name="After the scandal")]),
    ],
)
def test_what_is_typed_about_a_public_organisation_stays_out_of_the_address(adopted, typed):
    app = open_app("method", adopted)
    assert "s" in app.query_params
    app.session_state["visit"].study, app.session_state["visit"].edited = typed(adopted), True
    assert "s" not in ran(app).query_params
    app.session_state["visit"].allow_link(open_study(app))
    app.session_state["visit"].edited = True
    assert "s" in ran(app).query_params


def test_a_year_under_the_wrong_date_can_be_removed_and_its_figures_may_have_commas(adopted):
    rows = [[level.name, *(f"{count:,}" for count in level.people)] for level in adopted.baseline.levels]
    deadline = adopted.plan.year + adopted.plan.target.year
    wrong = with_figures(adopted, deadline, YearTable().counts(adopted.baseline, rows)).study
    assert wrong.baseline.people == adopted.baseline.people
    assert progress(wrong.plan, wrong.baseline)[0].standing == "missed"
    assert write_study(without_figures(wrong, deadline).study).splitlines() == write_study(adopted).splitlines()


def test_a_rewritten_action_loses_its_research_and_a_date_before_the_plan_is_refused(adopted):
    mentoring = next(
        action for action in actions_on_offer("retention", adopted.baseline) if action.evidence == "mentoring"
    )
    study = with_action(adopted, mentoring)
    assert with_action_changed(study, 0, what="Offer mentoring to sergeants").plan.actions[0].evidence == "mentoring"
    assert with_action_changed(study, 0, what="Run bias training").plan.actions[0].evidence is None
    with pytest.raises(StudyError, match="2017 is before the plan"):
        with_action_changed(study, 0, due=date(2017, 3, 1))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_sweep_works_in_forked_processes_after_an_earlier_run():
    script = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from parity_lab import read_study, sweep
study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 4, "years": 2}})
for per_run in (False, True):
    alone = sweep(study, {"assumptions.seed": [1, 2]}, per_run=per_run)
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert sweep(study, {"assumptions.seed": [1, 2]}, executor=pool, per_run=per_run).equals(alone)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
