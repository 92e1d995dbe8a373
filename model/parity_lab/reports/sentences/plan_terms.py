"""Targets, levers and the baseline, in the words that all of a plan's sentences share."""

from collections.abc import Sequence

from parity_lab.analysis.plan.search_space import LeverRange, size_param
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.target import Target
from parity_lab.study.words import lower_first


def no_plan(institution: Institution) -> str:
    """Return a short name for going on without a plan. A baseline with a course does change, so it has another."""
    return "no new action" if institution.course else "no change"


def targets_in_words(target: Target, institution: Institution) -> str:
    """Return the targets for the middle of a sentence."""
    *others, last = (single.words(institution) for single in target.each)
    return ", ".join([*others, f"and {last}"]) if others else last


def measure_label(check: TargetCheck) -> str:
    """Return what a target measures, and where: "Share of women in senior levels"."""
    groups = check.institution.groups
    subject = check.metric.label.format(people=groups.people(), one=groups.one())
    against = f", against {groups.one(SECOND)}" if check.measure.relative else ""
    return f"{subject} {check.target.where(check.institution)}{against}"


def instructions(levers: Sequence[Lever], institution: Institution) -> str:
    """Return what the levers ask for, for the middle of a sentence."""
    return "; ".join(lower_first(lever.describe(institution)) for lever in levers)


def allowed(ranges: Sequence[LeverRange]) -> str:
    """Return the sentences on which levers a plan may use and how far, and on those that it may not."""

    def with_ceiling(span: LeverRange) -> str:
        param = size_param(span.kind)
        return f"{span.kind.title} up to {param.show(span.ceiling)}" if param else span.kind.title

    bearing = [span for span in ranges if span.bears]
    lists = {
        "Allowed": [with_ceiling(span) for span in bearing if span.usable],
        "Ruled out": [span.kind.title for span in bearing if not span.allowed],
        "No room under its limit": [span.kind.title for span in bearing if span.allowed and not span.usable],
        "For targets on the meetings only": [span.kind.title for span in ranges if not span.bears],
    }
    return " ".join(f"{heading}: {', '.join(titles)}." for heading, titles in lists.items() if titles)
