"""A study as a document: where we are, why, what happens anyway, the options, the plan and the assumptions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from parity_lab.baselines.descriptions import basis, document_name, pooled_pay_note, rates_by_level, source
from parity_lab.baselines.presets import is_real
from parity_lab.compare.caveats import notes
from parity_lab.compare.chapters import all_figures, figures_table, if_nothing_changes, the_options, the_pay_gap
from parity_lab.compare.findings import Comparison, comparison
from parity_lab.diagnosis.breakdown import Partition, breakdown, parts_picture, peers, without_small_cells
from parity_lab.diagnosis.charts import where_we_are, where_we_lose
from parity_lab.diagnosis.crossed import Crossing
from parity_lab.diagnosis.returns import among_its_peers, returns_so_far
from parity_lab.editing.edits import plan_scenario, scenario_name
from parity_lab.loading.defaults import changed_assumptions, opening_study
from parity_lab.output import Chapter, Outline, Point, Table
from parity_lab.paper.method import LIMITS, MEETING_LIMITS
from parity_lab.planning.chapters import no_plan_yet, planning
from parity_lab.planning.statutory import statutory_chapter
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study import Assumptions, Institution, Plan, Study, non_empty, quoted, upper_first
from parity_lab.version import MODEL_VERSION

SIMULATION = "Figures for the future are a simulation, not a measurement or a forecast."
CREDIT = (
    "Built on Momennejad, Sinclair & Cikara (2019), Computational Justice, and The Mathematics of Gender Bias (2017)."
)


class OnScreen(NamedTuple):
    """What the site shows besides the study, so that its documents show the same. A script has none of it."""

    scope: int | None = None
    link: str | None = None
    way: int | None = None
    """The number of the way to the target that Plan shows in full."""
    partition: Partition | None = None
    """The visitor's own breakdown, of which the baseline is the whole or a part."""
    crossing: Crossing | None = None
    """The visitor's crossed groups, of which the baseline is the whole or follows one."""
    wants_meetings: bool = False
    """Whether the visitor asked for the meetings in slides that would leave them out."""


def meetings_belong_in_slides(study: Study) -> bool:
    """Whether slides show the meetings by default.

    For a real institution they do only if a lever, a target or the exit threshold depends on the meetings.
    """
    targeted = any(target.needs_meetings for target in study.targets)
    return not is_real(study.baseline) or limits.holds_meetings(study, study.acts_on_meetings or targeted)


def outline(
    sim: Simulator, study: Study, screen: OnScreen, *, for_a_room: bool = False, checked: bool = False
) -> Outline:
    """Return everything that the slides, the brief and the workbook say.

    An outline `for_a_room` tells one story, and leaves out what does not belong to it. One that is `checked` runs
    every scenario under all three rule sets.
    """
    shown = comparison(sim, study, screen.scope)
    institution, scope = study.baseline, shown.scope
    meetings = not for_a_room or screen.wants_meetings or meetings_belong_in_slides(study)
    privacy = non_empty(institution.caveat, pooled_pay_note(institution))
    partition, planned = screen.partition or peers(institution), planning(sim, study, screen.way)
    parts = parts_picture(without_small_cells(breakdown(partition, institution, scope))).chapter if partition else None
    crossed = screen.crossing.without_small_cells(institution).picture(institution).chapter if screen.crossing else None

    outlook, options = if_nothing_changes(shown), the_options(shown, meetings)
    details = [figures_table(shown, checked)] if checked else []
    summary = (options or outlook)._replace(details=details, data=[all_figures(shown)])
    before_plan: list[Chapter | None] = [outlook, summary] if options else [summary]
    appendix, told = None, shown
    if options and planned.plan:
        before_plan = [outlook]
        if for_a_room and not _has_own_scenarios(study, planned.plan):
            told = shown.only([plan_scenario(planned.plan, study)])
        else:
            appendix = summary._replace(topic="Appendix: the scenarios in Compare")
    sections: list[tuple[str, Sequence[Chapter | None]]] = [
        ("Diagnosis", _today(institution, scope)),
        ("Peers" if partition and partition.of_peers else "Parts", [parts]),
        ("Crossed groups", [crossed]),
        ("Summary", [*before_plan, the_pay_gap(told) if institution.returns and institution.has_pay else None]),
        ("Plan", [no_plan_yet(study)] if for_a_room and not planned.story else planned.story),
        ("Actions", [planned.actions, statutory_chapter(study)]),
        ("Plan", [planned.risks]),
        ("Assumptions", assumptions_and_limits(told, privacy, meetings)),
        ("Summary", [appendix]),
    ]
    return Outline(
        title=document_name(institution),
        lead=planned.lead or summary.headline,
        notices=[SIMULATION, *privacy],
        stamp=f"Parity Lab, model version {MODEL_VERSION} · {date.today()}",
        footer=f"{document_name(institution)}  ·  {SIMULATION}",
        credit=CREDIT,
        link=screen.link,
        sections=[(sheet, list(filter(None, chapters))) for sheet, chapters in sections],
        names=_names(study, planned.plan, partition, screen.crossing),
    )


