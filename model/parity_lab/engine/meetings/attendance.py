"""Who attends each meeting: everybody alike or, in a network, in proportion to their ties.

Members are numbered from 0 within their team, and returned as uint8 by (seat, meeting, lane). Nobody has two seats.
"""

from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.teams import Teams
from parity_lab.study.assumptions import TEAM_SIZE

_DRAWS = 1 << 16  # the number of different 16-bit draws


class Lottery(NamedTuple):
    """A lookup table that turns a 16-bit draw into a member, with a chance in proportion to their ties.

    Each member of a team wins one unbroken range of the draws. The table divides the draws into cells so small that
    at most one range ends in each. A cell's entry, plus the draw's low bits, has the winner in its high bits.
    """

    cells: Array
    """(lane, cell)"""
    low_bits: int
    """How many of a draw's bits give its position within the cell."""

    def winners(self, draws: Array, lanes: Array) -> Array:
        """Return the member who wins each draw, in the lane that goes with it."""
        cell = (draws >> self.low_bits).astype(np.intp)
        cell += lanes * self.cells.shape[1]
        entries: Array = self.cells.take(cell, mode="wrap")
        entries += draws & ((1 << self.low_bits) - 1)
        entries >>= self.low_bits
        return entries.astype(np.uint8)


def lottery_by_ties(teams: Teams) -> Lottery:
    """Return the lottery for these teams. It holds until their members change."""
    ties = teams.ties.reshape(-1, TEAM_SIZE)
    running_total = ties.cumsum(axis=1)
    draws_per_tie = _DRAWS / running_total[:, -1:]
    range_ends = np.rint(running_total * draws_per_tie).astype(np.int32)
    shortest_range = int(ties.min() * draws_per_tie.min())
    low_bits = shortest_range.bit_length() - 1
    cell_size = 1 << low_bits

    # A cell belongs to the member who wins its first draw.
    lane_starts = np.arange(len(ties))[:, None] * (_DRAWS >> low_bits)
    last_cells = (lane_starts + ((range_ends - 1) >> low_bits)).ravel()
    members = np.tile(np.arange(TEAM_SIZE, dtype=np.uint16) << low_bits, len(ties))
    cells = np.repeat(members, np.diff(last_cells, prepend=-1))

    # A member's last cell may hold draws of the next member. Adding their number makes those draws carry over.
    cells[last_cells] = members + (-range_ends & (cell_size - 1)).astype(np.uint16).ravel()
    return Lottery(cells.reshape(len(ties), -1), low_bits)


def draw_evenly(shape: tuple[int, int, int], stream: Stream) -> Array:
    """Draw each seat's position among those who are left, then step past the members drawn before."""
    seats = shape[0]
    members = whole_numbers_below(TEAM_SIZE - np.arange(seats)[:, None, None], stream.bits(shape))
    for seat in range(seats - 2, -1, -1):
        members[seat + 1 :] += (members[seat + 1 :] >= members[seat]).view(np.uint8)
    return members


def draw_by_ties(lottery: Lottery, shape: tuple[int, int, int], stream: Stream) -> Array:
    """Draw each seat from the whole team, and draw again wherever the member has an earlier seat.

    This is rejection sampling, so each seat goes to those not yet seated exactly in proportion to their ties.
    """
    seats, count, lanes = shape
    members = lottery.winners(stream.bits(shape), np.arange(lanes)).reshape(seats, -1)
    key = stream.bits((1,), np.uint64)
    rooms, repeated = np.arange(count * lanes), _has_earlier_seat(members)
    attempt = 0
    while len(found := np.flatnonzero(repeated)):
        seat, column = _divided(found, len(rooms))
        room = rooms.take(column)
        position = seat * count * lanes + room
        draws = _hashed_draws(key, position + attempt * members.size)
        members.put(position, lottery.winners(draws, _divided(room, lanes)[1]))
        rooms = rooms.compress(repeated.any(axis=0))  # only these need checking again
        repeated = _has_earlier_seat(members.take(rooms, axis=1))
        attempt += 1
    return members.reshape(shape)


def whole_numbers_below(bound: Array | int, draws: Array) -> Array:
    """Return a uniform whole number from 0 to `bound` − 1 for each 16-bit draw."""
    scaled = draws.astype(np.uint32)
    scaled *= np.asarray(bound, np.uint32)
    scaled >>= 16
    return scaled.astype(np.uint8)


def _has_earlier_seat(members: Array) -> Array:
    repeated = np.zeros(members.shape, bool)
    for seat in range(len(members) - 1):
        repeated[seat + 1 :] |= members[seat + 1 :] == members[seat]
    return repeated


def _divided(numbers: Array, divisor: int) -> tuple[Array, Array]:
    """Return the same as np.divmod, several times faster."""
    quotients = numbers // divisor
    return quotients, numbers - quotients * divisor


def _hashed_draws(key: Array, counters: Array) -> Array:
    """Return a 16-bit draw for each counter, from the SplitMix64 generator.

    Reading these from the stream would let one team's repeats shift every other draw, and unpair the scenarios.
    """
    state = key + counters.astype(np.uint64) * 0x9E3779B97F4A7C15
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB
    draws: Array = (state >> 48).astype(np.uint16)
    return draws


def mask_width(seats: int) -> int:
    """Return the number of bits in a mask for meetings of up to so many seats."""
    return 8 if seats <= 8 else 16


def seat_bits(seats: int) -> Array:
    """Return each seat's own bit, shaped to broadcast against (seat, meeting, lane)."""
    return (1 << np.arange(seats)).astype(f"uint{mask_width(seats)}")[:, None, None]


def mask_of(flags: Array) -> Array:
    """Pack booleans by (seat, meeting, lane) into a mask."""
    mask: Array = np.bitwise_or.reduce(flags.view(np.uint8) * seat_bits(len(flags)))
    return mask


def by_group(present: tuple[Array, Array], for_first: Array, for_second: Array) -> Array:
    """Give each seat its group's value, and an empty seat 0. Multiplying is much faster than np.where."""
    values: Array = present[0].view(np.uint8) * for_first
    values |= present[1].view(np.uint8) * for_second
    return values
