"""An institution as tables of text that a person can edit, and the institution that those tables describe.

Each table has a row for each level, with its name first. It gives an institution's `labels` and `rows`, and can `read`
edited rows back. Numbers are parsed as a file's would be, and counts pass the checks that a file's do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from parity_lab.baselines.courses import with_groups
from parity_lab.baselines.history import refit, with_benchmark_of, with_history
from parity_lab.baselines.pooled_pay import with_small_pay_pooled
from parity_lab.editing.carry_over import example_of, given_rates, made_own, own_name, with_given
from parity_lab.importer.cells import DASH, NumberKind, key, numbers
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Question, Reading, quoted
from parity_lab.importer.steps import Import
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.words import is_total
from parity_lab.study.course import Origin
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import BOTH, FIRST, GENDERS, SECOND
from parity_lab.study.history_table import history_table, impossible_flow
from parity_lab.study.institution import MAX_LEVELS, Institution, Level, PastYear
from parity_lab.study.ladder import BIAS_RANGE, bias_from_chance, promotion_chance
from parity_lab.study.small_counts import any_small

TypedRows = list[list[str | None]]
"""Numbers are held as text: a grid's own parser would turn a pasted 15% into 0.15, and 1.900 into 1."""
People = dict[str, tuple[int, int]]
"""Each level's headcounts, by its name."""

MEDIAN_LEFT_OUT = (
    "The median pay gap and the quartiles were left out, as they came from each person's pay in the earlier figures. "
    "The mean gap now comes from the levels' means. Undo brings them back."
)
UPSIDE_DOWN = "The top level seems to come first, and the entry level should."
_LIKE_PERCENTAGES = "These figures add up to 100, as percentages do. The table needs numbers of people."
_COUNTED = {"people": "", "hires": " hired", "promotions": " promoted in", "leavers": " who left"}


class Typed(NamedTuple):
    institution: Institution
    notes: list[str]


@dataclass(frozen=True)
class YearTable:
    """One year's counts, with a pair of columns for each of these fields of a `PastYear`."""

    fields: Sequence[str] = ("people",)
    year: int | None = None
    """By default, that of the headcounts."""

    def labels(self, institution: Institution) -> list[str]:
        headings = [institution.groups.heading(group) for group in BOTH]
        return ["Level", *(heading + _COUNTED[field] for field in self.fields for heading in headings)]

    def rows(self, institution: Institution) -> TypedRows:
        past = _years(institution).get(self.year or institution.year or 0)
        columns = [getattr(past, field, None) for field in self.fields]
        return [
            [name, *(counts and str(counts[i][group]) for counts in columns for group in BOTH)]
            for i, name in enumerate(institution.level_names)
        ]

    def read(self, base: Institution, rows: TypedRows) -> Typed:
        """Return `base` with these counts in its history. A year that is left without headcounts is taken out."""
        years, year = _years(base), self.year or base.year or 0
        figures = dict(years.pop(year, {"year": year})) | self._counts(base, rows)
        with explained(base.groups):
            if figures["people"]:
                years[year] = PastYear.model_validate(figures)
            *earlier, today = (years[year] for year in sorted(years))
            history = [*earlier, today.replace(year=base.year) if earlier else today]
            return Typed(with_history(made_own(base), history), [])

    def _counts(self, base: Institution, rows: TypedRows) -> dict[str, Any]:
        """Return each field's pairs, or None for a field whose columns are both blank."""
        labels, counts = self.labels(base), {}
        for number, field in enumerate(self.fields):
            own = slice(1 + 2 * number, 3 + 2 * number)
            cells = [row[own] for row in rows]
            if field == "promotions":  # nobody is promoted into the entry level
                cells[0] = ["0", "0"] if any(map(any, cells[1:])) else [None, None]
            counts[field] = _pairs(cells, labels[own]) if any(map(_has_text, cells)) else None
        return counts


