"""A tablebase's files. docs/straight-flush.md describes them."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import filelock
import numpy as np

from stackpool.solver.cards import parse_cards, spell, tally
from stackpool.solver.deck import Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tablebase.layers import LINE, Counts, Layer, Shorts

FORMAT = 1
INDEX, _STATES, _PROGRESS = "tablebase.json", "states.bin", "unfinished.npz"
_LOCK = ".lock"
_SHORT = np.dtype("<u2")


def _layer_file(dealt: int) -> str:
    return f"after-pool-{dealt}.bin"


@dataclass(frozen=True)
class Folder:
    path: Path
    deck: Deck
    checksums: dict[str, int] = field(default_factory=dict)  # of the files that are finished

    @classmethod
    def open(cls, path: Path) -> "Folder":
        try:
            index = json.loads((path / INDEX).read_bytes())
            if (version := index["format"]) == FORMAT:
                counts = tuple(tally(parse_cards(index["deck"])))
                deck = Deck(counts, index["jokers"], index["ace_low"])
                return cls(path, deck, dict(index["crc32"]))
        except OSError:
            message = f"There is no tablebase in {path}. Make one with: stackpool tablebase --out"
            raise InputError("no-tablebase", "tablebase", f"{message} {path}") from None
        except (ValueError, KeyError, TypeError):
            message = f"The tablebase in {path} is damaged: {INDEX} cannot be read. Make a new one."
            raise InputError("damaged-tablebase", "tablebase", message) from None
        message = (
            f"The tablebase in {path} has format {version}, and this Stackpool reads {FORMAT}. "
            "Make a new one in another folder."
        )
        raise InputError("tablebase-format", "tablebase", message)

    @classmethod
    def for_solving(cls, path: Path, deck: Deck) -> "Folder":
        """A new or empty folder, or one with a tablebase for this deck, finished or not."""
        if not (path / INDEX).exists():
            if path.exists() and (path.is_file() or any(path.glob("[!.]*"))):
                message = f"{path} already exists, and is not a tablebase. Name a new folder."
                raise InputError("file-exists", "out", message)
            return cls(path, deck)
        folder = cls.open(path)
        if (folder.deck.counts, folder.deck.ace_low) != (deck.counts, deck.ace_low):
            message = f"{path} holds the tablebase for another deck: {describe(folder.deck)}."
            raise InputError("tablebase-for-other-deck", "out", f"{message} Name a new folder.")
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out a second solver, and clear away any draft that a killed one left."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(self.path / _LOCK).acquire(blocking=False):
                for draft in self.path.glob(".*.part"):
                    draft.unlink()
                self.save_index()
                yield
        except filelock.Timeout:
            message = f"Another `stackpool tablebase` is at work in {self.path}."
            raise InputError("folder-in-use", "out", message) from None

    def save_index(self) -> None:
        index = {
            "format": FORMAT,
            "deck": spell(self.deck.cards),
            "jokers": self.deck.jokers,
            "ace_low": self.deck.ace_low,
            "crc32": self.checksums,
        }
        write_whole(self.path / INDEX, json.dumps(index, indent=1) + "\n")

    def _checksum(self, name: str, numbers: Shorts) -> int:
        # Starting from the deck and the name, it also catches a file from elsewhere.
        start = zlib.crc32(f"{spell(self.deck.cards)} {self.deck.ace_low} {name}".encode())
        return zlib.crc32(numbers.data, start)

    def _write(self, name: str, *parts: Shorts | Counts) -> None:
        numbers = np.concatenate(parts, dtype=_SHORT, casting="unsafe")
        write_whole(self.path / name, numbers.tobytes())
        self.checksums[name] = self._checksum(name, numbers)
        self.save_index()

    def _read(self, name: str) -> Shorts:
        mend = f"Run `stackpool tablebase --out {self.path}` again, with its deck's options."
        if name not in self.checksums:
            message = f"The tablebase in {self.path} is unfinished. {mend}"
            raise InputError("unfinished-tablebase", "tablebase", message)
        with suppress(OSError, ValueError):
            numbers = np.asarray(np.memmap(self.path / name, _SHORT, "r"))
            if self._checksum(name, numbers) == self.checksums[name]:
                return numbers
        message = f"The tablebase in {self.path} is damaged: {name} is changed or gone. {mend}"
        raise InputError("damaged-tablebase", "tablebase", message)

    def write_states(self, state_of: Shorts, held: Counts) -> None:
        self._write(_STATES, state_of, held)

    def read_states(self) -> tuple[Shorts, Counts]:
        """The state for each ternary code, and the cards that each state holds."""
        state_of, held = np.split(self._read(_STATES), [3**LINE])
        return state_of, held.astype(np.int8)

    def write_layer(self, dealt: int, layer: Layer) -> None:
        counts = np.diff(layer.starts).astype(np.uint16)
        self._write(_layer_file(dealt), counts, layer.fourths, layer.fails)
        (self.path / _PROGRESS).unlink(missing_ok=True)

    def read_layer(self, dealt: int, trios: int) -> Layer:
        counts, positions = np.split(self._read(_layer_file(dealt)), [trios])
        return Layer(np.r_[0, counts.cumsum(dtype=np.int64)], *np.split(positions, 2))

    def write_progress(self, dealt: int, fails: Shorts) -> None:
        """Keep the first values of a layer that is under way."""
        np.savez(content := io.BytesIO(), dealt=dealt, fails=fails)
        write_whole(self.path / _PROGRESS, content.getvalue())

    def read_progress(self, dealt: int) -> Shorts:
        with (
            suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile),
            (self.path / _PROGRESS).open("rb") as file,
        ):
            if (saved := np.load(file))["dealt"] == dealt:
                return np.asarray(saved["fails"])
        return np.empty(0, np.uint16)
