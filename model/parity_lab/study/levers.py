"""The four interventions, and what they add up to in a given year."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from parity_lab.study.params import PAPER, Declared, Name, Param, declare


class _Timed(Declared):
    title: ClassVar[str]

    start_year: int = declare(Param("whole", "First year", "The first year in which it acts.", 1, 1, 200, 1, "year"))
    end_year: int | None = declare(
        Param("whole", "Last year", "The last year in which it acts.", None, 1, 200, 1, "year", unset="no end")
    )

    @model_validator(mode="after")
    def _ends_after_start(self) -> Self:
        if self.end_year is not None and self.end_year < self.start_year:
            raise ValueError(f"end_year ({self.end_year}) must not be before start_year ({self.start_year})")
        return self

    def active(self, year: int) -> bool:
        return self.start_year <= year and (self.end_year is None or year <= self.end_year)


class EqualityPolicy(_Timed):
    title = "Equality policy"

    type: Literal["equality_policy"] = "equality_policy"
    # fmt: off
    share: float = declare(Param(
        "share", "Share of women", "The share of women among everyone hired from outside.",
        0.5, source=PAPER,
    ))
    route: str = declare(Param(
        "choice", "Route",
        "By hiring changes only who is hired. At once also replaces people so that every level has this "
        "share in the first year: the paper's thought experiment.",
        "at_once", choices={"hiring": "By hiring", "at_once": "At once"}, source=PAPER,
    ))
    # fmt: on


class ExtraObjection(_Timed):
    title = "More objection"

    type: Literal["extra_objection"] = "extra_objection"
    # fmt: off
    targets: float = declare(Param(
        "share", "More targets who object",
        "This share of people, who used to stay silent, now always object to comments about their own gender.",
        0.1, unit="of each gender", source=PAPER,
    ))
    allies: float = declare(Param(
        "share", "More allies who object",
        "This share of people, who used to stay silent, now always object when their own gender comments.",
        0.1, unit="of each gender", source=PAPER,
    ))
    # fmt: on


class PromotionCorrection(_Timed):
    title = "Promotion correction"

    type: Literal["promotion_correction"] = "promotion_correction"
    # fmt: off
    removed: float = declare(Param(
        "share", "Promotion bias removed", "At 100%, women and men are promoted at the same rate.", 1.0,
    ))
    levels: Literal["all"] | Annotated[tuple[Name, ...], Field(min_length=1, max_length=15)] = declare(Param(
        "levels", "Promotions into", "The levels whose incoming promotions are corrected.", "all",
    ))
    # fmt: on


class NoObjection(_Timed):
    title = "Nobody objects"

    type: Literal["no_objection"] = "no_objection"


Intervention = EqualityPolicy | ExtraObjection | PromotionCorrection | NoObjection
INTERVENTIONS: dict[str, type[Intervention]] = {
    kind.model_fields["type"].default: kind
    for kind in (EqualityPolicy, ExtraObjection, PromotionCorrection, NoObjection)
}


class Measures(NamedTuple):
    """Everything that is in force in one year. The engine sees only this, never the interventions."""

    hire_share: float | None = None
    reset_share: float | None = None
    extra_targets: float = 0.0
    extra_allies: float = 0.0
    silence: bool = False
    bias_removed: tuple[float, ...] = ()


Schedule = tuple[Measures, ...]


def schedule(interventions: Sequence[Intervention], level_names: Sequence[str], years: int) -> Schedule:
    """The measures of years 1 to `years`. Equal schedules give equal results, so they key the cache."""
    # Measures can differ from the year before only as an intervention starts, after its first year, or once it ends.
    changes = {1}.union(*((i.start_year, i.start_year + 1, (i.end_year or years) + 1) for i in interventions))
    plan: list[Measures] = []
    for year in range(1, years + 1):
        active = (item for item in interventions if item.active(year))
        plan.append(_measures(active, level_names, year) if year in changes else plan[-1])
    return tuple(plan)


def _measures(active: Iterable[Intervention], level_names: Sequence[str], year: int) -> Measures:
    now = Measures(bias_removed=(0.0,) * len(level_names))
    for item in active:
        match item:
            case EqualityPolicy():
                resets = item.route == "at_once" and year == item.start_year
                now = now._replace(hire_share=item.share, reset_share=item.share if resets else None)
            case ExtraObjection():
                now = now._replace(extra_targets=item.targets, extra_allies=item.allies)
            case PromotionCorrection():
                chosen = level_names if item.levels == "all" else item.levels
                now = now._replace(bias_removed=tuple(item.removed * (n in chosen) for n in level_names))
            case NoObjection():
                now = now._replace(silence=True)
    return now
