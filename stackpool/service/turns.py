"""Running the library's work in threads, so that slow requests never hold up quick ones.

Nothing guesses what a request will cost. Its work starts at once, in a thread of its own. Work that
only looks things up simply finishes. Work that searches reports its progress as it goes (see
solver/progress.py), and each report is a chance to stop it by raising an exception.

To go on, a search must hold a *turn*. There are two *queues*, and each hands out a fixed number of
turns. A search starts in the quick queue, and moves to the slow one once it has lasted a while,
which keeps the quick one free for newcomers. If its queue has no turn for it, the search is
abandoned, so that it holds no lock and no memory while it waits. It starts again from the beginning
when its turn comes. Whenever a search starts threads, it takes only its share of the cores.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from stackpool.service.limits import WorkLimits
from stackpool.service.refusals import Refusal
from stackpool.solver import progress
from stackpool.solver.machine import return_freed_memory, sharing_cores

T = TypeVar("T")

# The time between looks at whether the caller is still there. It is a judgement.
_CHECK_SECONDS = 0.2


@dataclass(eq=False)
class _Request:
    """The state of one request's work."""

    started: float = field(default_factory=time.monotonic)
    slow: bool = False  # Whether it belongs in the slow queue. It never moves back.
    dropped: bool = False  # Whether nobody wants its result any more.


@dataclass
class _Queue:
    """At most `turns` requests are running, and the rest wait in order of arrival."""

    turns: int
    running: set[_Request] = field(default_factory=set)
    waiting: list[_Request] = field(default_factory=list)

    def admits(self, request: _Request) -> bool:
        """Whether a turn is free, with nobody ahead of `request` in the queue."""
        return len(self.running) < self.turns and self.waiting[:1] in ([], [request])


class _NoTurn(Exception):
    """Raised inside a search, to abandon it until it has a turn."""


def _busy(cause: str) -> Refusal:
    return Refusal(429, "busy", f"The server is busy: {cause}. Try again shortly.")


def _dropped() -> Refusal:
    return Refusal(503, "stopped", "The server is stopping.")


class Turns:
    """The two queues of one server. `_changed` guards them, and wakes the requests that wait."""

    def __init__(self, limits: WorkLimits) -> None:
        self.limits = limits
        self.quick = _Queue(limits.quick_running)
        self.slow = _Queue(limits.slow_running)
        self.stopping = False
        self._open = threading.Semaphore(limits.open_requests)
        self._changed = threading.Condition()

    async def run(self, work: Callable[[], T], caller_left: Callable[[], Awaitable[bool]]) -> T:
        """The result of `work`, which may be started more than once.

        Raises Refusal if the server is too busy, the work takes too long, the server is stopping,
        or `caller_left` says that the caller has hung up.
        """
        if not self._open.acquire(blocking=False):
            raise _busy(f"{self.limits.open_requests} requests are open")
        request, result = _Request(), Future[T]()
        result.set_running_or_notify_cancel()
        pending = asyncio.wrap_future(result)
        # There is no pool of threads: a thread's caches end with it, so an idle server is small.
        threading.Thread(
            target=self._run_in_thread, args=(request, work, result), daemon=True
        ).start()
        try:
            while not (await asyncio.wait([pending], timeout=_CHECK_SECONDS))[0]:
                if self.stopping or await caller_left():
                    raise _dropped()
            return pending.result()
        finally:
            pending.cancel()
            with self._changed:
                request.dropped = True
                self._changed.notify_all()

    def _run_in_thread(self, request: _Request, work: Callable[[], T], result: Future[T]) -> None:
        """Do the work, and put its value or its exception in `result`."""
        try:
            result.set_result(self._work_in_turn(request, work))
        except Exception as error:
            # A refusal's traceback would keep an abandoned search's memory alive.
            result.set_exception(
                error.with_traceback(None) if isinstance(error, Refusal) else error
            )
        finally:
            self._open.release()
            return_freed_memory()

    def _work_in_turn(self, request: _Request, work: Callable[[], T]) -> T:
        """Try `work` until it finishes, waiting for a turn each time that it is abandoned."""

        def watcher(label: str, total: float | None) -> nullcontext[progress.Advance]:
            self._require_turn(request)
            return nullcontext(lambda steps: self._require_turn(request))

        try:
            with progress.watched_by(watcher), sharing_cores(partial(self._searches, request)):
                while True:
                    with suppress(_NoTurn):
                        return work()
                    self._wait_for_turn(request)
        finally:
            with self._changed:
                request.dropped = True  # This also stops any thread that the work started.
                self._give_up_turn(request)

    def _searches(self, request: _Request) -> int:
        """The searches at work. It counts `request`, which may not have asked for its turn yet."""
        with self._changed:
            return len({request, *self.quick.running, *self.slow.running})

    def _give_up_turn(self, request: _Request) -> None:
        self.quick.running.discard(request)
        self.slow.running.discard(request)
        self._changed.notify_all()

    def _require_turn(self, request: _Request) -> None:
        """Called at each report of progress. It returns only if `request` may go on, and then it
        holds a turn in the right queue."""
        with self._changed:
            age = time.monotonic() - request.started
            if request.dropped:
                raise _dropped()
            if request in self.quick.waiting or request in self.slow.waiting:
                raise _NoTurn  # This is a thread left over from the abandoned search.
            if age > self.limits.slow_seconds:
                message = f"That takes over {self.limits.slow_seconds:g} s. Ask for less at a time."
                raise Refusal(422, "too-much-work", message)
            request.slow |= age >= self.limits.quick_seconds
            queue = self.slow if request.slow else self.quick
            if request not in queue.running:
                self._give_up_turn(request)
                if not queue.admits(request):
                    raise _NoTurn
                queue.running.add(request)

    def _wait_for_turn(self, request: _Request) -> None:
        """Queue until `request` holds a turn. Raises Refusal if the queues are full, or if it is
        dropped meanwhile."""
        with self._changed:
            self._give_up_turn(request)
            queue = self.slow if request.slow else self.quick
            if len(self.quick.waiting) + len(self.slow.waiting) >= self.limits.waiting:
                raise _busy(f"{self.limits.waiting} requests are already waiting")
            queue.waiting.append(request)
            self._changed.wait_for(lambda: request.dropped or queue.admits(request))
            queue.waiting.remove(request)
            if request.dropped:
                raise _dropped()
            request.started = time.monotonic()
            queue.running.add(request)
            self._changed.notify_all()
