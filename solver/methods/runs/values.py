"""Exact straight flush values for positions and for short decks."""

import threading
from functools import partial

import numpy as np

from stackpool.solver.batch import (
    Batch,
    CardArray,
    CountArray,
    Flags,
    Floats,
    Ints,
    Values,
    openings,
)
from stackpool.solver.cards import JOKER
from stackpool.solver.chance import Chance
from stackpool.solver.compiled.kernel import bit_count, kernel
from stackpool.solver.compiled.memo import Slots, find
from stackpool.solver.compiled.search import Search
from stackpool.solver.compiled.stacks import five
from stackpool.solver.deck import Deck
from stackpool.solver.methods import EVEN_TWISTS, Allowance, Method
from stackpool.solver.methods.runs.kernels import burst
from stackpool.solver.methods.runs.lines import (
    HELD,
    POOLS_LEFT,
    ROW,
    describe,
    has_won,
    line_bit,
    live_cards,
    live_windows,
    position_key,
)
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target

MOST_KEPT = 1_200_000  # positions that a thread remembers between calls
_MOST_UNSEEN: dict[Allowance, int] = {"quick": 22, "bulk": 27, "normal": 27, "deep": 32}
_MOST_OPENING_CARDS, _MOST_OPENING_WINDOWS = 32, 12

_thread = threading.local()


@kernel
def _windows(goal: Goal, counts: CountArray) -> Ints:
    """The live windows in each row of counts, or -1 if a wild or a duplicate could fill one."""
    windows = np.zeros(len(counts), np.int64)
    for row in range(len(counts)):
        holds = not (goal.wild and counts[row, JOKER])
        for suit in range(4):
            in_play = doubled = 0
            for card in range(suit, JOKER, 4):
                in_play |= line_bit(card, goal.ace_low) if counts[row, card] else 0
                doubled |= line_bit(card, goal.ace_low) if counts[row, card] > 1 else 0
            holds &= not doubled & live_cards(in_play, 0, 5)
            windows[row] += bit_count(live_windows(in_play, 0, 5))
        if not holds:
            windows[row] = -1
    return windows


def covers(batch: Batch) -> Flags:
    """The rows in which runs tell the whole story."""
    return _windows(batch.goal, batch.in_play()) >= 0


@kernel
def positions_of(stacks: CardArray, unseen: CountArray, pools_left: int, ace_low: bool) -> Ints:
    """A row for each Stack. Several Stacks share each row of `unseen`."""
    positions = np.empty((stacks.shape[0] * stacks.shape[1], ROW), np.int64)
    for index in range(len(positions)):
        row, which = divmod(index, stacks.shape[1])
        describe(five(stacks[row, which]), unseen[row], pools_left, ace_low, positions[index])
    return positions


@kernel
def position_keys(positions: Ints) -> Ints:
    keys = np.empty(len(positions), np.int64)
    for row, position in enumerate(positions):
        keys[row] = position_key(position)
    return keys


@kernel
def decided(positions: Ints) -> Flags:
    """The positions that have won, or have no window within reach."""
    over = np.empty(len(positions), np.bool_)
    for row, position in enumerate(positions):
        windows = 0
        for suit in range(4):
            windows |= live_windows(position[suit], position[HELD + suit], position[POOLS_LEFT])
        over[row] = has_won(position) or not windows
    return over


@kernel
def _read(slots: Slots, positions: Ints) -> Floats:
    values = np.zeros((2, len(positions)))
    for row in range(len(positions)):
        if not has_won(positions[row]):
            slot = slots[find(slots, position_key(positions[row]))]
            values[0, row], values[1, row] = slot["fail"], slot["pools"]
    return values


class RunSearch(Search):
    """A memo of straight flush positions that is kept from one question to the next."""

    def __init__(self) -> None:
        super().__init__()
        self.look_ups = np.zeros(1, np.int64)

    def values(self, positions: Ints) -> Floats:
        """Two rows: each position's chance of failing, and its expected Pools."""
        depth = int(positions[:, POOLS_LEFT].max(initial=0))
        self.solve(positions, depth, partial(burst, self.look_ups), "Searching the straight flush")
        return _read(self.slots, positions)


def solve(positions: Ints) -> Floats:
    """`RunSearch.values` with this thread's memo, which is dropped when it grows large."""
    # The memo is put back only after a finished search, so an interrupted one leaves nothing.
    search: RunSearch = _thread.__dict__.pop("search", None) or RunSearch()
    values = search.values(positions)
    if search.size <= MOST_KEPT:
        _thread.search = search
    return values


def move_positions(batch: Batch) -> Ints:
    return positions_of(batch.stacks_after(), batch.unseen, batch.pools_left, batch.deck.ace_low)


def deck_windows(deck: Deck) -> int | None:
    """The straight flushes that a deck holds, or None if runs do not describe it."""
    windows = _windows(deck.goal(Target.STRAIGHT_FLUSH), np.array([deck.counts], np.uint8))[0]
    return None if windows < 0 else int(windows)


def solves_opening(deck: Deck) -> bool:
    """Whether a deck is small enough to search from every opening Stack."""
    if deck.size > _MOST_OPENING_CARDS:
        return False
    return (windows := deck_windows(deck)) is not None and windows <= _MOST_OPENING_WINDOWS


class Runs(Method):
    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        if batch.target == Target.STRAIGHT_FLUSH and batch.unseen_count <= _MOST_UNSEEN[allowance]:
            return covers(batch)
        return np.zeros(len(batch), np.bool_)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        return Values(*solve(move_positions(batch)).reshape(2, len(batch), 25))

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        if target != Target.STRAIGHT_FLUSH or not solves_opening(deck):
            return None
        fail, pools = solve(positions_of(*openings(deck), deck.pools, deck.ace_low))
        return Chance.exact(float(fail.mean()), float(pools.mean()))
