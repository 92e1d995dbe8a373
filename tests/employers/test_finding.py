"""Finding an employer: in the published returns, by a link, and in the service's own download."""

import re

import polars as pl
import pytest

from parity_lab import StudyError, fit, read_study, write_study
from parity_lab.baselines.descriptions import source
from parity_lab.baselines.employers import entries_in, peers_in, published_returns
from parity_lab.baselines.presets import PRESETS, catalogue, organisations, preset, preset_of
from parity_lab.cli import main
from parity_lab.editing.returns import with_returns
from parity_lab.loading import links
from parity_lab.loading.defaults import dated, opening_study
from parity_lab.study.returns import INDUSTRIES, Return
from tests.employers.cases import EMPLOYERS, PERSON, TESCO, download
from ui.hosting.front_page import html


@pytest.mark.parametrize(
    ("asked", "first"),
    [
        ("police kent", "kent_police"),
        ("rolls royce", "rolls_royce_10599"),
        ("Rolls-Royce Ltd.", "rolls_royce_10599"),
        ("tescos", TESCO),
        ("tecso stor", TESCO),
        ("bank", "industry_finance_insurance"),
        ("retail", "industry_wholesale_retail"),
        ("NHS", "industry_health_social_work"),
        ("tech company", "tech_company"),
        ("torino", "turin_university"),
        ("tesco uk", TESCO),
        ("manufacturers", "industry_manufacturing"),
    ],
)
def test_the_search_forgives_word_order_ltd_and_a_slip(asked, first):
    assert catalogue().find(asked)[0].key == first


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ("john lewis partnership", "john lewis"),
        ("jaguar landrover", "jaguar land rover"),
        ("easy jet", "easyjet"),
        ("bbc", "british broadcasting"),
        ("BT", "british telecom"),
        ("M&S", "marks and spencer"),
    ],
)
def test_the_search_forgives_spaces_initials_and_a_word_too_many(asked, named):
    assert named in " ".join(entry.name for entry in catalogue().find(asked, 2)).lower()


@pytest.mark.parametrize("asked", ["acme widgets", "Quillwright Engineering", "", "?!", "x" * 5000])
def test_what_is_not_there_is_not_found(asked):
    assert catalogue().find(asked) == []


def test_employers_industries_organisations_and_examples_are_found_by_name_and_have_short_links():
    employers = sorted(entries_in(published_returns()))
    assert len(employers) == 11_235
    names = [entry.name for entry in employers[::150]] + [*INDUSTRIES] + [own.label for own in PRESETS.values()]
    for name in names + [own.name for own in organisations().values()][::10]:
        found = next(entry for entry in catalogue().find(name) if entry.name == name)
        study = opening_study(dated(preset(found.key).institution))
        assert links.encode(study) == found.key
        assert links.decode(f"{found.key.upper()}).") == study


def test_a_short_links_title_and_preview_name_it():
    page = html("", "http://127.0.0.1/", links.preset_named(TESCO))
    assert "<title>TESCO STORES LIMITED · Parity Lab</title>" in page
    assert 'og:description" content="In 2024, women were 36.0% of the top' in page
    assert links.preset_named("renamed_since_12141") == links.preset_named(TESCO)
    with pytest.raises(StudyError, match=TESCO):
        links.decode("tesco_stores")


def test_added_or_changed_returns_cannot_pass_for_the_published_ones():
    study = opening_study(preset(TESCO).institution)
    added, changed = (
        with_returns(study, [*study.baseline.returns, Return(year=year, women=(0.6, 0.6, 0.5, 0.4))]).study.baseline
        for year in (2025, 2024)
    )
    assert (added.name, added.year, changed.name) == ("TESCO STORES LIMITED", 2025, "TESCO STORES LIMITED (edited)")
    assert preset_of(added) is preset_of(changed) is None
    assert "author" in source(added)
    assert "Open Government Licence" in source(added)


@pytest.mark.parametrize("due", ["05/04/2026 00:00:00", "2026/04/05 00:00:00", "2026-03-31", "3/31/26 0:00", "46117"])
def test_the_services_download_gives_the_named_employers_return(due):
    study = fit(download(due).encode(), employer="quill nib")
    baseline = study.baseline
    assert baseline.returns == (Return(year=2025, women=(0.43, 0.305, 0.24, 0.183), mean_gap=0.175),)
    assert (baseline.name, baseline.industry, baseline.assumed_staff) == (
        "Quill & Nib Works Ltd",
        "Manufacturing",
        2000,
    )
    assert PERSON not in write_study(study)


