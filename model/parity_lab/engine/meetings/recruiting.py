"""Each person's chance of objecting, once a lever has recruited some of those who never did."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.teams import ALLY_RANK, RANKS, TARGET_RANK, TIES_RANK, Teams
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.conditions import Recruitment
from parity_lab.study.params import Tenths

_SILENT = 0  # the kind whose chance is 0


class Inclination(NamedTuple):
    """How likely each person is to object in one role."""

    chances: Array
    """The chances that can occur, rising from 0 to 1."""
    kind: Array
    """Each person's index into `chances`, as uint8."""


def inclinations(
    teams: Teams, assumptions: Assumptions, recruitments: Sequence[Recruitment], levels: int
) -> tuple[Inclination, Inclination]:
    """Return everybody's inclination to object as a target, and as an ally."""
    targets, allies = np.zeros((2, levels))
    by_ties = np.zeros(levels, bool)
    for recruitment in recruitments:
        at = list(recruitment.levels)
        targets[at] += recruitment.targets
        allies[at] += recruitment.allies
        by_ties[at] = recruitment.best_connected and assumptions.network
    return (
        _inclination(teams, TARGET_RANK, assumptions.target_tenths, targets, by_ties),
        _inclination(teams, ALLY_RANK, assumptions.ally_tenths, allies, by_ties),
    )


def chance_by_rank(tenths: Tenths, extra: float) -> Array:
    """Return the chance of objecting at each rank, once a share `extra` has been recruited from the silent ranks."""
    chances = np.repeat(np.array(tenths, dtype=float), RANKS // 10)
    chances[np.flatnonzero(chances == 0)[: round(extra * RANKS)]] = 1
    return chances


def _inclination(teams: Teams, trait: int, tenths: Tenths, extra: Array, by_ties: Array) -> Inclination:
    """Return the inclination in one role. `extra` and `by_ties` say, for each level, how many are recruited and how."""
    chances = _possible_chances(tenths)
    ranks = teams.people[trait].astype(np.intp).reshape(len(extra), -1)
    kind = np.empty(ranks.shape, np.uint8)
    for level, share in enumerate(extra):
        kind[level] = _kind_by_rank(tenths, share).take(ranks[level], mode="wrap")
    if by_ties.any():
        # Recruiting by ties changes who is recruited in each group of each team, and not how many.
        usual = _kind_by_rank(tenths, 0.0).take(ranks, mode="wrap")
        chosen = _best_connected(teams, usual == _SILENT, kind != usual)
        kind[by_ties] = (usual + chosen * np.uint8(len(chances) - 1)).reshape(kind.shape)[by_ties]
    return Inclination(chances, kind.ravel())


def _best_connected(teams: Teams, silent: Array, recruited: Array) -> Array:
    """Return who is chosen if each group's `recruited` are swapped for as many of its `silent` with the most ties."""
    silent_by_team, recruited = silent.reshape(-1, TEAM_SIZE), recruited.reshape(-1, TEAM_SIZE)
    seat = np.arange(TEAM_SIZE, dtype=np.uint32)
    in_second = seat >= teams.seats[:, :1].astype(np.uint32)

    # Sorting these keys puts each group in a queue: the silent first, and among them those with most ties.
    keys = (RANKS - teams.people[TIES_RANK]).astype(np.uint32).reshape(-1, TEAM_SIZE) << 7 | seat
    keys |= (~silent_by_team).astype(np.uint32) << 30
    keys |= in_second.astype(np.uint32) << 31
    queues = np.sort(keys, axis=1)

    # The key of the last person needed from a queue is its cut-off. No key is as low as 0.
    from_second = (recruited & in_second).sum(axis=1, dtype=np.uint8)
    from_first = recruited.sum(axis=1, dtype=np.uint8) - from_second
    last = np.stack([from_first, teams.seats[:, 0] + from_second], axis=1) - 1
    cut_off = np.take_along_axis(queues, last, axis=1)
    cut_off[np.stack([from_first, from_second], axis=1) == 0] = 0
    chosen: Array = (keys <= cut_off[:, :1]) | (in_second & (keys <= cut_off[:, 1:]))
    return chosen.reshape(silent.shape)


def _possible_chances(tenths: Tenths) -> Array:
    return np.array(sorted({0.0, *tenths, 1.0}))


@lru_cache(maxsize=256)
def _kind_by_rank(tenths: Tenths, extra: float) -> Array:
    return np.searchsorted(_possible_chances(tenths), chance_by_rank(tenths, extra)).astype(np.uint8)
