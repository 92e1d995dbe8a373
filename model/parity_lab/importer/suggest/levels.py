"""Suggesting which values are levels, and their order."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from polars import col

from parity_lab.importer.reading import Question, ValuesByName, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft, spelt
from parity_lab.importer.suggest.figures import rounding
from parity_lab.importer.tally import IS_LATEST, OTHER, STAFF, Tally
from parity_lab.study import MAX_LEVELS, distinct, from_to

PROVED = "the file itself"
_MOST_COMPARED = 200
_LEVEL, _PEOPLE = col.level, col.people


def _level_figures(tally: Tally) -> pl.DataFrame:
    """Return each value of the levels' column in the file's order, with today's figures and the years that it spans."""
    headcount, is_today = col.headcount, col.is_today
    rows = tally.rows.filter(col.group < OTHER, fate=STAFF).with_columns(is_today=IS_LATEST)
    figures = rows.group_by("level", maintain_order=True).agg(
        people=headcount.filter(is_today).sum(),
        followed=headcount.filter(is_today, group=0).sum(),
        is_staffed=(is_today & headcount.ne_missing(0)).any(),
        pay=(col.payroll.filter(is_today).sum() / col.paid.filter(is_today).sum()).fill_nan(None),
        first=col.year.filter(headcount > 0).min(),
        last=col.year.filter(headcount > 0).max(),
    )
    return figures.with_columns(
        is_total=_LEVEL.map_elements(words.is_total, pl.Boolean),
        is_no_level=_LEVEL.map_elements(words.is_not_given, pl.Boolean),
    )


def suggest_levels(tally: Tally, values: Sequence[str], is_meant: bool, draft: Draft) -> None:
    """Suggest the ladder among a column's `values`. `is_meant` says that the file lists its levels from entry up."""
    told, figures = draft.told, _level_figures(tally)
    merge = {name: spelt(parts, values) for name, parts in told.merge.items()}
    left_out, levels = spelt(told.left_out, values), distinct(spelt(told.levels, [*values, *merge]))
    name_of = {part: name for name, parts in merge.items() for part in parts}
    draft.put(merge=merge, levels=levels)
    if absent := [name for name in [*levels, *name_of] if name not in [*values, *merge]]:
        raise Question(f"The file has no level {quoted(absent)}. It has {quoted(values, 30)}.", other="levels")

    rest = figures.filter(~_LEVEL.is_in(left_out))
    candidates = rest.filter("is_staffed", is_total=False, is_no_level=False)
    new = [own for own in candidates["level"] if name_of.get(own, own) not in levels]
    if draft.is_open("levels"):
        _ask_about_lost_people(rest.filter(~_LEVEL.is_in(name_of)), draft)
        _suggest_ladder(rest, candidates, name_of, is_meant, draft)
    elif new and not draft.is_open("left_out"):
        draft.ask(f"The reading has no place for {quoted(new)}.", {"Leave out": {"left_out": left_out + new}}, "levels")

    sizes = dict(figures.select("level", "people").rows())
    ladder = merged_down(draft.reading.ladder, sizes, told.merge_to or len(values))
    draft.put(levels=list(ladder), merge={name: parts for name, parts in ladder.items() if parts != [name]})
    draft.put(left_out=[name for name in sizes if name not in draft.reading.level_values])
    if not ladder:
        raise Question("No level has anyone of the two groups. Pick the levels, from entry to the top.", other="levels")
    if len(ladder) > MAX_LEVELS:
        text = (
            f'"{draft.reading.level}" has {len(ladder):,} levels, and the model takes {MAX_LEVELS}. Pick or merge some.'
        )
        draft.ask(text, {"Merge the smallest neighbours": {"merge_to": MAX_LEVELS}}, "levels")
    if unused := list(filter(None, draft.reading.left_out)):
        draft.notes.append(f"Left out, as no level: {quoted(unused)}.")


def _ask_about_lost_people(figures: pl.DataFrame, draft: Draft) -> None:
    """Ask where most people have no level, or where one level ends as another begins."""
    unplaced = figures.filter("is_no_level")["people"].sum()
    if 2 * unplaced > figures["people"].sum():
        text = f'{unplaced:,.0f} people have no level in "{draft.reading.level}". Is that the right column?'
        draft.doubt("no-level", text, "Yes: leave them out")
    for old, last in figures.filter(is_staffed=False).select("level", "last").drop_nulls().rows():
        if new := figures.filter(col.first > last)["level"].to_list():
            renamed = {f'It became "{name}"': {"merge": {name: [old, name]}} for name in new}
            text = f'"{old}" has nobody after {last}, and {quoted(new)} began then. Was it renamed?'
            draft.doubt("ended-levels", text, "No: leave it out", renamed)


