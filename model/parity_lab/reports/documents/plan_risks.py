"""The chapter on a plan's risks: the assumptions on which its chance of success rests."""

from parity_lab.analysis.plan.sensitivity import Sensitivity, most_at_risk, sensitivities
from parity_lab.reports.documents.pieces import Bars, Chapter, Series, points
from parity_lab.reports.palette import NEUTRAL, look
from parity_lab.reports.sentences.chances import in_hundred, odds
from parity_lab.reports.sentences.plan_actions import UNKNOWN_EFFECT
from parity_lab.reports.sentences.plan_risks import in_words, main_risk, other_risks, setting_words
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from parity_lab.study.units import PER_HUNDRED

_TOPIC = "The risks"
_MOST_BARS = 6


def the_risks(sim: Simulator, study: Study, plan: Plan, target: Target) -> Chapter:
    """Return the risks to these targets under the plan's levers, counted from the study's own baseline."""
    try:
        found = [in_words(each) for each in sensitivities(sim, study, plan.levers_for(study.baseline), target)]
    except StudyError as error:
        return Chapter(_TOPIC, "The assumptions could not be tried.", points(str(error), UNKNOWN_EFFECT))
    first = most_at_risk(found)
    moved_on = plan.year and study.baseline.year != plan.year
    said = points(
        *other_risks(first),
        *(main_risk(each) for each in found if each is not first),
        f"These chances start from the figures for {study.baseline.year}." if moved_on else None,
        UNKNOWN_EFFECT,
        *dict.fromkeys(lever.caution for lever in plan.interventions),
    )
    return Chapter(_TOPIC, main_risk(first), said, _worst_cases(first))


def _worst_cases(found: Sensitivity) -> Bars | None:
    centre = in_hundred(found.centre.with_levers)
    lowering = [swing for swing in found.swings if in_hundred(swing.worst[1]) < centre][:_MOST_BARS]
    if not lowering:
        return None
    bars = {"As the study stands": found.centre.with_levers}
    bars |= {setting_words(swing, swing.worst[0]): swing.worst[1] for swing in lowering}
    return Bars(
        f"Times in 100 that the plan reaches {found.check.short}. The test is {odds(found.check.needed)}.",
        PER_HUNDRED,
        list(bars),
        [Series("Times in 100", [in_hundred(chance) / 100 for chance in bars.values()], NEUTRAL.colour)],
        [look(3 if found.check.enough(chance) else 4).colour for chance in bars.values()],
    )
