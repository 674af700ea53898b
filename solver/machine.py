"""What this process may use of the computer, and sharing work among its cores.

A container or a `taskset` may allow far less than the computer has, so nothing else in the project
asks the system for its cores or its memory.
"""

import ctypes
import platform
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from pathlib import Path
from typing import TypeVar

from stackpool.solver import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Where Linux gives a container's memory limit in bytes, under cgroups 2 and under cgroups 1.
MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)

# This counts the tasks that share the cores with the current one, itself included.
_sharers: ContextVar[Callable[[], int]] = ContextVar("sharers", default=lambda: 1)


@cache
def cores() -> int:
    """The number of cores that this process may use."""
    import joblib  # It is slow to import, and a hint from a table never needs it.

    return int(joblib.cpu_count())


@contextmanager
def sharing_cores(tasks: Callable[[], int]) -> Iterator[None]:
    """Within this, work keeps to its share of the cores. `tasks` counts those that are running now.

    More busy threads than cores finish no sooner, and make any new work wait for a core.
    """
    token = _sharers.set(tasks)
    try:
        yield
    finally:
        _sharers.reset(token)


def own_cores() -> int:
    """The cores that the current task should use now: all of them, unless it is `sharing_cores`."""
    return max(1, cores() // _sharers.get()())


def free_memory() -> int:
    """The bytes of memory that this process can still take."""
    import psutil

    limits = [path.read_text().strip() for path in MEMORY_LIMITS if path.is_file()]
    taken = psutil.Process().memory_info().rss
    within_limits = [int(limit) - taken for limit in limits if limit.isdigit()]
    return int(min([psutil.virtual_memory().available, *within_limits]))


def return_freed_memory() -> None:
    """Hand the memory that this process has freed back to the system.

    The GNU C library keeps what each thread frees for that thread's later use. A server that gives
    each request a thread of its own would so stay as large as it has ever been.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` for each item, in the items' order, with a thread for each of `own_cores`.

    Threads are enough because compiled kernels release the GIL. They report their progress to
    the caller's watcher.
    """
    items = list(items)
    if len(items) < 2 or (count := own_cores()) == 1:
        return [work(item) for item in items]
    threads, stop = ThreadPoolExecutor(min(count, len(items))), threading.Event()
    try:
        with progress.stopped_by(stop):
            jobs = [threads.submit(copy_context().run, work, item) for item in items]
        return [job.result() for job in jobs]
    finally:
        # After an error or Ctrl-C, work that has not begun is dropped, and the rest stops.
        stop.set()
        threads.shutdown(wait=False, cancel_futures=True)
