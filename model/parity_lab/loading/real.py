"""The one test of whether an institution is real, and so must not have unmeasured things stated about it."""

from parity_lab.loading.presets import preset, preset_of
from parity_lab.study.institution import Institution


def is_real(institution: Institution) -> bool:
    """Whether these may be a real organisation's figures. Only an unedited made-up example's are not."""
    key = preset_of(institution)
    return key is None or not preset(key).made_up
