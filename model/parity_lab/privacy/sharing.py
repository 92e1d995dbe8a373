"""From a study to what may be shared of it."""

from parity_lab.fitting.pooled_pay import marked, with_safe_pay
from parity_lab.loading.presets import preset_of
from parity_lab.privacy.counts import without_small_counts
from parity_lab.privacy.following import Merger
from parity_lab.privacy.merging import safe_blocks
from parity_lab.study.study import Study


def shareable(study: Study, *, exact_counts: bool = False) -> Study:
    """The study without anybody's own pay and, unless `exact_counts`, without counts from 1 to 4.

    What is altered is recorded in the baseline's `altered`. A study with nothing to protect comes back equal. The
    counts are protected after the pay, so the two forms together tell no more about pay than the exact one.
    """
    if preset_of(study.baseline):
        return study
    study = _with_safe_pay(study)
    return study if exact_counts else _without_small_counts(study)


def _with_safe_pay(study: Study) -> Study:
    baseline, target, plan = with_safe_pay(study.baseline), study.target, study.plan
    if baseline.levels != study.baseline.levels and plan and plan.target.measure == "pay_gap":
        baseline, plan = marked(baseline, "plan"), None  # its milestones were simulated with the exact pay
    return study.replace(baseline=baseline, target=None if target and target.misfit(baseline) else target, plan=plan)


def _without_small_counts(study: Study) -> Study:
    own, blocks = study.baseline, safe_blocks(study.baseline)
    shared = without_small_counts(own, blocks)
    merger = Merger(own, shared, blocks)
    # A plan's first year is close to today's headcounts, so it cannot go with masked ones.
    newly_masked = "rounded" in shared.altered and shared != own
    plan = merger.plan(study.plan) if study.plan and not newly_masked else None
    if study.plan and not plan:
        shared = marked(shared, "plan")
    return study.replace(
        baseline=shared,
        scenarios=[case.replace(interventions=merger.levers(case.interventions)) for case in study.scenarios],
        target=study.target and merger.target(study.target),
        plan=plan,
    )
