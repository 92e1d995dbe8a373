"""A lever is one file. This adds one to a copy of the library, and looks for it everywhere."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
LOOK = """
from docs.generate import parameters
from tests.ui.driving import add_lever, open_app, open_study
from tests.helpers import study_of

assert "Sponsorship" in parameters()
study = study_of("tech_company", [[]], replicates=5, years=3, history_years=0, meetings_per_year=2)
app = open_app("compare", study)
add_lever(app, 0, "Sponsorship")
assert [lever.type for lever in open_study(app).scenarios[0].interventions] == ["sponsorship"]
assert any("Sponsorship" in slider.label for slider in app.slider)
assert "Sponsorship" in str([item.proto for item in open_app("plan", study).main if hasattr(item, "proto")])
"""


def test_the_manuals_trial_lever_reaches_compare_plan_and_the_manual(tmp_path):
    library = shutil.copytree(ROOT / "model/parity_lab", tmp_path / "parity_lab")
    code = (ROOT / "docs/development.md").read_text("utf-8").split("```python")[1].split("```")[0]
    (library / "study/levers/sponsorship.py").write_text(code)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    done = subprocess.run([sys.executable, "-c", LOOK], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
