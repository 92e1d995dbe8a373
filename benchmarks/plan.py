"""The Plan page's questions on the default study, with only that study cached."""

from collections.abc import Callable

from parity_lab.analysis.outcomes import Outcome
from parity_lab.analysis.plan.attribution import lever_map, split
from parity_lab.analysis.plan.search import Target, find_plan
from parity_lab.analysis.plan.sensitivity import tornado
from parity_lab.engine.metrics import COST, RECEIVED, SHARE
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.study import opening_study

from .report import report, seconds

STUDY = opening_study()


def measure(name: str, most: float, question: Callable[..., object], *arguments: object) -> None:
    sim = Simulator()
    sim.run_all(STUDY)
    report(name, seconds(lambda: question(sim, STUDY, *arguments)), "s", most)


if __name__ == "__main__":
    for target in (
        Target("share", 2, 0.4, 10),
        Target("share", AT_SENIOR, 0.3, 20),
        Target("ratio", AT_ALL, 2, 10),
        Target("ratio", AT_SENIOR, 2, 20),
    ):
        measure(
            f"Search: {target.kind} {target.value:g} at place {target.place}, year {target.year}", 5, find_plan, target
        )
    for outcome in (Outcome(SHARE, AT_SENIOR), Outcome(RECEIVED, AT_SENIOR), Outcome(COST, AT_SENIOR)):
        measure(f"Split: {outcome.metric}", 5, split, STUDY.scenarios[-1], outcome)
        measure(
            f"Heat map: {outcome.metric}",
            15,
            lever_map,
            outcome,
            "equality_policy",
            "extra_objection" if outcome.needs_meetings else "promotion_correction",
        )
        measure(f"Tornado: {outcome.metric}", 15, tornado, STUDY.scenarios[-1], outcome)
