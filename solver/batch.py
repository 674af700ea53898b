"""Many positions at once, as arrays, for compiled code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.position import Position
from stackpool.solver.rules import MOVES, POOL_SIZE, STACK_SIZE, Goal
from stackpool.solver.targets import Target

CardArray = NDArray[np.int8]
CountArray = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

TIE = 1e-12  # chances this close count as equal, and the fewest Pools decide
POOLS_TIE = 1e-10


@dataclass(frozen=True)
class Batch:
    """Positions with the same deck, target and Pools left, one to a row.

    A move is a number from 0 to 24, as in `Position.move`.
    """

    deck: Deck
    target: Target
    pools_left: int
    games: Ints  # the game that each row belongs to
    stacks: CardArray  # rows × 5
    pools: CardArray  # rows × 5
    unseen: CountArray  # rows × 53
    discards: CardArray  # rows × named discards, oldest first

    @classmethod
    def of(cls, positions: Sequence[Position]) -> "Batch":
        first = positions[0]
        return cls(
            first.deck,
            first.target,
            first.pools_left,
            np.arange(len(positions)),
            np.array([position.stack for position in positions], np.int8),
            np.array([position.pool for position in positions], np.int8),
            np.array([position.unseen for position in positions], np.uint8),
            np.array([position.discards for position in positions], np.int8),
        )

    @classmethod
    def opening(cls, deck: Deck, target: Target, stacks: CardArray, unseen: CountArray) -> "Batch":
        """Opening Stacks, before the first Pool. Each stands in for its own Pool, so that move 0,
        which swaps a card for itself, has the value of the Stack as it is."""
        games, no_discards = np.arange(len(stacks)), stacks[:, :0]
        return cls(deck, target, deck.pools, games, stacks, stacks, unseen, no_discards)

    def __len__(self) -> int:
        return len(self.games)

    @property
    def goal(self) -> Goal:
        return self.deck.goal(self.target)

    @property
    def unseen_count(self) -> int:
        """It is the same in every row, and includes any cards that are missing."""
        return int(self.unseen[:1].sum())

    @property
    def forgotten(self) -> int:
        """The discards that the player cannot name. They still count as unseen."""
        undealt = (self.deck.real_size - STACK_SIZE) % POOL_SIZE
        really_left = POOL_SIZE * self.pools_left + undealt
        return self.unseen_count - self.deck.missing + self.deck.unknown - really_left

    @property
    def twists(self) -> Twist:
        return self.deck.twists | Twist.FORGOTTEN if self.forgotten else self.deck.twists

    def candidates(self) -> CountArray:
        """The unseen copies that could be among the deck's missing ones."""
        return np.minimum(self.unseen, np.array(self.deck.candidates, np.uint8))

    def in_play(self) -> CountArray:
        """The counts of the cards on the table or unseen."""
        counts = self.unseen.copy()
        for cards in (*self.stacks.T, *self.pools.T):
            counts[np.arange(len(self)), cards] += 1
        return counts

    def stacks_after(self) -> CardArray:
        """The Stack after each move: rows × 25 × 5."""
        stacks = np.repeat(self.stacks[:, None], MOVES, axis=1)
        moves = np.arange(MOVES)
        stacks[:, moves, moves // POOL_SIZE] = self.pools[:, moves % POOL_SIZE]
        return stacks

    def after(self, moves: Ints) -> "Batch":
        """The same rows with a move made in each. Their Pools are then stale."""
        rows, stacks = np.arange(len(self)), self.stacks.copy()
        stacks[rows, moves // POOL_SIZE] = self.pools[rows, moves % POOL_SIZE]
        return replace(self, stacks=stacks)

    def rows(self, chosen: Ints | Flags | slice) -> "Batch":
        names = ("games", "stacks", "pools", "unseen", "discards")
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})

    def position(self, row: int) -> Position:
        stack, pool, discards = (
            tuple(CARDS[card] for card in cards[row].tolist())
            for cards in (self.stacks, self.pools, self.discards)
        )
        forgotten = POOL_SIZE * (self.deck.pools - 1 - self.pools_left) - len(discards)
        return Position(self.deck, self.target, stack, pool, discards, forgotten)


class Values(NamedTuple):
    """For each row and move: the chance of failing, and the expected Pools after this one.

    Failure is what is stored, because it keeps its digits when success is all but certain.
    """

    fail: Floats
    pools: Floats


def best_moves(batch: Batch, fail: Floats, pools: Floats) -> Ints:
    """For each row, the move with the best chance, then the fewest Pools, then card order."""
    pools = np.where(fail <= fail.min(axis=1, keepdims=True) + TIE, pools, np.inf)
    tied = pools <= pools.min(axis=1, keepdims=True) + POOLS_TIE
    order = 64 * batch.stacks.astype(np.int16)[:, :, None] + batch.pools[:, None, :]
    return np.asarray(np.where(tied, order.reshape(-1, MOVES), 1 << 14).argmin(axis=1))


def count_unseen(deck: Deck, seen: CardArray) -> CountArray:
    """For each row of cards seen, the counts of the rest of the deck."""
    unseen = np.tile(np.array(deck.counts, np.uint8), (len(seen), 1))
    for cards in seen.T:
        unseen[np.arange(len(seen)), cards] -= 1
    return unseen


def openings(deck: Deck) -> tuple[CardArray, CountArray]:
    """Every opening Stack of a short deck (rows × 1 × 5), and the cards that each leaves unseen."""
    stacks = np.array(list(combinations(deck.cards, STACK_SIZE)), np.int8)
    return stacks.reshape(-1, 1, STACK_SIZE), count_unseen(deck, stacks)
