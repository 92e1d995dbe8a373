"""The 100-person sample teams, and how their members follow the ladder.

A lane is one level in one run, levels first. In each lane the first group sits before the second, so each group of
each lane is unbroken in the flat arrays.
"""

from dataclasses import dataclass

import numpy as np

from parity_lab.engine.careers import split
from parity_lab.engine.chance import Stream, round_at_random
from parity_lab.study import TEAM_SIZE, TIES_TENTHS, Array, Assumptions

RANKS = 1000
"""A person's rank in a trait's table of tenths is kept in thousandths, so that extra objection can
recruit any share of people."""

BIAS, TARGET_RANK, ALLY_RANK, COST, TIES_RANK = range(5)
"""The rows of `Teams.people`. The last exists only in a network."""

_TIES_BY_RANK = np.repeat(TIES_TENTHS, RANKS // 10)


@dataclass
class Teams:
    seats: Array
    """(lane, group): how many of the team's seats each group holds."""
    people: Array
    """(trait, lane × seat), float32."""

    def copy(self) -> "Teams":
        return Teams(self.seats, self.people.copy())

    @property
    def ties(self) -> Array:
        """Each person's number of ties, relative to the mean."""
        return _TIES_BY_RANK.take(self.people[TIES_RANK].astype(np.intp), mode="wrap")

    def past(self, threshold: float) -> Array:
        """Return whether each person's cost since joining is past the exit threshold."""
        return self.people[COST] > threshold

    def share_past(self, threshold: float) -> Array:
        return self.total(self.past(threshold)) / np.maximum(self.seats, 1)

    def total(self, values: Array) -> Array:
        """Return the sum of the people's `values` in each (lane, group)."""
        sizes = self.seats.ravel()
        sums = np.add.reduceat(np.append(values, 0), _starts(sizes), dtype=np.float64)
        return np.where(sizes > 0, sums, 0).reshape(-1, 2)

    def queues(self, priority: Array) -> Array:
        """Return everybody's index, with each group of each lane sorted by `priority`, which uses only bits 7 to 30."""
        seat = np.arange(TEAM_SIZE, dtype=np.uint32)
        keys = priority.reshape(-1, TEAM_SIZE) | seat
        keys |= (seat >= self.seats[:, :1]).astype(np.uint32) << 31
        keys.sort(axis=1)
        return ((keys & 0x7F) + np.arange(0, keys.size, TEAM_SIZE, dtype=np.uint32)[:, None]).ravel()

    def first_in(self, queues: Array, counts: Array) -> Array:
        """Return the indices of so many people from the front of each group's queue."""
        return queues.compress(_label_runs(counts, self.seats.ravel() - counts) == 0)


def team_seats(headcounts: Array, offset: Array) -> Array:
    """Return seats by (lane, group), from headcounts by (level, run, group) and each run's rounding offset."""
    first = round_at_random(TEAM_SIZE * headcounts[..., 0] / headcounts.sum(axis=-1), offset)
    return split(np.asarray(TEAM_SIZE), first.ravel())


def new_teams(seats: Array, assumptions: Assumptions, stream: Stream) -> Teams:
    everyone = np.arange(len(seats) * TEAM_SIZE)
    return Teams(seats, _newcomers(seats.ravel(), everyone, assumptions, stream))


def resize(teams: Teams, seats: Array, assumptions: Assumptions, stream: Stream) -> Teams:
    """Resize each group by evenly repeating or dropping whole people."""
    old, new = teams.seats.ravel(), seats.ravel()
    group, position = _members(new)
    picked = ((position + stream.uniform(old.shape)[group]) * old[group] / new[group]).astype(np.intp)
    people = teams.people.take(_starts(old)[group] + picked, axis=1, mode="clip")
    unmatched = np.flatnonzero(old[group] == 0)
    people[:, unmatched] = _newcomers(new * (old == 0), unmatched, assumptions, stream)
    return Teams(seats, people)


def turn_over(
    teams: Teams, seats: Array, stayed: Array, promoted: Array, assumptions: Assumptions, stream: Stream
) -> Teams:
    """Return next year's teams. `stayed` and `promoted` are shares of each (level, run, group); the rest are hired."""
    old, new = teams.seats.ravel(), seats.ravel()
    leaving = None if assumptions.exit_threshold is None else teams.past(assumptions.exit_threshold)
    available = old if leaving is None else old - teams.total(leaving).ravel().astype(np.int64)
    groups_per_level = stayed[0].size
    available_below = np.append(np.zeros(groups_per_level, np.int64), available[:-groups_per_level])

    draw = stream.uniform(new.shape)
    staying = round_at_random(new * stayed.ravel(), draw)
    arriving = np.minimum(round_at_random(new * (stayed + promoted).ravel(), draw), new) - staying
    arriving *= available_below > 0
    staying = np.minimum(staying, available)
    hired = new - staying - arriving

    # Each group is shuffled, with those past the threshold last.
    priority = stream.bits((len(seats) * TEAM_SIZE,), np.uint32) & 0x3FFFFF80
    if leaving is not None:
        priority |= leaving.astype(np.uint32) << 30
    shuffled = teams.queues(priority)

    origin = _label_runs(staying, arriving, hired)
    source = np.zeros(shuffled.size, np.intp)
    source[np.flatnonzero(origin == 0)] = np.sort(teams.first_in(shuffled, staying))
    arrivals = np.flatnonzero(origin == 1)
    below = _members(arriving)[0] - groups_per_level
    picked = stream.bits(shuffled.shape)[arrivals] * available[below] >> 16
    source[arrivals] = shuffled[_starts(old)[below] + picked]

    people = teams.people.take(source, axis=1, mode="wrap")
    hires = np.flatnonzero(origin == 2)
    people[:, hires] = _newcomers(hired, hires, assumptions, stream)
    return Teams(seats, people)


def _newcomers(sizes: Array, sitting: Array, assumptions: Assumptions, stream: Stream) -> Array:
    """Return starting traits for groups of `sizes` people, whose indices in the teams will be `sitting`.

    Each group is spread evenly over the tenths from a random offset: exact for a multiple of ten, and
    unbiased otherwise.
    """
    group, position = _members(sizes)

    def evenly_spread(traits: int) -> Array:
        return np.floor((position + stream.uniform((traits, len(sizes)))[:, group]) * (RANKS / sizes[group]))

    def shuffled(ranks: Array) -> Array:
        draw = stream.bits((len(sizes) // 2 * TEAM_SIZE,), np.uint32)[sitting]
        order = np.sort(group << 40 | draw.astype(np.int64) << 8 | position) & 0xFF
        return ranks[_starts(sizes)[group] + order]

    ranks = evenly_spread(3)
    for trait in (TARGET_RANK, ALLY_RANK):
        ranks[trait] = ranks[BIAS] if assumptions.linked_traits else shuffled(ranks[trait])
    people = np.zeros((5 if assumptions.network else 4, len(group)), np.float32)
    people[:COST] = ranks
    people[BIAS] = np.array(assumptions.bias_tenths)[ranks[BIAS].astype(np.intp) * 10 // RANKS]
    if assumptions.network:  # drawn last, so that the other traits are the same with a network as without
        people[TIES_RANK] = shuffled(evenly_spread(1)[0])
    return people


def _starts(sizes: Array) -> Array:
    return np.cumsum(sizes) - sizes


def _members(sizes: Array) -> tuple[Array, Array]:
    """Return each member's group, and their position in it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - _starts(sizes)[group]


def _label_runs(*lengths: Array) -> Array:
    """Return a label for each person. Group by group, the first `lengths` says how many get 0, the second 1, etc."""
    labels = np.tile(np.arange(len(lengths), dtype=np.uint8), len(lengths[0]))
    return np.repeat(labels, np.stack(lengths, axis=1).ravel())
