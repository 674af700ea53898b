"""Finding Stacks to learn from, by playing games.

A network is good only on Stacks like those that it was trained on. So the games are played with the
policy learned so far, with some random slips, and on randomly changed decks as well as the config's
own.

The chances and ranges of those changes are judgements, meant to cover what a GM might do. The
shipped networks were trained with them.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import JOKER, tally
from stackpool.solver.deck import Deck
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import Afterstates, describe
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.simulator import deals, play

_GAMES_AT_ONCE = 2048  # The games in one batch, which bounds the memory that features take.
_LEAST_SLIP = 0.05  # The chance of a random swap at each Pool, in the most careful games.
_RANDOM_RIVAL = 0.5  # The chance that a rival is picked at random, and is not the second best.

# The chance of each change to a deck.
_RANKS_PULLED = 0.25  # One to four whole ranks go.
_SUIT_PULLED = 0.1  # A whole suit goes.
_ONE_SUIT = 0.12  # Failing that, one suit stays, up to three times over, with a few other cards.
_MANY_COPIES = 0.2  # A fifth or more of the cards are doubled.
_FEW_COPIES = 0.6  # Failing that, one to six cards are added.
_JOKERS_ADDED = 0.3  # One to four jokers are added.
_JOKERS_WILD = 0.8  # They are wild, where the deck has no ruling on them.
_OTHER_ACE = 0.1  # The ruling on the low ace is reversed.
_NONE_MISSING = 0.8  # No cards are pulled in secret.
_ALSO_CHANGED = 0.5  # A lengthened deck is first given the changes above.
_PADDED = 0.3  # Some of the cards that lengthen a deck are blank jokers.
_MOST_THINNED = 0.25  # Every changed deck also loses cards at random, up to this share of them.


class Examples(NamedTuple):
    """Stacks that have just swapped, with one deck and one number of Pools left."""

    waiting: Batch  # The Stacks, each waiting for its next Pool.
    features: Singles  # Stacks × features.


def changed_at_random(deck: Deck, rng: np.random.Generator) -> Deck:
    """Return `deck` as a GM might change it, or as it is if the changes leave no legal deck.

    Its house rules stay the same.
    """
    counts = np.array(deck.counts)
    grid = counts[:JOKER].reshape(13, 4)  # Ranks × suits. Writing to it changes `counts`.
    if rng.random() < _RANKS_PULLED:
        grid[rng.choice(13, rng.integers(1, 5), replace=False)] = 0
    if rng.random() < _SUIT_PULLED:
        grid[:, rng.integers(4)] = 0
    elif rng.random() < _ONE_SUIT:
        others = rng.binomial(grid, rng.uniform(0.02, 0.3))
        others[:, 0] = grid[:, 0] * rng.integers(1, 4)
        grid[:] = others
    if rng.random() < _MANY_COPIES:
        counts += rng.binomial(counts, rng.uniform(0.2, 1))
    elif rng.random() < _FEW_COPIES:
        np.add.at(counts, rng.choice(deck.cards, rng.integers(1, 7)), 1)
    counts = rng.binomial(counts, 1 - _MOST_THINNED * rng.random() ** 2)
    jokers = deck.jokers
    if rng.random() < _JOKERS_ADDED:
        counts[JOKER] += rng.integers(1, 5)
        jokers = jokers or ("wild" if rng.random() < _JOKERS_WILD else "blank")
    if not 5 <= counts.sum() <= MAX_CARDS:
        return deck
    other_ace = bool(rng.random() < _OTHER_ACE) and not deck.rules.wraparound
    changed = Deck(tuple(counts.tolist()), jokers, deck.ace_low ^ other_ace, rules=deck.rules)
    if rng.random() < _NONE_MISSING or changed.pools < 5:
        return changed
    # Cards were pulled in secret. With none seen, that is also a game with forgotten discards.
    seen = rng.binomial(counts, rng.random() * (rng.random() < 0.5))
    most = sum(changed.pool_sizes) // 2
    missing = min(int(rng.integers(1, most)), int((counts - seen).sum()) // 2)
    return replace(changed, missing=missing, seen=tuple(seen.tolist()))


def lengthened_at_random(deck: Deck, rng: np.random.Generator) -> Deck:
    """Return `deck` made up to three times as long, with more of its own cards or with blanks."""
    # Most are between 1.06 and 3 times as long, and the rest are exactly two or three packs.
    size = min(
        MAX_CARDS,
        int(deck.size * rng.choice([1.06 + 1.94 * rng.random() ** 2, 2, 3], p=[0.7, 0.2, 0.1])),
    )
    changed = changed_at_random(deck, rng) if rng.random() < _ALSO_CHANGED else deck
    room = max(0, size - changed.size)
    padded = changed.jokers != "wild" and rng.random() < _PADDED
    blanks = int(room * rng.random()) if padded else 0
    more = np.resize(rng.permutation(changed.cards), room - blanks).tolist() + [JOKER] * blanks
    counts = tuple(np.add(changed.counts, tally(more)).tolist())
    return replace(changed, counts=counts, jokers=changed.jokers or "blank")


def _describe_every_move(batch: Batch) -> Afterstates:
    """As `describe`, for a Pool of any size and for the pass."""
    parts: list[Singles] = []

    def rows_of(fives: Batch) -> Ints:
        # A pass is shown beside moves that do not exist, and one of those may win.
        features, row_of = describe(fives, every=batch.deck.rules.may_pass)
        earlier = sum(map(len, parts))
        parts.append(features)
        return np.where(row_of >= 0, row_of + earlier, row_of)

    row_of = batch.by_fives(rows_of)
    return Afterstates(np.concatenate(parts), row_of)


def explore(
    policy: Policy | None,
    deck: Deck,
    target: Target,
    games: int,
    horizon: int,
    rng: np.random.Generator,
) -> list[Examples]:
    """Play `games` games, and return two Stacks from each decision: the best move's, and a rival's.

    Only Stacks with 1 to `horizon` Pools left are kept. Some games are played carelessly, since
    good play seldom sees the last Pools of an easy target. With no policy yet, moves are ranked at
    random.
    """
    found = []
    # About half of the games have the least chance of a slip, and the rest have any chance up to 1.
    slips = np.maximum(_LEAST_SLIP, rng.uniform(-1, 1, min(games, _GAMES_AT_ONCE)))

    def player(batch: Batch) -> Ints:
        rows, (features, row_of) = np.arange(len(batch)), _describe_every_move(batch)
        within = replace(batch, pools_left=min(batch.pools_left, horizon))
        costs = policy.log_costs(within) if policy else rng.random(row_of.shape)
        best = costs.argmin(axis=1)
        if 1 <= batch.pools_left <= horizon:
            # `row_of` gives each move's row of features, and is negative for a move that needs
            # none. Moves with the same row leave Stacks that look alike, so are not rivals.
            rivals = (row_of >= 0) & (row_of != row_of[rows, best, None])
            at_random = rng.random((len(batch), 1)) < _RANDOM_RIVAL
            # The three spare random numbers are for the negative values of `row_of`.
            ranks = np.where(at_random, rng.random(len(features) + 3)[row_of], costs)
            rival = np.where(rivals, ranks, np.inf).argmin(axis=1)
            twice, moves = rows.repeat(2), np.column_stack([best, rival]).ravel()
            kept = np.column_stack([row_of[rows, best] >= 0, rivals.any(axis=1)]).ravel()
            twice, moves = twice[kept], moves[kept]
            waiting = batch.rows(twice).after(moves)
            found.append(Examples(waiting, features[row_of[twice, moves]]))
        slipped = rng.random(len(batch)) < slips[batch.games]
        return np.where(slipped, rng.integers(batch.moves, size=len(batch)), best)

    for start in range(0, games, _GAMES_AT_ONCE):
        # A game that is longer than the horizon is also played as if it ended early.
        last = int(rng.integers(min(horizon + 1, deck.pools), deck.pools + 1))
        orders = deals(deck, min(_GAMES_AT_ONCE, games - start), rng)
        play(player, deck.under(max_pools=last or None), target, orders)
    return [examples for examples in found if len(examples.features)]
