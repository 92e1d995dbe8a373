"""Merging neighbouring levels. A block is a range of levels that become one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.fitting.history import refit
from parity_lab.study.institution import Counts, Institution, Level, PastYear
from parity_lab.study.ladder import expected_flows
from parity_lab.study.origins import Origin
from parity_lab.study.params import NAME_LENGTH

_TINY = 1e-9  # keeps a sum of weights above 0


def with_merged_levels(institution: Institution, blocks: Sequence[range]) -> Institution:
    """Return the institution with one level for each block, its history summed and its rates fitted again."""
    levels = [_merged_level(institution, block) for block in blocks]
    senior = next(level for level, block in zip(levels, blocks, strict=True) if institution.first_senior in block)
    history = [_merged_year(past, blocks) for past in institution.history]
    return refit(institution.replace(levels=levels, senior_from=senior.name, history=history))


def _merged_year(past: PastYear, blocks: Sequence[range]) -> PastYear:
    def summed(counts: Counts | None) -> list[list[int]] | None:
        return [np.array(counts)[block].sum(axis=0).tolist() for block in blocks] if counts else None

    # A move within a block is no longer a promotion.
    promotions = past.promotions and [past.promotions[block.start] for block in blocks]
    return past.replace(
        people=summed(past.people), hires=summed(past.hires), leavers=summed(past.leavers), promotions=promotions
    )


def _merged_level(institution: Institution, block: range) -> Level:
    levels = institution.levels[block.start : block.stop]
    if len(levels) == 1:
        return levels[0]
    people = np.array([level.people for level in levels])
    flows = expected_flows(institution.ladder)[block.start : block.stop]
    hired = np.array([flow.hired for flow in flows])
    outside_hires = hired.sum() / (hired.sum() + flows[0].promoted + _TINY) if block.start else 0.0

    def mean(field: str, weights: Array, digits: int) -> Any:
        """Return the levels' weighted mean of a field, rounded because an exact mean would reveal its weights."""
        values = np.array([getattr(level, field) for level in levels])
        return np.average(values, axis=0, weights=weights + _TINY).round(digits).tolist()

    # A measured rate's events are those of one of the old levels, so they no longer apply.
    origins = {
        rate: Origin(how="assumed") if origin.how == "measured" else origin.replace(solved_as=None)
        for rate, origin in levels[0].origins
        if origin.how == "measured" or origin.is_drawn
    }
    return levels[0].replace(
        name=_merged_name(levels, institution.level_names),
        people=people.sum(axis=0).tolist(),
        exit_rate=mean("exit_rate", people, 3),
        hire_share=mean("hire_share", hired, 2),
        outside_hires=round(outside_hires, 2),
        growth=mean("growth", people.sum(axis=1), 3),
        pay=mean("pay", people, 2) if institution.has_pay else None,
        pay_estimated=any(level.pay_estimated for level in levels),
        origins=levels[0].origins.replace(**origins),
    )


def _merged_name(levels: Sequence[Level], taken: Sequence[str]) -> str:
    """Return "A and B" or "A to C", numbered where that is taken or had to be shortened."""
    longest = (NAME_LENGTH - 12) // 2
    lowest, highest = levels[0].name, levels[-1].name
    name = f"{lowest[:longest]} {'and' if len(levels) == 2 else 'to'} {highest[:longest]}"
    return f"{name} ({taken.index(lowest) + 1})" if name in taken or len(lowest) > longest else name
