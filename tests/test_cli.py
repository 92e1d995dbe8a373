import io
import json

import polars as pl
import pytest

from parity_lab.cli import main

STUDY = {
    "version": 1,
    "baseline": {"preset": "paper"},
    "assumptions": {"years": 2, "replicates": 5},
    "scenarios": [{"name": "Quota", "interventions": [{"type": "equality_policy"}]}],
}


@pytest.fixture
def run(tmp_path, capsys):
    def run(study):
        path = tmp_path / "study.json"
        path.write_text(json.dumps(study))
        return main(["run", str(path)]), *capsys.readouterr()

    return run


def test_run_prints_the_table_and_nothing_else(run):
    code, out, err = run(STUDY)
    shares = pl.read_csv(io.StringIO(out)).filter(year=2, level="All", metric="share", group="women")
    assert (code, err) == (0, "")
    assert shares.select("scenario", "mean").rows() == [("Baseline", 0.2), ("Quota", 0.5)]


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "meetings" in run(STUDY)[2]


def test_a_bad_study_exits_with_the_reason(run):
    code, out, err = run(STUDY | {"assumptions": {"years": 0}})
    assert (code, out) == (2, "")
    assert "assumptions.years is 0" in err


def test_another_model_version_is_mentioned(run):
    assert "version 0 of the model" in run(STUDY | {"model_version": "0"})[2]


def test_a_missing_file_is_named(capsys):
    assert main(["run", "nowhere.json"]) == 2
    assert "nowhere.json: No such file" in capsys.readouterr().err
