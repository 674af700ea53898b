"""Players who swap at random: at every Pool, or only now and then, which is called a *slip*.

The style of play that a GM names as "careless" is not here. It is `closest`, in skills.py.
"""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.habit import Habit
from stackpool.strategies.simulator import Player, Strategy


@dataclass(frozen=True)
class Random(Habit):
    """Makes any legal move with equal chance, even when another would win."""

    def favourite_sets(self, batch: Batch) -> Ints:
        return np.full(len(batch), (1 << batch.moves) - 1)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        # This picks as `Habit.start` would, but needs no compiled code.
        return lambda batch: rng.integers(batch.moves, size=len(batch))


@dataclass(frozen=True)
class Slipping:
    """Follows `strategy`, but at each Pool has a chance `rate` of making any move instead."""

    strategy: Strategy
    rate: float

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        intended = self.strategy.start(deck, target, games, rng)
        # Slips have a stream of their own, so the strategy's draws are the same at any rate.
        slips = rng.spawn(1)[0]

        def player(batch: Batch) -> Ints:
            slipped = slips.random(len(batch)) < self.rate
            at_random = slips.integers(batch.moves, size=len(batch))
            return np.where(slipped, at_random, intended(batch))

        return player
