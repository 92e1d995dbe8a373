"""A study as a document: where we are, why, what happens anyway, the options, the plan and its risks."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from parity_lab.baselines.descriptions import document_name, pooled_pay_note
from parity_lab.baselines.presets import is_real
from parity_lab.compare.chapters import Disputes, if_nothing_changes, main_outcomes, the_options
from parity_lab.compare.leads import lead
from parity_lab.compare.rule_check import disputes
from parity_lab.compare.target_check import needs_meetings
from parity_lab.diagnosis.chapters import where_we_are, where_we_lose
from parity_lab.diagnosis.parts.crossed import Crossing
from parity_lab.diagnosis.parts.figures import Breakdown, Partition, breakdown, peers, without_small_cells
from parity_lab.documents.assumptions import assumptions_and_limits
from parity_lab.editing.edits import plan_scenario, scenario_name
from parity_lab.engine.runs import Runs
from parity_lab.loading.defaults import opening_study
from parity_lab.output.outline import Chapter
from parity_lab.planning.chapters import PlanChapters, planning
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import usual_scope
from parity_lab.study.study import Study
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


class Contents(NamedTuple):
    study: Study
    results: Sequence[Runs]
    scope: int
    disputes: Disputes
    lead: str
    privacy: list[str]
    """What was altered so that nobody can be picked out."""
    today: Chapter
    losses: Chapter | None
    breakdown: Breakdown | None
    """The institution's parts, or a real organisation's peers."""
    crossing: Crossing | None
    outlook: Chapter
    scenarios: Chapter | None
    """Compare's scenarios. They are the options, unless a plan has ways of its own."""
    planned: PlanChapters
    assumptions: Chapter
    meetings: bool
    """Whether the document tells of the meetings."""

    @property
    def background(self) -> list[Chapter]:
        """The chapters that set the scene: where we are, where we lose people, and what happens if nothing changes."""
        return [chapter for chapter in (self.today, self.losses, self.outlook) if chapter]

    @property
    def options(self) -> Chapter | None:
        return self.planned.options or self.scenarios

    @property
    def appendix(self) -> Chapter | None:
        """Compare's scenarios after a plan's story, if the user has any of their own there."""
        if not (self.planned.plan and self.scenarios):
            return None
        stock = opening_study(self.study.baseline, self.study.made_in).scenarios
        told = {scenario_name(self.planned.plan, self.study.baseline), *(case.name for case in stock)}
        own = any(case.name not in told for case in self.study.scenarios)
        return self.scenarios._replace(topic="Appendix: the scenarios in Compare") if own else None

    @property
    def assumptions_of_story(self) -> Chapter:
        """The chapter of assumptions, without remarks on scenarios that the document does not show."""
        if not (plan := self.planned.plan) or self.appendix:
            return self.assumptions
        told = [case for case in self.study.scenarios if case.name == plan_scenario(plan, self.study)]
        results = [self.results[0], *(self.results[self.study.cases.index(case)] for case in told)]
        return assumptions_and_limits(
            self.study.replace(scenarios=told), results, self.scope, self.privacy, self.meetings
        )

    @property
    def title(self) -> str:
        return document_name(self.study.baseline)

    @property
    def stamp(self) -> str:
        return f"Parity Lab, model version {MODEL_VERSION} · {date.today()}"

    @property
    def names(self) -> list[str]:
        """Every name in the document that a user may have written."""
        institution, plan = self.study.baseline, self.planned.plan
        scenarios = [scenario.name for scenario in self.study.scenarios]
        planned = [plan.name, *(action.owner for action in plan.actions)] if plan else []
        parts = [self.breakdown.partition.by, *self.breakdown.partition.parts] if self.breakdown else []
        parts += [self.crossing.by, *(row.name for row in self.crossing.rows)] if self.crossing else []
        return [institution.name, *institution.groups, *institution.level_names, *scenarios, *planned, *parts]


def meetings_belong_in_slides(study: Study) -> bool:
    """Whether slides show the meetings by default.

    For a real institution they do only if a lever, a target or the exit threshold depends on the meetings.
    """
    acted_on = any(lever.needs_meetings for case in study.scenarios for lever in case.interventions)
    targeted = any(needs_meetings(target) for target in (study.target, study.plan and study.plan.target) if target)
    return not is_real(study.baseline) or acted_on or targeted or study.assumptions.exit_threshold is not None


def contents(sim: Simulator, study: Study, screen: OnScreen, meetings: bool = True) -> Contents:
    """Return everything that the slides, the brief and the workbook say, with or without the meetings."""
    institution, results = study.baseline, sim.run_all(study)
    scope = usual_scope(institution) if screen.scope is None else screen.scope
    partition = screen.partition or peers(institution)
    privacy = [notice for notice in (institution.caveat, pooled_pay_note(institution)) if notice]
    disputed = disputes(sim, study, results, main_outcomes(institution, scope, meetings), compute=True)
    planned = planning(sim, study, screen.way)
    return Contents(
        study,
        results,
        scope,
        disputed,
        planned.lead or lead(study, results, scope),
        privacy,
        where_we_are(institution, scope),
        where_we_lose(institution),
        without_small_cells(breakdown(partition, institution, scope)) if partition else None,
        screen.crossing and screen.crossing.without_small_cells(institution),
        if_nothing_changes(sim, study, results[0], scope),
        the_options(study, results, scope, disputed, meetings),
        planned,
        assumptions_and_limits(study, results, scope, privacy, meetings),
        meetings,
    )
