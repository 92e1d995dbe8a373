"""The part of a document that states its assumptions and limits."""

from collections.abc import Sequence

from parity_lab.baselines.descriptions import source
from parity_lab.baselines.rate_origins import basis, counted_words, origin_words
from parity_lab.compare.caveats import notes
from parity_lab.engine.runs import Runs
from parity_lab.loading.defaults import changed_assumptions
from parity_lab.output.outline import Chapter, Point, TextTable
from parity_lab.output.tables import Cell, Quantity
from parity_lab.paper.method import LIMITS, MEETING_LIMITS
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution, Level
from parity_lab.study.params import Param
from parity_lab.study.small_counts import any_small
from parity_lab.study.study import Study
from parity_lab.study.words import PEOPLE, PERCENT, Unit, quoted, upper_first


def limit_points(meetings: bool = True) -> list[Point]:
    """Return what the model leaves out. A document that does not tell of the meetings skips their limits."""
    return [Point(words, heading) for heading, words in (LIMITS | MEETING_LIMITS if meetings else LIMITS).items()]


def assumptions_and_limits(
    study: Study, results: Sequence[Runs], scope: int, said_before: Sequence[str], meetings: bool
) -> Chapter:
    params = Assumptions.params(study.baseline.groups)
    changed = [f"{params[name].label}: {params[name].show(v)}" for name, v in changed_assumptions(study).items()]
    found = notes(study, results, scope, meetings)
    said = [
        Point(source(study.baseline), "Source"),
        *(Point(f"{upper_first(rates)}.", how) for how, rates in basis(study.baseline).items()),
        Point(f"{'; '.join(changed) or 'None'}.", "Changed assumptions"),
        *(Point(note, quoted(names)) for note, names in found.items() if note not in said_before),
    ]
    return Chapter("Assumptions and limits", "This is a simulation for comparing options, not a forecast.", said)


def assumption_table(study: Study) -> TextTable:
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
    return TextTable("Assumptions", ["Assumption", "Value", "Unit", "Changed", "Basis", "Source"], rows)


def _value(param: Param, value: object) -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return param.show(value)
    scale, suffix = (100, "%") if param.kind == "share" else (1, "")
    decimals = f"{value * scale:.8f}".rstrip("0").partition(".")[2]
    return Quantity(value, Unit(len(decimals), scale, suffix))


def rate_table(institution: Institution) -> TextTable:
    """Return each level's rates, one to a row, with their raw counts or else with how they were got."""
    groups = institution.groups
    rows: list[list[Cell]] = []
    for at, level in reversed(list(enumerate(institution.levels))):
        origins = dict(level.origins)
        for name, param in Level.params(groups).items():
            value = getattr(level, name)
            if name == "people" or value is None or (at == 0 and name in ("promotion_bias", "outside_hires")):
                continue
            if name in origins and origins[name].is_solved:
                rows.append([level.name, param.label, "not known", origins[name].words])
                continue
            if name == "pay" and any_small(level.people) and "pay" not in institution.altered:
                rows.append([level.name, param.label, "withheld", "a group here has fewer than five people"])
                continue
            how = origin_words(name, origins[name]) if name in origins else "as given" if value else "assumed"
            if name == "pay" and level.pay_estimated:
                how = "pooled or filled in"
            unit = PERCENT if param.kind == "share" else PEOPLE
            for group in BOTH if param.pair else [None]:
                label = param.label if group is None else f"{param.label}, {groups.people(group)}"
                figure = Quantity(value if group is None else value[group], unit)
                rows.append([level.name, label, figure, counted_words(institution, at, name, group) or how])
    return TextTable("Each level's rates", ["Level", "Rate", "Value", "How it was got"], rows)
