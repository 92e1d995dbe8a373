"""The ready-made institutions: a few examples, and the published headcounts of 43 police forces and 66 universities.

examples.toml has most of the examples, and organisations.csv lists the organisations. organisation_headcounts.json
holds, for each id, one row a year: the women and then the men at each published rank, lowest first. An organisation is
fitted when it is first asked for.
Study files and links name these organisations by id, so an id and its figures must never change.
"""

import csv
import json
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parity_lab.baselines.courses import complete, on_its_course, with_rate, without_solved_rates
from parity_lab.baselines.employers import SERVICE, entries_in, key_for, published, published_returns
from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.search import Entry, Index
from parity_lab.saving import packaged
from parity_lab.study import (
    ASSUMED,
    FIRST,
    INDUSTRIES,
    MOST_PEOPLE,
    PAPER,
    UNKNOWN,
    Institution,
    Level,
    Origin,
    PastYear,
    Record,
    StudyError,
    from_to,
)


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


SECTORS = {key: Sector(**own) for key, own in tomllib.loads(packaged("baselines/sectors.toml")).items()}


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
    rows = csv.DictReader(packaged("baselines/organisations.csv").splitlines())
    return {row["id"]: Organisation(**row) for row in rows}


@cache
def _headcounts() -> dict[str, list[list[int]]]:
    return dict(json.loads(packaged("baselines/organisation_headcounts.json")))


NOT_OBSERVED = "Nobody observed its meetings, and nothing here is a finding of bias"
MADE_UP_STAFF = "A made-up staff list"
"""The name of the example that can be broken down. The names of its parts begin with it."""
OWN_NAME = "Our institution"
EDITED = " (edited)"
"""What follows a preset's name once its figures have been changed."""


class Preset(NamedTuple):
    institution: Institution
    published: str
    ours: str
    made_up: bool = True
    """Whether its headcounts are of no real organisation, though their shares may be published ones."""

    @property
    def label(self) -> str:
        """The preset's name as a menu shows it, marked if the institution is made up."""
        return f"{self.institution.name} (made up)" if self.made_up else self.institution.name

    @property
    def source(self) -> str:
        return f"Based on {self.published}. Parity Lab added {self.ours}."


def _example(name: str, levels: list[Record], origins: Record, **about: Any) -> Preset:
    """Return an entry of examples.toml, with the rates that it leaves out fitted."""
    institution = Institution.model_validate({"name": name, "levels": [own | {"origins": origins} for own in levels]})
    return Preset(on_its_course(institution), **about)


def paper_team(women: int = 20) -> Institution:
    """Return the paper's institution: 100 people, one level and no turnover."""
    team = Level(name="Team", people=(women, 100 - women), exit_rate=(0, 0)).rated(ASSUMED, outside_hires=0.0)
    return complete(Institution(name="The paper's 100 people", levels=(team,)))


def _public_service() -> Preset:
    data = json.loads(packaged("baselines/aps_history.json"))
    history = [PastYear(**past) for past in data["history"]]
    return Preset(
        fitted_to(history, data["levels"], name="Australian Public Service", senior_from="SES 1"),
        f"headcounts, hires and leavers for 2003 to 2017, from the {data['source']}",
        "the merging of trainees to APS 4, and the rates, which are fitted to those figures",
        made_up=False,
    )


DEFAULT_PRESET = "tech_company"
HISTORY_PRESET = "australian_public_service"
PRESETS = {key: _example(**own) for key, own in tomllib.loads(packaged("baselines/examples.toml")).items()}
PRESETS[HISTORY_PRESET] = _public_service()
PRESETS["paper"] = Preset(paper_team(), f"one level and no turnover, from {PAPER}", "100 meetings to a year")


def find_preset(key: str) -> Preset | None:
    """Return the example, the real organisation, the employer or the industry with this id, if there is one."""
    if key in PRESETS:
        return PRESETS[key]
    if key in organisations():
        return _real(organisations()[key])
    if (employer := published(key)) is None:
        return None
    years = from_to(employer.returns[0].year, employer.year)
    whose = "" if employer.employer else " the industry's median"
    ours = f"the course, and the rates, which are assumed. {NOT_OBSERVED}"
    return Preset(employer, f"{whose} returns for {years} to {SERVICE}".strip(), ours, made_up=False)


