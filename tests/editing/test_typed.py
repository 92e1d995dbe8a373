"""Typed and pasted tables."""

import pytest

from parity_lab.baselines.flows import KINDS
from parity_lab.baselines.history import fit_table
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS, preset_of
from parity_lab.editing.typed import HeadcountTable, RateTable, YearTable
from parity_lab.editing.uploaded import with_given_rates
from parity_lab.loading.defaults import dated
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.ladder import promotion_chance
from tests.importer.files import history

EXAMPLE = PRESETS["tech_company"].institution
STAFF, BOARD = ["Staff", "400", "600"], ["Board", "3", "17"]
OWN = dated(HeadcountTable(anew=True).read(EXAMPLE, [STAFF, BOARD]).institution)


def people(typed):
    return [(level.name, *level.people) for level in typed.institution.levels]


def with_rate(institution, row, label, text):
    rows = RateTable().rows(institution)
    rows[row][RateTable().labels(institution).index(label)] = text
    return RateTable().read(institution, rows).institution


def test_a_typed_total_is_no_level_and_a_new_table_takes_nothing_from_the_example():
    typed = HeadcountTable(anew=True).read(EXAMPLE, [STAFF, BOARD, ["Total", "403", "617"]])
    assert people(typed) == [("Staff", 400, 600), ("Board", 3, 17)]
    assert OWN.name == "Our institution"
    assert OWN.levels[0].origins.exit_rate.how == "assumed"
    assert OWN.levels[1].origins.promotion_bias.how == "typical"


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        ([["Oak", "3", "7"], ["Elm", "90", "80"]], "entry level comes first"),
        ([["Oak", "57", "43"], ["Elm", "30", "70"]], "100"),
        ([STAFF, BOARD, ["Hele huset", "403", "617"]], "is a total"),
    ],
)
def test_a_likely_slip_is_pointed_out_and_the_table_stands(rows, doubt):
    typed = HeadcountTable(anew=True).read(EXAMPLE, rows)
    assert doubt in typed.notes[0]
    assert HeadcountTable().rows(typed.institution) == rows


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([], "a row for each level"),
        ([STAFF, ["B", None, "1"]], "Row 2: Women needs a whole number"),
        ([[None, "1", "1"]], "Row 1: each level needs a name"),
        ([["A", "1", "<5"]], 'Row 1: Men is "<5"'),
        ([["A", "1", "2.5"]], 'Row 1: Men is "2.5"'),
        ([["A", "1", "-2"]], 'Row 1: Men is "-2"'),
        ([STAFF, STAFF], "Row 2: .* a name of its own"),
        ([STAFF, ["staff", "1", "2"]], "Row 2: .* a name of its own"),
        ([["A", "0", "0"]], "at least one person"),
        ([["A", "1", "99999999"]], "Row 1: “People” must be"),
        ([[f"L{i}", "7", str(90 - i)] for i in range(31)], "1 to 30 levels"),
    ],
)
def test_a_bad_table_names_the_row(rows, problem):
    with pytest.raises(StudyError, match=problem):
        HeadcountTable().read(OWN, rows)


def test_numbers_are_read_as_people_write_them():
    assert people(HeadcountTable().read(OWN, [["A", "1.900", "1 200"]])) == [("A", 1900, 1200)]
    assert with_rate(OWN, 0, "Women leaving (%)", "7,5 %").levels[0].exit_rate == (0.075, 0.12)
    assert with_rate(OWN, 0, "Growth (%)", "−2").levels[0].growth == -0.02
    with pytest.raises(StudyError, match="Row 1: “Exit rate” must be from 0% to 100%"):
        with_rate(OWN, 0, "Men leaving (%)", "120")


def test_the_promotion_gap_is_fitted_typed_or_counted():
    typed = with_rate(OWN, 1, "Promotion (%)", "80")
    assert promotion_chance(typed.levels[1].promotion_bias, 0.4) == pytest.approx(0.8)
    assert RateTable().rows(typed)[1][3] == "80"
    assert with_rate(typed, 1, "Promotion (%)", None) == OWN

    rows = YearTable(KINDS).rows(OWN)
    rows[1][3:5] = ["2", "6"]
    counted = YearTable(KINDS).read(OWN, rows).institution.levels[1]
    assert counted.origins.promotion_bias.how == "measured"
    assert counted.promotion_bias == pytest.approx(1 - (2 + 10 * 0.4) / 18 / 0.4, abs=1e-4)


