"""Who would object to whom, drawn as bits.

A person in a meeting needs one yes or no for each possible speaker, as a target and as an ally. Rather
than draw them singly, they draw one ready-made word from a pool in which each bit is set with their
probability. Every pool is cut from the same shuffled ranks, so raising a probability only adds objections.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.teams import ALLY_RANK, RANKS, TARGET_RANK, Teams
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.conditions import Conditions

POOL = 1 << 13
_STRIDE = POOL + TEAM_SIZE  # a pool is followed by its own beginning, so that no index needs wrapping


class Objectors(NamedTuple):
    words: Array
    """All pools, end to end. A word's low half is for the target's role and its high half for the ally's."""
    pool_start: Array
    """Where each person's pool starts, plus their number in the team: one random offset a meeting then gives
    everyone in it a different word."""


def chance_by_rank(tenths: tuple[float, ...], extra: float) -> Array:
    """The probability of objecting at each rank, once `extra` of the silent have been recruited."""
    chances = np.repeat(np.array(tenths, dtype=float), RANKS // 10)
    chances[np.flatnonzero(chances == 0)[: round(extra * RANKS)]] = 1
    return chances


def objectors(teams: Teams, assumptions: Assumptions, conditions: Conditions, width: int) -> Objectors:
    heard = 1 - conditions.silence
    targets, target_kind = np.unique(
        chance_by_rank(assumptions.target_tenths, conditions.extra_targets) * heard, return_inverse=True
    )
    allies, ally_kind = np.unique(
        chance_by_rank(assumptions.ally_tenths, conditions.extra_allies) * heard, return_inverse=True
    )
    ranks = teams.people[TARGET_RANK : ALLY_RANK + 1].astype(np.intp).reshape(2, -1, TEAM_SIZE)
    start = (target_kind * len(allies) * _STRIDE).take(ranks[0], mode="wrap")
    start += (ally_kind * _STRIDE).take(ranks[1], mode="wrap")
    start += np.arange(TEAM_SIZE)
    return Objectors(_pools(tuple(targets), tuple(allies), width), start.ravel())


@lru_cache(maxsize=8)
def _pools(targets: tuple[float, ...], allies: tuple[float, ...], width: int) -> Array:
    ranks = np.argsort(Stream(0, "objection pool").bits((2, width, POOL), np.uint64), axis=-1)
    bits = 1 << np.arange(width)[:, None]
    as_target = np.array([((ranks[0] < round(p * POOL)) * bits).sum(axis=0) for p in targets])
    as_ally = np.array([((ranks[1] < round(p * POOL)) * bits).sum(axis=0) for p in allies])
    words: Array = as_target[:, None] | as_ally[None] << width
    words = words[..., np.arange(_STRIDE) % POOL]
    return words.astype(np.uint16 if width == 8 else np.uint32).ravel()
