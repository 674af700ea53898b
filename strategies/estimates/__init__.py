"""The estimator: the method of last resort, which answers on any deck and under any rules.

The best play's chance is any player's chance, plus the regret of that player's swaps. So the
estimator measures both for the learned player. docs/method.md teaches it with a worked position.

- rollouts.py measures the player's chance, by sampled games.
- decisions.py and regret.py measure its regret, by checking a sample of its decisions.
- players.py says what changes under house rules.
- racing.py shares out the samples among the moves of a position.
- sampling.py turns those measurements into a chance with an interval.
- moves.py puts them together for a hint, and openings.py for a fresh shuffle.
"""

import numpy as np

from stackpool.solver.batch import Batch, Flags, Values
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.methods import EVEN_TWISTS, VARIANT_TWISTS, Allowance, Effort, Method
from stackpool.solver.targets import Target
from stackpool.strategies.estimates.moves import estimate_moves
from stackpool.strategies.estimates.openings import estimate_opening
from stackpool.strategies.estimates.players import forecaster_for
from stackpool.strategies.learned.policy import POOL_COST, costs_of


class Estimates(Method):
    basis: Basis = "estimated"
    supports = EVEN_TWISTS | VARIANT_TWISTS | Twist.SEEN

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        return np.ones(len(batch), np.bool_)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        """The bare forecasts, with no sampling.

        Callers rank moves by the chance of failing, but the learned player ranks them by cost. So
        each move's extra Pools over the best one are added to its chance of failing, at their cost.
        """
        values = forecaster_for(batch.deck, batch.target).values(batch, every=True)
        costs = costs_of(values)
        fewest = np.take_along_axis(values.pools, costs.argmin(axis=1)[:, None], axis=1)
        return Values(costs - POOL_COST * fewest, values.pools)

    def chances(self, batch: Batch, effort: Effort) -> list[Chance]:
        return estimate_moves(batch, effort)

    def opening(self, deck: Deck, target: Target) -> Chance:
        return estimate_opening(deck, target)
