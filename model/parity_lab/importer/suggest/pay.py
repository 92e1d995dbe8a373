"""Suggesting how to read pay: its column, its period, and the hours that it is for."""

import re

import polars as pl
from polars import col

from parity_lab.importer.cells import CURRENCY
from parity_lab.importer.people import working_time, yearly_pay
from parity_lab.importer.reading import Answers, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft
from parity_lab.importer.table import Table
from parity_lab.importer.tally import PER_YEAR

_NO_AMOUNT = words.BONUS | words.IDENTIFIER | words.LEVEL | words.Words(
    "% percent* type hike increase rise range min* max* midpoint scale point step date period frequency gap quartile"
)  # fmt: skip
_FULL_TIME = words.Words("fte full vollzeit* plein voltijd heltid*")
_SYMBOLS = {"€": "EUR", "£": "GBP", "Ł": "GBP", "$": "USD", "US$": "USD", "¥": "JPY"}
_LEAST_YEARLY, _CLOSE, _WORTH_ASKING = 15_000, 0.1, 0.03
_NO_PAY: Answers = {"Leave pay out": {"pay": []}}
_RATIO, _SHARE = col.ratio, col.share


def suggest_pay(table: Table, draft: Draft) -> None:
    earlier_questions = len(draft.questions)
    if draft.reading.is_counts:
        _suggest_period(table.facts.filter(measure="pay")["value"], draft)
    elif _suggest_columns(table, draft):
        _ask_about_currencies(table, draft)
        _suggest_period(table[draft.reading.pay[0]].numbers("money").filter(_suggest_basis(table, draft)), draft)
        _suggest_hours(table, draft)
        if len(draft.questions) == earlier_questions:
            _ask_about_uneven_pay(table, draft)
    for question in draft.questions[earlier_questions:]:
        question.only_pay = True


def _suggest_columns(table: Table, draft: Draft) -> bool:
    """Suggest the column of pay, and one of hourly pay for those whom it leaves blank. Return whether there is pay."""
    amounts = [own for own in draft.spare(table) if own.is_numeric and not _NO_AMOUNT.occur_in(own.name.split("(")[0])]
    rates = words.Words("rate taux").heading(amounts, words.IN_POST, *words.PERIODS.values())
    named = [column for column in amounts if words.PAY.occur_in(column.name)]
    hourly = [column for column in named + rates if _period_in(column.name) == "hour"]
    if any(words.GROSS.occur_in(column.name) for column in named):
        named = rates + named
    draft.choose("pay", [column for column in named if column not in hourly] or hourly or rates)
    for name in draft.reading.pay:
        draft.choose(
            "hourly_pay", [own for own in hourly if (table[name].cells.is_null() & own.cells.is_not_null()).any()]
        )
    return bool(draft.reading.pay)


def _ask_about_currencies(table: Table, draft: Draft) -> None:
    pay = table[draft.reading.pay[0]]
    found = {_SYMBOLS.get(sign, sign) for text in pay.sample for sign in re.findall(CURRENCY, text)}
    if not re.search(CURRENCY, pay.name):
        found.update(*(column.sample for column in words.CURRENCY.heading(table, words.PAY)))
    if len(found) > 1:
        text = (
            f'"{pay.name}" may be in several currencies: {quoted(sorted(found))}. Keep the staff who are paid in one.'
        )
        draft.doubt("currencies", text, "It is all in one", _NO_PAY)


def _period_in(text: str) -> str | None:
    text = re.sub(r"(?i)bi-", "bi", re.sub(r"\d[\d.,]*\W*(hours?|h)\b.*|\(.*\d.*\)", "", text))
    return next((period for period, own in words.PERIODS.items() if own.occur_in(text)), None)


def _suggest_basis(table: Table, draft: Draft) -> pl.Series:
    """Ask about a column that may give each amount's period. Return which amounts are left without one."""
    for column in draft.spare(table):
        if (
            draft.is_open("pay_basis")
            and None not in (periods := set(map(_period_in, column.sample[:8])))
            and len(periods) > 1
        ):
            answers = {"Yes": {"pay_basis": column.name}, "No: only how often people are paid": {"pay_basis": ""}}
            draft.ask_and_assume(f'Does "{column.name}" give the period that each amount of pay is for?', answers)
    basis = table[draft.reading.pay_basis]
    meant = {value: period for value in basis.values if (period := _period_in(value))} | draft.reading.basis_per
    draft.put(basis_per=meant)
    return ~basis.holds(meant)


