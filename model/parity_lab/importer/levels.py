"""From the values of the level column to a ladder: totals set aside, the rest in order, merged and chosen."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.choices import Choices
from parity_lab.importer.groups import FIRST, OTHER, SECOND
from parity_lab.importer.level_totals import LevelCount, find_totals
from parity_lab.importer.ordering import order
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tally import Tally, known_sum, latest
from parity_lab.study.institution import MAX_LEVELS

PICK = "--levels A,B,C"


class Proposal(NamedTuple):
    levels: list[LevelCount]
    """Entry level first."""
    totals: list[LevelCount]
    """Set aside by arithmetic alone, so the user may still choose them."""
    basis: str
    by_size: bool
    """Whether the order, or its direction, rests on nothing but the levels' sizes."""
    doubtful: list[str]
    """The levels that may be totals."""
    doubt: str
    """Why the user must choose the levels, if they must."""
    notes: list[str]


ChosenLevels = dict[str, list[str]]
"""Each level, entry level first, and the file's levels that make it up."""


def propose(tally: Tally, history: bool) -> Proposal:
    found, notes = _counts(tally), list[str]()
    named, totals, doubtful = find_totals(found, tally.listed, notes)
    if named or totals:
        notes.append(f"Left out as totals: {quoted(c.name or '(blank)' for c in named + totals)}.")
    found = [c for c in found if c not in named + totals]
    if unplaced := [c for c in found if words.is_not_given(c.name) and (c.size or c.other or None in c)]:
        names = quoted(c.name or "(blank)" for c in unplaced)
        notes.append(f"Outside the model, as they have no level ({names}): {_people(unplaced, tally.groups)}.")
    found = [c for c in found if not words.is_not_given(c.name)]
    once_staffed = (
        set(tally.counts.filter(pl.col("headcount") != 0, pl.col("side") != OTHER)["level"]) if history else ()
    )
    if empty := [c for c in found if c.first == c.second == 0 and c.name not in once_staffed]:
        notes.append(f"Left out, as they have no {' or '.join(tally.groups)} now: {quoted(c.name for c in empty)}.")
    levels = {c.name: c for c in found if c not in empty}
    if not levels:
        raise ImportProblem(f"No level with {' or '.join(tally.groups)} was found in these columns.", "--level COL")

    sizes = {name: c.size or _size_when_last_staffed(tally, name) for name, c in levels.items()}
    ordered = order(sizes, tally.listed, tally.ranks, tally.ranked_by)
    doubt = "" if ordered.settled else "The file does not show in which order the levels come."
    if doubtful:
        doubt = f"{quoted(doubtful, 3)} may be a total of other levels."
    return Proposal(
        [levels[name] for name in ordered.names], totals, ordered.basis, ordered.by_size, doubtful, doubt, notes
    )


def _counts(tally: Tally) -> list[LevelCount]:
    now = latest(tally.counts).group_by("level", "side").agg(known_sum("headcount"))
    figures = {(level, side): headcount for level, side, headcount in now.rows()}
    names = tally.counts["level"].unique(maintain_order=True)
    return [LevelCount(name, *(figures.get((name, side), 0) for side in (FIRST, SECOND, OTHER))) for name in names]


def _size_when_last_staffed(tally: Tally, level: str) -> float:
    return float(latest(tally.counts.filter(pl.col("headcount") > 0, level=level))["headcount"].sum())


def _people(levels: Iterable[LevelCount], groups: Sequence[str]) -> str:
    columns = list(zip(*(level[1:] for level in levels), strict=True))
    shown = [f"{sums.size(own):,.0f}{' or more' if None in own else ''}" for own in columns]
    return ", ".join(
        f"{n} {name}" for n, name in zip(shown, [*groups, "other"], strict=True) if (n, name) != ("0", "other")
    )


def choose(proposal: Proposal, choices: Choices, notes: list[str]) -> ChosenLevels:
    """The levels that the user asked for, or else all that are proposed. Raises unless they make a usable ladder."""
    known = {c.name: c for c in [*proposal.levels, *proposal.totals]}
    offered = _merged([name for name in known if name not in choices.left_out], choices.merge)
    if choices.levels is None:
        ladder = {name: parts for name, parts in offered.items() if known[parts[0]] not in proposal.totals}
        if proposal.doubt:
            message = f"{proposal.doubt} Choose the levels, entry level first."
            raise Question("levels", message, f"{PICK}, from {quoted(ladder, 40)}", ladder)
        if len(ladder) > 1:
            notes.append(f"Levels were put in order by {proposal.basis}. Check that the entry level comes first.")
    else:
        chosen = [_level_named(name, offered) for name in choices.levels]
        if len(set(chosen)) < len(chosen) or not chosen:
            raise Question("levels", "Choose at least one level, and each only once.", PICK, offered)
        ladder = {name: offered[name] for name in chosen}
        used = {part for parts in ladder.values() for part in parts}
        if dropped := [level.name for level in proposal.levels if level.name not in used]:
            notes.append(f"Left out, as they were not chosen: {quoted(dropped)}.")
    if choices.merge_to:
        ladder = merged_down(ladder, {name: level.size for name, level in known.items()}, choices.merge_to)
    if len(ladder) > MAX_LEVELS:
        raise Question(
            "levels",
            f"There are {len(ladder):,} levels, and the model takes {MAX_LEVELS}. Merge some, or leave some out.",
            f"--merge-to {MAX_LEVELS} to merge the smallest neighbours, --merge NAME=A,B, or {PICK}, "
            f"from {quoted(ladder, 40)}",
            ladder,
        )
    notes += [f'"{name}" merges {quoted(parts)}.' for name, parts in ladder.items() if len(parts) > 1]
    return ladder


def _level_named(name: str, levels: Iterable[str]) -> str:
    spelling = {words.key(level): level for level in levels}
    if words.key(name) not in spelling:
        raise ImportProblem(f'There is no level "{name}". The levels are {quoted(spelling.values(), 40)}.', PICK)
    return spelling[words.key(name)]


def _merged(names: Sequence[str], merge: Mapping[str, Sequence[str]]) -> ChosenLevels:
    """A merged level takes the place of the lowest of its parts."""
    into = {_level_named(part, names): new for new, parts in merge.items() for part in parts}
    spelling: dict[str, str] = {}
    ladder: ChosenLevels = {}
    for name in names:
        new = into.get(name, name)
        ladder.setdefault(spelling.setdefault(words.key(new), new), []).append(name)
    return ladder


def merged_down(ladder: ChosenLevels, sizes: Mapping[str, float], most: int) -> ChosenLevels:
    """Merge the two neighbours that are smallest together, until no more than `most` levels are left."""
    runs = [([name], sum(sizes[part] for part in parts)) for name, parts in ladder.items()]
    while len(runs) > max(most, 1):
        at = min(range(len(runs) - 1), key=lambda i: runs[i][1] + runs[i + 1][1])
        runs[at : at + 2] = [(runs[at][0] + runs[at + 1][0], runs[at][1] + runs[at + 1][1])]
    return {
        names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}": [part for name in names for part in ladder[name]]
        for names, _ in runs
    }
