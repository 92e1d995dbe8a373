"""An institution as tables of text that a person can edit, and the institution that those tables describe.

A rate that was solved for the baseline's course measures nothing, so its cell is empty.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from parity_lab.baselines.courses import with_groups
from parity_lab.baselines.history import refit, with_benchmark_of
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
from parity_lab.study.history_table import check_latest_year, history_table, impossible_flow
from parity_lab.study.institution import MAX_LEVELS, Counts, Institution, Level, PastYear
from parity_lab.study.ladder import BIAS_RANGE, bias_from_chance, promotion_chance
from parity_lab.study.small_counts import any_small

TypedRows = list[list[str | None]]
"""Numbers are held as text: a grid's own parser would turn a pasted 15% into 0.15, and 1.900 into 1."""


class Typed(NamedTuple):
    institution: Institution
    notes: list[str]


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


def pairs(rows: TypedRows, at: int, labels: Sequence[str]) -> list[tuple[int, int]] | None:
    """Return two neighbouring columns of counts as pairs, or None if both are blank."""
    first, second = (column(rows, at + i, labels[i]) for i in range(2))
    if all(value is None for value in first + second):
        return None
    for number, pair in enumerate(zip(first, second, strict=True), 1):
        if None in pair:
            raise StudyError(
                f"Row {number}: {labels[pair.index(None)]} needs a whole number. Write 0 if there are none."
            )
    return [(int(a or 0), int(b or 0)) for a, b in zip(first, second, strict=True)]


def with_group_names(institution: Institution, names: Sequence[str]) -> Institution:
    """Return the institution with its groups renamed. A proposed benchmark follows, unless they are only translated."""
    renamed = with_groups(made_own(institution), names)
    translated = not renamed.groups.are_genders and all(map((words.WOMEN | words.MEN).make_up, names))
    return renamed if translated else with_benchmark_of(institution, renamed)


MEDIAN_LEFT_OUT = (
    "The median pay gap and the quartiles were left out, as they came from each person's pay in the earlier figures. "
    "The mean gap now comes from the levels' means. Undo brings them back."
)


def pooled(institution: Institution, notes: list[str]) -> Institution:
    """Return the institution without the pay of fewer than five people, and note the levels whose pay that moved."""
    safe = with_small_pay_pooled(institution)
    moved = [i for i, level in enumerate(safe.levels) if level.pay != institution.levels[i].pay]
    if moved and safe.has_pay:
        notes.append(
            f"Pay at {safe.name_levels(moved)} was pooled, as a study never holds that of fewer than five people."
        )
    elif moved:
        notes.append("Pay was left out, as each group has fewer than five people.")
    return safe


UPSIDE_DOWN = "The top level seems to come first, and the entry level should."
_LIKE_PERCENTAGES = "These figures add up to 100, as percentages do. The table needs numbers of people."
People = dict[str, tuple[int, int]]


def labels(institution: Institution) -> list[str]:
    return ["Level", institution.groups.heading(0), institution.groups.heading(1)]


def rows_of(institution: Institution) -> TypedRows:
    return [[level.name, *map(str, level.people)] for level in institution.levels]


def with_headcounts(base: Institution, rows: TypedRows, *, anew: bool = False, confirmed: bool = False) -> Typed:
    """Return the institution with these headcounts.

    `anew` is for a whole new table, and `confirmed` says that it is right as it stands, whatever it looks like.
    """
    notes: list[str] = []
    people = _checked(_people(base, rows), base, anew, confirmed, notes)
    with explained(base.groups):
        if not example_of(base):
            moved = with_benchmark_of(base, _moved(base, people, anew, notes))
            if not impossible_flow(history_table(base)) and (fault := impossible_flow(history_table(moved))):
                raise StudyError(f"These headcounts do not fit the figures under “Joiners and leavers”. {fault}")
            return Typed(refit(moved.replace(name=own_name(base)) if anew else moved), notes)
        # An example's history, pay and published rates say nothing about other people.
        given = given_rates(base)
        fresh = [
            with_given(_level(name, pair, None, i), given.get(name, {}))
            for i, (name, pair) in enumerate(people.items(), 1)
        ]
        title, year = (own_name(base), None) if anew else (made_own(base).name, base.year)
        own = Institution(name=title, year=year, groups=base.groups, levels=tuple(fresh))
        return Typed(refit(with_benchmark_of(base, own)), notes)


def _people(base: Institution, rows: TypedRows) -> People:
    rows = [row for row in rows if any(cell and cell.strip() for cell in row)]
    if not rows:
        raise StudyError("Type or paste a row for each level, entry level first.")
    counts = pairs(rows, 1, labels(base)[1:])
    if counts is None:
        raise StudyError(f"Row 1: {labels(base)[1]} needs a whole number. Write 0 if there are none.")
    names = [(row[0] or "").strip() for row in rows]
    for number, (name, pair) in enumerate(zip(names, counts, strict=True), 1):
        if not name:
            raise StudyError(f"Row {number}: the level needs a name.")
        if key(name) in map(key, names[: number - 1]):
            raise StudyError(f'Two levels are named "{name}", and each needs its own name.')
        if not any(pair):
            raise StudyError(f"Row {number}: a level needs at least one person.")
    return dict(zip(names, counts, strict=True))


