"""The sentence that leads each of Compare's charts. It gives the largest gain, and then names the worst harm."""

import math
from collections.abc import Sequence

from parity_lab.baselines.descriptions import without_levers
from parity_lab.compare.outcomes import ONE_RUN, Outcome, Standouts, standouts
from parity_lab.editing.edits import plan_scenario
from parity_lab.engine.metrics import BIAS, COST, LEAVING_RATE, PAY_GAP, RECEIVED, SHARE
from parity_lab.engine.runs import Runs
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import AT_ALL, posts, where
from parity_lab.study.study import Study
from parity_lab.study.words import percent

NO_FIGURE = "In this simulation there is no such figure, because a group has nobody there."


def lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    """Return the sentence on careers: about the adopted plan if that gains, or else the scenario that gains most."""
    share, institution = Outcome(SHARE, scope), study.baseline
    who, what, when = institution.groups.people(), posts(institution, scope), _last_year(study)
    found = standouts(share, results)
    if found.gains:
        planned = study.plan and plan_scenario(study.plan, study)
        case = next((case for case in found.gains if study.cases[case].name == planned), found.gains[0])
        opening = (
            f"{_named(study, case)} takes {who} to {found.shown(case)} of {what} by {when}, "
            f"against {found.shown(0)} {without_levers(institution)}."
        )
    else:
        course = f" {without_levers(institution)}" if institution.course or found.harms else ""
        today = f"{share.show(share.mean(results[0], 0))} {institution.now}"
        opening = f"{who} hold {found.shown(0)} of {what} in {when}{course}, against {today}."
    harm = ""
    if found.harms:
        worst = found.harms[0]
        still_ahead = found.figures[worst] >= institution.benchmark
        lowered = f"gives {found.shown(worst)}: lower, but nearer to parity"
        harm = lowered if still_ahead else f"sets them back, to {found.shown(worst)}"
    return _sentences(study, found, opening, harm)


def pay_gap_lead(study: Study, results: Sequence[Runs]) -> str:
    before = f"by {_last_year(study)} the whole institution's pay gap is "
    return _against_baseline(study, standouts(Outcome(PAY_GAP, AT_ALL), results), before)


def leavers_lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    who = f"{study.baseline.groups.people()} {where(study.baseline, scope)}"
    found = standouts(Outcome(LEAVING_RATE, scope), results)
    return _against_baseline(study, found, f"in {_last_year(study)}, ", f" of {who} leave")


def comments_lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    who = f"{study.baseline.groups.one()} {where(study.baseline, scope)}"
    outcome = Outcome(RECEIVED, scope).as_shown(study.baseline, results[0])
    if outcome.is_relative:
        return _as_change(study, results, outcome, f"the biased comments that {who} hears")
    before = f"by {_last_year(study)} {who} hears "
    return _against_baseline(study, standouts(outcome, results), before, " biased comments in 100 meetings")


def strain_lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    subject = f"the strain on {study.baseline.groups.one()} {where(study.baseline, scope)}"
    return _on_meetings(study, results, Outcome(COST, scope), subject, " points a year")


def bias_lead(study: Study, results: Sequence[Runs], scope: int) -> str:
    who = f"{study.baseline.groups.one(SECOND)} {where(study.baseline, scope)}"
    return _on_meetings(study, results, Outcome(BIAS, scope, SECOND), f"the chance that {who} makes a biased comment")


def _on_meetings(study: Study, results: Sequence[Runs], outcome: Outcome, subject: str, unit: str = "") -> str:
    outcome = outcome.as_shown(study.baseline, results[0])
    if outcome.is_relative:
        return _as_change(study, results, outcome, subject)
    return _against_baseline(study, standouts(outcome, results), f"by {_last_year(study)} {subject} is ", unit)


def _against_baseline(study: Study, found: Standouts, before: str, after: str = "") -> str:
    """Return the baseline's figure, between the words `before` and `after`, and then the standouts' figures."""
    if math.isnan(found.figures[0]):
        return NO_FIGURE
    opening = f"{before}{found.shown(0)}{after} {without_levers(study.baseline)}"
    if found.gains:
        opening += f", and {found.shown(found.gains[0])} with {_named(study, found.gains[0])}"
    harm = f"makes it worse: {found.shown(found.harms[0])}" if found.harms else ""
    return _sentences(study, found, f"{opening}.", harm)


def _as_change(study: Study, results: Sequence[Runs], outcome: Outcome, subject: str) -> str:
    """Return the sentence for a real institution's meetings, of which only a change from the baseline is given."""
    if outcome.reference == 0:
        return "In this simulation the baseline has none of this, so there is no change to give."
    found = standouts(outcome, results)
    if math.isnan(found.figures[0]):
        return NO_FIGURE
    if not study.scenarios:
        return "Nobody measured the meetings here, so only a scenario's change can be shown. Add a scenario to see it."
    against = f"in {_last_year(study)}, against the baseline"
    if found.gains:
        best = found.gains[0]
        opening = f"{_named(study, best)} cuts {subject} by {percent(-found.figures[best])} {against}."
    else:
        opening = f"no scenario clearly cuts {subject} {against}."
    harm = f"makes it worse, by {percent(found.figures[found.harms[0]])}" if found.harms else ""
    return _sentences(study, found, f"on a research paper's assumptions, {opening}", harm, if_none="")


def _sentences(
    study: Study, found: Standouts, opening: str, harm: str, if_none: str = "No scenario clearly changes that."
) -> str:
    """Return the whole lead. `harm` says what the worst scenario does, and `if_none` that no scenario stands out."""
    sentences = [f"In this simulation, {opening}"]
    if found.harms:
        sentences.append(f"{_named(study, found.harms[0])} {harm}.")
    if not (found.gains or found.harms):
        sentences.append(if_none if study.scenarios else "")
    elif study.assumptions.replicates == 1:
        sentences.append(f"But {ONE_RUN} that from chance.")
    return " ".join(filter(None, sentences))


def _named(study: Study, case: int) -> str:
    return f"“{study.cases[case].name}”"


def _last_year(study: Study) -> str:
    return study.baseline.when(study.assumptions.years)
