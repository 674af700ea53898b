"""The `learned` player: small networks, trained by `stackpool train` on simulated play alone.

For each move, features.py describes the Stack that it leaves as a row of numbers. network.py turns
the row into a forecast of the cost still to come, and policy.py picks the cheapest move. weights.py
stores the networks, and experiments/learning/ trains them. docs/learning.md has the method.
better_hands.py combines several targets' networks where a better hand wins too.
"""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError
from stackpool.solver.rules import Goal, Rules, winning_goals
from stackpool.solver.targets import Target
from stackpool.solver.wording import listed
from stackpool.strategies.learned.better_hands import BetterHands
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.learned.weights import SHIPPED, read_rules, read_weights
from stackpool.strategies.simulator import Player


class Learned:
    """Takes a win, or else the swap of least learned cost. `weights` defaults to those shipped."""

    def __init__(self, weights: Path | None = None) -> None:
        self.path = SHIPPED if weights is None else Path(weights)
        self.policies = read_weights(self.path)

    @cached_property
    def trained_under(self) -> Rules:
        """The house rules that it was trained under, which need not be those that it plays by."""
        return read_rules(self.path)

    def forecaster(self, goal: Goal) -> Policy | BetterHands:
        """The networks that play for a goal. Raises InputError if the weights lack some."""
        targets = [Target(each.target) for each in winning_goals(goal)]
        if lacking := [str(target) for target in targets if target not in self.policies]:
            held = ", ".join(map(str, self.policies))
            message = f"{self.path} has no weights for {listed(lacking, 'or')}, only for {held}."
            raise InputError("bad-weights", "weights", message)
        policies = tuple(self.policies[target] for target in targets)
        return BetterHands(policies) if len(policies) > 1 else policies[0]

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return self.forecaster(deck.goal(target)).start(deck, target, games, rng)


@cache
def _shipped() -> Learned:
    return Learned()


@cache
def shipped_forecaster(goal: Goal) -> Policy | BetterHands:
    """The networks that ship for a goal. The estimator's forecasts come from them."""
    return _shipped().forecaster(goal)
