"""Levers, the target and the adopted plan, moved to merged levels."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from pydantic import ValidationError

from parity_lab.engine.chance import Array
from parity_lab.privacy.merging import Blocks, block_of
from parity_lab.study.institution import Institution, pooled_levels
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Grid, Plan, Projection
from parity_lab.study.study import Scenario
from parity_lab.study.target import Target


class Merger:
    def __init__(self, own: Institution, shared: Institution, blocks: Blocks) -> None:
        self._own, self._shared, self._blocks = own, shared, blocks

    def levers(self, levers: Sequence[Lever]) -> tuple[Lever, ...]:
        """Of two of a type that come to overlap at a level, the first keeps it."""
        moved: list[Lever] = []
        for lever in levers:
            if not lever.named_levels:
                moved.append(lever)
                continue
            free = []
            for name in dict.fromkeys(map(self._name, lever.named_levels)):
                with suppress(ValidationError):
                    Scenario(name="Trial", interventions=(*moved, lever.replace(levels=[name])))
                    free.append(name)
            if free:
                moved.append(lever.replace(levels=free))
        return tuple(moved)

    def target(self, target: Target) -> Target:
        scope = target.scope(self._own)
        return target if scope < 0 else target.replace(level=self._shared.scopes[block_of(scope, self._blocks)])

    def plan(self, plan: Plan) -> Plan | None:
        """None where merging changed whom its target covers, since its milestones are never computed again."""
        senior = plan.levels.index(plan.senior_from)
        covered = pooled_levels(plan.target.scope(self._own), len(plan.levels), senior)
        edges = {edge for block in self._blocks for edge in (block.start, block.stop)}
        if not {covered.start, covered.stop} <= edges:
            return None
        shares = {
            "hires": self._mean(plan.shares.hires, np.divide(plan.course.hires, np.maximum(plan.shares.hires, 1e-9))),
            "promotions": self._lowest(plan.shares.promotions),
            "leavers": self._mean(plan.shares.leavers, np.array(plan.people)),
        }
        return plan.replace(
            target=self.target(plan.target),
            interventions=self.levers(plan.interventions),
            levels=self._shared.level_names,
            senior_from=self._name(plan.senior_from),
            course=self._course(plan.course),
            no_change=self._course(plan.no_change),
            people=self._summed(plan.people),
            shares=shares,
        )

    def _name(self, level: str) -> str:
        return self._shared.level_names[block_of(self._own.level_names.index(level), self._blocks)]

    def _course(self, course: Projection) -> Projection:
        promotions = self._lowest(course.promotions)
        return course.replace(hires=self._summed(course.hires), promotions=promotions, kept=self._summed(course.kept))

    def _lowest(self, grid: Grid) -> Grid:
        return tuple(grid[block.start] for block in self._blocks)

    def _summed(self, grid: Grid) -> Grid:
        return self._joined(grid, [np.array(grid)[block].sum(axis=0) for block in self._blocks])

    def _mean(self, grid: Grid, weights: Array) -> Grid:
        values = np.array(grid)
        return self._joined(grid, [np.average(values[b], axis=0, weights=weights[b] + 1e-9) for b in self._blocks])

    def _joined(self, grid: Grid, rows: list[Array]) -> Grid:
        pairs = zip(self._blocks, rows, strict=True)
        return tuple(grid[block.start] if len(block) == 1 else tuple(row.round(1).tolist()) for block, row in pairs)
