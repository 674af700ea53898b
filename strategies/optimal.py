"""The `optimal` player: the exact best swap wherever one is known, and the best guess elsewhere."""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import TIE, Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.exact import best_moves, grade
from stackpool.solver.targets import Target
from stackpool.strategies import guesses
from stackpool.strategies.simulator import SCORE_TIE, Player


def optimal_moves(batch: Batch) -> Ints:
    fail, pools, exact = grade(batch)
    if not exact.all():
        # Scaled so that a tie in score is a tie in chance.
        fail[~exact] = guesses.scores(batch.rows(~exact)) * (-TIE / SCORE_TIE)
        pools[~exact] = 0
    return best_moves(batch, fail, pools)


@dataclass(frozen=True)
class Optimal:
    """Plays the exact best swap wherever a solver covers the position."""

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return optimal_moves