@dataclass(frozen=True)
class HeadcountTable(YearTable):
    """Today's headcounts. This table alone can add, rename, reorder and remove levels."""

    anew: bool = False
    """Whether the rows are a whole new table, and no edit of the old one."""
    confirmed: bool = False
    """Whether they are right as they stand, whatever they look like."""

    def rows(self, institution: Institution) -> TypedRows:
        return [[level.name, *map(str, level.people)] for level in institution.levels]

    def read(self, base: Institution, rows: TypedRows) -> Typed:
        """Return `base` with these headcounts. Raises Question for a doubt that the user can overrule."""
        notes: list[str] = []
        people = _people(rows, self.labels(base), notes)
        if not self.confirmed:
            _raise_doubts(people, base, self.anew)
        with explained(base.groups):
            if example_of(base):  # whose history, pay and published rates say nothing about other people
                given = given_rates(base)
                levels = [with_given(level, given.get(level.name, {})) for level in _levels(people, {})]
                year = None if self.anew else base.year
                moved = Institution(name=made_own(base).name, year=year, groups=base.groups, levels=tuple(levels))
            else:
                moved = _with_people(base, people, self.anew, notes)
            if (fault := _latest_fault(moved)) and not _latest_fault(base):
                raise StudyError(f"These headcounts do not fit the figures under “Joiners and leavers”. {fault}")
            if self.anew:
                moved = moved.replace(name=own_name(base))
            return Typed(refit(with_benchmark_of(base, moved)), notes)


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
    _Rate("pay", "Pay, {first}", FIRST),
    _Rate("pay", "Pay, {second}", SECOND),
)


class RateTable:
    """Rates and pay. A figure in brackets was measured or assumed, and one without was given.

    A rate that was solved for the baseline's course measures nothing, so its cell is empty.
    """

    def labels(self, institution: Institution) -> list[str]:
        return ["Level", *(institution.groups.fill(rate.label) for rate in _RATES)]

    def rows(self, institution: Institution) -> TypedRows:
        names = enumerate(institution.level_names)
        return [[name, *(_cell(institution, i, rate) for rate in _RATES)] for i, name in names]

    def read(self, base: Institution, rows: TypedRows) -> Typed:
        """Return `base` with the cells that differ from its own. A rate whose cell was cleared is fitted again."""
        notes: list[str] = []
        labels, shown, levels = self.labels(base), self.rows(base), list(base.levels)
        with explained(base.groups):
            for at, rate in enumerate(_RATES[:-2], 1):
                changed = [i for i in range(rate.lowest, len(rows)) if (rows[i][at] or None) != shown[i][at]]
                cells = [row[at] if i in changed else None for i, row in enumerate(rows)]
                values = _percentages(cells, labels[at], rate.field, notes) if changed else []
                for i in changed:
                    levels[i] = _rated(levels, i, rate, values[i], notes)
            edited = made_own(base).replace(levels=levels)
            if changed := [i for i, row in enumerate(rows) if row[-2:] != shown[i][-2:]]:
                edited = _with_pay(edited, rows, labels, changed, notes)
            return Typed(refit(edited), notes)


def column(rows: TypedRows, at: int, label: str, kind: NumberKind = "count") -> list[float | None]:
    """Return a typed column's numbers, parsed as a file's would be, with None for a blank."""
    cells = pl.Series([row[at] for row in rows], dtype=pl.String).str.strip_chars().replace("", None)
    values = numbers(cells, kind, label)
    if kind == "count":
        values = values.set(cells.str.contains(DASH).fill_null(False), 0)
    for number, (cell, value) in enumerate(zip(cells, values, strict=True), 1):
        if cell and (value is None or (kind == "count" and value % 1)):
            needed = "a whole number" if kind == "count" else "a number"
            raise StudyError(f'Row {number}: {label} is "{cell[:40]}". It needs {needed}, 0 or more.')
    return values.to_list()


def with_group_names(institution: Institution, names: Sequence[str]) -> Institution:
    """Return the institution with its groups renamed. A proposed benchmark follows, unless they are only translated."""
    renamed = with_groups(made_own(institution), names)
    translated = not renamed.groups.are_genders and all(map((words.WOMEN | words.MEN).make_up, names))
    return renamed if translated else with_benchmark_of(institution, renamed)


def _has_text(cells: Sequence[str | None]) -> bool:
    return any(cell and cell.strip() for cell in cells)


def _pairs(cells: TypedRows, labels: Sequence[str]) -> list[tuple[int, int]]:
    """Return two columns of counts as pairs. None may be blank."""
    pairs = []
    for number, (first, second) in enumerate(zip(*(column(cells, g, labels[g]) for g in BOTH), strict=True), 1):
        if first is None or second is None:
            label = labels[FIRST if first is None else SECOND]
            raise StudyError(f"Row {number}: {label} needs a whole number. Write 0 if there are none.")
        pairs.append((int(first), int(second)))
    return pairs


