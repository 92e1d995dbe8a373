"""The built wheel, served from another folder."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.driving import need


def test_the_wheel_adds_one_name_and_serves_the_themed_app(visit, tmp_path):
    need(shutil.which("uv"), "uv is not on PATH")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", tmp_path, Path(__file__).parents[2]], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {n.split("/")[0] for n in wheel.namelist() if ".dist-info/" not in n} == {"parity_lab"}
        wheel.extractall(tmp_path / "site")
    code = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); from parity_lab import cli;"
        "assert cli.__file__.startswith(sys.path[0]); cli.main()"
    )
    with harness.serve([sys.executable, "-c", code]) as server:
        page = visit(server.url)
        expect(page.locator(".pl-card")).to_have_count(4)
        expect(page.locator(".stApp")).to_have_css("background-color", "rgb(250, 249, 246)")
