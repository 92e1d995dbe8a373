"""Pay: from a column of amounts to yearly pay at full time, and today's gap."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.words import Words
from parity_lab.importer.groups import FIRST, SECOND

_TIMES_A_YEAR = (
    (Words("month* monat* mensu*"), 12, "month"),
    (Words("week* woche* hebdo* semana*"), 52, "week"),
    (Words("daily day"), 260, "day"),
    (Words("hour* stunde* horaire hora"), 2080, "hour"),
)
_YEARLY = Words("annual* annuel* anual year* jahres* base basic")
_ABOUT_PAY = (
    _YEARLY
    | words.FTE
    | Words("gross brut* current actual mean average avg amount rate full time usd eur gbp chf aud cad")
    | Words("month* monat* mensu* week* woche* hebdo* semana* daily day hour* stunde* horaire hora")
)


class PayGap(NamedTuple):
    """Today's pay at full time, from each person's own. A gap is 1 − the first group's pay / the second's."""

    mean: float
    median: float
    quartiles: tuple[tuple[int, int], ...]
    """The people of each group in each quarter of the staff, lowest paid first."""


def names_pay(header: str) -> bool:
    return words.PAY.make_up(header, _ABOUT_PAY) or words.tokens(header) == ["hourly", "rate"]


def best_named(headers: Iterable[str]) -> str | None:
    """Of several columns of pay, the yearly one."""
    found = sorted(filter(names_pay, headers), key=lambda h: (not words.PAY.occur_in(h), not _YEARLY.occur_in(h)))
    return found[0] if found else None


def yearly(cells: pl.Series, notes: list[str]) -> pl.Series:
    """Pay of 0 is taken for pay that is not known."""
    times, period = next(((n, word) for said, n, word in _TIMES_A_YEAR if said.occur_in(cells.name)), (1, ""))
    if period:
        notes.append(f'"{cells.name}" was read as pay for one {period}, and multiplied by {times:,}.')
    amounts = numbers.parse(cells, notes, "money")
    return amounts.set((amounts == 0).fill_null(False), None) * times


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