def _years(institution: Institution) -> dict[int, PastYear]:
    """Return the history by year, with today's headcounts if it lacks them. Undated figures count as today's."""
    now = institution.year or 0
    today = PastYear(year=institution.year, people=tuple(level.people for level in institution.levels))
    return {now: today} | {past.year or now: past for past in institution.history}


def _latest_fault(institution: Institution) -> str | None:
    """Return what is impossible in the latest year's flows, which are all that today's headcounts bear on."""
    return impossible_flow(history_table(institution), institution.history[-1].year) if institution.history else None


def _people(rows: TypedRows, labels: list[str], notes: list[str]) -> People:
    """Return the typed levels, without blank rows and totals."""
    rows = list(filter(_has_text, rows))
    if not rows:
        raise StudyError("Type or paste a row for each level, entry level first.")
    people: People = {}
    for number, (row, pair) in enumerate(zip(rows, _pairs([row[1:] for row in rows], labels[1:]), strict=True), 1):
        name = (row[0] or "").strip()
        if not name:
            raise StudyError(f"Row {number}: the level needs a name.")
        if key(name) in map(key, people):
            raise StudyError(f'Two levels are named "{name}", and each needs its own name.')
        if not any(pair):
            raise StudyError(f"Row {number}: a level needs at least one person.")
        people[name] = pair
    if totals := list(filter(is_total, people)):
        people = {name: pair for name, pair in people.items() if name not in totals}
        notes.append(f"Left out as totals: {quoted(totals)}.")
    if not 0 < len(people) <= MAX_LEVELS:
        raise StudyError(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(people)}.")
    return people


def _raise_doubts(people: People, base: Institution, anew: bool) -> None:
    """Raise Question for a doubt that the same table would raise as a file, unless `base` settles it."""
    rows = [("Level", "Women", "Men"), *((name, *map(str, pair)) for name, pair in people.items())]
    found = Import([Sheet("", "", pl.DataFrame(rows, orient="row"))], Reading().with_options(header_row=1))
    were_hundreds = all(abs(sum(level.people) - 100) <= 1 for level in base.levels)
    if not were_hundreds and any(question.other == "level_total" for question in found.questions):
        raise Question(_LIKE_PERCENTAGES)
    typed, suggested = list(map(key, people)), list(map(key, found.reading.levels))
    known = [name for name in base.level_names if name in people]
    if doubtful := [name for name in people if key(name) not in suggested and name not in known]:
        raise Question(f"{quoted(doubtful, 3)} may be a total of other levels, or no level. If so, delete that row.")
    as_before = not anew and len(known) > 1 and known == [name for name in people if name in known]
    if len(people) > 1 and suggested == typed[::-1] and not as_before:
        raise Question(UPSIDE_DOWN)


def _with_people(base: Institution, people: People, anew: bool, notes: list[str]) -> Institution:
    """Return `base` with new headcounts. A level keeps its rates by name, or by position if it was only renamed."""
    old = {level.name: level for level in base.levels}
    if len(people) == len(old) and not anew:
        old |= {
            name: level
            for name, level in zip(people, base.levels, strict=True)
            if name not in old and level.name not in people
        }
    new = _levels(people, old)
    if base.has_pay and any(level.pay is None for level in new):
        new = [level.replace(pay=None) for level in new]
        notes.append("Pay was left out, as the new level has none. Undo brings it back.")
    same_ladder = [old.get(name) for name in people] == list(base.levels)
    history = list(base.history) if same_ladder else []
    if history and history[-1].year in (None, base.year):
        history[-1] = history[-1].replace(people=list(people.values()))
    if base.history and not same_ladder:
        notes.append("Earlier years and flows were left out, as they are for other levels. Undo brings them back.")
    senior = next((name for name in people if name in old and old[name].name == base.senior_from), None)
    pay_today = base.pay_today and base.pay_today.replace(people=base.pay_today.people or base.people)
    moved = base.replace(
        levels=new, history=history, senior_from=senior, pay_today=pay_today, altered=base.altered if new[0].pay else ()
    )
    if anew and list(people.values()) != [level.people for level in base.levels]:
        moved = moved.replace(pay_today=None, caveat="")
    if base.measured_pay and not moved.measured_pay:
        notes.append(MEDIAN_LEFT_OUT)
    return moved


