"""Choosing moves by a learned cost.

A game costs 1 if it fails, and POOL_COST for each Pool dealt. So chance comes first, and speed
decides where success is all but certain. Each network predicts the logarithm of the expected cost
of a Stack, which gives a chance of 1 in 10,000 the same precision as a chance of 1 in 2.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from stackpool.solver.batch import Batch
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import (
    HOPELESS,
    PASSED_OVER,
    WON,
    Afterstates,
    Singles,
    describe,
)
from stackpool.strategies.learned.network import Network
from stackpool.strategies.simulator import Player

POOL_COST = 0.002
_CHUNK = 1024  # rows at a time, so that memory stays flat

_SETTLED = np.empty(3, np.float32)
_SETTLED[[WON, PASSED_OVER, HOPELESS]] = -np.inf, np.inf, np.inf


@dataclass(frozen=True, eq=False)
class Policy:
    """A network for each number of Pools left, from 1. With more left, the last one plays."""

    target: Target
    networks: tuple[Network, ...]

    def log_costs(self, batch: Batch, precision: DTypeLike = np.float32) -> Singles:
        """For each row and move. A win is -inf; a lost cause, or a win passed over, is inf.

        64 bits are slower, but rank the moves alike on every machine.
        """
        batch = replace(batch, pools_left=min(batch.pools_left, len(self.networks)))
        costs = np.empty((len(batch), 25), precision)
        for start in range(0, len(batch), _CHUNK):
            rows = np.arange(start, min(start + _CHUNK, len(batch)))
            after = describe(batch.rows(rows))
            after = after._replace(features=after.features.astype(precision, copy=False))
            costs[rows] = self._value(after, batch.pools_left)
        return costs

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: np.asarray(self.log_costs(batch).argmin(axis=1))

    def _value(self, after: Afterstates, pools_left: int) -> Singles:
        values = self.networks[pools_left - 1](after.features) if pools_left else _SETTLED[:0]
        return np.concatenate([values, _SETTLED])[after.row_of]
