"""The lever settings that the plan search may try."""

import math
from typing import NamedTuple

import numpy as np

from parity_lab.compare.target_check import needs_meetings
from parity_lab.running import limits
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever, Reach
from parity_lab.study.params import Param
from parity_lab.study.study import Study
from parity_lab.study.target import Target

_MOST_STEPS, _MOST_SLOW_STEPS = 100, 8


class Form(NamedTuple):
    """One form of a lever, and the levels at which it acts."""

    lever: Lever
    levels: tuple[int, ...]

    def sized(self, size: float, baseline: Institution) -> Lever | None:
        """Return the lever at this size, at those of its levels that it would not set back."""
        lever = self.lever.sized(size)
        if "levels" not in lever.params():
            return lever
        names = [baseline.levels[i].name for i in self.levels if not lever.sets_back(baseline.levels[i].numbers)]
        return lever.replace(levels="all" if names == baseline.level_names else names) if names else None


class LeverRange(NamedTuple):
    """The forms and sizes that a plan may give one lever."""

    name: str
    kind: type[Lever]
    param: Param | None
    """The one that sizes the lever. None for a lever that is only on or off."""
    reach: Reach
    ceiling: float
    allowed: bool
    bears: bool
    """Whether it can move any target's measure."""
    forms: tuple[Form, ...]
    """The one to try first comes first."""
    sizes: tuple[float, ...]
    """The sizes to try, from the smallest up to the ceiling."""

    @property
    def usable(self) -> bool:
        return self.allowed and self.bears and bool(self.forms and self.sizes)


def lever_ranges(study: Study, target: Target) -> list[LeverRange]:
    """Return a range for each lever that a plan for this study could use."""
    slow = limits.holds_meetings(study, needs_meetings(target))
    found = []
    for name, kind in LEVERS.items():
        if reach := kind.reach(study):
            given = target.allowance(name)
            ceiling = min(reach.high, reach.moderate if given.ceiling is None else given.ceiling)
            param = kind.params()[kind.sized_by[0]] if kind.sized_by else None
            sizes = _sizes(param, reach.low, ceiling, _MOST_SLOW_STEPS if slow else _MOST_STEPS)
            bears = slow or not kind.needs_meetings
            forms = _forms(kind, target, study, max(0, ceiling - reach.moderate))
            allowed = given.allowed if given in target.levers else kind.planned_unasked(study.baseline)
            found.append(LeverRange(name, kind, param, reach, ceiling, allowed, bears, forms, sizes))
    return found


def _sizes(param: Param | None, low: float, high: float, most: int) -> tuple[float, ...]:
    """Return at most `most` round sizes above `low`, and ending on `high`."""
    if not param:
        return (high,)
    if high <= low:
        return ()
    steps = (param.step * factor * 10**power for power in range(12) for factor in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step < most - 1 or (high - low) / param.step <= most)
    between = (round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step)))
    sizes = (*(size for size in between if low + 1e-9 < size < high - 1e-9), high)
    return tuple(map(round, sizes)) if param.kind == "whole" else sizes


def _forms(kind: type[Lever], target: Target, study: Study, beyond_moderate: float) -> tuple[Form, ...]:
    placements = _placements(target, study.baseline)
    if "levels" not in kind.params():
        placements = [max(placements, key=len)]
    levers = [lever for lever in kind.forms(study.baseline) if not lever.unmet(study.assumptions)]
    levers = [lever.for_plan(beyond_moderate).replace(start_year=study.plan_start(target)) for lever in levers]
    forms = (Form(lever, levels) for lever in levers for levels in placements)
    return tuple(form for form in forms if target.at_once or not form.lever.is_drastic)


def _placements(target: Target, baseline: Institution) -> list[tuple[int, ...]]:
    """Return the sets of levels at which a lever may act: everywhere, and only where the targets lie.

    For a pay gap the well-paid levels come first, since more of the first group in low-paid levels widens it.
    """
    everywhere = tuple(range(len(baseline.levels)))
    covered = {level for single in target.each if single.measure != "pay_gap" for level in single.levels(baseline)}
    if all(single.measure != "pay_gap" for single in target.each):
        return list(dict.fromkeys([everywhere, tuple(sorted(covered))]))
    well_paid = _paid_above_the_mean(baseline) or everywhere
    return list(dict.fromkeys([tuple(sorted(covered.union(well_paid))), well_paid, everywhere]))


def _paid_above_the_mean(baseline: Institution) -> tuple[int, ...]:
    people = np.array([level.people for level in baseline.levels])
    bills = (people * [level.pay or (0, 0) for level in baseline.levels]).sum(axis=1)
    return tuple(np.flatnonzero(bills / people.sum(axis=1) > bills.sum() / people.sum()).tolist())
