"""The pictures that explain the model's rules: the remarks, the meetings' culture, and the post's ladder."""

from collections.abc import Mapping, Sequence

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.results import BIAS, spread
from parity_lab.loading.defaults import opening_study
from parity_lab.output import (
    AMBER,
    BANDS,
    GROUP_LOOKS,
    VIOLET,
    Axis,
    Chart,
    Series,
    Table,
    look,
    rows_chart,
    with_band,
)
from parity_lab.paper.experiments import more_objectors
from parity_lab.running.simulator import Simulator
from parity_lab.study import AMOUNT, PERCENT, SECOND, Lever, NoObjection, Study, number, percent, promotion_chance

_TEAM = opening_study(paper_team()).assuming(history_years=0)
_NETWORKED = _TEAM.assuming(network=True)
Culture = tuple[Study, Sequence[Lever]]
OBJECTORS: dict[str, Culture] = {
    "Nobody": (_TEAM, [NoObjection()]),
    "A few, as in studies": (_TEAM, []),
    "10% more": (_TEAM, [more_objectors(0.1)]),
    "30% more": (_TEAM, [more_objectors(0.3)]),
}
SPEAKERS: dict[str, Culture] = {
    "The usual few": (_NETWORKED, []),
    "Any 10% more": (_NETWORKED, [more_objectors(0.1)]),
    "The best-connected 10% more": (_NETWORKED, [more_objectors(0.1, "best_connected")]),
}
CLOSED_DOORS: dict[str, Culture] = {
    "Nothing is said": (_TEAM, []),
    "Half as readily": (_TEAM.assuming(closed_doors=0.5), []),
    "Just as readily": (_TEAM.assuming(closed_doors=1.0), []),
}


def petrie_chart(women: int) -> Chart:
    """Return the chart of the Petrie multiplier: the remarks that each woman and each man receives.

    Everyone makes one remark about the other gender, so each group's remarks are shared out among the other.
    """
    men = 100 - women
    received = {f"Each of {women} women": men / women, f"Each of {men} men": women / men}
    odds, times = f"{men / women:.3g}", f"{(men / women) ** 2:.3g}"
    title = f"With {odds} men to each woman, a woman receives {times} times as many remarks as a man."
    bars = Series("Remarks received", [*received.values()], shape="bars", colours=[one.colour for one in GROUP_LOOKS])
    return rows_chart(
        "With equal numbers, women and men receive the same." if women == men else title,
        "The remarks received among 100 people, who each make one to someone of the other gender.",
        AMOUNT,
        list(received),
        bars,
    )


def culture_chart(sim: Simulator, cultures: Mapping[str, Culture], chosen: str) -> Chart:
    """Return men's bias over the meetings in each of these cultures, with the chosen one in front."""
    given = _TEAM.assumptions
    meetings = [year * given.meetings_per_year for year in range(given.years + 1)]
    bias = {name: spread(sim.run(*culture)[BIAS][:, 0, SECOND]) for name, culture in cultures.items()}
    lines = [
        with_band(name, figures, look(i), at=meetings, weight="front" if name == chosen else "usual")
        for i, (name, figures) in enumerate(bias.items())
    ]
    start, end = bias[chosen].mean[[0, -1]]
    return Chart(
        f"“{chosen}”: over {meetings[-1]:,} meetings, men's bias goes from {start:.2f} to {end:.2f}.",
        f"20 women and 80 men, under the rules in the paper's text. {BANDS}",
        lines,
        Axis(AMOUNT, "Men's average bias"),
        Axis(title="Meetings"),
    )


def ladder_chart(entry_share: float, bias: float) -> Chart:
    """Return the post's pyramid of five levels, each a tenth of the one below. Its widths are on a log scale."""
    steps = np.arange(5)[::-1]
    shares, sizes, widths = entry_share * (1 - bias) ** steps, 10.0 ** (5 - steps), 6.5 - steps
    bars = Series("Women", widths * shares, VIOLET, "bars", start=-widths / 2, texts=[""] * len(steps))
    series = [
        bars,
        bars._replace(name="Men", values=widths * (1 - shares), look=AMBER, start=widths * (shares - 0.5)),
        Series("", -widths / 2, shape="text", texts=[f"{PERCENT.show(share)} " for share in shares], side="left"),
    ]
    levels = [f"Level {step + 1}" for step in steps]
    rows = [
        [level, number(size * share), number(size * (1 - share)), PERCENT.show(share)]
        for level, size, share in zip(levels, sizes, shares, strict=True)
    ]
    chance = percent(promotion_chance(bias, entry_share) or 0)
    return Chart(
        f"Women are {PERCENT.show(entry_share)} of the entry level and {PERCENT.show(shares[0])} of the top.",
        f"At the first promotion, a woman's chance is {chance} of a man's. Each bar is a level, labelled with its "
        "share of women. Widths are on a log scale.",
        series,
        Axis(span=(-5.4, 3.4), hidden=True),
        Axis(names=levels),
        sideways=True,
        numbers=Table(["Level", "Women", "Men", "Share of women"], rows),
    )
