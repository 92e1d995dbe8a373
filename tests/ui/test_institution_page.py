import gc
import weakref

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.util import calc_hash

from parity_lab.analysis.diagnosis.suggested_scenarios import suggested_scenarios
from parity_lab.editing.edits import dated
from parity_lab.editing.uploaded import Upload
from parity_lab.importer.arrangement import ArrangedLevel
from parity_lab.importer.files.sheets import read_sheets
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.presets import HISTORY_PRESET, PRESETS
from tests.helpers import study_of
from tests.ui.driving import QUICK, click, inside, open_app, open_study, ran, words
from ui.institution import held_file
from ui.state import UPLOAD

COUNTS = "Level,Women,Men\nStaff,400,600\nBoard,3,17\n"


def upload(app, text, name="staff.csv"):
    return ran(app.file_uploader[0].set_value([(name, text.encode(), "text/csv")]))


def confirmed(app):
    """Confirm the file, and return the baseline's levels."""
    return [(level.name, *level.people) for level in open_study(click(app, "Confirm")).baseline.levels]


def pick(app, kind, label, value):
    return ran(next(widget for widget in getattr(app, kind) if widget.label == label).set_value(value))


def test_an_upload_is_no_baseline_until_it_is_confirmed():
    app = upload(open_app("institution", QUICK), COUNTS + "Total,403,617\n", "acme_ltd-2025.csv")
    assert "1,020 people at 2 levels" in words(app)
    assert "The file's 3 rows: 2 of staff 1 of totals" in words(app)
    assert open_study(app) == QUICK

    assert confirmed(app) == [("Staff", 400, 600), ("Board", 3, 17)]
    study = open_study(app)
    assert (study.baseline.name, study.scenarios) == ("Acme ltd", suggested_scenarios(study))
    assert "not your organisation" not in words(app)
    assert "s" not in app.query_params

    assert "Your study is unchanged" in words(upload(app, "\0\1\2 nonsense", "wrong.csv"))
    upload(app, "Item,Colour\nPen,Red\nInk,Blue\n", "wrong.csv")
    assert "1,020 people" in words(click(app, "Go back to the earlier file"))
    pick(app, "selectbox", "Start again from", HISTORY_PRESET)
    assert "1,020 people" not in words(app)
    assert open_study(app).scenarios == opening_study(dated(PRESETS[HISTORY_PRESET].institution)).scenarios


def test_a_guess_can_be_changed_and_changed_back_and_own_scenarios_stay():
    own = QUICK.replace(scenarios=QUICK.scenarios[:1])
    roster = "Level,Gender,Salary\n" + "Oak,F,2500\nOak,M,2500\n" * 20 + "Elm,F,4000\nElm,M,4000\n" * 5
    app = upload(open_app("institution", own), roster)
    for period, pay in (("Per year", 2500), ("Per month", 30000)):
        box = next(box for box in app.selectbox if period in box.options)
        ran(box.set_value(box.options.index(period)))
        assert app.session_state[UPLOAD].rows.institution.levels[0].pay == (pay, pay)
    assert confirmed(click(app, "Turn it over")) == [("Elm", 5, 5), ("Oak", 20, 20)]
    assert [scenario.name for scenario in open_study(app).scenarios] == [own.scenarios[0].name]


def test_questions_are_answered_one_by_one_and_other_groups_get_a_benchmark():
    app = upload(open_app("institution", QUICK), "Level,Sex,N\nA,Red,10\nA,Blue,80\nB,Red,[c]\nB,Blue,8\n")
    pick(pick(app, "multiselect", "The group to follow", ["Red"]), "multiselect", "Compared with", ["Blue"])
    assert '"[c]"' in words(click(app, "Compare these groups"))
    click(pick(app, "number_input", "People", 2), "Continue")
    assert "12%, the share of Red staff in the whole staff" in words(app)
    assert confirmed(pick(app, "number_input", "Parity (%)", 18.0)) == [("A", 10, 80), ("B", 2, 8)]
    assert open_study(app).baseline.benchmark == 0.18


