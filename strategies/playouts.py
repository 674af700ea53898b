"""Seeded games played out to the end, and whether one set of them beats another."""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import CardArray
from stackpool.solver.cards import tally
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Outcomes, Strategy, play, shuffles

_CHUNK = 20_000
_CONVINCING = 2.5  # standard errors


def seed_of(*numbers: int) -> int:
    return zlib.crc32(bytes(numbers))


def slowness(deck: Deck, target: Target) -> int:
    """What to divide a number of games by, since long games with wild jokers cost far more."""
    return 4 if deck.goal(target).wild and deck.pools > 10 else 1


def play_out(
    strategy: Strategy,
    deck: Deck,
    target: Target,
    stack: Sequence[int],
    pools: int,
    games: int,
    seed: int,
) -> Outcomes:
    """Play on from `stack`, or from nothing, with the rest of `deck` unseen.

    One seed deals the same unseen cards in the same orders, whatever the Stack.
    """
    unseen = np.repeat(np.arange(len(deck.counts)), np.subtract(deck.counts, tally(stack)))
    parts = []
    with progress.working(f"Playing out {target.phrase}", games) as advance:
        for start in range(0, games, _CHUNK):
            count, rng = min(_CHUNK, games - start), np.random.default_rng([seed, start])
            held: CardArray = np.tile(np.array(stack, np.int8), (count, 1))
            orders = np.hstack([held, shuffles(unseen.tolist(), count, rng)])
            parts.append(
                play(strategy.start(deck, target, count, rng), deck, target, orders, pools)
            )
            advance(count)
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def convincing(rival: Outcomes, leader: Outcomes) -> bool:
    """Whether, on the same deals, `rival` clearly wins more, or sooner if neither ever fails."""
    gain = rival.won.astype(float) - leader.won
    if rival.won.all() and leader.won.all():
        gain = (leader.pools - rival.pools).astype(float)
    # One extra game's worth of spread keeps a few lucky games from deciding.
    return bool(gain.sum() > _CONVINCING * math.sqrt((gain**2).sum() + 1))
