"""The answer to "where do we lose them?", as sentences."""

from typing import NamedTuple

from parity_lab.baselines.flows import KINDS, recent_flows
from parity_lab.diagnosis.leaks import FlowResult, FlowTest, flow_tests, leaks
from parity_lab.diagnosis.today import drop_sentences, largest_drop
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.words import PERCENT, listing, number, plural, upper_first

MOST_LISTED = 3
CAUSES = {"hires": "hiring", "promotions": "promotion", "leavers": "leaving"}


class Leak(NamedTuple):
    step: FlowTest
    title: str
    """Such as "Promotion into Director"."""
    counts: str
    size: str


class Diagnosis(NamedTuple):
    headline: str
    leaks: list[Leak]
    """Largest first. Only flows can show any."""
    rest: list[str]
    """What the figures say, or cannot say, about everything else."""


def verdict(institution: Institution) -> Diagnosis:
    """Return where the first group loses ground, in sentences. Without flows, it rests on headcounts alone."""
    if not (found := flow_tests(institution)):
        drop, chance = drop_sentences(institution)
        why = "Headcounts alone cannot tell whether it comes from hiring, promotion or leaving."
        return Diagnosis(drop, [], [chance, why] if chance else [])
    ranked, first = leaks(found), institution.groups.people()
    if ranked:
        headline = f"{upper_first(first)} lose most ground in {step_name(ranked[0], institution)}."
    elif all(step.result == "few" for step in found):
        headline = f"There are too few moves to tell where {first} lose ground."
    else:
        headline = f"These figures show no step at which {first} clearly lose ground."
    listed = [describe_loss(step, institution) for step in ranked[:MOST_LISTED]]
    rest = _rest([step for step in found if not step.pooled], ranked, institution)
    steepest = [] if ranked or not largest_drop(institution) else [" ".join(drop_sentences(institution))]
    return Diagnosis(headline, listed, rest + steepest)


def step_name(step: FlowTest, institution: Institution) -> str:
    """Return a step's name for the middle of a sentence, such as "promotion into Director"."""
    if step.scope == AT_SENIOR:
        return f"{CAUSES[step.kind]}, over the senior levels"
    if step.pooled:
        return f"{CAUSES[step.kind]}, over {'the levels above entry' if step.kind == 'hires' else 'all levels'}"
    name = institution.level_names[step.level]
    return f"exits from {name}" if step.kind == "leavers" else f"{CAUSES[step.kind]} into {name}"


def describe_loss(step: FlowTest, institution: Institution) -> Leak:
    groups, names, even = institution.groups, institution.level_names, PERCENT.show(step.even)
    if step.pooled:
        against = f"{even} if it were even at each level"
    elif step.kind == "leavers":
        against = f"{even} of those who worked there"
    else:
        against = f"{even} of those in {names[step.level - 1]}" if step.level else f"parity at {even}"
    noun = step.kind.removesuffix("s")
    verb = "had" if step.kind == "promotions" else "were"
    counts = f"{upper_first(groups.people())} {verb} {step.counts[0]:,} of {plural(step.total, noun)}"
    people = number(step.lost, 0 if step.lost >= 9.5 else 1).removesuffix(".0")
    flows = recent_flows(institution.history)
    yearly = " a year" if flows and flows.years[0] else ""
    size = f"{people} {'more' if step.kind == 'leavers' else 'fewer'}{yearly} than if it were even"
    return Leak(
        step,
        upper_first(step_name(step, institution)),
        f"{counts} ({PERCENT.show(step.share)}), against {against}.",
        f"That is {size}, or {PERCENT.show(step.points)} of the posts there.",
    )


def _rest(found: list[FlowTest], ranked: list[FlowTest], institution: Institution) -> list[str]:
    named = {(step.kind, level) for step in ranked for level in step.levels}
    unnamed = [step for step in found if (step.kind, step.level) not in named]

    def with_result(wanted: FlowResult) -> str:
        levels = {
            kind: [step.level for step in unnamed if (step.kind, step.result) == (kind, wanted)] for kind in KINDS
        }
        return "; ".join(f"{CAUSES[kind]} at {institution.name_levels(own)}" for kind, own in levels.items() if own)

    possible = KINDS if len(institution.levels) > 1 else ("hires", "leavers")
    lines = {
        "Smaller losses": "; ".join(step_name(step, institution) for step in ranked[MOST_LISTED:]),
        f"In favour of {institution.groups.people()}": with_result("for"),
        "No clear difference": with_result("even"),
        "Too few to tell": with_result("few"),
        "Not in these figures": listing([CAUSES[k] for k in possible if all(step.kind != k for step in found)]),
    }
    return [f"{heading}: {words}." for heading, words in lines.items() if words]
