"""Institutions so large that chance vanishes, and whose futures are known in closed form."""

from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.target import Allowance, Target

ONE_LEVEL = [(200_000, 800_000, {"exit_rate": 0.1})]
# The upper level is replaced each year from a pool that is 50% women, so its share is 0.5 × (1 − b).
TWO_LEVELS = [(5_000_000, 5_000_000, {"exit_rate": 0}), (30_000, 70_000, {"exit_rate": 1, "promotion_bias": 0.4})]
HIRE_HALF = EqualityPolicy(route="hiring")


def share_after(hired, years):
    return hired + (0.2 - hired) * 0.9**years


def only(value, year, ceilings, **fields):
    """A target that allows just the levers in `ceilings`."""
    levers = [Allowance(type=name, allowed=name in ceilings, ceiling=ceilings.get(name)) for name in LEVERS]
    return Target(value=value, year=year, levers=levers, **fields)
