"""How long work reports its progress, without knowing how that is shown.

The work wraps itself in `working`, and counts its steps:

    with progress.working("Solving", total=len(items)) as advance:
        for item in items:
            ...
            advance(1)

Nothing is shown unless a caller has set a *watcher* with `watched_by`, as the commands do for their
progress bars. The watcher is a context variable, so each thread has its own.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Watcher = Callable[[str, float | None], AbstractContextManager[Advance]]


def _unwatched(label: str, total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_watcher: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)


def working(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A context for a stretch of work, which takes `total` steps if that is known.

    It yields a function to call with the number of steps just done.
    """
    return _watcher.get()(label, total)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Within the block, send every call of `working` to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def stopped_by(stop: threading.Event) -> AbstractContextManager[None]:
    """Within the block, work that reports progress raises CancelledError once `stop` is set.

    Ctrl-C reaches only the main thread, and this is how the others learn of it.
    """
    outer = _watcher.get()

    @contextmanager
    def watcher(label: str, total: float | None) -> Iterator[Advance]:
        with outer(label, total) as advance:

            def checked(steps: float) -> None:
                if stop.is_set():
                    raise CancelledError
                advance(steps)

            yield checked

    return watched_by(watcher)
