"""What it takes to write a lever of your own. docs/python.md has an example."""

from parity_lab.study import CareerLever, Conditions, Lever, Param, Reach, Recruitment, Shift, declare

__all__ = ["CareerLever", "Conditions", "Lever", "Param", "Reach", "Recruitment", "Shift", "declare"]
