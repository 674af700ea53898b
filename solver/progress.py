"""Long work reports here. Nothing is shown unless the caller has set a watcher."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Watcher = Callable[[str, float | None], AbstractContextManager[Advance]]


def _unwatched(label: str, total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_watcher: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)


def working(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A stretch of work. Call what it yields with the number of steps just done."""
    return _watcher.get()(label, total)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
