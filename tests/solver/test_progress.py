"""Work that is shared among threads."""

import threading
from concurrent.futures import CancelledError

import pytest

from stackpool.solver import machine, progress


def test_an_error_in_one_thread_stops_the_work_of_the_others(monkeypatch):
    monkeypatch.setattr(machine, "cores", lambda: 2)
    started, stopped = threading.Event(), threading.Event()

    def work(fails):
        if fails:
            assert started.wait(60)
            raise ValueError
        with pytest.raises(CancelledError), progress.working("Waiting") as advance:
            for _ in range(6000):
                started.set()
                advance(1)
                stopped.wait(0.01)
        stopped.set()

    with pytest.raises(ValueError):
        machine.on_all_cores(work, [True, False])
    assert stopped.wait(60)


@pytest.mark.parametrize(("tasks", "threads"), [(1, 4), (2, 2), (3, 1), (9, 1)])
def test_a_task_keeps_to_its_share_of_the_cores(monkeypatch, tasks, threads):
    monkeypatch.setattr(machine, "cores", lambda: 4)
    all_at_work = threading.Barrier(threads, timeout=60)

    def work(_):
        all_at_work.wait()
        return threading.get_ident()

    with machine.sharing_cores(lambda: tasks):
        assert len(set(machine.on_all_cores(work, range(8)))) == threads
    assert machine.own_cores() == 4
