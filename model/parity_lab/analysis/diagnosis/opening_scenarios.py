"""The scenarios that a study gets when its institution is replaced by another one."""

from parity_lab.analysis.diagnosis.suggested_scenarios import suggested_scenarios
from parity_lab.editing.edits import Edit, dated, with_baseline
from parity_lab.loading.defaults import has_opening_scenarios, opening_study
from parity_lab.loading.presets import preset_of
from parity_lab.study.institution import Institution
from parity_lab.study.study import Study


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
