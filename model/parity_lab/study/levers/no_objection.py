from typing import Literal

from parity_lab.study.conditions import Conditions
from parity_lab.study.groups import Groups
from parity_lab.study.levers.base import Lever


class NoObjection(Lever):
    title = "Nobody objects"
    summary = "The paper's control: every comment goes unchallenged, whatever else is in force."
    rank = 200

    type: Literal["no_objection"] = "no_objection"

    def effect(self, year: int, levels: tuple[int, ...]) -> Conditions:
        return Conditions(silence=self.strength(year))

    def wording(self, groups: Groups) -> str:
        return self.title
