"""An employer's returns so far, and its place among its industry's employers, as two chapters."""

import numpy as np
import polars as pl
from polars import col

from parity_lab.baselines.descriptions import mistakes_note, parity_mark
from parity_lab.baselines.employers import SERVICE, peers_changes, peers_in, peers_name
from parity_lab.diagnosis.charts import trend_chart
from parity_lab.output import (
    NEUTRAL,
    VIOLET,
    Axis,
    Chapter,
    Chart,
    Quantity,
    Rows,
    Series,
    Table,
    points,
    rows_chart,
    with_band,
)
from parity_lab.study import MAX_HISTORY, PERCENT, QUARTERS, Institution, measured_from, percent

_MOST_GAINERS = 5
_NO_VERDICT = "A return says who is paid what, and not why. Nothing here is a finding of bias."


def returns_sentence(institution: Institution) -> str:
    latest = institution.returns[-1]
    lowest, *_, top = map(PERCENT.show, latest.women)
    gap = "" if latest.mean_gap is None else f" The mean hourly pay gap was {PERCENT.show(latest.mean_gap)}."
    return f"In {latest.year}, women were {top} of the top pay quarter and {lowest} of the lowest.{gap}"


def returns_so_far(institution: Institution) -> Chapter:
    returns, title = institution.returns, returns_sentence(institution)
    bars = Series("Women", returns[0].women[::-1], VIOLET, "bars")
    chart = trend_chart(institution) or rows_chart("", "", PERCENT, QUARTERS[::-1], bars, simulated=False)
    about = "Women's share of each quarter of the staff by hourly pay, as filed."
    rows: Rows = [
        [str(one.year), *(Quantity(figure, PERCENT) for figure in (*one.women, one.mean_gap))] for one in returns
    ]
    table = Table(["Year", *QUARTERS, "Mean pay gap"], rows, "The returns")
    chart = chart._replace(title=title, about=about, marks=[parity_mark(institution)], numbers=table)
    return Chapter("The returns so far", title, points(mistakes_note(institution), _NO_VERDICT), chart, data=[table])


def _latest_peers(institution: Institution) -> pl.DataFrame:
    """Return the peers' returns for the institution's own year, or else for the nearest that is published."""
    peers = peers_in(institution.industry)
    distance = (col.year - institution.year).abs()
    return peers.filter(distance == distance.min())


def standing_sentence(institution: Institution, whose: str = "this employer's") -> str:
    """Return where the top quarter's share stands among the peers'."""
    peers, own = _latest_peers(institution), institution.returns[-1].women[-1]
    tops = (peers["top"] / 100).round(6)
    year = peers["year"][0]
    then = "" if year == institution.year else f" in {institution.year}"
    return (
        f"In {year}, {(tops > own).sum():,} of {len(tops):,} {peers_name(institution.industry)} had more women in the "
        f"top quarter than {whose} {PERCENT.show(own)}{then}. The median had {PERCENT.show(np.median(tops))}."
    )


def among_its_peers(institution: Institution) -> Chapter:
    """Return the top quarter beside its peers' year by year, and those that gained most from a like share."""
    industry, returns, top = institution.industry, institution.returns, col.top / 100
    yearly = peers_in(industry).group_by("year").agg(median=top.median(), low=top.quantile(0.1), high=top.quantile(0.9))
    years, *figures = (column.to_numpy() for column in yearly.sort("year"))
    own = [one.women[-1] for one in returns]
    lines = [
        with_band("Median peer", figures, NEUTRAL, at=years, weight="front"),
        Series("This employer", own, VIOLET, "line" if len(own) > 1 else "dots", [one.year for one in returns]),
    ]
    about = (
        f"Women's share of the top quarter. The band holds 8 in 10 of the {peers_name(industry)} that filed that year."
    )
    chart = Chart(standing_sentence(institution), about, lines, Axis(PERCENT), simulated=False)

    share = measured_from(returns).women[-1]
    like, span = peers_changes(industry, col.top, share, MAX_HISTORY)
    near = f"near {percent(share)}"
    gap = np.median(_latest_peers(institution)["mean_gap"].drop_nulls()) / 100
    said = [f"Their median pay gap was {PERCENT.show(gap)}."]
    if like.height:
        change = PERCENT.show_change(np.median(like["change"]))
        said.append(f"Among the {like.height:,} that began {near}, the median changed by {change} in {span} years.")
    # The largest gains of all are mostly mistakes in a return.
    steady = peers_in(industry).group_by("id").having(col.top.diff().abs().max() < 15).agg()
    gainers = like.join(steady, "id").filter(col.change > 0).sort("change", "id", descending=True).head(_MOST_GAINERS)
    rows = [[name, *map(PERCENT.show, ends)] for name, *ends in gainers.select("employer", "before", "after").rows()]
    header = ["Employer", str(years[-1] - span), str(years[-1])]
    table = Table(header, rows, f"The peers that gained most from {near}, without a sudden jump")
    said.append(f"The peers' returns are from {SERVICE}.")
    return Chapter("Among its peers", chart.title, points(" ".join(said)), chart, table if rows else None)