def _checked(people: People, base: Institution, anew: bool, confirmed: bool, notes: list[str]) -> People:
    """Return the levels without totals. Raises Question for a doubt that a file would raise and that is not settled."""
    if totals := [name for name in people if is_total(name)]:
        people = {name: pair for name, pair in people.items() if name not in totals}
        notes.append(f"Left out as totals: {quoted(totals)}.")
    if not 0 < len(people) <= MAX_LEVELS:
        raise StudyError(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(people)}.")
    if confirmed:
        return people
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
    return people


def _moved(base: Institution, people: People, anew: bool, notes: list[str]) -> Institution:
    """Return `base` with new headcounts. A level keeps its rates by name, or by position if it was only renamed."""
    old = {level.name: level for level in base.levels}
    if len(people) == len(old) and not anew:
        old |= {
            name: level
            for name, level in zip(people, base.levels, strict=True)
            if name not in old and level.name not in people
        }
    new = [_level(name, pair, old.get(name), number) for number, (name, pair) in enumerate(people.items(), 1)]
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
    same_people = list(people.values()) == [level.people for level in base.levels]
    pay_today = None if anew and not same_people else base.pay_today
    if pay_today:
        pay_today = pay_today.replace(people=pay_today.people or base.people)
    moved = base.replace(levels=new, history=history, senior_from=senior, pay_today=pay_today)
    moved = moved.replace(
        altered=base.altered if new[0].pay else (), caveat=base.caveat if same_people or not anew else ""
    )
    if base.measured_pay and not moved.measured_pay:
        notes.append(MEDIAN_LEFT_OUT)
    return moved


def _level(name: str, people: tuple[int, int], old: Level | None, number: int) -> Level:
    try:
        with explained(GENDERS):
            return old.replace(name=name, people=people) if old else Level(name=name, people=people)
    except StudyError as error:
        raise StudyError(f"Row {number}: {error}") from None


_FLOWS = {"hires": "hired", "promotions": "promoted in", "leavers": "who left"}


def flow_labels(institution: Institution) -> list[str]:
    return ["Level", *(f"{institution.groups.heading(group)} {done}" for done in _FLOWS.values() for group in BOTH)]


def flow_rows(institution: Institution) -> TypedRows:
    today = _years(institution)[-1]
    return _rows(institution, [getattr(today, flow) for flow in _FLOWS])


def with_flows(base: Institution, rows: TypedRows) -> Typed:
    """Apply a typed table of the latest year's hires, promotions and leavers to `base`."""
    rows, labels = [list(row) for row in rows], flow_labels(base)
    promoted = any(cell for row in rows[1:] for cell in row[3:5])
    rows[0][3:5] = ["0", "0"] if promoted else [None, None]  # nobody is promoted into the entry level
    flows = {flow: pairs(rows, 1 + 2 * i, labels[1 + 2 * i :]) for i, flow in enumerate(_FLOWS)}
    *earlier, today = _years(base)
    with explained(base.groups):
        return _with_years(base, [*earlier, today.replace(**flows)])


def earlier_rows(institution: Institution, year: int) -> TypedRows:
    return _rows(institution, [next((past.people for past in institution.history if past.year == year), None)])


def with_earlier(base: Institution, rows: TypedRows, year: int) -> Typed:
    """Apply a typed table of an earlier year's headcounts to `base`. An empty table removes that year."""
    people = pairs(rows, 1, [base.groups.heading(group) for group in BOTH])
    *earlier, today = _years(base)
    known = {past.year or 0: past for past in earlier}
    with explained(base.groups):
        if people is None:
            known.pop(year, None)
        else:
            known[year] = (
                known[year].replace(people=people) if year in known else PastYear(year=year, people=tuple(people))
            )
        return _with_years(base, [*(known[year] for year in sorted(known)), today.replace(year=base.year)])


def _years(institution: Institution) -> list[PastYear]:
    """Return the history, with today's headcounts as its last year."""
    history = list(institution.history)
    if history and history[-1].year in (None, institution.year):
        return history
    return [*history, PastYear(year=institution.year, people=tuple(level.people for level in institution.levels))]


def _with_years(base: Institution, years: list[PastYear]) -> Typed:
    informative = len(years) > 1 or any(getattr(years[0], flow) for flow in _FLOWS)
    edited = made_own(base).replace(history=years if informative else ())
    check_latest_year(edited)
    return Typed(refit(edited), [])


def _rows(institution: Institution, columns: list[Counts | None]) -> TypedRows:
    return [
        [name, *(str(counts[i][group]) if counts else None for counts in columns for group in BOTH)]
        for i, name in enumerate(institution.level_names)
    ]


