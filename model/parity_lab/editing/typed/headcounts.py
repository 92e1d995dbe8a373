"""Typed and pasted headcounts. They pass the checks that a file does."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from parity_lab.editing.typed.pay import MEDIAN_LEFT_OUT
from parity_lab.editing.typed.rows import (
    Typed,
    TypedRows,
    example_of,
    given_rates,
    made_own,
    own_name,
    pairs,
    with_given,
)
from parity_lab.fitting.benchmark import with_benchmark_of
from parity_lab.fitting.history import refit
from parity_lab.importer import levels, steps
from parity_lab.importer.cells import words
from parity_lab.importer.choices import Choices
from parity_lab.importer.decisions import Record
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import GENDERS
from parity_lab.study.institution import MAX_LEVELS, Institution, Level
from parity_lab.study.possible_flows import impossible_flow

UPSIDE_DOWN = "upside down"
"""The subject of the question that turning the table over answers."""
_LIKE_PERCENTAGES = "These figures add up to 100, as percentages do. The table needs numbers of people."
People = dict[str, tuple[int, int]]


def labels(institution: Institution) -> list[str]:
    return ["Level", institution.groups.heading(0), institution.groups.heading(1)]


def rows_of(institution: Institution) -> TypedRows:
    return [[level.name, *map(str, level.people)] for level in institution.levels]


def pasted_rows(before: TypedRows, after: TypedRows, touched: Sequence[int]) -> TypedRows | None:
    """Return the rows that were pasted as a new table, or None if the edit was not such a paste.

    A paste writes several rows from the top, with a new level name among them. Rows below it are left over from the old
    table, and are dropped.
    """
    whole = len(touched) > 1 and list(touched) == list(range(len(touched)))
    renamed = any(i >= len(before) or before[i][0] != after[i][0] for i in touched)
    return after[: len(touched)] if whole and renamed else None


def with_headcounts(base: Institution, rows: TypedRows, *, anew: bool = False, confirmed: bool = False) -> Typed:
    """Return the institution with these headcounts.

    `anew` is for a whole new table, and `confirmed` says that it is right as it stands, whatever it looks like.
    """
    notes: list[str] = []
    people = _checked(_people(base, rows, notes), base, anew, confirmed, notes)
    with explained(base.groups):
        if not example_of(base):
            moved = with_benchmark_of(base, _moved(base, people, anew, notes))
            if not impossible_flow(base) and (fault := impossible_flow(moved)):
                raise StudyError(f"These headcounts do not fit the figures under “Joiners and leavers”. {fault}")
            return Typed(refit(moved.replace(name=own_name(base)) if anew else moved), notes)
        # An example's history, pay and published rates say nothing about other people.
        given = given_rates(base)
        fresh = [
            with_given(_level(name, pair, None, i), given.get(name, {}))
            for i, (name, pair) in enumerate(people.items(), 1)
        ]
        title, year = (own_name(base), None) if anew else (made_own(base).name, base.year)
        own = Institution(name=title, year=year, groups=base.groups, levels=tuple(fresh))
        return Typed(refit(with_benchmark_of(base, own)), notes)


def _people(base: Institution, rows: TypedRows, notes: list[str]) -> People:
    rows = [
        [(cell or "").strip() or None for cell in row] for row in rows if any(cell and cell.strip() for cell in row)
    ]
    if len(rows) > 1 and all(cell and cell[0].isalpha() for cell in rows[0][1:]):
        header, *rows = rows
        if words.key(base.groups.second) in (words.key(header[1] or ""), words.gender_in(header[1] or "")):
            rows = [[name, second, first] for name, first, second in rows]
    if not rows:
        raise ImportProblem("Type or paste a row for each level, entry level first.")
    counts = pairs(rows, 1, labels(base)[1:], notes)
    if counts is None:
        raise ImportProblem(f"Row 1: {labels(base)[1]} needs a whole number. Write 0 if there are none.")
    names = [row[0] or "" for row in rows]
    keys = [words.key(name) for name in names]
    if twice := [name for i, name in enumerate(names) if name and keys[i] in keys[:i]]:
        raise ImportProblem(f'Two levels are named "{twice[0]}", and each needs its own name.')
    total = tuple(
        sum(column_counts) / 2 for column_counts in zip(*counts, strict=True)
    )  # if one row is the sum of the others
    for number, (name, pair) in enumerate(zip(names, counts, strict=True), 1):
        if not name and (len(names) < 3 or pair != total):
            raise ImportProblem(f"Row {number}: the level needs a name.")
        if not any(pair):
            raise ImportProblem(f"Row {number}: a level needs at least one person.")
    return dict(zip(names, counts, strict=True))


def _checked(people: People, base: Institution, anew: bool, confirmed: bool, notes: list[str]) -> People:
    """Return the levels without totals, entry level first. What was settled earlier is not asked again."""
    same_levels = list(people) == base.level_names
    were_hundreds = all(abs(sum(level.people) - 100) <= 1 for level in base.levels)
    choices = Choices(
        columns={"level": "Level", "women": "A", "men": "B"}, unit=1 if confirmed or were_hundreds else None
    )
    cells = pl.DataFrame(
        [(name or None, *map(str, pair)) for name, pair in people.items()],
        dict.fromkeys(("Level", "A", "B"), pl.String),
        orient="row",
    )
    origins = pl.DataFrame({"row": range(1, cells.height + 1)}).with_columns(sheet=pl.lit(None, pl.String))
    record = Record(choices)
    try:
        tally = steps.sum_up(Table(cells, origins, headings={name: (name,) for name in cells.columns}), record)
    except Question:
        raise Question("unit", _LIKE_PERCENTAGES, "") from None
    if any(guess.topic == "percentages" for guess in record.guesses):
        raise Question("unit", _LIKE_PERCENTAGES, "")
    if same_levels:
        return people
    record = Record(choices)
    proposal = levels.propose(replace(tally, ranks={}), record)
    if (doubtful := proposal.non_levels.doubtful) and not confirmed:
        raise Question("levels", f"{quoted(doubtful, 3)} may be a total of other levels. If so, delete that row.", "")
    notes += [*record.notes, *(sentence for sentence, _ in proposal.non_levels.guesses)]
    proposed = [words.key(level.name) for level in proposal.levels]
    kept = {name: pair for name, pair in people.items() if words.key(name) in proposed}
    if len(kept) > MAX_LEVELS:
        raise ImportProblem(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(kept)}.")
    known = [name for name in base.level_names if name in kept]
    as_before = not anew and len(known) > 1 and known == [name for name in kept if name in known]
    if len(kept) < 2 or proposed != [words.key(name) for name in reversed(kept)] or confirmed or as_before:
        return kept
    if not anew or proposal.order.by_size:
        raise Question(
            "levels", "The top level seems to come first, and the entry level should.", "", subject=UPSIDE_DOWN
        )
    notes.append("The top level came first, so the table was turned over.")
    return dict(reversed(kept.items()))


def _moved(base: Institution, people: People, anew: bool, notes: list[str]) -> Institution:
    """Return `base` with new headcounts. A level keeps its rates by name, or by position if it was only renamed."""
    old = {level.name: level for level in base.levels}
    if len(people) == len(old) and not anew:
        old |= {
            name: level
            for name, level in zip(people, base.levels, strict=True)
            if name not in old and level.name not in people
        }
    new = [_level(name, pair, old.get(name), number) for number, (name, pair) in enumerate(people.items(), 1)]
    if base.has_pay and any(level.pay is None for level in new):
        new = [level.replace(pay=None) for level in new]
        notes.append("Pay was left out, as the new level has none. Undo brings it back.")
    same_ladder = [old.get(name) for name in people] == list(base.levels)
    history = list(base.history) if same_ladder else []
    if history and history[-1].year in (None, base.year):
        history[-1] = history[-1].replace(people=list(people.values()))
    if base.history and not same_ladder:
        notes.append("Earlier years and flows were left out, as they are for other levels. Undo brings them back.")
    senior = next((name for name in people if name in old and old[name].name == base.senior_from), None)
    same_people = list(people.values()) == [level.people for level in base.levels]
    pay_today = None if anew and not same_people else base.pay_today
    if pay_today:
        pay_today = pay_today.replace(people=pay_today.people or base.people)
    # A whole new table is no longer the figures that were altered for sharing, though it may keep their pay.
    altered = [kind for kind in base.altered if (new[0].pay if kind == "pay" else same_people or not anew)]
    moved = base.replace(levels=new, history=history, senior_from=senior, pay_today=pay_today, altered=altered)
    if base.measured_pay and not moved.measured_pay:
        notes.append(MEDIAN_LEFT_OUT)
    return moved


def _level(name: str, people: tuple[int, int], old: Level | None, number: int) -> Level:
    try:
        with explained(GENDERS):
            return old.replace(name=name, people=people) if old else Level(name=name, people=people)
    except StudyError as error:
        raise StudyError(f"Row {number}: {error}") from None
