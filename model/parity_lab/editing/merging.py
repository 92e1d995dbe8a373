"""Merging small levels and leaving out the yearly detail, so that a shared study has fewer small counts."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from parity_lab.baselines.history import refit
from parity_lab.baselines.privacy import levels_with_small_flows, rates_with_small_counts, with_small_pay_pooled
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.study import (
    ASSUMED,
    LONGEST_STEM,
    SMALL_COUNT,
    Array,
    Counts,
    Institution,
    Level,
    PastYear,
    Study,
    any_small,
    expected_flows,
    listing,
    shortened,
    unused_name,
)

_TINY = 1e-9  # keeps a sum of weights above 0
_FEWEST_LEVELS = 2  # one level has no ladder


def with_fewer_small_counts(study: Study) -> Edit:
    """Return the study with as few small counts as merging and leaving out can give, and all that this alters.

    No count is changed, so a small one can remain. The sentences suit a preview as well as a report.
    """
    said: list[str] = []
    baseline = study.baseline
    for step in (_merge_small_levels, _leave_out_yearly_detail, _protect_pay):
        baseline = step(baseline, said)
    if baseline == study.baseline:
        return Edit(study)
    edited, side_effects = with_baseline(study, baseline)
    return Edit(edited, [*said, *side_effects])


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
        rate: ASSUMED if origin.how == "measured" else origin.replace(solved_as=None)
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
    """Return "A and B" or "A to C", shortened to fit and numbered where that is taken."""
    name = f"{levels[0].name} {'and' if len(levels) == 2 else 'to'} {levels[-1].name}"
    return unused_name(shortened(name, LONGEST_STEM), taken)


def _merge_small_levels(institution: Institution, said: list[str]) -> Institution:
    """Return the institution with its small levels merged, their history summed and the rates fitted again."""
    blocks = _blocks_to_merge(institution)
    if len(blocks) == len(institution.levels):
        return institution
    said += [f"One level replaces {institution.name_levels(block)}." for block in blocks if len(block) > 1]
    senior = next(block for block in blocks if institution.first_senior in block)
    if senior.start != institution.first_senior:
        said.append(f"Senior posts then start at {institution.level_names[senior.start]}.")
    levels = [_merged_level(institution, block) for block in blocks]
    history = [_merged_year(past, blocks) for past in institution.history]
    return refit(institution.replace(levels=levels, senior_from=levels[blocks.index(senior)].name, history=history))


def _blocks_to_merge(institution: Institution) -> list[range]:
    """Return ranges of levels that hold no small headcount. A group that is small in all is beyond merging."""
    people = institution.by_level("people")
    people = people[:, people.sum(axis=0) >= SMALL_COUNT]
    blocks = [range(i, i + 1) for i in range(len(people))]
    while len(blocks) > _FEWEST_LEVELS:
        sums = [people[block].sum(axis=0) for block in blocks]
        small = [i for i, counts in enumerate(sums) if any_small(counts)]
        if not small:
            break
        highest = small[-1]
        # Keep the senior levels apart if possible, then mend two blocks at once, then disturb the fewest people.
        costs = {
            i: (blocks[max(highest, i)].start == institution.first_senior, i not in small, sums[i].sum())
            for i in (highest - 1, highest + 1)
            if 0 <= i < len(blocks)
        }
        lower = min(highest, min(costs, key=costs.__getitem__))
        blocks[lower : lower + 2] = [range(blocks[lower].start, blocks[lower + 1].stop)]
    return blocks


def _leave_out_yearly_detail(institution: Institution, said: list[str]) -> Institution:
    """Return the institution refitted without the past years and flows that hold small counts.

    All flows are dropped together, since one that was left out could be worked out from the others. Sentences on what
    was dropped are added to `said`.
    """
    today = institution.headcounts
    years = [past for past in institution.history if past.people == today or not any_small(chain(*past.people))]
    if len(years) == len(institution.history) and not levels_with_small_flows(institution):
        return institution
    history = [PastYear(year=past.year, people=past.people) for past in years] if len(years) > 1 else []
    if any(past.hires or past.promotions or past.leavers for past in institution.history):
        said.append("Each year's hires, promotions and leavers are left out, and the diagnosis of them too.")
    if lost := [str(past.year) for past in institution.history if past not in years]:
        said.append(f"The headcounts for {listing(lost)} are left out.")
    if thin := [i for i, level in enumerate(institution.levels) if rates_with_small_counts(level)]:
        said.append(f"Rates that rest on a small count at {institution.name_levels(thin)} are fitted or assumed.")
    levels = [_without_small_rates(level, institution) for level in institution.levels]
    return refit(institution.replace(levels=levels, history=history))


def _without_small_rates(level: Level, institution: Institution) -> Level:
    """Return the level with a rough, assumed figure in place of each rate that gives a small count back."""
    leaving = institution.ladder if level.origins.exit_rate.events < SMALL_COUNT else [level.numbers]
    rough = {
        "exit_rate": round(sum(each.leavers for each in leaving) / sum(each.seats for each in leaving), 2),
        "outside_hires": round(level.outside_hires, 1),
        "hire_share": None,
        "promotion_bias": None,
    }
    return level.rated(ASSUMED, **{rate: rough[rate] for rate in rates_with_small_counts(level)})


def _protect_pay(institution: Institution, said: list[str]) -> Institution:
    pooled = institution if "pay" in institution.altered else with_small_pay_pooled(institution)
    if pooled.levels != institution.levels:
        said.append("The pay of fewer than five people is pooled.")
    pay = pooled.pay_today
    if pay and pay.quartiles and any_small(chain(*pay.quartiles)):
        said.append("The pay quartiles are left out.")
        return pooled.replace(pay_today=pay.replace(quartiles=None))
    return pooled
