"""What a chart must say about itself once it has left the site."""

from collections.abc import Sequence

from parity_lab.editing.typed.rows import EDITED, OWN_NAME
from parity_lab.loading.presets import PRESETS, preset, preset_of
from parity_lab.reports.sentences.baseline import source
from parity_lab.study.institution import AT_ALL, Institution
from parity_lab.study.scopes import scope_names
from parity_lab.study.words import plural
from parity_lab.version import MODEL_VERSION

UNNAMED = "An unnamed organisation"


def published_name(institution: Institution) -> str:
    """Return the institution's name for a stranger, who must be told if it is made up or has no name."""
    return UNNAMED if institution.name == OWN_NAME else document_name(institution)


def document_name(institution: Institution) -> str:
    """Return the institution's name, marked if it is made up."""
    if key := preset_of(institution):
        return preset(key).label
    for example in PRESETS.values():
        if example.made_up and institution.name == example.institution.name + EDITED:
            return f"{example.institution.name} (made up, edited)"
    return institution.name


def coverage(institution: Institution, scopes: Sequence[int], years: int) -> str:
    """Return the levels and the simulated years that a chart is about."""
    names = scope_names(institution)  # where there is one level, every scope is the whole institution
    levels = " · ".join(dict.fromkeys(names.get(scope, names[AT_ALL]) for scope in scopes))
    span = plural(years, "year") if institution.year is None else f"{institution.year} to {institution.when(years)}"
    return f"{levels} · A simulation of {span}"


def subject(institution: Institution, covers: str) -> str:
    """Return the line under a chart's title: whose figures it shows, and its `coverage` if that is known."""
    return " · ".join(filter(None, [published_name(institution), covers]))


def credit(institution: Institution | None, simulated: bool = True) -> str:
    """Return who made a chart, that it is no measurement if it is simulated, and the source of its figures."""
    simulation = f"A simulation by Parity Lab, model version {MODEL_VERSION}: not a measurement or a forecast."
    made = simulation if simulated else "Drawn by Parity Lab."
    return made if institution is None else f"{made} {source(institution)}"
