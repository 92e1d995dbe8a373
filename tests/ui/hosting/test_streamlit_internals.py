"""Each of Streamlit's internals that the site relies on is still there, and its loss costs no more than it must."""

import asyncio
import gc
import logging
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
import streamlit
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

from ui import server
from ui.hosting import front_page
from ui.hosting import streamlit_internals as internals

SITE = "http://127.0.0.1/"
ROOT = Path(__file__).parents[3]
SHEETS_AND_SCRIPTS = [*ROOT.glob("ui/assets/*.css"), *ROOT.glob("ui/assets/*.js")]


@pytest.fixture
def overrides_undone(monkeypatch):
    for owner, name in [
        (net_util, "get_external_ip"),
        (net_util, "get_internal_ip"),
        (MultiPartParser, "spool_max_size"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))


@pytest.mark.usefixtures("overrides_undone")
def test_a_started_server_looks_up_no_address_and_keeps_uploads_in_memory(monkeypatch, caplog):
    async def start_and_stop():
        async with server.lifespan(None):
            pass

    monkeypatch.setenv("PARITY_LAB_WARM", "0")
    for owner, name in [(server, "scrub_logs"), (server, "POOL"), (server, "announce"), (gc, "freeze")]:
        monkeypatch.setattr(owner, name, Mock())
    with ThreadPoolExecutor() as thread:  # Playwright may have left an event loop running in this one
        thread.submit(asyncio.run, start_and_stop()).result()
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert MultiPartParser.spool_max_size > server.MAX_BYTES

    # Streamlit's check of an origin is called directly, with the network replaced: no request is made.
    network = Mock(side_effect=OSError)
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, network)
    assert not is_url_from_allowed_origins("https://other.test")
    network.assert_not_called()


@pytest.mark.usefixtures("overrides_undone")
def test_a_renamed_lookup_is_reported_and_the_other_is_still_forbidden(monkeypatch, caplog):
    monkeypatch.delattr(net_util, "get_external_ip")
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "looked up")
    internals.forbid_lookups()
    assert "get_external_ip was not found" in caplog.text
    assert net_util.get_internal_ip() is None


def test_every_script_to_preload_and_every_tag_to_replace_is_found():
    assert all(internals.static_file(f"js/{element}") for element in front_page.FIRST_ELEMENTS)
    assert len(front_page.PRELOADED) > len(front_page.FIRST_ELEMENTS)
    page = internals.index_page("OUR HEAD", "OUR NOSCRIPT")
    assert ("OUR HEAD" in page, "OUR NOSCRIPT" in page, "favicon" in page) == (True, True, False)


def test_renamed_missing_or_circular_scripts_cost_only_their_preloading(tmp_path, monkeypatch):
    scripts = {"Slider.1.js": 'import"./shared.2.js";import"./gone.3.js"', "shared.2.js": 'from"./Slider.1.js"'}
    for name, text in scripts.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(internals, "STATIC_FILES", {f"static/js/{name}": tmp_path / name for name in scripts})
    assert internals.scripts_needed_by(front_page.FIRST_ELEMENTS) == ["static/js/Slider.1.js", "static/js/shared.2.js"]
    monkeypatch.setattr(front_page, "_PLOTLY", internals.static_file("js/PlotlyChart"))
    page = front_page.html("", SITE)
    assert ("<title>Parity Lab" in page, 'import("./' in page) == (True, False)


def test_every_test_id_and_class_that_our_styles_and_scripts_name_is_streamlits():
    ours = "".join(file.read_text("utf-8") for file in [*SHEETS_AND_SCRIPTS, ROOT / "ui/templates/head.html"])
    scripts = "".join(path.read_text("utf-8") for path in internals.STATIC_FILES.values() if path.suffix == ".js")
    named = set(re.findall(r'(?:testid\W?="|\.)(st[A-Z][A-Za-z]*)', ours))
    assert "stApp" in named
    assert [name for name in named if name not in scripts] == []


def test_no_style_or_script_holds_what_st_html_would_take_for_a_tag():
    assert [file.name for file in SHEETS_AND_SCRIPTS if re.search(r"<[/\w!]", file.read_text("utf-8"))] == []


def test_an_upload_is_forgotten_or_else_fails(monkeypatch):
    files = MemoryUploadedFileManager("/upload")
    files.add_file("session", UploadedFileRec("file", "staff.csv", "text/csv", b"rows"))
    context = Mock(uploaded_file_mgr=files, session_id="session")
    monkeypatch.setattr("streamlit.runtime.scriptrunner.get_script_run_ctx", lambda: context)
    internals.forget_upload("file")
    assert not files.get_files("session", ["file"])
    del context.uploaded_file_mgr
    with pytest.raises(AttributeError):
        internals.forget_upload("file")


@pytest.mark.parametrize(("host", "shown"), [(None, "localhost"), ("0.0.0.0", "localhost"), ("::1", "[::1]")])
def test_the_printed_address_is_one_that_a_browser_can_open(host, shown, monkeypatch, capsys):
    options = {"server.address": host, "browser.serverPort": 8600, "server.baseUrlPath": "", "server.headless": True}
    monkeypatch.setattr(streamlit, "get_option", options.get)
    server.announce()
    assert f" http://{shown}:8600/ " in capsys.readouterr().out


def test_no_other_file_reaches_into_streamlit():
    inside = re.compile(r"streamlit(\.| import )(runtime|web|net_util|proto|elements|navigation)\b")
    files = [*ROOT.glob("ui/**/*.py"), *ROOT.glob("pages/*.py")]
    assert [file.name for file in files if inside.search(file.read_text("utf-8"))] == ["streamlit_internals.py"]