def test_each_employer_has_its_own_gap_industry_and_size():
    council, farm = (fit(download().encode(), employer=asked).baseline for asked in (900002, "Brook Farm"))
    assert (council.returns[0].mean_gap, council.industry, council.assumed_staff) == (
        -0.021,
        "Public administration",
        500,
    )
    assert (farm.returns[0].mean_gap, farm.industry, farm.assumed_staff) == (0, "Agriculture", 350)
    assert fit(download(employers=EMPLOYERS[2:]).encode()).baseline == farm


@pytest.mark.parametrize(
    ("asked", "said"), [(None, "3 employers"), ("quill", "--employer 900002"), ("nobody", "NAME"), ("crook", "900003")]
)
def test_an_employer_must_be_picked(asked, said):
    with pytest.raises(StudyError, match=said):
        fit(download().encode(), employer=asked)


def test_headings_may_be_spelt_in_words_and_a_figure_that_is_no_number_is_refused():
    header, rows = download().split("\n", 1)
    in_words = re.sub("(?<=[a-z])(?=[A-Z])", " ", header).lower()
    assert fit(f"{in_words}\n{rows}".encode(), employer=900001) == fit(download().encode(), employer=900001)
    with pytest.raises(StudyError, match=r'Row 2: "about 18\.3" in FemaleTopQuartile'):
        fit(download().replace("18.3", "about 18.3").encode(), employer=900001)


@pytest.mark.parametrize("negative", ["−2.1", "(2.1)", "2.1-", "-2.1%"])
def test_a_negative_gap_is_read_however_a_spreadsheet_wrote_it(negative):
    assert fit(download().replace("-2.1", negative).encode(), employer=900002).baseline.returns[0].mean_gap == -0.021


def test_through_leaves_out_later_returns():
    both = download("05/04/2025") + download().split("\n", 1)[1]
    assert [fit(both.encode(), employer=900001, through=year).baseline.year for year in (None, 2024)] == [2025, 2024]


def test_an_update_loses_no_return_and_a_year_that_few_filed_has_no_peers(tmp_path):
    (file := tmp_path / "late.csv").write_text(download("05/04/2025"))
    assert main(["employers", str(file), "--output", str(tmp_path / "new.parquet")]) == 0
    assert pl.read_parquet(tmp_path / "new.parquet").height == published_returns().height + 3
    assert set(published_returns()["year"]) - set(peers_in(None)["year"]) == {2023}


def test_an_industrys_median_keeps_its_credit_when_it_is_edited():
    study = opening_study(preset("industry_manufacturing").institution)
    assert "Open Government Licence" in source(with_returns(study, study.baseline.returns, staff=900).study.baseline)


def test_the_commands_take_the_download(tmp_path, capsys):
    (file := tmp_path / "2025.csv").write_text(download())
    assert main(["import", str(file)]) == 2
    assert "--employer" in capsys.readouterr().err
    assert main(["fit", str(file), "--employer", "Brook Farm"]) == 0
    assert read_study(capsys.readouterr().out).baseline.name == "Brook Farm"


def test_a_rebuild_adds_a_year_and_no_saved_study_changes(tmp_path, monkeypatch):
    from parity_lab.baselines import employers

    study = opening_study(preset(TESCO).institution).assuming(seed=2)
    saved, link = write_study(study), links.encode(study)
    tesco = ("TESCO", 12141, "47110", 8, (60, 58, 48, 39), "20,000 or more", "TESCO SHOPS LIMITED")
    (file := tmp_path / "2025.csv").write_text(download(employers=[*EMPLOYERS, tesco]))
    assert main(["employers", str(file), "--output", str(tmp_path / "new.parquet")]) == 0
    rebuilt = pl.read_parquet(tmp_path / "new.parquet")
    assert (rebuilt.height, rebuilt.schema) == (published_returns().height + 4, published_returns().schema)

    monkeypatch.setattr(employers, "published_returns", lambda: rebuilt)
    newer = employers.published.__wrapped__(TESCO)
    assert (newer.name, newer.year, newer.returns[:-1]) == ("TESCO SHOPS LIMITED", 2025, study.baseline.returns)
    assert read_study(saved) == links.decode(link) == study