def _today(institution: Institution, scope: int) -> list[Chapter | None]:
    if institution.returns:
        return [returns_so_far(institution), among_its_peers(institution)]
    return [where_we_are(institution, scope), where_we_lose(institution)]


def _has_own_scenarios(study: Study, plan: Plan) -> bool:
    """Whether Compare holds any scenario but the plan's and those that the baseline opens with."""
    stock = opening_study(study.baseline, study.made_in).scenarios
    told = {scenario_name(plan, study.baseline), *(case.name for case in stock)}
    return any(case.name not in told for case in study.scenarios)


def _names(study: Study, plan: Plan | None, partition: Partition | None, crossing: Crossing | None) -> list[str]:
    """Return every name in the document that a user may have written."""
    institution = study.baseline
    names = [institution.name, *institution.groups, *institution.level_names, *(one.name for one in study.scenarios)]
    names += [plan.name, *(action.owner for action in plan.actions)] if plan else []
    names += [partition.by, *partition.parts] if partition else []
    return names + ([crossing.by, *(own.name for own in crossing.crossed)] if crossing else [])


def assumptions_and_limits(shown: Comparison, said_before: Sequence[str], meetings: bool) -> list[Chapter]:
    """Return two chapters. A document that does not tell of the meetings skips their notes and their limits."""
    study, params = shown.study, Assumptions.params(shown.institution.groups)
    changed = [f"{params[name].label}: {params[name].show(v)}" for name, v in changed_assumptions(study).items()]
    said = [
        Point(source(study.baseline), "Source"),
        *(Point(f"{upper_first(rates)}.", how) for how, rates in basis(study.baseline).items()),
        Point(f"{'; '.join(changed) or 'None'}.", "Changed assumptions"),
        *(Point(note, quoted(names)) for note, names in notes(shown, meetings).items() if note not in said_before),
    ]
    left_out = [Point(words, heading) for heading, words in (LIMITS | MEETING_LIMITS if meetings else LIMITS).items()]
    tables = [rates_by_level(study.baseline), _assumption_table(study)]
    return [
        Chapter("Assumptions", "This is a simulation for comparing options, not a forecast.", said, data=tables),
        Chapter("Limits", "There is much that the model leaves out.", left_out),
    ]


def _assumption_table(study: Study) -> Table:
    changed = changed_assumptions(study)
    rows = [
        [p.label, p.show(getattr(study.assumptions, name)), p.unit, "yes" * (name in changed), p.evidence, p.source]
        for name, p in Assumptions.params(study.baseline.groups).items()
    ]
    return Table(["Assumption", "Value", "Unit", "Changed", "Basis", "Source"], rows, "Assumptions")
