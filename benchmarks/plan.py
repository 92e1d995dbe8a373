"""The Plan page's questions, with the site's workers and only Compare's results cached."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from parity_lab import read_study
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.compare.charts import lever_parts
from parity_lab.compare.outcomes import Outcome
from parity_lab.engine.results import SHARE
from parity_lab.loading.defaults import opening_study
from parity_lab.planning.risks import sensitivities
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target, suggested
from parity_lab.running.pool import Pool
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_SENIOR
from parity_lab.study.study import Study
from parity_lab.study.target import Target

from .report import report, seconds

STUDY, HISTORY = opening_study(), opening_study(PRESETS[HISTORY_PRESET].institution)
FIRM = read_study(Path(__file__).parents[1] / "tests/fixtures/firm.json")
POOL = Pool()


def after_compare(study: Study) -> Simulator:
    sim = Simulator(pool=POOL)
    sim.run_all(study)
    return sim


def search(name: str, study: Study, ask: Callable[[Simulator, Study], Target]) -> None:
    """Time one plan search, and report it. The time includes `ask`, which may have to suggest the target."""
    sim, start = after_compare(study), time.perf_counter()
    target = ask(sim, study)
    find_plan(sim, study, target)
    report(f"Plan: {name}", time.perf_counter() - start, "s", None if target.needs_meetings else 2)


def given(target: Target) -> Callable[[Simulator, Study], Target]:
    return lambda _sim, _study: target


def follow_up(name: str, most: float, question: Callable[..., object], *arguments: object) -> None:
    report(name, seconds(partial(question, after_compare(STUDY), STUDY, *arguments)), "s", most)


if __name__ == "__main__":
    POOL.start(2)
    try:
        search("the default study as it opens", STUDY, opening_target)
        search("the example history as it opens", HISTORY, opening_target)
        search("a pay gap", FIRM, partial(suggested, target=Target(measure="pay_gap", value=0, year=10)))
        for value, year in ((0.4, 20), (0.3, 1), (0.6, 20)):
            search(f"{value:.0%} senior by year {year}", STUDY, given(Target(level="Senior", value=value, year=year)))
        comments = Target(level="Senior", measure="comments", value=0, year=20)
        search("comments", STUDY, partial(suggested, target=comments))
        search("a ratio of 2", STUDY, given(Target(measure="ratio", value=2, year=10)))
        search("a ratio out of reach", STUDY, given(comments.replace(measure="ratio", value=0.2)))
        follow_up("Each lever's part", 5, lever_parts, STUDY.scenarios[-1], Outcome(SHARE, AT_SENIOR))
        for asked in (Target(level="Senior", value=0.4, year=20), comments.replace(value=0.1)):
            follow_up(f"How sure: {asked.measure}", 15, sensitivities, STUDY.scenarios[-1].interventions, asked)
    finally:
        POOL.stop()
