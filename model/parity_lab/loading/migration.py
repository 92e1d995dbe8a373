"""Reading study files of format versions 1 to 3, so that they give the results that they always gave."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict

from parity_lab.fitting.courses import drawn_rates, solved_course, with_course_named, without_solved_rates
from parity_lab.fitting.history import with_rate
from parity_lab.fitting.steady import complete, solve
from parity_lab.loading.presets import FIXED_TURNOVER, PRESETS, organisation_of, paper_team
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import MOST_PEOPLE, Institution
from parity_lab.study.levers.base import LAST_YEAR
from parity_lab.study.origins import Origin
from parity_lab.study.params import Declared, Param, declare
from parity_lab.study.plan_basis import PlanBasis
from parity_lab.study.study import Study

OLD_DRIFT = 0.08
_OLD_LEVER = {"start_year": 1}
_OLD_POLICY = {"start_year": 1, "route": "at_once"}


class OldLevel(Declared):
    model_config = ConfigDict(extra="allow")

    women: int = declare(Param("whole", "Women", "", ..., 0, MOST_PEOPLE))
    men: int = declare(Param("whole", "Men", "", ..., 0, MOST_PEOPLE))


class _OldInstitution(BaseModel):
    levels: tuple[OldLevel, ...]


class OldStudy(BaseModel):
    baseline: _OldInstitution


class OldLever(Declared):
    model_config = ConfigDict(extra="allow")
    start_year: int = declare(Param("whole", "First year", "", 1, 1, LAST_YEAR))


class _OldScenario(BaseModel):
    interventions: tuple[OldLever, ...] = ()


class OldScenarios(BaseModel):
    scenarios: tuple[_OldScenario, ...] = ()


def in_current_format(data: Any) -> Any:
    """Return a study's data in the current format, with the defaults of the one that it began in spelled out."""
    if not isinstance(data, dict) or isinstance(data.get("version"), bool):
        return data
    for version, upgrade in enumerate((from_version_1, from_version_2, from_version_3), 1):
        if data.get("version") == version:
            data = upgrade(data)
    if data.get("first_version") in (2, 3):
        data = _changed(data, "baseline", lambda baseline: _changed(baseline, "levels", _with_old_turnover))
    return data


def from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Return the data in version 2, which has `people` where version 1 had `women` and `men`."""
    baseline = data.get("baseline")
    if isinstance(baseline, dict) and "levels" in baseline and "preset" not in baseline:
        old = OldStudy.model_validate(data).baseline.levels
        levels = [{**(level.model_extra or {}), "people": [level.women, level.men]} for level in old]
        data = {**data, "baseline": {**baseline, "levels": levels}}
    return {**data, "version": 2}


def from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Return the data in version 3, which adds the baseline's course."""
    return {**data, "version": 3, "first_version": 2}


def from_version_3(data: dict[str, Any]) -> dict[str, Any]:
    """Return the data in version 4, whose horizon and levers count from today, and whose equality policy hires."""

    def spelled_out(lever: dict[str, Any]) -> dict[str, Any]:
        return (_OLD_POLICY if lever.get("type") == "equality_policy" else _OLD_LEVER) | lever

    OldScenarios.model_validate(data, from_attributes=True)
    data = _changed(data, "scenarios", lambda scenario: _changed(scenario, "interventions", spelled_out))
    data = _changed({"assumptions": {}} | data, "assumptions", lambda assumptions: {"years": 20} | assumptions)
    return {"first_version": 3} | data | {"version": 4}


def _changed(record: dict[str, Any], field: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    """Return the record with a field's object, or each in its list, changed. Validation refuses whatever else it is."""
    value = record.get(field)
    if isinstance(value, list | tuple):
        return record | {field: [change(item) if isinstance(item, dict) else item for item in value]}
    return record | {field: change(value)} if isinstance(value, dict) else record


def _with_old_turnover(level: dict[str, Any]) -> dict[str, Any]:
    assumed = {rate: {"how": "assumed"} for rate in FIXED_TURNOVER if rate not in level}
    return FIXED_TURNOVER | _changed({"origins": {}} | level, "origins", lambda origins: origins | assumed)


def with_fixed_turnover(preset: Institution) -> Institution:
    """Return a preset as version 3 had it: no run draws its turnover, and a real organisation has the post's."""
    if organisation_of(preset):
        return with_rate(preset, Origin(how="assumed"), **FIXED_TURNOVER)
    levels = list(preset.levels)
    for i, rate in drawn_rates(preset):
        levels[i] = levels[i].rated(Origin(how="assumed"), **{rate: getattr(levels[i], rate)})
    return preset.replace(levels=levels)


def with_plan_basis(study: Study) -> Study:
    """Return the study with a basis for a plan that has none. Version 2 kept none, so it is the study as saved."""
    if not study.plan or study.plan.basis:
        return study
    basis = PlanBasis.of(study.baseline, study.assumptions, study.plan.year)
    return study.replace(plan=study.plan.replace(basis=basis))


def keeps_old_fit(baseline: Institution) -> bool:
    """Tell whether a baseline of an older study is still as that version had it, with no other course asked for."""
    return baseline.course_constants is None and baseline.course in (None, solved_course(baseline) or "steady")


def with_old_fit(baseline: Institution) -> Institution:
    """Return the baseline as versions 1 and 2 fitted it: what is left out holds today's picture, in every run alike."""
    return with_course_named(complete(baseline.replace(course=None)))


def old_preset(preset: Institution) -> Institution:
    """Return a preset as versions 1 and 2 had it."""
    return with_old_fit(without_solved_rates(preset).replace(course_constants=None))


def with_origins(saved: Institution) -> Institution:
    """Return a baseline that version 1 saved, with its fitted rates marked. Those are the ones that a fit gives."""
    presets = [preset.institution for preset in PRESETS.values()]
    if (women := saved.levels[0].people[FIRST]) <= 100:
        presets.append(paper_team(women))
    for known in (old_preset(with_fixed_turnover(preset)) for preset in presets if preset.name == saved.name):
        if _without_origins(known) == _without_origins(saved):
            return with_course_named(saved.replace(levels=known.levels))
    ladder, count = saved.ladder, len(saved.levels)
    same = [solve(ladder, [i == j for j in range(count)], [0.0] * count)[i] == ladder[i] for i in range(count)]
    # A bias of 0 is as likely to have been typed, unless everything else fits too.
    fitted = [i for i in range(1, count) if same[i] and (ladder[i].promotion_bias or all(same))]
    levels, steady = list(saved.levels), Origin(how="steady")
    for i in fitted:
        levels[i] = levels[i].rated(steady, promotion_bias=ladder[i].promotion_bias)
    if fitted and same[0]:
        levels[0] = levels[0].rated(steady, hire_share=ladder[0].hire_share)
    return with_course_named(saved.replace(levels=levels))


def _without_origins(institution: Institution) -> list[dict[str, Any]]:
    return [level.model_dump(exclude={"origins"}) for level in institution.levels]
