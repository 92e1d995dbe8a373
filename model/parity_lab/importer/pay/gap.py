"""Today's pay gap, from each person's own pay."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.pay.outliers import guess_about_outliers
from parity_lab.importer.problems import people
from parity_lab.importer.tally import Tally, latest
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.history_table import PayGap
from parity_lab.study.small_counts import SMALL_COUNT


def pay_gap(tally: Tally, ladder: Mapping[str, list[str]], record: Record) -> PayGap | None:
    """Return the gap among the staff at the chosen levels and those with no level, if both groups have pay."""
    if "pay" not in tally.rows.columns or not tally.rows["pay"].count():
        return None
    staff = latest(tally.rows).filter(pl.col("fate") == int(Fate.STAFF), pl.col("group").is_in(BOTH))
    names = {part: name for name, parts in ladder.items() for part in parts}
    graded = staff.select("group", "level", "pay").drop_nulls().filter(pl.col("level").is_in(list(names)))
    guess_about_outliers(graded, tally.columns["pay"], record)
    names |= {level: "" for level in distinct(staff["level"]) if words.is_not_given(level)}
    staff = staff.select("group", "pay", pl.col("level").replace_strict(names, default=None)).drop_nulls("level")
    if unknown := staff["pay"].null_count():
        record.remark(f'Pay figures leave out {people(unknown)} with no amount in "{tally.columns["pay"]}".')
    gap = gap_among(staff.drop_nulls("pay"), ladder)
    if gap and any(gap.without_level):
        record.remark(f"Today's pay gap includes {people(sum(gap.without_level))} with pay and no level.")
    return gap


def gap_among(paid: pl.DataFrame, levels: Iterable[str] = ()) -> PayGap | None:
    """Return the gaps from each person's `group`, `pay` and `level`, which is "" for those who have none."""
    first, second = (paid.filter(group=group)["pay"].to_numpy() for group in BOTH)
    if not len(first) or not len(second):
        return None

    cells = paid.group_by("level", "group").agg(pl.mean("pay"), pl.len())
    sizes = {(level, group): size for level, group, _, size in cells.rows()}
    means = {(level, group): mean for level, group, mean, size in cells.rows() if size >= SMALL_COUNT}
    within = {name: 1 - means[name, 0] / means[name, 1] for name in levels if {(name, 0), (name, 1)} <= set(means)}
    without_level = tuple(sizes.get(("", group), 0) for group in BOTH)
    mean, median = (float(1 - average(first) / average(second)) for average in (np.mean, np.median))
    return PayGap(mean, median, _quartiles(paid), within, without_level)


def _quartiles(paid: pl.DataFrame) -> tuple[tuple[int, int], ...]:
    """Return each group's headcount in each pay quartile, lowest paid first.

    Where people on the same pay straddle a boundary, each group is divided in proportion.
    """
    steps = paid.group_by("pay").agg(everyone=pl.len(), first=(pl.col("group") == FIRST).sum()).sort("pay")
    bounds = np.round(np.linspace(0, paid.height, 5))
    everyone, of_first = (np.append(0, steps[name].cum_sum()) for name in ("everyone", "first"))
    below = np.interp(bounds, everyone, of_first)
    firsts, sizes = np.diff(np.floor(below + 0.5)), np.diff(bounds)
    return tuple((int(own), int(size - own)) for own, size in zip(firsts, sizes, strict=True))
