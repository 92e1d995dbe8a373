import json

import plotly.graph_objects as go
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity_lab import StudyError, fit, read_study
from parity_lab.baselines.descriptions import basis, growth_sentence, most_helpful
from parity_lab.baselines.flows import KINDS
from parity_lab.baselines.history import fit_table, with_level_words
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.baselines.privacy import small_counts
from parity_lab.cli import main
from parity_lab.diagnosis.charts import flows_chart, shares_chart, track_chart, trend_chart
from parity_lab.diagnosis.scenarios import suggested_scenarios
from parity_lab.editing.merging import with_fewer_small_counts
from parity_lab.loading.defaults import bare_study
from parity_lab.loading.files import write_study
from parity_lab.output.to_plotly import to_plotly
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import PastYear
from tests.baselines.organisations import simulated, table_of

APS = PRESETS[HISTORY_PRESET].institution
TABLE = table_of(APS.history, APS.level_names)


def test_the_command_and_the_library_give_the_same_study(tmp_path, capfd):
    TABLE.write_csv(path := tmp_path / "history.csv")
    assert main(["fit", str(path), "--through", "2012"]) == 0
    printed, notes = capfd.readouterr()
    study = read_study(printed)
    assert (study.baseline.year, study.assumptions.drift, json.loads(printed)["scenarios"]) == (2012, 0.14, [])
    assert "Measured in 2010 to 2012" in notes
    assert "people, at Up to APS 4" in notes
    for source in (path, str(path), path.read_bytes(), TABLE):
        assert fit(source, through=2012) == study
    assert fit(TABLE).baseline.ladder == APS.ladder


def test_what_cannot_be_fitted_is_named(tmp_path, capfd):
    with pytest.raises(StudyError, match="starts in 2003, so it cannot be fitted through 1999"):
        fit(TABLE, through=1999)
    assert "no figures for 2030, so it is fitted through 2017" in fit_table(TABLE, through=2030).notes[0]
    (path := tmp_path / "empty.csv").write_text("year,level\n")
    assert main(["fit", str(path)]) == 2
    assert capfd.readouterr().out == ""


def test_an_empty_level_is_left_out_and_a_long_name_is_shortened():
    names = ["A", "B", "C" * 90, "C" * 91]
    fitted, notes = fit_table(table_of([PastYear(year=2020, people=[(5, 5), (0, 0), (2, 2), (1, 1)])], names))
    short = f"{'C' * 50}…{'C' * 25}"
    assert fitted.level_names == ["A", short, f"{short} 2"]
    assert 'Nobody is at "B" in 2020, so it is left out.' in notes
    assert notes[0].startswith(f'"{names[2]}" is longer than 80')


def test_missing_pay_never_takes_the_other_groups_and_other_groups_keep_their_names():
    pay, gap = [(40, 41), (60, None), (90, 95)], PayGap(0.1, 0.05, ((9, 9),) * 4)
    fitted, notes = fit_table(table_of(simulated(0, 10, 1), groups=("Part time", "Full time"), pay=pay), gap)
    assert not fitted.has_pay
    assert notes[0].startswith("There is no pay for Full time staff at")
    assert (fitted.groups.first, fitted.pay_today.median_gap, fitted.altered) == ("Part time", 0.05, ())


@st.composite
def histories(draw):
    """Any figures at all, whether or not they add up."""
    levels = draw(st.integers(1, 4))
    count = st.sampled_from([0, 0, 1, 2, 4, 7, 30, 2000])
    counts = st.lists(st.tuples(count, count), min_size=levels, max_size=levels)
    years = sorted(draw(st.sets(st.integers(2015, 2021), max_size=4))) or [None]
    kinds = draw(st.sets(st.sampled_from(KINDS)))
    history = [PastYear(year=y, people=draw(counts), **{k: draw(counts | st.none()) for k in kinds}) for y in years]
    history[-1] = history[-1].replace(people=[pair if sum(pair) else (0, 1) for pair in history[-1].people])
    pay = draw(st.none() | st.lists(st.tuples(*[st.none() | st.floats(1, 1e6)] * 2), min_size=levels, max_size=levels))
    return table_of(history, [f"L{i}" for i in range(levels)], ("Blue", "Green"), pay)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(histories())
def test_any_history_is_fitted_diagnosed_saved_and_shared(table):
    institution = fit_table(table).institution
    study = bare_study(institution).replace(scenarios=suggested_scenarios(bare_study(institution)))
    said = [*basis(institution).values(), most_helpful(institution), growth_sentence(institution) or ""]
    for chart in filter(None, (draw(institution) for draw in (shares_chart, flows_chart, trend_chart, track_chart))):
        said += [
            chart.title,
            chart.about,
            str([[*map(str, row)] for row in chart.table.rows]),
            go.Figure(to_plotly(chart).to_dict()).to_json(),
        ]
    assert not any(word in " ".join(said).lower() for word in ("women", "nan", "none%", "in none"))
    for version in (study, merged := with_fewer_small_counts(study).study):
        assert read_study(write_study(version)) == version
    assert set(small_counts(merged.baseline)) <= {"headcounts"}
    assert with_fewer_small_counts(merged).study == merged


def test_levels_that_are_bare_numbers_get_a_word():
    assert with_level_words(pl.DataFrame({"level": ["1", "2"]}))["level"].to_list() == ["Level 1", "Level 2"]
    assert with_level_words(pl.DataFrame({"level": ["1", "Chief"]}))["level"].to_list() == ["1", "Chief"]
