"""Remarks for the user on what is odd about a history, or was not used in fitting it."""

from collections.abc import Iterator

import numpy as np

from parity_lab.fitting.flows import Flows, recent_flows
from parity_lab.study.institution import Institution
from parity_lab.study.words import listing, plural


def fit_remarks(institution: Institution) -> list[str]:
    flows = recent_flows(institution.history)
    return [] if flows is None else list(_remarks(institution, flows))


def _remarks(institution: Institution, flows: Flows) -> Iterator[str]:
    names, latest = institution.level_names, institution.history[-1].year
    if flows.years[-1] != latest:
        yield f"The flows are those of {flows.period}, since they cannot all be told for {latest}."
    if (misses := np.abs(flows.unexplained).sum(axis=1).round()).any():
        parts = [f"{plural(n, 'person', 'people')} at {name}" for name, n in zip(names, misses, strict=True) if n]
        yield (
            f"In {flows.period}, hires, promotions and leavers miss the change in headcount by {listing(parts)}. "
            "Moves down, or staff who are counted in one and not in the other, can cause that."
        )
    if flows.leavers is None:
        return
    if latest is None:
        yield "The leavers have no dates, so they are taken as one year's. If they are not, correct the exit rates."
    if not flows.leavers.any():
        yield f"Nobody left in {flows.period}, so nobody leaves in the baseline. Check that leavers were recorded."
    if over := [name for name, more in zip(names, flows.leavers > flows.opening, strict=True) if more.any()]:
        yield f"More people left {listing(over)} than began the year there. Exit rates stop at 100%."
