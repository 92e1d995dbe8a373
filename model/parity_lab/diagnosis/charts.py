"""An institution in pictures: its shares, pay and flows, its past, and a document's two chapters."""

import math

import numpy as np

from parity_lab.baselines.descriptions import parity_mark, promotion_sentence
from parity_lab.baselines.flows import first_share, recent_flows
from parity_lab.baselines.history import benchmark_note
from parity_lab.baselines.presets import preset_of
from parity_lab.baselines.track_record import (
    past_shares,
    track_details,
    track_finding,
    track_record,
    trend_sentence,
)
from parity_lab.diagnosis.leaks import FlowTest, flow_tests
from parity_lab.diagnosis.verdict import (
    ceiling_sentence,
    level_gaps,
    level_gaps_left_out,
    level_gaps_sentence,
    pay_sentence,
    shares_sentence,
    step_name,
    verdict,
)
from parity_lab.output import (
    GREEN,
    NEUTRAL,
    RED,
    TICK,
    VIOLET,
    Axis,
    Chapter,
    Chart,
    Point,
    Quantity,
    Rows,
    Series,
    Table,
    look,
    points,
    rows_chart,
    with_band,
)
from parity_lab.study import (
    AT_ALL,
    AT_SENIOR,
    BOTH,
    PEOPLE,
    PERCENT,
    POINTS,
    QUARTERS,
    SECOND,
    Institution,
    Pair,
    distinct,
    exact_percent,
    joined,
    upper_first,
)

NOT_STATUTORY = (
    "Pay is brought to full time only where working time was given. This is not a statutory return, which has its own "
    "rules on whose pay counts and how."
)
FLOW_NAMES = {"hires": "Hired", "promotions": "Promoted", "leavers": "Left"}
READ_AS = {"against": "Loses ground", "for": "Gains ground", "even": "No clear difference", "few": "Too few to tell"}
_MOST_STEPS = 5  # in a document's chart of the flows


def _share_of(institution: Institution) -> str:
    return f"Share of {institution.followed}"


def _counts_chart(title: str, about: str, institution: Institution, kind: str, counts: dict[str, Pair]) -> Chart:
    """Return the first group's share of each pair of counts, with the last on top. `kind` is what the rows are."""
    shares = {name: first_share(np.array(counts[name]), math.nan) for name in reversed(counts)}
    rows: Rows = [
        [name, *(Quantity(count, PEOPLE) for count in counts[name]), Quantity(share, PERCENT)]
        for name, share in shares.items()
    ]
    header = [kind, *map(institution.groups.heading, BOTH), _share_of(institution)]
    return rows_chart(
        title,
        about,
        PERCENT,
        [*shares],
        Series(header[-1], [*shares.values()], VIOLET, "bars"),
        marks=[parity_mark(institution)],
        numbers=Table(header, rows, f"People at each {kind.lower()}"),
        simulated=False,
        subject=str(institution.year or ""),
    )


def shares_chart(institution: Institution) -> Chart:
    about = f"The share of {institution.followed} at each level. {ceiling_sentence(institution)}"
    counts = {level.name: level.people for level in institution.levels}
    return _counts_chart(shares_sentence(institution), about.strip(), institution, "Level", counts)


def pay_chart(institution: Institution) -> Chart | None:
    if not institution.measured_pay or not (quartiles := institution.measured_pay.quartiles):
        return None
    about = f"The share of {institution.followed} in each pay quartile. {NOT_STATUTORY}"
    counts = dict(zip(QUARTERS, quartiles, strict=True))
    return _counts_chart(pay_sentence(institution) or "", about, institution, "Quartile", counts)


def level_pay_chart(institution: Institution) -> Chart | None:
    """Return the chart, or None if no level's gap can be shown."""
    if not (gaps := {institution.level_names[i]: gap for i, gap in reversed(level_gaps(institution).items())}):
        return None
    about = f"The gap in mean pay at each level. Above 0, {institution.groups.people(SECOND)} are paid more."
    return Chart(
        level_gaps_sentence(institution) or "",
        joined(about, level_gaps_left_out(institution)),
        [Series("Gap", list(gaps.values()), shape="bars")],
        Axis(PERCENT),
        Axis(title="Level", names=list(gaps)),
        sideways=True,
        simulated=False,
    )


def trend_chart(institution: Institution) -> Chart | None:
    """Return the share at each level over the years, or None if only one year is known."""
    lines = [
        Series(name, list(shares.values()), look(level), at=list(shares))
        for level, name in enumerate(institution.level_names)
        if len(shares := past_shares(institution, level)) > 1
    ]
    about = "Their share at each level, as counted at the end of each year."
    return Chart(trend_sentence(institution), about, lines, Axis(PERCENT), simulated=False) if lines else None


def track_chart(institution: Institution) -> Chart | None:
    """Return the track record's chart, or None if the history is too short. It draws the latest backtest."""
    if (record := track_record(institution)) is None:
        return None
    trial = record.trials[-1]
    series = [
        Series(f"No change from {trial.start}", trial.before, TICK),
        with_band(f"Projected from {trial.start}", trial.projected, VIOLET._replace(marker="circle-open")),
        Series(f"What happened in {trial.end}", trial.happened, GREEN),
    ]
    dots = [one._replace(shape="dots", at=np.arange(len(institution.levels))[::-1]) for one in series]
    scale, along = Axis(PERCENT, _share_of(institution)), Axis(title="Level", names=institution.level_names[::-1])
    return Chart(track_finding(record), track_details(record, institution), dots, scale, along, sideways=True)


