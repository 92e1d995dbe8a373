"""What bounds a server's memory holds up meetings, and never an ordinary study's careers."""

from contextlib import ExitStack

import pytest

from parity_lab.engine.results import SHARE
from parity_lab.loading.defaults import opening_study
from ui import work


def give_up(*_):
    raise TimeoutError


def test_a_request_waits_only_while_others_leave_no_room():
    budget = work.MemoryBudget(10)
    with ExitStack() as held:
        for size in (6, 4, 0):
            held.enter_context(budget.reserve(size, give_up))
        with pytest.raises(TimeoutError):
            held.enter_context(budget.reserve(1, give_up))
    with budget.reserve(50, give_up):
        pass


def test_with_no_memory_to_spare_careers_are_simulated_and_meetings_wait(monkeypatch):
    monkeypatch.setattr(work._ProgressBar, "held_up", give_up)
    study = opening_study().assuming(seed=4321, replicates=3)
    with work._FOR_LARGE.reserve(2**40, give_up), work._FOR_MEETINGS.reserve(2**40, give_up):
        with work.room_for(study):
            assert all(SHARE in runs for runs in work.study_results(study, meetings=False))
            assert all(SHARE in runs for runs in work.study_results(study, meetings=False))
            with pytest.raises(TimeoutError):
                work.study_results(study)
        with pytest.raises(TimeoutError), work.room_for(study.assuming(replicates=1000)):
            pass
