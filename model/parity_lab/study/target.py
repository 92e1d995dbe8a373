"""What a committee asks for: a target, a year, how sure it wants to be, and what it may do to get there."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from parity_lab.study.institution import AT_ALL, Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.measures import MEASURES
from parity_lab.study.params import Declared, Name, Param, declare, repeated

LAST_TARGET_YEAR = 100
_MOST_MONEY = 10**12


class Allowance(Declared):
    """What a plan may do with one lever."""

    type: str = Field(strict=True)
    # fmt: off
    allowed: bool = declare(Param("switch", "Allowed", "Whether a plan may use this lever.", True))
    ceiling: float | None = declare(Param(
        "number", "Up to", "The largest size that a plan may give it.", None, 0, 10**6, unset="a moderate one",
    ))
    cost: int | None = declare(Param(
        "whole", "Yearly cost", "What it costs in each year of a plan that uses it, in your own currency.",
        None, 0, _MOST_MONEY, 1000, unset="not entered",
    ))
    # fmt: on

    @field_validator("type")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in LEVERS:
            raise ValueError(f"must be one of {', '.join(LEVERS)}")
        return name


class Target(Declared):
    level: Name = "All"
    """A level, "Senior" or "All", named as in the results table."""
    # fmt: off
    measure: str = declare(Param(
        "choice", "Target", "A share is to be at least the value, and each of the others at most.",
        "share", choices={name: measure.label for name, measure in MEASURES.items()},
    ))
    value: float = declare(Param(
        "number", "Value",
        "A share or pay gap as a fraction, comments heard per meeting, or times the comments that {second} hear.",
        ..., -100, 10_000,
    ))
    year: int = declare(Param(
        "whole", "By", "The year in which the target is to hold, counted from today.", ..., 1, LAST_TARGET_YEAR, 1,
    ))
    chance: float = declare(Param(
        "share", "How sure", "The share of simulated futures that must reach the target.", 0.75, 0.01, 1,
    ))
    at_once: bool = declare(Param(
        "switch", "Allow replacing people at once", "The paper's thought experiment, which no employer can follow.",
        False,
    ))
    leaver_cost: int | None = declare(Param(
        "whole", "Cost of replacing a leaver", "In your own currency.", None, 0, _MOST_MONEY, 1000,
        unset="not entered",
    ))
    # fmt: on
    levers: tuple[Allowance, ...] = ()
    """A lever that is not listed is allowed, up to a moderate ceiling."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if twice := repeated([allowance.type for allowance in self.levers]):
            raise ValueError(f"{twice} is listed twice")
        lowest, highest = MEASURES[self.measure].limits
        if self.value > highest:
            raise ValueError("the value is a fraction, so it may be at most 1")
        if self.value < lowest:
            raise ValueError("the value must not be negative")
        return self

    def allowance(self, lever: str) -> Allowance:
        return next((item for item in self.levers if item.type == lever), Allowance(type=lever))

    def allowing(self, lever: str, **changes: object) -> Self:
        others = [item for item in self.levers if item.type != lever]
        return self.replace(
            levers=sorted([*others, self.allowance(lever).replace(**changes)], key=lambda item: item.type)
        )

    def scope(self, institution: Institution) -> int:
        index = institution.scopes.index(self.level)
        return index if index < len(institution.levels) else index - len(institution.scopes)

    def misfit(self, institution: Institution) -> str | None:
        """Why this cannot be a target for the institution, if it cannot."""
        if self.level not in institution.scopes:
            return f'there is no level "{self.level}"'
        if self.measure == "pay_gap" and not institution.has_pay:
            return "a pay gap needs each level's pay"
        if self.measure == "pay_gap" and self.scope(institution) != AT_ALL:
            return 'a pay gap is for the whole institution, so its level is "All"'
        return None
