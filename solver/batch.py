"""Many positions at once, as arrays, for compiled code.

A `Position` suits one question from a user. A simulation plays thousands of games in step, so
strategies and methods take a `Batch` instead, which has one position in each row of its arrays. A
method answers with `Values`, which has a column for each move. The written rules have 25.

The names for arrays of each type, which the whole project uses, are defined here too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.position import Position
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, Goal
from stackpool.solver.targets import Target

CardArray = NDArray[np.int8]  # Cards, numbered as in `Card`.
CountArray = NDArray[np.uint8]  # A number of copies for each of the 53 kinds of card.
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
_Scores = TypeVar("_Scores", bound=NDArray[Any])

# Equal values that were summed in different orders differ in their last digits. These margins were
# chosen by judgement, to lie well above such rounding.
TIE = 1e-12  # Chances this close count as equal, and then the fewest expected Pools decide.
POOLS_TIE = 1e-10  # Expected Pools this close count as equal, and then card order decides.


@dataclass(frozen=True)
class Batch:
    """Positions with the same deck, target and Pools left, one to a row.

    A move is a number from 0 up to `moves`, as in `Position.move`.
    """

    deck: Deck
    target: Target
    pools_left: int  # The most Pools that can follow the one on the table.
    games: Ints  # By row: the number of the game that it belongs to.
    stacks: CardArray  # Rows × 5.
    pools: CardArray  # Rows × the cards in this Pool.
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
    def pool_size(self) -> int:
        """The cards in the Pool on the table."""
        return int(self.pools.shape[1])

    @property
    def moves(self) -> int:
        """The number of moves in each row: every swap, and then the pass if there is one."""
        return STACK_SIZE * self.pool_size + self.deck.rules.may_pass

    @property
    def sizes_ahead(self) -> tuple[int, ...]:
        """The size of each Pool that can follow this one."""
        return self.deck.pool_sizes[self.deck.pools - self.pools_left :]

    @property
    def unseen_count(self) -> int:
        """The number of unseen cards, any missing ones included. It is the same in every row."""
        return int(self.unseen[:1].sum())

    @property
    def forgotten(self) -> int:
        """The number of discards that the player cannot name. They still count as unseen."""
        never_dealt = self.deck.real_size - STACK_SIZE - sum(self.deck.pool_sizes)
        really_left = sum(self.sizes_ahead) + never_dealt
        return self.unseen_count - self.deck.missing + self.deck.unknown - really_left

    @property
    def twists(self) -> Twist:
        """The ways in which these positions depart from the plain game."""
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
        """The Stack after each move: rows × moves × 5."""
        stacks = np.repeat(self.stacks[:, None], self.moves, axis=1)
        swaps = np.arange(STACK_SIZE * self.pool_size)
        stacks[:, swaps, swaps // self.pool_size] = self.pools[:, swaps % self.pool_size]
        return stacks

    def after(self, moves: Ints) -> "Batch":
        """The batch with each row's move made in its Stack. The other arrays do not change."""
        rows, stacks = np.flatnonzero(moves < STACK_SIZE * self.pool_size), self.stacks.copy()
        give, take = np.divmod(moves[rows], self.pool_size)
        stacks[rows, give] = self.pools[rows, take]
        return replace(self, stacks=stacks)

    def by_fives(self, score: Callable[["Batch"], _Scores]) -> _Scores:
        """Score every move with a function that knows only Pools of five and their 25 swaps.

        `score` returns an array that ends in rows × 25, and this returns one that ends in rows ×
        `moves`. The Pool is shown to it five cards at a time, padded with repeats. A pass is shown
        as swapping the Stack's first card for itself. So a move's score must depend only on the
        Stack that it leaves and the cards unseen, and not on which other moves there are.
        """
        size, may_pass = self.pool_size, self.deck.rules.may_pass
        if size == POOL_SIZE and not may_pass:
            return score(self)
        swapping = replace(self, deck=self.deck.under(may_pass=False))
        lots = []
        for first in range(0, size, POOL_SIZE):
            places = np.arange(first, first + POOL_SIZE) % size
            scores = score(replace(swapping, pools=self.pools.take(places, axis=1)))
            lots.append(scores.reshape(*scores.shape[:-1], STACK_SIZE, POOL_SIZE))
        by_give_and_take = np.concatenate(lots, axis=-1)[..., :size]
        found = by_give_and_take.reshape(*scores.shape[:-1], STACK_SIZE * size)
        if may_pass:
            kept = score(replace(swapping, pools=self.stacks[:, :1].repeat(POOL_SIZE, axis=1)))
            found = np.concatenate([found, kept[..., :1]], axis=-1)
        return cast(_Scores, np.ascontiguousarray(found))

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
        gone = self.deck.rules.pool_size * (self.deck.pools - 1 - self.pools_left)
        forgotten = gone - len(discards)
        return Position(self.deck, self.target, stack, pool, discards, forgotten)


class Values(NamedTuple):
    """Two arrays of rows × moves: the chance of failing, and the expected Pools after this one.

    Failure is what is stored, because it keeps its digits when success is all but certain.
    """

    fail: Floats
    pools: Floats


def tied_for_best(fail: Floats, pools: Floats) -> Flags:
    """Return rows × moves: whether a move is as good as any, in chance and then in Pools."""
    pools = np.where(fail <= fail.min(axis=1, keepdims=True) + TIE, pools, np.inf)
    return np.asarray(pools <= pools.min(axis=1, keepdims=True) + POOLS_TIE)


def best_moves(batch: Batch, fail: Floats, pools: Floats) -> Ints:
    """The best move of each row, given `fail` and `pools` as in `Values`.

    The best chance decides, then the fewest Pools, then the lowest discard, then the lowest take.
    A pass comes after every swap.
    """
    tied = tied_for_best(fail, pools)
    # Cards are below 64, so this sorts by discard and then by take, and stays below 1 << 14.
    order = 64 * batch.stacks.astype(np.int16)[:, :, None] + batch.pools[:, None, :]
    order = order.reshape(len(batch), STACK_SIZE * batch.pool_size)
    if batch.deck.rules.may_pass:
        order = np.pad(order, ((0, 0), (0, 1)), constant_values=64 * 64)
    return np.asarray(np.where(tied, order, 1 << 14).argmin(axis=1))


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
