"""A study: a baseline, the assumptions, and up to five scenarios."""

from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.levers import (
    EqualityPolicy,
    ExtraObjection,
    Intervention,
    PromotionCorrection,
    Schedule,
    schedule,
)
from parity_lab.study.params import Declared, Name, repeated
from parity_lab.study.presets import DEFAULT_PRESET, PRESETS, preset_of
from parity_lab.version import MODEL_VERSION

FORMAT_VERSION = 1
MAX_SCENARIOS = 5
BASELINE = "Baseline"


class Scenario(Declared):
    name: Name
    interventions: tuple[Annotated[Intervention, Field(discriminator="type")], ...] = Field(default=(), max_length=12)

    @model_validator(mode="after")
    def _no_overlap(self) -> Self:
        for one, other in combinations(self.interventions, 2):
            year = max(one.start_year, other.start_year)
            if one.type == other.type and one.active(year) and other.active(year):
                raise ValueError(f"two {one.type} interventions overlap in year {year}: give one an end_year")
        return self


class Study(Declared):
    version: int = Field(strict=True, ge=1, le=FORMAT_VERSION)
    model_version: Name = MODEL_VERSION
    """The version of the model that this study was saved with."""
    baseline: Institution
    assumptions: Assumptions = Assumptions()
    scenarios: tuple[Scenario, ...] = Field(default=(), max_length=MAX_SCENARIOS)

    @field_validator("baseline", mode="before")
    @classmethod
    def _spell_out_preset(cls, value: Any) -> Any:
        if not isinstance(value, dict) or "preset" not in value:
            return value
        if others := sorted(set(value) - {"preset"}):
            raise ValueError(f"give either preset, or name and levels; found preset with {others[0]}")
        if not isinstance(value["preset"], str) or value["preset"] not in PRESETS:
            raise ValueError(f"preset {value['preset']!r:.40} is unknown. Allowed: {', '.join(PRESETS)}")
        return PRESETS[value["preset"]].institution

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        if twice := repeated([scenario.name for scenario in self.cases]):
            raise ValueError(f'scenarios: the name "{twice}" is taken, and each needs its own')
        known = self.baseline.level_names
        for i, scenario in enumerate(self.scenarios):
            for j, item in enumerate(scenario.interventions):
                chosen = item.levels if isinstance(item, PromotionCorrection) else "all"
                if chosen != "all" and (unknown := [name for name in chosen if name not in known]):
                    raise ValueError(
                        f'scenarios[{i}].interventions[{j}].levels: there is no level "{unknown[0]}". '
                        f"Allowed: {', '.join(known)}"
                    )
        return self

    @property
    def cases(self) -> tuple[Scenario, ...]:
        """The baseline, as a scenario with no interventions, and then the scenarios."""
        return (Scenario(name=BASELINE), *self.scenarios)

    def schedule(self, levers: Sequence[Intervention], meetings: bool = True) -> Schedule:
        """What is in force in each year. Without `meetings`, only what bears on careers."""
        plan = schedule(levers, self.baseline.level_names, self.assumptions.years)
        return plan if meetings else tuple(y._replace(extra_targets=0, extra_allies=0, silence=False) for y in plan)

    def assuming(self, **changes: Any) -> Self:
        return self.but(assumptions={**dict(self.assumptions), **changes})

    def under(self, rules: str) -> Self:
        return self.but(assumptions=self.assumptions.under(rules))


def opening_study(baseline: Institution = PRESETS[DEFAULT_PRESET].institution) -> Study:
    """The comparison that an institution opens with."""
    paper = preset_of(baseline) == "paper"
    policy, objection = EqualityPolicy(route="at_once" if paper else "hiring"), ExtraObjection()
    scenarios = [
        Scenario(name="Equality policy", interventions=(policy,)),
        Scenario(name="Policy + objection", interventions=(policy, objection)),
    ]
    if not paper:
        scenarios.append(Scenario(name="All three", interventions=(policy, objection, PromotionCorrection())))
    return Study(
        version=FORMAT_VERSION,
        baseline=baseline,
        assumptions=Assumptions(years=10) if paper else Assumptions(),
        scenarios=tuple(scenarios),
    )


def changed_assumptions(study: Study) -> dict[str, Any]:
    return study.assumptions.departures(opening_study(study.baseline).assumptions)
