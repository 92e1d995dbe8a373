"""What one visitor's work takes beside others', as a ratio to the same work alone. No server is involved."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from parity_lab.loading.defaults import opening_study
from parity_lab.running.job import Job
from parity_lab.running.scheduler import Scheduler
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Study

from .report import median_seconds, report

STUDY = opening_study()
SCHEDULER = Scheduler()
SEEDS = itertools.count(2)


def visit(work: Callable[[Simulator], object], progress: Callable[[int], object] | None = None) -> None:
    with Job(SCHEDULER, progress) as job:
        work(Simulator(job=job))


def careers() -> None:
    visit(lambda sim: sim.run(STUDY, meetings=False))


def meetings() -> None:
    visit(lambda sim: sim.run(STUDY))


def trials(count: int, study: Study = STUDY) -> list[tuple[Study, tuple[()]]]:
    return [(study.assuming(seed=next(SEEDS)), ()) for _ in range(count)]


@contextmanager
def beside(*others: Callable[[Simulator], object]) -> Iterator[None]:
    over = threading.Event()

    def stop_when_over(_meetings: int) -> None:
        if over.is_set():
            raise InterruptedError

    def run(work: Callable[[Simulator], object]) -> None:
        with suppress(InterruptedError):
            visit(work, stop_when_over)

    threads = [threading.Thread(target=run, args=(work,)) for work in others]
    for thread in threads:
        thread.start()
    over.wait(4)  # until they count as heavy
    yield
    over.set()
    for thread in threads:
        thread.join()


def search(sim: Simulator) -> None:
    for _ in sim.run_many(trials(500), keep=False):
        pass


def heaviest(sim: Simulator) -> None:
    for _ in sim.run_many(trials(50, STUDY.assuming(meetings_per_year=2200)), keep=False):
        pass


if __name__ == "__main__":
    here = median_seconds(meetings, 5)
    SCHEDULER.start(2, niceness=5)
    visit(lambda sim: list(sim.run_many(trials(2))))
    alone = {work: median_seconds(work, 7) for work in (careers, meetings)}
    report("One scenario's careers", alone[careers], "s")
    report("Its history and meetings on a worker, against the same thread", alone[meetings] / here, "×")
    eight = median_seconds(lambda: visit(lambda sim: list(sim.run_many(trials(8)))), 1)
    report("Speed-up of eight at once, on two workers", 8 * alone[meetings] / eight, "×")
    with beside(search, search, heaviest, heaviest):
        for work, seconds in alone.items():
            report(
                f"Beside two searches and two of the heaviest: {work.__name__}", median_seconds(work, 5) / seconds, "×"
            )
    SCHEDULER.stop()
