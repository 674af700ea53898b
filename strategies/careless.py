"""Players who swap at random: at every Pool, or only now and then, which is called a *slip*.

The style of play that a GM names as "careless" is not here. It is `closest`, in closest.py.
"""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player, Strategy


@dataclass(frozen=True)
class Random:
    """Makes any of the 25 moves with equal chance, even when another would win."""

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: rng.integers(MOVES, size=len(batch))


@dataclass(frozen=True)
class Slipping:
    """Follows `strategy`, but at each Pool has a chance `rate` of swapping at random instead."""

    strategy: Strategy
    rate: float

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        intended = self.strategy.start(deck, target, games, rng)
        slips = rng.spawn(1)[0]

        def player(batch: Batch) -> Ints:
            slipped = slips.random(len(batch)) < self.rate
            return np.where(slipped, slips.integers(MOVES, size=len(batch)), intended(batch))

        return player
