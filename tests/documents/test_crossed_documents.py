import io

import openpyxl

from parity_lab.diagnosis.crossed import MEETINGS_CAVEAT
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from tests.importer.test_parts import RACES, kept


def test_the_brief_and_the_workbook_have_the_crossed_groups_with_names_as_text():
    totals = kept(RACES.replace("Inuit", "=<b>Inuit"))
    crossing = totals.crossing("race")
    study = opening_study(totals.whole).replace(scenarios=()).assuming(replicates=10, years=2)
    sim, screen = Simulator(), OnScreen(crossing=crossing)

    page = OUTPUTS[".html"].make(sim, study, screen)
    assert crossing.without_small_cells(study.baseline).picture().headline in page
    assert "&lt;b&gt;Inuit" in page
    sheet = openpyxl.load_workbook(io.BytesIO(OUTPUTS[".xlsx"].make(sim, study, screen)))["Crossed groups"]
    rows = {row[0]: row[1:5] for row in sheet.values if row[0]}
    assert rows["White women"] == (364, 0.303, 0.305, 1.01)
    assert rows["Asian women"][0] == "–"  # its eight directors would give away the three who are not itemised
    assert any(MEETINGS_CAVEAT in text for text in rows)
