"""What it takes to write a lever of your own. docs/python.md has an example."""

from parity_lab.study.conditions import Conditions, Recruitment, Shift
from parity_lab.study.levers.base import CareerLever, Lever, Reach
from parity_lab.study.params import Param, declare

__all__ = ["CareerLever", "Conditions", "Lever", "Param", "Reach", "Recruitment", "Shift", "declare"]
