"""Sets of seats as bits. A "mask" is an integer, by (meeting, lane), with one bit for each seat."""

import numpy as np

from parity_lab.engine.chance import Array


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
