"""A real process under a sub-path, with no browser."""

import gzip
import re
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from benchmarks import harness

# The lookups and the browser are replaced before the app starts, so nothing can leave the machine.
MOCKED = """
import sys, webbrowser, parity_lab.cli
from streamlit import net_util
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("looked up", flush=True)
webbrowser.open = lambda address: print("opened", address, flush=True)
sys.argv.remove("--headless")
parity_lab.cli.main()
"""


@pytest.fixture(scope="module")
def server():
    with harness.serve([sys.executable, "-c", MOCKED], path="equality-plan/") as server:
        yield server


def fetch(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("GET", f"/{server.path}{path}", headers=headers)
        response = connection.getresponse()
        return response.headers, response.read()


def test_it_prints_its_address_and_no_advertisement_and_opens_the_browser(server):
    for _ in range(100):
        if "opened" in server.log.read_text():
            break
        time.sleep(0.05)
    assert server.log.read_text().splitlines() == [
        f"Parity Lab is at {server.url} (Ctrl-C stops it)",
        f"opened {server.url}",
    ]


@pytest.mark.parametrize(("path", "title"), [("", "Parity Lab: "), ("plan?s=x", "Plan · Parity Lab"), ("no", "Parity")])
def test_the_served_page_has_a_title_a_description_and_a_preview(server, path, title):
    page = fetch(server, path)[1].decode()
    assert re.findall("<title>(.*)</title>", page)[0].startswith(title)
    assert '<meta name="description" content="Look up' in page
    assert f'<meta property="og:image" content="{server.url}preview.png">' in page
    assert fetch(server, "preview.png")[1].startswith(b"\x89PNG")


def test_plotly_is_preloaded_and_compressed_for_those_who_can_unpack_it(server):
    (script,) = re.findall(r'href="\./(static/js/PlotlyChart[^"]*)"', fetch(server, "")[1].decode())
    headers, packed = fetch(server, script, **{"Accept-Encoding": "gzip, br"})
    plain = fetch(server, script)[1]
    assert (headers["Content-Encoding"], gzip.decompress(packed)) == ("gzip", plain)
    assert len(packed) < len(plain) / 3
    assert "immutable" in headers["Cache-Control"]
