import json

import pytest

from parity_lab import StudyError, read_study
from parity_lab.baselines.presets import PRESETS
from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.files import write_study
from parity_lab.running import limits
from parity_lab.running.simulator import key_of
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.errors import explained
from parity_lab.study.words import GENDERS

MINIMAL = {"version": 1, "baseline": {"preset": "tech_company"}}
STAFF = {"name": "Staff", "women": 1, "men": 1}


def scenario(*items):
    return {"scenarios": [{"name": "A", "interventions": list(items)}]}


def firm(more=None, **level):
    return {"version": 2, "baseline": {"levels": [{"name": "Staff", "people": [1, 1], **level}], **(more or {})}}


@pytest.mark.parametrize("preset", PRESETS)
def test_files_and_links_round_trip_with_everything_spelled_out(preset):
    study = opening_study(PRESETS[preset].institution).under("published")
    written = json.loads(write_study(study))
    assert read_study(write_study(study)) == links.decode(links.encode(study)) == study
    assert list(written["assumptions"]) == list(Assumptions.model_fields)
    assert None not in [
        value for level in written["baseline"]["levels"] for key, value in level.items() if key != "pay"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_version_and_baseline_are_required(encoding):
    assert read_study(json.dumps(MINIMAL).encode(encoding)).assumptions == Assumptions()


def test_a_rule_set_fills_its_switches_and_keeps_those_set_by_hand():
    assert Assumptions(rules="published").step_target == 0.1
    moved = Assumptions(step_silence=0.2).under("revised")
    assert (moved.step_silence, moved.own_ally) == (0.2, True)
    assert moved.departures(Assumptions()) == {"rules": "revised", "step_silence": 0.2}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 5, "novel": 1}, ["version is 5", "newer", "up to 4"]),
        ({"version": "1"}, ['version is "1"', "Allowed: 1"]),
        ({"colour": 1}, ['unknown field "colour"', "assumptions"]),
        ({"baseline": {"preset": "bank"}}, ["baseline", "bank", "tech_company"]),
        ({"baseline": {"preset": "paper", "name": "X"}}, ["either preset"]),
        ({"baseline": {"presets": "paper"}}, ['unknown field "presets"', "preset, name"]),
        ({"baseline": {}}, ["baseline.levels is missing"]),
        ({"baseline": {"levels": []}}, ["baseline.levels", "1 to 30"]),
        ({"baseline": {"levels": [STAFF, STAFF]}}, ['two levels are named "Staff"']),
        ({"baseline": {"levels": [{**STAFF, "men": -1}]}}, ["baseline.levels[0].people is [1, -1]", "from 0"]),
        ({"baseline": {"levels": [{**STAFF, "men": 0, "women": 0}]}}, ["levels[0]", "at least one person"]),
        (firm(people=[3, -1]), ["baseline.levels[0].people is [3, -1]", "a pair, each a whole number from 0"]),
        (firm(people=5), ["people is 5", "a pair"]),
        (firm(people=[1.5, 2]), ["people is [1.5, 2]", "whole number"]),
        (firm(exit_rate=[0.1, 0.2, 0.3]), ["exit_rate is [0.1, 0.2, 0.3]", "or a pair"]),
        (firm(exit_rate=float("nan")), ["exit_rate is NaN"]),
        (firm(pay=0), ["pay is 0", "from 1"]),
        (firm(women=3), ['unknown field "women"', "people"]),
        (firm({"groups": ["a", "A"]}), ["baseline.groups", "different names"]),
        (firm({"groups": "women"}), ["baseline.groups", "two names"]),
        (firm({"senior_from": "CEO"}), ['senior_from is "CEO"']),
        (firm({"year": 2020, "history": [{"year": 2020, "people": []}]}), ["people for 2020"]),
        (scenario({"type": "retention"}, {"type": "retention", "levels": ["VP"]}), ["overlap", "levels"]),
        ({"assumptions": {"years": 500}}, ["assumptions.years is 500", "whole number from 1 to 200"]),
        ({"assumptions": {"years": True}}, ["assumptions.years is true"]),
        ({"assumptions": {"step_ally": float("nan")}}, ["assumptions.step_ally is NaN"]),
        ({"assumptions": {"rules": "x"}}, ["assumptions.rules", "described, published, revised"]),
        ({"assumptions": {"yeras": 5}}, ["assumptions", 'unknown field "yeras"', "years"]),
        ({"assumptions": {"bias_tenths": [1]}}, ["bias_tenths", "ten numbers"]),
        ({"assumptions": {"meeting_min": 9}}, ["meeting_min (9)", "meeting_max (8)"]),
        (scenario({"type": "retention", "start_year": 201}), ["interventions[0].start_year is 201", "to 200"]),
        (scenario({"type": "quota"}), ["interventions[0]", 'type is "quota"', "equality_policy"]),
        (scenario("retention"), ['interventions[0] is "retention"', "an object"]),
        (firm(exit_rate=["0.1", True]), ["exit_rate is", "from 0 to 1"]),
        (firm(origins={"hire_share": {"solved_as": "x"}}), ['hire_share.solved_as is "x"']),
        (scenario({"type": "equality_policy", "share": 50}), ["interventions[0].share is 50", "0 to 1"]),
        (scenario({"type": "no_objection", "share": 1}), ['unknown field "share"', "start_year"]),
        (
            scenario({"type": "no_objection", "start_year": 5, "end_year": 2}),
            ["interventions[0]: end_year must not be before"],
        ),
        (
            scenario({"type": "no_objection"}, {"type": "no_objection", "start_year": 4}),
            ["overlap in year 4"],
        ),
        (scenario({"type": "promotion_correction", "levels": ["CEO"]}), ['no level "CEO"', "Manager"]),
        (scenario({"type": "promotion_correction", "levels": 3}), ["levels is 3", "level names"]),
        ({"scenarios": [{"name": "Baseline"}]}, ['"Baseline" is taken']),
        ({"scenarios": [{"name": "a\nb"}]}, ["scenarios[0].name", "one line"]),
        ({"scenarios": [{"name": str(i)} for i in range(6)]}, ["scenarios", "at most 5"]),
    ],
)
def test_a_bad_field_is_named_with_what_it_allows(change, words):
    with pytest.raises(StudyError) as caught:
        read_study(json.dumps(MINIMAL | change))
    assert [word for word in words if word not in str(caught.value)] == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b" \n", "not a study file"),
        (b"level,women,men", "not a study file"),
        (b"\x89PNG\xff", "not a study file"),
        (b"[" * 50_000, "not a study file"),
        (b'{"version": %s}' % (b"1" * 5000), "not a study file"),
        (b'{\n"name": "Caf\xe9"}', "UTF-8"),
        (b'{"version": 1,\n oops}', "double quotes: line 2 column 2.* oops}"),
        (b'{"version": 1\n "baseline": 2}', "','.* line 2 column 2.* 1 \"baseline\""),
        (b'{"a": 50%}', "line 1 column 9.*50%"),
        ("{“a”: 1}", "double quotes.*“a”"),
        ('{"a": \x1b\ud800}', r'near: {"a": }$'),
        (b'{\n"version": 1,\n"baseline": {"pre', "Unterminated.*line 3"),
        (b"[]", "an object"),
        (b'{"scenarios": [{"name": "a", "name": "b"}]}', '"name" is given twice.*"a".*"b"'),
        (b" " * 500_000, "400 kB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_explained(text, words):
    with pytest.raises(StudyError, match=words):
        read_study(text)


@pytest.mark.parametrize("size", [{"replicates": 5000}, {"replicates": 2000, "meetings_per_year": 1}])
def test_the_app_refuses_what_the_command_line_accepts(size):
    study = opening_study().assuming(**size)
    limits.check(study, limits.COMMAND_LINE)
    with pytest.raises(StudyError, match=r"too large.*parity-lab run"):
        limits.check(study, limits.APP)


def test_a_study_may_be_a_dict_or_a_path(tmp_path):
    (path := tmp_path / "study.json").write_text(json.dumps(MINIMAL))
    assert read_study(path) == read_study(MINIMAL) == read_study(json.dumps(MINIMAL))


def test_thirty_levels_with_thirty_years_of_flows_fit_in_a_file():
    counts = dict.fromkeys(("people", "hires", "leavers", "promotions"), [[123456, 123456]] * 30)
    levels = [{"name": f"Grade {i}", "people": [900, 900]} for i in range(30)]
    history = [{"year": year, **counts} for year in range(1997, 2027)]
    study = read_study({"version": 2, "baseline": {"year": 2026, "levels": levels, "history": history}})
    assert read_study(write_study(study)) == study


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda lever: lever.replace(start_year=5, end_year=2), "“Last year” must not be before “First year”."),
        (lambda lever: lever.replace(share=2.0), "“Women among hires” must be from 0% to 100%."),
    ],
)
def test_on_a_page_an_error_uses_the_pages_labels(change, words):
    with pytest.raises(StudyError) as caught, explained(GENDERS):
        change(opening_study().scenarios[0].interventions[0])
    assert str(caught.value) == words


@pytest.mark.parametrize(("given", "drift"), [({}, 0.08), ({"years": 3}, 0.08), ({"drift": 0}, 0)])
def test_a_baseline_with_a_history_drifts_unless_the_file_says_otherwise(given, drift):
    study = read_study({"version": 2, "baseline": {"preset": "australian_public_service"}, "assumptions": given})
    assert study.assumptions.drift == drift


def test_a_saved_view_is_kept_and_changes_no_result():
    plain = read_study(MINIMAL)
    viewed = read_study(write_study(plain.replace(view={"level": "All", "chart": "share"})))
    assert (viewed.view.level, viewed.view.chart) == ("All", "share")
    assert key_of(viewed) == key_of(plain)
