"""The model's speed and memory, on one core."""

import resource
import statistics
from collections.abc import Callable
from functools import partial

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.careers import today
from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.kernel import hold_meetings
from parity_lab.engine.meetings.teams import new_teams, team_seats
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.study import Study
from tests import reference

from .report import growth, median_seconds, report, seconds


def fresh(study: Study) -> float:
    return seconds(lambda: Simulator().run(study))


def paper_workload() -> None:
    size = {"years": 1, "history_years": 0, "meetings_per_year": 1000, "replicates": 1000}
    for rules in ("described", "published"):
        study = opening_study(paper_team()).under(rules).assuming(**size)
        engine, plain = [], 0.0
        for part in range(10):  # in turns, so that a change in the machine's speed touches both
            seeds = range(100 * part, 100 * part + 100)
            plain += sum(seconds(partial(reference.simulate, 20, 1000, rules, seed)) for seed in seeds)
            engine.append(fresh(study))
        report(f"1,000 runs × 1,000 meetings, {rules}: plain Python", plain, "s")
        report("  the engine", statistics.median(engine), "s")
        report("  speed-up", plain / statistics.median(engine), "×", least=20)
    report("Peak memory of this process so far", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, "MB", 300)


def beyond_the_paper() -> None:
    """Time a year of the default study's meetings with each assumption on, against both off."""
    study = opening_study()
    levels = len(study.baseline.levels)
    seats = team_seats(today(study.baseline.ladder, study.assumptions.replicates), np.full(1, 0.5))

    def kernel(who: str, **changes: object) -> Callable[[], object]:
        given = study.assumptions.replace(**changes)
        teams = new_teams(seats, given, Stream(1, "teams"))
        conditions = study.schedule([ExtraObjection(who=who)])[0]
        return partial(hold_meetings, teams, given, conditions, Stream(1, "meetings"), lambda _: None, levels=levels)

    both_off = kernel("anyone")
    for name, other in {
        "the network": kernel("anyone", network=True),
        "the network and the best connected": kernel("best_connected", network=True),
        "closed doors": kernel("anyone", closed_doors=1.0),
    }.items():
        ratio = statistics.median(seconds(other) / seconds(both_off) for _ in range(41))
        report(f"The kernel with {name}, against both off", ratio, "×", most=1.5)


def lever_move() -> None:
    sim, study = Simulator(), opening_study()
    sim.run_all(study)
    policy, *others = study.scenarios[-1].interventions
    shares = iter(range(51, 100))
    moved = median_seconds(lambda: sim.run(study, [policy.replace(share=next(shares) / 100), *others]), 11)
    report("One lever move on the default study", moved, "s", most=0.5)


def scaling() -> None:
    study = opening_study().assuming(history_years=0)
    for name, larger in (("runs", study.assuming(replicates=1000)), ("years", study.assuming(years=200))):
        report(f"Time for ten times the {name}", growth(partial(fresh, study), partial(fresh, larger), 4), "×", most=11)


if __name__ == "__main__":
    paper_workload()
    beyond_the_paper()
    lever_move()
    scaling()
