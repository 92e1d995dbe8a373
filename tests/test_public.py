"""The public interface, as the manual gives it. A later release may add to it, and take nothing away."""

import codecs
import doctest
import inspect
import io
import json
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import plotly.graph_objects as go
import polars as pl
import pytest

import parity_lab
from parity_lab import StudyError, chart_study, read_study, run_study, write_results, write_study
from parity_lab.cli import main
from parity_lab.documents.outputs import OUTPUTS
from tests.helpers import HOSTILE

ROOT = Path(__file__).parents[1]
MANUAL = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("python", "studies", "reference"))
GIVEN = {
    "version": 1,
    "baseline": {"levels": [{"name": "Staff", "women": 40, "men": 60}, {"name": "Lead", "women": 0, "men": 2}]},
    "assumptions": {"years": 2, "history_years": 1, "meetings_per_year": 5, "replicates": 4},
    "scenarios": [{"name": HOSTILE, "interventions": [{"type": "equality_policy"}]}],
}
STUDY = read_study(GIVEN)
LABELS = ["scenario", "year", "level", "metric", "group"]
CALLS = {
    "read_study": "(text)",
    "fit": "(history, *, through=None, course=None, benchmark=None, employer=None, strict=False, **answers)",
    "write_study": "(study, path=None, *, compact=False)",
    "run_study": "(study, *, jobs=1, progress=None, per_run=False)",
    "sweep": "(study, grid, *, executor=None, per_run=False)",
    "chart_study": "(study, *, level=None, jobs=1, progress=None)",
    "diagnose": "(study)",
    "plan": "(study, target=None, *, jobs=1)",
    "write_results": "(study, path, *, jobs=1, progress=None)",
}
FLAGS = {
    "": "--version --port --address --headless",
    "run": "--jobs --output",
    "fit": "--through --output --benchmark --strict --levels",
    "import": "--sheet --header-row --level --gender --count --women --men --total --percent --women-value "
    "--men-value --where --levels --history --year --id --status --hire-date --exit-date --pay --fte --hires "
    "--leavers --promotions --group --left-value --dates --as-of --unit --level-total --merge --merge-to "
    "--output",
}


def test_the_names_are_those_of_the_manual():
    assert set(parity_lab.__all__) == {*CALLS, "StudyError", "MODEL_VERSION"}
    assert all(f"`{name}" in MANUAL and getattr(parity_lab, name) for name in parity_lab.__all__)
    assert all(f" {suffix} (" in MANUAL for suffix in OUTPUTS)
    assert issubclass(StudyError, ValueError)
    assert isinstance(parity_lab.MODEL_VERSION, str)


@pytest.mark.parametrize(("name", "expected"), CALLS.items())
def test_a_call_keeps_its_signature(name, expected):
    parameters = inspect.signature(getattr(parity_lab, name)).parameters.values()
    assert str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters])) == expected
    assert f"`{name}{expected}`" in MANUAL


@pytest.mark.parametrize("name", ["run_study", "sweep", "chart_study", "write_results", "diagnose", "plan"])
def test_a_calls_help_gives_its_arguments_result_errors_and_a_working_example(name, tmp_path, monkeypatch):
    function = getattr(parity_lab, name)
    shown = pydoc.render_doc(function, renderer=pydoc.plaintext)
    assert function.__doc__.splitlines()[0] in pydoc.render_doc(parity_lab, renderer=pydoc.plaintext)
    for heading in ("Args", "Returns", "Raises", "Example", *inspect.signature(function).parameters):
        assert f" {heading}:" in shown
    monkeypatch.chdir(tmp_path)
    public = {name: getattr(parity_lab, name) for name in parity_lab.__all__}
    exec(doctest.script_from_examples(inspect.getdoc(function)), public)


@pytest.mark.parametrize(("command", "flags"), FLAGS.items())
def test_a_command_keeps_its_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE)) >= set(flags.split())


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec(example, made := {})
    assert made["grid"].height == 4 * made["table"].height
    assert isinstance(made["figure"], go.Figure)
    assert read_study(Path("study.json")) == made["study"]
    assert "Results" in openpyxl.load_workbook("results.xlsx", read_only=True).sheetnames
    study, *baselines = map(json.loads, re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL))
    assert read_study(study).scenarios
    assert all(read_study({"version": study["version"], "baseline": baseline}) for baseline in baselines)


