"""The built wheel, served from another folder."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.driving import need

PROJECT = Path(__file__).parents[2]
SHIPPED = ("model", "pages", "ui", ".streamlit", "streamlit_app.py")
STRAYS = (".streamlit/secrets.toml", "ui/state.py.orig", "ui/__pycache__/state.pyc", "pages/plan.py~", "staff.csv")


def copy_with_strays(folder):
    folder.mkdir()
    for name in (*SHIPPED, "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, folder / name)
    for name in STRAYS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    return folder


def test_the_wheel_adds_one_name_and_no_stray_file_and_serves_a_cold_deep_link(new_tab, tmp_path):
    need(shutil.which("uv"), "uv is not on PATH")
    source = copy_with_strays(tmp_path / "source")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", tmp_path, source], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {n.split("/")[0] for n in wheel.namelist() if ".dist-info/" not in n} == {"parity_lab"}
        assert not [name for name in wheel.namelist() if name.endswith((*STRAYS, ".pyc"))]
        wheel.extractall(tmp_path / "site")
    code = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); from parity_lab import cli;"
        "assert cli.__file__.startswith(sys.path[0]); cli.main()"
    )
    with harness.serve([sys.executable, "-c", code]) as server:
        page = new_tab(server.url + "ladder")
        expect(page.locator(".st-key-page-ladder .js-plotly-plot .trace").first).to_be_attached()
        expect(page.locator(".stApp")).to_have_css("background-color", "rgb(250, 249, 246)")
