"""Write the two pages of the manual that are computed: `uv run python docs/generate.py`."""

import argparse
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

import parity_lab
from parity_lab.baselines.presets import PRESETS
from parity_lab.cli import COMMANDS, add_app_options
from parity_lab.commands.import_ import add_file_options
from parity_lab.engine.results import METRICS
from parity_lab.paper.claims import Claim, Verdict, verdicts
from parity_lab.paper.experiments import FULL_RUNS
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES, Assumptions
from parity_lab.study.institution import Institution, Level
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import CareerLever
from parity_lab.study.params import Param
from parity_lab.study.target import Allowance, Target
from parity_lab.study.words import GENDERS
from parity_lab.version import MODEL_VERSION

MADE_BY = "`docs/generate.py` writes this page."


def reference() -> str:
    parts = [
        "# Reference",
        f"{MADE_BY} The app's *Method* page explains each parameter, with its source and plausible range. "
        "In a [study file](studies.md), shares are fractions: 0.5, not 50%.",
        "## Assumptions",
        fields(Assumptions.params()),
        "## Rule sets",
        "`rules` sets these, unless the file gives them.",
        rule_sets(),
        "## An institution",
        fields(Institution.params(), explained=True),
        "## Each level",
        fields(Level.params(), explained=True),
        "## Levers",
        *levers(),
        "## Targets",
        fields(Target.params(), explained=True),
        "Each entry in a target's `levers` has a `type` and these fields:",
        fields(Allowance.params(), explained=True),
        "## Metrics",
        entries({name: metric.meaning for name, metric in METRICS.items() if metric.groups}),
        "## Presets",
        entries({key: preset.institution.name for key, preset in PRESETS.items()}),
        "## Commands",
        *commands(),
        "## Python",
        "`help()` gives each function's arguments, result and errors, with an example.",
        entries(dict(functions())),
    ]
    return "\n\n".join(parts) + "\n"


def replication(judged: Sequence[tuple[Claim, list[Verdict]]] = ()) -> str:
    rows = (
        [f"{claim.figure}: {claim.claim}", *map(in_short, found)]
        for claim, found in judged or verdicts(Simulator(), FULL_RUNS)
    )
    return f"""# The paper's claims

These are the claims of *Computational Justice* under each [rule set](method.md#meetings), from {FULL_RUNS:,} runs of
model version {MODEL_VERSION} with seed 1. Comments and costs are per mixed meeting, and a pair is women's and men's.
The app's page *The paper* has each claim's criterion. {MADE_BY}

{table(["Claim", *(f"`{rules}`" for rules in RULE_NAMES)], rows)}
"""


def in_short(verdict: Verdict) -> str:
    numbers = re.sub(r" per mixed meeting| for men", "", verdict.numbers).replace(" for women and ", "/")
    return f"**{verdict.word}.** {numbers}"  # the page says the rest once


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def entries(meanings: Mapping[str, str]) -> str:
    return "\n".join(f"- `{name}`: {meaning}" for name, meaning in meanings.items())


def fields(params: Mapping[str, Param], *, explained: bool = False) -> str:
    """List parameters by their labels, and with their help if they are to be `explained`."""
    lines = []
    for name, param in params.items():
        line = f"- `{name}`: {param.label} ({values(param)})."
        lines.append(f"{line} {param.help}" if explained else line)
    return "\n".join(lines)


def values(param: Param) -> str:
    """Return what a study file may hold for a parameter, and its default."""
    allowed = {
        "switch": "true or false",
        "choice": ", ".join(f"`{choice}`" for choice in param.choices),
        "tenths": "ten probabilities",
        "levels": "a list of names",
    }.get(param.kind, f"{param.low:.10g} to {param.high:.10g}")
    if param.pair:
        allowed += ", by group"
    if param.default is ...:
        return f"{allowed}; required"
    if param.default is None:
        return f"{allowed}; default `null`: {param.unset}"
    return f"{allowed}; default {as_written(param.default)}"


def as_written(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(as_written, dict.fromkeys(value) if len(value) == 2 else value))
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def rule_sets() -> str:
    sets = [Assumptions(rules=rules) for rules in RULE_NAMES]
    rows = ([f"`{name}`", *(as_written(getattr(one, name)) for one in sets)] for name in Assumptions.params())
    differing = (row for row in rows if row[0] != "`rules`" and len(set(row[1:])) > 1)
    return table(["Field", *(f"`{rules}`" for rules in RULE_NAMES)], differing)


def levers() -> Iterator[str]:
    shared = CareerLever.params()
    yield "Every lever has a `type` and these fields, but `no_objection` has no `levels`."
    yield fields(shared, explained=True)
    for name, kind in LEVERS.items():
        yield f"**`{name}`**: {GENDERS.fill(kind.summary)}"
        if own := {field: param for field, param in kind.params().items() if field not in shared}:
            yield fields(own)


def commands() -> Iterator[str]:
    reading = options(add_file_options)
    yield "**`parity-lab`**: open the app."
    yield entries(options(add_app_options))
    for name, (module, summary) in COMMANDS.items():
        own = options(import_module(f"parity_lab.commands.{module}").add_options)
        yield f"**`parity-lab {name}`**: {summary}."
        yield entries({option: meaning for option, meaning in own.items() if option not in reading})
    yield "`parity-lab --version` prints the versions of the program and of the model."
    yield "### Reading a file"
    yield "`import` and `fit` share these options. Repeat one to give it several values."
    yield entries(reading)


def options(add_options: Callable[[argparse.ArgumentParser], None]) -> dict[str, str]:
    """Return the help of each option that the function adds to a command, by the option as it is typed."""
    parser = argparse.ArgumentParser(add_help=False)
    add_options(parser)
    found = {}
    for action in parser._actions:
        value = "{" + ",".join(action.choices) + "}" if action.choices else action.metavar or action.dest.upper()
        if action.option_strings:
            found[action.option_strings[0] + (f" {value}" if action.nargs != 0 else "")] = action.help or ""
    return found


def functions() -> Iterator[tuple[str, str]]:
    """Yield each public function's signature, and the first line of its docstring."""
    for name in parity_lab.__all__:
        if inspect.isfunction(function := getattr(parity_lab, name)):
            bare = [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values()]
            yield f"{name}{inspect.Signature(bare)}", str(function.__doc__).splitlines()[0]


if __name__ == "__main__":
    for page in (reference, replication):
        Path(__file__).with_name(f"{page.__name__}.md").write_text(page(), encoding="utf-8")
