"""What was saved with a release must open in every later one. Never edit the files in fixtures/version-*."""

import io
import json
import lzma
from pathlib import Path

import polars as pl
import pytest

from parity_lab import read_study, run_study
from parity_lab.baselines.courses import levels_with
from parity_lab.baselines.presets import preset_of
from parity_lab.loading import links
from parity_lab.loading.files import write_study
from tests.ui.driving import open_app, open_study, words

FIXTURES = Path(__file__).with_name("fixtures")
SAVED = (FIXTURES / "version-1/study.json").read_bytes()
KEY = ["scenario", "year", "level", "metric", "group"]


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items() if "version" not in key)
    if isinstance(part, list):
        return all(holds(a, b) for a, b in zip(whole, part, strict=True))
    return whole == part


def test_the_version_1_file_opens_whole():
    saved = json.loads(SAVED)
    for level in saved["baseline"]["levels"]:
        level |= {"people": [level.pop("women"), level.pop("men")], "exit_rate": [level["exit_rate"]] * 2}
    assert holds(json.loads(write_study(read_study(SAVED))), saved)


def test_the_version_2_file_opens_whole():
    saved = FIXTURES / "version-2/study.json"
    assert holds(json.loads(write_study(read_study(saved))), json.loads(saved.read_bytes()))


def test_the_version_3_file_and_its_link_open_whole():
    saved = FIXTURES / "version-3/study.json"
    assert holds(json.loads(write_study(read_study(saved))), json.loads(saved.read_bytes()))
    assert links.decode((FIXTURES / "version-3/link.txt").read_text().removeprefix("?s=")) == read_study(saved)


def test_what_version_1_had_fitted_is_still_known_as_fitted():
    assert levels_with(read_study(SAVED).baseline, "steady") == [1]
    preset = read_study(FIXTURES / "version-1/preset.json").baseline
    assert (preset_of(preset), levels_with(preset, "steady")) == ("eu_university", [1, 2])


def test_the_version_1_link_opens_the_same_study():
    token = (FIXTURES / "version-1/link.txt").read_text().strip().removeprefix("?s=")
    assert open_study(open_app(s=token)) == read_study(SAVED)


@pytest.mark.parametrize("saved", sorted(FIXTURES.glob("version-*/*.json")), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_every_row_that_a_release_printed_is_still_printed(saved):
    """Each study's results lie beside it, as the release of that format printed them."""
    released = pl.read_csv(io.BytesIO(lzma.decompress(saved.with_suffix(".csv.xz").read_bytes())))
    study = read_study(saved)
    assert read_study(write_study(study)) == study
    found = released.select(KEY).join(run_study(study), KEY, maintain_order="left")
    assert found.select(KEY).equals(released.select(KEY))
    for column in ("mean", "low", "high"):
        assert found[column].to_numpy() == pytest.approx(released[column].to_numpy(), rel=1e-5, abs=2e-6, nan_ok=True)


def test_a_link_from_another_model_version_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("parity_lab.loading.files.MODEL_VERSION", "0")
        token = links.encode(read_study(SAVED))
    assert "saved with version 0 of the model" in words(open_app(s=token))
