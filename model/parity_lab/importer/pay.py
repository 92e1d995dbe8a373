"""Pay: from a column of amounts to yearly pay at full time, and today's gap."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.groups import FIRST, SECOND
from parity_lab.importer.problems import quoted
from parity_lab.study.history_table import PayGap

_TIMES_A_YEAR = (
    (Words("month* monat* mensu*"), 12, "month"),
    (Words("biweekly fortnight*"), 26, "fortnight"),
    (Words("week* woche* hebdo* semana*"), 52, "week"),
    (Words("daily day"), 260, "day"),
    (Words("hour* stunde* horaire hora"), 2080, "hour"),
)
_A_YEAR = Words("annu* anual year* jahr*")
_YEARLY = _A_YEAR | Words("base basic")
_CURRENCY = Words("currency wahrung devise moneda")
_MOST_AN_HOUR = 500
_JUDGED = 5000
_ABOUT_PAY = (
    _YEARLY
    | words.FTE
    | Words("total gross brut* current actual mean average avg amount rate full time usd eur gbp chf aud cad")
    | Words("month* monat* mensu* week* woche* hebdo* semana* daily day hour* stunde* horaire hora")
)


def names_pay(header: str) -> bool:
    return words.PAY.make_up(header, _ABOUT_PAY) or words.tokens(header) == ["hourly", "rate"]


def best_named(headers: Iterable[str]) -> str | None:
    """Of several columns of pay, the yearly one."""
    found = sorted(filter(names_pay, headers), key=lambda h: (not words.PAY.occur_in(h), not _YEARLY.occur_in(h)))
    return found[0] if found else None


def yearly(cells: pl.Series, notes: list[str]) -> pl.Series:
    """Pay of 0 is taken for pay that is not known."""
    times, period = _period_in(cells.name)
    if period:
        notes.append(f'"{cells.name}" was read as pay for one {period}, and multiplied by {times:,}.')
    amounts = numbers.parse(cells, notes, "money")
    return amounts.set((amounts == 0).fill_null(False), None) * times


def _period_in(text: str) -> tuple[int, str]:
    return next(((times, period) for said, times, period in _TIMES_A_YEAR if said.occur_in(text)), (1, ""))


def comparable(cells: pl.Series, beside: Sequence[pl.Series], notes: list[str]) -> pl.Series:
    """Each person's yearly pay, where a roster may give one by the hour and another by the year, or in euros."""
    amounts = yearly(cells, notes)
    if _period_in(cells.name)[1] == "" and not _A_YEAR.occur_in(cells.name):
        amounts = _by_own_period(amounts, beside, notes)
    for column in beside:
        if _CURRENCY.occur_in(column.name) and len(found := distinct(column.filter(amounts.is_not_null()))) > 1:
            if _spread_between(amounts, column) > 0.1:
                notes.append(f"Pay was not read, as it is in several currencies: {quoted(found)}. Convert it to one.")
                return amounts.clear(len(amounts))
            notes.append(f'"{column.name}" holds {quoted(found)}, but pay is alike in each, and was read as converted.')
    return amounts


def _by_own_period(amounts: pl.Series, beside: Sequence[pl.Series], notes: list[str]) -> pl.Series:
    """A column of periods may only say how often people are paid. It applies if it brings their pay closer together."""
    for column in beside:
        if 1 < len(values := distinct(column.head(_JUDGED))) <= 6 and any(_period_in(value)[1] for value in values):
            times = {value: _period_in(value)[0] for value in values}
            scaled = amounts * column.replace_strict(times, default=1)
            if _spread_between(scaled, column) < 0.5 * _spread_between(amounts, column):
                notes.append(f'Pay was brought to a year by the period in "{column.name}".')
                return scaled
    hourly = (amounts < _MOST_AN_HOUR).fill_null(False)
    apart = not amounts.is_between(_MOST_AN_HOUR, 10 * _MOST_AN_HOUR).any()  # if not, it may all be for a month
    if hourly.any() and apart and (Words("rate wage*").occur_in(amounts.name) or (amounts > _MOST_AN_HOUR).any()):
        notes.append(f"Pay below {_MOST_AN_HOUR} was read as pay for one hour, and multiplied by 2,080.")
        return amounts.zip_with(~hourly, amounts * 2080)
    return amounts


def _spread_between(amounts: pl.Series, kinds: pl.Series) -> float:
    """How far apart the kinds' median pay is, as the logarithm of the highest over the lowest."""
    medians = pl.DataFrame({"pay": amounts, "kind": kinds}).drop_nulls().group_by("kind").median()["pay"]
    return float(np.ptp(medians.log().to_numpy())) if len(medians) else 0.0


def at_full_time(level: pl.Series, pay: pl.Series, fte: pl.Series, notes: list[str]) -> pl.Series:
    """Scale part-timers' pay up, unless it is already as like their colleagues' as that would make it."""
    share = fte / 100 if (fte > 1.5).sum() > (fte <= 1.5).sum() else fte
    people = pl.DataFrame({"level": level, "pay": pay, "share": share}).with_columns(
        share=pl.when(pl.col("share").is_between(0.01, 1.5)).then("share").otherwise(1)
    )
    scaled = pl.col("pay") / pl.col("share")
    spreads = people.select(
        ((amount.log() - amount.log().mean().over("level")) ** 2).sum().alias(name)
        for name, amount in (("as given", pl.col("pay")), ("scaled", scaled))
    )
    if (people["share"] == 1).all():
        return pay
    if spreads["as given"][0] < spreads["scaled"][0]:
        notes.append("Part-timers' pay is like their colleagues', so it was read as pay at full time already.")
        return pay
    notes.append(f'Pay was divided by "{fte.name}" to give pay at full time.')
    return people.select(scaled).to_series()


def pay_gap(salaries: pl.DataFrame) -> PayGap | None:
    paid = salaries.filter(pl.col("side").is_in([FIRST, SECOND])).drop_nulls("pay")
    first, second = (paid.filter(side=side)["pay"].to_numpy() for side in (FIRST, SECOND))
    if not len(first) or not len(second):
        return None
    # Where people on the same pay straddle a boundary, each group is divided in proportion.
    steps = paid.group_by("pay").agg(everyone=pl.len(), first=(pl.col("side") == FIRST).sum()).sort("pay")
    bounds = np.round(np.linspace(0, paid.height, 5))
    everyone, of_first = (np.append(0, steps[name].cum_sum()) for name in ("everyone", "first"))
    below = np.interp(bounds, everyone, of_first)
    firsts, sizes = np.diff(np.floor(below + 0.5)), np.diff(bounds)
    return PayGap(
        float(1 - first.mean() / second.mean()),
        float(1 - np.median(first) / np.median(second)),
        tuple((int(own), int(size - own)) for own, size in zip(firsts, sizes, strict=True)),
    )
