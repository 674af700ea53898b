"""Finding Stacks to learn from, by playing games."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import JOKER, tally
from stackpool.solver.deck import Deck
from stackpool.solver.rules import MOVES
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import describe
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.simulator import deals, play

_GAMES_AT_ONCE = 2048


class Examples(NamedTuple):
    """Stacks that have just swapped, with one deck and one number of Pools left."""

    waiting: Batch
    features: Singles


def changed_at_random(deck: Deck, rng: np.random.Generator) -> Deck:
    """`deck` as a game master might change it."""
    counts = np.array(deck.counts)
    grid = counts[:JOKER].reshape(13, 4)  # a view
    if rng.random() < 0.25:
        grid[rng.choice(13, rng.integers(1, 5), replace=False)] = 0
    if rng.random() < 0.1:
        grid[:, rng.integers(4)] = 0
    elif rng.random() < 0.12:  # one suit, often twice over, and a few cards of the others
        others = rng.binomial(grid, rng.uniform(0.02, 0.3))
        others[:, 0] = grid[:, 0] * rng.integers(1, 4)
        grid[:] = others
    if rng.random() < 0.2:
        counts += rng.binomial(counts, rng.uniform(0.2, 1))
    elif rng.random() < 0.6:
        np.add.at(counts, rng.choice(deck.cards, rng.integers(1, 7)), 1)
    counts = rng.binomial(counts, 1 - 0.25 * rng.random() ** 2)
    jokers = deck.jokers
    if rng.random() < 0.3:
        counts[JOKER] += rng.integers(1, 5)
        jokers = jokers or ("wild" if rng.random() < 0.8 else "blank")
    if not 5 <= counts.sum() <= MAX_CARDS:
        return deck
    changed = Deck(tuple(counts.tolist()), jokers, deck.ace_low ^ bool(rng.random() < 0.1))
    if rng.random() < 0.8 or changed.pools < 5:
        return changed
    # Cards were pulled in secret. With none seen, that is also a game with forgotten discards.
    seen = rng.binomial(counts, rng.random() * (rng.random() < 0.5))
    missing = min(int(rng.integers(1, 5 * changed.pools // 2)), int((counts - seen).sum()) // 2)
    return replace(changed, missing=missing, seen=tuple(seen.tolist()))


def lengthened_at_random(deck: Deck, rng: np.random.Generator) -> Deck:
    """`deck` with up to twice as many cards again: more of its own, or blanks."""
    size = min(
        MAX_CARDS,
        int(deck.size * rng.choice([1.06 + 1.94 * rng.random() ** 2, 2, 3], p=[0.7, 0.2, 0.1])),
    )
    changed = changed_at_random(deck, rng) if rng.random() < 0.5 else deck
    room = max(0, size - changed.size)
    blanks = int(room * rng.random()) if changed.jokers != "wild" and rng.random() < 0.3 else 0
    more = np.resize(rng.permutation(changed.cards), room - blanks).tolist() + [JOKER] * blanks
    counts = tuple(np.add(changed.counts, tally(more)).tolist())
    return replace(changed, counts=counts, jokers=changed.jokers or "blank")


def explore(
    policy: Policy | None,
    deck: Deck,
    target: Target,
    games: int,
    horizon: int,
    rng: np.random.Generator,
) -> list[Examples]:
    """Play `games` games, and keep two results of each decision: the best, and a rival.

    Some games are played carelessly, since good play seldom sees the last Pools of an easy target.
    With no policy yet, moves are ranked at random.
    """
    found = []
    slips = np.maximum(0.05, rng.uniform(-1, 1, min(games, _GAMES_AT_ONCE)))

    def player(batch: Batch) -> Ints:
        rows, (features, row_of) = np.arange(len(batch)), describe(batch)
        within = replace(batch, pools_left=min(batch.pools_left, horizon))
        costs = policy.log_costs(within) if policy else rng.random(row_of.shape)
        best = costs.argmin(axis=1)
        if 1 <= batch.pools_left <= horizon:
            rivals = (row_of >= 0) & (row_of != row_of[rows, best, None])
            at_random = rng.random((len(batch), 1)) < 0.5
            ranks = np.where(at_random, rng.random(len(features) + 3)[row_of], costs)
            rival = np.where(rivals, ranks, np.inf).argmin(axis=1)
            twice, moves = rows.repeat(2), np.column_stack([best, rival]).ravel()
            kept = np.column_stack([row_of[rows, best] >= 0, rivals.any(axis=1)]).ravel()
            twice, moves = twice[kept], moves[kept]
            waiting = batch.rows(twice).after(moves)
            found.append(Examples(waiting, features[row_of[twice, moves]]))
        slipped = rng.random(len(batch)) < slips[batch.games]
        return np.where(slipped, rng.integers(MOVES, size=len(batch)), best)

    for start in range(0, games, _GAMES_AT_ONCE):
        # A game that is longer than the horizon is also played as if it ended early.
        last = int(rng.integers(min(horizon + 1, deck.pools), deck.pools + 1))
        orders = deals(deck, min(_GAMES_AT_ONCE, games - start), rng)
        play(player, deck, target, orders, last)
    return [examples for examples in found if len(examples.features)]
