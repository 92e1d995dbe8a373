"""Who would object to whom, drawn as bits.

A person in a meeting needs one yes or no for each possible speaker, as a target and as an ally. Rather
than draw them singly, they draw one ready-made word from a pool in which each bit is set with their
probability. Every pool is cut from the same shuffled ranks, so raising a probability only adds objections.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.masks import mask_width
from parity_lab.engine.meetings.recruiting import inclinations
from parity_lab.engine.meetings.teams import Teams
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


def objectors(teams: Teams, assumptions: Assumptions, conditions: Conditions, levels: int = 1) -> Objectors:
    """Return the pools, and the one that each person draws from this year. The teams belong to so many `levels`."""
    as_target, as_ally = inclinations(teams, assumptions, conditions.recruitments, levels)
    pool = as_target.kind * np.uint8(len(as_ally.chances)) + as_ally.kind
    start = pool.astype(np.intp).reshape(-1, TEAM_SIZE)
    start *= _STRIDE
    start += np.arange(TEAM_SIZE)
    voiced = 1 - conditions.silence
    targets, allies = tuple(as_target.chances * voiced), tuple(as_ally.chances * voiced)
    return Objectors(_pools(targets, allies, mask_width(assumptions.meeting_max)), start.ravel())


@lru_cache(maxsize=8)
def _pools(targets: tuple[float, ...], allies: tuple[float, ...], width: int) -> Array:
    """Return one pool of words for each pair of a target's and an ally's chance."""
    ranks = np.argsort(Stream(0, "objection pool").bits((2, width, POOL), np.uint64), axis=-1)
    bits = 1 << np.arange(width)[:, None]
    as_target = np.array([((ranks[0] < round(p * POOL)) * bits).sum(axis=0) for p in targets])
    as_ally = np.array([((ranks[1] < round(p * POOL)) * bits).sum(axis=0) for p in allies])
    words: Array = as_target[:, None] | as_ally[None] << width
    words = words[..., np.arange(_STRIDE) % POOL]
    return words.astype(np.uint16 if width == 8 else np.uint32).ravel()
