"""The meeting kernel: all teams hold their meetings side by side, in NumPy.

A block of rooms is drawn at once, and only speaking and learning run meeting by meeting. `tests/reference.py` states
the same rules in plain Python.

Each of eight seats either made no comment that this listener learns from (0), or one that met silence (1),
only targets' objection (2) or an ally's (3). A 16-bit code holds the low bit of each in its low byte and
the high bit in its high byte. Applying the steps in seat order, with the cap at 1 after each, comes down
to a few numbers for each code.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.rooms import Rooms, by_group, draw_rooms, lottery_by_ties, mask_of, objectors, seat_bits
from parity_lab.engine.meetings.teams import BIAS, COST, Teams
from parity_lab.study import Array, Assumptions, Conditions


class Lessons(NamedTuple):
    factor: Array
    limit: Array
    """The highest bias that can result or, where a bias of 1 cannot fall, the lowest that ends at 1."""
    from_zero: Array | None
    can_fall: bool

    def apply(self, bias: Array, code: Array) -> Array:
        """Return each listener's bias after a meeting. `code` is their index into the tables."""
        code = code.astype(np.intp)
        learned = self.factor.take(code, mode="wrap")
        learned *= bias
        if self.can_fall:
            np.minimum(learned, self.limit.take(code, mode="wrap"), out=learned)
        else:
            np.maximum(learned, bias >= self.limit.take(code, mode="wrap"), out=learned)
            np.minimum(learned, np.float32(1), out=learned)
        if self.from_zero is not None:
            learned += self.from_zero.take(code, mode="wrap") * (bias == 0)
        return learned


def lessons(assumptions: Assumptions) -> Lessons:
    """Return the lookup tables by which a meeting changes a listener's bias under these assumptions."""
    steps = (0.0, assumptions.step_silence, assumptions.step_target, assumptions.step_ally)
    return _lessons(steps, assumptions.full_bias_can_fall, assumptions.zero_bias_seed)


@lru_cache(maxsize=16)
def _lessons(steps: tuple[float, ...], can_fall: bool, seed: float) -> Lessons:
    codes = np.arange(1 << 16)
    factor, peak, ceiling = np.ones((3, len(codes)))
    from_zero = np.zeros(len(codes))
    for seat in range(8):
        step = np.array(steps)[(codes >> seat & 1) | (codes >> (7 + seat) & 2)]
        factor = factor * (1 + step)
        peak = np.maximum(peak, factor)
        ceiling = np.minimum(1, ceiling * (1 + step))
        from_zero = np.where(from_zero > 0, np.minimum(1, from_zero * (1 + step)), seed * np.maximum(step, 0))
    return Lessons(
        factor.astype(np.float32),
        (ceiling if can_fall else 1 / peak).astype(np.float32),
        from_zero.astype(np.float32) if seed else None,
        can_fall,
    )


_BLOCK = 1 << 17  # seats drawn at a time: small enough for the processor's cache
_NETWORK_BLOCK = 2 * _BLOCK  # redrawing repeated members has a fixed cost for each block
_BOTH_BYTES = (0x0101 << np.arange(8)).astype(np.uint16)[:, None]

# Freeing one large array raises glibc's threshold for returning memory to the system. Otherwise each block's arrays
# are returned and then faulted in again, which takes a sixth of the time.
np.empty(8 << 20, np.uint8)


class MeetingCounts(NamedTuple):
    """Counts of meetings, comments and objections. Arrays are (lane, group)."""

    mixed_meetings: Array
    attended: Array
    comments: Array
    received: Array
    target_objections: Array
    ally_objections: Array
    confronted: Array


