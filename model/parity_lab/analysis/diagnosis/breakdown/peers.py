"""A real organisation among the others of its kind."""

from functools import cache

import numpy as np

from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.loading.organisations import SECTORS, organisations
from parity_lab.loading.presets import organisation_of, preset
from parity_lab.study.institution import Institution


def peers(institution: Institution) -> Partition | None:
    """Return the institution's sector, split into its organisations. None unless it is a real organisation."""
    organisation = organisation_of(institution)
    return _members(organisation.sector_id) if organisation else None


@cache
def _members(sector_id: str) -> Partition:
    sector = SECTORS[sector_id]
    members = [member for member in organisations().values() if member.sector_id == sector_id]
    whole = sector.baseline(f"All {len(members)} together", np.sum([member.people() for member in members], axis=0))
    parts = {member.name: preset(member.id).institution for member in members}
    return Partition(sector.plural, whole, parts, of_peers=True)