def _suggest_ladder(
    figures: pl.DataFrame, candidates: pl.DataFrame, name_of: Mapping[str, str], is_meant: bool, draft: Draft
) -> None:
    # Headings that only resemble our own leave room for a table that starts at the top.
    is_meant = is_meant and (draft.reading.level == "level" or candidates["people"].is_sorted(descending=True))
    doubt = ""
    if draft.reading.is_counts and not is_meant and candidates.height <= _MOST_COMPARED:
        candidates, doubt = _without_totals(figures, candidates)
    levels = candidates.group_by(_LEVEL.replace(name_of), maintain_order=True).agg(_PEOPLE.sum(), pl.mean("pay"))
    names, basis = likeliest_order(levels, draft.reading.is_counts, is_meant)
    draft.put(levels=names)
    if len(names) > MAX_LEVELS and not draft.told.merge_to:
        return
    if doubt or not basis:
        answers = {"Yes": {"levels": names}, "The other way up": {"levels": names[::-1]}}
        draft.ask(f"{doubt}Are these the levels, from entry to the top? {' < '.join(names)}", answers, "levels")
    elif basis != PROVED:
        draft.guess(f"From {basis}, the levels run {' < '.join(names)}.", levels=names)


def _without_totals(figures: pl.DataFrame, candidates: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """Return a table's levels without those that may be totals or parts of others, and any doubt about that."""
    step = rounding(pl.concat([candidates["people"], candidates["followed"]]))

    def sizes(rows: pl.DataFrame) -> np.ndarray:
        return rows.select("followed", _PEOPLE - col.followed).to_numpy()

    def is_sum(total: np.ndarray, parts: np.ndarray) -> bool:
        return bool((abs(total - parts.sum(axis=0)) <= step * (len(parts) + 1)).all())

    names, counts = candidates["level"].to_list(), sizes(candidates)
    doubtful = [name for name in names if words.is_of_which(name) or words.may_be_total(name)]
    for at, name in enumerate(names):  # a subtotal equals a run of the rows next to it
        sides = [[i for i in side if names[i] not in doubtful] for side in (range(at)[::-1], range(at + 1, len(names)))]
        if any(is_sum(counts[at], counts[side[:length]]) for side in sides for length in range(2, len(side) + 1)):
            doubtful.append(name)
    kept = candidates.filter(~_LEVEL.is_in(doubtful))
    total = sizes(figures.filter("is_total")).max(axis=0, initial=0)
    for levels in (candidates, kept):
        if total.any() and is_sum(total, sizes(pl.concat([levels, figures.filter("is_no_level")]))):
            return levels, ""
    doubt = ""
    if doubtful:
        doubt = f"{quoted(dict.fromkeys(doubtful))} may be a total or a part of other rows, and is left out. "
    if total.any():
        doubt += f"The total is {total.sum():,.0f}, but these levels come to {kept['people'].sum():,.0f}. "
    return kept, doubt


def likeliest_order(levels: pl.DataFrame, is_listed: bool, is_meant: bool) -> tuple[list[str], str | None]:
    """Return the levels from entry up and what that rests on, or None if it is only sizes or something rivals it."""
    sizes = dict(levels.select("level", "people").rows())
    names = list(sizes)
    by_number, by_title, by_pay = _by_number(names), _by_title(names), []
    if not levels["pay"].has_nulls() and all(upper > 1.02 * lower for lower, upper in pairwise(levels["pay"].sort())):
        by_pay = levels.sort("pay")["level"].to_list()

    def tapers(order: Sequence[str], steadily: bool = False) -> bool:
        """Whether the upper half is the smaller and, if asked, no level above the second outgrows the one below."""
        people, half = [sizes[name] for name in order], len(order) // 2
        is_steady = not steadily or people[1:] == sorted(people[1:], reverse=True)
        return is_steady and people[0] >= people[-1] and sum(people[:half]) >= sum(people[-half:])

    rival = by_pay or by_title
    if len(names) < 2 or (is_meant and (tapers(names) or not rival or not tapers(rival))):
        return names, PROVED
    if by_pay and (by_pay in (by_number, by_number[::-1], by_title) or (not by_title and tapers(by_pay, True))):
        return by_pay, PROVED
    if by_number:
        return by_number, "their numbers" if tapers(by_number) else None
    if by_title and not by_pay and (tapers(by_title, True) or (is_listed and by_title in (names, names[::-1]))):
        return by_title, "their titles"
    if is_listed and not rival:
        return names[::-1] if tapers(names[::-1]) else names, None
    return rival or sorted(names, key=lambda name: -sizes[name]), None


def _by_number(names: Sequence[str]) -> list[str]:
    """Return the names in the order of their numbers, if they are all like Grade 7, L3 or 2 - Manager."""
    found = {name: match for name in names if (match := re.match(r"(\D*)(\d+)", name.casefold()))}
    is_alike = len(found) == len(names) and len({match[1] for match in found.values()}) == 1
    return sorted(names, key=lambda name: (int(found[name][2]), name)) if is_alike else []


def _by_title(names: Sequence[str]) -> list[str]:
    ranks = {rank: name for name in names[:_MOST_COMPARED] if (rank := words.title_rank(name)) is not None}
    return [ranks[rank] for rank in sorted(ranks)] if len(ranks) == len(names) else []


def merged_down(ladder: Mapping[str, list[str]], sizes: Mapping[str, float], most: int) -> ValuesByName:
    """Return the ladder with its smallest neighbours merged until at most this many levels are left."""
    runs = [[name] for name in ladder]
    people = [sum(sizes.get(part, 0) for part in parts) for parts in ladder.values()]
    while len(runs) > most:
        at = int(np.argmin(np.add(people[:-1], people[1:])))
        runs[at] += runs.pop(at + 1)
        people[at] += people.pop(at + 1)
    return {from_to(run[0], run[-1]): [part for name in run for part in ladder[name]] for run in runs}
