"""From the values of the level column to a ladder: totals set aside, the rest in order, merged and chosen."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.choices import split_names
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.groups import OTHER
from parity_lab.importer.level_totals import LevelCount, NonLevels, find_non_levels
from parity_lab.importer.ordering import Order, order, own_order
from parity_lab.importer.problems import PICK_LEVELS, ImportProblem, Question, quoted
from parity_lab.importer.tally import IS_LATEST, Tally, known_sum, latest
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import MAX_LEVELS

ChosenLevels = dict[str, list[str]]
"""Each level, entry level first, and the file's levels that make it up."""


class Proposal(NamedTuple):
    levels: list[LevelCount]
    """Entry level first."""
    spare: list[LevelCount]
    """Totals, parts and empty levels, which the user may still choose or merge."""
    order: Order
    non_levels: NonLevels

    @property
    def set_aside(self) -> dict[str, int]:
        """The `Fate` of each value that is not a level, by name: it is a total of levels, or a part of one."""
        totals = [*(row.name for row in self.non_levels.totals), *self.non_levels.doubtful]
        return dict.fromkeys(totals, int(Fate.TOTAL)) | {row.name: int(Fate.PART) for row in self.non_levels.parts}


def propose(tally: Tally, record: Record) -> Proposal:
    """Return the proposed ladder: the file's levels in order, with totals, parts and empty levels set aside."""
    rows = _latest_counts(tally)
    if tally.own_format and not any(words.is_total(row.name) or words.is_of_which(row.name) for row in rows):
        non_levels = NonLevels()
    elif tally.listed and rows:
        non_levels = find_non_levels(rows, record)
    else:  # in a list of people, sums are chance
        non_levels = NonLevels([row for row in rows if words.is_plainly_total(row.name)])
    aside = [*non_levels.totals, *non_levels.parts]
    rows = [row for row in rows if row not in aside]
    if unplaced := [row for row in rows if words.is_not_given(row.name) and (row.size or row.other or None in row)]:
        names = quoted(row.name for row in unplaced)
        record.remark(f"Outside the model, as they have no level ({names}): {_people(unplaced, tally.groups)}.")
    rows = [row for row in rows if not words.is_not_given(row.name)]

    staffed = tally.counts.filter(pl.col("headcount") != 0, pl.col("group") != OTHER)
    last_sizes = dict(staffed.group_by("level").agg(pl.col("headcount").filter(IS_LATEST).sum()).rows())
    closed = last_sizes if record.choices.history else {}  # these may have been renamed, which the user must say
    empty = [row for row in rows if row.first == row.second == 0 and row.name not in closed]
    levels = {row.name: row for row in rows if row not in empty}
    if not levels:
        raise ImportProblem(f"No level with {' or '.join(tally.groups)} was found in these columns.", "--level COL")
    if empty:
        record.remark(f"Left out, as they have no {' or '.join(tally.groups)} now: {quoted(r.name for r in empty)}.")

    sizes = {name: row.size or last_sizes.get(name, 0) for name, row in levels.items()}
    ordered = order(sizes, tally.listed, tally.ranks, tally.ranked_by)
    if tally.own_format:
        ordered = own_order(sizes, ordered)
    spare = [row for row in aside if row.name and not words.is_plainly_total(row.name)]
    return Proposal([levels[name] for name in ordered.names], [*spare, *empty], ordered, non_levels)


def _latest_counts(tally: Tally) -> list[LevelCount]:
    now = latest(tally.counts).group_by("level", "group").agg(known_sum("headcount"))
    figures = {(level, group): headcount for level, group, headcount in now.rows()}
    names = tally.counts["level"].unique(maintain_order=True)
    return [LevelCount(name, *(figures.get((name, group), 0) for group in (*BOTH, OTHER))) for name in names]


def _people(levels: Iterable[LevelCount], groups: Sequence[str]) -> str:
    by_group = zip(*(level[1:] for level in levels), strict=True)
    shown = [f"{sums.size(own):,.0f}{' or more' if None in own else ''}" for own in by_group]
    return ", ".join(f"{n} {name}" for n, name in zip(shown, [*groups, "other"], strict=True)).removesuffix(", 0 other")


def choose(proposal: Proposal, record: Record) -> ChosenLevels:
    """Return the levels that the user asked for, or else all that are proposed. Raises unless they make a ladder."""
    choices = record.choices
    known = {row.name: row for row in [*proposal.levels, *proposal.spare]}
    offered = _merged([name for name in known if name not in choices.left_out], choices.merge)
    if choices.levels is None:
        ladder = {name: parts for name, parts in offered.items() if known[parts[0]] in proposal.levels}
        _record_order(proposal, list(ladder), record)
    else:
        chosen = [_level_named(name, offered) for name in split_names(choices.levels, offered)]
        if len(set(chosen)) < len(chosen) or not chosen:
            raise Question("levels", "Choose at least one level, and each only once.", PICK_LEVELS, offered)
        ladder = {name: offered[name] for name in chosen}
        record.told("order", "The levels are in the order that was given.")
        used = {part for parts in ladder.values() for part in parts}
        if dropped := [level.name for level in proposal.levels if level.name not in used]:
            record.told("rows", f"Left out, as they were not chosen: {quoted(dropped)}.")
    for sentence, people in proposal.non_levels.guesses:
        record.guessed("totals", sentence, people, answer("These levels", levels=list(ladder)))
    if choices.merge_to:
        ladder = merged_down(ladder, {name: level.size for name, level in known.items()}, choices.merge_to)
    if len(ladder) > MAX_LEVELS:
        message = f"There are {len(ladder):,} levels, and the model takes {MAX_LEVELS}. Merge some, or leave some out."
        flags = f"--merge-to {MAX_LEVELS} to merge the smallest neighbours, --merge NAME=A,B, or {PICK_LEVELS}"
        raise Question("levels", message, f"{flags}, from {quoted(ladder, 40)}", ladder)
    for name, parts in ladder.items():
        if len(parts) > 1:
            record.told("rows", f'"{name}" merges {quoted(parts)}.')
    return ladder


def _record_order(proposal: Proposal, names: list[str], record: Record) -> None:
    if doubtful := proposal.non_levels.doubtful:
        message = f"{quoted(doubtful, 3)} may be a total of other levels. Choose the levels, entry level first."
        raise Question("levels", message, f"{PICK_LEVELS}, from {quoted(names, 40)}", names)
    if len(names) < 2:
        return
    if proposal.order.proved:
        record.proved("order", f"The levels are in order of {proposal.order.basis}, and the entry level comes first.")
    else:
        sentence = (
            f'The entry level is "{names[0]}" and the top is "{names[-1]}", going only by {proposal.order.basis}.'
        )
        size = sum(level.size for level in proposal.levels)
        answers = answer("This order", levels=names), answer("The other way up", levels=names[::-1])
        record.guessed("order", sentence, size, *answers)


def _level_named(name: str, levels: Iterable[str]) -> str:
    spelling = {words.key(level): level for level in levels}
    if words.key(name) not in spelling:
        message = f'There is no level "{name}". The levels are {quoted(spelling.values(), 40)}.'
        raise ImportProblem(message, PICK_LEVELS)
    return spelling[words.key(name)]


def _merged(names: Sequence[str], merge: Mapping[str, Sequence[str]]) -> ChosenLevels:
    """Return the ladder in which each merged level stands where the lowest of its parts did."""
    into = {_level_named(part, names): new for new, parts in merge.items() for part in split_names(parts, names)}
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
