"""What needs explaining about a study's results. Each note is said once, with the scenarios that it concerns."""

from collections.abc import Iterator

import numpy as np

from parity_lab.baselines.descriptions import baseline_notes
from parity_lab.baselines.presets import is_real
from parity_lab.compare.findings import Comparison
from parity_lab.compare.outcomes import Outcome
from parity_lab.editing.edits import as_of_today, late_starts
from parity_lab.engine.results import (
    COST,
    LEAVERS_BY_CAUSE,
    PAY_GAP,
    RECEIVED,
    SHARE,
    Runs,
    average,
    leaving_rate,
)
from parity_lab.study import (
    AT_ALL,
    BOTH,
    FIRST,
    MOST_SEATS,
    SECOND,
    Conditions,
    Institution,
    Scenario,
    SingleTarget,
    Study,
    combined,
    distinct,
    listing,
    percent,
    plural,
)

NOT_MEASURED = (
    "Nobody measured the meetings here. What is shown of them rests on a research paper's assumptions "
    "(Momennejad, Sinclair & Cikara, 2019)."
)


def notes(shown: Comparison, meetings: bool = True) -> dict[str, list[str]]:
    """Return each note on the results, with the scenarios that it concerns. A note on the whole study has none.

    Without `meetings`, the notes on what happens in them are left out.
    """
    _, study, results, scope, _ = shown
    found: dict[str, list[str]] = {note: [] for note in _study_notes(study, meetings)}
    for case, runs in zip(study.cases, results, strict=True):
        on_strain = _on_costs(study, case, runs, results[0], scope) if meetings else ()
        for note in (*warnings(study, case, runs, results[0]), *on_strain):
            found.setdefault(note, []).append(case.name)
    return found


def _study_notes(study: Study, meetings: bool) -> Iterator[str]:
    yield from baseline_notes(study.baseline)
    if meetings and is_real(study.baseline):
        yield NOT_MEASURED
    if any(level.seats_in(study.assumptions.years) == MOST_SEATS for level in study.baseline.ladder):
        yield "Growth is stopped at a billion people in a level."
    if study.assumptions.network:
        yield "The network goes beyond the paper. Its spread of ties comes from one law firm."
    if study.assumptions.closed_doors:
        yield "Talk behind closed doors goes beyond the paper, and nobody has measured how much of it there is."
    yield from (lever.caution for lever in study.levers if lever.caution)


def unmeasured_target(target: SingleTarget, institution: Institution) -> str:
    """Return the warning for a target on a real institution's meetings, or "" for any other target."""
    return NOT_MEASURED if target.is_on_meetings and is_real(institution) else ""


def caveats(study: Study, scenario: Scenario) -> Iterator[str]:
    """Yield each reason why a lever does nothing here, or less than a reader would expect."""
    if scenario in late_starts(as_of_today(study)):
        start = study.baseline.when(min(lever.start_year for lever in scenario.interventions))
        yield f"It starts in {start}, which has passed, as if it had been adopted then."

    for lever in scenario.interventions:
        if lever.end_year is not None and lever.end_year < 1:
            yield f"{lever.title} ended in {study.baseline.when(lever.end_year)}, so it no longer acts."
        elif lever.start_year > study.assumptions.years:
            start = study.baseline.when(lever.start_year)
            yield f"{lever.title} starts in {start}, after the last year shown, so it never acts."
        elif lever.size == 0 and combined([lever.effect(lever.start_year, (0,))]) == Conditions():
            yield f"{lever.title} is set to 0%, so it changes nothing."
        else:
            yield from lever.caveats(study, [other for other in scenario.interventions if other is not lever])
    if scenario.interventions and all(lever.needs_meetings for lever in scenario.interventions):
        yield "This rests on what objecting teaches people, on which the three versions of the research disagree."


def warnings(study: Study, scenario: Scenario, runs: Runs, baseline: Runs) -> list[str]:
    """Return the warnings to show beside a scenario's levers. They need only the careers' results."""
    found, institution = list(caveats(study, scenario)), study.baseline
    if (replaced := runs.replaced.mean()) >= 0.5 and not institution.assumed_staff:
        found.append(f"Acting at once replaces {plural(replaced, 'person', 'people')}.")
    if lowered := _lowered(study, scenario, runs, baseline):
        found.append(f"This lowers the share of {institution.followed} at {institution.name_levels(lowered)}.")
    if PAY_GAP in runs and (years := _widened(runs, baseline)):
        until = "" if years[-1] == study.assumptions.years else f" until {institution.when(years[-1])}"
        found.append(f"This widens the pay gap{until}, as {institution.followed} take more low-paid posts.")
    return distinct(found)


def _widened(runs: Runs, baseline: Runs) -> list[int]:
    """Return the years in which a pay gap is visibly wider while the first group holds more of the lowest level."""
    gap, usual = (average(each[PAY_GAP][:, AT_ALL, FIRST]) for each in (runs, baseline))
    lowest = average(runs[SHARE][:, 0, FIRST] - baseline[SHARE][:, 0, FIRST])
    return list(np.flatnonzero((gap - np.abs(usual) >= 0.001) & (lowest > 0)).tolist())


def _lowered(study: Study, scenario: Scenario, runs: Runs, baseline: Runs) -> list[int]:
    """Return the levels whose share falls because the scenario sets a share of hires below today's."""
    shares = [shift.high for shift in study.shifts(scenario.interventions, "hire_share")]
    highest = max(max(level.share, level.hire_share) for level in study.baseline.ladder)
    if not shares or (min(shares) >= highest and study.baseline.course != "typical"):
        return []
    outcomes = [Outcome(SHARE, level) for level in range(len(study.baseline.levels))]
    return [one.scope for one in outcomes if one.differs(runs, baseline) and one.change(runs, baseline).direction < 0]


def _on_costs(study: Study, scenario: Scenario, runs: Runs, baseline: Runs, scope: int) -> Iterator[str]:
    """Yield the notes on strain. They are about `scope`, as the charts beside them are."""
    groups, there = study.baseline.groups, study.baseline.where(scope)

    def rises(outcome: Outcome) -> bool:
        return outcome.change(runs, baseline).direction > 0

    if (worn_down := LEAVERS_BY_CAUSE[1]) in runs:
        rates = enumerate(leaving_rate(runs, worn_down, AT_ALL))
        who = listing([f"{percent(rate, 1)} of {groups.people(group)}" for group, rate in rates if not np.isnan(rate)])
        yield f"In the simulation, {who} leave each year because of the strain, on a threshold with no data behind it."
    if rises(Outcome(COST, scope, SECOND)) and rises(Outcome(SHARE, scope)):
        yield f"The strain on {groups.people(SECOND)} rises {there}, as they are outnumbered more often."
    objecting = any(now.recruitments for now in study.schedule(scenario.interventions))
    if objecting and any(
        rises(Outcome(COST, scope, group)) and not rises(Outcome(RECEIVED, scope, group)) for group in BOTH
    ):
        yield "Objecting and being confronted are a strain too, so strain can rise where comments do not."
