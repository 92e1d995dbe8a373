"""The one test of whether an institution is real, and so must not have unmeasured things stated about it."""

from parity_lab.loading.presets import preset, preset_of
from parity_lab.study.institution import Institution


def is_real(institution: Institution) -> bool:
    """Tell whether these may be a real organisation's figures. All are, except an unedited made-up example's."""
    key = preset_of(institution)
    return key is None or not preset(key).made_up