def _levels(people: People, old: dict[str, Level]) -> list[Level]:
    """Return a level for each name, with the rates of the `old` one of that name."""
    levels = []
    for number, (name, pair) in enumerate(people.items(), 1):
        try:
            with explained(GENDERS):
                levels.append(Level.model_validate(dict(old.get(name, {}), name=name, people=pair)))
        except StudyError as error:
            raise StudyError(f"Row {number}: {error}") from None
    return levels


def _cell(institution: Institution, at: int, rate: _Rate) -> str | None:
    level = institution.levels[at]
    value, origin = getattr(level, rate.field), getattr(level.origins, rate.field, Origin())
    if value is None or origin.is_solved or at < rate.lowest:
        return None
    if rate.group is not None:
        value = value[rate.group]
    if rate.field == "pay":
        return f"{value:,.0f}"
    if rate.field == "promotion_bias":
        value = promotion_chance(value, institution.ladder[at - 1].pool_share)
    if value is None:
        return None
    return f"{round(100 * value, 2):g}" if origin.how == "given" else f"({100 * value:.1f})"


def _percentages(typed: list[str | None], label: str, field: str, notes: list[str]) -> list[float | None]:
    cells = [(cell or "").strip(" ()") for cell in typed]
    signs = [-1 if field == "growth" and cell.startswith(("-", "−")) else 1 for cell in cells]
    unsigned: TypedRows = [
        [cell.lstrip("-−") if sign < 0 else cell.lstrip("+")] for cell, sign in zip(cells, signs, strict=True)
    ]
    values = column(unsigned, 0, label, "fraction")
    for number, value in enumerate(values, 1):
        if value and value > 100 and field != "promotion_bias":
            raise StudyError(f"Row {number}: {label} needs a percentage from 0 to 100.")
    if field == "exit_rate" and 0 < max(value or 0 for value in values) < 1:
        notes.append("Exit rates are read as percentages, so that is under 1% a year. Write 12 for 12%.")
    return [None if value is None else round(sign * value / 100, 8) for sign, value in zip(signs, values, strict=True)]


def _rated(levels: list[Level], at: int, rate: _Rate, value: float | None, notes: list[str]) -> Level:
    level = levels[at]
    if rate.field == "growth":
        return level.replace(growth=value or 0.0)
    if value is None:
        return level.without(rate.field)
    typed: Any = value
    if rate.group is not None:
        typed = [value if group == rate.group else other for group, other in enumerate(level.exit_rate)]
    if rate.field == "promotion_bias":
        below = levels[at - 1]
        if not 0 < below.numbers.pool_share < 1:
            raise StudyError(f'Row {at + 1}: "{below.name}" has only one group, so there are no chances to compare.')
        bias = bias_from_chance(value, below.numbers.pool_share)
        if (typed := min(max(bias, BIAS_RANGE[0]), BIAS_RANGE[1])) != bias:
            notes.append(f"The promotion gap into {level.name} is beyond the model's range, so its limit is used.")
    return level.rated(Origin(), **{rate.field: typed})


def _with_pay(
    base: Institution, rows: TypedRows, labels: list[str], changed: list[int], notes: list[str]
) -> Institution:
    """Return `base` with the pay in the `changed` rows, pooled where few earn it. One figure stands for both groups."""
    first, second = (column(rows, at, labels[at], "money") for at in (-2, -1))
    pay = [(a or b, b or a) if a or b else None for a, b in zip(first, second, strict=True)]
    if any(pay) and None in pay:
        raise StudyError(f"Row {pay.index(None) + 1} needs pay too: the pay gap needs it for every level.")
    levels = list(base.levels)
    for i in changed:
        levels[i] = levels[i].replace(pay=pay[i], pay_estimated=bool(pay[i]) and not all(rows[i][-2:]))
    edited = base.replace(levels=levels, pay_today=None)
    # A mean that was already there does not become personal when its level shrinks.
    if any(any_small(levels[i].people) and levels[i].pay != base.levels[i].pay for i in changed):
        edited = with_small_pay_pooled(edited)
    moved = [i for i, level in enumerate(edited.levels) if level.pay != levels[i].pay]
    if moved and edited.has_pay:
        notes.append(
            f"Pay at {base.name_levels(moved)} was pooled, as a study never holds that of fewer than five people."
        )
    elif moved:
        notes.append("Pay was left out, as each group has fewer than five people.")
    if base.pay_today:
        notes.append(MEDIAN_LEFT_OUT)
    return edited
