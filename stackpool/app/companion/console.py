"""Asking for a line, at a terminal or from a pipe."""

import io
import sys
from contextlib import suppress

from stackpool.app.display import styled
from stackpool.app.terminal import err, out


def open_console() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with suppress(ImportError):  # Windows edits lines by itself
        import readline  # noqa: F401


def ask(prompt: str) -> str:
    try:
        line = input(f"{styled(prompt).plain}> ").lstrip("\ufeff").strip()
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        # Nothing else echoes a piped line.
        print(line if line.isprintable() else repr(line), flush=True)
    return line


def tell(text: str, style: str = "") -> None:
    """Print text that holds a path or the player's words, in which nothing is a card."""
    out.print(text, style=style, soft_wrap=True)


def complain(text: object) -> None:
    err.print(str(text), style="yellow", soft_wrap=True)
