"""The meeting rules in plain Python, one person and one comment at a time.

This is the readable statement of the rules. The tests hold the engine to it, and the speed benchmark
measures the engine against it.
"""

import random
from dataclasses import dataclass, field

BIAS = [0, 0, 0, 0, 0, 0.2, 0.4, 0.6, 0.8, 1]
AS_TARGET = [1, 0.66, 0.33, 0.33, 0, 0, 0, 0, 0, 0]
AS_ALLY = [0.66, 0.33, 0, 0, 0, 0, 0, 0, 0, 0]
TIES = [0.30, 0.45, 0.66, 0.75, 0.82, 0.95, 1.07, 1.24, 1.60, 2.15]
OTHER = {"women": "men", "men": "women"}


@dataclass(frozen=True)
class Rules:
    step_target: float
    step_ally: float
    from_code: bool
    """The five switches on which both versions of the authors' code depart from the paper's text."""


RULES = {
    "described": Rules(step_target=-0.05, step_ally=-0.1, from_code=False),
    "published": Rules(step_target=0.1, step_ally=0.0, from_code=True),
    "revised": Rules(step_target=0.1, step_ally=-0.1, from_code=True),
}


@dataclass(eq=False)
class Person:
    gender: str
    bias: float
    as_target: float = 0
    as_ally: float = 0
    ties: float = 1
    cost: float = 0


@dataclass
class Record:
    people: list
    mixed_meetings: int = 0
    comments_against: dict = field(default_factory=lambda: {"women": 0, "men": 0})


def make_group(gender, size, rules, rng):
    """Return `size` people, a multiple of ten, with a tenth of them in each column of the trait table."""
    traits = [[table[10 * i // size] for i in range(size)] for table in (BIAS, AS_TARGET, AS_ALLY)]
    if not rules.from_code:
        for trait in traits:
            rng.shuffle(trait)
    ties = rng.sample(TIES * (size // 10), size)  # independent of the other traits under every rule set
    return [Person(gender, *column) for column in zip(*traits, ties, strict=True)]


def recruit(group, share, best_connected):
    """In each role, make `share` of the group always object. They come from those who never did."""
    for role in ("as_target", "as_ally"):
        silent = [person for person in group if getattr(person, role) == 0]
        if best_connected:
            silent.sort(key=lambda person: person.ties, reverse=True)
        for person in silent[: round(share * len(group))]:
            setattr(person, role, 1)


def fill_seats(people, size, network, rng):
    """Return who attends. In a network, each seat goes to one of those not yet seated, in proportion to their ties."""
    if not network:
        return rng.sample(people, size)
    room, waiting = [], list(people)
    for _ in range(size):
        (person,) = rng.choices(waiting, weights=[person.ties for person in waiting])
        waiting.remove(person)
        room.append(person)
    return room


def chance_of_commenting(person, groups, closed_doors):
    others = len(groups[OTHER[person.gender]])
    if others == 0:
        return person.bias * closed_doors
    return person.bias if len(groups[person.gender]) >= others else 0


def learn(person, step, rules):
    if rules.from_code and person.bias == 0:
        person.bias = 0.005 * max(step, 0)
    elif not (rules.from_code and person.bias == 1):
        person.bias = min(1, person.bias * (1 + step))


def react(speaker, room, objecting_targets, objecting_allies, rules):
    """Apply the costs and the learning that follow one comment."""
    for person in objecting_targets:
        person.cost += 1
    for person in objecting_allies:
        person.cost += 0.8
    if objecting_allies or (objecting_targets and not rules.from_code):
        speaker.cost += 1
    step = rules.step_ally if objecting_allies else rules.step_target if objecting_targets else 0.1
    for person in room:
        if person.gender == speaker.gender:
            learn(person, step, rules)
        else:
            person.cost += 1


def hold_meeting(record, room, rules, closed_doors, rng):
    groups = {gender: [p for p in room if p.gender == gender] for gender in ("women", "men")}
    mixed = all(groups.values())
    if not mixed and not closed_doors:
        return
    record.mixed_meetings += mixed
    speakers = [p for p in room if rng.random() < chance_of_commenting(p, groups, closed_doors)]
    for speaker in speakers:
        other = OTHER[speaker.gender]
        if mixed:
            record.comments_against[other] += 1
        possible_allies = [p for p in groups[speaker.gender] if p is not speaker or rules.from_code]
        targets = [p for p in groups[other] if rng.random() < p.as_target]
        allies = [p for p in possible_allies if rng.random() < p.as_ally]
        react(speaker, room, targets, allies, rules)


def simulate(women, meetings, rule_set, seed, sizes=(2, 8), network=False, closed_doors=0, extra=0, who="anyone"):
    """Return the record of one team of 100, in which a share `extra` of each group has been recruited to object."""
    rng, rules = random.Random(seed), RULES[rule_set]
    groups = make_group("women", women, rules, rng), make_group("men", 100 - women, rules, rng)
    for group in groups:
        recruit(group, extra, network and who == "best_connected")
    record = Record(groups[0] + groups[1])
    for _ in range(meetings):
        room = fill_seats(record.people, rng.randint(*sizes), network, rng)
        hold_meeting(record, room, rules, closed_doors, rng)
    return record
