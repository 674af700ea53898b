"""Where tables are kept: in memory, in the user's cache folder, and shipped in the package.

A table is named for its target, and all decks share it, since a key describes a whole position.
A published table is never changed, so threads read it with no lock.
"""

import io
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from stackpool.solver.compiled.memo import SLOT, Slots, empty_slots, filled
from stackpool.solver.files import write_whole
from stackpool.solver.sources import fingerprint

SHIPPED = Path(__file__).with_name("standard")
# A table with more positions than this is dropped and not extended. With the largest solve on top,
# that keeps its file under 26 MB.
MOST_EXTENDED = 340_000
# Fewer new positions than this are solved again about as quickly as the file is written.
_WORTH_SAVING = 3_000

_tables: dict[str, Slots] = {}


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("STACKPOOL_CACHE") or platformdirs.user_cache_dir("stackpool"))


def _stamp() -> str:
    """A digest of the code that makes tables. A saved table with another is ignored."""
    return fingerprint(Path(__file__).with_name("table.py")) + fingerprint(
        Path(__file__).with_name("kernels.py")
    )


def _read(path: Path, stamp: str | None = None) -> Slots | None:
    # The zip format's checksum catches damage, which can raise many kinds of error.
    with suppress(Exception), np.load(path, allow_pickle=False) as file:
        slots: Slots = file["slots"]
        sound = slots.dtype == SLOT and len(slots).bit_count() == 1 and filled(slots) < len(slots)
        if sound and (stamp is None or file["stamp"] == stamp):
            return slots
    return None


@cache
def shipped(name: str) -> Slots:
    slots = _read(SHIPPED / f"{name}.npz")
    return empty_slots() if slots is None else slots


def current(name: str) -> Slots:
    """The latest table: the one in memory, or else the saved one, or else the shipped one."""
    if name not in _tables:
        saved = _read(cache_folder() / f"{name}.npz", _stamp())
        _tables[name] = shipped(name) if saved is None else saved
    return _tables[name]


def forget() -> None:
    """Drop the tables in memory, as if this were a new process."""
    _tables.clear()


def to_extend(name: str) -> Slots:
    """The current table, or the shipped one to start again from once that is full."""
    slots = current(name)
    return slots if filled(slots) <= MOST_EXTENDED else shipped(name)


def publish(name: str, slots: Slots, new_positions: int) -> None:
    """Make `slots` the current table, and save it if it has gained enough."""
    _tables[name] = slots
    if new_positions >= _WORTH_SAVING:
        content = io.BytesIO()
        np.savez(content, slots=slots, stamp=_stamp())
        with suppress(OSError):
            write_whole(cache_folder() / f"{name}.npz", content.getvalue())
