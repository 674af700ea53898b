"""The `optimal` player: the exact best swap wherever one is known, and the best guess elsewhere.

It asks methods.py for the value of each move. Where no method can solve a position quickly enough
for bulk play, the values are quick estimates, so there it is not proved to be optimal.
"""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import Batch, Ints, best_moves
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.methods import appraise
from stackpool.strategies.simulator import Player


def optimal_moves(batch: Batch) -> Ints:
    """Return the best move for each row: the likeliest to succeed, and then the quickest."""
    fail, pools, _ = appraise(batch, guess=True)
    return best_moves(batch, fail, pools)


@dataclass(frozen=True)
class Optimal:
    """Plays the exact best swap wherever a solver covers the position."""

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return optimal_moves
