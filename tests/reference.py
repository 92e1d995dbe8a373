"""The meeting rules in plain Python, one person and one comment at a time.

This is the readable statement of the rules. The tests hold the engine to it, and the speed benchmark
measures the engine against it.
"""

import random
from dataclasses import dataclass, field

BIAS = [0, 0, 0, 0, 0, 0.2, 0.4, 0.6, 0.8, 1]
AS_TARGET = [1, 0.66, 0.33, 0.33, 0, 0, 0, 0, 0, 0]
AS_ALLY = [0.66, 0.33, 0, 0, 0, 0, 0, 0, 0, 0]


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
    cost: float = 0


@dataclass
class Record:
    people: list
    mixed_meetings: int = 0
    comments_against: dict = field(default_factory=lambda: {"women": 0, "men": 0})


def make_group(gender, size, rules, rng):
    """`size` people, a multiple of ten, with a tenth of them in each column of the trait table."""
    traits = [[table[i % 10] for i in range(size)] for table in (BIAS, AS_TARGET, AS_ALLY)]
    if not rules.from_code:
        for trait in traits:
            rng.shuffle(trait)
    return [Person(gender, *column) for column in zip(*traits, strict=True)]


def learn(person, step, rules):
    if rules.from_code and person.bias == 0:
        person.bias = 0.005 * max(step, 0)
    elif not (rules.from_code and person.bias == 1):
        person.bias = min(1, person.bias * (1 + step))


def react(speaker, room, objecting_targets, objecting_allies, rules):
    """The costs and the learning that follow one comment."""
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


def hold_meeting(record, rules, rng, sizes):
    room = rng.sample(record.people, rng.randint(*sizes))
    sides = {gender: [p for p in room if p.gender == gender] for gender in ("women", "men")}
    if not all(sides.values()):
        return
    record.mixed_meetings += 1
    speakers = [p for p in room if 2 * len(sides[p.gender]) >= len(room) and rng.random() < p.bias]
    for speaker in speakers:
        other = "men" if speaker.gender == "women" else "women"
        record.comments_against[other] += 1
        possible_allies = [p for p in sides[speaker.gender] if p is not speaker or rules.from_code]
        targets = [p for p in sides[other] if rng.random() < p.as_target]
        allies = [p for p in possible_allies if rng.random() < p.as_ally]
        react(speaker, room, targets, allies, rules)


def simulate(women, meetings, rule_set, seed, sizes=(2, 8)):
    rng, rules = random.Random(seed), RULES[rule_set]
    record = Record(make_group("women", women, rules, rng) + make_group("men", 100 - women, rules, rng))
    for _ in range(meetings):
        hold_meeting(record, rules, rng, sizes)
    return record
