import base64
import zlib

import pytest

from parity_lab.editing.uploaded import read_upload
from parity_lab.importer.files import read_files
from parity_lab.importer.reading import Reading
from parity_lab.loading import links
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words
from ui.institution.editor import DRAFTS
from ui.institution.held_file import HeldFile
from ui.state import UPLOAD

TOKEN = links.encode(QUICK)


def test_a_new_session_has_all_that_the_last_one_had(tab):
    app = click(open_app(study=QUICK), "Add a scenario")
    before = app.session_state["visit"]

    assert open_app(s=before.token).session_state["visit"] == before


@pytest.mark.parametrize("work", [b"", b"[1]", b"{}", b'{"visit": {"study": 3}}', b"[" * 100_000], ids=range(5))
def test_a_copy_that_cannot_be_read_is_reported_and_the_link_still_opens(tab, work):
    tab.work = base64.b64encode(zlib.compress(work)).decode()
    app = open_app(study=QUICK)
    assert "could not be read" in words(app)
    assert open_study(app) == QUICK


def test_a_copy_is_held_to_the_apps_limits(tab):
    study = QUICK.assuming(replicates=5000).model_dump_json()
    tab.work = base64.b64encode(zlib.compress(f'{{"visit": {{"study": {study}}}}}'.encode())).decode()
    assert "could not be read" in words(open_app(study=QUICK))


def test_a_link_that_mail_broke_opens_and_is_mended():
    app = open_app(s=f"{TOKEN[:30]} {TOKEN[30:]}).")
    assert (open_study(app), app.query_params["s"]) == (QUICK, TOKEN)


def test_a_damaged_link_stays_in_the_address_until_the_study_is_changed():
    app = ran(open_app(s=TOKEN[:-9]))
    assert app.query_params["s"] == TOKEN[:-9]
    assert "damaged" in words(app)
    app = click(app, "Add a scenario")
    assert links.decode(app.query_params["s"]) == open_study(app)
    assert "damaged" not in words(app)


def test_a_half_typed_table_comes_back_in_a_new_grid(tab):
    app = open_app("institution", QUICK)
    draft = app.session_state[DRAFTS]["headcounts"]
    draft.latest = [["Quillwright", "12", None]]
    ran(app)
    again = open_app("institution", QUICK).session_state[DRAFTS]["headcounts"]
    assert (again.start, again.edition) == (draft.latest, draft.edition + 1)


def test_of_an_upload_only_the_name_is_kept_and_the_page_says_so(tab):
    app = open_app("institution", QUICK)
    sheets = read_files({"": b"Name,Level,Gender\nZebedee,A,?\n"})
    app.session_state[UPLOAD] = HeldFile(["staff.csv"], read_upload(sheets, Reading(), QUICK.baseline))
    ran(app)
    assert b"Zebedee" not in zlib.decompress(base64.b64decode(tab.work))
    assert "staff.csv The file's rows have been dropped" in words(open_app("institution", QUICK))
