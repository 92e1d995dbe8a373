"""An institution as tables of text that a person can edit, and the institution that those tables describe.

Each table has a row for each level, with its name first. It gives an institution's `labels` and `rows`, and can `read`
edited rows back. Numbers are parsed as a file's would be, and flows pass the check that a file's do.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from parity_lab.baselines.descriptions import pooled_pay_note
from parity_lab.baselines.history import Fitted, refit, with_benchmark_of, with_history
from parity_lab.baselines.presets import EDITED, preset_of
from parity_lab.baselines.privacy import with_small_pay_pooled
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.editing.uploaded import example_of, own_name, with_given_rates
from parity_lab.importer.cells import DASH, NumberKind, key, numbers
from parity_lab.importer.suggest.words import MEN, WOMEN, is_total
from parity_lab.study import (
    BIAS_RANGE,
    BOTH,
    FIRST,
    GENDERS,
    GIVEN,
    MAX_LEVELS,
    NAME_LENGTH,
    SECOND,
    Institution,
    Level,
    Origin,
    PastYear,
    Record,
    Study,
    StudyError,
    any_small,
    bias_from_chance,
    counted_years,
    explained,
    promotion_chance,
)

TypedRows = list[list[str | None]]
"""Numbers are held as text: a grid's own parser would turn a pasted 15% into 0.15, and 1.900 into 1."""

MEDIAN_LEFT_OUT = (
    "The median pay gap and the quartiles were left out, as they came from each person's pay in the earlier figures. "
    "The mean gap now comes from the levels' means. Undo brings them back."
)
_COUNTED = {"people": "", "hires": " hired", "promotions": " promoted in", "leavers": " who left"}


@dataclass(frozen=True)
class YearTable:
    """One year's counts, with a pair of columns for each of these fields of a `PastYear`."""

    fields: Sequence[str] = ("people",)
    year: int | None = None
    """By default, that of the headcounts."""

    def labels(self, institution: Institution) -> list[str]:
        return ["Level", *(institution.groups.heading(g) + _COUNTED[field] for field in self.fields for g in BOTH)]

    def rows(self, institution: Institution) -> TypedRows:
        past = _years(institution).get(self.year or institution.year)
        columns = [getattr(past, field, None) for field in self.fields]
        return [
            [name, *(counts and str(counts[i][group]) for counts in columns for group in BOTH)]
            for i, name in enumerate(institution.level_names)
        ]

    def counts(self, base: Institution, rows: TypedRows) -> Record:
        """Return each field's pairs, or None for one that was left blank."""
        labels, counts = self.labels(base), {}
        for place, field in enumerate(self.fields):
            columns = slice(1 + 2 * place, 3 + 2 * place)
            cells = [row[columns] for row in rows]
            if field == "promotions":  # nobody is promoted into the entry level
                cells[0] = ["0", "0"] if any(map(any, cells[1:])) else []
            counts[field] = _pairs(cells, labels[columns]) if any(map(any, cells)) else None
        return counts

    def read(self, base: Institution, rows: TypedRows) -> Fitted:
        """Return `base` with these counts in its history. A year that is left without headcounts is taken out."""
        years, year = _years(base), self.year or base.year
        figures: Record = dict(years.pop(year, {"year": year})) | self.counts(base, rows)
        if figures["people"]:
            years[year] = PastYear(**figures)
        if len(years) > 1:  # an undated year cannot stand among others
            years = {year: years[year].replace(year=year) for year in sorted(filter(None, years))}
        return Fitted(with_history(made_own(base), list(years.values())), [])


@dataclass(frozen=True)
class HeadcountTable(YearTable):
    """Today's headcounts. This table alone can add, rename, reorder and remove levels."""

    anew: bool = False
    """Whether the rows are a whole new table, and no edit of the old one."""

    def read(self, base: Institution, rows: TypedRows) -> Fitted:
        """Return `base` with these headcounts. A new table, or one typed over an example's, is taken as a file is."""
        levels, notes = _typed_levels(rows, self.labels(base))
        if self.anew or example_of(base):
            year, name = (None, own_name(base)) if self.anew else (base.year, made_own(base).name)
            new, kept = with_given_rates(refit(Institution(year=year, groups=base.groups, levels=levels)), base)
            new, notes = new.replace(name=name), notes + kept
        else:
            new = _with_levels(base, levels, notes)
        return Fitted(with_benchmark_of(base, new), notes)


class _Rate(NamedTuple):
    field: str
    label: str
    group: int | None = None
    """Which of a pair it is."""
    lowest: int = 0
    """The lowest level that has this rate."""


_RATES = (
    _Rate("exit_rate", "{First} leaving (%)", FIRST),
    _Rate("exit_rate", "{Second} leaving (%)", SECOND),
    _Rate("promotion_bias", "Promotion (%)", lowest=1),
    _Rate("outside_hires", "Outside hires (%)", lowest=1),
    _Rate("hire_share", "{First} hired (%)"),
    _Rate("growth", "Growth (%)"),
)
_PAY = ("Pay, {first}", "Pay, {second}")


