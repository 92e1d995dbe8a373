"""Reading study files of format versions 1 to 3, so that they give the results that they always gave.

Nothing outside this module knows that there were older formats.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from parity_lab.baselines.courses import (
    are_steady,
    drawn_rates,
    holding_today,
    on_its_course,
    solved_course,
    usual_drift,
    with_course_named,
    with_rate,
    without_solved_rates,
)
from parity_lab.baselines.presets import PRESETS, organisation_of, paper_team, with_preset_spelled_out
from parity_lab.study import ASSUMED, FIRST, Institution, Origin, PlanBasis, Record, Study

_OLD_DRIFT = 0.08
_FIXED_TURNOVER = {"exit_rate": 0.12, "outside_hires": 0.0}
_ALTERATIONS = {
    "merged": "small levels are merged",
    "rounded": "a headcount of 2 stands for any from 1 to 4",
    "withheld": "other small counts are left out, and rates rest on rounded ones",
    "plan": "the adopted plan is left out",
}


def in_current_format(data: Any) -> Any:
    """Return a study's data in the current format, with all that an older one left to its defaults spelled out."""
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, bool) or version not in (1, 2, 3):
        return data
    data = dict(data)
    has_no_course = data.pop("first_version", version) in (1, 2)  # version 3 kept this for a study that began earlier
    if version == 1:
        data = _changed(data, "baseline.levels", _with_people)
    data = _with_old_defaults(data)
    plan = data.pop("plan", None)

    def as_it_was(preset: Institution) -> Institution:
        fixed = _with_fixed_turnover(preset)
        return _without_course(fixed) if has_no_course and not organisation_of(preset) else fixed

    study = Study.model_validate(with_preset_spelled_out(data, as_it_was))
    baseline = study.baseline
    is_unchanged = baseline.course_constants is None and baseline.course in (None, solved_course(baseline) or "steady")
    fitted = holding_today(baseline) if has_no_course and is_unchanged else on_its_course(baseline)
    if version == 1 and "model_version" in data:
        fitted = _with_origins(fitted)
    if "drift" not in study.assumptions.model_fields_set:
        study = study.assuming(drift=_OLD_DRIFT if usual_drift(fitted) else 0.0)
    study = study.replace(baseline=fitted.replace(course=fitted.course or baseline.course))
    return dict(study, plan=_whole_plan(plan, study) if isinstance(plan, dict) else plan)


def _whole_plan(plan: Record, study: Study) -> Record:
    """Return a plan with what version 2 did not keep: the study as its basis, and the totals that it does tell."""
    plan = dict(plan)
    with suppress(LookupError, TypeError):  # validation says what is wrong
        plan["basis"] = plan.get("basis") or PlanBasis.of(study.baseline, study.assumptions, plan.get("year"))
        for case in ("course", "no_change"):
            known = {flow: [(sum(years), None) for years in plan[case][flow]] for flow in ("hires", "promotions")}
            known["leavers"] = [(0, None)] * len(known["hires"])
            plan[case] = plan[case] | {"totals": plan[case].get("totals") or known}
    return plan


def _with_old_defaults(data: Record) -> Record:
    """Return data of version 2 or 3 in version 4, whose horizon and levers count from today, and whose policy hires."""

    def spelled_out(lever: Record) -> Record:
        route = {"route": "at_once"} if lever.get("type") == "equality_policy" else {}
        return {"start_year": 1} | route | lever

    data = _changed(data, "scenarios.interventions", spelled_out)
    data = _changed({"assumptions": {}} | data, "assumptions", lambda assumptions: {"years": 20} | assumptions)
    data = _changed(data, "baseline.levels", _with_old_turnover)
    data = _changed(data, "baseline", _with_pay_marked)
    return _changed(data, "baseline", _with_caveat) | {"version": 4, "basis_column": False}


