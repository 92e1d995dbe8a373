"""The totals that are kept after an upload's rows are dropped, and the baselines and crossed groups made from them."""

import gzip
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import polars as pl
from polars import col

from parity_lab.baselines.history import fit_table
from parity_lab.baselines.presets import MADE_UP_STAFF
from parity_lab.baselines.privacy import marked_as_pooled, with_parts_pooled
from parity_lab.diagnosis.breakdown import Partition
from parity_lab.diagnosis.crossed import CrossedGroup, Crossing
from parity_lab.importer.cells import key
from parity_lab.importer.files import read_files
from parity_lab.importer.reading import Reading
from parity_lab.importer.steps import NO_ANSWER, REMAINDER, Import, adding_up, split, splitting_columns
from parity_lab.importer.suggest import words
from parity_lab.importer.tally import CELL, IS_LATEST, OTHER, Totals, added_up, with_flows
from parity_lab.study import FIRST, NAME_LENGTH, SECOND, Groups, Institution, StudyError, shortened, upper_first

EVERYONE_ELSE = "other staff"
MOST_COLUMNS = 30
_MAY_BE_ANSWERS = ("none", "na")  # no religion, North America
_DECLINED = words.Words("declin* refus* prefer*")
_NEGLIGIBLE = 0.05  # of a mean that is other people's pay
_BORROWED, _PAID = col.borrowed, col.paid


def with_pay_pooled(parts: Totals, whole: Totals) -> Totals:
    """Return the parts with safe pay for the latest year only, and how many people's worth of it is `borrowed`."""
    cells = parts.cells.with_columns(pl.col("payroll", "paid") * (IS_LATEST & (col.group != OTHER)), borrowed=0.0)
    if cells["paid"].sum():
        pooled = with_parts_pooled(replace(parts, cells=cells).history(), whole.history())
        modelled = cells.filter(col.group != OTHER).with_columns(
            payroll=(pooled["pay"] * pooled["paid"]).fill_null(0),
            paid=pooled["paid"] * pooled["pay"].is_not_null().cast(pl.Float64),
            borrowed=pooled["borrowed"].cast(pl.Float64),
        )
        cells = pl.concat([modelled, cells.filter(group=OTHER)]).sort(CELL)
    return replace(parts, cells=cells)


def staffed_parts(totals: Totals) -> list[str]:
    """Return the names of the parts that have anyone of either group today."""
    staffed = totals.cells.filter(IS_LATEST, col.group != OTHER, col.headcount > 0)
    return staffed["part"].unique(maintain_order=True).to_list()


def crossed_baseline(totals: Totals, whole: Institution, crossed: CrossedGroup) -> Institution:
    """Return the whole with a crossed group set against everyone else. Its benchmark is its share of all staff."""

    def regrouped(frame: pl.DataFrame, *parts: str) -> pl.DataFrame:
        """The two sides as parts of one group, so that only moves between them are transfers."""
        sides = (((pl.col(part) != crossed.part) | (col.group != crossed.group)).cast(pl.String) for part in parts)
        return frame.filter(col.group != OTHER).with_columns(*sides, group=pl.lit(FIRST, pl.Int16))

    years = totals.cells.filter(part=crossed.part).select("year")
    cells = regrouped(totals.cells.join(years, "year", "semi", nulls_equal=True), "part")
    cells = added_up(cells).join(cells.group_by(CELL).agg(_BORROWED.sum()), CELL, nulls_equal=True)
    cells = with_flows(cells, None if totals.moves is None else regrouped(totals.moves, "from_part", "to_part"))
    cells = cells.with_columns(part=pl.lit(""), group=pl.when(part="true").then(SECOND).otherwise(FIRST)).sort(CELL)
    both = replace(totals, cells=cells, groups=Groups(crossed.name, EVERYONE_ELSE))
    return _fitted(both, whole, upper_first(crossed.name)).replace(senior_from=whole.senior_from)


def _fitted(totals: Totals, whole: Institution, name: str) -> Institution:
    """Return the fit to one part's totals, under the whole's names and year."""
    cells = totals.cells
    if len(whole.history) == 1:  # then the visitor may have changed the year
        cells = cells.with_columns(year=pl.lit(whole.history[0].year, pl.Int64))
    if not whole.has_pay or cells.group_by("group").agg(_BORROWED.sum() > _PAID.sum() / 2)["borrowed"].any():
        cells = cells.with_columns(paid=0)  # most of a group's pay would be other people's
    table = replace(totals, cells=cells, levels=whole.level_names).history()
    fitted = fit_table(table, name=_name_within(whole.name, name)).institution.replace(year=whole.year)
    if not cells["borrowed"].sum():
        return fitted
    pooled = [whole.level_names[rank] for rank in totals.cells.filter(_BORROWED > _NEGLIGIBLE * _PAID)["rank"]]
    levels = [
        level.replace(pay_estimated=True) if level.pay and level.name in pooled else level for level in fitted.levels
    ]
    return marked_as_pooled(fitted.replace(levels=levels))


