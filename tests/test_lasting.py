"""What was saved with a release must open in every later one. Never edit the files in fixtures/version-1."""

import json
from pathlib import Path

import polars as pl
import pytest

import parity_lab
from parity_lab import MODEL_VERSION, read_study, run_study
from parity_lab.study import links
from parity_lab.study.files import write_study
from tests.ui.driving import open_app, open_study, words

FIXTURES = Path(__file__).with_name("fixtures")
SAVED = (FIXTURES / "version-1/study.json").read_bytes()


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items() if "version" not in key)
    if isinstance(part, list):
        return all(holds(a, b) for a, b in zip(whole, part, strict=True))
    return whole == part


def test_the_version_1_file_opens_whole():
    assert holds(json.loads(write_study(read_study(SAVED))), json.loads(SAVED))


def test_the_version_1_link_opens_the_same_study():
    token = (FIXTURES / "version-1/link.txt").read_text().strip().removeprefix("?s=")
    assert open_study(open_app(s=token)) == read_study(SAVED)


def test_the_numbers_change_only_with_the_models_version():
    """If this fails on purpose, raise MODEL_VERSION and save its results beside the old ones."""
    expected = pl.read_csv(FIXTURES / f"model-{MODEL_VERSION}-results.csv")
    found = run_study(read_study(SAVED)).filter(year=6, level="All")
    assert found["mean"].to_list() == pytest.approx(expected["mean"].to_list(), rel=1e-5, abs=2e-6)


def test_a_link_from_another_model_version_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("parity_lab.study.files.MODEL_VERSION", "0")
        token = links.encode(read_study(SAVED))
    assert "saved with version 0 of the model" in words(open_app(s=token))


def test_the_public_names():
    assert set(parity_lab.__all__) >= {"MODEL_VERSION", "StudyError", "read_study", "run_study"}
