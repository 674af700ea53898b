"""Reading values from a tablebase.

To look a position up, turn each suit into its state and sort the four. The first three give the
trio's number, and a binary search finds the fourth among that trio's positions (see layers.py). The
files are mapped into memory, so processes that open the same tablebase share one copy.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.compiled.kernel import kernel
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.methods.runs.positions import (
    MASK_BITS,
    POSITION,
    RunPositions,
    deck_masks,
    has_won,
)
from stackpool.solver.methods.tablebase.folder import Folder
from stackpool.solver.methods.tablebase.layers import (
    FAIL_SCALE,
    TERNARY,
    Layer,
    Shorts,
    list_trios,
)
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE
from stackpool.solver.targets import Target

# The most that each Pool left adds to the error of a chance, since each layer is rounded once.
ROUNDING = 0.5 / FAIL_SCALE
_HELD_COUNTS = range(STACK_SIZE + 1)


@kernel
def _fails(state_of: Shorts, offsets: Ints, layer: Layer, positions: RunPositions) -> Floats:
    fails, states = np.zeros(len(positions)), np.empty(4, np.int64)
    for row, position in enumerate(positions):
        if has_won(position):
            continue
        if not position["pools_left"]:
            fails[row] = 1
            continue
        for suit in range(4):
            in_play, held = position["in_play"][suit], position["held"][suit]
            states[suit] = state_of[TERNARY[in_play] + TERNARY[held]]
            for place in range(suit, 0, -1):  # This is an insertion sort.
                low, high = states[place - 1], states[place]
                states[place - 1], states[place] = min(low, high), max(low, high)
        trio = offsets[states[0], states[1]] + states[2]
        start, end = layer.starts[trio], layer.starts[trio + 1]
        found = start + np.searchsorted(layer.fourths[start:end], states[3])
        if found == end or layer.fourths[found] != states[3]:
            raise LookupError("The tablebase's deck cannot lead to this position.")
        fails[row] = layer.fails[found] / FAIL_SCALE
    return fails


@dataclass(frozen=True, eq=False)
class Tablebase:
    """A finished tablebase, read from a folder or just solved."""

    deck: Deck
    state_of: Shorts  # By a suit's ternary code.
    offsets: Ints  # As in `Trios`.
    layers: dict[int, Layer]  # By the number of Pools dealt.

    @classmethod
    def read(cls, path: Path) -> "Tablebase":
        """Check every file, and map it into memory. Raises InputError if one is unsound."""
        folder = Folder.open(path)
        state_of, held = folder.read_states()
        trios = list_trios(held)
        layers = {n: folder.read_layer(n, len(trios.states)) for n in range(folder.deck.pools)}
        return cls(folder.deck, state_of, trios.offsets, layers)

    def serves(self, deck: Deck) -> bool:
        """Whether it holds every position of `deck`.

        It does for its own deck, and for that deck with 5, 10, ... cards removed, which is the same
        as if they had been discarded. Both games must leave the same number of cards undealt.
        """
        own, goal = self.deck, Target.STRAIGHT_FLUSH
        return (
            deck.goal(goal) == own.goal(goal)
            and deck.twists in Twist.MAX_POOLS
            and own.size - deck.size == POOL_SIZE * (own.pools - deck.pools)
            and all(count <= most for count, most in zip(deck.counts, own.counts, strict=True))
        )

    def fails(self, positions: RunPositions) -> Floats:
        """The chance of failing from each of `positions`, which have the same Pools left.

        Raises LookupError for one that the tablebase does not hold.
        """
        dealt = self.deck.pools - int(positions["pools_left"][0])
        layer = self.layers[min(dealt, self.deck.pools - 1)]  # With no Pool left, it is not read.
        return _fails(self.state_of, self.offsets, layer, positions)

    def openings(self, deck: Deck) -> tuple[RunPositions, Floats]:
        """The opening Stacks as positions, and the chance of being dealt each.

        Stacks that leave each suit in the same state, with as many cards held, share one row.
        """
        masks = deck_masks(deck)
        # Start from a Stack with no cards, and choose its cards one suit at a time.
        positions, ways = np.zeros(1, POSITION), np.ones(1)
        positions["in_play"], positions["unseen"] = masks, deck.size - STACK_SIZE
        positions["pools_left"] = deck.pools
        stack_sizes = np.zeros(1, np.int64)
        for suit, mask in enumerate(masks.tolist()):
            cards = [1 << place for place in range(MASK_BITS) if mask >> place & 1]
            held = np.array([sum(some) for n in _HELD_COUNTS for some in combinations(cards, n)])
            size = np.bitwise_count(held).astype(np.int64)
            state_and_size = self.state_of[TERNARY[mask] + TERNARY[held]] + (size << 16)
            _, example, copies = np.unique(state_and_size, return_index=True, return_counts=True)
            held, size = held[example], size[example]
            rows, choice = np.nonzero(stack_sizes[:, None] + size <= STACK_SIZE)
            positions, ways = positions[rows], ways[rows] * copies[choice]
            positions["held"][:, suit] = held[choice]
            stack_sizes = stack_sizes[rows] + size[choice]
        # Cards that are in no mask, such as blank jokers, make up the rest of each Stack.
        others = deck.size - int(np.bitwise_count(masks).sum())
        ways *= np.array([comb(others, STACK_SIZE - n) for n in _HELD_COUNTS])[stack_sizes]
        return positions[ways > 0], ways[ways > 0] / ways.sum()


@lru_cache(maxsize=4)
def _read(path: Path, stamps: tuple[object, ...]) -> Tablebase:
    """`stamps` is only for the cache, which then misses after any file has changed."""
    return Tablebase.read(path)


def open_tablebase(path: Path) -> Tablebase:
    """The tablebase in a folder. It is checked the first time, and again if a file changes."""
    stamps: list[object] = []
    with suppress(OSError), os.scandir(path) as files:
        stamps += [(file.name, file.stat().st_size, file.stat().st_ctime_ns) for file in files]
    return _read(path, tuple(stamps))
