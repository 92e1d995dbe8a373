"""Files that the commands and the library save: what is in them, and when they are refused."""

import codecs
import io
import os
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from pptx import Presentation

from parity_lab import read_study, write_results, write_study
from parity_lab.cli import main

HISTORY = "year,level,gender,headcount\n" + "".join(
    f"{year},{level},{gender},{count}\n"
    for year in (2023, 2024)
    for level, count in (("Employé", 83), ("Gérant", 21))
    for gender in ("women", "men")
)
STUDY = read_study({"version": 2, "baseline": {"preset": "paper"}, "assumptions": {"years": 2, "replicates": 2}})


@pytest.fixture(autouse=True)
def in_a_folder_with_a_history(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("input.csv").write_text(HISTORY, "utf-8")


def test_import_and_fit_save_what_they_would_print_and_the_csv_is_marked_for_excel(capsys):
    importing = ["import", "input.csv", "--history", "--levels", "Employé,Gérant"]
    assert main([*importing, "--output", "history.csv"]) == 0
    assert main(["fit", "history.csv", "--output", "study.json"]) == 0
    assert capsys.readouterr().out == ""
    main(importing)
    assert Path("history.csv").read_bytes() == codecs.BOM_UTF8 + capsys.readouterr().out.encode()
    main(["fit", "history.csv"])
    assert Path("study.json").read_bytes() == capsys.readouterr().out.encode()
    assert [level.name for level in read_study(Path("study.json")).baseline.levels] == ["Employé", "Gérant"]


@pytest.mark.parametrize("command", ["import", "fit", "run"])
@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("locked.csv", "locked.csv: The file is read-only"),
        ("folder.csv", "folder.csv: This is a folder"),
        ("missing/out.csv", "missing: No such folder"),
        ("folder.csv/../empty.csv", "is the input itself"),
    ],
)
def test_an_output_is_refused_before_the_input_is_read(command, output, reason, capsys):
    Path("empty.csv").touch()  # reading it would give another error
    Path("folder.csv").mkdir()
    Path("locked.csv").touch(0o444)
    before = sorted(os.listdir())
    assert main([command, "empty.csv", "--output", output]) == 2
    assert reason in capsys.readouterr().err
    assert sorted(os.listdir()) == before


def test_import_does_not_save_csv_under_a_workbooks_name(capsys):
    assert main(["import", "input.csv", "--output", "counts.XLSX"]) == 2
    assert "ends in .csv" in capsys.readouterr().err


def test_the_library_keeps_a_read_only_file_and_does_not_run_the_study():
    Path("input.csv").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_results(STUDY, "input.csv", progress=lambda _: pytest.fail("The study was run."))
    with pytest.raises(PermissionError, match="read-only"):
        write_study(STUDY, "input.csv")
    assert Path("input.csv").read_text("utf-8") == HISTORY


def test_slides_carry_todays_date_and_declare_16_to_9():
    write_results(STUDY, "slides.pptx")
    data = io.BytesIO(Path("slides.pptx").read_bytes())
    deck = Presentation(data)
    for moment in (deck.core_properties.created, deck.core_properties.modified):
        assert abs(moment.replace(tzinfo=UTC) - datetime.now(UTC)) < timedelta(hours=1)
    assert (deck.slide_width, deck.slide_height, deck.element.sldSz.get("type")) == (12192000, 6858000, "screen16x9")
    assert b"(16:9)" in zipfile.ZipFile(data).read("docProps/app.xml")
