"""The list of institutions: the visitor's own, the examples and the real organisations."""

from functools import cache

from parity_lab.baselines.organisations import organisations
from parity_lab.baselines.presets import PRESETS, preset, preset_of
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.study.institution import Institution
from ui import widgets
from ui.state import edit, visit

_OWN = "own"


def institution_picker(baseline: Institution) -> None:
    own = visit().own
    names = ({_OWN: f"{own.name} (your own)"} if own else {}) | preset_labels()

    def pick(key: str) -> None:
        picked = own if own and key == _OWN else preset(key).institution
        edit(lambda study: with_institution(study, picked), "Changed the institution")

    tied = widgets.bound("baseline", preset_of(baseline) or _OWN, pick)
    widgets.choose(
        "Institution: type to search", names, searchable=True, label_visibility="collapsed", width=280, **tied
    )


@cache
def preset_labels() -> dict[str, str]:
    """Return every preset's label by its id: the examples, then each sector in alphabetical order."""
    labels = {key: example.label for key, example in PRESETS.items()}
    for real in sorted(organisations().values(), key=lambda real: (real.sector_id, real.name)):
        labels[real.id] = f"{real.name} ({real.place})" if real.place else real.name
    return labels
