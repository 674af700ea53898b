"""Running the library's work so that slow requests never hold up quick ones.

Nothing guesses what the work will cost. It starts at once, in a thread of its own, and the library
reports any search as it goes. A search needs a turn in the quick lane and, once it has lasted a
while, in the slow lane instead. If none is free it drops its work, so that it holds no lock and no
memory, and waits to start again.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from stackpool.service.limits import WorkLimits
from stackpool.service.refusals import Refusal
from stackpool.solver import progress

T = TypeVar("T")

_CHECK_SECONDS = 0.2  # between looks at whether the caller is still there


@dataclass(eq=False)
class _Job:
    started: float = field(default_factory=time.monotonic)
    slow: bool = False
    dropped: bool = False


@dataclass
class _Lane:
    turns: int
    running: set[_Job] = field(default_factory=set)
    waiting: list[_Job] = field(default_factory=list)

    def admits(self, job: _Job) -> bool:
        return len(self.running) < self.turns and self.waiting[:1] in ([], [job])


class _NoTurn(Exception):
    pass


def _busy(cause: str) -> Refusal:
    return Refusal(429, "busy", f"The server is busy: {cause}. Try again shortly.")


def _dropped() -> Refusal:
    return Refusal(503, "stopped", "The server is stopping.")


class Turns:
    def __init__(self, limits: WorkLimits) -> None:
        self.limits = limits
        self.quick = _Lane(limits.quick_running)
        self.slow = _Lane(limits.slow_running)
        self.stopping = False
        self._open = threading.Semaphore(limits.open_requests)
        self._changed = threading.Condition()

    async def run(self, work: Callable[[], T], caller_left: Callable[[], Awaitable[bool]]) -> T:
        """The result of `work`, which is abandoned if the caller leaves."""
        if not self._open.acquire(blocking=False):
            raise _busy(f"{self.limits.open_requests} requests are open")
        job, result = _Job(), Future[T]()
        result.set_running_or_notify_cancel()
        pending = asyncio.wrap_future(result)
        # A thread's own caches end with it, which keeps an idle server small.
        threading.Thread(target=self._settle, args=(job, work, result), daemon=True).start()
        try:
            while not (await asyncio.wait([pending], timeout=_CHECK_SECONDS))[0]:
                if self.stopping or await caller_left():
                    raise _dropped()
            return pending.result()
        finally:
            pending.cancel()
            with self._changed:
                job.dropped = True
                self._changed.notify_all()

    def _settle(self, job: _Job, work: Callable[[], T], result: Future[T]) -> None:
        try:
            result.set_result(self._work(job, work))
        except Exception as error:
            # A refusal's traceback would keep an abandoned search's memory alive.
            result.set_exception(
                error.with_traceback(None) if isinstance(error, Refusal) else error
            )
        finally:
            self._open.release()

    def _work(self, job: _Job, work: Callable[[], T]) -> T:
        def watcher(label: str, total: float | None) -> nullcontext[progress.Advance]:
            self._check(job)
            return nullcontext(lambda steps: self._check(job))

        try:
            with progress.watched_by(watcher):
                while True:
                    with suppress(_NoTurn):
                        return work()
                    self._wait(job)
        finally:
            with self._changed:
                job.dropped = True  # also stops any thread that the work started
                self._leave(job)

    def _leave(self, job: _Job) -> None:
        self.quick.running.discard(job)
        self.slow.running.discard(job)
        self._changed.notify_all()

    def _check(self, job: _Job) -> None:
        with self._changed:
            age = time.monotonic() - job.started
            if job.dropped:
                raise _dropped()
            if job in self.quick.waiting or job in self.slow.waiting:
                raise _NoTurn  # in a thread left over from the dropped work
            if age > self.limits.slow_seconds:
                message = f"That takes over {self.limits.slow_seconds:g} s. Ask for less at a time."
                raise Refusal(422, "too-much-work", message)
            job.slow |= age >= self.limits.quick_seconds
            lane = self.slow if job.slow else self.quick
            if job not in lane.running:
                self._leave(job)
                if not lane.admits(job):
                    raise _NoTurn
                lane.running.add(job)

    def _wait(self, job: _Job) -> None:
        with self._changed:
            self._leave(job)
            lane = self.slow if job.slow else self.quick
            if len(self.quick.waiting) + len(self.slow.waiting) >= self.limits.waiting:
                raise _busy(f"{self.limits.waiting} requests are already waiting")
            lane.waiting.append(job)
            self._changed.wait_for(lambda: job.dropped or lane.admits(job))
            lane.waiting.remove(job)
            if job.dropped:
                raise _dropped()
            job.started = time.monotonic()
            lane.running.add(job)
            self._changed.notify_all()
