import hashlib
import json

import pytest

from parity_lab import StudyError, read_study
from parity_lab.baselines.presets import PRESETS, organisations, preset, preset_of
from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study

KENT = preset("kent_police").institution


def test_every_organisation_opens_by_its_id_and_its_short_link():
    assert len(organisations()) == 43 + 66
    assert not organisations().keys() & PRESETS.keys()
    for key in organisations():
        baseline = read_study({"version": 4, "baseline": {"preset": key}}).baseline
        assert (preset_of(baseline), baseline.course) == (key, "typical")
        assert links.encode(opening_study(baseline)) == key
        assert links.decode(key) == opening_study(baseline)


def test_a_file_of_an_older_version_gets_the_same_organisation():
    baseline = read_study({"version": 2, "baseline": {"preset": "kent_police"}}).baseline
    assert (preset_of(baseline), baseline.levels[0].exit_rate) == ("kent_police", (0.12, 0.12))


def test_the_ids_and_figures_that_links_rely_on_never_change():
    figures = [[key, real.sector.first_year, real.people().tolist()] for key, real in organisations().items()]
    assert hashlib.sha256(json.dumps(figures).encode()).hexdigest()[:16] == "0a8dba3cd83f5490"


def test_small_ranks_are_merged_and_the_source_says_so():
    assert KENT.levels[-1].people == (13, 38)  # 31 superintendents, 11 chief superintendents and 9 chief officers
    assert {level.origins.exit_rate.how for level in KENT.levels} == {"sector"}
    for words in ("Home Office", "Open Government Licence", "merging", "assumed"):
        assert words in preset("kent_police").source


def test_an_edited_link_is_short_and_owes_nothing_to_the_fit(monkeypatch):
    study = opening_study(KENT).assuming(years=7)
    token = links.encode(study)
    assert len(token) < 0.75 * len(links.encode(study.replace(baseline=KENT.replace(history=KENT.history[1:]))))
    monkeypatch.setattr("parity_lab.baselines.courses._solve_bias", None)
    assert links.decode(token) == study


def test_an_organisation_with_other_figures_is_somebodys_own():
    entry, *above = KENT.levels
    assert preset_of(KENT.replace(levels=[entry.replace(people=(1, 1)), *above])) is None


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("kent_polise", "kent_police"),
        ("Kent", "kent_police"),
        ("University of Bolonia", "bologna_university"),
        ("firenze", "florence_university"),
        ("tech_compny", "tech_company"),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest(asked, meant):
    with pytest.raises(StudyError, match=f"Did you mean {meant}"):
        read_study({"version": 3, "baseline": {"preset": asked}})


def test_a_typed_link_may_differ_in_case_and_a_mistyped_one_is_refused_with_the_nearest():
    assert links.decode("Kent-Police.").baseline == KENT
    with pytest.raises(StudyError, match="Did you mean kent_police"):
        links.decode("kent_polise")
