"""A single meeting from the kernel, person by person, for showing how the rules work."""

from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.kernel import seat_costs, speak_and_learn
from parity_lab.engine.meetings.learning import lessons
from parity_lab.engine.meetings.objection import objectors
from parity_lab.engine.meetings.rooms import draw_rooms
from parity_lab.engine.meetings.teams import BIAS, new_teams
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.conditions import Conditions


class Attendee(NamedTuple):
    woman: bool
    bias: float
    may_speak: bool
    spoke: bool
    objected_as_target: bool
    objected_as_ally: bool
    cost: float
    bias_after: float


def one_meeting(women: int, number: int) -> list[Attendee]:
    """Return a meeting of four or more with exactly one comment, which is challenged if `number` is even."""
    given, stream = Assumptions(), Stream(number, "one meeting")
    teams = new_teams(np.array([[women, TEAM_SIZE - women]]), given, stream)
    willing = objectors(teams, given, Conditions())
    while True:
        rooms = draw_rooms(teams, given, willing, None, 1, stream)
        before, after = teams.people[BIAS], teams.people[BIAS].copy()
        spoke = speak_and_learn(after, rooms, lessons(given))
        size = int(np.bitwise_count(rooms.masks[0] | rooms.masks[1]).item())
        challenged = bool((rooms.target_objects | rooms.ally_objects) & spoke)
        if size >= 4 and np.bitwise_count(spoke) == 1 and challenged == (number % 2 == 0):
            break
    costs = seat_costs(rooms, spoke, given)
    return [
        Attendee(
            bool(rooms.present[0][seat]),
            float(before[person]),
            bool(rooms.dice[seat] < 1),
            bool(spoke >> seat & 1),
            bool(rooms.as_target[seat] & spoke),
            bool(rooms.as_ally[seat] & spoke),
            costs[seat].item(),
            float(after[person]),
        )
        for seat, person in enumerate(rooms.person[0, :size, 0])
    ]
