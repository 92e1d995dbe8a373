"""The parameter tables of the Method page and the manual, made from the declarations."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from parity_lab.study.assumptions import RULE_NAMES, Assumptions
from parity_lab.study.groups import GENDERS
from parity_lab.study.institution import Institution, Level
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import CareerLever
from parity_lab.study.params import Param
from parity_lab.study.words import lower_first

LIMITS = {
    "Two groups only": "People in neither group, or who have not said, are outside the model.",
    "One comparison at a time": "A crossed group is simulated only against everyone else.",
    "Few measured numbers": "Most are assumed, or borrowed from small studies of other settings.",
    "No backlash, care work or labour market": "A lever is an outcome, and any size of it is taken to be achievable.",
    "Ranges can be too narrow": "They cover chance and uncertain rates, but not the model being wrong.",
}
MEETING_LIMITS = {
    "A simple network at most": "People meet at random within a level or, with the network on, in proportion to ties "
    "taken from one law firm. There are no friends, bosses or cliques.",
    "Talk behind closed doors is unmeasured": "It is left out unless you turn it on, and then its size is your guess.",
    "The pace is a guess": "The number of meetings a year sets the speed of all cultural change.",
    "The rules are uncertain": "The paper's text and its code differ, and some findings differ with them.",
}
FITS = [
    [
        "Hires and leavers, with headcounts",
        "Each level's exit rates, hires and promotion gap, from the last three years. Promotions that are not given "
        "follow from the rest.",
        "The rates are measured. They say who moved, and not why.",
    ],
    [
        "Headcounts alone, for one year or several",
        "A course. By default each level moves as in similar organisations, and partly on its own trend. It can also "
        "hold today's picture or trend, or have even promotion.",
        "It says where shares are likely to go, and not why. It is no evidence of bias.",
    ],
]
"""What a user has, what is fitted to it, and what that can say."""


class Section(NamedTuple):
    title: str
    params: Mapping[str, Param]
    about: str = ""


def sections() -> Iterator[Section]:
    shared = CareerLever.params()
    yield Section("Assumptions", Assumptions.params())
    yield Section("An institution", Institution.params())
    yield Section("Each level of an institution", Level.params())
    yield Section("Every lever", shared, "All but “Nobody objects” have levels.")
    for name, kind in LEVERS.items():
        own = {field: param for field, param in kind.params().items() if field not in shared}
        actions = f" Usual actions: {', '.join(map(lower_first, kind.actions))}." if kind.actions else ""
        yield Section(kind.title, own, f"{GENDERS.fill(kind.summary)}{actions} In a study file, its type is {name}.")


def lever_rows() -> list[list[str]]:
    return [[kind.title, GENDERS.fill(kind.summary), "; ".join(kind.actions)] for kind in LEVERS.values()]


def parameter_rows(section: Section) -> list[list[str]]:
    def default(param: Param) -> str:
        return param.show(None) if param.default is None else f"{param.show(param.default)} {param.unit}".strip()

    return [[p.label, p.help, default(p), plausible(p), p.evidence, p.source] for p in section.params.values()]


def plausible(param: Param) -> str:
    """Return a parameter's plausible range in words."""
    if param.plausible and (param.kind == "tenths" or param in Level.params().values()):
        return "half to one and a half times"
    return (", " if param.kind in ("choice", "switch") else " to ").join(map(param.show, param.plausible))


def rule_differences() -> tuple[list[str], list[list[str]]]:
    """Return the switches on which the rule sets differ, as a header and rows."""
    sets = [Assumptions(rules=rules) for rules in RULE_NAMES]
    rows = [
        [param.label, *(param.show(getattr(one, name)) for one in sets)]
        for name, param in Assumptions.params().items()
        if name != "rules" and len({getattr(one, name) for one in sets}) > 1
    ]
    return ["Rule", *RULE_NAMES.values()], rows
