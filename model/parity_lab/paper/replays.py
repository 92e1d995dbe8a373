"""One meeting and one team, followed person by person, for showing how the rules work."""

from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream
from parity_lab.engine.meetings.kernel import hold_meetings, lessons, seat_costs, speak_and_learn
from parity_lab.engine.meetings.rooms import draw_rooms, inclinations, lottery_by_ties, objectors
from parity_lab.engine.meetings.teams import BIAS, Teams, new_teams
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


WOMEN, REPLAYS = 20, 100
MEETINGS_SHOWN = range(0, 1001, 100)
_GIVEN = Assumptions(network=True, meetings_per_year=MEETINGS_SHOWN.step)


class TeamStory(NamedTuple):
    """One team's ties, recruits and bias over its meetings.

    The team is the same 100 people whatever the conditions. Arrays are by person, with the women first.
    """

    ties: Array
    recruited: Array
    """Who has been recruited to object, in either role."""
    bias: Array
    """(index into MEETINGS_SHOWN, person): the mean over the replays."""
    met: Array
    """(person, person): how many meetings two people share in one replay."""


def follow_team(conditions: Conditions) -> TeamStory:
    """Replay one team's meetings many times, and average each person's bias so that chance cancels out."""
    team = new_teams(np.array([[WOMEN, TEAM_SIZE - WOMEN]]), _GIVEN, Stream(1, "one team"))
    replays = Teams(np.tile(team.seats, (REPLAYS, 1)), np.tile(team.people, REPLAYS))
    bias = [team.people[BIAS]]
    for held in MEETINGS_SHOWN[1:]:
        hold_meetings(replays, _GIVEN, conditions, Stream(1, "one team's meetings", held), lambda _: None)
        bias.append(replays.people[BIAS].reshape(REPLAYS, TEAM_SIZE).mean(axis=0))
    return TeamStory(team.ties, _recruited(team, conditions), np.array(bias), _times_met(team))


def _recruited(team: Teams, conditions: Conditions) -> Array:
    before = inclinations(team, _GIVEN, (), levels=1)
    after = inclinations(team, _GIVEN, conditions.recruitments, levels=1)
    recruited: Array = np.any([old.kind != new.kind for old, new in zip(before, after, strict=True)], axis=0)
    return recruited


def _times_met(team: Teams) -> Array:
    count = MEETINGS_SHOWN[-1]
    willing = objectors(team, _GIVEN, Conditions())
    rooms = draw_rooms(team, _GIVEN, willing, lottery_by_ties(team), count, Stream(1, "one team's rooms"))
    taken = (rooms.present[0] | rooms.present[1])[..., 0].T
    attended = np.zeros((count, TEAM_SIZE))
    np.put_along_axis(attended, rooms.person[..., 0], taken, axis=1)
    met: Array = attended.T @ attended
    np.fill_diagonal(met, 0)
    return met
