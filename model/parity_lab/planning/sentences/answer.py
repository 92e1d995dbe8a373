"""The answer to "what would it take?", in sentences. Each is made from the figures that are shown beside it."""

from collections.abc import Iterator, Sequence

from parity_lab.baselines.descriptions import no_plan, without_levers
from parity_lab.compare.caveats import unmeasured_target
from parity_lab.compare.target_check import TargetCheck, at_least, odds, times, times_each
from parity_lab.editing.edits import CLOSEST
from parity_lab.planning.figures import Costs, PlannedTarget, planned_targets
from parity_lab.planning.search import SearchResult, Shortfall
from parity_lab.planning.search_space import LeverRange
from parity_lab.planning.suggested_target import Yardstick, yardstick
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan, Projection, Way
from parity_lab.study.target import SingleTarget, Target
from parity_lab.study.words import PERCENT, listing, lower_first, number, plural, upper_first

_FEWEST_ORGANISATIONS = 10
_FEW_RUNS = 30
_FOUND = {1: "One way was found that reaches", 2: "Two ways reach", 3: "Three ways reach"}
_WAYS = {1: "This way gets", 2: "Each of these two ways gets", 3: "Each of these three ways gets"}
_SEVERAL = {2: "both targets", 3: "all three targets"}


def targets_in_words(target: Target, institution: Institution) -> str:
    """Return the targets for the middle of a sentence."""
    *others, last = (single.words(institution) for single in target.each)
    return ", ".join([*others, f"and {last}"]) if others else last


def measure_label(check: TargetCheck) -> str:
    """Return what a target measures, and where: "Share of women in senior levels"."""
    groups = check.institution.groups
    subject = check.metric.label.format(people=groups.people(), one=groups.one())
    against = f", against {groups.one(SECOND)}" if check.measure.relative else ""
    return f"{subject} {check.target.where(check.institution)}{against}"


def instructions(levers: Sequence[Lever], institution: Institution) -> str:
    """Return what the levers ask for, for the middle of a sentence."""
    return "; ".join(lower_first(lever.describe(institution)) for lever in levers)


def allowed(ranges: Sequence[LeverRange]) -> str:
    """Return the sentences on which levers a plan may use and how far, and on those that it may not."""

    def with_ceiling(span: LeverRange) -> str:
        return f"{span.kind.title} up to {span.param.show(span.ceiling)}" if span.param else span.kind.title

    bearing = [span for span in ranges if span.bears]
    lists = {
        "Allowed": [with_ceiling(span) for span in bearing if span.usable],
        "Ruled out": [span.kind.title for span in bearing if not span.allowed],
        "No room under its limit": [span.kind.title for span in bearing if span.allowed and not span.usable],
        "For targets on the meetings only": [span.kind.title for span in ranges if not span.bears],
    }
    return " ".join(f"{heading}: {', '.join(titles)}." for heading, titles in lists.items() if titles)


def yardstick_sentence(target: SingleTarget, institution: Institution) -> str | None:
    """Return the pace that a target needs and how many real organisations kept it. None if it needs no pace."""
    found = yardstick(target, institution)
    if found is None:
        return None
    points = found.needed * 100
    since = "" if institution.now == "today" else f" from the figures for {institution.year}"
    needs = f"That needs {number(points, 1) if points >= 0.05 else 'under 0.1'} points a year{since}"
    if institution.groups.people() != "women":
        return f"{needs}. We have no real organisations' figures for this group to compare it with."
    if len(found.paces) < _FEWEST_ORGANISATIONS:
        return f"{needs}. Too few of our real organisations began from a like share to compare it with."
    return (
        f"{needs}. Of {len(found.paces)} police forces and universities that began from a like share, "
        f"{_how_many(found)} kept that up for {plural(found.span, 'year')}."
    )


def _how_many(found: Yardstick) -> str:
    if found.kept_up in (0, len(found.paces)):
        return "all" if found.kept_up else "none"
    tenths = round(10 * found.kept_up / len(found.paces))
    if tenths in (0, 10) or len(found.paces) < 2 * _FEWEST_ORGANISATIONS:
        return str(found.kept_up)
    return f"{found.kept_up} (about {tenths} in 10)"


def target_sentences(target: Target, institution: Institution) -> list[str]:
    """Return each target, how sure it must be, and the pace that it needs."""
    sentences = []
    for position, single in enumerate(target.each, 1):
        name = f"Target {position}" if target.also else "Your target"
        remark = yardstick_sentence(single, institution) or unmeasured_target(single, institution)
        sentences.append(f"{name}: {single.words(institution)}, {at_least(target.chance)}. {remark}".strip())
    return sentences


