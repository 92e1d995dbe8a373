"""deploy/nginx.conf, for real, in front of two app processes. Only its ports and log paths are changed."""

import os
import shutil
from collections import Counter
from pathlib import Path

import psutil
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.driving import address, download, need, settle, spare_server, upload
from tests.ui.driving import QUICK

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def configured(folder, port, backends):
    site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("/var/log/nginx", str(folder))
    for usual, backend in zip((8501, 8502), backends, strict=True):
        site = site.replace(f":{usual} ", f":{backend.port} ")
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    path = folder / "nginx.conf"
    path.write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {spools}\n{site} }}")
    return [NGINX, "-e", "stderr", "-c", str(path)]


def test_a_link_restores_the_study_on_the_other_process(visit, tmp_path):
    need(NGINX, "nginx is not installed (on Debian: apt-get install nginx-light)")
    port = harness.free_port()
    with (
        spare_server() as one,
        spare_server() as other,
        harness.running(configured(tmp_path, port, (one, other)), port) as proxy,
    ):
        page = visit(proxy.url + address(QUICK))
        page.get_by_role("slider", name="Share of women").press("ArrowRight")
        expect(page.locator(".pl-card").last).to_contain_text("Hire 51% women")
        before = settle(page).locator(".pl-card").last.inner_text()

        (serving,) = [s for s in (one, other) if any(c.raddr for c in psutil.Process(s.process.pid).net_connections())]
        serving.process.kill()
        serving.process.wait()
        page.reload()
        assert settle(page).locator(".pl-card").last.inner_text() == before

        # The security headers must not break charts, downloads or uploads.
        expect(page.locator(".js-plotly-plot .trace").first).to_be_attached()
        assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")
        page.get_by_role("link", name="Your institution").click()
        expect(page.get_by_text("Download a template")).to_be_visible()
        upload(settle(page), "Level,Women,Men\nA,5,6\n")
        expect(page.get_by_role("button", name="Use these totals")).to_be_visible()

        assert "frame-ancestors 'self'" in harness.get(port, "/").headers["Content-Security-Policy"]
        assert Counter(harness.get(port, "/_stcore/upload_file/a/b").status for _ in range(15))[429] > 0
        assert "s=" not in (tmp_path / "parity-lab.log").read_text()
