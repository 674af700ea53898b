"""Many positions at once, as arrays, for compiled code.

A `Position` suits one question from a user. A simulation plays thousands of games in step, so
strategies and methods take a `Batch` instead, which has one position in each row of its arrays. A
method answers with `Values`, which has a column for each of the 25 moves.

The names for arrays of each type, which the whole project uses, are defined here too.
"""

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

CardArray = NDArray[np.int8]  # Cards, numbered as in `Card`.
CountArray = NDArray[np.uint8]  # A number of copies for each of the 53 kinds of card.
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Equal values that were summed in different orders differ in their last digits. These margins were
# chosen by judgement, to lie well above such rounding.
TIE = 1e-12  # Chances this close count as equal, and then the fewest expected Pools decide.
POOLS_TIE = 1e-10  # Expected Pools this close count as equal, and then card order decides.


@dataclass(frozen=True)
class Batch:
    """Positions with the same deck, target and Pools left, one to a row.

    A move is a number from 0 to 24, as in `Position.move`.
    """

    deck: Deck
    target: Target
    pools_left: int  # The most Pools that can follow the one on the table.
    games: Ints  # By row: the number of the game that it belongs to.
    stacks: CardArray  # Rows × 5.
    pools: CardArray  # Rows × 5.
    unseen: CountArray  # Rows × 53.
    discards: CardArray  # Rows × the discards that the player can name, oldest first.

    @classmethod
    def of(cls, positions: Sequence[Position]) -> "Batch":
        """The batch of `positions`, which must share their deck, target and Pools left."""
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
        """Opening Stacks, before the first Pool, as positions in which move 0 changes nothing.

        Each Pool is five copies of the Stack's first card. So move 0 has the value of the Stack as
        it is, and few of the other moves differ and need valuing.
        """
        games, no_discards = np.arange(len(stacks)), stacks[:, :0]
        pools = stacks[:, :1].repeat(POOL_SIZE, axis=1)
        return cls(deck, target, deck.pools, games, stacks, pools, unseen, no_discards)

    def __len__(self) -> int:
        return len(self.games)

    @property
    def goal(self) -> Goal:
        return self.deck.goal(self.target)

    @property
    def unseen_count(self) -> int:
        """The number of unseen cards, any missing ones included. It is the same in every row."""
        return int(self.unseen[:1].sum())

    @property
    def forgotten(self) -> int:
        """The number of discards that the player cannot name. They still count as unseen."""
        undealt = (self.deck.real_size - STACK_SIZE) % POOL_SIZE
        really_left = POOL_SIZE * self.pools_left + undealt
        return self.unseen_count - self.deck.missing + self.deck.unknown - really_left

    @property
    def twists(self) -> Twist:
        """The ways in which these positions depart from a known deck and known discards."""
        return self.deck.twists | Twist.FORGOTTEN if self.forgotten else self.deck.twists

    def candidates(self) -> CountArray:
        """Rows × 53: the unseen copies that could be among the deck's missing ones."""
        return np.minimum(self.unseen, np.array(self.deck.candidates, np.uint8))

    def has_mixed_copies(self) -> bool:
        """Whether an unseen card has one copy that was sure to be there and another that was not.

        The player cannot tell which of the two is dealt. So dealing either is evidence about the
        other, which no solver takes into account.
        """
        cards = zip(self.unseen.max(axis=0), self.deck.candidates, self.deck.counts, strict=True)
        return any(unseen and 0 < candidates < copies for unseen, candidates, copies in cards)

    def in_play(self) -> CountArray:
        """Rows × 53: the copies of each card that are in the Stack, in the Pool or unseen."""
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
        """The batch with each row's move made in its Stack. The other arrays do not change."""
        rows, stacks = np.arange(len(self)), self.stacks.copy()
        stacks[rows, moves // POOL_SIZE] = self.pools[rows, moves % POOL_SIZE]
        return replace(self, stacks=stacks)

    def rows(self, chosen: Ints | Flags | slice) -> "Batch":
        """The batch of only the `chosen` rows."""
        names = ("games", "stacks", "pools", "unseen", "discards")
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})

    def position(self, row: int) -> Position:
        """One row as a `Position`."""
        stack, pool, discards = (
            tuple(CARDS[card] for card in cards[row].tolist())
            for cards in (self.stacks, self.pools, self.discards)
        )
        forgotten = POOL_SIZE * (self.deck.pools - 1 - self.pools_left) - len(discards)
        return Position(self.deck, self.target, stack, pool, discards, forgotten)


class Values(NamedTuple):
    """Two arrays of rows × 25 moves: the chance of failing, and the expected Pools after this one.

    Failure is what is stored, because it keeps its digits when success is all but certain.
    """

    fail: Floats
    pools: Floats


def best_moves(batch: Batch, fail: Floats, pools: Floats) -> Ints:
    """The best move of each row, given `fail` and `pools` as in `Values`.

    The best chance decides, then the fewest Pools, then the lowest discard, then the lowest take.
    """
    pools = np.where(fail <= fail.min(axis=1, keepdims=True) + TIE, pools, np.inf)
    tied = pools <= pools.min(axis=1, keepdims=True) + POOLS_TIE
    # Cards are below 64, so this sorts by discard and then by take, and stays below 1 << 14.
    order = 64 * batch.stacks.astype(np.int16)[:, :, None] + batch.pools[:, None, :]
    return np.asarray(np.where(tied, order.reshape(-1, MOVES), 1 << 14).argmin(axis=1))


def count_unseen(deck: Deck, seen: CardArray) -> CountArray:
    """Rows × 53: the copies of each card that are left after each row of `seen` (rows × cards)."""
    unseen = np.tile(np.array(deck.counts, np.uint8), (len(seen), 1))
    for cards in seen.T:
        unseen[np.arange(len(seen)), cards] -= 1
    return unseen


def openings(deck: Deck) -> tuple[CardArray, CountArray]:
    """Every opening Stack of a short deck (rows × 1 × 5), and what it leaves unseen (rows × 53)."""
    stacks = np.array(list(combinations(deck.cards, STACK_SIZE)), np.int8)
    return stacks.reshape(-1, 1, STACK_SIZE), count_unseen(deck, stacks)
