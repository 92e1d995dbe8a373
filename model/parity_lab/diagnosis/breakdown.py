"""An institution's parts, or its peers: each one's figures at the level in focus, and what they show together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from parity_lab.baselines.flows import first_share
from parity_lab.baselines.presets import SECTORS, organisation_of, organisations, preset
from parity_lab.diagnosis import cached_while_alive
from parity_lab.diagnosis.leaks import FALSE_ALARMS, FlowTest, flow_tests, leaks
from parity_lab.diagnosis.picture import (
    FEWEST_PEOPLE,
    SIGNIFICANCE,
    STANDINGS,
    Picture,
    Row,
    Standing,
    clearly,
    named,
    standing,
)
from parity_lab.diagnosis.verdict import Drop, describe_loss, largest_drop, mean_pay_gap
from parity_lab.output import Cell, Quantity
from parity_lab.study import (
    AT_SENIOR,
    FIRST,
    MISSING,
    PEOPLE,
    PERCENT,
    SMALL_COUNT,
    Institution,
    Pair,
    Unit,
    any_small,
    lower_first,
    non_empty,
    number,
    plural,
    ratio,
    to_withhold,
    upper_first,
)

PACE_YEARS = 5
_PACE = "Points a year"
_AGAINST_PEERS = {
    "above": "Its share is clearly above that of the others together.",
    "below": "Its share is clearly below that of the others together.",
    "unclear": "Chance could explain its difference from the others together, so its rank says little.",
}
_NO_VERDICT = "These are published headcounts. A share, a drop or a rank is no evidence of bias."


@dataclass(frozen=True, eq=False)
class Partition:
    """An institution and its parts.

    Each part has the whole's levels, by name and in order, except those at which it has nobody.

    It is hashed by identity, so that figures can be cached on it cheaply.
    """

    by: str
    """What tells the parts apart, such as "Division"."""
    whole: Institution
    parts: Mapping[str, Institution]
    of_peers: bool = False
    """Whether the parts are separate organisations, and the whole is only their sum."""

    def levels_of(self, part: Institution, levels: range) -> list[int]:
        """Return the part's own indexes for these levels of the whole."""
        names = {self.whole.levels[level].name for level in levels}
        return [index for index, name in enumerate(part.level_names) if name in names]

    def people(self, part: Institution, levels: range) -> Pair:
        """Return the part's headcount of each group at these levels of the whole."""
        return part.people_in(self.levels_of(part, levels))

    def matching(self, part: Institution) -> Institution:
        """Return the part with the whole's benchmark and, if it has any of them, the whole's senior levels."""
        senior = self.levels_of(part, range(self.whole.first_senior, len(self.whole.levels)))
        senior_from = part.levels[senior[0]].name if senior else part.senior_from
        return part.replace(benchmark=self.whole.benchmark, senior_from=senior_from)

    def senior_level(self, baseline: Institution) -> str:
        """Return the name of the lowest senior level: the whole's, unless the reader chose another on `baseline`."""
        chosen = baseline if baseline.first_senior != self.matching(baseline).first_senior else self.whole
        return chosen.levels[chosen.first_senior].name

    def name_of(self, institution: Institution) -> str | None:
        """Return the name of the part that the institution is, or None if it is none of them."""
        alike = (name for name, part in self.parts.items() if same_staff(part, institution))
        return max(alike, key=lambda name: self.parts[name].name == institution.name, default=None)

    def holds(self, institution: Institution) -> bool:
        """Return whether the institution is the whole or one of the parts."""
        return same_staff(self.whole, institution) or self.name_of(institution) is not None


def same_staff(one: Institution, other: Institution) -> bool:
    """Return whether these are the same people, whatever their name, rates, course, benchmark and senior levels."""

    return (one.groups, one.level_names, one.headcounts) == (other.groups, other.level_names, other.headcounts)


class Pace(NamedTuple):
    yearly: float
    """The mean yearly change in the first group's share."""
    from_few: bool
    """Whether it starts from a small count."""


