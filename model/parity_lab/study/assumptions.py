"""The assumptions, which apply to the baseline and every scenario alike."""

from collections.abc import Callable
from typing import Any, Self

from pydantic import model_validator

from parity_lab.study.params import PAPER, Declared, Param, Record, Tenths, declare

TEAM_SIZE = 100
TIES_TENTHS = (0.30, 0.45, 0.66, 0.75, 0.82, 0.95, 1.07, 1.24, 1.60, 2.15)
"""Work ties relative to the mean, by tenths of the 71 lawyers in Lazega's The Collegial Phenomenon (2001)."""
FITTED_DRIFT = 0.14

COSTS = "Strain"
_CODE = "The paper's text, or its authors' code, by rule set"
_TWEETS = f"Munger (2017), on racist tweets, as read by {PAPER}"

_PUBLISHED = {
    "step_target": 0.1,
    "step_ally": 0.0,
    "target_objection_costs_speaker": False,
    "full_bias_can_fall": False,
    "zero_bias_seed": 0.005,
    "own_ally": True,
    "linked_traits": True,
}
# Each rule set, as its departures from the declared defaults.
_RULE_SETS: dict[str, Record] = {
    "described": {},
    "published": _PUBLISHED,
    "revised": {**_PUBLISHED, "step_ally": -0.1},
}
RULE_NAMES = {"described": "Paper's text", "published": "2019 code", "revised": "2020 code"}


def _section(title: str, **usual: Any) -> Callable[..., Any]:
    """Return a function that declares a parameter in this section. It takes a `Param`'s arguments."""
    return lambda *given, **more: declare(Param(*given, **{"section": title, **usual, **more}))


_time = _section("Time and chance")
_meetings = _section("People and meetings", source=PAPER, evidence="assumed")
_beyond = _section("Beyond the paper")
_strain = _section(COSTS, unit="strain points", source=PAPER, evidence="assumed")
_rule = _section("Learning rules", source=_CODE, evidence="assumed")


def _step(label: str, default: float, plausible: tuple[float, float], source: str = _TWEETS) -> Any:
    explanation = "How much a comment changes the paper's bias, for everyone present of the speaker's group."
    return _rule(
        "share", label, explanation, default, -0.5, 0.5, unit="of the current habit", plausible=plausible,
        source=source, evidence="estimated",
    )  # fmt: skip


def _cost(label: str, explanation: str, default: float, **more: Any) -> Any:
    return _strain("number", label, explanation, default, 0, 10, 0.1, plausible=(default / 2, default * 2), **more)


def _trait(label: str, explanation: str, default: Tenths, **more: Any) -> Any:
    halved = tuple(p / 2 for p in default)
    raised = tuple(min(1.0, round(p * 1.5, 3)) for p in default)
    explanation += " One probability for each tenth of people, the same for both groups."
    return _meetings("tenths", label, explanation, default, unit="probability", plausible=(halved, raised), **more)


