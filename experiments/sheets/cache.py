"""Finding the cheat sheet's entry for a deck: shipped, saved by an earlier run, or made now.

Only the last needs numba, so making.py is imported late and the standard sheet prints at once.

A saved entry's name is a hash of all that it depends on: the deck with its rulings and house rules,
the standard entry that the search starts from, and the source code of the search.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from stackpool.solver.deck import Deck
from stackpool.solver.files import write_whole
from stackpool.solver.methods.tables.store import cache_folder
from stackpool.solver.sources import fingerprint
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.entries import SheetEntry, standard_entry


def deck_entry(deck: Deck, target: Target) -> SheetEntry:
    if deck.is_standard:
        return standard_entry(target)
    sources = fingerprint(Path(__file__).with_name("making.py"))
    key = hashlib.sha256(repr((deck, standard_entry(target), sources)).encode()).hexdigest()
    path = cache_folder() / "sheets" / f"{key[:32]}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):  # It is absent or damaged.
        return SheetEntry.from_dict(json.loads(path.read_bytes()))
    from stackpool.experiments.sheets.making import make_entry

    entry = make_entry(deck, target)
    with suppress(OSError):
        write_whole(path, json.dumps(entry.to_dict()))
    return entry
