"""How sure is this? The chance of reaching each target, as one assumption at a time is moved."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from parity_lab.baselines.courses import other_courses, solved_again
from parity_lab.baselines.descriptions import course_names
from parity_lab.compare.outcomes import change
from parity_lab.compare.target_check import TargetCheck, checks_of, in_hundred, odds, times
from parity_lab.editing.edits import with_baseline
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study import COSTS, GIVEN, Array, Assumptions, Level, Lever, Study, Target, distinct

_LIKELY, _NOTABLE = 0.5, 0.2  # a chance without the levers, and a rise in it, that are worth a warning
_WARY = 1.5  # so many assumptions are tried that a 95% interval would let some through by chance
_RUNS_WITH_MEETINGS = 30


Variations = Iterator[tuple[str, Study]]
"""Studies with one assumption moved, each named for the assumption and the value that it is given."""


def variations(study: Study, meetings: bool) -> dict[str, Study]:
    """Return those that can bear on a target, by name, sized so that each can be run twice within the work limit.

    `meetings` is whether the target is on the meetings. Variations that hold any have fewer runs, to be quick.
    """
    varied = [*_of_course(study), *_of_rates(study), *_of_assumptions(study, meetings)]

    def sized(fewer: Study) -> dict[str, Study]:
        runs = fewer.assumptions.replicates
        return {
            name: each.assuming(replicates=runs) if limits.holds_meetings(each, meetings) else each
            for name, each in varied
        }

    def price(fewer: Study) -> int:
        return sum(limits.work(each, 2, 1, meetings) for each in (study, fewer, *sized(fewer).values()))

    quick = study.assuming(replicates=min(_RUNS_WITH_MEETINGS, study.assumptions.replicates))
    return sized(limits.sized_to_fit(quick, price))


def _of_course(study: Study) -> Variations:
    names = course_names(study.baseline)
    for course, baseline in other_courses(study.baseline).items():
        yield names[course], with_baseline(study, baseline).study


def _of_assumptions(study: Study, meetings: bool) -> Variations:
    """Yield the variations of the meetings' assumptions, if the meetings bear on the target.

    The exit threshold is not turned on for a target on careers. It rests on no data, and would hide the real risks.
    """
    given = study.assumptions
    if not limits.holds_meetings(study, meetings):
        return
    for name, param in Assumptions.params().items():
        bears = name == "exit_threshold" or given.exit_threshold is not None or param.section != COSTS
        values: tuple[Any, ...] = (*param.plausible, *([None] if param.unset else [])) if bears else ()
        for end, value in enumerate(values):
            sizes = {"meeting_min": given.meeting_min, "meeting_max": given.meeting_max, name: value}
            if value != getattr(given, name) and sizes["meeting_min"] <= sizes["meeting_max"]:
                setting = ("lower", "higher")[end] if param.kind == "tenths" else param.show(value)
                yield f"{param.label}: {setting}", study.setting(name, value)


def _of_rates(study: Study) -> Variations:
    baseline = study.baseline
    for name, param in Level.params(baseline.groups).items():
        for factor in param.plausible:
            if (varied := baseline.with_each_level(partial(_scaled, name, factor))) == baseline:
                continue
            if baseline.course_constants:  # as when the user types the rate: the baseline keeps to its course
                varied = solved_again(varied)
            yield f"{param.label}: {factor:.0%} of today's", study.replace(baseline=varied)


def _scaled(rate: str, factor: float, level: Level) -> Level:
    """Return the level with one rate multiplied by `factor`, kept within its allowed range.

    A rate that was solved for the course is left unchanged, since it is not an assumption of its own.
    """
    origin, param = getattr(level.origins, rate), Level.params()[rate]
    if origin.is_solved:
        return level
    value = np.clip(np.multiply(getattr(level, rate), factor), param.low, param.high).tolist()
    if origin.is_drawn:  # the question is what happens if it turns out to be this
        return level.rated(GIVEN, **{rate: value})
    return level.replace(**{rate: value})


class Chances(NamedTuple):
    """The chance of reaching one target under one variation, with the levers and with no change."""

    name: str
    with_levers: float
    no_change: float


class Sensitivity(NamedTuple):
    """One target's chance under each variation."""

    check: TargetCheck
    usual: Chances
    """With no assumption moved, which is the study that Compare shows."""
    varied: list[Chances]
    """From the lowest chance under the levers to the highest."""
    runs: int
    """The fewest that any figure rests on."""

    @property
    def risks(self) -> list[Chances]:
        """The variations that lower the chance, the worst first."""
        return [each for each in self.varied if in_hundred(each.with_levers) < in_hundred(self.usual.with_levers)]

    @property
    def headline(self) -> str:
        """The sentence on the assumption that can lower the chance most."""
        usual = f"The chance of reaching {self.check.short} is {in_hundred(self.usual.with_levers)} in 100"
        if not self.risks:
            return f"{usual}, and no assumption tried lowers it."
        return f"{usual}. It falls furthest, to {in_hundred(self.risks[0].with_levers)}, with “{self.risks[0].name}”."

    @property
    def remarks(self) -> list[str]:
        """The sentences on how often the levers fail the test, and on what could make them needless."""
        failing = sum(not self.check.enough(each.with_levers) for each in self.varied)
        said = [f"Of {len(self.varied)} changes tried, {failing or 'none'} left it below {odds(self.check.needed)}."]
        best = max([self.usual, *self.varied], key=lambda each: each.no_change)
        if best.no_change >= max(_LIKELY, self.usual.no_change + _NOTABLE):
            said.append(
                f"The levers may add less than they seem to: with “{best.name}”, the target is reached without them "
                f"{times(best.no_change)}, against {in_hundred(self.usual.no_change)} as the study stands."
            )
        return said


def sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> list[Sensitivity]:
    """Return each target's sensitivity under these levers, in the targets' order."""
    study = study.assuming(years=target.last_year)
    question = ("sensitivities", study.baseline, study.assumptions, tuple(levers), target.each, target.chance)
    return sim.remember(question, lambda: list(_sensitivities(sim, study, levers, target)))


def _sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> Iterator[Sensitivity]:
    checks, meetings = checks_of(target, study.baseline), target.needs_meetings
    varied = variations(study, meetings)
    unvaried = {name: study.assuming(replicates=each.assumptions.replicates) for name, each in varied.items()}
    studies = distinct([study, *unvaried.values(), *varied.values()])
    results = sim.run_many(product(studies, [levers, ()]), meetings=meetings, keep=False)
    finals = [np.array([check.values(runs)[check.target.year] for check in checks]) for runs in results]
    # For each study, its figures in the targets' years, as (target, with the levers or without, run).
    by_study = {each: np.stack(finals[2 * i : 2 * i + 2], axis=1) for i, each in enumerate(studies)}
    fewest_runs = min(each.assumptions.replicates for each in studies)
    for position, check in enumerate(checks):
        figures = {each: values[position] for each, values in by_study.items()}
        found = []
        for name, version in varied.items():
            values = figures[version]
            if limits.holds_meetings(version, meetings):
                values = np.array(list(map(_shifted, figures[study], values, figures[unvaried[name]])))
            found.append(Chances(name, *check.chances(values).tolist()))
        usual = Chances("As the study stands", *check.chances(figures[study]).tolist())
        yield Sensitivity(check, usual, sorted(found, key=lambda each: each.with_levers), fewest_runs)


def _shifted(own: Array, varied: Array, unvaried: Array) -> Array:
    """Return the study's own runs, moved by the mean effect of a variation on a few runs, if that effect is clear."""
    known = np.isfinite(varied) & np.isfinite(unvaried)
    shift = change(np.where(known, varied, np.nan) - unvaried)
    if not abs(shift.mean) > _WARY * (shift.high - shift.mean):
        return own
    return varied if len(varied) == len(own) else own + shift.mean
