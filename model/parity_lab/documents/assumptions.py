"""The part of a document that states its assumptions and limits."""

from collections.abc import Sequence

from parity_lab.baselines.descriptions import source
from parity_lab.baselines.rate_origins import basis, rates_by_level
from parity_lab.compare.caveats import notes
from parity_lab.engine.runs import Runs
from parity_lab.loading.defaults import changed_assumptions
from parity_lab.output.outline import Chapter, Point
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.paper.method import LIMITS, MEETING_LIMITS
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.params import Param
from parity_lab.study.study import Study
from parity_lab.study.words import Unit, quoted, upper_first


def assumptions_and_limits(
    study: Study, results: Sequence[Runs], scope: int, said_before: Sequence[str], meetings: bool
) -> list[Chapter]:
    """Return two chapters. A document that does not tell of the meetings skips their notes and their limits."""
    params = Assumptions.params(study.baseline.groups)
    changed = [f"{params[name].label}: {params[name].show(v)}" for name, v in changed_assumptions(study).items()]
    found = notes(study, results, scope, meetings)
    said = [
        Point(source(study.baseline), "Source"),
        *(Point(f"{upper_first(rates)}.", how) for how, rates in basis(study.baseline).items()),
        Point(f"{'; '.join(changed) or 'None'}.", "Changed assumptions"),
        *(Point(note, quoted(names)) for note, names in found.items() if note not in said_before),
    ]
    left_out = [Point(words, heading) for heading, words in (LIMITS | MEETING_LIMITS if meetings else LIMITS).items()]
    tables = [rates_by_level(study.baseline), _assumption_table(study)]
    return [
        Chapter("Assumptions", "This is a simulation for comparing options, not a forecast.", said, data=tables),
        Chapter("Limits", "There is much that the model leaves out.", left_out),
    ]


def _assumption_table(study: Study) -> Table:
    changed = changed_assumptions(study)
    rows: list[list[Cell]] = [
        [
            p.label,
            _value(p, getattr(study.assumptions, name)),
            p.unit,
            "yes" if name in changed else "",
            p.evidence,
            p.source,
        ]
        for name, p in Assumptions.params(study.baseline.groups).items()
    ]
    return Table(["Assumption", "Value", "Unit", "Changed", "Basis", "Source"], rows, "Assumptions")


def _value(param: Param, value: object) -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return param.show(value)
    scale, suffix = (100, "%") if param.kind == "share" else (1, "")
    decimals = f"{value * scale:.8f}".rstrip("0").partition(".")[2]
    return Quantity(value, Unit(len(decimals), scale, suffix))
