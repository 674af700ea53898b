"""Reading values from a tablebase."""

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
from stackpool.solver.deck import Deck
from stackpool.solver.methods.runs.lines import HELD, POOLS_LEFT, ROW, UNSEEN, deck_lines, has_won
from stackpool.solver.methods.tablebase.folder import Folder
from stackpool.solver.methods.tablebase.layers import (
    LINE,
    LOST,
    TERNARY,
    Layer,
    Shorts,
    list_trios,
)
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE
from stackpool.solver.targets import Target

ROUNDING = 0.5 / LOST  # the most that each Pool left adds to a value's error
_HELD = range(STACK_SIZE + 1)


@kernel
def _fails(state_of: Shorts, offsets: Ints, layer: Layer, positions: Ints) -> Floats:
    fails, states = np.zeros(len(positions)), np.empty(4, np.int64)
    for row, position in enumerate(positions):
        if has_won(position):
            continue
        if not position[POOLS_LEFT]:
            fails[row] = 1
            continue
        for suit in range(4):
            states[suit] = state_of[TERNARY[position[suit]] + TERNARY[position[HELD + suit]]]
            for place in range(suit, 0, -1):
                low, high = states[place - 1], states[place]
                states[place - 1], states[place] = min(low, high), max(low, high)
        trio = offsets[states[0], states[1]] + states[2]
        start, end = layer.starts[trio], layer.starts[trio + 1]
        found = start + np.searchsorted(layer.fourths[start:end], states[3])
        if found == end or layer.fourths[found] != states[3]:
            raise LookupError("The tablebase's deck cannot lead to this position.")
        fails[row] = layer.fails[found] / LOST
    return fails


@dataclass(frozen=True, eq=False)
class Tablebase:
    deck: Deck
    state_of: Shorts  # by a suit's ternary code
    offsets: Ints  # as in Trios
    layers: dict[int, Layer]  # by the Pools dealt

    @classmethod
    def read(cls, path: Path) -> "Tablebase":
        """Check every file, and map it into memory."""
        folder = Folder.open(path)
        state_of, held = folder.read_states()
        trios = list_trios(held)
        layers = {n: folder.read_layer(n, len(trios.states)) for n in range(folder.deck.pools)}
        return cls(folder.deck, state_of, trios.offsets, layers)

    def serves(self, deck: Deck) -> bool:
        """Its own deck, or that with 5, 10, ... cards removed, as if they had been discarded."""
        own, goal = self.deck, Target.STRAIGHT_FLUSH
        return (
            deck.goal(goal) == own.goal(goal)
            and not deck.twists
            and (own.size - deck.size) % POOL_SIZE == 0
            and all(count <= most for count, most in zip(deck.counts, own.counts, strict=True))
        )

    def fails(self, positions: Ints) -> Floats:
        """The chance of failing from each of some positions with the same Pools left."""
        dealt = self.deck.pools - int(positions[0, POOLS_LEFT])
        layer = self.layers[min(dealt, self.deck.pools - 1)]  # after the last Pool, none is read
        return _fails(self.state_of, self.offsets, layer, positions)

    def openings(self, deck: Deck) -> tuple[Ints, Floats]:
        """Every different opening Stack as a position, and how likely each is."""
        lines = deck_lines(deck)
        positions, ways = np.zeros((1, ROW), np.int64), np.ones(1)
        positions[0, :HELD], positions[0, UNSEEN] = lines, deck.size - STACK_SIZE
        positions[0, POOLS_LEFT], sizes = deck.pools, np.zeros(1, np.int64)
        for suit, line in enumerate(lines.tolist()):
            cards = [1 << place for place in range(LINE) if line >> place & 1]
            held = np.array([sum(some) for n in _HELD for some in combinations(cards, n)])
            size = np.bitwise_count(held).astype(np.int64)
            kinds = self.state_of[TERNARY[line] + TERNARY[held]] + (size << 16)
            _, example, copies = np.unique(kinds, return_index=True, return_counts=True)
            rows, kind = np.nonzero(sizes[:, None] + size[example] <= STACK_SIZE)
            positions, ways = positions[rows], ways[rows] * copies[kind]
            positions[:, HELD + suit], sizes = (
                held[example[kind]],
                sizes[rows] + size[example[kind]],
            )
        others = deck.size - int(np.bitwise_count(lines).sum())
        ways *= np.array([comb(others, STACK_SIZE - n) for n in _HELD])[sizes]
        return positions[ways > 0], ways[ways > 0] / ways.sum()


@lru_cache(maxsize=4)
def _read(path: Path, stamps: tuple[object, ...]) -> Tablebase:
    return Tablebase.read(path)


def open_tablebase(path: Path) -> Tablebase:
    """The tablebase in a folder. It is checked the first time, and again if a file changes."""
    stamps: list[object] = []
    with suppress(OSError), os.scandir(path) as files:
        stamps += [(file.name, file.stat().st_size, file.stat().st_ctime_ns) for file in files]
    return _read(path, tuple(stamps))
