"""Plan's choice between anyone and the best connected."""

from parity_lab.planning.risks import variations
from parity_lab.planning.search import find_plan
from tests.helpers import study_of
from tests.planning.cases import only


def test_in_a_network_the_plan_trains_fewer_people_by_choosing_the_best_connected(sim):
    study = study_of(history_years=0, replicates=40)
    target = only(0.45, 5, {"extra_objection": 0.4}, measure="comments")
    (anyone,), (best,) = (
        find_plan(sim, study.assuming(network=on), target).ways[0].way.interventions for on in (False, True)
    )
    assert (anyone.who, best.who) == ("anyone", "best_connected")
    assert best.allies < anyone.allies


def test_how_sure_is_this_tries_both_assumptions_for_a_target_on_the_meetings():
    tried = [each.assumptions for each in variations(study_of(), meetings=True).values()]
    assert {(each.network, each.closed_doors) for each in tried} == {(False, 0), (True, 0), (False, 1)}