def _name_within(whole: str, part: str) -> str:
    """Return "Acme: Sales". If that is too long, the whole's name gives way first."""
    part = one_line(part, NAME_LENGTH - 24)
    return f"{one_line(whole, NAME_LENGTH - len(part) - 2)}: {part}"


def one_line(text: str, most: int) -> str:
    """Return the text without control characters, and shortened in the middle to at most this length."""
    text = "".join(filter(str.isprintable, " ".join(text.split()))) or "?"
    return shortened(text, most)


def crossing(totals: Totals, by: str, everyone: Sequence[Sequence[int]]) -> Crossing:
    """Return today's crossed groups. `everyone` has the whole's pair of headcounts at each level."""
    today, groups = totals.cells.filter(IS_LATEST).cast({"headcount": pl.Int64}), totals.groups
    modelled = today.filter(col.group != OTHER).group_by("part", "group", maintain_order=True).agg("headcount")
    crossed = [
        CrossedGroup(_name(by, part, groups.people(group)), part, group, tuple(people), _is_stated(part))
        for part, group, people in modelled.rows()
        if sum(people)
    ]
    wholes = [
        CrossedGroup(f"all {groups.people(group)}", None, group, people)
        for group, people in enumerate(zip(*everyone, strict=True))
    ]
    return Crossing(by, totals.levels, wholes, crossed, int(today.filter(group=OTHER)["headcount"].sum()))


def _is_stated(part: str) -> bool:
    is_missing = words.is_not_given(part) and part[:1].isalpha() and key(part) not in _MAY_BE_ANSWERS
    return not (part in (NO_ANSWER, REMAINDER) or is_missing or _DECLINED.occur_in(part))


def _name(column: str, part: str, people: str) -> str:
    """Return "Asian women". A value that would not read so is quoted, with its column if it needs that."""
    value = part.replace("_", " ")
    if not value[0].isalpha() or words.yes_or_no(value) is not None or key(value) in _MAY_BE_ANSWERS:
        value = f"“{column.replace('_', ' ')}: {value}”"
    elif not _is_stated(part):
        value = f"“{value}”"
    people = one_line(people, NAME_LENGTH // 3)
    return f"{one_line(value, NAME_LENGTH - len(people) - 1)} {people}"


@dataclass(frozen=True, eq=False)
class KeptTotals:
    """An upload's totals by column. A column's parts are fitted when they are first asked for, and then cached."""

    whole: Institution
    by_column: dict[str, Totals]
    """Their parts add up to the whole, and their pay is already pooled."""
    partitions: dict[str, Partition] = field(default_factory=dict, init=False)
    crossings: dict[str, Crossing] = field(default_factory=dict, init=False)

    def partition(self, column: str) -> Partition:
        """Return the whole with a baseline for each part that has staff today."""
        if column not in self.partitions:
            totals, whole, parts = replace(self.by_column[column], groups=self.whole.groups), self.whole, {}
            for name in staffed_parts(totals):
                fitted = _fitted(replace(totals, cells=totals.cells.filter(part=name)), whole, name)
                parts[name] = fitted.replace(benchmark=whole.benchmark)
            self.partitions[column] = Partition(column, whole, parts)
        return self.partitions[column]

    def crossing(self, column: str) -> Crossing:
        if column not in self.crossings:
            totals = replace(self.by_column[column], groups=self.whole.groups, levels=self.whole.level_names)
            self.crossings[column] = crossing(totals, column, self.whole.headcounts)
        return self.crossings[column]

    def is_whole(self, baseline: Institution) -> bool:
        """Return whether the baseline has the whole's headcounts, under whatever names and rates."""
        same_people = baseline.headcounts == self.whole.headcounts
        return same_people and (baseline.groups == self.whole.groups or EVERYONE_ELSE not in baseline.groups)

    def following(self, baseline: Institution) -> "KeptTotals":
        """Return the totals under the names, rates and benchmark that the visitor has since given the whole."""
        if baseline == self.whole or not self.is_whole(baseline):
            return self
        return KeptTotals(baseline, self.by_column)


def keep_totals(found: Import, whole: Institution) -> KeptTotals | None:
    """Return the totals of a file that has been read in full, or None if no column splits it."""
    by_column, totals = {}, found.settled()
    for column in splitting_columns(found)[:MOST_COLUMNS]:
        with suppress(StudyError):  # a column that cannot split the file is not offered
            parts = adding_up(totals, split(found, column))
            if len(staffed_parts(parts)) > 1:
                by_column[column] = with_pay_pooled(parts, totals)
    return KeptTotals(whole, by_column) if by_column else None


PARTS_BY, CROSSED_BY = "Division", "Ethnicity"

EXAMPLE_FILE = Path(__file__).with_name("made_up_staff.csv.gz")
"""A staff list for a visitor who has no file. Its women leave Sales faster, and some are promoted less."""


@cache
def example_totals() -> KeptTotals:
    """Return the example as a confirmed upload leaves it. It is nobody's own, so visitors share it."""
    found = Import(read_files({"": gzip.decompress(EXAMPLE_FILE.read_bytes())}), Reading())
    totals = keep_totals(found, fit_table(found.settled().history(), found.pay_gap, name=MADE_UP_STAFF).institution)
    assert totals
    return totals
