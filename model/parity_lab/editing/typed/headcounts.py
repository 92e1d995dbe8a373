"""Typed headcounts, and last year's joiners and leavers. They pass the checks that a file does."""

import polars as pl

from parity_lab.baselines.history import refit, with_benchmark_of
from parity_lab.editing.typed.rows import (
    MEDIAN_LEFT_OUT,
    Typed,
    TypedRows,
    example_of,
    given_rates,
    made_own,
    own_name,
    pairs,
    with_given,
)
from parity_lab.importer.cells import key
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Question, Reading, quoted
from parity_lab.importer.steps import Import
from parity_lab.importer.suggest.words import is_total
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.groups import BOTH, GENDERS
from parity_lab.study.history_table import check_latest_year, history_table, impossible_flow
from parity_lab.study.institution import MAX_LEVELS, Counts, Institution, Level, PastYear

UPSIDE_DOWN = "The top level seems to come first, and the entry level should."
_LIKE_PERCENTAGES = "These figures add up to 100, as percentages do. The table needs numbers of people."
People = dict[str, tuple[int, int]]


def labels(institution: Institution) -> list[str]:
    return ["Level", institution.groups.heading(0), institution.groups.heading(1)]


def rows_of(institution: Institution) -> TypedRows:
    return [[level.name, *map(str, level.people)] for level in institution.levels]


def with_headcounts(base: Institution, rows: TypedRows, *, anew: bool = False, confirmed: bool = False) -> Typed:
    """Return the institution with these headcounts.

    `anew` is for a whole new table, and `confirmed` says that it is right as it stands, whatever it looks like.
    """
    notes: list[str] = []
    people = _checked(_people(base, rows), base, anew, confirmed, notes)
    with explained(base.groups):
        if not example_of(base):
            moved = with_benchmark_of(base, _moved(base, people, anew, notes))
            if not impossible_flow(history_table(base)) and (fault := impossible_flow(history_table(moved))):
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


def _people(base: Institution, rows: TypedRows) -> People:
    rows = [row for row in rows if any(cell and cell.strip() for cell in row)]
    if not rows:
        raise StudyError("Type or paste a row for each level, entry level first.")
    counts = pairs(rows, 1, labels(base)[1:])
    if counts is None:
        raise StudyError(f"Row 1: {labels(base)[1]} needs a whole number. Write 0 if there are none.")
    names = [(row[0] or "").strip() for row in rows]
    for number, (name, pair) in enumerate(zip(names, counts, strict=True), 1):
        if not name:
            raise StudyError(f"Row {number}: the level needs a name.")
        if key(name) in map(key, names[: number - 1]):
            raise StudyError(f'Two levels are named "{name}", and each needs its own name.')
        if not any(pair):
            raise StudyError(f"Row {number}: a level needs at least one person.")
    return dict(zip(names, counts, strict=True))


def _checked(people: People, base: Institution, anew: bool, confirmed: bool, notes: list[str]) -> People:
    """Return the levels without totals. Raises Question for a doubt that a file would raise and that is not settled."""
    if totals := [name for name in people if is_total(name)]:
        people = {name: pair for name, pair in people.items() if name not in totals}
        notes.append(f"Left out as totals: {quoted(totals)}.")
    if not 0 < len(people) <= MAX_LEVELS:
        raise StudyError(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(people)}.")
    if confirmed:
        return people
    rows = [("Level", "Women", "Men"), *((name, *map(str, pair)) for name, pair in people.items())]
    found = Import([Sheet("", "", pl.DataFrame(rows, orient="row"))], Reading().with_options(header_row=1))
    were_hundreds = all(abs(sum(level.people) - 100) <= 1 for level in base.levels)
    if not were_hundreds and any(question.other == "level_total" for question in found.questions):
        raise Question(_LIKE_PERCENTAGES)
    typed, suggested = list(map(key, people)), list(map(key, found.reading.levels))
    known = [name for name in base.level_names if name in people]
    if doubtful := [name for name in people if key(name) not in suggested and name not in known]:
        raise Question(f"{quoted(doubtful, 3)} may be a total of other levels, or no level. If so, delete that row.")
    as_before = not anew and len(known) > 1 and known == [name for name in people if name in known]
    if len(people) > 1 and suggested == typed[::-1] and not as_before:
        raise Question(UPSIDE_DOWN)
    return people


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
    moved = base.replace(levels=new, history=history, senior_from=senior, pay_today=pay_today)
    moved = moved.replace(
        altered=base.altered if new[0].pay else (), caveat=base.caveat if same_people or not anew else ""
    )
    if base.measured_pay and not moved.measured_pay:
        notes.append(MEDIAN_LEFT_OUT)
    return moved


def _level(name: str, people: tuple[int, int], old: Level | None, number: int) -> Level:
    try:
        with explained(GENDERS):
            return old.replace(name=name, people=people) if old else Level(name=name, people=people)
    except StudyError as error:
        raise StudyError(f"Row {number}: {error}") from None


_FLOWS = {"hires": "hired", "promotions": "promoted in", "leavers": "who left"}


def flow_labels(institution: Institution) -> list[str]:
    return ["Level", *(f"{institution.groups.heading(group)} {done}" for done in _FLOWS.values() for group in BOTH)]


def flow_rows(institution: Institution) -> TypedRows:
    today = _years(institution)[-1]
    return _rows(institution, [getattr(today, flow) for flow in _FLOWS])


def with_flows(base: Institution, rows: TypedRows) -> Typed:
    """Apply a typed table of the latest year's hires, promotions and leavers to `base`."""
    rows, labels = [list(row) for row in rows], flow_labels(base)
    promoted = any(cell for row in rows[1:] for cell in row[3:5])
    rows[0][3:5] = ["0", "0"] if promoted else [None, None]  # nobody is promoted into the entry level
    flows = {flow: pairs(rows, 1 + 2 * i, labels[1 + 2 * i :]) for i, flow in enumerate(_FLOWS)}
    *earlier, today = _years(base)
    with explained(base.groups):
        return _with_years(base, [*earlier, today.replace(**flows)])


def earlier_rows(institution: Institution, year: int) -> TypedRows:
    return _rows(institution, [next((past.people for past in institution.history if past.year == year), None)])


def with_earlier(base: Institution, rows: TypedRows, year: int) -> Typed:
    """Apply a typed table of an earlier year's headcounts to `base`. An empty table removes that year."""
    people = pairs(rows, 1, [base.groups.heading(group) for group in BOTH])
    *earlier, today = _years(base)
    known = {past.year or 0: past for past in earlier}
    with explained(base.groups):
        if people is None:
            known.pop(year, None)
        else:
            known[year] = (
                known[year].replace(people=people) if year in known else PastYear(year=year, people=tuple(people))
            )
        return _with_years(base, [*(known[year] for year in sorted(known)), today.replace(year=base.year)])


def _years(institution: Institution) -> list[PastYear]:
    """Return the history, with today's headcounts as its last year."""
    history = list(institution.history)
    if history and history[-1].year in (None, institution.year):
        return history
    return [*history, PastYear(year=institution.year, people=tuple(level.people for level in institution.levels))]


def _with_years(base: Institution, years: list[PastYear]) -> Typed:
    informative = len(years) > 1 or any(getattr(years[0], flow) for flow in _FLOWS)
    edited = made_own(base).replace(history=years if informative else ())
    check_latest_year(edited)
    return Typed(refit(edited), [])


def _rows(institution: Institution, columns: list[Counts | None]) -> TypedRows:
    return [
        [name, *(str(counts[i][group]) if counts else None for counts in columns for group in BOTH)]
        for i, name in enumerate(institution.level_names)
    ]
