import contextlib
import errno
import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from unittest.mock import Mock

import polars as pl
import psutil
import pytest

from parity_lab import MODEL_VERSION, commands
from parity_lab.cli import main
from tests.helpers import until, workers_of

REPLACED = "A worker process failed (TerminatedWorkerError), and is being replaced."
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, process groups or resource limits")
STUDY = {
    "version": 1,
    "baseline": {"preset": "paper"},
    "assumptions": {"years": 2, "replicates": 5},
    "scenarios": [{"name": "Quota", "interventions": [{"type": "equality_policy"}]}],
}


@pytest.fixture
def run(tmp_path, capsys):
    def run(study, *flags):
        path = tmp_path / "study.json"
        path.write_text(json.dumps(study))
        return main(["run", str(path), *flags]), *capsys.readouterr()

    return run


def test_run_prints_the_table_and_the_models_version_apart(run):
    code, out, err = run(STUDY)
    shares = pl.read_csv(io.StringIO(out)).filter(year=2, level="All", metric="share", group="women")
    assert (code, err) == (0, f"Parity Lab, model version {MODEL_VERSION}.\n")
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


def test_a_lever_that_starts_after_the_last_year_is_mentioned(run):
    late = {"name": "Late", "interventions": [{"type": "equality_policy", "start_year": 3}]}
    code, _, err = run(STUDY | {"scenarios": [late]})
    assert code == 0
    assert re.search(r'"Late": .* starts in year 3, after the last year', err)


@pytest.mark.parametrize(
    ("name", "words"),
    [("out.pdf", "Allowed: .pptx"), ("study.json", "the input itself"), ("no/out.csv", "No such folder")],
)
def test_a_bad_output_is_refused_and_nothing_is_written(run, tmp_path, name, words):
    code, _, err = run(STUDY, "--output", str(tmp_path / name))
    assert (code, [json.loads(path.read_text()) for path in tmp_path.iterdir()]) == (2, [STUDY])
    assert words in err


def test_a_failed_save_leaves_the_older_file(run, tmp_path, monkeypatch):
    def cut_short(path, data):
        path.write_text("scenario,ye")
        raise OSError(errno.ENOSPC, "No space left on device")

    (older := tmp_path / "out.csv").write_text("older")
    monkeypatch.setattr("pathlib.Path.write_bytes", cut_short)
    code, _, err = run(STUDY, "--output", str(older))
    assert (code, older.read_text(), len(list(tmp_path.iterdir()))) == (2, "older", 2)
    assert f"{older}: No space left" in err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_failed_temporary_write_names_the_folder_and_the_cause(run, monkeypatch):
    monkeypatch.setattr("parity_lab.running.table.TemporaryFile", lambda **_: open("/dev/full", "r+b", 0))  # noqa: SIM115
    code, out, err = run(STUDY)
    assert (code, out) == (2, "")
    assert f"{tempfile.gettempdir()}: No space left on device" in err


def test_a_closed_output_is_an_error_and_a_closed_standard_error_is_not(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", None)
        code, _, err = run(STUDY)
    assert (code, "standard output is closed" in err) == (2, True)
    monkeypatch.setattr("sys.stderr", None)
    code, out, _ = run(STUDY)
    assert (code, out.startswith("scenario,")) == (0, True)


def test_a_reader_that_has_left_is_no_error_now_or_when_python_flushes(run, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", pipe)
        assert run(STUDY)[0] == 0


def test_windows_reports_a_reader_that_has_left_in_its_own_way(monkeypatch):
    monkeypatch.setattr(commands, "sys", Mock(platform="win32"))
    commands.sys.stdout.flush.side_effect = OSError(errno.EINVAL, "Invalid argument")
    with pytest.raises(BrokenPipeError):
        commands.write("scenario")


@pytest.fixture
def start(tmp_path):
    """Starts `parity-lab run` as a process, after a few lines of Python."""
    started = []

    def start(prelude="", **assumptions):
        (path := tmp_path / "study.json").write_text(json.dumps(STUDY | {"assumptions": assumptions}))
        code = f"import sys\nfrom parity_lab.cli import main\n{prelude}\nsys.exit(main())"
        with (tmp_path / "out").open("w") as out:
            process = psutil.Popen(
                [sys.executable, "-c", code, "run", str(path), "--jobs=2"],
                stdout=out,
                stderr=subprocess.PIPE,
                text=True,
                env=os.environ | {"PYTHONUNBUFFERED": "1", "TMPDIR": str(tmp_path)},
                process_group=0,
            )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()


@posix_only
def test_a_cut_table_is_an_error_with_unbuffered_output(start):
    process = start("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))", years=2, replicates=1)
    assert process.communicate()[1].endswith("standard output: File too large. The output is incomplete.\n")
    assert process.returncode == 2


@posix_only
def test_ctrl_c_while_the_libraries_load_is_quiet(start):
    hook = "lambda event, args: event == 'import' and args[0] == 'numpy' and signal.raise_signal(signal.SIGINT)"
    process = start(
        f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); sys.addaudithook({hook})"
    )
    assert (process.communicate()[1], process.returncode) == ("", 130)


def end(process, ending):
    """Its exit status and what it said after its first line, once its workers have gone too."""
    workers = workers_of(process)
    os.killpg(process.pid, ending)
    err = process.communicate(timeout=30)[1]
    until(lambda: not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers))
    return process.returncode, err.splitlines()[1:]


@posix_only
def test_ctrl_c_while_the_workers_start_is_quiet(start):
    process = start("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)", replicates=50_000)
    until(lambda: len(workers_of(process)) == 2)
    assert end(process, signal.SIGINT) == (130, [])


@posix_only
def test_a_killed_worker_is_replaced_and_nothing_outlives_a_terminated_command(start, tmp_path):
    process = start(replicates=50_000)
    killed = until(lambda: workers_of(process))[0]
    killed.kill()
    until(lambda: len(set(workers_of(process)) - {killed}) == 2)
    assert end(process, signal.SIGTERM) == (-signal.SIGTERM, [REPLACED])
    assert {path.name for path in tmp_path.iterdir()} == {"study.json", "out"}


def test_remarks_can_be_caught_in_memory():
    with contextlib.redirect_stderr(io.StringIO()) as caught:
        assert main(["run", "nowhere.json"]) == 2
    assert "nowhere.json" in caught.getvalue()