class RateTable:
    """Rates and pay. A figure in brackets was measured or assumed, and one without was given.

    A rate that was solved for the baseline's course measures nothing, so its cell is empty.
    """

    def labels(self, institution: Institution) -> list[str]:
        return list(map(institution.groups.fill, ["Level", *(rate.label for rate in _RATES), *_PAY]))

    def rows(self, institution: Institution) -> TypedRows:
        return [
            [
                level.name,
                *(_cell(institution, at, rate) for rate in _RATES),
                *(level.pay and f"{level.pay[group]:,.0f}" for group in BOTH),
            ]
            for at, level in enumerate(institution.levels)
        ]

    def read(self, base: Institution, rows: TypedRows) -> Fitted:
        """Return `base` with the cells that differ from its own. A rate whose cell was cleared is fitted again."""
        notes: list[str] = []
        labels, levels = self.labels(base), list(base.levels)
        for at, (row, shown) in enumerate(zip(rows, self.rows(base), strict=True)):
            with _in_row(at):
                for place, rate in enumerate(_RATES, 1):
                    if row[place] != shown[place] and at >= rate.lowest:
                        levels[at] = _rated(levels, at, rate, number(row[place], labels[place], "fraction"), notes)
                if row[-2:] != shown[-2:]:
                    first, second = (number(cell, "Pay", "money") for cell in row[-2:])
                    pay = (first or second, second or first)  # one figure stands for both groups
                    levels[at] = levels[at].replace(pay=pay[0] and pay, pay_estimated=bool(first) != bool(second))
        return Fitted(refit(_with_pay_protected(made_own(base).replace(levels=levels), base, notes)), notes)


def number(cell: str | None, label: str, kind: NumberKind = "count") -> float | None:
    """Return a typed number, parsed as a file's would be, or None for a blank. Only a fraction may be negative."""
    text = (cell or "").strip(" ()+")
    if not text:
        return None
    if kind == "count" and re.match(DASH, text):
        return 0
    is_negative = kind == "fraction" and text[0] in "-−"
    value: float | None = numbers(pl.Series([text[is_negative:]]), kind, label).item()
    if value is None or (kind == "count" and value % 1):
        raise StudyError(f'{label} is "{text[:40]}". It needs a {"whole " if kind == "count" else ""}number.')
    return -value if is_negative else value


def with_group_names(institution: Institution, names: Sequence[str]) -> Institution:
    """Return the institution with its groups renamed. A proposed benchmark follows, unless they are only translated."""
    renamed = made_own(institution).replace(groups=names)
    if renamed.course == "typical":  # which depends on whether they are women and men
        renamed = refit(renamed)
    translated = not renamed.groups.are_genders and all(map((WOMEN | MEN).make_up, names))
    return renamed if translated else with_benchmark_of(institution, renamed)


def with_group_name(study: Study, group: int, name: str) -> Edit:
    names = [name if i == group else old for i, old in enumerate(study.baseline.groups)]
    return with_baseline(study, with_group_names(study.baseline, names))


def in_year(study: Study, year: int) -> Study:
    """Return the study with its one year of figures dated otherwise."""
    history = [past.replace(year=past.year and year) for past in study.baseline.history]
    return study.with_details(year=year, history=history)


def made_own(institution: Institution) -> Institution:
    """Return the institution with "(edited)" after its name if it is a preset, so that it cannot pass for one."""
    if preset_of(institution) is None:
        return institution
    return institution.replace(name=institution.name[: NAME_LENGTH - len(EDITED)].strip() + EDITED)


@contextmanager
def _in_row(at: int) -> Iterator[None]:
    """Put the row's number before any refusal."""
    try:
        with explained(GENDERS):
            yield
    except StudyError as error:
        raise StudyError(f"Row {at + 1}: {error}") from None


def _pairs(cells: TypedRows, labels: Sequence[str]) -> list[Any]:
    """Return two columns of counts as pairs. None may be blank."""
    pairs = []
    for at, row in enumerate(cells):
        with _in_row(at):
            pairs.append(tuple(map(number, row, labels)))
            if None in pairs[at]:
                raise StudyError(f"{labels[pairs[at].index(None)]} needs a whole number. Write 0 if there are none.")
    return pairs


def _years(institution: Institution) -> dict[int | None, PastYear]:
    """Return the history by year, with today's headcounts. Undated figures count as today's."""
    years = counted_years(institution)
    if None in years:
        years[institution.year] = years.pop(None)
    return years


