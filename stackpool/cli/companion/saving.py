"""Keeping a game on disk after every step, without overwriting anything else."""

import os
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole
from stackpool.solver.targets import Target


def games_folder() -> Path:
    chosen = os.environ.get("STACKPOOL_GAMES")
    return Path(chosen) if chosen else platformdirs.user_data_path("stackpool") / "games"


def new_game_path(target: Target) -> Path:
    return games_folder() / f"{time.strftime('%Y-%m-%d-%H%M')}-{target}-{secrets.token_hex(2)}.txt"


def latest_game_path() -> Path:
    if games := list(games_folder().glob("*.txt")):
        return max(games, key=lambda path: path.stat().st_mtime_ns)
    raise InputError("no-game", "file", f"{games_folder()} holds no game. Name the game's file.")


@dataclass
class KeptFile:
    """A file that is rewritten as play goes on. It replaces only what it last read or wrote."""

    path: Path
    # What was last read or written. It is None if the file must be new.
    content: bytes | None = None

    def save(self, text: str) -> None:
        content = text.encode()
        try:
            if self.path.exists():
                if self.content is None:
                    raise self._refusal("it already exists. Choose another name")
                if self.path.read_bytes() not in (self.content, content):
                    raise self._refusal("something else has changed it")
            write_whole(self.path, content)
        except OSError as error:
            raise self._refusal(error.strerror) from None
        self.content = content

    def _refusal(self, cause: str | None) -> InputError:
        return InputError("not-saved", "save", f"Cannot save to {self.path}: {cause}.")
