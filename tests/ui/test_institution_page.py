import pytest

from parity_lab.study import links
from parity_lab.study.errors import StudyError
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.presets import PRESETS
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words
from ui.institution import draft
from ui.state import UPLOAD

STAFF = {"name": "Staff", "women": 400, "men": 600}
BOARD = {"name": "Board", "women": 3, "men": 17}


def upload(app, text):
    return ran(app.file_uploader[0].set_value(("staff.csv", text.encode(), "text/csv")))


def test_promotion_bias_is_fitted_typed_or_counted():
    table = draft.frame([STAFF, BOARD | {"per_100_men": 80, "women_promoted": 2, "men_promoted": 6}])
    fitted, typed, counted = (draft.read(table, "", how).institution for how in draft.BIAS_SOURCES)
    assert fitted.levels[1].origins.promotion_bias.how == "steady"
    assert promotion_chance(typed.levels[1].promotion_bias, 0.4) == pytest.approx(0.8, abs=0.0001)
    assert promotion_chance(counted.levels[1].promotion_bias, 0.4) == pytest.approx((2 / 400) / (6 / 600))


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([], "1 to 30 levels"),
        ([STAFF, {"name": "B", "men": 1}], "Row 2: Women needs a whole number"),
        ([{"women": 1, "men": 1}], "Row 1: the level needs a name"),
        ([STAFF | {"exit_rate": 120}], "Exit rate needs a percentage"),
        ([STAFF | {"men": "<5"}], 'Row 1: Men is "<5"'),
        ([STAFF, STAFF], "two levels are named"),
        ([STAFF | {"women": 0, "men": 0}], "at least one person"),
    ],
)
def test_a_bad_table_names_the_row(rows, problem):
    with pytest.raises(StudyError, match=problem):
        draft.read(draft.frame(rows), "", "fitted")


@pytest.mark.parametrize("preset", PRESETS)
def test_the_table_starts_from_any_preset(preset):
    app = click(ran(open_app("institution").selectbox(key="draft-preset").set_value(preset)), "Use as the baseline")
    assert [rung[:2] for rung in open_study(app).baseline.ladder] == [r[:2] for r in PRESETS[preset].institution.ladder]


def test_an_upload_becomes_the_baseline_and_stays_out_of_the_address_until_asked():
    app = upload(open_app("institution", QUICK), "Level,Women,Men\nStaff,400,600\nBoard,3,17\n")
    click(click(app, "Use these totals"), "Use as the baseline")
    assert UPLOAD not in app.session_state
    assert "drops most from Staff (40%) to Board (15%)" in words(app)
    assert "counts under 5 at Board" in words(app)
    assert "s" not in app.query_params
    assert open_study(app).assumptions == QUICK.assumptions

    click(app, "Round to the nearest 5 and make a link")
    assert open_study(app).baseline.ladder[1].people == (5, 15)
    assert links.encode(open_study(app)) in app.query_params["s"]


def test_an_ambiguous_upload_is_asked_about_and_can_be_answered():
    app = upload(open_app("institution"), "Level,Sex\nA,1\nA,2\nA,2\n")
    assert 'Column "Sex" holds "1", "2"' in words(app)
    for number, meaning in ((1, "men"), (2, "women")):
        ran(next(box for box in app.selectbox if box.label.endswith(f"value {number}")).set_value(meaning))
    assert "women are 67% overall" in words(click(app, "Use these totals"))


def test_a_failed_upload_leaves_the_study_as_it_was():
    app = upload(open_app("institution", QUICK), "\0\1\2 nonsense")
    assert "Your study is unchanged" in words(app)
    assert open_study(app) == QUICK


def test_reloading_an_unsaved_study_says_what_happened():
    assert "kept out of links" in words(open_app(unsaved="1"))


def test_pasted_numbers_are_read_as_people_write_them():
    pasted = draft.frame([{"name": "A", "women": "1.900", "men": "1 200", "exit_rate": "7,5 %"}])
    assert draft.read(pasted, "", "fitted").institution.ladder[0][:2] == ((1900, 1200), (0.075, 0.075))
