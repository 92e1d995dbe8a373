"""The levers on who objects in meetings."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from parity_lab.study.conditions import Conditions, Levels, Recruitment
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever, LeverContext, LeverWithLevels, Reach
from parity_lab.study.params import PAPER, Param, Record, declare
from parity_lab.study.words import Groups, exact_percent


class ExtraObjection(LeverWithLevels):
    title = "More objection"
    summary = "More people object to a biased comment: both its targets, and allies from the speaker's own group."
    gist = "speak up"
    actions = ("Train bystanders", "Have chairs respond to comments", "Protect those who speak up")
    sized_by = ("targets", "allies")
    size_label = "Silent people who speak up"
    size_meaning = "More people who speak up"
    rank = 2

    type: Literal["extra_objection"] = "extra_objection"
    # fmt: off
    targets: float = declare(Param(
        "share", "More who object for themselves",
        "Targets: this share of people, who used to stay silent, now always object to comments about their own group.",
        0.1, unit="of each group", source=PAPER,
    ))
    allies: float = declare(Param(
        "share", "More who object as allies",
        "This share of people, who used to stay silent, now always object when their own group comments.",
        0.1, unit="of each group", source=PAPER,
    ))
    who: str = declare(Param(
        "choice", "Who speaks up",
        "The best connected are those of the silent who have most ties, and so attend most meetings. This goes beyond "
        "the paper, and needs the network: without it the two choices are the same.",
        "anyone", choices={"anyone": "Anyone", "best_connected": "The best connected"},
    ))
    # fmt: on

    @property
    def by_ties(self) -> bool:
        return self.who == "best_connected"

    @property
    def requires(self) -> Record:
        return {"network": True} if self.by_ties else {}

    def effect(self, year: int, levels: Levels) -> Conditions:
        strength = self.strength(year)
        return Conditions(
            recruitments=(Recruitment(levels, self.targets * strength, self.allies * strength, self.by_ties),)
        )

    def wording(self, groups: Groups) -> str:
        targets, allies = exact_percent(self.targets), exact_percent(self.allies)
        who = ", the best connected first" if self.by_ties else ""
        if targets == allies:
            return f"{targets} more people object to biased comments{who}"
        return f"{targets} more people object to biased comments as targets, and {allies} more as allies{who}"

    def short_wording(self, groups: Groups) -> str:
        if self.by_ties:
            return f"the best connected {self.gist}"
        if self.targets == self.allies != ExtraObjection().targets:
            return f"{exact_percent(self.targets)} more {self.gist}"
        return self.gist

    @classmethod
    def forms(cls, baseline: Institution) -> list[Self]:
        return [cls(who=who) for who in cls.params()["who"].choices]

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        silent = max(study.assumptions.target_tenths.count(0), study.assumptions.ally_tenths.count(0)) / 10
        return Reach(0, min(0.2, silent), silent) if silent else None

    def caveats(self, study: LeverContext, others: Sequence[Lever]) -> Iterator[str]:
        given = study.assumptions
        if any(self.active(year) and now.silence == 1 for year, now in enumerate(study.schedule(others), 1)):
            yield "While nobody objects, more objection has no effect."
        if self.unmet(given):
            yield "Without the network everybody is equally connected, so the best connected do the same as anyone."
        elif self.by_ties and given.linked_traits:
            yield (
                "In this version of the research a person's traits are linked, so “anyone” is not a random pick. "
                "The best connected differ from them in bias as well as in ties."
            )
        if self.targets and given.step_target == given.step_silence:
            effect = (
                "strain, not comments" if given.exit_threshold is None else "only strain, and through it who leaves"
            )
            yield f"In this version of the research, objecting for oneself teaches nobody: more of it changes {effect}."
        for role, extra, tenths in (
            ("for themselves", self.targets, given.target_tenths),
            ("as allies", self.allies, given.ally_tenths),
        ):
            if extra > (silent := tenths.count(0) / 10):
                yield f"Only {exact_percent(silent)} of people never object {role}, so no more than that can join in."


class NoObjection(Lever):
    title = "Nobody objects"
    summary = "The paper's control: every comment goes unchallenged, whatever else is in force."
    rank = 200

    type: Literal["no_objection"] = "no_objection"

    def effect(self, year: int, levels: Levels) -> Conditions:
        return Conditions(silence=self.strength(year))

    def wording(self, groups: Groups) -> str:
        return self.title
