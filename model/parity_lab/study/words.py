"""Formatting numbers and lists for use in sentences."""

import math
from collections.abc import Sequence

MISSING = "–"


def percent(share: float, digits: int = 0) -> str:
    return MISSING if math.isnan(share) else number(share * 100, digits) + "%"


def exact_percent(share: float) -> str:
    """Format a share that a user chose, with a decimal only where it has one."""
    return f"{round(share * 100, 1):g}%"


def number(value: float, digits: int = 0, signed: bool = False) -> str:
    """Format a number with a true minus sign, and with no sign if it rounds to zero."""
    if math.isnan(value):
        return MISSING
    size = f"{abs(value):,.{digits}f}"
    if not round(value, digits):
        return size
    return ("−" if value < 0 else "+" if signed else "") + size


def listing(items: Sequence[str]) -> str:
    """Return the items joined as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(names: Sequence[str]) -> str:
    """List names in quotation marks, since a name may itself hold a comma."""
    return listing([f"“{name}”" for name in names])


def plural(count: float, one: str, many: str = "") -> str:
    """Return a count with its noun, such as "1 year" or "3 years". `many` is for an irregular plural."""
    return f"{count:,.0f} {one if round(count) == 1 else many or one + 's'}"


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
