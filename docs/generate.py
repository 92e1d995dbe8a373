"""Write the two pages of the manual that are computed: `uv run python docs/generate.py`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from parity_lab.baselines.presets import PRESETS
from parity_lab.engine.metrics import METRICS
from parity_lab.paper.experiments import FULL_RUNS
from parity_lab.paper.method import plausible, rule_differences, sections
from parity_lab.paper.verdicts import Claim, Verdict, verdicts
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.version import MODEL_VERSION

MADE_BY = "`uv run python docs/generate.py` writes this page."


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def parameters() -> str:
    parts = [f"# Parameters\n\n{MADE_BY} In a study file, shares are fractions: 0.5, not 50%."]
    for section in sections():
        header = ["Field", "Meaning", "Default", "Allowed", "Plausible", "Basis and source"]
        rows = (
            [
                f"`{name}`",
                f"{p.label} ({p.unit}). {p.help}" if p.unit else f"{p.label}. {p.help}",
                p.default if p.kind == "choice" else p.show(p.default),
                p.allowed,
                plausible(p),
                f"{p.evidence}: {p.source}",
            ]
            for name, p in section.params.items()
        )
        parts += filter(None, [f"## {section.title}", section.about, table(header, rows) if section.params else ""])
    header, differences = rule_differences()
    named = [header[0], *(f"`{rules}`: {name}" for rules, name in RULE_NAMES.items())]
    parts.append(f"## Rule sets\n\n`rules` sets these, unless the file gives them.\n\n{table(named, differences)}")
    metrics = ([f"`{name}`", metric.meaning] for name, metric in METRICS.items() if metric.groups)
    parts.append(f"## Metrics\n\n{table(['Metric', 'For that year, level and group'], metrics)}")
    presets = ([f"`{key}`", ", ".join(p.institution.level_names), p.source] for key, p in PRESETS.items())
    parts.append(f"## Presets\n\n{table(['Id', 'Levels', 'Source'], presets)}")
    return "\n\n".join(parts) + "\n"


def replication(judged: Sequence[tuple[Claim, list[Verdict]]] = ()) -> str:
    rows = (
        [f"**{claim.figure}: {claim.claim}** {claim.criterion}", *(f"**{v.word}.** {v.numbers}" for v in found)]
        for claim, found in judged or verdicts(Simulator(), FULL_RUNS)
    )
    return f"""# Replication

The claims of Momennejad, Sinclair and Cikara, *Computational Justice* (2019, doi:10.1101/776211), under each
[rule set](parameters.md#rule-sets), from {FULL_RUNS:,} runs of model version {MODEL_VERSION} with seed 1.
{MADE_BY}

"Above", "falls" and the like mean that the 95% interval of the run-by-run difference leaves out 0. Comments and
costs are per mixed meeting. The paper's measure of an institution's cost is the average woman's cost plus the
average man's; the total over all 100 people and all meetings stands beside it.

{table(["Claim and criterion", *(f"`{rules}`" for rules in RULE_NAMES)], rows)}
"""


if __name__ == "__main__":
    for page in (parameters, replication):
        Path(__file__).with_name(f"{page.__name__}.md").write_text(page(), encoding="utf-8")