class RateColumn(NamedTuple):
    field: str
    label: str
    group: int | None = None
    """Which of a pair it is."""
    above_entry: bool = False


COLUMNS = (
    RateColumn("exit_rate", "{First} leaving (%)", FIRST),
    RateColumn("exit_rate", "{Second} leaving (%)", SECOND),
    RateColumn("promotion_bias", "Promotion (%)", above_entry=True),
    RateColumn("outside_hires", "Outside hires (%)", above_entry=True),
    RateColumn("hire_share", "{First} hired (%)"),
    RateColumn("growth", "Growth (%)"),
    RateColumn("pay", "Pay, {first}", FIRST),
    RateColumn("pay", "Pay, {second}", SECOND),
)


def rate_labels(institution: Institution) -> list[str]:
    return ["Level", *(institution.groups.fill(own.label) for own in COLUMNS)]


def rate_rows(institution: Institution) -> TypedRows:
    return [[name, *(_cell(institution, i, own) for own in COLUMNS)] for i, name in enumerate(institution.level_names)]


def _cell(institution: Institution, at: int, own: RateColumn) -> str | None:
    level = institution.levels[at]
    value = getattr(level, own.field)
    if value is None or (own.above_entry and not at):
        return None
    if (origin := getattr(level.origins, own.field, None)) and origin.is_solved:
        return None
    value = value if own.group is None else value[own.group]
    if own.field == "pay":
        return f"{value:,.0f}"
    if (
        own.field == "promotion_bias"
        and (value := promotion_chance(value, institution.ladder[at - 1].pool_share)) is None
    ):
        return None
    given = own.field == "growth" or _is_given(level, own.field)
    return f"{round(100 * value, 2):g}" if given else f"({100 * value:.1f})"


def _is_given(level: Level, field: str) -> bool:
    return bool(getattr(level.origins, field).how == "given")


def with_rates(base: Institution, rows: TypedRows) -> Typed:
    """Apply a typed table of rates and pay to `base`.

    Only the cells that differ from `rows_of(base)` change anything. A rate whose cell was cleared is fitted again.
    """
    notes: list[str] = []
    shown, levels = rate_rows(base), list(base.levels)
    with explained(base.groups):
        for at, (own, label) in enumerate(zip(COLUMNS, rate_labels(base)[1:], strict=True), 1):
            changed = [
                i for i, row in enumerate(rows) if (row[at] or None) != shown[i][at] and (i or not own.above_entry)
            ]
            if own.field == "pay" or not changed:
                continue
            values = _percentages(
                [row[at] if i in changed else None for i, row in enumerate(rows)], label, own.field, notes
            )
            for i in changed:
                levels[i] = _rated(levels, i, own, values[i], notes)
        if any(row[-2:] != old[-2:] for row, old in zip(rows, shown, strict=True)):
            for i, pay in enumerate(_pay(rows, rate_labels(base))):
                if rows[i][-2:] != shown[i][-2:]:
                    levels[i] = levels[i].replace(pay=pay, pay_estimated=bool(pay) and not all(rows[i][-2:]))
            edited = made_own(base).replace(levels=levels, pay_today=None)
            # A mean that was already there does not become personal when its level shrinks.
            if any(
                any_small(level.people) and level.pay != old.pay for level, old in zip(levels, base.levels, strict=True)
            ):
                edited = pooled(edited, notes)
            if base.pay_today:
                notes.append(MEDIAN_LEFT_OUT)
        else:
            edited = made_own(base).replace(levels=levels)
        return Typed(refit(edited), notes)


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


def _rated(levels: list[Level], at: int, own: RateColumn, value: float | None, notes: list[str]) -> Level:
    level = levels[at]
    if own.field == "growth":
        return level.replace(growth=value or 0.0)
    if value is None:
        return level.without(own.field)
    typed: Any = value
    if own.group is not None:
        typed = [value if group == own.group else other for group, other in enumerate(level.exit_rate)]
    if own.field == "promotion_bias":
        below = levels[at - 1]
        if not 0 < below.numbers.pool_share < 1:
            raise StudyError(f'Row {at + 1}: "{below.name}" has only one group, so there are no chances to compare.')
        bias = bias_from_chance(value, below.numbers.pool_share)
        if (typed := min(max(bias, BIAS_RANGE[0]), BIAS_RANGE[1])) != bias:
            notes.append(f"The promotion gap into {level.name} is beyond the model's range, so its limit is used.")
    return level.rated(Origin(), **{own.field: typed})


def _pay(rows: TypedRows, names: list[str]) -> list[tuple[float, float] | None]:
    """Return each level's typed pay. One figure in a row stands for both groups."""
    first, second = (column(rows, at, names[at], "money") for at in (-2, -1))
    found = [(a or b or 0, b or a or 0) if a or b else None for a, b in zip(first, second, strict=True)]
    if any(found) and None in found:
        raise StudyError(f"Row {found.index(None) + 1} needs pay too: the pay gap needs it for every level.")
    return found
