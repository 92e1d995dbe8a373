"""What a plan was worked out from, kept so that a later change to any of it can be noticed."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Self

from pydantic import Field

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.course import Course
from parity_lab.study.institution import Institution, Level, PastYear
from parity_lab.study.params import Declared

Digest = Annotated[str, Field(strict=True, pattern="^[0-9a-f]{8}$")]


class PlanBasis(Declared):
    """The inputs that a plan was worked out from.

    The institution's figures are kept as digests, so that a plan holds no count that its study has left out.
    """

    headcounts: Digest
    """The digest of the headcounts in the year that the plan counts from."""
    rates: Digest
    given_rates: Digest
    """The digest of the rates that somebody set. A new year's figures change the other rates, and leave these."""
    pay: Digest
    course: Course | None
    assumptions: Assumptions

    @classmethod
    def of(cls, institution: Institution, assumptions: Assumptions, year: int | None) -> Self:
        """Return the basis of a plan that counts from the calendar year `year`."""
        levels = institution.levels
        today = counted_years(institution)[institution.year]
        return cls(
            headcounts=_digest(counted_years(institution).get(year, today).people),
            rates=_digest([_rates(level, only_given=False) for level in levels]),
            given_rates=_digest([_rates(level, only_given=True) for level in levels]),
            pay=_digest([level.pay and [float(pay) for pay in level.pay] for level in levels]),
            course=institution.course,
            assumptions=assumptions,
        )


def counted_years(institution: Institution) -> dict[int | None, PastYear]:
    """Return the figures of every year that has any, oldest first. The last has today's headcounts."""
    years = {past.year: past for past in institution.history}
    people = tuple(level.people for level in institution.levels)
    today = years.get(institution.year, PastYear(year=institution.year, people=people))
    return years | {institution.year: today.replace(people=people)}


def _rates(level: Level, only_given: bool) -> dict[str, object]:
    names = [name for name, origin in level.origins if origin.how == "given" or not only_given]
    return {name: getattr(level, name) for name in (*names, "growth")}


def _digest(figures: Sequence[object]) -> str:
    return sha256(json.dumps(figures, sort_keys=True).encode()).hexdigest()[:8]