def test_the_tutorials_company_has_the_one_loss_that_it_describes():
    (staff,) = re.findall(r"```csv\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    losses = parity_lab.diagnose(parity_lab.fit(staff.encode(), strict=True)).filter(finding="against")
    by_level = losses.filter(~pl.col("level").is_in(["Senior", "All"]))
    assert by_level.select("figure", "level", "followed", "others").rows() == [("leavers", "Manager", 36, 18)]


def test_the_manuals_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            linked = page.parent / path if path else page
            assert linked.is_file(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], f"{page.name}: {anchor}"


def test_a_study_is_read_from_any_form_and_written_back(tmp_path):
    text = write_study(STUDY, path := tmp_path / "study.json")
    assert path.read_text("utf-8") == text
    assert all(read_study(form) == STUDY for form in (text, text.encode(), json.loads(text), path, json.dumps(GIVEN)))
    with pytest.raises(StudyError, match=r"pathlib\.Path"):
        read_study(str(path))
    with pytest.raises(TypeError, match="read_study"):
        run_study(GIVEN)


def test_the_summary_is_that_of_the_runs():
    summary, runs = run_study(STUDY), run_study(STUDY, per_run=True)
    assert summary.schema == {**dict.fromkeys(LABELS, pl.String), "year": pl.Int64} | dict.fromkeys(
        ["mean", "low", "high"], pl.Float64
    )
    assert runs.columns == [*LABELS, "run", "value"]
    assert runs["run"].to_list() == [0, 1, 2, 3] * summary.height
    value = pl.col("value")
    found = runs.group_by(LABELS, maintain_order=True).agg(
        mean=value.mean(), low=value.quantile(0.1, "linear"), high=value.quantile(0.9, "linear")
    )
    assert found.select(LABELS).equals(summary.select(LABELS))
    assert found.drop(LABELS).to_numpy() == pytest.approx(summary.drop(LABELS).to_numpy(), abs=1e-5, nan_ok=True)


def test_too_many_rows_are_refused_before_the_run():
    with pytest.raises(StudyError, match="leave out per_run"):
        run_study(STUDY.assuming(replicates=100_000), per_run=True)


def test_the_charts_show_the_tables_figures_for_the_level_asked_for():
    assert set(chart_study(STUDY)) >= {"levels", "share", "comments", "bias", "costs"}
    assert "leavers" in chart_study(STUDY.assuming(exit_threshold=1))
    for level in ("Staff", "Senior", "All"):
        figure = chart_study(STUDY, level=level)["share"]
        shares = run_study(STUDY).filter(scenario=HOSTILE, level=level, metric="share", group="women")["mean"]
        assert any(trace.y == pytest.approx((100 * shares).to_list(), abs=1e-3) for trace in figure.data)
        assert "simulation" in figure.layout.title.subtitle.text
        assert "<b>x" not in json.dumps(figure.to_dict())
    with pytest.raises(StudyError, match="Allowed: Staff, Lead, Senior, All"):
        chart_study(STUDY, level="Boss")


def test_each_suffix_gives_its_file_and_the_command_the_same(tmp_path, capsys):
    write_study(STUDY, study := tmp_path / "study.json")
    made = {}
    for suffix in OUTPUTS:
        path = tmp_path / f"out{suffix.upper()}"
        assert main(["run", str(study), "--output", str(path)]) == 0
        made[suffix] = path.read_bytes()
    assert capsys.readouterr().out == ""
    main(["run", str(study)])
    write_results(STUDY, str(path := tmp_path / "python.csv"))
    assert made[".csv"] == codecs.BOM_UTF8 + capsys.readouterr().out.encode() == path.read_bytes()
    assert openpyxl.load_workbook(io.BytesIO(made[".xlsx"]))["Results"].max_row == run_study(STUDY).height + 1
    assert b"<h2>Assumptions</h2>" in made[".html"]
    assert {name: go.Figure(spec) for name, spec in json.loads(made[".json"]).items()}.keys() == chart_study(
        STUDY
    ).keys()
    assert made[".charts.html"].count(b'<div class="chart">') == len(chart_study(STUDY))
    assert all(b"<b>x</b>" not in made[page] for page in (".html", ".charts.html"))


def test_the_command_loads_only_what_it_needs():
    code = """
import sys
from parity_lab.cli import main
assert not {"numpy", "polars", "pydantic"} & set(sys.modules)
assert main(["import", "nowhere.csv"]) == 2
assert not {"scipy", "plotly", "streamlit"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_diagnosis_finds_a_loss_that_was_built_in():
    rows = ["year,level,gender,headcount,leavers", "2025,Staff,women,900,90", "2025,Staff,men,900,90"]
    study = parity_lab.fit("\n".join([*rows, "2025,Lead,women,200,80", "2025,Lead,men,600,60"]).encode())
    table = parity_lab.diagnose(study)
    assert table.filter(figure="headcount", level="Lead").select("share", "even_share").row(0) == (0.25, 0.5)
    assert table.filter(figure="leavers")["finding"].to_list()[:2] == ["even", "against"]


def test_a_plans_levers_make_a_scenario_that_reaches_its_target():
    given = {"version": 4, "baseline": {"preset": "tech_company"}, "assumptions": {"years": 10, "meetings_per_year": 1}}
    study = read_study(given)
    ways = parity_lab.plan(study)
    best = ways.filter(way=ways["way"][0])
    assert best["reaches"].all()
    assert best["chance"][0] > best["chance_unaided"][0]
    scenario = {"name": "Plan", "interventions": list(map(json.loads, best["intervention"]))}
    shares = run_study(read_study(given | {"scenarios": [scenario]})).filter(year=10, metric="share", group="women")
    assert shares.filter(scenario="Plan", level="Senior")["mean"][0] > best["target"][0]
    assert parity_lab.plan(study, {"value": 0.01, "year": 3}).select("reaches", "lever").rows() == [(True, None)]
    with pytest.raises(StudyError, match="Nowhere"):
        parity_lab.plan(study, {"level": "Nowhere", "value": 0.3, "year": 3})