def _typed_levels(rows: TypedRows, labels: list[str]) -> tuple[tuple[Level, ...], list[str]]:
    """Return the levels without blank rows and totals, and a note on whatever looks like a slip."""
    rows = list(filter(any, rows))
    levels: dict[str, Level] = {}
    notes = []
    for at, pair in enumerate(_pairs([row[1:] for row in rows], labels[1:])):
        name = (rows[at][0] or "").strip()
        with _in_row(at):
            if not name or key(name) in levels:
                raise StudyError("each level needs a name of its own.")
            if is_total(name):
                notes.append(f"“{name}” is left out as a total.")
            else:
                levels[key(name)] = Level(name=name, people=pair)
    sizes = [sum(level.people) for level in levels.values()]
    if not 0 < len(sizes) <= MAX_LEVELS:
        raise StudyError(f"Type or paste a row for each level, entry level first: 1 to {MAX_LEVELS} levels.")
    if len(sizes) > 2 and 2 * max(sizes) == sum(sizes):
        notes.append("The largest row is the sum of the others. If it is a total, delete it.")
    elif len(sizes) > 1 and all(abs(size - 100) <= 1 for size in sizes):
        notes.append("Each row adds up to 100, as percentages do. The table needs numbers of people.")
    elif sizes[-1] > sizes[0]:
        notes.append("The last level is larger than the first. Check that the entry level comes first.")
    return tuple(levels.values()), notes


def _with_levels(base: Institution, typed: Sequence[Level], notes: list[str]) -> Institution:
    """Return `base` with the typed names and headcounts. A level keeps its rates by name, or by place if renamed."""
    by_name = {level.name: level for level in base.levels}
    old = tuple(by_name.get(level.name, level) for level in typed)
    history: list[PastYear] = []
    if len(old) == len(base.levels) and all(
        by_name.get(own.name, was) is was for own, was in zip(typed, base.levels, strict=True)
    ):
        old, people = base.levels, [level.people for level in typed]
        history = [past.replace(people=people) if past.year in (None, base.year) else past for past in base.history]
    elif base.history:
        notes.append("Earlier years and flows were left out, as they are for other levels. Undo brings them back.")
    levels = [was.replace(name=level.name, people=level.people) for was, level in zip(old, typed, strict=True)]
    senior_from = next(
        (level.name for was, level in zip(old, typed, strict=True) if was.name == base.senior_from), None
    )
    if base.has_pay and not all(level.pay for level in levels):
        levels, base = [level.replace(pay=None) for level in levels], base.replace(altered=())
        notes.append("Pay was left out, as the new level has none. Undo brings it back.")
    pay_today = base.pay_today and base.pay_today.replace(people=base.pay_today.people or base.people)
    new = with_history(base, history, levels=levels, senior_from=senior_from, pay_today=pay_today)
    if base.measured_pay and not new.measured_pay:
        notes.append(MEDIAN_LEFT_OUT)
    return new


def _cell(institution: Institution, at: int, rate: _Rate) -> str | None:
    level = institution.levels[at]
    value, origin = getattr(level, rate.field), getattr(level.origins, rate.field, Origin())
    if rate.group is not None:
        value = value[rate.group]
    if rate.field == "promotion_bias":
        value = promotion_chance(value, institution.ladder[at - 1].pool_share)
    if value is None or origin.is_solved or at < rate.lowest:
        return None
    return f"{round(100 * value, 2):g}" if origin.how == "given" else f"({100 * value:.1f})"


def _rated(levels: list[Level], at: int, rate: _Rate, percentage: float | None, notes: list[str]) -> Level:
    """Return a level with one rate as typed. None hands the rate back to the fit."""
    level, value = levels[at], round((percentage or 0) / 100, 8)
    if rate.field == "growth":
        return level.replace(growth=value)
    if percentage is None:
        return level.without(rate.field)
    if rate.field == "exit_rate":
        if 0 < percentage < 1:
            notes.append("Exit rates are read as percentages, so that is under 1% a year. Write 12 for 12%.")
        return level.rated(GIVEN, exit_rate=[value if g == rate.group else level.exit_rate[g] for g in BOTH])
    if rate.field == "promotion_bias":
        pool_share = levels[at - 1].numbers.pool_share
        if not 0 < pool_share < 1 or value < 0:
            raise StudyError("a chance of promotion must be 0 or more, and needs both groups at the level below.")
        bias = bias_from_chance(value, pool_share)
        value = min(max(bias, BIAS_RANGE[0]), BIAS_RANGE[1])
        if value != bias:
            notes.append(f"The promotion gap into {level.name} is beyond the model's range, so its limit is used.")
    return level.rated(GIVEN, **{rate.field: value})


def _with_pay_protected(edited: Institution, base: Institution, notes: list[str]) -> Institution:
    """Return `edited` with newly typed pay pooled where few earn it, and without the gaps from each person's pay."""
    changed = [level for level, was in zip(edited.levels, base.levels, strict=True) if level.pay != was.pay]
    if not changed:
        return edited
    # A mean that was already there does not become personal when its level shrinks.
    if any(any_small(level.people) for level in changed):
        edited = with_small_pay_pooled(edited)
        notes += filter(None, [pooled_pay_note(edited)])
    if base.pay_today:
        notes.append(MEDIAN_LEFT_OUT)
    return edited.replace(pay_today=None)
