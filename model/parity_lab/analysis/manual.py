"""The parameter tables of the Method page and the manual, made from the declarations."""

from collections.abc import Iterator
from typing import NamedTuple

from parity_lab.study.assumptions import RULE_NAMES, Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.levers import INTERVENTIONS, NoObjection
from parity_lab.study.params import Param

LIMITS = {
    "Two genders only": "People of other or undeclared genders are outside the model.",
    "No intersectionality": "Race, age, disability and class play no part.",
    "No networks": "People meet at random within a level. There are no friends, bosses or cliques.",
    "Few measured numbers": "Most are assumed, or borrowed from small studies of other settings.",
    "No backlash, pay, care work or labour market": "Any share of hires is taken to be achievable.",
    "The pace is a guess": "The number of meetings a year sets the speed of all cultural change.",
    "The rules are uncertain": "The paper's text and its code differ, and some findings differ with them.",
    "Ranges show chance alone": "They do not cover the model being wrong.",
}


class Section(NamedTuple):
    title: str
    params: dict[str, Param]


def sections() -> Iterator[Section]:
    timing = NoObjection.params()
    yield Section("Assumptions", Assumptions.params())
    yield Section("Each level of an institution", Level.params())
    yield Section("Every intervention", timing)
    for kind in INTERVENTIONS.values():
        if own := {name: param for name, param in kind.params().items() if name not in timing}:
            yield Section(kind.title, own)


def plausible(param: Param) -> str:
    if param.plausible and (param.kind == "tenths" or param in Level.params().values()):
        return "half to one and a half times"
    return (", " if param.kind == "choice" else " to ").join(map(param.show, param.plausible))


def rule_differences() -> tuple[list[str], list[list[str]]]:
    """The switches on which the rule sets differ, as a header and rows."""
    sets = [Assumptions(rules=rules) for rules in RULE_NAMES]
    rows = [
        [param.label, *(param.show(getattr(one, name)) for one in sets)]
        for name, param in Assumptions.params().items()
        if name != "rules" and len({getattr(one, name) for one in sets}) > 1
    ]
    return ["Rule", *RULE_NAMES.values()], rows
