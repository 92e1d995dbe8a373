"""The part of a meeting that does not depend on learning: who attends, who may speak and who would object.

It is drawn for a block of meetings at once. Arrays are (seat, meeting, lane) unless stated.
Everybody is equally likely to attend or, in a network, in proportion to their ties. Members are numbered from 0 within
their team, and nobody has two seats.

A person in a meeting needs one yes or no for each possible speaker, as a target and as an ally. Rather
than draw them singly, they draw one ready-made word from a pool in which each bit is set with their
probability. Every pool is cut from the same shuffled ranks, so raising a probability only adds objections.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.teams import ALLY_RANK, RANKS, TARGET_RANK, TIES_RANK, Teams
from parity_lab.study import TEAM_SIZE, Array, Assumptions, Conditions, Recruitment, Tenths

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
        entries = self.cells.take(cell, mode="wrap")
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
    return (state >> 48).astype(np.uint16)


def mask_width(seats: int) -> int:
    """Return the number of bits in a mask for meetings of up to so many seats."""
    return 8 if seats <= 8 else 16


def seat_bits(seats: int) -> Array:
    """Return each seat's own bit, shaped to broadcast against (seat, meeting, lane)."""
    return (1 << np.arange(seats)).astype(f"uint{mask_width(seats)}")[:, None, None]


def mask_of(flags: Array) -> Array:
    """Pack booleans by (seat, meeting, lane) into a mask."""
    return np.bitwise_or.reduce(flags.view(np.uint8) * seat_bits(len(flags)))


def by_group(present: tuple[Array, Array], for_first: Array, for_second: Array) -> Array:
    """Give each seat its group's value, and an empty seat 0. Multiplying is much faster than np.where."""
    values = present[0].view(np.uint8) * for_first
    values |= present[1].view(np.uint8) * for_second
    return values


POOL = 1 << 13
_STRIDE = POOL + TEAM_SIZE  # a pool is followed by its own beginning, so that no index needs wrapping
_SILENT = 0  # the kind whose chance is 0
_SMALLEST_ROLL = 2**-17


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
    priority = (RANKS - teams.people[TIES_RANK]).astype(np.uint32) << 7 | (~silent.ravel()).astype(np.uint32) << 30
    counts = teams.total(recruited).ravel().astype(np.intp)
    chosen = np.zeros(silent.shape, bool)
    chosen.put(teams.first_in(teams.queues(priority), counts), True)
    return chosen


def _possible_chances(tenths: Tenths) -> Array:
    return np.array(sorted({0.0, *tenths, 1.0}))


@lru_cache(maxsize=256)
def _kind_by_rank(tenths: Tenths, extra: float) -> Array:
    return np.searchsorted(_possible_chances(tenths), chance_by_rank(tenths, extra)).astype(np.uint8)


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
    as_target, as_ally = (
        np.array([((own < round(p * POOL)) * bits).sum(axis=0) for p in chances])
        for own, chances in zip(ranks, (targets, allies), strict=True)
    )
    words = as_target[:, None] | as_ally[None] << width
    words = words[..., np.arange(_STRIDE) % POOL]
    return words.astype(np.uint16 if width == 8 else np.uint32).ravel()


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
    """A mask of the speakers to whom this person would object as a target."""
    as_ally: Array
    target_objects: Array
    """(meeting, lane): a mask of the speakers to whom any target would object."""
    ally_objects: Array


def draw_rooms(
    teams: Teams, assumptions: Assumptions, willing: Objectors, lottery: Lottery | None, count: int, stream: Stream
) -> Rooms:
    """Draw `count` meetings for each team. Without a `lottery`, everybody is equally likely to attend."""
    seats, lanes = assumptions.meeting_max, len(teams.seats)
    shape = (seats, count, lanes)
    member = draw_by_ties(lottery, shape, stream) if lottery else draw_evenly(shape, stream)
    size = whole_numbers_below(seats - assumptions.meeting_min + 1, stream.bits(shape[1:])) + assumptions.meeting_min
    taken = np.arange(seats, dtype=np.uint8)[:, None, None] < size
    is_first = (member < teams.seats[:, 0].astype(np.uint8)) & taken
    present = is_first, taken ^ is_first
    first, second = masks = mask_of(present[0]), mask_of(present[1])
    dice = _roll_dice(present, masks, assumptions.closed_doors, stream)

    person = np.empty((count, seats, lanes), np.intp)
    np.add(member.swapaxes(0, 1), np.arange(0, lanes * TEAM_SIZE, TEAM_SIZE), out=person)
    start = willing.pool_start.take(person, mode="wrap")
    start += (stream.bits((count, 1, lanes)) & (POOL - 1)).astype(np.intp)
    words = willing.words.take(start, mode="wrap").swapaxes(0, 1)
    as_target = words.astype(first.dtype, order="C") & by_group(present, second, first)
    as_ally = (words >> mask_width(seats)).astype(first.dtype, order="C") & by_group(present, first, second)
    if not assumptions.own_ally:
        as_ally &= ~seat_bits(seats)
    any_target, any_ally = np.bitwise_or.reduce(as_target), np.bitwise_or.reduce(as_ally)
    return Rooms(person, present, masks, dice, as_target, as_ally, any_target, any_ally)


def _roll_dice(present: tuple[Array, Array], masks: tuple[Array, Array], closed_doors: float, stream: Stream) -> Array:
    """Return a uniform roll for each seat, raised where the rules make a comment less likely or impossible."""
    n_first, n_second = np.bitwise_count(masks[0]), np.bitwise_count(masks[1])
    first_may_speak, second_may_speak = n_first >= n_second, n_second >= n_first
    mixed = (n_first > 0) & (n_second > 0)

    dice = stream.bits(present[0].shape).astype(np.float32)
    dice += np.float32(0.5)
    dice *= np.float32(2**-16)
    if closed_doors > _SMALLEST_ROLL:
        # A roll ÷ closed_doors is below the bias just when the roll is below bias × closed_doors.
        dice /= np.maximum(mixed, np.float32(closed_doors))
    else:
        first_may_speak &= mixed
        second_may_speak &= mixed
    may_speak = (present[0] & first_may_speak) | (present[1] & second_may_speak)
    dice += (~may_speak).view(np.uint8)
    return dice
