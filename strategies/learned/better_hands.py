"""The learned player under the house rule that a better hand wins too.

Each policy's networks know the plans of one target. So each hand that wins is forecast by its own
policy, as if it were the only one, and those forecasts are combined by a rule of thumb. The result
is a fair player and a rough forecast. The estimator measures both, so it needs no more.
"""

from dataclasses import dataclass, replace

import numpy as np

from stackpool.solver.batch import Batch, Ints, Values
from stackpool.solver.deck import Deck
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.learned.policy import Policy, costs_of
from stackpool.strategies.simulator import Player, have_won

# Independent hands would multiply their chances of failing. But a Stack can chase few plans at
# once, so the less likely hands help less. With the chances of failing f1, f2, f3, ... from the
# least up, the forecast is f1 × f2^_FADING × f3^(_FADING²) × ... Values from 0.2 to 1 were tried on
# four of a kind and the straight flush. The low end won most in whole games, and 0.5 in short ones.
_FADING = 0.3
_LEAST_FAIL = 1e-10  # A forecast of 0 is kept for a Stack that has won.


@dataclass(frozen=True, eq=False)
class BetterHands:
    """Stands in for a `Policy`. `policies` has one for the target and for each better hand."""

    policies: tuple[Policy, ...]

    def values(self, batch: Batch, *, every: bool = True) -> Values:
        """Each move's forecast. Moves that pass over a win are always forecast too."""
        exactly = batch.deck.under(or_better=False)
        fails, pools = np.stack(
            [
                policy.values(replace(batch, deck=exactly, target=policy.target), every=True)
                for policy in self.policies
            ],
            axis=1,
        )
        powers = _FADING ** np.arange(len(fails))[:, None, None]
        fail = (np.sort(fails, axis=0) ** powers).prod(axis=0).clip(_LEAST_FAIL)
        # Five of a kind wins though it is no target, so the wins are not left to the policies.
        stacks = batch.stacks_after().reshape(-1, STACK_SIZE)
        won = have_won(batch.goal, stacks).reshape(fail.shape)
        return Values(np.where(won, 0, fail), np.where(won, 0, pools.min(axis=0)))

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        def player(batch: Batch) -> Ints:
            return np.asarray(costs_of(self.values(batch)).argmin(axis=1))

        return player