class PartFigures(NamedTuple):
    name: str
    institution: Institution
    people: Pair
    """At the level in focus."""
    standing: Standing
    """Against the other parts together."""
    share: float | None = None
    """None where there are too few to tell."""
    interval: Sequence[float] = ()
    """Wilson's 95% interval for the share."""
    loss: FlowTest | None = None
    """Its largest loss among those that are clear."""
    drop: Drop | None = None
    """Its steepest drop. The p-value allows for the number of parts."""
    pay_gap: float | None = None
    pace: Pace | None = None


class Breakdown(NamedTuple):
    partition: Partition
    scope: int
    whole: PartFigures
    parts: list[PartFigures]
    """Highest share first, and those with too few people last."""
    opened: PartFigures | None = None
    """The part that is the baseline, if the whole is not."""
    withheld: int = 0
    """How many parts are left out so that nobody can be picked out."""


def breakdown(partition: Partition, baseline: Institution, scope: int) -> Breakdown:
    """Return the figures of the whole and of every part.

    `baseline` is the whole or one of the parts. Its benchmark, its senior levels and its `scope` apply to them all.
    """
    if scope >= 0:
        scope = partition.whole.level_names.index(baseline.level_names[scope])
    found = _all_figures(partition, scope, partition.senior_level(baseline), baseline.benchmark)
    opened = partition.name_of(baseline)
    return found._replace(opened=next((part for part in found.parts if part.name == opened), None))


def without_small_cells(found: Breakdown) -> Breakdown:
    """Return a breakdown for a document: without any figure that rests on one to four people, or gives one back.

    Peers are public, and the baseline's own counts are the study's.
    """
    if found.partition.of_peers:
        return found
    hidden = to_withhold({part.name: part.people for part in found.parts if part is not found.opened})
    shown = {part.name: _without_small_findings(part) for part in found.parts if part.name not in hidden}
    return found._replace(
        whole=_without_small_findings(found.whole),
        parts=list(shown.values()),
        opened=found.opened and shown[found.opened.name],
        withheld=len(hidden),
    )


def _without_small_findings(part: PartFigures) -> PartFigures:
    levels = part.institution.levels
    if part.loss and any_small(chain(part.loss.counts, *(levels[i].people for i in part.loss.levels))):
        part = part._replace(loss=None)
    if part.drop and any_small(part.drop.below.people + part.drop.above.people):
        part = part._replace(drop=None)
    return part._replace(pace=None) if part.pace and part.pace.from_few else part


@cached_while_alive
def _all_figures(partition: Partition, scope: int, senior_from: str, benchmark: float) -> Breakdown:
    whole = partition.whole.replace(senior_from=senior_from, benchmark=benchmark)
    partition, levels = replace(partition, whole=whole), whole.levels_in(scope)
    people = {name: partition.people(part, levels) for name, part in sorted(partition.parts.items())}
    first, second = map(sum, zip(*people.values(), strict=True))
    compared = [name for name, pair in people.items() if sum(pair) >= FEWEST_PEOPLE]
    parts = []
    for name, pair in people.items():
        position = standing(pair[FIRST], sum(pair), first, first + second, len(compared)) if name in compared else "few"
        part = partition.matching(partition.parts[name])
        parts.append(_figures(name, part, partition.levels_of(part, levels), position, len(people)))
    parts.sort(key=lambda part: 1 if part.share is None else -part.share)
    return Breakdown(partition, scope, _figures(whole.name, whole, levels, "whole", 1), parts)


