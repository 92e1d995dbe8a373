"""Scenarios that answer the diagnosis: a lever for each loss that it found."""

from parity_lab.baselines.presets import preset_of
from parity_lab.diagnosis.leaks import FlowTest, flow_tests, leaks
from parity_lab.diagnosis.verdict import largest_drop
from parity_lab.editing.edits import Edit, delayed, with_baseline
from parity_lab.loading.defaults import dated, has_opening_scenarios, opening_study
from parity_lab.study import (
    MAX_LEVERS,
    EqualityPolicy,
    Institution,
    Lever,
    OpenRecruitment,
    PromotionCorrection,
    Retention,
    Scenario,
    Study,
    default_scenario,
)


def suggested_scenarios(study: Study) -> tuple[Scenario, ...]:
    """Return a scenario for each kind of loss found, and one with all. With no loss, three for the steepest drop."""
    institution = study.baseline
    if institution.returns:  # which show no loss, and whose quarters are no steps of a career
        return ()
    by_kind: dict[str, list[Lever]] = {}
    for step in leaks(flow_tests(institution))[:MAX_LEVERS]:
        by_kind.setdefault(step.kind, []).append(_lever(step, institution))
    mixes = list(by_kind.values()) or _at_steepest_drop(institution)
    if len(mixes) > 1:
        mixes.append([lever for levers in mixes for lever in levers])
    return tuple(delayed(default_scenario(levers, institution.groups), study.first_year - 1) for levers in mixes)


def suggested_level(institution: Institution) -> int | None:
    """Return the scope in which the largest loss shows or, with none, the steepest drop."""
    if found := leaks(flow_tests(institution)):
        return found[0].scope
    return drop.into if (drop := largest_drop(institution)) else None


def _lever(step: FlowTest, institution: Institution) -> Lever:
    levels = tuple(institution.level_names[i] for i in step.levels)
    if step.kind == "hires":
        return EqualityPolicy(route="hiring", share=round(step.even, 2), levels=levels)
    if step.kind == "promotions":
        return PromotionCorrection(against_only=True, levels=levels)
    retention = Retention(levels=levels)
    return retention.sized(round(retention.levelling_cut(institution), 2) or retention.cut)


def _at_steepest_drop(institution: Institution) -> list[list[Lever]]:
    if (drop := largest_drop(institution)) is None:
        return []
    levels = (drop.above.name,)
    hiring: list[Lever] = [EqualityPolicy(route="hiring", share=round(drop.below.share, 2), levels=levels)]
    return [
        [PromotionCorrection(against_only=True, levels=levels)],
        hiring if drop.above.outside_hires else [*hiring, OpenRecruitment(levels=levels)],
        [Retention(levels=levels)],
    ]


def with_aimed_scenarios(study: Study) -> Edit:
    """Return the study with the suggested scenarios in place of its own."""
    replaced = "These scenarios are aimed at the diagnosis. Undo brings back the ones that you had."
    return Edit(study.replace(scenarios=suggested_scenarios(study)), [replaced])


def with_institution(study: Study, institution: Institution) -> Edit:
    """Return the study on another institution.

    Scenarios that the user made or changed move with it. Untouched ones give way to the new institution's own: those
    that answer its diagnosis or, for an example or where the diagnosis finds nothing, the usual ones.
    """
    new = dated(institution)
    if not has_opening_scenarios(study) and study.scenarios != suggested_scenarios(study):
        return with_baseline(study, new)
    moved, side_effects = with_baseline(study.replace(scenarios=()), new)
    aimed = () if preset_of(new) else suggested_scenarios(moved)
    if aimed:
        side_effects = ["Compare now has scenarios that are aimed at this diagnosis.", *side_effects]
    return Edit(moved.replace(scenarios=aimed or opening_study(new, study.made_in).scenarios), side_effects)
