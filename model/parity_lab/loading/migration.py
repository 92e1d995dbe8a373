"""Reading study files of format version 1."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from parity_lab.fitting.steady import solve
from parity_lab.loading.presets import PRESETS, paper_team, preset_of
from parity_lab.study.institution import MOST_PEOPLE, Institution
from parity_lab.study.origins import Origin
from parity_lab.study.params import Declared, Param, declare


class OldLevel(Declared):
    model_config = ConfigDict(extra="allow")

    women: int = declare(Param("whole", "Women", "", ..., 0, MOST_PEOPLE))
    men: int = declare(Param("whole", "Men", "", ..., 0, MOST_PEOPLE))


class _OldInstitution(BaseModel):
    levels: tuple[OldLevel, ...]


class OldStudy(BaseModel):
    baseline: _OldInstitution


def from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had `women` and `men` where version 2 has `people`."""
    baseline = data.get("baseline")
    if isinstance(baseline, dict) and "levels" in baseline and "preset" not in baseline:
        old = OldStudy.model_validate(data).baseline.levels
        levels = [{**(level.model_extra or {}), "people": [level.women, level.men]} for level in old]
        data = {**data, "baseline": {**baseline, "levels": levels}}
    return {**data, "version": 2}


def with_origins(saved: Institution) -> Institution:
    """Version 1 wrote fitted rates as if they were given. They are known by being what the fit gives."""
    if preset := preset_of(saved):
        known = paper_team(saved.levels[0].people[0]) if preset == "paper" else PRESETS[preset].institution
        if [level.promotion_bias for level in known.levels] == [level.promotion_bias for level in saved.levels]:
            return saved.replace(levels=known.levels)
    ladder, count = saved.ladder, len(saved.levels)
    same = [solve(ladder, [i == j for j in range(count)], [0.0] * count)[i] == ladder[i] for i in range(count)]
    # A bias of 0 is as likely to have been typed, unless everything else fits too.
    fitted = [i for i in range(1, count) if same[i] and (ladder[i].promotion_bias or all(same))]
    levels, steady = list(saved.levels), Origin(how="steady")
    for i in fitted:
        levels[i] = levels[i].rated(steady, promotion_bias=ladder[i].promotion_bias)
    if fitted and same[0]:
        levels[0] = levels[0].rated(steady, hire_share=ladder[0].hire_share)
    return saved.replace(levels=levels)
