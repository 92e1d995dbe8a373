"""Trying mixes of levers on the study's own runs, so that every figure is the one that Compare gives."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.plan.search_space import lever_ranges
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import HEADCOUNT, HIRES, LEAVERS, OPENING, PROMOTIONS, Metric, ratio
from parity_lab.engine.runs import Runs, Spread
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.groups import FIRST
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import Grid, Path, Plan, Projection, Shares
from parity_lab.study.study import Study
from parity_lab.study.target import Target


class Setting(NamedTuple):
    form: int
    step: int
    """How many of the lever's sizes it has climbed. 0 is off."""


OFF = Setting(0, 0)
Mix = tuple[Setting, ...]


class MixTrial(NamedTuple):
    """All that a plan needs of one scenario's runs. It holds for any value of the target, and any chance."""

    values: Array
    path: Spread
    people: dict[Metric, Array]
    """Averages, as (year, level, group)."""


class Trials:
    def __init__(self, sim: Simulator, study: Study, target: Target) -> None:
        self.sim, self.check = sim, TargetCheck(target, study.baseline)
        self.study = study.assuming(years=target.year)
        self.meetings = self.check.outcome.needs_meetings
        self.slow = limits.holds_meetings(study, self.meetings)
        self.rooms = [room for room in lever_ranges(study, target) if room.usable]
        self.nothing: Mix = (OFF,) * len(self.rooms)
        self.everything: Mix = tuple(Setting(0, len(room.sizes)) for room in self.rooms)
        self.cut_short = False
        """Whether the work limit has refused a trial."""
        self._tried: dict[tuple[Mix, int], MixTrial] = {}
        self._budget = limits.Budget(limits.APP.work)
        limits.check(self.study, limits.APP)
        self._budget.spend(self.study, 2, 1, self.meetings)
        self._run([self.nothing, self.everything], self.study)

    def __getitem__(self, mix: Mix) -> MixTrial:
        return self._tried[mix, self.check.target.year]

    @property
    def mixes(self) -> list[Mix]:
        """Those that have been tried up to the target's year."""
        return [mix for mix, years in self._tried if years == self.check.target.year]

    @property
    def years_simulated(self) -> int:
        return sum(years for _, years in self._tried)

    def levers(self, mix: Mix) -> tuple[Lever, ...]:
        levers = (
            room.forms[form].sized(room.sizes[step - 1], self.study.baseline)
            for room, (form, step) in zip(self.rooms, mix, strict=True)
            if step
        )
        return tuple(filter(None, levers))

    def attempt(self, mixes: Iterable[Mix], years: int | None = None) -> dict[Mix, MixTrial]:
        """As many of these as the work limit allows."""
        study = self.study.assuming(years=years) if years else self.study
        years, mixes, new = study.assumptions.years, list(dict.fromkeys(mixes)), []
        for mix in (mix for mix in mixes if (mix, years) not in self._tried):
            if not self._budget.affords(study, 1, 0, self.meetings):
                self.cut_short = True
                break
            self._budget.spend(study, 1, 0, self.meetings)
            new.append(mix)
        self._run(new, study)
        return {mix: self._tried[mix, years] for mix in mixes if (mix, years) in self._tried}

    def slack(self, mix: Mix) -> float:
        """A mix that the work limit refuses counts as a miss."""
        return self.check.slack(self[mix].values) if self.attempt([mix]) else -math.inf

    def passes(self, mix: Mix) -> bool:
        return self.slack(mix) >= 0

    def average(self, mix: Mix) -> float:
        """The measure in the target's year, signed so that more is better."""
        mean = float(self[mix].path.mean[-1]) * self.check.metric.better
        return -math.inf if math.isnan(mean) else mean

    def merit(self, mix: Mix) -> tuple[float, float, int]:
        return self.slack(mix), self.average(mix), -sum(step for _, step in mix)

    def course(self, mix: Mix) -> Projection:
        values, path, people = self[mix]
        return Projection(
            chance=float(self.check.chances(values)[-1]),
            mean=self._path(path.mean),
            low=self._path(path.low),
            high=self._path(path.high),
            hires=_people(people[HIRES]),
            promotions=_people(people[PROMOTIONS]),
            kept=_people(people[OPENING] - people[LEAVERS]),
            leavers=round(float(people[LEAVERS][1:].sum())),
        )

    def plan(self, mix: Mix, name: str) -> Plan:
        baseline, people = self.study.baseline, self[mix].people
        return Plan(
            name=name[:NAME_LENGTH],
            target=self.check.target,
            interventions=self.levers(mix),
            year=baseline.year,
            levels=tuple(baseline.level_names),
            senior_from=baseline.level_names[baseline.first_senior],
            course=self.course(mix),
            no_change=self.course(self.nothing),
            people=_people(people[HEADCOUNT]),
            shares=Shares(**{flow.name: _shares(people[flow]) for flow in (HIRES, PROMOTIONS, LEAVERS)}),
        )

    def _path(self, values: Array) -> Path:
        unit = self.check.measure.unit
        return tuple(None if math.isnan(v) else round(unit.rounded(v) / unit.scale, 6) for v in values.tolist())

    def _run(self, mixes: list[Mix], study: Study) -> None:
        levers = {mix: self.levers(mix) for mix in mixes}
        asked = (self.check.target.measure, self.check.outcome.scope)
        keys = {mix: (asked, key_of(study, levers[mix], self.meetings)) for mix in levers}
        found = {key: self.sim.cache.get(key) for key in keys.values()}
        missing = {keys[mix]: (study, levers[mix]) for mix in levers if found[keys[mix]] is None}
        for key, runs in zip(
            missing, self.sim.run_many(missing.values(), meetings=self.meetings, keep=False), strict=True
        ):
            found[key] = self._summary(runs)
            self.sim.cache.put(key, found[key], pin=self.sim.pin)
        self._tried |= {(mix, study.assumptions.years): found[key] for mix, key in keys.items()}

    def _summary(self, runs: Runs) -> MixTrial:
        counted = (HEADCOUNT, OPENING, HIRES, PROMOTIONS, LEAVERS)
        people = {metric: runs[metric][:, : len(self.study.baseline.levels)].mean(axis=-1) for metric in counted}
        return MixTrial(self.check.values(runs), self.check.path(runs), people)


def _people(averages: Array) -> Grid:
    """Whole people, but to a tenth below 10, where "0" would hide one appointment in three years."""
    rows = averages[1:, :, FIRST].T.tolist()
    return tuple(tuple(round(n, 1) if 0.05 <= n < 9.95 else round(n) for n in row) for row in rows)


def _shares(averages: Array) -> Grid:
    shares = np.nan_to_num(ratio(averages[1:, :, FIRST], averages[1:].sum(axis=-1)))
    return tuple(map(tuple, np.rint(100 * shares.T).astype(int).tolist()))
