import pytest

from parity_lab.diagnosis.breakdown import Partition, breakdown, parts_picture
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.study.institution import AT_SENIOR
from tests.documents.reading import text_of
from tests.helpers import study_of

TINY = {"replicates": 4, "years": 1, "history_years": 0, "meetings_per_year": 1}
PEOPLE = {"=1+1": [(300, 200), (100, 100)], "Deals": [(200, 300), (39, 261)], "Post": [(9, 9), (0, 6)]}
PARTS = {name: study_of([(*pair, {}) for pair in pairs]).baseline for name, pairs in PEOPLE.items()}
FIRM = study_of([(509, 509, {}), (139, 367, {})], **TINY)
TEAMS = Partition("Team", FIRM.baseline, PARTS)


@pytest.mark.parametrize("suffix", [".pptx", ".html", ".xlsx"])
def test_a_document_gives_the_pages_breakdown(sim, suffix):
    text = text_of(suffix, OUTPUTS[suffix].make(sim, FIRM, OnScreen(partition=TEAMS)))
    found = parts_picture(breakdown(TEAMS, FIRM.baseline, AT_SENIOR))
    for said in (found.headline, *found.details, "9.7% to 17.3%", "Too few to tell"):
        assert said in text


def test_a_real_organisations_slides_rank_it_and_credit_its_figures(sim):
    text = text_of(".pptx", OUTPUTS[".pptx"].make(sim, study_of("kent_police", **TINY), OnScreen()))
    for said in ("24 of 43", "Home Office", "Nobody observed its meetings"):
        assert said in text
