"""An institution: a ladder of named levels."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from parity_lab.study.ladder import BIAS_RANGE, Ladder, Rung, fit
from parity_lab.study.params import Declared, Name, Param, declare, repeated

MAX_LEVELS = 15
SENIOR, ALL = "Senior", "All"
_FACTORS = (0.5, 1.5)  # each level has its own values, so their plausible ranges are multiples


class Level(Declared):
    name: Name
    # fmt: off
    women: int = declare(Param("whole", "Women", "Women at this level today.", ..., 0, 10**7, 1, "people"))
    men: int = declare(Param("whole", "Men", "Men at this level today.", ..., 0, 10**7, 1, "people"))
    exit_rate: float = declare(Param(
        "share", "Exit rate", "The share of this level who leave the institution each year.",
        0.12, unit="a year", plausible=_FACTORS, evidence="assumed",
    ))
    promotion_bias: float | None = declare(Param(
        "share", "Promotion bias",
        "The share of the promotions into this level that are due to women and go to men. "
        "Negative values favour women.",
        None, *BIAS_RANGE, unset="fitted", plausible=_FACTORS,
        source="The Mathematics of Gender Bias (2017)", evidence="assumed",
    ))
    outside_hires: float = declare(Param(
        "share", "Outside hires",
        "The share of this level's vacancies filled from outside. At entry level, all are.",
        0.0, unit="of vacancies", plausible=_FACTORS, evidence="assumed",
    ))
    hire_share: float | None = declare(Param(
        "share", "Women among hires",
        "The share of women among this level's outside hires. At entry level it is fitted when "
        "promotion bias is.",
        None, unset="today's share", evidence="assumed",
    ))
    # fmt: on

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.women + self.men:
            raise ValueError("women and men are both 0, and a level needs at least one person")
        return self

    @property
    def rung(self) -> Rung:
        hire_share = self.women / (self.women + self.men) if self.hire_share is None else self.hire_share
        return Rung(self.women, self.men, self.exit_rate, self.promotion_bias or 0.0, self.outside_hires, hire_share)


class Institution(Declared):
    """Validation fits whatever was left out, so every level of an Institution is spelled out in full."""

    name: Name = "Our institution"
    levels: tuple[Level, ...] = Field(min_length=1, max_length=MAX_LEVELS)

    @field_validator("levels")
    @classmethod
    def _complete(cls, levels: tuple[Level, ...]) -> tuple[Level, ...]:
        if twice := repeated([level.name for level in levels]):
            raise ValueError(f'two levels are named "{twice}", and each needs its own name')
        unknown = [level.promotion_bias is None for level in levels]
        unknown[0] = any(unknown[1:]) and levels[0].hire_share is None
        ladder = fit(tuple(level.rung for level in levels), unknown)
        return tuple(
            level.model_copy(update={"promotion_bias": rung.promotion_bias, "hire_share": rung.hire_share})
            for level, rung in zip(levels, ladder, strict=True)
        )

    @property
    def ladder(self) -> Ladder:
        return tuple(level.rung for level in self.levels)

    @property
    def level_names(self) -> list[str]:
        return [level.name for level in self.levels]

    @property
    def places(self) -> list[str]:
        """The names that results use: each level, then Senior, then All."""
        names = self.level_names
        for i, name in enumerate(names):
            if name in (SENIOR, ALL):
                while name in names:
                    name += " (level)"
                names[i] = name
        return [*names, SENIOR, ALL]

    def refitted(self) -> "Institution":
        """The same headcounts and turnover, with the bias that would keep today's picture unchanged."""
        return self.but(levels=[level.but(promotion_bias=None, hire_share=None) for level in self.levels])

    @property
    def is_fitted(self) -> bool:
        return len(self.levels) > 1 and self == self.refitted()


def first_senior(levels: int) -> int:
    """The index of the lowest level in the upper half."""
    return levels // 2