def _figures(name: str, part: Institution, levels: Sequence[int], position: Standing, searched: int) -> PartFigures:
    """Return a part's figures at these levels of its own. P-values are multiplied by the number of parts `searched`."""
    people = part.people_in(levels)
    figures = PartFigures(name, part, people, position)
    if position != "few":
        test = binomtest(people[FIRST], sum(people))
        figures = figures._replace(share=test.statistic, interval=test.proportion_ci(method="wilson"))
    if sum(part.people) < FEWEST_PEOPLE:
        return figures
    drop = largest_drop(part)
    return figures._replace(
        loss=next((loss for loss in leaks(flow_tests(part)) if loss.p * searched < FALSE_ALARMS), None),
        drop=drop and drop._replace(p=drop.p * searched),
        pay_gap=mean_pay_gap(part) if min(part.people) >= SMALL_COUNT else None,
        pace=None if position == "few" else _pace(part, levels),
    )


def _pace(part: Institution, levels: Sequence[int]) -> Pace | None:
    """Return the pace since the year nearest to five years before the last. None without two years to compare."""
    people = {past.year: np.array(past.people)[levels].sum(axis=0) for past in part.history if past.year}
    shares = {year: first_share(pair) for year, pair in people.items() if pair.sum() >= FEWEST_PEOPLE}
    if len(shares) < 2:
        return None
    *earlier, last = shares
    since = min(earlier, key=lambda year: abs(last - year - PACE_YEARS))
    return Pace((shares[last] - shares[since]) / (last - since), any_small(people[since]))


def peers(institution: Institution) -> Partition | None:
    """Return the institution's sector, split into its organisations. None unless it is a real organisation."""
    organisation = organisation_of(institution)
    return _members(organisation.sector_id) if organisation else None


@cache
def _members(sector_id: str) -> Partition:
    sector = SECTORS[sector_id]
    members = [member for member in organisations().values() if member.sector_id == sector_id]
    whole = sector.baseline(f"All {len(members)} together", np.sum([member.people() for member in members], axis=0))
    parts = {member.name: preset(member.id).institution for member in members}
    return Partition(sector.plural, whole, parts, of_peers=True)


def parts_picture(found: Breakdown) -> Picture:
    """Return the whole and then each part. A column that none of them can fill is left out."""
    whole, partition, parts = found.partition.whole, found.partition, [found.whole, *found.parts]
    cells = list(map(_cells, parts))
    header = [heading for heading in cells[0] if any(str(own[heading]) != MISSING for own in cells)]
    rows = [
        Row(
            part.name,
            None if part is found.whole else list(partition.parts).index(part.name),
            part.standing,
            part.share,
            sum(part.people),
            [own[heading] for heading in header],
            part is found.opened,
            part.interval,
        )
        for part, own in zip(parts, cells, strict=True)
    ]
    notes = ["A difference is called clear only after allowing for the number of parts."]
    if found.withheld:
        notes.append(f"Withheld, so that no count under five can be worked out: {plural(found.withheld, 'part')}.")
    if any(part.standing == "few" for part in parts):
        notes.append(f"With under {FEWEST_PEOPLE} people at this level, there are too few to tell.")
    if _PACE in header:
        notes.append(f"“{_PACE}” is the change in the share over about {PACE_YEARS} years, or as many as are known.")
    if partition.of_peers:
        topic, which, (headline, *details) = "Among its peers", "in the", _among_peers(found)
    else:
        topic, which, headline = "Where in the organisation", "by", _headline(found, rows)
        details = non_empty(_largest_loss(found), _gap_sentence(found))
    when = f" in {whole.year}" if whole.year else ""
    about = f"The share of {whole.followed} in {whole.posts(found.scope)}{when}, {which} {partition.by}"
    reference = rows[0].value or 0
    return Picture(
        topic, headline, details, about, notes, ["Name", *header], rows, "Share", PERCENT, reference, slice(3, None)
    )


def _cells(part: PartFigures) -> dict[str, Cell]:
    return {
        "Share": Quantity(part.share, PERCENT),
        "95% interval": " to ".join(map(PERCENT.show, part.interval)) or MISSING,
        "Against the rest": STANDINGS.get(part.standing, ""),
        "People": Quantity(sum(part.people), PEOPLE),
        "Clearest loss or steepest drop": _weak_point(part),
        "Pay gap": Quantity(part.pay_gap, PERCENT),
        _PACE: Quantity(part.pace and part.pace.yearly, Unit(2, 100)),
    }


