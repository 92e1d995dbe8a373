import gc
import weakref

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.util import calc_hash

from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.diagnosis.scenarios import suggested_scenarios
from parity_lab.editing.uploaded import Upload
from parity_lab.importer.files import read_files
from parity_lab.loading.defaults import dated, opening_study
from tests.helpers import study_of
from tests.ui.driving import QUICK, answer, click, open_app, open_study, pick, ran, upload, words
from ui.institution import held_file
from ui.state import UPLOAD

COUNTS = "Level,Women,Men\nStaff,400,600\nBoard,3,17\n"


def confirmed(app):
    """Confirm the file, and return the baseline's levels."""
    return [(level.name, *level.people) for level in open_study(click(app, "Confirm")).baseline.levels]


def test_an_upload_is_no_baseline_until_it_is_confirmed():
    app = upload(open_app("institution", QUICK), COUNTS + "Total,403,617\n", "acme_ltd-2025.csv")
    assert "1,020 people at 2 levels" in words(app)
    assert "The file's 3 rows: 2 of staff 1 outside the model" in words(app)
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


def test_an_answer_can_be_changed_and_taken_back_and_own_scenarios_stay():
    own = QUICK.replace(scenarios=QUICK.scenarios[:1])
    roster = "Level,Gender,Salary\n" + "Oak,F,2500\nOak,M,2500\n" * 20 + "Elm,F,4000\nElm,M,4000\n" * 5
    app = upload(open_app("institution", own), roster)
    assert "Confirm" not in [button.label for button in app.button]

    def pay():
        return app.session_state[UPLOAD].rows.institution.levels[0].pay[0]

    pick(answer(app, "Per month"), "selectbox", "The period that the amounts of pay are for", "year")
    assert pay() == 2500
    click(app, "Take back my last answer")
    assert pay() == 30000
    assert confirmed(click(app, "Turn it over")) == [("Elm", 5, 5), ("Oak", 20, 20)]
    assert [scenario.name for scenario in open_study(app).scenarios] == [own.scenarios[0].name]


def test_questions_are_answered_and_other_groups_get_a_benchmark():
    app = upload(open_app("institution", QUICK), "Level,Hue,N\nL1,Red,10\nL1,Blue,80\nL2,Red,[c]\nL2,Blue,8\n")
    answer(answer(app, "Hue"), 'Follow "Red" against the rest')
    assert '"[c]"' in words(app)
    next(box for box in app.number_input if box.label == "People").set_value(2)
    assert "12%, the share of Red staff in the whole staff" in words(click(app, "Use these numbers"))
    assert confirmed(pick(app, "number_input", "Parity (%)", 18.0)) == [("L1", 10, 80), ("L2", 2, 8)]
    assert open_study(app).baseline.benchmark == 0.18


def test_the_form_alone_describes_a_roster_in_any_language_and_its_reading_serves_again():
    roster = "番号,級,性,状態\n" + "".join(
        f"{i},{'上' if i % 5 == 0 else '下'},{'女男'[i % 2]},{'退' if i > 46 else '在'}\n" for i in range(50)
    )
    app = upload(open_app("institution", QUICK), roster)
    for label, column in {
        "Gender, or the groups to compare": "性",
        "Level": "級",
        "Whether a person has left": "状態",
    }.items():
        pick(app, "selectbox", label, column)
    pick(pick(app, "multiselect", "The group to follow", []), "multiselect", "The group to follow", ["男"])
    pick(pick(app, "multiselect", "The group to follow", ["女"]), "multiselect", "Compared with", ["男"])
    pick(app, "multiselect", "Statuses of people who have left", ["退"])
    pick(
        pick(app, "multiselect", "Levels, from entry to the top", []),
        "multiselect",
        "Levels, from entry to the top",
        ["下", "上"],
    )
    saved = app.session_state[UPLOAD].rows.found.reading.saved()
    assert confirmed(app) == [("下", 19, 18), ("上", 5, 5)]

    app = open_app("institution", QUICK)
    files = [("next.csv", (roster + "50,上,女,在").encode(), "text/csv"), ("reading.json", saved.encode(), "text/json")]
    assert confirmed(ran(app.file_uploader[0].set_value(files))) == [("下", 19, 18), ("上", 6, 5)]


def test_pasted_text_is_read_like_a_file():
    app = open_app("institution", QUICK)
    app.text_area[0].set_value("Level, Total, Women, Men\nStaff, 1000, 400, 600\nBoard, 20, 3, 17")
    assert confirmed(click(app, "Read it")) == [("Staff", 400, 600), ("Board", 3, 17)]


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
    pick(answer(app, "Add them up: they are different people"), "multiselect", "Make one level of", ["L1", "L2"])
    next(box for box in app.multiselect if box.label == "Make one level of").set_value(["L1", "L2"])
    next(box for box in app.text_input if box.label == "Its name").set_value("Low")
    click(click(app, "Merge"), "Turn it over")
    pick(pick(app, "selectbox", "Keep only, by a column", "Site"), "multiselect", "Keep only", ["a"])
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
    files = [held_file.HeldFile([], Upload(read_files({"": COUNTS.encode()}), None)) for _ in range(3)]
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
    kept = [weakref.ref(part) for part in (held.rows.found, held.rows.found.table, held.rows.sheets[0].cells)]
    gc.disable()  # they must not wait for a collection
    try:
        monkeypatch.setattr(held_file, "KEPT_SECONDS", 0.01)
        held.restart_timer()
        held._timer.join()
        assert [reference() for reference in kept] == [None] * 3
    finally:
        gc.enable()
    assert "rows have been dropped. It was not confirmed" in words(ran(app))