def results(plan: Plan, baseline: Institution) -> list[str]:
    """Return the plan's chance and its average, for each target."""
    return [_result(planned, named=bool(plan.target.also)) for planned in planned_targets(plan, baseline)]


def effects(way: Way, plan: Plan, baseline: Institution) -> list[str]:
    """Return what one of a plan's ways does to the pay gap, and to the other group's chance of promotion."""
    own, unaided, frame = way.effects, plan.no_change.effects, plan.frame(baseline)
    if not (own and unaided):
        return []
    said = []
    if own.pay_gap is not None and unaided.pay_gap is not None:
        widens = abs(PERCENT.rounded(own.pay_gap)) > abs(PERCENT.rounded(unaided.pay_gap))
        said.append(
            f"{'It widens the pay gap, to' if widens else 'The pay gap is'} {PERCENT.show(own.pay_gap)} in "
            f"{frame.when(plan.target.last_year)}, against {PERCENT.show(unaided.pay_gap)} with {no_plan(frame)}."
        )
    if own.others_promoted is not None and unaided.others_promoted:
        into = f" into {plan.target.posts(frame)}" if plan.target.levels(frame).start else ""
        said.append(
            f"For {frame.groups.one(SECOND)}, the yearly chance of promotion{into} is "
            f"{PERCENT.show(own.others_promoted)}, "
            f"against {PERCENT.show(unaided.others_promoted)} with {no_plan(frame)}."
        )
    return said


def so_far(plan: Plan, baseline: Institution) -> str:
    """Return the best result of a search that is still going on."""
    what = f"{lower_first(plan.name)} ({instructions(plan.interventions, baseline)})"
    return f"So far: {what}. {' '.join(results(plan, baseline))} Other mixes are being tried."


def adopted(plan: Plan, baseline: Institution) -> str:
    """Return the sentences on the adopted plan's targets, and on how often the simulation reached them."""
    frame, them = plan.frame(baseline), "them" if plan.target.also else "that"
    return (
        f"The adopted plan is for {targets_in_words(plan.target, frame)}. When it was made, the simulation reached "
        f"{them} {times_each(plan.course.each)}, against {_unaided(plan.no_change, frame)}."
    )


def expectation(planned: PlannedTarget) -> str:
    """Return what the simulation expected for one target, under the plan and without it."""
    check = planned.check
    return (
        f"{_result(planned, named=False)} The test is {odds(check.needed)}, and it is reached "
        f"{times(planned.no_change.chance)} {without_levers(check.institution)}. "
        f"{unmeasured_target(check.target, check.institution)}"
    ).strip()


def ways_headline(plan: Plan, baseline: Institution) -> str:
    """Return how many ways to the targets the search found, against the chance without any."""
    target = "each target" if plan.target.also else "the target"
    unaided, sure = _unaided(plan.no_change, plan.frame(baseline)), at_least(plan.target.chance)
    if plan.name == CLOSEST:
        return f"No way was confirmed to reach {target} {sure}. This is the closest."
    return f"{_FOUND[len(plan.ways)]} {target} {sure}, against {unaided}."


def plan_headline(plan: Plan, baseline: Institution, name: str) -> str:
    """Return the targets, and how often the plan, which is called `name`, reaches them."""
    subject = "The targets are" if plan.target.also else "The target is"
    targets = targets_in_words(plan.target, plan.frame(baseline))
    return f"{subject} {targets}. In the simulation, {name} gets there {times_each(plan.course.each)}."


def verdict(answer: SearchResult) -> str:
    """Return whether the targets are within reach, need no plan or are missed, and what is left if they are."""
    left = _what_is_left(answer.checks, answer.shortfall) if answer.shortfall else ()
    narrowly = ["That leaves no room to spare."] if answer.narrowly else []
    return " ".join([f"In this simulation, {_finding(answer)}", *left, *narrowly])


def caveat(answer: SearchResult, runs: int) -> str:
    """Return what the answer rests on. `runs` is the study's number of runs."""
    notes = []
    if answer.ways:
        notes.append(f"Each way was confirmed, with room to spare, on {answer.fresh_runs} further simulated futures.")
    if answer.cut_short:
        notes.append("The search stopped at this site's limit on work, so it may have missed better mixes.")
    if runs < _FEW_RUNS:
        notes.append(f"These chances rest on only {plural(runs, 'simulated future')}. Compare's assumptions set that.")
    return " ".join(notes)