def preset(key: object) -> Preset:
    """Return the preset with this id. Raises StudyError, with the nearest ids."""
    if isinstance(key, str) and (found := find_preset(key)):
        return found
    raise StudyError(
        f"baseline: preset {key!r:.40} is unknown.{did_you_mean(str(key))} Allowed: {', '.join(PRESETS)}, "
        "or a real organisation's id, such as kent_police."
    )


def did_you_mean(asked: str) -> str:
    """Return a question that names the ids nearest to this one, to follow a sentence, or "" if none is near."""
    nearest = " or ".join(entry.key for entry in catalogue().find(asked, 3))
    return nearest and f" Did you mean {nearest}?"


@cache
def catalogue() -> Index:
    """Return every preset, to be searched. Industries come first, then examples and organisations, then employers."""
    industries = (
        Entry(
            key_for("", None, name),
            name,
            "The industry's median employer",
            3 * MOST_PEOPLE,
            f"industry {own.employers} {own.other_words}",
        )
        for name, own in INDUSTRIES.items()
    )
    examples = (Entry(key, own.label, "Example", 2 * MOST_PEOPLE, f"example {key}") for key, own in PRESETS.items())
    real = (
        Entry(key, own.name, "Headcounts by rank", MOST_PEOPLE, f"{key} {own.place} {own.published_as} {own.sector_id}")
        for key, own in organisations().items()
    )
    return Index([*industries, *examples, *real, *entries_in(published_returns())])


@cache
def _real(organisation: Organisation) -> Preset:
    sector, years = organisation.sector, organisation.years
    return Preset(
        sector.baseline(organisation.name, organisation.people()),
        f"{years[0]} to {years[-1]} figures from {sector.credit}",
        f"{sector.levels_note}, and the rates, which are assumed or fitted. {sector.turnover_note}{NOT_OBSERVED}",
        made_up=False,
    )


def organisation_of(institution: Institution) -> Organisation | None:
    """Return the real organisation that `institution` is, if it is one."""
    return organisations().get(preset_of(institution) or "")


def is_published(institution: Institution) -> bool:
    """Whether the figures are those of a real organisation, employer or industry, under their publisher's licence."""
    return institution.employer is not None or preset_of(institution) not in (None, *PRESETS)


def is_made_up_staff(institution: Institution) -> bool:
    return institution.name.startswith(MADE_UP_STAFF)


def with_preset_spelled_out(data: Any, adapted: Callable[[Institution], Institution] = lambda own: own) -> Any:
    """Return a study's data, with a baseline that names a preset replaced by that preset's fields, once `adapted`."""
    baseline = data.get("baseline") if isinstance(data, dict) else None
    if not isinstance(baseline, dict) or "preset" not in baseline:
        return data
    given = dict(baseline)
    key = given.pop("preset")
    if others := sorted(set(given) - {"year", "benchmark", "senior_from", "course"}):
        raise StudyError(f"baseline: give either preset, or name and levels; found preset with {others[0]}.")
    return {**data, "baseline": dict(adapted(preset(key).institution)) | given}


@lru_cache(maxsize=64)  # a page asks a dozen times
def preset_of(institution: Institution) -> str | None:
    """Return the id of the preset that `institution` matches, on any course, or None if it is a user's own.

    Its year, benchmark, senior levels, growth and unmeasured turnover are the reader's to choose.
    """
    key = _ids_by_name().get(institution.name, "")
    if institution.returns:
        key = key_for(institution.name, institution.employer, institution.industry)
    if (found := find_preset(key)) is None:
        return None
    women = institution.levels[0].people[FIRST]
    known = paper_team(women) if key == "paper" and women <= 100 else found.institution
    return key if _numbers(institution) == _numbers(known) else None


@cache
def _ids_by_name() -> dict[str, str]:
    examples = {example.institution.name: key for key, example in PRESETS.items()}
    return examples | {real.name: real.id for real in organisations().values()}


def _numbers(institution: Institution) -> object:
    """Return what identifies a preset: its figures, without those that follow from the reader's choices."""
    free = {"origins", "growth"}
    if institution.levels[0].origins.exit_rate.how != "measured":
        free |= set(UNKNOWN)
    levels = [level.model_dump(exclude=free) for level in without_solved_rates(institution).levels]
    filed = institution.returns and (institution.name, institution.returns, institution.staff, institution.industry)
    return institution.groups, levels, institution.history, filed


def is_real(institution: Institution) -> bool:
    """Whether these may be a real organisation's figures. Only an unedited made-up example's are not."""
    key = preset_of(institution)
    return key is None or not preset(key).made_up
