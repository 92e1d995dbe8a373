"""The edit that the Share menu offers: merge small levels with their neighbours, and leave out the yearly detail."""

from itertools import chain

import numpy as np

from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.editing.merged_levels import with_merged_levels
from parity_lab.fitting.history import refit
from parity_lab.fitting.pooled_pay import with_small_pay_pooled
from parity_lab.study.institution import Institution, Level, PastYear
from parity_lab.study.origins import Origin
from parity_lab.study.small_counts import SMALL_COUNT, any_small, levels_with_small_flows, rates_with_small_counts
from parity_lab.study.study import Study
from parity_lab.study.words import listing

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


def _merge_small_levels(institution: Institution, said: list[str]) -> Institution:
    blocks = _blocks_to_merge(institution)
    if len(blocks) == len(institution.levels):
        return institution
    merged = with_merged_levels(institution, blocks)
    said += [f"One level replaces {institution.name_levels(block)}." for block in blocks if len(block) > 1]
    if (lowest_senior := blocks[merged.first_senior].start) != institution.first_senior:
        said.append(f"Senior posts then start at {institution.level_names[lowest_senior]}.")
    return merged


def _blocks_to_merge(institution: Institution) -> list[range]:
    """Return ranges of levels that hold no small headcount. A group that is small in all is beyond merging."""
    people = np.array([level.people for level in institution.levels])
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
    today = tuple(level.people for level in institution.levels)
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
    return level.rated(Origin(how="assumed"), **{rate: rough[rate] for rate in rates_with_small_counts(level)})


def _protect_pay(institution: Institution, said: list[str]) -> Institution:
    pooled = institution if "pay" in institution.altered else with_small_pay_pooled(institution)
    if pooled.levels != institution.levels:
        said.append("The pay of fewer than five people is pooled.")
    pay = pooled.pay_today
    if pay and pay.quartiles and any_small(chain(*pay.quartiles)):
        said.append("The pay quartiles are left out.")
        return pooled.replace(pay_today=pay.replace(quartiles=None))
    return pooled