def test_one_click_goes_on_without_rows_that_have_bad_dates():
    roster = "Level,Gender,Start date\n" + "A,F,2020-01-15\nA,M,2021-01-15\n" * 9 + "A,F,TBC\n"
    app = click(upload(open_app("institution", QUICK), roster), "Go on without these rows")
    assert "The file's 19 rows: 18 of staff 1 skipped" in words(app)


def test_leaving_the_page_before_confirming_says_so():
    app = upload(open_app("institution", QUICK), COUNTS)
    app._page_hash = calc_hash("method")
    assert "Your file was not confirmed" in words(ran(app))


def test_a_later_file_for_another_year_joins_the_first():
    app = upload(upload(open_app("institution", QUICK), COUNTS, "2024.csv"), COUNTS.replace("3,", "2,"), "2022.csv")
    assert [past.year for past in open_study(click(app, "Confirm")).baseline.history] == [2022, 2024]


def test_merged_and_moved_levels_outlast_a_filter():
    text = "Level,Site,Women,Men\n" + "".join(
        f"L{i},{site},{n - i},{n}\n" for i in (1, 2, 3) for site, n in (("a", 20), ("b", 9))
    )
    app = upload(open_app("institution", QUICK), text)
    app.session_state[UPLOAD].arrange(
        [ArrangedLevel("L3", "L3"), ArrangedLevel("L1", "Low"), ArrangedLevel("L2", "Low")]
    )
    app.session_state[UPLOAD].tell(where={"Site": ["a"]})
    for tab in ("groups", "rows", "columns"):
        app.session_state["file-3"] = tab
        inside(app, "file-settings")
    assert confirmed(app) == [("L3", 17, 20), ("Low", 37, 40)]


def test_the_tables_show_the_open_study():
    app = open_app("institution", study_of({"name": "Ours", "levels": [{"name": "Only", "people": [30, 60]}]}))
    assert app.dataframe[0].value.to_numpy().tolist() == [["Only", "30", "60"]]
    pick(app, "selectbox", "Start again from", HISTORY_PRESET)
    assert open_study(app).baseline == dated(PRESETS[HISTORY_PRESET].institution)
    for table in ("flows", "earlier", "rates"):
        app.session_state["institution-table"] = table
        assert len(ran(app).dataframe[0].value) == 8


def test_reloading_an_unsaved_study_says_what_happened():
    assert "kept out of links" in words(open_app(unsaved="1"))


def test_the_file_left_longest_makes_room_for_a_new_one(monkeypatch):
    monkeypatch.setattr(held_file, "MOST_CELLS", 20)
    files = [held_file.HeldFile([], Upload(read_sheets(COUNTS.encode()))) for _ in range(3)]
    held_file.make_room(files[-1])
    assert [held.rows is None for held in files] == [True, False, False]


def test_rows_are_dropped_on_the_timer_with_nobody_there(monkeypatch):
    remove, left = MemoryUploadedFileManager.remove_file, []

    def watched(manager, session, file):
        remove(manager, session, file)
        left.append(manager.get_files(session, [file]))

    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", watched)
    app = upload(open_app("institution", QUICK), COUNTS)
    assert left == [[]]  # Streamlit's own copy goes at once
    held = app.session_state[UPLOAD]
    kept = [weakref.ref(part) for part in (held.rows, held.rows.table, held.rows.sheets[0].cells)]
    gc.disable()  # they must not wait for a collection
    try:
        monkeypatch.setattr(held_file, "KEPT_SECONDS", 0.01)
        held.restart_timer()
        held._timer.join()
        assert [reference() for reference in kept] == [None] * 3
    finally:
        gc.enable()
    assert "rows have been dropped. It was not confirmed" in words(ran(app))
