"""The published headcounts of real organisations: 43 police forces and 66 universities.

organisations.csv lists them. organisation_headcounts.json holds, for each id, one row a year: the women and then the
men at each published rank, lowest first. Each file is read when it is first needed.

Study files and links name these organisations by id, so an id and its figures must never change.
"""

import csv
import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parity_lab.baselines.history import fitted_to, with_rate
from parity_lab.study.institution import Institution, PastYear
from parity_lab.study.ladder import Origin

_COMMON_WORDS = ("police", "constabulary", "university", "of")


class Sector(NamedTuple):
    """A kind of organisation, whose members share a publisher, years and ranks."""

    plural: str
    first_year: int
    levels: dict[str, int]
    """The levels that are modelled, each with the lowest published rank that it sums."""
    senior_from: str
    levels_note: str
    """How the levels differ from the published ranks, as an item in a list of what is ours."""
    source: str
    licence: str
    turnover: Mapping[str, float] = {}
    """The rates that are known for the sector as a whole."""
    turnover_note: str = ""

    @property
    def credit(self) -> str:
        """The source and its licence, worded to follow "figures from"."""
        return f"the {self.source} ({self.licence})"

    def history(self, people: NDArray[np.int64]) -> list[PastYear]:
        """Return the history for headcounts that are indexed by the sector's years, its levels and group."""
        return [PastYear(year=year, people=pairs) for year, pairs in enumerate(people.tolist(), self.first_year)]

    def baseline(self, name: str, people: NDArray[np.int64]) -> Institution:
        """Return an institution that is fitted to such headcounts."""
        fitted = fitted_to(self.history(people), list(self.levels), name=name, senior_from=self.senior_from)
        return with_rate(fitted, Origin(how="sector"), **self.turnover) if self.turnover else fitted


SECTORS = {
    "police": Sector(
        plural="police forces in England and Wales",
        first_year=2007,
        # The top three ranks are Superintendent, Chief Superintendent and Chief Officer.
        levels={"Constable": 0, "Sergeant": 1, "Inspector": 2, "Chief Inspector": 3, "Superintendent and above": 4},
        senior_from="Inspector",
        levels_note="the merging of the three small top ranks",
        source="Home Office, Police workforce open data tables",
        licence="Open Government Licence",
        turnover={"exit_rate": 0.06, "outside_hires": 0.0},
        turnover_note="Nationally, 6.2% of officers left in 2023/24, and almost nobody joins above constable. ",
    ),
    "universities": Sector(
        plural="Italian universities",
        first_year=2012,
        # The lowest rank is Research fellow (D).
        levels={"Researcher (C)": 1, "Associate professor (B)": 2, "Full professor (A)": 3},
        senior_from="Full professor (A)",
        levels_note="the choice of grades C to A",
        source="Ministero dell'Università e della Ricerca, USTAT open data",
        licence="Italian Open Data Licence",
    ),
}


class Organisation(NamedTuple):
    id: str
    name: str
    published_as: str
    """Its name in the publisher's table."""
    place: str
    """Its town as the publisher spells it, where its name does not say that."""
    sector_id: str

    @property
    def sector(self) -> Sector:
        return SECTORS[self.sector_id]

    @property
    def years(self) -> range:
        return range(self.sector.first_year, self.sector.first_year + len(_headcounts()[self.id]))

    def people(self) -> NDArray[np.int64]:
        """Return the headcounts at the sector's modelled levels, indexed by year, level and group (women first)."""
        by_rank = np.reshape(_headcounts()[self.id], (len(self.years), -1, 2))
        return np.add.reduceat(by_rank, list(self.sector.levels.values()), axis=1)

    def history(self) -> list[PastYear]:
        """Return the headcounts at the modelled levels in the form that the fit takes."""
        return self.sector.history(self.people())


@cache
def organisations() -> dict[str, Organisation]:
    """Return every real organisation by its id. This does not read their headcounts."""
    rows = csv.DictReader(packaged("organisations.csv").splitlines())
    return {row["id"]: Organisation(**row) for row in rows}


def nearest_organisations(asked: str) -> list[Organisation]:
    """Return up to three organisations whose id or name is like `asked`, nearest first."""
    by_words = {
        _distinctive_words(name): organisation
        for organisation in organisations().values()
        for name in (organisation.id, organisation.name, organisation.place)
        if name
    }
    words = _distinctive_words(asked[:100])
    containing = [known for known in by_words if words and f" {words} " in f" {known} "]
    nearest = [*get_close_matches(words, by_words, cutoff=0.7), *containing]
    return list(dict.fromkeys(by_words[known] for known in nearest))[:3]


def _distinctive_words(name: str) -> str:
    """Return a name without the words that many share, which would make them all look alike."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return " ".join(word for word in words if not get_close_matches(word, _COMMON_WORDS, cutoff=0.8))


@cache
def _headcounts() -> dict[str, list[list[int]]]:
    return dict(json.loads(packaged("organisation_headcounts.json")))


def packaged(name: str) -> str:
    """Return the text of a data file that lies beside this module."""
    return files("parity_lab.baselines").joinpath(name).read_text(encoding="utf-8")