def _weak_point(part: PartFigures) -> str:
    if part.loss:
        return describe_loss(part.loss, part.institution).title
    if part.drop is None:
        return MISSING
    _, below, above, p = part.drop
    chance = "" if p < SIGNIFICANCE else " (may be chance)"
    return f"{PERCENT.show_difference(above.share, below.share)} into {above.name}{chance}"


def _among_peers(found: Breakdown) -> list[str]:
    """Return the opened organisation's rank and share beside the median, and what they can and cannot say."""
    own, where = found.opened, found.partition.whole.posts(found.scope)
    shares = [part.share for part in found.parts if part.share is not None]
    middle = PERCENT.show(median(shares))
    if own is None or own.share is None:
        return [f"Among the {found.partition.by}, women hold a median of {middle} of {where}.", _NO_VERDICT]
    return [
        f"{own.name} ranks {1 + sum(share > own.share for share in shares)} of {len(shares)} {found.partition.by}: "
        f"women hold {PERCENT.show(own.share)} of its {where}, against a median of {middle}.",
        f"{_AGAINST_PEERS[own.standing]} {_NO_VERDICT}",
    ]


def _headline(found: Breakdown, rows: Sequence[Row]) -> str:
    """Return the finding. It names a part only if chance cannot explain where it stands."""
    whole = found.partition.whole
    overall = f"{upper_first(whole.followed)} hold {rows[0].cells[0]} of {whole.posts(found.scope)}"
    if all(part.standing == "few" for part in found.parts):
        return f"{overall}. The parts have too few people there to show."
    ways = {"less": clearly(rows, "below"), "more": clearly(rows, "above")}
    if clear := [f"{word} in {named(parts, PERCENT)}" for word, parts in ways.items() if parts]:
        return f"{overall}: clearly {', and '.join(clear)}."
    return f"{overall}, and no part shown differs from the rest by more than chance could explain."


def _largest_loss(found: Breakdown) -> str | None:
    losses = [(part.loss, part) for part in found.parts if part.loss]
    if not losses:
        return None
    step, part = max(losses, key=lambda pair: pair[0].lost)
    loss = describe_loss(step, part.institution)
    return f"The largest clear loss is in {part.name}: {lower_first(loss.title)}. {loss.counts} {loss.size}"


def _gap_sentence(found: Breakdown) -> str | None:
    """Return the change in share from the levels below the scope, split by Kitagawa's decomposition.

    A scope with no level below it is replaced by the senior levels. None if they have none below them either.
    """
    partition, whole = found.partition, found.partition.whole
    scope = AT_SENIOR if 0 in whole.levels_in(found.scope) else found.scope
    if 0 in (levels := whole.levels_in(scope)):
        return None
    lower, upper = (
        np.array([partition.people(part, span) for part in partition.parts.values()])
        for span in (range(levels.start), levels)
    )
    lower_sizes, upper_sizes = lower.sum(axis=1), upper.sum(axis=1)
    own_changes = ratio(upper[:, FIRST], upper_sizes) - ratio(lower[:, FIRST], lower_sizes)  # NaN if either is empty
    within = PERCENT.rounded(np.nansum(own_changes * (lower_sizes / lower.sum() + upper_sizes / upper.sum()) / 2))
    below, above = first_share(lower.sum(axis=0)), first_share(upper.sum(axis=0))
    change = PERCENT.rounded(above) - PERCENT.rounded(below)
    paradox = (
        " So the whole points one way, and its parts the other." if change * within < 0 and abs(change) >= 1 else ""
    )
    return (
        f"{upper_first(whole.followed)} hold {PERCENT.show(above)} of {whole.posts(scope)}, against "
        f"{PERCENT.show(below)} of those below: a change of {number(change, 1, True)} points. Within parts it is "
        f"{number(within, 1, True)}, and who works where adds {number(change - within, 1, True)}.{paradox}"
    )
