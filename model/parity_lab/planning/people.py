"""A plan in whole people: who is hired, promoted and kept."""

from collections.abc import Sequence
from itertools import product

from parity_lab.baselines.descriptions import no_plan
from parity_lab.baselines.flows import KINDS
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_SENIOR, SENIOR, Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan, Projection
from parity_lab.study.target import SingleTarget
from parity_lab.study.words import PEOPLE, POINTS, upper_first

PREPOSITIONS = {"hires": "to", "promotions": "to", "leavers": "from"}
_FLOW_OF_RATE = {
    "hire_share": "hires",
    "outside_hires": "hires",
    "promotion_bias": "promotions",
    "exit_rate": "leavers",
}


def flow_moved_by(lever: Lever) -> str | None:
    """Return the kind of flow that a lever acts on, or None for a lever on the meetings."""
    shifts = lever.effect(lever.start_year, (0,)).shifts
    return _FLOW_OF_RATE.get(shifts[0].rate) if shifts else None


def counted_at(target: SingleTarget) -> SingleTarget:
    """Return the target at whose levels people are counted. For a pay gap those are the senior ones."""
    return target.replace(level=SENIOR) if target.measure == "pay_gap" else target


def arrival_sentences(plan: Plan, baseline: Institution) -> list[str]:
    """Return who comes into each target's levels and, if a lever acts on that, who leaves them.

    The flows that a lever acts on come first.
    """
    frame, moved = plan.frame(baseline), {flow_moved_by(lever) for lever in plan.interventions}
    kinds = [kind for kind in ("promotions", "hires", "leavers") if kind in moved or kind != "leavers"]
    said = []
    for target, kind in product(plan.target.each, sorted(kinds, key=lambda kind: kind not in moved)):
        levels = counted_at(target).levels(frame)
        if sentence := _flow_sentence(plan, frame, kind, inflow_levels(kind, levels)):
            said.append(sentence)
    origins = [level.origins.exit_rate for level in baseline.levels]
    origins += [level.origins.outside_hires for level in baseline.levels[1:]]
    if said and any(origin.how == "assumed" for origin in origins):
        said.append("Some of the rates behind these counts are assumed, not measured.")
    return list(dict.fromkeys(said))


def inflow_levels(kind: str, levels: range) -> range:
    """Return the levels at which a flow changes who is in `levels`. A promotion within them changes nothing."""
    return levels[:1] if kind == "promotions" else levels


def lever_sentence(plan: Plan, lever: Lever, frame: Institution) -> str | None:
    """Return the flow by which to judge a lever: where the targets lie or, failing that, wherever it acts."""
    if not (kind := flow_moved_by(lever)):
        return None
    covered = {level for single in plan.target.each if single.measure != "pay_gap" for level in single.levels(frame)}
    acting = lever.at(frame)
    at_targets = [level for level in acting if level in covered]
    return _flow_sentence(plan, frame, kind, at_targets) or _flow_sentence(plan, frame, kind, acting)


def span_table(plan: Plan, baseline: Institution) -> Table | None:
    """Return each level's flows over the plan's years, from the top level down, or None where nobody moves."""
    frame, levels = plan.frame(baseline), range(len(plan.levels))
    kinds = [kind for kind in KINDS if _moving(plan, kind, levels)]
    if not kinds:
        return None
    columns = list(product(kinds, _cases(plan, frame).items()))
    return Table(
        ["Level", *(f"{upper_first(kind)}:\n{case}" for kind, (case, _) in columns)],
        [
            [plan.levels[level], *(_out_of(projection, kind, [level]) for kind, (_, projection) in columns)]
            for level in reversed(levels)
        ],
        f"{upper_first(frame.groups.people())} among hires, promotions and leavers by "
        f"{frame.when(plan.target.last_year)}: simulated averages, in whole people",
    )


def yearly_table(plan: Plan, baseline: Institution) -> Table:
    """Return the first group's people to hire, to promote and to keep, by year and from the top level down."""
    frame = plan.frame(baseline)
    grids = {
        f"{verb}:\n{case}": getattr(projection, flow)
        for verb, flow in (("Hire", "hires"), ("Promote", "promotions"), ("Keep", "kept"))
        for case, projection in _cases(plan, frame).items()
    }
    rows: list[list[Cell]] = []
    for year, level in product(plan.years, reversed(range(len(plan.levels)))):
        counts = [grid[level][year - 1] for grid in grids.values()]
        cells = [Quantity(count, POINTS if count % 1 else PEOPLE) for count in counts]
        rows.append([upper_first(frame.when(year)), plan.levels[level], *cells])
    caption = (
        f"{upper_first(frame.groups.people())} to hire, to promote and to keep each year, as simulated averages. "
        "To keep is to have still on the staff at the year's end"
    )
    return Table(["Year", "Level", *grids], rows, caption)


def _cases(plan: Plan, frame: Institution) -> dict[str, Projection]:
    return {"plan": plan.course, no_plan(frame): plan.no_change}


def _flow_sentence(plan: Plan, frame: Institution, kind: str, levels: Sequence[int]) -> str | None:
    """Return "Women account for 6 of 14 promotions to Director by 2030, against…", or None where nobody moves."""
    if not (levels := _moving(plan, kind, levels)):
        return None
    if kind == "leavers":
        against = f"{_leavers_at_usual_rate(plan, levels):,} at the baseline's exit rate"
    else:
        against = f"{_out_of(plan.no_change, kind, levels)} with {no_plan(frame)}"
    senior = len(levels) > 1 and levels == list(frame.levels_in(AT_SENIOR))
    return (
        f"{upper_first(frame.groups.people())} account for about {_out_of(plan.course, kind, levels)} {kind} "
        f"{PREPOSITIONS[kind]} {'the senior levels' if senior else frame.name_levels(levels)} "
        f"by {frame.when(plan.target.last_year)}, against {against}."
    )


def _leavers_at_usual_rate(plan: Plan, levels: Sequence[int]) -> int:
    """Return how many of the first group would leave under the plan, if they left at the baseline's rate.

    A plan puts more of them in post, so more can leave than with no change even where fewer in every hundred do.
    """

    def person_years(projection: Projection, level: int) -> float:
        return sum(projection.kept[level][plan.years.start - 1 :]) + _total(projection, "leavers", level)[FIRST]

    usual = plan.no_change
    rates = {level: _total(usual, "leavers", level)[FIRST] / (person_years(usual, level) or 1) for level in levels}
    return round(sum(rate * person_years(plan.course, level) for level, rate in rates.items()))


def _moving(plan: Plan, kind: str, levels: Sequence[int]) -> list[int]:
    """Return those of the levels at which the plan has anybody in this flow."""
    return [level for level in levels if round(sum(_total(plan.course, kind, level)))]


def _total(projection: Projection, kind: str, level: int) -> Sequence[float]:
    """Return each group's people in a flow. A plan of format 2 kept only the first group's, and no leavers."""
    if projection.totals:
        return list(getattr(projection.totals, kind)[level])
    return [0 if kind == "leavers" else sum(getattr(projection, kind)[level])]


def _out_of(projection: Projection, kind: str, levels: Sequence[int]) -> str:
    """Return "6 of 14". Each level is rounded on its own, so that a sum is that of the figures shown for them."""
    totals = [_total(projection, kind, level) for level in levels]
    first, everyone = sum(round(total[FIRST]) for total in totals), sum(round(sum(total)) for total in totals)
    return f"{first:,} of {everyone:,}" if projection.totals and everyone else f"{first:,}"
