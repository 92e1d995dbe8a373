"""The cases: each real organisation in each year, with what was known then and what happened next."""

from typing import NamedTuple

import numpy as np
import polars as pl

from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS, SECTORS, organisations
from parity_lab.study.institution import PastYear
from parity_lab.study.params import Array
from parity_lab.study.words import FIRST, GENDERS

HORIZONS = (5, 10)


class Start(NamedTuple):
    sector: str
    levels: list[str]
    known: list[PastYear]
    """Up to and including the starting year."""
    later: list[PastYear]
    """Up to ten years after it."""

    @property
    def year(self) -> int:
        return self.known[-1].year or 0

    def table(self, years: int | None = None, flows: bool = False) -> pl.DataFrame:
        """Return the last so many known years, or all of them, as a user would give them to `fit`."""
        rows = []
        for past in self.known[-years if years else 0 :]:
            counts = {"headcount": past.people}
            if flows and past.hires and past.leavers:
                counts |= {"hires": past.hires, "leavers": past.leavers}
            for i, level in enumerate(self.levels):
                for group, gender in enumerate(GENDERS):
                    figures = {column: pairs[i][group] for column, pairs in counts.items()}
                    rows.append({"year": past.year, "level": level, "gender": gender, **figures})
        return pl.DataFrame(rows)


def shares(past: PastYear) -> Array:
    """Return the share of women at each level, or NaN where there is nobody."""
    people = np.array(past.people, float)
    with np.errstate(invalid="ignore"):
        found: Array = people[:, FIRST] / people.sum(axis=1)
    return found


def real_starts() -> list[Start]:
    """Return every start of the police forces and the universities."""
    return [
        start
        for key, sector in SECTORS.items()
        for organisation in organisations().values()
        if organisation.sector == sector
        for start in _starts(key, list(sector.levels), organisation.history())
    ]


def public_service_starts() -> list[Start]:
    """Return every start of the Australian Public Service, to which no constant of the course is fitted."""
    service = PRESETS[HISTORY_PRESET].institution
    return _starts("public service", service.level_names, list(service.history))


def until(starts: list[Start], last_year: int) -> list[Start]:
    """Return the starts as they could have been studied at the end of `last_year`."""
    return [start._replace(later=start.later[: last_year - start.year]) for start in starts if start.year < last_year]


def _starts(sector: str, levels: list[str], history: list[PastYear]) -> list[Start]:
    """Return a start for each year but the last in which every level has somebody."""
    return [
        Start(sector, levels, history[: i + 1], history[i + 1 : i + 1 + max(HORIZONS)])
        for i, past in enumerate(history[:-1])
        if all(map(sum, past.people))
    ]
