"""The lever settings that the plan search may try."""

import math
from typing import NamedTuple

from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.running import limits
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever, Reach
from parity_lab.study.params import Param
from parity_lab.study.study import Study
from parity_lab.study.target import Target

_MOST_STEPS, _MOST_SLOW_STEPS = 100, 8


class Form(NamedTuple):
    lever: Lever
    levels: tuple[int, ...]

    def sized(self, size: float, baseline: Institution) -> Lever | None:
        """The lever at this size, at those of its levels that it would not set back."""
        lever = self.lever.sized(size)
        if "levels" not in lever.params():
            return lever
        names = [baseline.levels[i].name for i in self.levels if not lever.sets_back(baseline.levels[i].numbers)]
        return lever.replace(levels="all" if names == baseline.level_names else names) if names else None


class LeverRange(NamedTuple):
    name: str
    kind: type[Lever]
    reach: Reach
    ceiling: float
    allowed: bool
    bears: bool
    """Whether it can move the target's measure at all."""
    forms: tuple[Form, ...]
    """The one to try first comes first."""
    sizes: tuple[float, ...]
    """Rising to the ceiling."""

    @property
    def usable(self) -> bool:
        return self.allowed and self.bears and bool(self.forms and self.sizes)


def size_param(kind: type[Lever]) -> Param | None:
    """None for a lever that is only on or off."""
    return kind.params()[kind.sized_by[0]] if kind.sized_by else None


def lever_ranges(study: Study, target: Target) -> list[LeverRange]:
    """One for each lever that a plan for this study could use."""
    check = TargetCheck(target, study.baseline)
    slow = limits.holds_meetings(study, check.outcome.needs_meetings)
    found = []
    for name, kind in LEVERS.items():
        if reach := kind.reach(study):
            given = target.allowance(name)
            ceiling = min(reach.high, reach.moderate if given.ceiling is None else given.ceiling)
            sizes = sizes_between(kind, reach.low, ceiling, _MOST_SLOW_STEPS if slow else _MOST_STEPS)
            bears = slow or not kind.needs_meetings
            found.append(LeverRange(name, kind, reach, ceiling, given.allowed, bears, _forms(kind, check), sizes))
    return found


def sizes_between(kind: type[Lever], low: float, high: float, most: int) -> tuple[float, ...]:
    """At most `most` round sizes above `low`, and ending on `high`."""
    if not (param := size_param(kind)):
        return (high,)
    if high <= low:
        return ()
    steps = (param.step * factor * 10**power for power in range(12) for factor in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step < most - 1 or (high - low) / param.step <= most)
    between = (round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step)))
    sizes = (*(size for size in between if low + 1e-9 < size < high - 1e-9), high)
    return tuple(map(round, sizes)) if param.kind == "whole" else sizes


def _forms(kind: type[Lever], check: TargetCheck) -> tuple[Form, ...]:
    placements = _placements(check)
    if "levels" not in kind.params():
        placements = [max(placements, key=len)]
    forms = (Form(lever, levels) for lever in kind.forms(check.institution) for levels in placements)
    return tuple(form for form in forms if check.target.at_once or not form.lever.is_drastic)


def _placements(check: TargetCheck) -> list[tuple[int, ...]]:
    """Everywhere, then only where the target lies. More of the first group in low-paid levels widens a pay gap."""
    levels = check.institution.levels
    everywhere = tuple(range(len(levels)))
    if check.target.measure != "pay_gap":
        return list(dict.fromkeys([everywhere, tuple(check.institution.levels_in(check.outcome.scope))]))
    bills = [sum(n * pay for n, pay in zip(level.people, level.pay or (0, 0), strict=True)) for level in levels]
    mean = sum(bills) / sum(sum(level.people) for level in levels)
    well_paid = tuple(i for i in everywhere if bills[i] / sum(levels[i].people) > mean)
    return list(dict.fromkeys([well_paid or everywhere, everywhere]))
