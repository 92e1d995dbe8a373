"""The assumptions and scenarios that an institution starts with."""

from parity_lab.baselines.courses import usual_drift
from parity_lab.baselines.presets import DEFAULT_PRESET, PRESETS, is_real, preset_of
from parity_lab.study import (
    FORMAT_VERSION,
    Assumptions,
    EqualityPolicy,
    ExtraObjection,
    Institution,
    PromotionCorrection,
    Record,
    Study,
    default_scenario,
    this_year,
)


def usual_assumptions(study: Study) -> Assumptions:
    """Return the assumptions that the study's institution opens with. The horizon counts from today."""
    baseline, years = study.baseline, Assumptions().years
    if baseline.fitted_to_history or preset_of(baseline) == "paper":
        years = 10
    if baseline.returns:
        years = 5
    return Assumptions(years=study.age + years, drift=usual_drift(baseline))


def bare_study(baseline: Institution, made_in: int | None = None) -> Study:
    """Return a study of this institution with its usual assumptions and no scenarios, by default made this year."""
    study = Study(version=FORMAT_VERSION, made_in=made_in or this_year(), baseline=baseline)
    return study.replace(assumptions=usual_assumptions(study))


def opening_study(baseline: Institution = PRESETS[DEFAULT_PRESET].institution, made_in: int | None = None) -> Study:
    """Return the comparison that an institution opens with. Nobody measured a real one's meetings, so it has none."""
    study = bare_study(baseline, made_in)
    hire, speak, promote = (study.new_lever(kind) for kind in (EqualityPolicy, ExtraObjection, PromotionCorrection))
    mixes = (
        [[hire], [promote], [hire, promote]] if is_real(baseline) else [[hire], [hire, speak], [hire, speak, promote]]
    )
    possible = (levers for levers in mixes if baseline.has_several_levels or promote not in levers)
    return study.replace(scenarios=[default_scenario(levers, baseline.groups) for levers in possible])


def dated(institution: Institution) -> Institution:
    """Return the institution dated this year, if it has no year. The paper's team stays undated."""
    if institution.year is not None or preset_of(institution) == "paper":
        return institution
    return institution.replace(year=this_year())


def has_opening_scenarios(study: Study) -> bool:
    return study.scenarios == opening_study(study.baseline, study.made_in).scenarios


def changed_assumptions(study: Study) -> Record:
    return study.assumptions.departures(usual_assumptions(study))
