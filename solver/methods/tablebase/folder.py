"""A tablebase's files, which docs/straight-flush.md describes.

layers.py defines a state, a ternary code and a layer.

A folder has a file of states, a file for each layer, and an *index* that names the deck and gives a
checksum for each finished file. A file counts only if it matches its checksum. So a solve that was
stopped and a file that was damaged are mended in the same way: by solving the layers that do not
count.

If it is the index that is lost, no checksum is left. The `unchecked` methods then let the solver
compare the files with what the deck must give (see `Solver._recover_index`).
"""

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
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tablebase.layers import TERNARY_CODES, Counts, Layer, Shorts

FORMAT = 1
INDEX = "tablebase.json"
_STATES = "states.bin"
_PROGRESS = "unfinished.npz"
_LOCK = ".lock"
_SHORT = np.dtype("<u2")  # Every number in a .bin file is 16 bits, little-endian.


def _layer_file(dealt: int) -> str:
    return f"after-pool-{dealt}.bin"


def _how_to_mend(path: Path) -> str:
    return f"Run `stackpool tablebase --out {path}` again, with its deck's options."


def _as_layer(numbers: Shorts, trios: int) -> Layer:
    """The layer that a file's `numbers` spell. Raises ValueError if it has the wrong length."""
    counts, positions = np.split(numbers, [trios])
    starts = np.r_[0, counts.cumsum(dtype=np.int64)]
    if len(numbers) != trios + 2 * starts[-1]:
        raise ValueError("The layer is not whole.")
    return Layer(starts, *np.split(positions, 2))


def _solved_for(deck: Deck) -> tuple[object, ...]:
    """All that a tablebase's values depend on."""
    return deck.counts, deck.ace_low, deck.pools


