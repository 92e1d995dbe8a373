"""The chapters on what happens if nothing changes, and on the options."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from parity_lab.baselines.courses import other_courses
from parity_lab.baselines.descriptions import no_plan, other_courses_sentence
from parity_lab.baselines.track_record import track_sentence
from parity_lab.compare.caveats import NOT_MEASURED
from parity_lab.compare.findings import Finding, Headline, baseline_sentences, findings, headline
from parity_lab.compare.leads import lead
from parity_lab.compare.outcomes import ONE_RUN, Outcome
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.metrics import PAY_GAP, RECEIVED, SHARE, ratio
from parity_lab.engine.runs import Runs, spread
from parity_lab.output.outline import Bars, Chapter, LineChart, Point, Series, TextTable, points
from parity_lab.output.palette import GROUP_LOOKS, INK, NEUTRAL, TARGET_COLOUR, look
from parity_lab.output.tables import Cell, Quantity
from parity_lab.running.simulator import Simulator
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_ALL, Institution, this_year
from parity_lab.study.study import Study
from parity_lab.study.words import exact_percent, upper_first

Disputes = Mapping[int, Collection[Outcome]]
_LONG_NAME = 40
BAND = "Band: the middle 80% of simulated futures."
DISPUTED = "† The three versions of the research behind the meetings disagree on the direction of this change."


def year_labels(institution: Institution, years: range) -> list[str]:
    return [upper_first(institution.when(year)) for year in years]


def band(low: Sequence[float | None], high: Sequence[float | None], colour: str) -> tuple[Series, Series]:
    return Series("Low end of the middle 80%", low, colour), Series("High end of the middle 80%", high, colour)


def today_mark(institution: Institution, years: range, line: Sequence[float | None]) -> list[Series]:
    """Return a point on `line` for today, if that is among these years and later than the last figures."""
    today = institution.years_until(this_year())
    values = [value if year == today else None for year, value in zip(years, line, strict=True)]
    return [Series(f"Today, {this_year()}", values, TARGET_COLOUR, counted=True)] if 0 < today <= years[-1] else []


def if_nothing_changes(sim: Simulator, study: Study, baseline: Runs, scope: int) -> Chapter:
    institution, share = study.baseline, Outcome(SHARE, scope)
    careers, *meetings = baseline_sentences(study, baseline, scope)
    end = headline(share, baseline, None)
    said = points(
        _range(end, study.assumptions.replicates),
        _other_courses(sim, study, share),
        *meetings,
        _pay_gap(baseline, institution) if institution.has_pay else None,
    )
    if record := track_sentence(institution):
        said.append(Point(record, "Track record"))
    past = _past_shares(institution, scope)
    years = range(min(past, default=0), study.assumptions.years + 1)
    before: list[float | None] = [None] * -years[0]
    mean, low, high = (before + values.tolist() for values in spread(baseline[SHARE][:, scope, FIRST]))
    colour = GROUP_LOOKS[FIRST].colour
    series = [
        *([Series("Counted", [past.get(year) for year in years], INK, counted=True)] if years[0] else []),
        Series("Simulated", mean, colour),
        Series(
            f"Parity, {exact_percent(institution.benchmark)}",
            [institution.benchmark] * len(years),
            NEUTRAL.colour,
            dashed=True,
        ),
    ]
    series += today_mark(institution, years, mean)
    picture = LineChart(
        f"{share.label(institution)}. {BAND}",
        SHARE.unit,
        year_labels(institution, years),
        series,
        band(low, high, colour),
    )
    return Chapter("With no new action" if institution.course else "If nothing changes", careers, said, picture)


def _range(end: Headline, runs: int) -> str | None:
    if runs == 1:
        return "This is one simulated future, so chance could give another."
    return f"The middle 80% of {runs:,} simulated futures end at {end.range}." if end.low < end.high else None


def _pay_gap(baseline: Runs, institution: Institution) -> str:
    gap = Outcome(PAY_GAP, AT_ALL)
    today, end = gap.mean(baseline, 0), gap.mean(baseline)
    if math.isnan(today) or math.isnan(end):
        return "There is no pay gap to follow while one group has nobody in it."
    if gap.show(today) == gap.show(end):
        return f"With {no_plan(institution)}, the pay gap stays at {gap.show(end)}."
    return f"With {no_plan(institution)}, the pay gap goes from {gap.show(today)} to {gap.show(end)}."


def _other_courses(sim: Simulator, study: Study, share: Outcome) -> str | None:
    ends = {
        course: share.show(share.mean(sim.run(with_baseline(study, other).study, (), meetings=False)))
        for course, other in other_courses(study.baseline).items()
    }
    return other_courses_sentence(study.baseline, ends) if ends else None


def _past_shares(institution: Institution, scope: int) -> dict[int, float]:
    """Return the first group's counted share in each year of the history, by years from today."""
    if institution.year is None:
        return {}
    levels = list(institution.levels_in(scope))
    totals = {past.year: np.array(past.people)[levels].sum(axis=0) for past in institution.history}
    return {year - institution.year: float(ratio(n[FIRST], n.sum())) for year, n in totals.items() if year}


