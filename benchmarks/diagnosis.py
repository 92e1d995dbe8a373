"""How often the diagnosis finds a loss that is spread over the senior levels, and how often it invents one."""

from collections.abc import Sequence

from parity_lab.baselines.history import fitted_to
from parity_lab.diagnosis.leaks import FlowTest, flow_tests, leaks
from tests.baselines.organisations import simulated

from .report import report

FIRMS = 1000
NAMES = ["Associate", "Senior associate", "Manager", "Director", "Partner"]
SENIOR_LEVELS = range(2, 5)
PEOPLE = [(360, 850), (210, 500), (110, 260), (55, 130), (22, 53)]
"""The senior levels hold 187 women and 443 men. Every level has about the same share, so even flows keep it."""
SHARE = 187 / 630
USUAL_EXITS = (52 / 443, 52 / 443)
UNEVEN_EXITS = (40 / 187, 52 / 443)


def losses(seed: int, senior_exits: tuple[float, float], scale: int = 1) -> Sequence[FlowTest]:
    """Return the losses found in one simulated year of a firm whose hiring and promotion are even."""
    exits = [senior_exits if level in SENIOR_LEVELS else USUAL_EXITS for level in range(len(NAMES))]
    count = len(NAMES)
    history = simulated(
        seed, scale, 1, people=PEOPLE, exits=exits, shares=[SHARE] * count, biases=[0] * count, outside=[0.3] * count
    )
    return leaks(flow_tests(fitted_to(history, NAMES, benchmark=SHARE)))


def has_senior_exits(found: Sequence[FlowTest]) -> bool:
    return any(test.kind == "leavers" and test.levels[-1] in SENIOR_LEVELS for test in found)


if __name__ == "__main__":
    hits = sum(has_senior_exits(losses(seed, UNEVEN_EXITS)) for seed in range(FIRMS))
    report("21% of senior women leave, against 12% of men: found", 100 * hits / FIRMS, "%", least=70)
    for scale, size in ((1, "2,550"), (10, "25,500")):
        alarms = sum(bool(losses(seed, USUAL_EXITS, scale)) for seed in range(FIRMS))
        report(f"An even firm of {size} people: told of a loss", 100 * alarms / FIRMS, "%", most=10)
