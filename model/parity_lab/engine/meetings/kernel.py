"""The meeting kernel: every lane holds its meetings in step.

Who attends, who may speak and who would object do not depend on learning, so they are drawn for a block
of meetings at once. Only speaking and learning run meeting by meeting. Arrays are (seat, meeting, lane),
and a "mask" is a (meeting, lane) integer with one bit for each seat.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.learning import Lessons, lessons
from parity_lab.engine.meetings.objection import POOL, Objectors, objectors
from parity_lab.engine.meetings.teams import BIAS, COST, Teams
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.conditions import Conditions

_BLOCK = 1 << 17  # seats drawn at a time: small enough for the processor's cache
_BOTH_BYTES = (0x0101 << np.arange(8)).astype(np.uint16)[:, None]

# Freeing one large array raises glibc's threshold for returning memory to the system. Otherwise each block's arrays
# are returned and then faulted in again, which takes a sixth of the time.
np.empty(8 << 20, np.uint8)


class Rooms(NamedTuple):
    """A block of meetings before anyone speaks."""

    person: Array
    """(meeting, seat, lane): who sits there, as an index into the teams."""
    present: tuple[Array, Array]
    """Whether a seat holds one of the first group, and one of the second. A seat that is not taken holds neither."""
    masks: tuple[Array, Array]
    """Each group's seats."""
    dice: Array
    """A person comments if this is below their bias. It is above 1 for those who may not speak."""
    as_target: Array
    """The speakers to whom this person would object as a target."""
    as_ally: Array
    target_objects: Array
    """The speakers to whom any target would object."""
    ally_objects: Array