def test_typed_rates_outlast_new_headcounts_a_new_name_and_an_upload():
    typed = with_rate(with_rate(OWN, 1, "Women hired (%)", "35"), 1, "Women leaving (%)", "20")
    edited = HeadcountTable().read(typed, [STAFF, ["Board", "5", "15"]]).institution
    renamed = HeadcountTable().read(typed, [STAFF, ["Council", "3", "17"]]).institution
    read = fit_table(history("Level,Women,Men\nStaff,300,500\nBoard,6,14")).institution
    uploaded, notes = with_given_rates(read, typed)
    for institution in (edited, renamed, uploaded):
        assert (institution.levels[1].hire_share, institution.levels[1].exit_rate) == (0.35, (0.2, 0.12))
    assert notes == ["The rates that you typed for Board were kept."]


def test_a_level_that_stays_keeps_what_was_measured_and_a_renamed_ladder_keeps_its_history():
    rows = YearTable(KINDS).rows(OWN)
    rows[0][5:], rows[1][5:] = ["40", "30"], ["1", "1"]
    counted = YearTable(KINDS).read(OWN, rows).institution.replace(senior_from="Board")
    renamed = HeadcountTable().read(counted, [STAFF, ["Council", *BOARD[1:]]]).institution
    assert (renamed.history, renamed.senior_from) == (counted.history, "Council")
    longer, (note,) = HeadcountTable().read(counted, [STAFF, ["Manager", "30", "50"], BOARD])
    assert (longer.history, longer.senior_from, longer.levels[0].exit_rate) == (
        (),
        "Board",
        counted.levels[0].exit_rate,
    )
    assert "left out" in note


def test_typed_pay_is_needed_at_every_level_and_is_pooled_where_few_earn_it():
    rows = RateTable().rows(OWN)
    rows[0][-2:] = ["30,000", None]
    with pytest.raises(StudyError, match='"Board" has no pay'), explained(OWN.groups):
        RateTable().read(OWN, rows)
    rows[1][-2:] = ["91,234", "100k"]
    paid, (note,) = RateTable().read(OWN, rows)
    assert (paid.altered, paid.levels[1].pay[1]) == (("pay",), 100_000)
    assert paid.levels[1].pay[0] != 91_234
    assert "pooled" in note


def test_an_upload_takes_no_rates_from_an_example():
    text = "Level,Women,Men\n" + "".join(
        f"{name},{50 - i},{70 - 9 * i}\n" for i, name in enumerate(EXAMPLE.level_names)
    )
    read = fit_table(history(text)).institution
    assert with_given_rates(read, EXAMPLE).institution == read


def test_a_renamed_example_is_still_one_and_passes_on_only_what_the_user_set():
    ours = with_rate(EXAMPLE.replace(name="Acme"), 0, "Women leaving (%)", "20")
    rows = HeadcountTable().rows(ours)
    rows[1][1] = "3000"
    typed = HeadcountTable().read(ours, rows).institution
    assert (typed.name, typed.levels[0].exit_rate[0]) == ("Acme", 0.2)
    assert {level.origins.promotion_bias.how for level in typed.levels[1:]} == {"typical"}


def test_an_earlier_year_gives_a_trend_and_can_be_taken_out():
    year = OWN.year - 3
    earlier = YearTable(year=year).read(OWN, [["Staff", "350", "650"], ["Board", "2", "18"]]).institution
    assert [(own.year, own.people[0]) for own in earlier.history] == [(year, (350, 650)), (OWN.year, (400, 600))]
    assert earlier.levels[1].promotion_bias != OWN.levels[1].promotion_bias
    assert YearTable(year=year).read(earlier, YearTable(year=year).rows(OWN)).institution == OWN


def test_an_edited_example_says_so_and_is_no_longer_the_published_one():
    service = PRESETS[HISTORY_PRESET].institution
    edited = with_rate(service, 0, "Women leaving (%)", "9")
    assert (preset_of(edited), edited.name, edited.history) == (None, f"{service.name} (edited)", service.history)