def _with_pay_marked(baseline: Record) -> Record:
    """Return the baseline with every level's pay marked as estimated, if it says that some was pooled but not where."""
    with suppress(LookupError, TypeError, AttributeError):
        if "pay" in baseline["altered"] and not any(level.get("pay_estimated") for level in baseline["levels"]):
            return _changed(baseline, "levels", lambda level: level | {"pay_estimated": bool(level.get("pay"))})
    return baseline


def _with_caveat(baseline: Record) -> Record:
    """Return the baseline with the alterations that version 2 made for sharing told in its caveat."""
    altered = baseline.get("altered", [])
    done = [words for kind, words in _ALTERATIONS.items() if isinstance(altered, list) and kind in altered]
    if not done:
        return baseline
    caveat = (
        f"These figures were altered so that nobody can be picked out: {'; '.join(done)}. "
        "Results differ from those on the exact figures."
    )
    return baseline | {"altered": [kind for kind in altered if kind not in list(_ALTERATIONS)], "caveat": caveat}


def _without_course(preset: Institution) -> Institution:
    return holding_today(without_solved_rates(preset).replace(course_constants=None))


def _with_people(level: Record) -> Record:
    """Return a level of version 1 with `people` in place of its `women` and `men`."""
    rest = dict(level)
    people = [rest.pop("women", None), rest.pop("men", None)]
    return rest | {"people": people}


def _changed(record: Record, path: str, change: Callable[[Record], Record]) -> Record:
    """Return the data with the object at a dotted path changed. A list on the way stands for each of its items.

    Data of any other shape is left as it is, for validation to refuse.
    """
    if not path:
        return change(record)
    field, _, rest = path.partition(".")
    value = record.get(field)
    if isinstance(value, list | tuple):
        return record | {field: [_changed(item, rest, change) if isinstance(item, dict) else item for item in value]}
    return record | {field: _changed(value, rest, change)} if isinstance(value, dict) else record


def _with_old_turnover(level: Record) -> Record:
    assumed = {rate: {"how": "assumed"} for rate in _FIXED_TURNOVER if rate not in level}
    return _FIXED_TURNOVER | _changed({"origins": {}} | level, "origins", lambda origins: origins | assumed)


def _with_fixed_turnover(preset: Institution) -> Institution:
    """Return a preset as version 3 had it: no run draws its turnover, and a real organisation has the post's."""
    if organisation_of(preset):
        return with_rate(preset, ASSUMED, **_FIXED_TURNOVER)
    levels = list(preset.levels)
    for i, rate in drawn_rates(preset):
        levels[i] = levels[i].rated(ASSUMED, **{rate: getattr(levels[i], rate)})
    return preset.replace(levels=levels)


def _with_origins(saved: Institution) -> Institution:
    """Return a baseline that version 1 saved, with its fitted rates marked. Those are the ones that a fit gives."""
    presets = [preset.institution for preset in PRESETS.values()]
    if (women := saved.levels[0].people[FIRST]) <= 100:
        presets.append(paper_team(women))
    for known in (_without_course(_with_fixed_turnover(preset)) for preset in presets if preset.name == saved.name):
        if _without_origins(known) == _without_origins(saved):
            return with_course_named(saved.replace(levels=known.levels))
    ladder, count = saved.ladder, len(saved.levels)
    same = are_steady(ladder)
    # A bias of 0 is as likely to have been typed, unless everything else fits too.
    fitted = [i for i in range(1, count) if same[i] and (ladder[i].promotion_bias or all(same))]
    levels, steady = list(saved.levels), Origin(how="steady")
    for i in fitted:
        levels[i] = levels[i].rated(steady, promotion_bias=ladder[i].promotion_bias)
    if fitted and same[0]:
        levels[0] = levels[0].rated(steady, hire_share=ladder[0].hire_share)
    return with_course_named(saved.replace(levels=levels))


def _without_origins(institution: Institution) -> list[Record]:
    return [level.model_dump(exclude={"origins"}) for level in institution.levels]
