"""Typed rates and pay. A figure in brackets was measured or assumed, and one without was given.

A rate that was solved for the baseline's course measures nothing, so its cell is empty.
"""

from typing import Any, NamedTuple

from parity_lab.baselines.history import refit, with_benchmark_of
from parity_lab.editing.typed.rows import (
    MEDIAN_LEFT_OUT,
    Typed,
    TypedRows,
    column,
    example_of,
    given_rates,
    made_own,
    own_name,
    pooled,
    with_given,
)
from parity_lab.study.course import Origin
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Institution, Level
from parity_lab.study.ladder import BIAS_RANGE, bias_from_chance, promotion_chance
from parity_lab.study.small_counts import any_small
from parity_lab.study.words import listing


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


def labels(institution: Institution) -> list[str]:
    return ["Level", *(institution.groups.fill(own.label) for own in COLUMNS)]


def rows_of(institution: Institution) -> TypedRows:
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
    shown, levels = rows_of(base), list(base.levels)
    with explained(base.groups):
        for at, (own, label) in enumerate(zip(COLUMNS, labels(base)[1:], strict=True), 1):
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
            for i, pay in enumerate(_pay(rows, labels(base))):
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


def with_given_rates(new: Institution, old: Institution, *, keep_pay: bool = True) -> Typed:
    """Return a new file's institution with what the user had set: the name, benchmark, course, and rates by level."""
    new = new.replace(name=own_name(old))
    if old.groups != new.groups:
        return Typed(new, [])
    given, notes = given_rates(old), []
    levels = [with_given(level, given.get(level.name, {})) for level in new.levels]
    if not example_of(old):
        new = with_benchmark_of(old, new)
        new = new.replace(senior_from=old.senior_from if old.senior_from in new.level_names else None)
        if new.course and old.course:
            new = new.replace(course=old.course)
        typed_pay = keep_pay and old.has_pay and not old.pay_today
        if typed_pay and not new.has_pay and old.level_names == new.level_names:
            notes.append("The file has no pay, so the pay that the study had for these levels was kept.")
            levels = [
                level.replace(pay=before.pay, pay_estimated=before.pay_estimated)
                for level, before in zip(levels, old.levels, strict=True)
            ]
    kept, lost = ([name for name in given if (name in new.level_names) == there] for there in (True, False))
    notes += [f"The rates that you typed for {listing(kept)} were kept."] if kept else []
    notes += [f"The file has no {listing(lost)}, so the rates typed there are not used."] if lost else []
    return Typed(refit(new.replace(levels=levels)), notes)
