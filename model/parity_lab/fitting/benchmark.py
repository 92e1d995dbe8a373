"""The benchmark to propose for an institution whose owner has given none."""

from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.words import exact_percent

_HALF = 0.5
_SMALLEST = 0.001  # a benchmark is shown to a tenth of a percent


def proposed_benchmark(institution: Institution) -> float:
    """Return a half for women and men, and for any other groups the first one's share of the whole staff."""
    if institution.groups.are_genders:
        return _HALF
    first = sum(level.people[FIRST] for level in institution.levels)
    everyone = sum(sum(level.people) for level in institution.levels)
    return min(max(round(first / everyone, 3), _SMALLEST), 1 - _SMALLEST)


def has_proposed_benchmark(institution: Institution) -> bool:
    return institution.benchmark == proposed_benchmark(institution)


def with_benchmark_of(old: Institution, new: Institution) -> Institution:
    """Return `new` with the benchmark that the user gave `old`, or else with the one that its own figures propose."""
    return new.replace(benchmark=proposed_benchmark(new) if has_proposed_benchmark(old) else old.benchmark)


def benchmark_note(institution: Institution) -> str | None:
    """Return a sentence that says what the benchmark stands for, if it is a share of the staff that was proposed."""
    if institution.groups.are_genders or not has_proposed_benchmark(institution):
        return None
    return (
        f"Parity is taken to be {exact_percent(institution.benchmark)}, the share of "
        f"{institution.groups.people()} in the whole staff (the two groups together). Their share of those who could "
        "apply would be better."
    )
