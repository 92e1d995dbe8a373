"""The chapters on where the institution stands today, and where it loses people."""

from itertools import pairwise

from parity_lab.baselines.history import benchmark_note
from parity_lab.baselines.presets import preset_of
from parity_lab.baselines.rate_origins import promotion_sentence
from parity_lab.baselines.track_record import trend_sentence
from parity_lab.diagnosis.charts import NOT_STATUTORY, flow_period, flows_table, shares_chart, step_name
from parity_lab.diagnosis.leaks import FlowTest, flow_tests
from parity_lab.diagnosis.today import level_gaps_sentence, pay_sentence, shares_sentence
from parity_lab.diagnosis.verdict import verdict
from parity_lab.output.chart import NEUTRAL, RED, VIOLET, Chart, Series, rows_chart
from parity_lab.output.outline import Chapter, Point, points
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution, posts, senior_levels
from parity_lab.study.words import PERCENT, POINTS, exact_percent, upper_first

_MOST_STEPS = 5


def where_we_are(institution: Institution, scope: int) -> Chapter:
    scopes, pay, chart = dict.fromkeys([scope, AT_ALL]), pay_sentence(institution), shares_chart(institution)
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
        chart,
        data=[chart.table],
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
    chart = _against_even(institution, shown) if shown else None
    return Chapter(topic, answer.headline, said, chart, data=[flows_table(institution)])


def _drops(institution: Institution) -> Chart:
    pairs = list(pairwise(institution.levels))[::-1]
    moves = [PERCENT.rounded(above.share) - PERCENT.rounded(below.share) for below, above in pairs]
    colours = [(RED if move == min(moves) < 0 else NEUTRAL).colour for move in moves]
    about = f"The change in the share of {institution.groups.people()} from the level below, in points."
    bars = Series("Change, in points", moves, RED, "bars", colours=colours)
    return rows_chart("", about, POINTS, [above.name for _, above in pairs], [bars])


def _against_even(institution: Institution, shown: list[FlowTest]) -> Chart:
    which = "Clear losses" if shown[0].result == "against" else "The weakest steps, of which none is a clear loss"
    about = f"{which}: the share of {institution.groups.people()} among those who moved{flow_period(institution)}."
    bars = [
        Series("What happened", [step.share for step in shown], VIOLET, "bars"),
        Series("If it were even", [step.even for step in shown], NEUTRAL, "bars"),
    ]
    return rows_chart("", about, PERCENT, [step_name(step, institution) for step in shown], bars)
