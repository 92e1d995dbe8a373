"""Typed figures from the past: last year's joiners and leavers, and an earlier year's headcounts."""

from parity_lab.editing.typed.rows import Typed, TypedRows, made_own, pairs
from parity_lab.fitting.history import refit
from parity_lab.study.errors import explained
from parity_lab.study.groups import BOTH
from parity_lab.study.history_table import check_latest_year
from parity_lab.study.institution import Counts, Institution, PastYear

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
