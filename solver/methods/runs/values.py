"""Exact straight flush values for positions, and for short decks from a fresh shuffle.

This joins the search (kernels.py) to the rest of the solver. It turns a `Batch` into positions,
keeps a memo for each thread from one question to the next, and says which questions the search can
answer in time.

Runs describe a position only if each card of a window can be filled in just one way. So a wild
joker, or a second copy of a live card, sends the position to another method.
"""

import threading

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
from stackpool.solver.methods.runs.positions import (
    AMPLE_POOLS,
    POSITION,
    RunPositions,
    has_won,
    live_cards,
    live_windows,
    mask_bit,
    position_key,
    write_position,
)
from stackpool.solver.rules import MOVES, Goal
from stackpool.solver.targets import Target

# These limits were all chosen by judgement.
# The most positions that a thread remembers between calls. That many take a memo of 50 to 100 MB.
MOST_KEPT = 1_200_000
# The most unseen cards that each allowance will search. On the standard deck, 32 are unseen at
# Pool 3, 27 at Pool 4 and 22 at Pool 5.
_MOST_UNSEEN: dict[Allowance, int] = {"quick": 22, "bulk": 27, "normal": 27, "deep": 32}
# The largest deck, in cards and in windows, that is searched from every opening Stack.
_MOST_OPENING_CARDS = 32
_MOST_OPENING_WINDOWS = 12

_thread = threading.local()


@kernel
def _windows(goal: Goal, counts: CountArray) -> Ints:
    """For each row of `counts` (rows × 53 cards in play): the number of its live windows.

    It is -1 if a wild joker or a second copy could fill a window, so that runs do not describe it.
    """
    windows = np.zeros(len(counts), np.int64)
    for row in range(len(counts)):
        described = not (goal.wild and counts[row, JOKER])
        for suit in range(4):
            in_play = doubled = 0
            for card in range(suit, JOKER, 4):
                in_play |= mask_bit(card, goal.ace_low) if counts[row, card] else 0
                doubled |= mask_bit(card, goal.ace_low) if counts[row, card] > 1 else 0
            described &= not doubled & live_cards(in_play, 0, AMPLE_POOLS)
            windows[row] += bit_count(live_windows(in_play, 0, AMPLE_POOLS))
        if not described:
            windows[row] = -1
    return windows


def covers(batch: Batch) -> Flags:
    """For each row of the batch: whether runs describe it."""
    return _windows(batch.goal, batch.in_play()) >= 0


@kernel
def positions_of(
    stacks: CardArray, unseen: CountArray, pools_left: int, ace_low: bool
) -> RunPositions:
    """The position of each Stack, row after row, as an array of length rows × Stacks.

    `stacks` is rows × Stacks × 5, and the Stacks of a row share that row of `unseen` (rows × 53).
    """
    positions = np.empty(stacks.shape[0] * stacks.shape[1], POSITION)
    for index in range(len(positions)):
        row, which = divmod(index, stacks.shape[1])
        write_position(five(stacks[row, which]), unseen[row], pools_left, ace_low, positions[index])
    return positions


@kernel
def position_keys(positions: RunPositions) -> Ints:
    """The memo key of each position."""
    keys = np.empty(len(positions), np.int64)
    for row, position in enumerate(positions):
        keys[row] = position_key(position)
    return keys


@kernel
def decided(positions: RunPositions) -> Flags:
    """For each position: whether it has won, or has no live window and so must fail."""
    over = np.empty(len(positions), np.bool_)
    for row, position in enumerate(positions):
        windows = 0
        for suit in range(4):
            in_play, held = position["in_play"][suit], position["held"][suit]
            windows |= live_windows(in_play, held, position["pools_left"])
        over[row] = has_won(position) or not windows
    return over


@kernel
def _read(slots: Slots, positions: RunPositions) -> Floats:
    """Read solved positions from the memo, in the form that `RunSearch.values` returns."""
    values = np.zeros((2, len(positions)))
    for row in range(len(positions)):
        if not has_won(positions[row]):
            slot = slots[find(slots, position_key(positions[row]))]
            values[0, row], values[1, row] = slot["fail"], slot["pools"]
    return values


class RunSearch(Search):
    """A memo of straight flush positions that is kept from one question to the next."""

    def values(self, positions: RunPositions) -> Floats:
        """Solve `positions`. Returns 2 × positions: the chance of failing, then expected Pools."""
        depth = int(positions["pools_left"].max(initial=0))
        self.solve(positions, depth, burst, "Searching the straight flush")
        return _read(self.slots, positions)


def solve(positions: RunPositions) -> Floats:
    """`RunSearch.values` with this thread's memo, which is dropped when it grows large."""
    # The memo is put back only after a finished search, so an interrupted one leaves nothing.
    search: RunSearch = _thread.__dict__.pop("search", None) or RunSearch()
    values = search.values(positions)
    if search.size <= MOST_KEPT:
        _thread.search = search
    return values


def move_positions(batch: Batch) -> RunPositions:
    """The position after each move of each row, as an array of length rows × 25."""
    return positions_of(batch.stacks_after(), batch.unseen, batch.pools_left, batch.deck.ace_low)


def deck_windows(deck: Deck) -> int | None:
    """The number of straight flushes that a deck holds, or None if runs do not describe it."""
    windows = _windows(deck.goal(Target.STRAIGHT_FLUSH), np.array([deck.counts], np.uint8))[0]
    return None if windows < 0 else int(windows)


def solves_opening(deck: Deck) -> bool:
    """Whether a deck is small enough to search from every opening Stack."""
    if deck.size > _MOST_OPENING_CARDS:
        return False
    return (windows := deck_windows(deck)) is not None and windows <= _MOST_OPENING_WINDOWS


class Runs(Method):
    """The exact method for a straight flush with few enough cards unseen."""

    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        if batch.target == Target.STRAIGHT_FLUSH and batch.unseen_count <= _MOST_UNSEEN[allowance]:
            return covers(batch)
        return np.zeros(len(batch), np.bool_)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        return Values(*solve(move_positions(batch)).reshape(2, len(batch), MOVES))

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        if target != Target.STRAIGHT_FLUSH or not solves_opening(deck):
            return None
        fail, pools = solve(positions_of(*openings(deck), deck.pools, deck.ace_low))
        return Chance.exact(float(fail.mean()), float(pools.mean()))