def money(costs: Costs) -> str:
    """Return the sentences on a plan's costs and savings, and on the levers that have no cost entered."""
    span = f"Over {plural(costs.years, 'year')}"
    sentences = []
    if costs.levers:
        sentences.append(f"{span}, the levers cost {number(sum(costs.levers.values()))}.")
    if costs.saved is not None:
        people = plural(abs(costs.fewer_leavers), "person", "people")
        lead = "Against the baseline" if costs.levers else f"{span} and against the baseline"
        change = "fewer to replace saves" if costs.fewer_leavers >= 0 else "more to replace costs"
        sentences.append(f"{lead}, having {people} {change} {number(abs(costs.saved))}.")
    if costs.levers and costs.saved is not None:
        sentences.append(f"Net {'cost' if costs.net >= 0 else 'saving'}: {number(abs(costs.net))}.")
    if costs.unpriced:
        sentences.append(f"No cost is entered for {listing([lower_first(title) for title in costs.unpriced])}.")
    return " ".join(sentences)


def eased_values(checks: Sequence[TargetCheck], values: Sequence[float]) -> str:
    """Return those of `values` that differ from their targets' own, as they are shown."""
    changed = [(check, value) for check, value in zip(checks, values, strict=True) if value != check.target.value]
    return listing([check.target.replace(value=value).shown_value(check.institution) for check, value in changed])


def later_years(checks: Sequence[TargetCheck], years: Sequence[int]) -> str:
    """Return those of `years` that differ from their targets' own, as they are shown."""
    pairs = zip(checks, years, strict=True)
    return listing([check.institution.when(year) for check, year in pairs if year != check.target.year])


def _unaided(no_change: Projection, institution: Institution) -> str:
    return f"{times_each(no_change.each)} {without_levers(institution)}"


def _finding(answer: SearchResult) -> str:
    """Return the verdict's first sentences. A mix that passes on the study's own runs is never said to miss."""
    checks, short = answer.checks, answer.shortfall
    first, several = checks[0], len(checks) > 1
    subject = _SEVERAL.get(len(checks), f"the target of {first.words}")
    unaided, test = _unaided(answer.no_change, first.institution), odds(first.needed)
    if answer.ways:
        verb, there = ("are", "to each") if several else ("is", "there")
        sure = times_each(answer.ways[0].course.each) if len(answer.ways) == 1 else at_least(first.needed)
        return f"{subject} {verb} within reach. {_WAYS[len(answer.ways)]} {there} {sure}, against {unaided}."
    if several:
        subject = f"reaching {subject}"
    if not short:
        return f"{subject} needs no plan: it happens {unaided}."
    if not short.tried:
        return f"{subject} is out of reach: no allowed lever acts on it, and it happens {unaided}."
    best = f"The best mix gets there {times(*short.chances)}, against {unaided}"
    if missed := [check.short for check, chance in zip(checks, short.chances, strict=True) if not check.enough(chance)]:
        which = f" for {listing(missed)}" if several else ""
        return f"{subject} is out of reach: no mix that was tried passes the test of {test}{which}. {best}."
    why = f"further simulated futures did not confirm {test}" if short.closest else "that adds too little for a plan"
    return f"{subject} is borderline. {best}, but {why}."


def _result(planned: PlannedTarget, named: bool) -> str:
    check = planned.check
    chance, mean = times(planned.expected.chance), check.show(planned.expected.mean[-1])
    if named:
        return f"{upper_first(check.short)}: reached {chance}, on average {mean}."
    return f"Reaches the target {chance}. On average {mean} in {check.when}."


def _what_is_left(checks: Sequence[TargetCheck], short: Shortfall) -> Iterator[str]:
    if short.values:
        yield f"The best within your limits reaches a target of {eased_values(checks, short.values)} by then."
    if short.years and (later := later_years(checks, short.years)):
        delayed = [check for check, year in zip(checks, short.years, strict=True) if year != check.target.year]
        values = listing([check.shown_value for check in delayed])
        how = listing([lower_first(lever.title) for lever in short.levers]) or "no lever"
        yield f"The earliest year found for {values} is {later}, with {how}."
    elif short.looked_to > max(check.target.year for check in checks):
        yield f"No later year was found either, up to {checks[0].institution.when(short.looked_to)}."
