"""The `learned` player: small networks, trained by `stackpool train` on simulated play alone.

For each move, features.py describes the Stack that it leaves as a row of numbers. network.py turns
the row into a forecast of the cost still to come, and policy.py picks the cheapest move. weights.py
stores the networks, and experiments/learning/ trains them. docs/learning.md has the method.
"""

from functools import cache
from pathlib import Path

import numpy as np

from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError
from stackpool.solver.targets import Target
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.learned.weights import SHIPPED, read_weights
from stackpool.strategies.simulator import Player


class Learned:
    """Takes a win, or else the swap of least learned cost. `weights` defaults to those shipped."""

    def __init__(self, weights: Path | None = None) -> None:
        self.path = SHIPPED if weights is None else Path(weights)
        self.policies = read_weights(self.path)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        if target not in self.policies:
            held = ", ".join(map(str, self.policies))
            message = f"{self.path} has no weights for {target}, only for {held}."
            raise InputError("bad-weights", "weights", message)
        return self.policies[target].start(deck, target, games, rng)


@cache
def _shipped() -> Learned:
    return Learned()


def shipped_policy(target: Target) -> Policy:
    """Return the networks that ship for a target. The estimator's forecasts come from them."""
    return _shipped().policies[target]