def hold_meetings(
    teams: Teams,
    assumptions: Assumptions,
    conditions: Conditions,
    stream: Stream,
    worked: Callable[[int], object],
    levels: int = 1,
) -> MeetingCounts:
    """Hold a year's meetings for the teams of so many `levels`, and return what happened in them.

    Each person's bias changes in place and, with an exit threshold, so does their cost. `worked` is told of progress.
    """
    lanes = len(teams.seats)
    willing = objectors(teams, assumptions, conditions, levels)
    lottery = lottery_by_ties(teams) if assumptions.network else None
    learning = lessons(assumptions)
    totals = np.zeros((len(MeetingCounts._fields), lanes, 2), np.int64)
    block = max(1, (_NETWORK_BLOCK if lottery else _BLOCK) // (assumptions.meeting_max * lanes))
    for done in range(0, assumptions.meetings_per_year, block):
        count = min(block, assumptions.meetings_per_year - done)
        rooms = draw_rooms(teams, assumptions, willing, lottery, count, stream)
        spoke = speak_and_learn(teams.people[BIAS], rooms, learning)
        totals += _tally(rooms, spoke, assumptions)
        if assumptions.exit_threshold is not None:
            costs = seat_costs(rooms, spoke, assumptions).swapaxes(0, 1)
            np.add.at(teams.people[COST], rooms.person.ravel(), costs.ravel())
        worked(count * lanes)
    return MeetingCounts(*totals)


def speak_and_learn(bias: Array, rooms: Rooms, learning: Lessons) -> Array:
    """Run the meetings in order, changing `bias` in place. Return the mask of those who commented."""
    seats = len(rooms.dice)
    low, high = rooms.ally_objects | ~rooms.target_objects, rooms.ally_objects | rooms.target_objects
    eights = []  # the learning code covers eight speakers, so a larger meeting takes two steps
    for start in range(0, seats, 8):
        first, second = (_byte(low & mask, start) | _byte(high & mask, start) << 8 for mask in rooms.masks)
        codes = by_group(rooms.present, first, second).swapaxes(0, 1)
        eights.append((slice(start, start + 8), _BOTH_BYTES[: seats - start], codes))

    spoke = np.empty(rooms.person.shape, bool)
    for meeting, (person, dice) in enumerate(zip(rooms.person, rooms.dice.swapaxes(0, 1), strict=True)):
        held = bias.take(person, mode="wrap")
        speaking = np.less(dice, held, out=spoke[meeting]).view(np.uint8)
        for speakers, weights, codes in eights:
            said = np.bitwise_or.reduce(speaking[speakers] * weights)
            held = learning.apply(held, codes[meeting] & said)
        bias[person.ravel()] = held.ravel()
    return mask_of(spoke.swapaxes(0, 1))


def seat_costs(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    """Return what the meeting cost the person in each seat."""
    first, second = rooms.masks
    heard = by_group(rooms.present, np.bitwise_count(spoke & second), np.bitwise_count(spoke & first))
    confronted = (_confronted(rooms, spoke, assumptions) & seat_bits(len(rooms.dice))) != 0
    costs = heard * np.float32(assumptions.cost_targeted)
    costs += np.bitwise_count(rooms.as_target & spoke) * np.float32(assumptions.cost_target_objection)
    costs += np.bitwise_count(rooms.as_ally & spoke) * np.float32(assumptions.cost_ally_objection)
    costs += confronted * np.float32(assumptions.cost_confronted)
    return costs


def _tally(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    """Return the block's totals by (field of MeetingCounts, lane, group)."""
    masks = np.stack(rooms.masks)
    attended = np.bitwise_count(masks)
    mixed = (masks[0] != 0) & (masks[1] != 0)
    comments = np.bitwise_count(spoke & masks[::-1]) * mixed  # a comment behind closed doors is aimed at nobody
    counts = np.empty((len(MeetingCounts._fields), *masks.shape), np.uint8)
    counts[0] = mixed
    counts[1:4] = attended, comments, comments * attended
    for row, willing in ((4, rooms.as_target), (5, rooms.as_ally)):
        objections = np.bitwise_count(willing & spoke)
        for group, present in enumerate(rooms.present):
            np.add.reduce(objections * present.view(np.uint8), dtype=np.uint8, out=counts[row, group])
    counts[6] = np.bitwise_count(_confronted(rooms, spoke, assumptions) & masks)
    return counts.sum(axis=2, dtype=np.uint32).swapaxes(1, 2)


def _confronted(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    by_targets = rooms.target_objects if assumptions.target_objection_costs_speaker else 0
    return spoke & (rooms.ally_objects | by_targets)


def _byte(mask: Array, start: int) -> Array:
    return (mask >> start).astype(np.uint16) & 0xFF
