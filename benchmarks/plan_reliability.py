"""How many of the plans that the search offers pass their test on 2,000 other runs, and how long it searches."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from parity_lab import read_study
from parity_lab.baselines.presets import DEFAULT_PRESET, HISTORY_PRESET, PRESETS
from parity_lab.compare.target_check import checks_of
from parity_lab.loading.defaults import opening_study
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import further_target, opening_target, suggested
from parity_lab.running.simulator import Simulator
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target

from .report import report

OTHER_RUNS, OTHER_SEED = 2000, 987_654
SMALL_FIRM = [{"name": f"Level {i}", "people": people} for i, people in enumerate([[60, 55], [18, 30], [3, 11]], 1)]
STUDIES = [
    *(opening_study(PRESETS[name].institution) for name in (DEFAULT_PRESET, HISTORY_PRESET, "us_law_firm")),
    read_study(Path(__file__).parents[1] / "tests/fixtures/firm.json"),
    read_study({"version": 3, "baseline": {"levels": SMALL_FIRM}}),
]
SEEDS_AND_CHANCES = [(1, 0.75), (2, 0.5), (3, 0.9), (4, 0.75)]


def questions() -> Iterator[tuple[Study, Target]]:
    """Yield each study on several seeds, with the target that Plan suggests, and then with a second one as well."""
    for opened, (seed, chance) in product(STUDIES, SEEDS_AND_CHANCES):
        sim, study = Simulator(), opened.assuming(seed=seed, years=10)
        target = suggested(sim, study, opening_target(sim, study).replace(chance=chance))
        yield study, target
        yield study, suggested(sim, study, target.with_single(1, further_target(target, study.baseline)), 1)


def chances(study: Study, plan: Plan) -> list[float]:
    """Return the plan's chance of reaching each target, as Compare works it out."""
    runs = Simulator().run(study.assuming(years=plan.target.last_year), plan.interventions, meetings=False)
    return [check.chance(runs) or 0 for check in checks_of(plan.target, study.baseline)]


if __name__ == "__main__":
    passed, same_on_compare, seconds = [], [], []
    for study, target in questions():
        start = time.process_time()
        ways = find_plan(Simulator(), study, target).ways
        seconds.append(time.process_time() - start)
        for plan in ways:
            passed.append(min(chances(study.assuming(replicates=OTHER_RUNS, seed=OTHER_SEED), plan)) >= target.chance)
            same_on_compare.append(chances(study, plan) == [each.chance for each in plan.course.each])
    report(f"Of {len(passed)} plans, those that pass on other runs", 100 * sum(passed) / len(passed), "%", least=90)
    report("Those with the same chance on Compare", 100 * sum(same_on_compare) / len(passed), "%", least=100)
    report(f"The slowest of {len(seconds)} searches, in processor time", max(seconds), "s", 2)
    report("Their mean", sum(seconds) / len(seconds), "s")
