"""Writing to a terminal: sentences, tables, JSON and progress.

Answers go to standard output, and progress and complaints to standard error, so that an answer can
be piped. On a terminal, cards get suit symbols and colour. In a pipe or a file they stay as plain
letters, which can be typed back in.
"""

import codecs
import io
import json
import re
import sys
import threading
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from stackpool.solver.cards import SUIT_SYMBOLS, SUITS
from stackpool.solver.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]

# Markup is off, so that a user's text is never read as styling.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CARD = re.compile(r"\b([2-9TJQKA])([cdhs])\b")

# These three are judgements of what a person who is waiting wants to see.
QUIET_SECONDS = 0.5  # Work shows no progress until it has lasted this long.
PACE_SECONDS = 5  # The time left is not guessed until it has lasted this long.
LOG_SECONDS = 15  # The time between lines of progress, when they go to a file or a pipe.

# What to write for each sign, on a console whose encoding lacks it.

_PLAIN: dict[int, int | str] = {
    **str.maketrans("–—−×÷·•µ♣♦♥♠\u2018\u2019\u201c\u201d", "---x/**ucdhs''\"\""),
    **str.maketrans(
        {"±": "+/-", "≤": "<=", "≥": ">=", "≈": "~", "→": "->", "√": "sqrt", "²": "^2"}
    ),
}


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler. It returns ASCII for the text that could not be encoded, and the
    place to carry on from."""
    assert isinstance(error, UnicodeEncodeError)
    letters = unicodedata.normalize("NFKD", error.object[error.start : error.end].translate(_PLAIN))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unaccented.encode("ascii", "backslashreplace").decode(), error.end


def adapt_to_console() -> None:
    """From now on, a sign that the console lacks is written with the signs that it has."""
    codecs.register_error("plain-letters", _in_plain_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain-letters")


def styled(sentence: str, style: str = "") -> Text:
    """Text with its cards in suit symbols and colour, if the terminal can show them."""
    if not (out.is_terminal and out.encoding.startswith("utf")):
        return Text(sentence, style)
    symbols = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))
    text = Text(_CARD.sub(lambda m: m[1].replace("T", "10") + symbols[m[2]], sentence), style)
    text.highlight_regex(r"(10|[2-9JQKA])[♦♥]", "red")
    return text


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int) -> None:
    """Print a table whose first `text_columns` are words, aligned left. The rest are numbers,
    aligned right."""
    table = Table(box=box.SIMPLE_HEAD if out.is_terminal else None, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(
            heading, justify="left" if index < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(styled, row))
    if not out.is_terminal:
        out.width = 200  # A pipe has no edge, so rows should not wrap.
    out.print(table)


def say(sentence: str, style: str = "") -> None:
    """Print a sentence, showing anything in it that is spelt like a card as a card."""
    out.print(styled(sentence, style), soft_wrap=True)


def tell(text: str, style: str = "") -> None:
    """Print text just as it is. Use this for a path or the player's own words, in which "As" is not
    a card."""
    out.print(text, style=style, soft_wrap=True)


def complain(text: object) -> None:
    """Print a warning or an error on standard error."""
    err.print(str(text), style="yellow", soft_wrap=True)


def print_json(answer: Mapping[str, object]) -> None:
    print(json.dumps(answer, allow_nan=False))


@dataclass(eq=False)
class _Work:
    """One piece of work in progress, which has `done` steps of its `total`, if that is known."""

    label: str
    total: float | None
    start: float = field(default_factory=time.monotonic)
    done: float = 0

    def time_left(self, now: float) -> str:
        """The time left in words, at the pace so far, or "" until that pace means something."""
        if not (self.total and 0 < self.done < self.total) or now - self.start < PACE_SECONDS:
            return ""
        seconds = (now - self.start) * (self.total / self.done - 1)
        return (
            f"about {seconds / 60:.0f} min left" if seconds > 90 else f"about {seconds:.0f} s left"
        )

    def log_line(self, now: float) -> str:
        if not self.total:
            return f"{self.label}..."
        share = f"{self.label}: {min(1, self.done / self.total):.0%}"
        return ", ".join(filter(None, (share, self.time_left(now))))


class ProgressDisplay:
    """Shows long work on standard error: as bars on a terminal, and as a line now and then in a
    log.

    It is a watcher for solver/progress.py, which calls it as each piece of work begins. Pieces of
    work may nest, or overlap in several threads.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: list[_Work] = []
        self._bars: Progress | None = None
        self._rows: dict[_Work, TaskID] = {}
        self._last_line = time.monotonic() - LOG_SECONDS

    @contextmanager
    def __call__(self, label: str, total: float | None) -> Iterator[Advance]:
        work = _Work(label, total)
        with self._lock:
            self._open.append(work)
        try:
            yield partial(self._advance, work)
        finally:
            with self._lock:
                self._open.remove(work)
                if self._bars and work in self._rows:
                    self._bars.remove_task(self._rows.pop(work))
                if self._bars and not self._open:
                    self._bars.stop()
                    self._bars = None

    def _advance(self, work: _Work, steps: float) -> None:
        now = time.monotonic()
        with self._lock:
            work.done += steps
            # An advance of no steps announces work that is known to be long.
            announced = [work] if steps == 0 else []
            long = announced + [each for each in self._open if now - each.start > QUIET_SECONDS]
            if err.is_terminal:
                for each in long:
                    self._draw(each, now)
            elif long and now - self._last_line >= LOG_SECONDS:
                self._last_line = now
                err.print(long[0].log_line(now))

    def _draw(self, work: _Work, now: float) -> None:
        from rich import progress

        if not self._bars:
            self._bars = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.fields[left]}"),
                console=err,
                transient=True,
                redirect_stdout=False,
            )
            self._bars.start()
        if work not in self._rows:
            self._rows[work] = self._bars.add_task(work.label, total=work.total, left="")
        self._bars.update(self._rows[work], completed=work.done, left=work.time_left(now))
