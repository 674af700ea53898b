"""Playing many games at once, one Pool at a time.

A *strategy* is a way to play. Started on a deck and a target, it gives a *player*: a function from
a batch of positions to a move for each. `play` deals a Pool to every game that is still going, asks
the player once for all their moves, and repeats. So Python's cost is paid once for each Pool, and
not once for each game.

An *order* is one shuffle of the deck, top card first. It fixes a game's luck, so players who are
given the same orders can be compared with little noise.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import Batch, CardArray, CountArray, Flags, Floats, Ints, count_unseen
from stackpool.solver.compiled.kernel import kernel
from stackpool.solver.compiled.stacks import five
from stackpool.solver.deck import Deck
from stackpool.solver.rules import STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target

# A player returns a move for each row, as in `Position.move`. It sees what a person at the table
# sees, and never the order of the deck.
Player = Callable[[Batch], Ints]

# The games that `play_out` keeps in memory. It is a judgement. Each lot is seeded on its own, so
# changing this changes the deals.
_GAMES_AT_ONCE = 20_000


class Strategy(Protocol):
    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        """Return a player for `games` games. It may keep notes on each, under `Batch.games`."""


class Outcomes(NamedTuple):
    """How each game ended."""

    won: Flags
    pools: Ints  # The Pools dealt. A failed attempt runs to the end of the deck.


@kernel
def _shuffle(cards: CardArray, draws: Floats) -> CardArray:
    """Shuffle `cards` once for each row of `draws`, by the inside-out Fisher-Yates shuffle."""
    orders = np.empty(draws.shape, np.int8)
    for row in range(len(draws)):
        for place in range(len(cards)):
            other = int(draws[row, place] * (place + 1))
            orders[row, place] = orders[row, other]
            orders[row, other] = cards[place]
    return orders


def shuffles(cards: Sequence[int], games: int, rng: np.random.Generator) -> CardArray:
    """Return a uniform shuffle of `cards` for each game, as games × cards."""
    return _shuffle(np.array(cards, np.int8), rng.random((games, len(cards))))


def deals(deck: Deck, games: int, rng: np.random.Generator) -> CardArray:
    """Return an order of the deck for each game, as games × cards.

    If cards are missing, each game draws afresh which they are. They come last, so are never dealt.
    """
    deck.check_identified("dealing simulated games")
    if not deck.uneven:
        return shuffles(deck.cards, games, rng)
    cards = np.arange(len(deck.counts), dtype=np.int8)
    candidates = shuffles(cards.repeat(deck.candidates).tolist(), games, rng)
    there = np.hstack([np.tile(cards.repeat(deck.seen), (games, 1)), candidates[:, deck.missing :]])
    return np.hstack([rng.permuted(there, axis=1), candidates[:, : deck.missing]])


@kernel
def have_won(goal: Goal, stacks: CardArray) -> Flags:
    won = np.empty(len(stacks), np.bool_)
    for row in range(len(stacks)):
        won[row] = wins(goal, five(stacks[row]))
    return won


@kernel
def _deal(orders: CardArray, games: Ints, start: int, size: int, unseen: CountArray) -> CardArray:
    """Return the Pools that begin at `start`, as games × `size`, and take them out of `unseen`."""
    pools = np.empty((len(games), size), np.int8)
    for row in range(len(games)):
        game = games[row]
        for place in range(size):
            pools[row, place] = card = orders[game, start + place]
            unseen[row, card] -= 1
    return pools


@kernel
def _swap(stacks: CardArray, pools: CardArray, moves: Ints) -> tuple[CardArray, CardArray]:
    """Return the new Stacks and the new discards, in the shapes of `stacks` and `pools`.

    As in `Position.after`, the discards are the Pool's cards that are left, and then the card given
    up.
    """
    after, discards, size = stacks.copy(), pools.copy(), pools.shape[1]
    for row in range(len(moves)):
        place, take = divmod(moves[row], size)
        if place == STACK_SIZE:  # This is a pass.
            continue
        after[row, place] = pools[row, take]
        # Every place is written, since a loop of one length is quicker than one that varies.
        for later in range(size - 1):
            discards[row, later] = pools[row, later + (later >= take)]
        discards[row, -1] = stacks[row, place]
    return after, discards


def play(player: Player, deck: Deck, target: Target, orders: CardArray) -> Outcomes:
    """Play each row of `orders` to its end.

    To watch the decisions, wrap `player` in a function that notes them.
    """
    goal, stacks = deck.goal(target), orders[:, :STACK_SIZE].copy()
    won, dealt = have_won(goal, stacks), np.zeros(len(orders), np.int64)
    games, unseen, discards = np.arange(len(orders)), count_unseen(deck, stacks), stacks[:, :0]
    for number, size in enumerate(deck.pool_sizes, 1):
        going = np.flatnonzero(~won[games])
        if not len(going):
            break
        games = games[going]
        stacks, discards = stacks.take(going, axis=0), discards.take(going, axis=0)
        unseen = unseen.take(going, axis=0)
        pools = _deal(orders, games, STACK_SIZE + discards.shape[1], size, unseen)
        batch = Batch(deck, target, deck.pools - number, games, stacks, pools, unseen, discards)
        moves = np.asarray(player(batch), np.int64)
        if moves.shape != games.shape or moves.min() < 0 or moves.max() >= batch.moves:
            message = f"A player must return one move, from 0 to {batch.moves - 1}, for each row."
            raise ValueError(message)
        stacks, discarded = _swap(stacks, pools, moves)
        discards = np.hstack([discards, discarded])
        won[games], dealt[games] = have_won(goal, stacks), number
    return Outcomes(won, dealt)


def play_out(strategy: Strategy, deck: Deck, target: Target, games: int, seed: int) -> Outcomes:
    """Deal and play `games` games from a seed, in lots so that memory stays flat."""
    parts = []
    with progress.working(f"Playing out {target.phrase}", games) as advance:
        for start in range(0, games, _GAMES_AT_ONCE):
            count, rng = min(_GAMES_AT_ONCE, games - start), np.random.default_rng([seed, start])
            orders = deals(deck, count, rng)
            parts.append(play(strategy.start(deck, target, count, rng), deck, target, orders))
            advance(count)
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))
