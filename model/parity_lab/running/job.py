"""One caller's use of the scheduler: waiting for turns and workers, reporting progress, and cancelling."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from parity_lab.running.scheduler import Scheduler, Share, Task, WorkOrder


class Job:
    """A piece of work on one thread. Use it in a `with` block, which withdraws whatever it leaves unfinished.

    `progress` is told how many more meetings were simulated. It and `held_up` may raise, to stop the job.
    """

    def __init__(
        self, scheduler: Scheduler | None = None, progress: Callable[[int], object] | None = None, used: float = 0.0
    ) -> None:
        self.scheduler, self.share = scheduler or Scheduler(), Share(used)
        self._progress = progress or (lambda _meetings: None)
        self._orders: list[WorkOrder] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for order in list(self._orders):
            self.withdraw(order)

    def held_up(self) -> None:
        """A hook for subclasses, called about ten times a second while other jobs keep this one waiting."""

    def step_aside(self) -> None:
        """Give up the turn while another thread computes a result that this job needs."""
        self.scheduler.leave_turn(self.share)
        self.held_up()

    @contextmanager
    def turns(self, task: Task) -> Iterator[Callable[[int], None]]:
        """Wait for the turn, and yield the function that the task calls to report progress and let others run."""

        def worked(meetings: int) -> None:
            while not self.scheduler.take_turn(self.share, task.holds_meetings, 0.1):
                self.held_up()
            self._progress(meetings)

        try:
            worked(0)
            yield worked
        finally:
            self.scheduler.leave_turn(self.share)

    def order(self, task: Task, deliver: Callable[[Any], None]) -> WorkOrder | None:
        """Queue a task for the workers, or return None if this job should run it itself."""
        if order := self.scheduler.order(self.share, task, deliver):
            self._orders.append(order)
        return order

    def collect(self, order: WorkOrder) -> Any:
        """Wait for the order's result, which is None if its worker failed."""
        while not order.done.wait(0.05):
            if order.begun:
                self._progress(0)
            else:
                self.held_up()
        self.withdraw(order)
        if order.result is not None and self.share not in order.told:
            order.told.add(self.share)
            self._progress(order.task.meetings)
        return order.result

    def withdraw(self, order: WorkOrder) -> None:
        if order in self._orders:
            self._orders.remove(order)
            self.scheduler.withdraw(self.share, order)
