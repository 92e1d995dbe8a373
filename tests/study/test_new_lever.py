"""A lever is one class. This defines the manual's in a script, and saves it in a copy of the library."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
LEVER = (ROOT / "docs/python.md").read_text("utf-8").split("```py\n")[1].split("```")[0]
USE = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from parity_lab import plan, read_study, run_study, sweep, write_study

study = read_study(
    {
        "version": 4,
        "baseline": {"preset": "tech_company"},
        "assumptions": {"years": 8, "replicates": 20, "history_years": 0, "meetings_per_year": 2},
        "scenarios": [{"name": "Own", "interventions": [{"type": "sponsorship"}]}],
    }
)
assert read_study(write_study(study)) == study
senior = {"year": 8, "level": "Senior", "metric": "share", "group": "women"}
unaided, aided = run_study(study).filter(**senior)["mean"]
assert aided > unaided + 0.01
with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:  # which cannot import this class
    swept = sweep(study, {"scenarios.0.interventions.0.coverage": [0, 0.5]}, executor=pool)
assert swept.filter(scenario="Own", **senior)["mean"].to_list() == [unaided, aided]

others = ["equality_policy", "promotion_correction", "retention", "open_recruitment"]
target = {"level": "Senior", "value": round((unaided + aided) / 2, 3), "year": 8, "chance": 0.5}
ways = plan(study, target | {"levers": [{"type": name, "allowed": False} for name in others]})
assert ways.select("lever", "reaches").rows() == [("sponsorship", True)]
"""
LOOK = """
from docs.generate import reference
from tests.ui.driving import add_lever, open_app, open_study
from tests.helpers import study_of

assert "`sponsorship`" in reference()
study = study_of("tech_company", [[]], replicates=5, years=3, history_years=0, meetings_per_year=2)
app = open_app("compare", study)
add_lever(app, "Sponsorship")
assert [lever.type for lever in open_study(app).scenarios[0].interventions] == ["sponsorship"]
assert any("Sponsorship" in slider.label for slider in app.slider)
assert "Sponsorship" in str([item.proto for item in open_app("plan", study).main if hasattr(item, "proto")])
"""


INSIDE = """
from parity_lab.study.conditions import Conditions, Shift
from parity_lab.study.levers.base import CareerLever, Reach
from parity_lab.study.params import Param, declare
"""


def test_a_lever_in_a_users_script_is_run_swept_and_planned_with():
    done = subprocess.run([sys.executable, "-c", LEVER + USE], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_the_manuals_trial_lever_reaches_compare_plan_and_the_manual(tmp_path):
    library = shutil.copytree(ROOT / "model/parity_lab", tmp_path / "parity_lab")
    code = LEVER.replace("from parity_lab.levers import CareerLever, Conditions, Param, Reach, Shift, declare", INSIDE)
    (library / "study/levers/sponsorship.py").write_text(code)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    done = subprocess.run([sys.executable, "-c", LOOK], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
