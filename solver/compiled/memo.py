"""The *memo*: the hash table in which searches keep solved positions (a transposition table).

A position's *key* is a sum of random 57-bit numbers, one for each of its parts (Zobrist hashing). A
swap changes only one or two parts, so the new key takes only a few additions. The memo stores the
key and not the position, so two positions with the same key would be confused. Among a million
positions, the chance that any two are is about 3 in a million.

The table is an array of *slots*, with open addressing and linear probing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Ints

SLOT = np.dtype([("key", np.int64), ("fail", np.float64), ("pools", np.float64)])
# An array of SLOT, whose length is a power of two. A slot with key 0 is empty.
Slots = NDArray[Any]


def scatter(numbers: NDArray[np.integer[Any]], salt: int) -> Ints:
    """A random-looking 57-bit number for each of `numbers`, in an array of the same shape.

    Each `salt` gives a different set. This is the SplitMix64 mixing function, written out so that
    keys never change between machines or library versions. With 57 bits, 64 of them can be added
    without overflow.
    """
    bits = (numbers.astype(np.uint64) + np.uint64((salt << 40) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((bits ^ (bits >> np.uint64(31))) >> np.uint64(7), np.int64)


# A position's *stage* is its number of unseen cards and of Pools left. This is what the stage adds
# to the key, by those two numbers. The columns are made in blocks. The first serves the written
# rules, and the shipped tables are keyed by it, so a block's shape must never change.
_BLOCK_ROWS = 163  # From no card unseen up to the 162 of the largest deck.
_BLOCK_COLUMNS = 32  # From no Pool left up to the 31 of that deck.
_BLOCKS = 3  # These are enough for its 79 Pools, if a Pool is only two cards.
_STAGE_NUMBERS = np.arange(_BLOCKS * _BLOCK_ROWS * _BLOCK_COLUMNS)
STAGE_KEYS = np.hstack(list(scatter(_STAGE_NUMBERS, 1).reshape(_BLOCKS, _BLOCK_ROWS, -1)))


def empty_slots(size: int = 1 << 13) -> Slots:
    """An empty memo. `size` must be a power of two, and `Search` doubles it as it fills."""
    return np.zeros(size, SLOT)


def find(slots: Slots, key: int) -> int:
    """The index of the slot that holds `key`, or of the empty one where it belongs."""
    mask = len(slots) - 1
    index = key & mask
    while slots[index]["key"] != key and slots[index]["key"] != 0:
        index = (index + 1) & mask
    return index


def filled(slots: Slots) -> int:
    """The number of positions in a memo."""
    return int(np.count_nonzero(slots["key"]))