class MeetingCounts(NamedTuple):
    """Totals by (lane, group)."""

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
    personal_costs: bool = False,
) -> MeetingCounts:
    """Hold a year's meetings, changing each person's bias in place and, if asked, adding to their cost."""
    lanes = len(teams.seats)
    willing = objectors(teams, assumptions, conditions, mask_width(assumptions))
    learning = lessons(assumptions)
    totals = np.zeros((len(MeetingCounts._fields), lanes, 2), np.int64)
    block = max(1, _BLOCK // (assumptions.meeting_max * lanes))
    for done in range(0, assumptions.meetings_per_year, block):
        count = min(block, assumptions.meetings_per_year - done)
        rooms = draw_rooms(teams, assumptions, willing, count, stream)
        spoke = speak_and_learn(teams.people[BIAS], rooms, learning)
        totals += _tally(rooms, spoke, assumptions)
        if personal_costs:
            costs = seat_costs(rooms, spoke, assumptions).swapaxes(0, 1)
            np.add.at(teams.people[COST], rooms.person.ravel(), costs.ravel())
        worked(count * lanes)
    return MeetingCounts(*totals)


def mask_width(assumptions: Assumptions) -> int:
    return 8 if assumptions.meeting_max <= 8 else 16


def draw_rooms(teams: Teams, assumptions: Assumptions, willing: Objectors, count: int, stream: Stream) -> Rooms:
    seats, lanes = assumptions.meeting_max, len(teams.seats)
    shape = (seats, count, lanes)
    number = np.arange(seats, dtype=np.uint8)[:, None, None]

    # Draw each seat from those who are left, then step past everyone drawn before: no repeats.
    member = _below(stream.bits(shape), TEAM_SIZE - number)
    for seat in range(seats - 2, -1, -1):
        member[seat + 1 :] += (member[seat + 1 :] >= member[seat]).view(np.uint8)
    size = _below(stream.bits(shape[1:]), seats - assumptions.meeting_min + 1) + assumptions.meeting_min
    taken = number < size
    is_first = (member < teams.seats[:, 0].astype(np.uint8)) & taken
    is_second = taken ^ is_first
    first, second = _mask(is_first), _mask(is_second)

    n_first, n_second = np.bitwise_count(first), np.bitwise_count(second)
    may_speak = is_first & ((n_first >= n_second) & (n_second > 0)) | is_second & (
        (n_second >= n_first) & (n_first > 0)
    )
    dice = stream.bits(shape).astype(np.float32)
    dice += np.float32(0.5)
    dice *= np.float32(2**-16)
    dice += (~may_speak).view(np.uint8)

    person = np.empty((count, seats, lanes), np.intp)
    np.add(member.swapaxes(0, 1), np.arange(0, lanes * TEAM_SIZE, TEAM_SIZE), out=person)
    start = willing.pool_start.take(person, mode="wrap")
    start += (stream.bits((count, 1, lanes)) & (POOL - 1)).astype(np.intp)
    words = willing.words.take(start, mode="wrap").swapaxes(0, 1)
    own_side = _by_group((is_first, is_second), first, second)
    as_target = words.astype(first.dtype, order="C") & _by_group((is_first, is_second), second, first)
    as_ally = (words >> mask_width(assumptions)).astype(first.dtype, order="C") & own_side
    if not assumptions.own_ally:
        as_ally &= ~_seat_bits(seats)
    any_target, any_ally = np.bitwise_or.reduce(as_target), np.bitwise_or.reduce(as_ally)
    return Rooms(person, (is_first, is_second), (first, second), dice, as_target, as_ally, any_target, any_ally)


def speak_and_learn(bias: Array, rooms: Rooms, learning: Lessons) -> Array:
    """Run the meetings in order, changing `bias` in place. Returns the mask of those who commented."""
    seats = len(rooms.dice)
    low, high = rooms.ally_objects | ~rooms.target_objects, rooms.ally_objects | rooms.target_objects
    eights = []  # the learning code covers eight speakers, so a larger meeting takes two steps
    for start in range(0, seats, 8):
        first, second = (_byte(low & mask, start) | _byte(high & mask, start) << 8 for mask in rooms.masks)
        codes = _by_group(rooms.present, first, second).swapaxes(0, 1)
        eights.append((slice(start, start + 8), _BOTH_BYTES[: seats - start], codes))

    spoke = np.empty(rooms.person.shape, bool)
    for meeting, (person, dice) in enumerate(zip(rooms.person, rooms.dice.swapaxes(0, 1), strict=True)):
        held = bias.take(person, mode="wrap")
        speaking = np.less(dice, held, out=spoke[meeting]).view(np.uint8)
        for speakers, weights, codes in eights:
            said = np.bitwise_or.reduce(speaking[speakers] * weights)
            held = learning.apply(held, codes[meeting] & said)
        bias[person.ravel()] = held.ravel()
    return _mask(spoke.swapaxes(0, 1))


def seat_costs(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    """What the meeting cost the person in each seat."""
    first, second = rooms.masks
    heard = _by_group(rooms.present, np.bitwise_count(spoke & second), np.bitwise_count(spoke & first))
    confronted = (_confronted(rooms, spoke, assumptions) & _seat_bits(len(rooms.dice))) != 0
    costs: Array = heard * np.float32(assumptions.cost_targeted)
    costs += np.bitwise_count(rooms.as_target & spoke) * np.float32(assumptions.cost_target_objection)
    costs += np.bitwise_count(rooms.as_ally & spoke) * np.float32(assumptions.cost_ally_objection)
    costs += confronted * np.float32(assumptions.cost_confronted)
    return costs


def _tally(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    masks = np.stack(rooms.masks)
    attended = np.bitwise_count(masks)
    comments = np.bitwise_count(spoke & masks[::-1])
    counts = np.empty((len(MeetingCounts._fields), *masks.shape), np.uint8)
    counts[0] = (masks[0] != 0) & (masks[1] != 0)
    counts[1:4] = attended, comments, comments * attended
    for row, willing in ((4, rooms.as_target), (5, rooms.as_ally)):
        objections = np.bitwise_count(willing & spoke)
        for group, present in enumerate(rooms.present):
            np.add.reduce(objections * present.view(np.uint8), dtype=np.uint8, out=counts[row, group])
    counts[6] = np.bitwise_count(_confronted(rooms, spoke, assumptions) & masks)
    totals: Array = counts.sum(axis=2, dtype=np.uint32).swapaxes(1, 2)
    return totals


def _confronted(rooms: Rooms, spoke: Array, assumptions: Assumptions) -> Array:
    by_targets = rooms.target_objects if assumptions.target_objection_costs_speaker else 0
    mask: Array = spoke & (rooms.ally_objects | by_targets)
    return mask


def _below(bits: Array, bound: Any) -> Array:
    """Whole numbers from 0 up to `bound`, from 16 random bits each."""
    scaled = bits.astype(np.uint32)
    scaled *= np.asarray(bound, np.uint32)
    scaled >>= 16
    return scaled.astype(np.uint8)


def _seat_bits(seats: int) -> Array:
    return (1 << np.arange(seats)).astype(np.uint8 if seats <= 8 else np.uint16)[:, None, None]


def _mask(flags: Array) -> Array:
    mask: Array = np.bitwise_or.reduce(flags.view(np.uint8) * _seat_bits(len(flags)))
    return mask


def _by_group(present: tuple[Array, Array], for_first: Array, for_second: Array) -> Array:
    """Give each seat its group's value, and an empty seat 0. Multiplying is much faster than np.where."""
    values: Array = present[0].view(np.uint8) * for_first
    values |= present[1].view(np.uint8) * for_second
    return values


def _byte(mask: Array, start: int) -> Array:
    byte: Array = (mask >> start).astype(np.uint16) & 0xFF
    return byte
