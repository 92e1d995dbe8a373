"""How sure is this? The chance of reaching each target, as one assumption at a time is moved."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from parity_lab.baselines.courses import on_its_course, other_courses, without_solved_rates
from parity_lab.baselines.descriptions import course_names
from parity_lab.compare.outcomes import change
from parity_lab.compare.target_check import TargetCheck, checks_of, needs_meetings
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.chance import Array
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import COSTS, Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.ladder import Origin
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study
from parity_lab.study.target import Target

COURSE = "The baseline's course"
_WARY = 1.5  # so many assumptions are tried that a 95% interval would let some through by chance
_RUNS_WITH_MEETINGS = 30


class Variation(NamedTuple):
    label: str
    """The assumption's."""
    setting: str
    """The value that it is given, as a reader should see it."""
    study: Study


def variations(study: Study, meetings: bool) -> list[Variation]:
    """Return those that can bear on a target, sized so that each can be run twice within the work limit.

    `meetings` is whether the target is on the meetings. Variations that hold any have fewer runs, to be quick.
    """
    varied = [*_of_course(study), *_of_rates(study), *_of_assumptions(study, meetings)]

    def sized(runs: int) -> list[Variation]:
        return [
            each._replace(study=each.study.assuming(replicates=runs))
            if limits.holds_meetings(each.study, meetings)
            else each
            for each in varied
        ]

    def price(fewer: Study) -> int:
        studies = (study, fewer, *(each.study for each in sized(fewer.assumptions.replicates)))
        return sum(limits.work(each, 2, 1, meetings) for each in studies)

    quick = study.assuming(replicates=min(_RUNS_WITH_MEETINGS, study.assumptions.replicates))
    return sized(limits.sized_to_fit(quick, price).assumptions.replicates)


def _of_course(study: Study) -> Iterator[Variation]:
    names = course_names(study.baseline)
    for course, baseline in other_courses(study.baseline).items():
        yield Variation(COURSE, names[course], with_baseline(study, baseline).study)


def _of_assumptions(study: Study, meetings: bool) -> Iterator[Variation]:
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
                varied = study.under(value) if name == "rules" else study.assuming(**{name: value})
                yield Variation(param.label, setting, varied)


def _of_rates(study: Study) -> Iterator[Variation]:
    baseline = study.baseline
    for name, param in Level.params(baseline.groups).items():
        for factor in param.plausible:
            levels = tuple(_scaled(level, name, factor) for level in baseline.levels)
            if levels == baseline.levels:
                continue
            varied = baseline.replace(levels=levels)
            if baseline.course_constants:  # as when the user types the rate: the baseline keeps to its course
                varied = on_its_course(without_solved_rates(varied))
            yield Variation(param.label, f"{factor:.0%} of today's", study.replace(baseline=varied))


def _scaled(level: Level, rate: str, factor: float) -> Level:
    """Return the level with one rate multiplied by `factor`, kept within its allowed range.

    A rate that was solved for the course is left unchanged, since it is not an assumption of its own.
    """
    if getattr(level.origins, rate).is_solved:
        return level
    param = Level.params()[rate]
    value = np.clip(np.multiply(getattr(level, rate), factor), param.low, param.high).tolist()
    if getattr(level.origins, rate).is_drawn:  # the question is what happens if it turns out to be this
        return level.rated(Origin(), **{rate: value})
    return level.replace(**{rate: value})


class Chances(NamedTuple):
    """The chance of reaching one target, with the levers and with no change."""

    with_levers: float
    no_change: float


class Swing(NamedTuple):
    """One assumption, and the chances at each setting that was tried."""

    label: str
    settings: dict[str, Chances]

    @property
    def worst(self) -> tuple[str, float]:
        """The setting with the lowest chance under the levers, and that chance."""
        setting = min(self.settings, key=lambda name: self.settings[name].with_levers)
        return setting, self.settings[setting].with_levers


class Sensitivity(NamedTuple):
    """One target's chance under each variation."""

    check: TargetCheck
    centre: Chances
    """The chances with no assumption moved, which is the study that Compare shows."""
    swings: list[Swing]
    """First the assumption that can lower the chance most."""
    runs: int
    """The fewest that any figure rests on."""

    def span(self, swing: Swing) -> tuple[float, float]:
        """Return the lowest and the highest chance under the levers as this assumption moves."""
        chances = [each.with_levers for each in (self.centre, *swing.settings.values())]
        return min(chances), max(chances)

    @property
    def lowest(self) -> float:
        return min((self.span(swing)[0] for swing in self.swings), default=self.centre.with_levers)


def sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> list[Sensitivity]:
    """Return each target's sensitivity under these levers, in the targets' order."""
    study = study.assuming(years=target.last_year)
    question = ("sensitivities", study.baseline, study.assumptions, tuple(levers), target.each, target.chance)
    return sim.remember(question, lambda: _sensitivities(sim, study, levers, target))


def most_at_risk(found: Sequence[Sensitivity]) -> Sensitivity:
    return min(found, key=lambda each: each.lowest)


def _sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> list[Sensitivity]:
    checks, meetings = checks_of(target, study.baseline), needs_meetings(target)
    varied = variations(study, meetings)
    unvaried = [study.assuming(replicates=each.study.assumptions.replicates) for each in varied]
    studies = list(dict.fromkeys([study, *unvaried, *(each.study for each in varied)]))
    results = sim.run_many([(each, some) for each in studies for some in (levers, ())], meetings=meetings, keep=False)
    finals = [np.array([check.values(runs)[check.target.year] for check in checks]) for runs in results]
    # For each study, its figures in the targets' years, as (target, with the levers or without, run).
    figures = {each: np.stack(finals[2 * i : 2 * i + 2], axis=1) for i, each in enumerate(studies)}

    def sensitivity(position: int, check: TargetCheck) -> Sensitivity:
        own = figures[study][position]
        swings: dict[str, Swing] = {}
        for (label, setting, version), before in zip(varied, unvaried, strict=True):
            values = figures[version][position]
            if limits.holds_meetings(version, meetings):
                values = np.array(
                    [_shifted(check, *each) for each in zip(own, values, figures[before][position], strict=True)]
                )
            swings.setdefault(label, Swing(label, {})).settings[setting] = Chances(*check.chances(values).tolist())
        found = Sensitivity(
            check, Chances(*check.chances(own).tolist()), [], min(each.assumptions.replicates for each in studies)
        )
        ranked = sorted(swings.values(), key=lambda swing: (found.span(swing)[0], -found.span(swing)[1]))
        return found._replace(swings=ranked)

    return [sensitivity(position, check) for position, check in enumerate(checks)]


def _shifted(check: TargetCheck, own: Array, varied: Array, unvaried: Array) -> Array:
    """Return the study's own runs, moved by the mean effect of a variation on a few runs, if that effect is clear."""
    shift = change(check.gains(varied, unvaried))
    if not abs(shift.mean) > _WARY * (shift.high - shift.mean):
        return own
    return varied if len(varied) == len(own) else own + shift.mean * check.metric.better
