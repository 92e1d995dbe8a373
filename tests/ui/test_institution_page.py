import gc
import weakref

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from parity_lab.editing.edits import dated
from parity_lab.importer.arrangement import moved
from parity_lab.importer.files.sheets import read_sheets
from parity_lab.loading.presets import HISTORY_PRESET, PRESETS
from tests.helpers import study_of
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words
from ui.institution import held_file
from ui.state import UPLOAD

COUNTS = "Level,Women,Men\nStaff,400,600\nBoard,3,17\n"


def upload(app, text, name="staff.csv"):
    return ran(app.file_uploader[0].set_value([(name, text.encode(), "text/csv")]))


def people(app):
    return [(level.name, *level.people) for level in open_study(app).baseline.levels]


def pick(app, kind, label, value):
    return ran(next(widget for widget in getattr(app, kind) if widget.label == label).set_value(value))


def test_an_upload_becomes_the_baseline_at_once_and_stays_out_of_the_address():
    app = open_app("institution", QUICK)
    assert "This is an example" in words(app)
    upload(app, COUNTS)
    assert people(app) == [("Staff", 400, 600), ("Board", 3, 17)]
    assert "staff.csv: 1,020 people at 2 levels" in words(app)
    assert "This is an example" not in words(app)
    assert "s" not in app.query_params
    assert open_study(app).assumptions == QUICK.assumptions

    upload(app, "\0\1\2 nonsense", "wrong.csv")
    assert "Your study is unchanged" in words(app)
    upload(app, "Item,Colour\nPen,Red\nInk,Blue\n", "wrong.csv")
    assert "staff.csv: 1,020 people" in words(click(app, "Go back to the earlier file"))
    assert people(app) == [("Staff", 400, 600), ("Board", 3, 17)]

    assert "staff.csv" not in words(click(app, "Remove the file"))
    assert UPLOAD not in app.session_state or app.session_state[UPLOAD] is None


def test_questions_are_answered_one_by_one():
    app = upload(open_app("institution", QUICK), "Level,Sex,N\nA,1,20\nA,2,40\nB,1,9\nB,2,[c]\n")
    assert 'Column "Sex" holds "1", "2"' in words(app)
    assert open_study(app).baseline == QUICK.baseline
    click(
        pick(pick(app, "multiselect", "The group to follow", ["2"]), "multiselect", "Compared with", ["1"]), "Continue"
    )
    assert 'Row 5 holds "[c]"' in words(app)
    click(pick(app, "number_input", "People", 3), "Continue")
    assert people(app) == [("A", 40, 20), ("B", 3, 9)]


def test_a_later_file_for_another_year_joins_the_first():
    app = upload(upload(open_app("institution", QUICK), COUNTS, "2024.csv"), COUNTS.replace("3,", "2,"), "2022.csv")
    assert [past.year for past in open_study(app).baseline.history] == [2022, 2024]


def test_merged_and_moved_levels_outlast_a_filter():
    text = "Level,Site,Women,Men\n" + "".join(
        f"L{i},{site},{n - i},{n}\n" for i in (1, 2, 3) for site, n in (("a", 20), ("b", 9))
    )
    app = upload(open_app("institution", QUICK), text)
    held = app.session_state[UPLOAD]
    places = [held_file.Place("L1", "Low"), held_file.Place("L2", "Low"), held_file.Place("L3", "L3")]
    held.arrange(moved(places, 2, 0))
    held.choose(where={"Site": ["a"]})
    app.session_state["file-settings"] = True
    assert people(ran(app)) == [("L3", 17, 20), ("Low", 37, 40)]
    for part in ("groups", "rows", "columns"):
        app.session_state["file-settings"] = True
        app.session_state["file-part-4"] = part
        ran(app)


def test_the_table_shows_the_open_study_and_a_new_start_clears_old_notes():
    own = study_of({"name": "Ours", "levels": [{"name": "Only", "people": [30, 60]}]})
    app = open_app("institution", own)
    assert app.dataframe[0].value.to_numpy().tolist() == [["Only", "30", "60"]]
    upload(app, COUNTS + "Total,403,617\n")
    assert "Left out as totals" in words(app)
    pick(app, "selectbox", "Start again from", HISTORY_PRESET)
    assert open_study(app).baseline == dated(PRESETS[HISTORY_PRESET].institution)
    assert "Left out as totals" not in words(app)
    for table in ("flows", "earlier", "rates"):
        app.session_state["institution-table"] = table
        assert len(ran(app).dataframe[0].value) == 8


def test_reloading_an_unsaved_study_says_what_happened():
    assert "kept out of links" in words(open_app(unsaved="1"))


def test_the_file_left_longest_makes_room_for_a_new_one(monkeypatch):
    monkeypatch.setattr(held_file, "MOST_CELLS", 20)
    files = [held_file.HeldFile([], held_file.HeldRows({}, read_sheets(COUNTS.encode()))) for _ in range(3)]
    files[-1].read(files[-1].rows)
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
        held.wind_timer()
        held._timer.join()
        assert [reference() for reference in kept] == [None] * 3
    finally:
        gc.enable()
    assert "rows have been dropped" in words(ran(app))
    assert people(app) == [("Staff", 400, 600), ("Board", 3, 17)]