@dataclass(frozen=True)
class Folder:
    """The folder of one deck's tablebase, which may be unfinished or not yet begun."""

    path: Path
    deck: Deck
    checksums: dict[str, int] = field(default_factory=dict)  # By name of finished file.
    index_lost: bool = False  # If so, the files there are not yet known to be `deck`'s.

    @classmethod
    def open(cls, path: Path) -> "Folder":
        """Read a folder's index. Raises InputError if it is gone, damaged or in another format."""
        try:
            index = json.loads((path / INDEX).read_bytes())
            if (version := index["format"]) == FORMAT:
                counts = tuple(tally(parse_cards(index["deck"])))
                deck = Deck(counts, index["jokers"], index["ace_low"])
                deck = deck.under(max_pools=index.get("max_pools"))
                return cls(path, deck, dict(index["crc32"]))
        except OSError:
            message = f"There is no tablebase in {path}. Make one with: stackpool tablebase --out"
            raise InputError("no-tablebase", "tablebase", f"{message} {path}") from None
        except (ValueError, KeyError, TypeError):
            message = f"The tablebase in {path} is damaged: {INDEX} cannot be read."
            mend = _how_to_mend(path)
            raise InputError("damaged-tablebase", "tablebase", f"{message} {mend}") from None
        message = (
            f"The tablebase in {path} has format {version}, and this Stackpool reads {FORMAT}. "
            "Make a new one in another folder."
        )
        raise InputError("tablebase-format", "tablebase", message)

    @classmethod
    def for_solving(cls, path: Path, deck: Deck) -> "Folder":
        """The folder at `path`, for a solve of `deck` to fill. Nothing is written yet.

        It must be new, or empty, or hold a tablebase for this deck, finished or not. Anything else
        raises InputError.
        """
        try:
            folder = cls.open(path)
        except InputError as error:
            if error.code == "tablebase-format":
                raise
            if (path / _STATES).is_file():
                return cls(path, deck, index_lost=True)
            if path.exists() and (path.is_file() or any(path.glob("[!.]*"))):
                message = f"{path} already exists, and is not a tablebase. Name a new folder."
                raise InputError("file-exists", "out", message) from None
            return cls(path, deck)
        if _solved_for(folder.deck) != _solved_for(deck):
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
                if self.index_lost:  # Nothing shows which deck a part of a layer is for.
                    (self.path / _PROGRESS).unlink(missing_ok=True)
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
            **({"max_pools": self.deck.pools} if Twist.MAX_POOLS in self.deck.twists else {}),
            "crc32": self.checksums,
        }
        write_whole(self.path / INDEX, json.dumps(index, indent=1) + "\n")

    def _checksum(self, name: str, numbers: Shorts) -> int:
        # Starting from the deck and the name, it also catches a file from elsewhere.
        limit = f" {self.deck.pools}" if Twist.MAX_POOLS in self.deck.twists else ""
        start = zlib.crc32(f"{spell(self.deck.cards)} {self.deck.ace_low}{limit} {name}".encode())
        return zlib.crc32(numbers.data, start)

    def _write(self, name: str, *parts: Shorts | Counts) -> None:
        numbers = np.concatenate(parts, dtype=_SHORT, casting="unsafe")
        write_whole(self.path / name, numbers.tobytes())
        self.checksums[name] = self._checksum(name, numbers)
        self.save_index()

    def _map(self, name: str) -> Shorts:
        """A file's numbers, unchecked. Raises OSError or ValueError if it has none to give."""
        return np.asarray(np.memmap(self.path / name, _SHORT, "r"))

    def _read(self, name: str) -> Shorts:
        """A file's numbers. Raises InputError unless they match the index's checksum."""
        mend = _how_to_mend(self.path)
        if name not in self.checksums:
            message = f"The tablebase in {self.path} is unfinished. {mend}"
            raise InputError("unfinished-tablebase", "tablebase", message)
        with suppress(OSError, ValueError):
            numbers = self._map(name)
            if self._checksum(name, numbers) == self.checksums[name]:
                return numbers
        message = f"The tablebase in {self.path} is damaged: {name} is changed or gone. {mend}"
        raise InputError("damaged-tablebase", "tablebase", message)

    def write_states(self, state_of: Shorts, held: Counts) -> None:
        self._write(_STATES, state_of, held)

    def read_states(self) -> tuple[Shorts, Counts]:
        """The state for each ternary code, and the number of cards that each state holds."""
        state_of, held = np.split(self._read(_STATES), [TERNARY_CODES])
        return state_of, held.astype(np.int8)

    def write_layer(self, dealt: int, layer: Layer) -> None:
        counts = np.diff(layer.starts).astype(np.uint16)
        self._write(_layer_file(dealt), counts, layer.fourths, layer.fails)
        (self.path / _PROGRESS).unlink(missing_ok=True)

    def read_layer(self, dealt: int, trios: int) -> Layer:
        """The layer after `dealt` Pools, for a deck with so many `trios`."""
        return _as_layer(self._read(_layer_file(dealt)), trios)

    def unchecked_states(self) -> Shorts:
        """The state for each ternary code as the file has it, or as much as can be read."""
        with suppress(OSError, ValueError):
            return self._map(_STATES)[:TERNARY_CODES]
        return np.empty(0, np.uint16)

    def unchecked_layers(self, trios: int) -> dict[int, Layer]:
        """By Pools dealt: the layers whose files are there and have their whole length."""
        layers = {}
        for dealt in range(self.deck.pools):
            with suppress(OSError, ValueError):
                layers[dealt] = _as_layer(self._map(_layer_file(dealt)), trios)
        return layers

    def accept_layer(self, dealt: int) -> None:
        """Count a layer's file as finished, as it stands. The index says so when next saved."""
        name = _layer_file(dealt)
        self.checksums[name] = self._checksum(name, self._map(name))

    def write_progress(self, dealt: int, fails: Shorts) -> None:
        """Keep the first values of a layer that is under way."""
        np.savez(content := io.BytesIO(), dealt=dealt, fails=fails)
        write_whole(self.path / _PROGRESS, content.getvalue())

    def read_progress(self, dealt: int) -> Shorts:
        """The first fails of the layer after `dealt` Pools, if a stopped solve saved any."""
        with (
            suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile),
            (self.path / _PROGRESS).open("rb") as file,
        ):
            if (saved := np.load(file))["dealt"] == dealt:
                return np.asarray(saved["fails"])
        return np.empty(0, np.uint16)