class Assumptions(Declared):
    # fmt: off
    rules: str = declare(Param(
        "choice", "Research version",
        "The rule set. The paper's text and two versions of its authors' code differ in what objecting teaches people.",
        "described", choices=RULE_NAMES, plausible=tuple(RULE_NAMES), source=_CODE, evidence="assumed",
    ))
    years: int = _time(
        "whole", "Years ahead",
        "How far to look, from the year of the headcounts. Headline figures are for the last year. Left out, it is the "
        "default plus the age of the headcounts.",
        20, 1, 200, 1, "years",
    )
    history_years: int = _time(
        "whole", "Years of meetings before today",
        "Years of history, at today's headcounts, in which people pick up habits.",
        10, 0, 100, 1, "years", plausible=(5, 20), evidence="assumed",
    )
    meetings_per_year: int = _time(
        "whole", "Meetings a year",
        "Sets the pace of cultural change against turnover. The paper counts meetings, not years: "
        "at 100 a year, its 1,000 meetings are 10 years.",
        100, 1, 5000, 10, "per 100 people", plausible=(50, 200), evidence="assumed",
    )
    replicates: int = _time(
        "whole", "Simulated futures", "The number of runs. More give steadier averages.",
        100, 1, 100_000, 50,
    )
    seed: int = _time(
        "whole", "Random seed", "The same seed gives the same results.",
        1, 0, 2**32 - 1, 1,
    )
    drift: float = _time(
        "number", "Yearly drift in hiring and promotion",
        "How far the odds that a hire or a promotion goes to {first} wander each year: the standard deviation of a "
        "random walk in their logarithm. A baseline fitted to flows opens with 0.14.",
        0.0, 0, 1, 0.01, evidence="estimated",
        source="Chosen so that the band holds 8 in 10 of the Australian Public Service's shares at five years",
    )
    meeting_min: int = _meetings(
        "whole", "Smallest meeting", "Every size from the smallest to the largest is equally likely.",
        2, 2, 16, 1, "people", plausible=(2, 4),
    )
    meeting_max: int = _meetings(
        "whole", "Largest meeting", "Every size from the smallest to the largest is equally likely.",
        8, 2, 16, 1, "people", plausible=(5, 12),
    )
    bias_tenths: Tenths = _trait(
        "Starting habit of commenting",
        "The paper's bias: the chance of making a biased comment when one's group is not outnumbered.",
        (0, 0, 0, 0, 0, 0.2, 0.4, 0.6, 0.8, 1),
    )
    target_tenths: Tenths = _trait(
        "Objecting for oneself", "The chance of objecting as a target, to a comment about one's own group.",
        (1, 0.66, 0.33, 0.33, 0, 0, 0, 0, 0, 0),
        source=f"Swim & Hyers (1999), as rounded by {PAPER}", evidence="measured",
    )
    ally_tenths: Tenths = _trait(
        "Objecting as an ally", "The chance of objecting to a comment by someone of one's own group.",
        (0.66, 0.33, 0, 0, 0, 0, 0, 0, 0, 0),
        source=f"Swim et al. (2001), on noticing sexism, as read by {PAPER}", evidence="estimated",
    )
    network: bool = _beyond(
        "switch", "Network",
        "Some people have more ties than others, and attend meetings in proportion to them. The spread of ties is "
        "that of one law firm. In the paper, everybody is equally likely to attend.",
        False, plausible=(False, True), source="Lazega (2001): one firm of 71 lawyers",
        evidence="estimated",
    )
    closed_doors: float = _beyond(
        "share", "Talk behind closed doors",
        "How readily people comment when only their own group is present, against their usual habit. No target hears "
        "it, but allies may object and everyone there learns. Nobody has measured this. In the paper it is 0.",
        0.0, unit="of the usual habit", plausible=(0.0, 1.0), source="No data", evidence="assumed",
    )
    cost_targeted: float = _cost(
        "Strain of hearing a comment", "The paper's cost, for everyone present of the group that it is aimed at.", 1.0,
    )
    cost_target_objection: float = _cost(
        "Strain of objecting for oneself", "Paid by each target who objects to a comment.", 1.0,
    )
    cost_ally_objection: float = _cost(
        "Strain of objecting as an ally", "Paid by each ally who objects to a comment.", 0.8,
        source=f"Czopp & Monteith (2003), as read by {PAPER}", evidence="estimated",
    )
    cost_confronted: float = _cost(
        "Strain of being confronted", "Paid by the speaker, once for each comment that is challenged.", 1.0,
    )
    exit_threshold: float | None = _strain(
        "number", "Strain at which people leave",
        "The exit threshold: people leave once the strain they have borne since joining passes this. "
        "No data lies behind it: try 50, which someone who is heavily outnumbered reaches in about ten years.",
        None, 1, 10_000, 5, plausible=(30, 100), unset="off",
        source=f"No data. {PAPER} name it as their next step",
    )
    step_silence: float = _step(
        "Change in habit when nobody objects", 0.1, (0.05, 0.15), PAPER,
    )
    step_target: float = _step(
        "Change in habit when only those addressed object", -0.05, (-0.1, 0.0),
    )
    step_ally: float = _step(
        "Change in habit when an ally objects", -0.1, (-0.15, -0.05),
    )
    target_objection_costs_speaker: bool = _rule(
        "switch", "The speaker feels it when only those addressed object",
        "Otherwise only an ally's objection costs them.", True,
    )
    full_bias_can_fall: bool = _rule(
        "switch", "Someone who always comments can change", "Whether a bias of 1 can fall.", True,
    )
    zero_bias_seed: float = _rule(
        "number", "Seed of the habit in those without it",
        "When bias rises, a bias of 0 becomes this number times the rise. At 0 the unbiased stay so.",
        0.0, 0, 0.1, 0.001,
    )
    own_ally: bool = _rule(
        "switch", "The speaker can be their own ally", "A speaker may object to their own comment.", False,
    )
    linked_traits: bool = _rule(
        "switch", "A person's three traits are linked",
        "Bias and both ways of objecting come from the same tenth. Otherwise they are independent.", False,
    )
    # fmt: on

    @model_validator(mode="before")
    @classmethod
    def _fill_switches(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("rules"), str):
            return {**_RULE_SETS.get(data["rules"], {}), **data}
        return data

    @model_validator(mode="after")
    def _sizes_in_order(self) -> Self:
        if self.meeting_min > self.meeting_max:
            raise ValueError(f"meeting_min ({self.meeting_min}) must not be above meeting_max ({self.meeting_max})")
        return self

    def departures(self, reference: "Assumptions") -> Record:
        """Return the fields that differ from `reference`, leaving out switches that merely follow the rule set."""
        if reference.rules != self.rules:
            return {"rules": self.rules, **self.departures(reference.under(self.rules))}
        return {name: value for name, value in self if value != getattr(reference, name)}

    def under(self, rules: str) -> "Assumptions":
        """Return these assumptions under another rule set. Switches that were set by hand are kept."""
        return Assumptions(rules=rules, **self.departures(Assumptions(rules=self.rules)))
