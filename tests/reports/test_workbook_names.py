import io

import openpyxl
import pytest

from parity_lab.reports.workbook import workbook
from parity_lab.study.levers.no_objection import NoObjection
from tests.helpers import study_of

TINY = {"replicates": 1, "years": 2, "history_years": 0, "meetings_per_year": 3}


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "http://127.0.0.1/", "@SUM(1)"])
def test_in_the_workbook_names_are_never_formulas_or_links(sim, name):
    study = study_of([(5, 5, {"name": name})], [[NoObjection()]], **TINY)
    study = study.but(scenarios=[study.scenarios[0].but(name=name)])
    book = openpyxl.load_workbook(io.BytesIO(workbook(study, sim.run_all(study), None)))
    assert book.sheetnames == ["Summary", "Results", "Assumptions"]
    for sheet in book:
        cells = [cell for row in sheet.iter_rows() for cell in row]
        assert name in [cell.value for cell in cells]
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert [cell.value for cell in book["Results"][2]] == ["Baseline", 0, name, "share", "women", 0.5, 0.5, 0.5]