def the_options(
    study: Study, results: Sequence[Runs], scope: int, disputes: Disputes, meetings: bool
) -> Chapter | None:
    """Return the chapter on Compare's scenarios, if there are any. Without `meetings`, it keeps to careers and pay."""
    if not study.scenarios:
        return None
    institution, found, share = study.baseline, findings(study, results, scope), Outcome(SHARE, scope)
    when = institution.when(study.assumptions.years)
    shown = main_outcomes(institution, scope, meetings)
    unmeasured = any(outcome.is_unmeasured(institution) for outcome in shown)
    rows = [
        [
            f"{finding.name}\n{'; '.join(finding.changes if case else finding.changes[:1])}",
            *(_figure(_headline(finding, outcome), disputes.get(case, ())) for outcome in shown),
        ]
        for case, finding in enumerate(found)
    ]
    return Chapter(
        "The options",
        lead(study, results, scope),
        points(NOT_MEASURED if unmeasured else None, DISPUTED if disputes else None),
        Bars(
            f"{share.label(institution)} in {when}, simulated",
            SHARE.unit,
            _short_names([finding.name for finding in found]),
            [Series(share.subject(institution), [_headline(f, share).mean for f in found], NEUTRAL.colour)],
            [look(case).colour for case in range(len(found))],
        ),
        TextTable(
            f"In {when}, with each change from the baseline", ["Scenario", *(o.label(institution) for o in shown)], rows
        ),
    )


def _short_names(names: list[str]) -> list[str]:
    """Return the names, the long ones without a closing remark in brackets, as long as they still differ."""
    short = [re.sub(r" \([^()]*\)$", "", name) if len(name) > _LONG_NAME else name for name in names]
    return short if len(set(short)) == len(names) else names


def main_outcomes(institution: Institution, scope: int, meetings: bool) -> list[Outcome]:
    heard = [Outcome(RECEIVED, scope)] if meetings else []
    pay = [Outcome(PAY_GAP, AT_ALL)] if institution.has_pay else []
    return [Outcome(SHARE, scope), *heard, *pay]


def _headline(finding: Finding, outcome: Outcome) -> Headline:
    return next(item for item in finding.headlines if item.outcome.plain == outcome)


def _reading(item: Headline) -> str:
    if not (item.change and item.differs):
        return item.difference
    return ONE_RUN if item.change.untold else "a clear change"


def _mark(item: Headline, disputed: Collection[Outcome]) -> str:
    return " †" if item.outcome.plain in disputed else ""


def _figure(item: Headline, disputed: Collection[Outcome]) -> str:
    return f"{item.shown}{_mark(item, disputed)}\n{item.difference}".strip()


def all_figures(study: Study, found: Sequence[Finding], disputes: Disputes) -> TextTable:
    """Return every headline figure of every scenario, as numbers."""
    rows: list[list[Cell]] = []
    for case, finding in enumerate(found):
        for item, base in zip(finding.headlines, found[0].headlines, strict=True):
            if item.is_unmeasured:
                continue
            unit = item.outcome.unit
            moved = Quantity((unit.rounded(item.mean) - unit.rounded(base.mean)) / unit.scale, unit.of_difference)
            change: list[Cell] = [moved, _reading(item) + _mark(item, disputes.get(case, ()))] if case else ["", ""]
            figures = (Quantity(value, unit) for value in (item.mean, item.low, item.high))
            rows.append([finding.name, item.outcome.label(study.baseline), *figures, *change])
    header = ["Scenario", "Figure", "Average", "Low (10%)", "High (90%)", "Change from baseline", "Read as"]
    return TextTable(f"The figures for {study.baseline.when(study.assumptions.years)}, simulated", header, rows)
