"""The numbers that the engine needs for each level, and the expected yearly flows that follow from them."""

from typing import NamedTuple

from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.origins import Origins

BIAS_RANGE = (-1.0, 0.95)
MOST_SEATS = 10**9
"""Growth stops here, which keeps counts exact."""
_STEADY = 1e-4  # a yearly change in a level's share that counts as none


class LevelNumbers(NamedTuple):
    """A level's numbers. Pairs are in the order of the groups, and shares are the first group's."""

    people: tuple[int, int]
    exit_rate: tuple[float, float]
    promotion_bias: float
    outside_hires: float
    hire_share: float
    growth: float = 0.0
    pay: tuple[float, float] | None = None
    origins: Origins = Origins()

    @property
    def seats(self) -> int:
        return sum(self.people)

    @property
    def share(self) -> float:
        return self.people[FIRST] / self.seats

    def seats_in(self, year: int) -> int:
        return max(1, round(min(self.seats * (1 + self.growth) ** year, MOST_SEATS)))

    @property
    def leavers(self) -> float:
        first, second = self.exit_rate
        return second * self.seats + (first - second) * self.people[FIRST]

    def pool(self, group: int) -> float:
        """Return how many of a group could be promoted out of this level: its people less its leavers."""
        return self.people[group] * (1 - self.exit_rate[group])

    @property
    def pool_share(self) -> float:
        everyone = self.pool(FIRST) + self.pool(SECOND)
        return self.share if len(set(self.exit_rate)) == 1 or not everyone else self.pool(FIRST) / everyone


Ladder = tuple[LevelNumbers, ...]


class Flow(NamedTuple):
    """A level's expected vacancies, promotions and change in share in the first year."""

    vacancies: float
    promoted_in: tuple[float, float]
    share_change: float

    @property
    def promoted(self) -> float:
        return sum(self.promoted_in)

    @property
    def hired(self) -> float:
        return self.vacancies - self.promoted


NO_FLOW = Flow(0, (0, 0), 0)


def flow(level: LevelNumbers, below: LevelNumbers | None, above: Flow) -> Flow:
    """Return a level's expected first-year flow, given the level below it and the flow of the level above."""
    gone = level.leavers + above.promoted
    vacancies = max(0.0, gone + level.growth * level.seats)
    first = second = 0.0
    if below is not None:
        wanted = vacancies * (1 - level.outside_hires)
        chance = min(1.0, below.pool_share * (1 - level.promotion_bias))
        first, second = min(wanted * chance, below.pool(FIRST)), min(wanted * (1 - chance), below.pool(SECOND))
    first_in = first + (vacancies - first - second) * level.hire_share
    first_out = level.exit_rate[FIRST] * level.people[FIRST] + above.promoted_in[FIRST]
    added = vacancies - gone
    return Flow(
        vacancies, (first, second), (first_in - first_out - level.share * added) / max(level.seats + added, 0.5)
    )


def expected_flows(ladder: Ladder) -> list[Flow]:
    """Return each level's expected first-year flow, entry level first."""
    flows = [NO_FLOW]
    for i in reversed(range(len(ladder))):
        flows.append(flow(ladder[i], ladder[i - 1] if i else None, flows[-1]))
    return flows[:0:-1]


def drifting(ladder: Ladder) -> list[int]:
    """Return the indices of the levels whose share is expected to change in the first year."""
    return [i for i, expected in enumerate(expected_flows(ladder)) if abs(expected.share_change) > _STEADY]


def promotion_chance(bias: float, pool_share: float) -> float | None:
    """Return the first group's chance of promotion ÷ the second's, or None if one of them has no chance."""
    chance = min(1.0, pool_share * (1 - bias))
    if not 0 < pool_share < 1 or chance == 1:
        return None
    return (chance / pool_share) / ((1 - chance) / (1 - pool_share))


def bias_from_chance(chance: float, pool_share: float) -> float:
    """Return the promotion bias that gives this ratio of chances: the inverse of `promotion_chance`."""
    return 1 - chance / (chance * pool_share + 1 - pool_share)
