"""The interventions as single dials, for searching and for maps."""

import math
from collections.abc import Callable
from typing import NamedTuple

from parity_lab.study.levers import EqualityPolicy, ExtraObjection, Intervention, PromotionCorrection
from parity_lab.study.study import Study, opening_study


class Dial(NamedTuple):
    label: str
    lowest: int
    highest: int
    """Both in percent."""
    build: Callable[[float], Intervention]
    """The intervention at a setting from 0 to 1."""
    unit: str
    """What the percentage counts."""


def dials(study: Study) -> dict[str, Dial]:
    """The policy takes the route that the study already uses, and its scale starts at today's share of hires."""
    scenarios = (*study.scenarios, *opening_study(study.baseline).scenarios)
    route = next(i.route for s in scenarios for i in s.interventions if isinstance(i, EqualityPolicy))
    today = math.ceil(round(100 * study.baseline.ladder[0].hire_share, 6))
    silent = 10 * max(study.assumptions.target_tenths.count(0), study.assumptions.ally_tenths.count(0))
    return {
        "policy": Dial(EqualityPolicy.title, today, 100, lambda x: EqualityPolicy(share=x, route=route), "women"),
        "objection": Dial(
            ExtraObjection.title, 0, silent, lambda x: ExtraObjection(targets=x, allies=x), "more people"
        ),
        "correction": Dial(PromotionCorrection.title, 0, 100, lambda x: PromotionCorrection(removed=x), "bias removed"),
    }
