"""Tell which columns of a table hold figures, and what a heading or a row's label says that a figure measures."""

from collections.abc import Collection

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.pay.columns import names_pay
from parity_lab.importer.tables.periods import holds_periods, period_columns
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS

_HEADCOUNT = Words("headcount hc *bestand effectif*")
_ABOUT_COUNT = words.TOTAL | words.PERIOD | Words(r"head obs end closing thousand* \d+")
_FLOW_WORDS = {"hires": words.HIRE, "leavers": words.LEAVE_ALONE, "promotions": words.PROMOTE}
_ABOUT_FLOW = words.COUNT | words.PART | _ABOUT_COUNT | Words("new external *voluntary during into full part")


def names_a_headcount(heading: str) -> bool:
    return (words.COUNT | words.TOTAL).make_up(heading, _ABOUT_COUNT)


def says_what_it_counts(heading: str) -> bool:
    return names_a_headcount(heading) or bool(dates.PERIOD.search(heading)) or measure_of(heading) in FLOWS


def measure_of(label: str) -> str | None:
    """Return headcount, a flow, pay, percent, fte or other, or None if the label does not say, as "Part-time"."""
    if words.PERCENT.occur_in(label) and not names_pay(label):
        return "percent"
    if words.PAY.occur_in(label) and names_pay(label):
        return "pay"
    if words.PROMOTE.occur_in(label):
        return "other" if Words("out from").occur_in(label) else "promotions"
    if words.PART.occur_in(label) and not words.FTE.occur_in(label):
        plain_words = {"hires": Words("hires joiners"), "leavers": Words("leavers")}
        return next((flow for flow, said in plain_words.items() if said.occur_in(label)), None)
    if Words("opening start begin* anfang* debut inici*").occur_in(label):
        return "other"
    if words.key(label) == "terms":
        return "leavers"
    measures = {"headcount": _HEADCOUNT, "hires": words.HIRE, "leavers": words.LEAVE, "fte": words.FTE}
    return next((measure for measure, said in measures.items() if said.occur_in(label)), None)


def is_doubtful_flow(label: str) -> bool:
    """Return whether a label only mentions a flow, as "Retired and returned" does, and so may be a kind of staff."""
    flow = measure_of(label)
    return flow in FLOWS and not _FLOW_WORDS[flow].make_up(label, _ABOUT_FLOW)


def figure_columns(table: Table, choices: Choices, groups: Collection[str]) -> list[str]:
    """Return the columns of numbers that are not labels. One plainly named as a count is one, whatever it holds."""
    sample = table.sample
    told = [name for role in ("level", "year") for name in table.find(choices.columns.get(role, ""))]
    labels = {*groups, *told, *period_columns(sample), *filter(names_the_level, sample.columns)}
    if words.LEVEL.occur_in(first := sample.columns[0]) and not words.gender_in(first):
        labels.add(first)

    def holds_figures(cells: pl.Series) -> bool:
        if words.key(cells.name) in ("count", "headcount", "anzahl", "women", "men"):
            return True
        unexplained = not says_what_it_counts(cells.name) and not words.gender_in(cells.name)
        return numbers.mostly_numbers(cells) and not (unexplained and holds_periods(cells))

    return [cells.name for cells in sample if cells.name not in labels and holds_figures(cells)]
