"""A plan's people over its span, in sentences and as the cells of a table."""

from parity_lab.analysis.plan.people import SpanFlow, WholePeople, leavers_at_usual_rate, moves, span_flow
from parity_lab.fitting.flows import KINDS
from parity_lab.reports.sentences.plan_terms import no_plan
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.plan import Plan
from parity_lab.study.words import MISSING, listing, number, percent, plural, upper_first

YEARLY_FLOWS = ("Hire", "Promote", "Keep")
"""The headings of a `PeopleRow`'s flows."""
_PREPOSITIONS = {"hires": "at", "promotions": "to", "leavers": "from"}


def flow_sentence(flow: SpanFlow, plan: Plan, baseline: Institution) -> str:
    """Return a sentence such as: Of about 14 promotions to Director by 2030, 6 women, against 4 with no change."""
    frame, (first, everyone), usual = plan.frame(baseline), flow.plan, flow.no_change
    senior = len(flow.levels) > 1 and list(flow.levels) == list(frame.levels_in(AT_SENIOR))
    levels = "the senior levels" if senior else frame.name_levels(flow.levels)
    where = f"{_PREPOSITIONS[flow.kind]} {levels} by {frame.when(plan.target.last_year)}"
    who = f"{first:,} {frame.groups.people()}"
    if first == 1 and frame.groups.are_genders:
        who = frame.groups.one().replace("a", "1", 1)
    if flow.kind == "leavers":
        return (
            f"Among leavers {where}, {who}, against {leavers_at_usual_rate(plan, flow):,} at the baseline's exit rate."
        )
    among = flow.kind if everyone is None else f"about {plural(everyone, flow.kind.removesuffix('s'))}"
    against = f"{usual.first:,}"
    if everyone and usual.everyone and usual.everyone != everyone:  # then only the shares can be compared
        who += f" ({percent(first / everyone)})"
        against = f"{percent(usual.first / usual.everyone)} of {usual.everyone:,}"
    return f"Of {among} {where}, {who}, against {against} with {no_plan(frame)}."


def arrival_sentences(plan: Plan, baseline: Institution) -> list[str]:
    """Return who comes into the levels of each target, and who is kept there. For a pay gap, the senior levels."""
    frame = plan.frame(baseline)
    spans = [frame.levels_in(AT_SENIOR) if one.measure == "pay_gap" else one.levels(frame) for one in plan.target.each]
    said = [flow_sentence(flow, plan, baseline) for levels in spans for flow in moves(plan, levels)]
    rates = {
        "leaving": [level.origins.exit_rate.how for level in baseline.levels],
        "hiring from outside": [level.origins.outside_hires.how for level in baseline.levels[1:]],
    }
    if said and (assumed := [name for name, hows in rates.items() if "assumed" in hows]):
        said.append(f"These counts rest on rates of {listing(assumed)} that are assumed, not measured.")
    return list(dict.fromkeys(said))


def span_caption(plan: Plan, baseline: Institution) -> str:
    frame = plan.frame(baseline)
    span = " to ".join(dict.fromkeys([frame.when(plan.years.start), frame.when(plan.target.last_year)]))
    return f"{upper_first(frame.groups.people())} among hires, promotions and leavers, {span}"


def span_cells(plan: Plan, baseline: Institution) -> tuple[list[str], list[list[str]]]:
    """Return a table's header and rows: each level's flows over the span, from the top level down."""
    levels = range(len(plan.levels))
    kinds = [kind for kind in KINDS if span_flow(plan, kind, levels)]
    header = [
        "Level",
        *(f"{upper_first(kind)}: {case}" for kind in kinds for case in ("plan", no_plan(plan.frame(baseline)))),
    ]
    rows = []
    for level in reversed(levels):
        row = [plan.levels[level]]
        for flow in (span_flow(plan, kind, [level]) for kind in kinds):
            row += [_out_of(flow.plan), _out_of(flow.no_change)] if flow else [MISSING, MISSING]
        rows.append(row)
    return header, rows


def show_people(count: float | None) -> str:
    """Return a yearly average. One below 10 keeps its decimal."""
    return MISSING if count is None else number(count, 1 if isinstance(count, float) and count < 10 else 0)


def _out_of(people: WholePeople) -> str:
    if people.everyone == 0:
        return "none"
    return f"{people.first:,}" if people.everyone is None else f"{people.first:,} of {people.everyone:,}"
