"""deploy/nginx.conf, for real, in front of two app processes under a sub-path. Only ports, paths and a wait change."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import psutil
from playwright.sync_api import expect

from benchmarks import harness
from parity_lab import read_study
from tests.browser.driving import LAUNCHER, ONE_SCENARIO, OWN, address, download, need, open_file, settle
from tests.helpers import until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PATH = "equality-plan/"


def configured(folder, port, backends):
    site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    for usual, backend in zip((" 8501 ", " 8502 ", ":8501", ":8502"), [*backends, *backends], strict=True):
        site = site.replace(usual, usual.replace(usual.strip(" :"), str(backend.port)))
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("/var/log/nginx", str(folder))
    site = site.replace("fail_timeout=10s", "fail_timeout=1s")
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    path = folder / "nginx.conf"
    path.write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {spools}\n{site} }}")
    return [NGINX, "-e", "stderr", "-c", str(path)]


def upload_status(port, megabytes):
    """nginx judges the announced size, so nothing needs to be sent."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        size = {"Content-Length": str(megabytes * 2**20)}
        connection.request("PUT", f"/{PATH}_stcore/upload_file/a/b", b"x", size)
        return connection.getresponse().status


def test_an_open_page_loses_nothing_when_its_process_stops_and_comes_back(new_tab, tmp_path):
    need(NGINX, "nginx is not installed (on Debian: apt-get install nginx-light)")
    with ExitStack() as stack, ThreadPoolExecutor() as together:
        backends = list(together.map(stack.enter_context, [harness.serve(LAUNCHER, path=PATH) for _ in range(2)]))
        port = harness.free_port()
        proxy = stack.enter_context(harness.running(configured(tmp_path, port, backends), port, PATH))
        page = new_tab(proxy.url + address(ONE_SCENARIO), charts=False)
        for name, path in (("Compare", ""), ("Plan", "plan")):
            link = page.get_by_role("link", name=name, exact=True)
            expect(link).to_have_attribute("href", f"/{PATH}{address(ONE_SCENARIO, path)}")
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_label("The link", exact=True)).to_have_value(proxy.url + address(ONE_SCENARIO))
        open_file(settle(page), OWN)

        (serving,) = [s for s in backends if any(c.raddr for c in psutil.Process(s.process.pid).net_connections())]
        page.evaluate(  # the mark lasts only a moment
            "new MutationObserver(() => (window.wasRestoring = true))"
            ".observe(document.documentElement, {attributeFilter: ['data-restoring']})"
        )
        serving.process.kill()
        until(lambda: page.evaluate("window.wasRestoring"))
        page.get_by_role("button", name="Add a scenario").click()
        expect(page.locator(".pl-head")).to_have_count(3)

        stack.enter_context(harness.serve(LAUNCHER, port=serving.port, path=PATH))
        settle(page).get_by_role("button", name="Share").click()
        saved = read_study(download(page, "Save the study (JSON)"))
        assert saved.replace(scenarios=saved.scenarios[:-1], view=None) == OWN
        assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")  # the security headers allow it
        expect(open_file(settle(page), OWN).locator(".pl-head")).to_have_count(2)

        assert "frame-ancestors 'self'" in harness.get(port, f"/{PATH}").headers["Content-Security-Policy"]
        assert [upload_status(port, megabytes) for megabytes in (100, 102)] == [403, 413]  # 403: from the app
        statuses = [harness.get(port, f"/{PATH}_stcore/upload_file/a/b").status for _ in range(200)]
        assert (429 in statuses[:120], 429 in statuses) == (False, True)
        assert "s=" not in (tmp_path / "parity-lab.log").read_text()
