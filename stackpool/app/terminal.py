"""What every command shares to talk to a terminal: consoles, JSON and progress."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from stackpool.solver.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]

# Markup is off, so that a user's text is never read as styling.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

QUIET_SECONDS = 0.5
LOG_SECONDS = 15


def print_json(answer: Mapping[str, object]) -> None:
    print(json.dumps(answer, allow_nan=False))


class ProgressDisplay:
    """Shows long work on standard error: bars on a terminal, a line now and then in a log."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._last_line = time.monotonic() - LOG_SECONDS

    @contextmanager
    def __call__(self, label: str, total: float | None) -> Iterator[Advance]:
        with (self._bar if err.is_terminal else self._lines)(label, total) as advance:
            yield advance

    @contextmanager
    def _bar(self, label: str, total: float | None) -> Iterator[Advance]:
        from rich import progress

        outermost = self._bars is None
        bars = self._bars = self._bars or progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=err,
            transient=True,
            redirect_stdout=False,
        )
        bars.start()
        task = bars.add_task(label, total=total)
        try:
            yield lambda steps: bars.advance(task, steps)
        finally:
            bars.remove_task(task)
            if outermost:
                bars.stop()
                self._bars = None

    @contextmanager
    def _lines(self, label: str, total: float | None) -> Iterator[Advance]:
        start, done = time.monotonic(), 0.0

        def advance(steps: float) -> None:
            nonlocal done
            done += steps
            now = time.monotonic()
            # An advance of no steps announces work that is known to be long.
            due = steps == 0 or now - start > QUIET_SECONDS
            if due and now - self._last_line >= LOG_SECONDS:
                self._last_line = now
                err.print(f"{label}: {done / total:.0%}" if total else f"{label}...")

        yield advance
