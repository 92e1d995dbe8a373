"""Merging neighbouring levels until none holds a small count. A block is the levels that become one."""

from collections.abc import Sequence

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.institution import Counts, Institution, Level, PastYear
from parity_lab.study.ladder import expected_flows
from parity_lab.study.origins import Origin
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.small_counts import SMALL_COUNT

Blocks = Sequence[range]


def small(counts: Array) -> Array:
    """Which counts could pick somebody out. A count of nobody is about nobody."""
    found: Array = (counts > 0) & (counts < SMALL_COUNT)
    return found


def safe_blocks(institution: Institution) -> list[range]:
    """At least two blocks stay, since one level has no ladder. A group too small in all is beyond merging."""
    people = np.array([level.people for level in institution.levels])
    people = people[:, people.sum(axis=0) >= SMALL_COUNT]
    blocks = [range(i, i + 1) for i in range(len(people))]
    while len(blocks) > 2:
        sums = np.array([people[block].sum(axis=0) for block in blocks])
        exposed = np.array([small(pair).any() for pair in sums])
        if not exposed.any():
            break
        at = int(np.flatnonzero(exposed)[-1])
        # Keep "senior" meaning what it did if possible, then mend two blocks at once, then disturb fewest people.
        *_, lower = min(
            (blocks[max(at, i)].start == institution.first_senior, not exposed[i], sums[i].sum(), min(at, i))
            for i in (at - 1, at + 1)
            if 0 <= i < len(blocks)
        )
        blocks[lower : lower + 2] = [range(blocks[lower].start, blocks[lower + 1].stop)]
    return blocks


def block_of(level: int, blocks: Blocks) -> int:
    return next(i for i, block in enumerate(blocks) if level in block)


def merged(institution: Institution, blocks: Blocks) -> Institution:
    """Its rates are only carried over: `fitting.history.refit` fits them again."""
    levels = [_merged_level(institution, block) for block in blocks]
    return institution.replace(
        levels=levels,
        senior_from=levels[block_of(institution.first_senior, blocks)].name,
        history=[merged_year(past, blocks) for past in institution.history],
    )


def merged_year(past: PastYear, blocks: Blocks) -> PastYear:
    def summed(counts: Counts | None) -> list[list[int]] | None:
        return counts and [np.array(counts)[block].sum(axis=0).tolist() for block in blocks]  # type: ignore[return-value]

    # A promotion within a block is no longer one.
    promotions = past.promotions and [past.promotions[block.start] for block in blocks]
    return past.replace(
        people=summed(past.people), hires=summed(past.hires), leavers=summed(past.leavers), promotions=promotions
    )


def _merged_level(institution: Institution, block: range) -> Level:
    parts = [institution.levels[i] for i in block]
    if len(parts) == 1:
        return parts[0]
    lowest, people = parts[0], np.array([level.people for level in parts])
    flows = expected_flows(institution.ladder)[block.start : block.stop]
    hired = np.array([flow.hired for flow in flows])

    def mean(name: str, weights: Array, digits: int) -> list[float] | float:
        """Rounded, since an exact mean would give its weights away."""
        values = np.array([getattr(level, name) for level in parts])
        if (values == values[0]).all():
            return values[0].tolist()  # type: ignore[no-any-return]
        return np.average(values, axis=0, weights=weights + 1e-9).round(digits).tolist()  # type: ignore[no-any-return]

    # A measured rate's count of events is that of one part, so it no longer applies.
    origins = {name: Origin(how="assumed") for name, origin in lowest.origins if origin.how == "measured"}
    return lowest.replace(
        name=_name(parts, institution.level_names),
        people=people.sum(axis=0).tolist(),
        exit_rate=mean("exit_rate", people, 2),
        hire_share=mean("hire_share", hired, 2),
        outside_hires=round(hired.sum() / (hired.sum() + flows[0].promoted + 1e-9), 2) if block.start else 0.0,
        growth=mean("growth", people.sum(axis=1), 3),
        pay=mean("pay", people, 2) if institution.has_pay else None,
        origins=lowest.origins.replace(**origins),
    )


def _name(parts: Sequence[Level], taken: Sequence[str]) -> str:
    room = (NAME_LENGTH - 12) // 2
    name = f"{parts[0].name[:room]} {'and' if len(parts) == 2 else 'to'} {parts[-1].name[:room]}"
    return f"{name} ({taken.index(parts[0].name) + 1})" if name in taken or len(parts[0].name) > room else name
