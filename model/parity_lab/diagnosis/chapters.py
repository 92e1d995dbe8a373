"""The chapters on where the institution stands today, and where it loses people."""

from itertools import pairwise

from parity_lab.baselines.flows import recent_flows
from parity_lab.baselines.history import benchmark_note
from parity_lab.baselines.presets import preset_of
from parity_lab.baselines.rate_origins import promotion_sentence
from parity_lab.baselines.track_record import trend_sentence
from parity_lab.diagnosis.charts import NOT_STATUTORY, READ_AS
from parity_lab.diagnosis.leaks import FlowTest, flow_tests
from parity_lab.diagnosis.today import level_gaps_sentence, pay_sentence, shares_sentence
from parity_lab.diagnosis.verdict import CAUSES, pooled_levels_name, verdict
from parity_lab.output.outline import Bars, Chapter, Point, Series, TextTable, points
from parity_lab.output.palette import GROUP_LOOKS, NEUTRAL, look
from parity_lab.output.tables import Cell, Quantity
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution, posts, senior_levels
from parity_lab.study.words import PEOPLE, PERCENT, POINTS, exact_percent, upper_first

_FOLLOWED, _LOSS = GROUP_LOOKS[FIRST].colour, look(4).colour
_MOST_STEPS = 5


def where_we_are(institution: Institution, scope: int) -> Chapter:
    scopes, pay = dict.fromkeys([scope, AT_ALL]), pay_sentence(institution)
    return Chapter(
        "Where we are",
        shares_sentence(institution),
        points(
            *(_holding(institution, at) for at in scopes),
            f"“Senior” means {senior_levels(institution)}." if AT_SENIOR in scopes else None,
            trend_sentence(institution) if len(institution.history) > 1 else None,
            pay and " ".join(filter(None, [pay, level_gaps_sentence(institution), NOT_STATUTORY])),
            benchmark_note(institution) or f"Parity is taken to be {exact_percent(institution.benchmark)}.",
        ),
        _shares(institution),
    )


def _shares(institution: Institution) -> Bars:
    bars = [(level.name, level.share, _FOLLOWED) for level in institution.levels[::-1]]
    if len(bars) == 1:  # one bar alone has no scale
        bars.append(("Parity", institution.benchmark, NEUTRAL.colour))
    names, shares, colours = zip(*bars, strict=True)
    what, when = (
        f"Share of {institution.groups.people()}",
        "today" if institution.year is None else f"in {institution.year}",
    )
    return Bars(
        f"{what} at each level {when}",
        PERCENT,
        names,
        [Series(what, shares, _FOLLOWED)],
        colours if len(set(colours)) > 1 else (),
    )


def headcounts(institution: Institution) -> TextTable:
    groups = institution.groups
    return TextTable(
        "People at each level",
        ["Level", *map(groups.heading, BOTH), f"Share of {groups.people()}"],
        [
            [level.name, *(Quantity(count, PEOPLE) for count in level.people), Quantity(level.share, PERCENT)]
            for level in institution.levels[::-1]
        ],
    )


def _holding(institution: Institution, scope: int) -> str:
    people = [institution.levels[i].people for i in institution.levels_in(scope)]
    first, everyone = sum(pair[FIRST] for pair in people), sum(map(sum, people))
    return (
        f"{upper_first(institution.groups.people())} hold {PERCENT.show(first / everyone)} of "
        f"{posts(institution, scope)}: {first:,} of {everyone:,}."
    )


def where_we_lose(institution: Institution) -> Chapter | None:
    """Return the diagnosis, or None for one level with no known flows, where there is nothing to diagnose."""
    found = flow_tests(institution)
    if not found and len(institution.levels) == 1:
        return None
    answer = verdict(institution)
    topic = "Where the share falls" if preset_of(institution) else "Where we lose people"
    said = [Point(f"{leak.counts} {leak.size}", leak.title) for leak in answer.leaks] + points(*answer.rest)
    if not found:
        return Chapter(topic, answer.headline, said + points(promotion_sentence(institution)), _drops(institution))
    weakest = sorted((step for step in found if step.total and not step.pooled), key=lambda step: -step.points)
    shown = ([leak.step for leak in answer.leaks] or weakest)[:_MOST_STEPS]
    return Chapter(topic, answer.headline, said, _against_even(institution, shown) if shown else None)


def _drops(institution: Institution) -> Bars:
    pairs = list(pairwise(institution.levels))[::-1]
    moves = [PERCENT.rounded(above.share) - PERCENT.rounded(below.share) for below, above in pairs]
    return Bars(
        f"Change in the share of {institution.groups.people()} from the level below, in points",
        POINTS,
        [above.name for _, above in pairs],
        [Series("Change, in points", moves, _LOSS)],
        [_LOSS if move == min(moves) < 0 else NEUTRAL.colour for move in moves],
    )


def _step_name(step: FlowTest, institution: Institution) -> str:
    levels = pooled_levels_name(step) if step.pooled else institution.level_names[step.level]
    return f"{upper_first(CAUSES[step.kind])}: {levels}"


def _period(institution: Institution) -> str:
    flows = recent_flows(institution.history)
    if flows is None:
        return ""
    derived = "".join(f"; {kind} are worked out from the other figures" for kind in flows.worked_out)
    return f" in {flows.period}{derived}"


def _against_even(institution: Institution, shown: list[FlowTest]) -> Bars:
    which = "Clear losses" if shown[0].result == "against" else "The weakest steps, of which none is a clear loss"
    return Bars(
        f"{which}: the share of {institution.groups.people()} among those who moved{_period(institution)}",
        PERCENT,
        [_step_name(step, institution) for step in shown],
        [
            Series("What happened", [step.share for step in shown], _FOLLOWED),
            Series("If it were even", [step.even for step in shown], NEUTRAL.colour),
        ],
    )


def flows(institution: Institution) -> TextTable | None:
    """Return the table of tested flows, each against an even split, or None if no flow is known."""
    groups = institution.groups
    rows: list[list[Cell]] = [
        [
            _step_name(step, institution),
            *(Quantity(count, PEOPLE) for count in step.counts),
            Quantity(step.share, PERCENT),
            Quantity(step.even, PERCENT),
            READ_AS[step.result],
        ]
        for step in flow_tests(institution)
    ]
    header = ["Step", *map(groups.heading, BOTH), f"Share of {groups.people()}", "If even", "Verdict"]
    return TextTable(f"Who moved{_period(institution)}", header, rows) if rows else None
