"""What an intervention changes, in words, and why it sometimes cannot."""

from collections.abc import Iterator

from parity_lab.analysis.outcomes import listing
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import drifting, expected_flows, promoted_per_100_men
from parity_lab.study.levers import (
    EqualityPolicy,
    ExtraObjection,
    Intervention,
    NoObjection,
    PromotionCorrection,
)
from parity_lab.study.study import Scenario, Study

LEGAL_NOTE = "Quotas are unlawful in some jurisdictions, and this is not legal advice."


def _exact(share: float) -> str:
    return f"{round(share * 100, 1):g}%"


def describe(item: Intervention) -> str:
    match item:
        case EqualityPolicy(route="hiring"):
            words = f"Hire {_exact(item.share)} women"
        case EqualityPolicy():
            words = f"Set every level to {_exact(item.share)} women at once"
        case ExtraObjection() if item.targets == item.allies:
            words = f"{_exact(item.targets)} more targets and allies object"
        case ExtraObjection():
            words = f"{_exact(item.targets)} more targets and {_exact(item.allies)} more allies object"
        case PromotionCorrection():
            into = "" if item.levels == "all" else f" into {listing(item.levels)}"
            words = f"Remove {_exact(item.removed)} of promotion bias{into}"
        case NoObjection():
            words = "Nobody objects"
    return words if item.start_year == 1 and item.end_year is None else f"{words}, {timing(item)}"


def timing(item: Intervention) -> str:
    if item.end_year is None:
        return f"from year {item.start_year}"
    if item.end_year == item.start_year:
        return f"in year {item.start_year}"
    return f"years {item.start_year}–{item.end_year}"


def caveats(study: Study, scenario: Scenario) -> Iterator[str]:
    """Why a lever does nothing here, or less than a reader would expect."""
    for item in scenario.interventions:
        if item.start_year > study.assumptions.years:
            yield f"{item.title} starts in year {item.start_year}, after the last year shown, so it never acts."
        elif isinstance(item, EqualityPolicy):
            yield from _policy_caveats(study, item)
        elif isinstance(item, ExtraObjection):
            yield from _objection_caveats(study, scenario, item)
        elif isinstance(item, PromotionCorrection):
            yield from _correction_caveats(study, item)


def _policy_caveats(study: Study, item: EqualityPolicy) -> Iterator[str]:
    if item.route != "hiring" or study.assumptions.exit_threshold is not None:
        return
    ladder = study.baseline.ladder
    flows = expected_flows(ladder)
    hiring = [rung for rung, flow in zip(ladder, flows, strict=True) if flow.vacancies - flow.promoted > 1e-9]
    if not hiring:
        yield "Nobody leaves this institution, so there is nobody to hire and a hiring policy cannot act."
    elif all(rung.hire_share == item.share for rung in hiring):
        yield f"Hires are already {_exact(item.share)} women, so the policy changes nothing."


def _objection_caveats(study: Study, scenario: Scenario, item: ExtraObjection) -> Iterator[str]:
    given = study.assumptions
    silences = [other for other in scenario.interventions if isinstance(other, NoObjection)]
    if any(item.active(y) and s.active(y) for s in silences for y in range(1, given.years + 1)):
        yield "While nobody objects, more objection has no effect."
    if not item.targets and not item.allies:
        yield "More objection is set to 0%, so it changes nothing."
    if item.targets and given.step_target == given.step_silence:
        effect = "costs, not comments" if given.exit_threshold is None else "only costs, and through them who leaves"
        yield f"Under these rules a target's objection teaches nobody: more of it changes {effect}."
    for role, extra, tenths in (
        ("targets", item.targets, given.target_tenths),
        ("allies", item.allies, given.ally_tenths),
    ):
        if extra > (silent := tenths.count(0) / 10):
            yield f"Only {_exact(silent)} of people are silent as {role}, so no more than that can join in."


def _correction_caveats(study: Study, item: PromotionCorrection) -> Iterator[str]:
    baseline = study.baseline
    chosen = [i for i, name in enumerate(baseline.level_names) if i and (item.levels == "all" or name in item.levels)]
    flows = expected_flows(baseline.ladder)
    more_exits = study.assumptions.exit_threshold is not None
    biases = [baseline.ladder[i].promotion_bias for i in chosen if flows[i].promoted or more_exits]
    if len(baseline.levels) == 1:
        yield "With one level nobody is promoted, so promotion correction cannot act."
    elif not biases:
        yield "Nobody is promoted into these levels, so promotion correction cannot act."
    elif not any(biases):
        yield "There is no promotion bias here to correct."
    elif not item.removed:
        yield "Promotion correction is set to 0%, so it changes nothing."
    elif min(biases) < 0:
        yield "Some promotions here favour women, and the correction removes that too."


def promotion_rates(institution: Institution, item: PromotionCorrection | None = None) -> str | None:
    """Women promoted per 100 men, as one number or the range over the levels, after `item` if given."""
    rates = []
    for below, level in zip(institution.ladder, institution.levels[1:], strict=False):
        removed = item.removed if item and (item.levels == "all" or level.name in item.levels) else 0
        if (rate := promoted_per_100_men(level.rung.promotion_bias * (1 - removed), below.share)) is not None:
            rates.append(round(rate))
    return "–".join(dict.fromkeys([str(min(rates)), str(max(rates))])) if rates else None


def baseline_notes(institution: Institution) -> list[str]:
    """What a reader should know about a fitted promotion bias."""
    if not institution.is_fitted:
        return []
    notes = [
        "The promotion gap is fitted: it is the gap that would keep today's picture unchanged. One snapshot is "
        "no evidence of bias, since past hiring can explain it too."
    ]
    if adrift := [institution.levels[i].name for i in drifting(institution.ladder)]:
        notes.append(f"No gap within bounds holds {listing(adrift)} steady, so the baseline will drift there.")
    return notes