def _suggest_period(amounts: pl.Series, draft: Draft) -> None:
    """Suggest the period from the heading, or from the amounts if they can only be a year's."""
    heading, amounts = " ".join(draft.reading.pay), amounts.filter(amounts > 0).sort()
    period = _period_in(heading)
    draft.suggest(pay_per=period)
    if amounts.is_empty() or not draft.is_open("pay_per", "pay_unit"):
        return
    usual = amounts[len(amounts) // 2]
    if words.THOUSANDS.occur_in(heading) and usual < 1000:
        draft.guess(f'"{heading}" is in thousands.', pay_unit=1000)
    elif not period and usual >= _LEAST_YEARLY:
        draft.guess(f'"{heading}" is pay for a year.', pay_per="year")
    elif not period or usual * PER_YEAR[period] < 1000:
        likeliest = sorted(PER_YEAR, key=lambda own: abs(usual * PER_YEAR[own] - 50_000))
        answers: Answers = {f"Per {own}": {"pay_per": own} for own in likeliest}
        answers["Per year, in thousands"] = {"pay_per": "year", "pay_unit": 1000}
        draft.ask_and_assume(f'What period are the amounts in "{heading}" for?', answers)


def _suggest_hours(table: Table, draft: Draft) -> None:
    """Suggest the column of working time, what full time is, and whether part-timers' pay is already scaled to it."""
    reading = draft.reading
    is_hourly = reading.hourly_pay or "hour" in [reading.pay_per, *reading.basis_per.values()]
    columns = [own for own in draft.spare(table) if own.is_numeric and not (words.PAY | words.BONUS).occur_in(own.name)]
    columns = [own for own in columns if len(own.sample) > 1 or own.cells.has_nulls() or is_hourly]
    shares, hours = ([own for own in columns if kind.occur_in(own.name)] for kind in (words.FTE, words.HOURS))
    draft.choose("fte", hours or shares if is_hourly else shares or hours)
    column = table[draft.reading.fte]
    times = column.numbers("fraction").drop_nulls().sort()
    if times.is_empty():
        return
    usual = max(times.filter(times >= 0.8 * times[-1]).mode())
    if times[-1] <= 1.5 or usual == 100 or "%" in column.name:
        draft.suggest(full_time=1 if times[-1] <= 1.5 else 100)
    elif usual >= 35 and len(times) > len(table) / 2:
        draft.guess(f'Full time is {usual:g} in "{column.name}".', full_time=usual)
    elif draft.is_open("full_time"):
        weeks = {f"{week:g}": {"full_time": week} for week in (37.5, 40, 35, 100)}
        draft.ask_and_assume(f'What is full time in "{column.name}"?', weeks, "full_time")

    part_timers = _against_level(table, draft, "full-time").filter(_SHARE < 1)
    if part_timers.is_empty() or not draft.is_open("pay_for"):
        return
    # Their pay is plainly either their colleagues', or that times their hours.
    likely = {"full-time"} if _FULL_TIME.occur_in(reading.pay[0]) else set()
    for meant, ratio in {"hours-worked": _RATIO / _SHARE, "full-time": _RATIO}.items():
        if part_timers.filter(_SHARE < 1 - 1.5 * _CLOSE).select((ratio.median() - 1).abs() < _CLOSE).item():
            likely.add(meant)
    if len(likely) == 1:
        draft.guess(f"Part-timers' pay is for {min(likely).replace('-', ' ')}.", pay_for=min(likely))
    else:
        answers = {"The hours that they work": {"pay_for": "hours-worked"}, "Full time": {"pay_for": "full-time"}}
        draft.ask(f'What is a part-timer\'s "{reading.pay[0]}" for?', answers)


def _against_level(table: Table, draft: Draft, pay_for: str | None = None) -> pl.DataFrame:
    """Return each person's `share` of full time, their pay, and its `ratio` to full-timers' median at their level."""
    reading = draft.reading.with_options(pay_for=pay_for)
    rows = pl.select(
        level=table[reading.level].labels,
        is_first=table[reading.gender].holds(next(iter(reading.groups.values()))),
        pay=yearly_pay(table, reading),
        share=working_time(table, reading),
    )
    return rows.with_columns(ratio=col.pay / col.pay.filter(_SHARE > 0.95).median().over("level"))


def _ask_about_uneven_pay(table: Table, draft: Draft) -> None:
    """Ask where the gap rests on pay that is far from that of others at the level, or on hours that are not known."""

    def gap(pay: pl.Expr) -> pl.Expr:
        return pay.filter("is_first").mean() / pay.filter(~col.is_first).mean()

    pay = col.pay
    is_far = ~_RATIO.is_between(0.6, 2)
    moves_gap = (gap(pay) - gap(pl.when(is_far).then(pay / _RATIO).otherwise(pay))).abs() >= _WORTH_ASKING
    spare = [] if draft.reading.fte else [column for column in draft.spare(table) if len(column.sample) < 40]
    marks = [column.name for column in spare if any(map(words.PART_TIME.occur_in, column.sample[:8]))]
    if _against_level(table, draft).select(moves_gap & (is_far.sum() > 2)).item():
        text = "The gap rests on pay that is far from others' at its level. Were hours, a period or a currency missed?"
    elif marks and draft.is_open("pay_for"):
        text = f'"{marks[0]}" marks part-timers, but no column gives their hours. The gap may include hours.'
    else:
        return
    hours = {f'"{column.name}" is working time': {"fte": column.name} for column in spare if column.is_numeric}
    draft.doubt("uneven-pay", text, "The pay is right as it is", {**hours, **_NO_PAY})
