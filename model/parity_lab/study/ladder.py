"""Expected yearly flows of people through a ladder, and the promotion bias that keeps it steady."""

from collections.abc import Sequence
from typing import NamedTuple

BIAS_RANGE = (-1.0, 0.95)
_STEADY = 1e-4  # a yearly change in a level's share of women that counts as none


class Rung(NamedTuple):
    """A level's numbers, without its name."""

    women: int
    men: int
    exit_rate: float
    promotion_bias: float
    outside_hires: float
    hire_share: float

    @property
    def seats(self) -> int:
        return self.women + self.men

    @property
    def share(self) -> float:
        return self.women / self.seats


Ladder = tuple[Rung, ...]


class Flow(NamedTuple):
    """What a level expects in a year, at today's headcounts."""

    vacancies: float
    women_out: float
    women_promoted: float
    men_promoted: float
    women_in: float

    @property
    def promoted(self) -> float:
        return self.women_promoted + self.men_promoted


_NO_FLOW = Flow(0, 0, 0, 0, 0)


def _flow(rung: Rung, below: Rung | None, above: Flow) -> Flow:
    vacancies = rung.exit_rate * rung.seats + above.promoted
    women = men = 0.0
    if below is not None:
        wanted = vacancies * (1 - rung.outside_hires)
        chance = min(1.0, below.share * (1 - rung.promotion_bias))
        women = min(wanted * chance, below.women * (1 - below.exit_rate))
        men = min(wanted * (1 - chance), below.men * (1 - below.exit_rate))
    hired_women = (vacancies - women - men) * rung.hire_share
    return Flow(vacancies, rung.exit_rate * rung.women + above.women_promoted, women, men, women + hired_women)


def expected_flows(ladder: Ladder) -> list[Flow]:
    """Each level's flow, entry level first."""
    flows = [_NO_FLOW]
    for i in reversed(range(len(ladder))):
        flows.append(_flow(ladder[i], ladder[i - 1] if i else None, flows[-1]))
    return flows[:0:-1]


def drifting(ladder: Ladder) -> list[int]:
    """The levels whose share of women is not expected to stay as it is."""
    return [
        i
        for i, (rung, flow) in enumerate(zip(ladder, expected_flows(ladder), strict=True))
        if abs(flow.women_in - flow.women_out) > _STEADY * rung.seats
    ]


def fit(ladder: Ladder, unknown: Sequence[bool]) -> Ladder:
    """Solve, from the top down, for what keeps today's shares steady.

    Where `unknown` is set, that is the level's promotion bias or, at entry level, its share of hires.
    """
    rungs, above = list(ladder), _NO_FLOW
    for i in range(len(rungs) - 1, 0, -1):
        if unknown[i]:
            rungs[i] = rungs[i]._replace(promotion_bias=_steady_bias(rungs[i], rungs[i - 1], above))
        above = _flow(rungs[i], rungs[i - 1], above)
    entry = _flow(rungs[0], None, above)
    if unknown[0] and entry.vacancies:
        rungs[0] = rungs[0]._replace(hire_share=round(min(1.0, entry.women_out / entry.vacancies), 5))
    return tuple(rungs)


def _steady_bias(rung: Rung, below: Rung, above: Flow) -> float:
    def surplus(bias: float) -> float:
        flow = _flow(rung._replace(promotion_bias=bias), below, above)
        return (flow.women_in - flow.women_out) / rung.seats

    low, high = BIAS_RANGE
    powerless = abs(surplus(low) - surplus(high)) < 1e-12
    if not below.women or not below.men or powerless or abs(surplus(0)) < 1e-12:
        return 0.0
    # The surplus falls as bias rises, with flat stretches where the level below runs out of people.
    # Bisection ends on the bound when there is no root.
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if surplus(middle) > 1e-12 else (low, middle)
    return round(high, 5) + 0.0


def promoted_per_100_men(bias: float, share_below: float) -> float | None:
    """Women's promotion rate as a percentage of men's. None where one gender cannot be promoted."""
    chance = min(1.0, share_below * (1 - bias))
    if not 0 < share_below < 1 or chance == 1:
        return None
    return 100 * (chance / share_below) / ((1 - chance) / (1 - share_below))


def bias_from_ratio(per_100_men: float, share_below: float) -> float:
    """The inverse of `promoted_per_100_men`."""
    ratio = per_100_men / 100
    return 1 - ratio / (ratio * share_below + 1 - share_below)