def flows_chart(institution: Institution) -> Chart | None:
    """Return the chart of hires, promotions and leavers by level, or None if only headcounts are known."""
    found = [step for step in flow_tests(institution) if not step.pooled]
    if not found:
        return None
    kinds, top = distinct(step.kind for step in found), len(institution.levels) - 1
    colours = {"against": RED.colour, "few": NEUTRAL.faded(0.3)}
    series = []
    for panel, kind in enumerate(kinds):
        steps = [step for step in found if step.kind == kind and step.total]
        rows = [top - step.level for step in steps]
        shown = [PERCENT.show(step.share) for step in steps]
        series += [
            Series(
                _share_of(institution),
                [step.share for step in steps],
                VIOLET,
                "bars",
                rows,
                texts=[""] * len(steps),
                colours=[colours.get(step.result, VIOLET.colour) for step in steps],
                panel=panel,
            ),
            Series("If even", [step.even for step in steps], TICK, "dots", rows, sizes=[22] * len(steps), panel=panel),
            Series("", [0] * len(steps), shape="text", at=np.array(rows) - 0.45, texts=shown, panel=panel),
        ]
    about = (
        f"The share of {institution.followed} among those who moved{_flow_period(institution)}. A bar would end "
        "at the mark if moves were even. Red is a clear loss, and grey is too few to tell."
    )
    return rows_chart(
        verdict(institution).headline,
        about,
        PERCENT,
        institution.level_names[::-1],
        *series,
        panels=[FLOW_NAMES[kind] for kind in kinds],
        numbers=_flows_table(institution),
        simulated=False,
    )


def _flow_period(institution: Institution) -> str:
    """Return the years of the tested flows, to follow a verb: " in 2022 to 2024"."""
    if (flows := recent_flows(institution.history)) is None:
        return ""
    return f" in {flows.period}" + "".join(
        f"; {kind} are worked out from the other figures" for kind in flows.worked_out
    )


def _flows_table(institution: Institution) -> Table:
    """Return the tested flows, each against an even split."""
    rows: Rows = [
        [
            upper_first(step_name(step, institution)),
            *(Quantity(count, PEOPLE) for count in step.counts),
            Quantity(step.share, PERCENT),
            Quantity(step.even, PERCENT),
            READ_AS[step.result],
        ]
        for step in flow_tests(institution)
    ]
    header = ["Step", *map(institution.groups.heading, BOTH), _share_of(institution), "If even", "Verdict"]
    return Table(header, rows, f"Who moved{_flow_period(institution)}")


def where_we_are(institution: Institution, scope: int) -> Chapter:
    scopes, pay, chart = distinct([scope, AT_ALL]), pay_sentence(institution), shares_chart(institution)
    return Chapter(
        "Where we are",
        chart.title,
        points(
            *(_holding(institution, at) for at in scopes),
            f"“Senior” means {institution.senior_levels}." if AT_SENIOR in scopes else None,
            trend_sentence(institution) if institution.has_several_years else None,
            pay and joined(pay, level_gaps_sentence(institution), NOT_STATUTORY),
            benchmark_note(institution) or f"Parity is taken to be {exact_percent(institution.benchmark)}.",
        ),
        chart,
        data=[chart.table],
    )


def _holding(institution: Institution, scope: int) -> str:
    first, second = institution.people_in(institution.levels_in(scope))
    everyone = first + second
    return (
        f"{upper_first(institution.followed)} hold {PERCENT.show(first / everyone)} of "
        f"{institution.posts(scope)}: {first:,} of {everyone:,}."
    )


def where_we_lose(institution: Institution) -> Chapter | None:
    """Return the diagnosis, or None for one level with no known flows, where there is nothing to diagnose."""
    found = flow_tests(institution)
    if not found and not institution.has_several_levels:
        return None
    answer = verdict(institution)
    topic = "Where the share falls" if preset_of(institution) else "Where we lose people"
    said = [Point(f"{leak.counts} {leak.size}", leak.title) for leak in answer.leaks] + points(*answer.rest)
    if not found:
        return Chapter(topic, answer.headline, said + points(promotion_sentence(institution)), _drops(institution))
    weakest = sorted((step for step in found if step.total and not step.pooled), key=lambda step: -step.points)
    shown = ([leak.step for leak in answer.leaks] or weakest)[:_MOST_STEPS]
    chart = _against_even(institution, shown) if shown else None
    return Chapter(topic, answer.headline, said, chart, data=[_flows_table(institution)])


def _drops(institution: Institution) -> Chart:
    moves = np.diff([PERCENT.rounded(level.share) for level in institution.levels])[::-1]
    colours = [(RED if move == min(moves) < 0 else NEUTRAL).colour for move in moves]
    about = f"The change in the share of {institution.followed} from the level below, in points."
    bars = Series("Change, in points", moves, RED, "bars", colours=colours)
    return rows_chart("", about, POINTS, institution.level_names[:0:-1], bars)


def _against_even(institution: Institution, shown: list[FlowTest]) -> Chart:
    which = "Clear losses" if shown[0].result == "against" else "The weakest steps, of which none is a clear loss"
    about = f"{which}: the share of {institution.followed} among those who moved{_flow_period(institution)}."
    bars = [
        Series("What happened", [step.share for step in shown], VIOLET, "bars"),
        Series("If it were even", [step.even for step in shown], NEUTRAL, "bars"),
    ]
    return rows_chart("", about, PERCENT, [upper_first(step_name(step, institution)) for step in shown], *bars)
