"""Choosing moves by a learned cost.

A game *costs* 1 if it fails, and POOL_COST for each Pool dealt. So chance comes first, and speed
decides where success is all but certain. Each network predicts the logarithm of a Stack's expected
cost, which gives a chance of 1 in 10,000 the same precision as a chance of 1 in 2. Two rougher
outputs, the logarithms of the chance of failing and of the Pools, say how that cost divides.

The networks know only Pools of five, so `Batch.by_fives` shows them any other five cards at a time.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from stackpool.solver.batch import Batch, Floats, Ints, Values
from stackpool.solver.compiled.kernel import in_place_kernel
from stackpool.solver.deck import Deck
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import HOPELESS, PASSED_OVER, WON, describe
from stackpool.strategies.learned.network import OUTPUTS, Network
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.simulator import Player

# The cost of a Pool, as a chance: 0.2 points. It is a judgement, and the shipped networks were
# trained with it.
POOL_COST = 0.002
# Positions described at a time. Their features then fit in the processor's second-level cache.
_CHUNK = 256
# A chance of failing under this is too small a part of the cost to be read from it, so it comes
# from the network's own output for it. The two are blended around this value.
_RARE = 1e-4

# The logarithms of the costs of moves that have no features, to be indexed by `row_of`.
_SETTLED = np.empty(3, np.float32)
_SETTLED[[WON, PASSED_OVER, HOPELESS]] = -np.inf, np.inf, np.inf


def costs_of(values: Values) -> Floats:
    return np.asarray(values.fail + POOL_COST * values.pools)


@in_place_kernel
def _read_outputs(
    outputs: Singles, row_of: Ints, pools_left: int, fails: Floats, pools: Floats
) -> None:
    """Fill `fails` and `pools`, each positions × 25, from a network's outputs × afterstates."""
    for position in range(len(row_of)):
        for move in range(MOVES):
            row = row_of[position, move]
            fail, dealt = (0.0, 0.0) if row == WON else (1.0, pools_left + 0.0)
            if row >= 0:
                # The limit of 4 keeps a wild output from overflowing.
                cost = math.exp(min(outputs[0, row] + 0.0, 4.0))
                rare = math.exp(min(outputs[1, row] + 0.0, 4.0))
                from_cost = cost - POOL_COST * math.exp(min(outputs[2, row] + 0.0, 4.0))
                common = rare * rare / (rare * rare + _RARE * _RARE)
                fail = common * from_cost + (1 - common) * rare
                # A forecast is never 0 or 1, which are kept for results that are certain.
                fail = max(fail, min(max(rare, 1e-9), _RARE) / 10)
                dealt = max(1.0, min((cost - fail) / POOL_COST, dealt))
                fail = min(fail, 1 - 1e-6)
            fails[position, move], pools[position, move] = fail, dealt


@dataclass(frozen=True, eq=False)
class Policy:
    """A network for each number of Pools left, from 1. With more left, the last one plays."""

    target: Target
    networks: tuple[Network, ...]

    def log_costs(self, batch: Batch) -> Singles:
        """Rows × moves. A win is -inf. A lost cause, or a move that passes over a win, is inf."""

        def of_fives(fives: Batch) -> Singles:
            parts = self._outputs(fives, every=batch.deck.rules.may_pass)
            return np.concatenate([np.append(out[0], _SETTLED)[row_of] for out, row_of in parts])

        return batch.by_fives(of_fives)

    def values(self, batch: Batch, *, every: bool = False) -> Values:
        """Each move's forecast. Without `every`, one that passes over a win may count as lost."""
        # `by_fives` shows a pass beside moves that do not exist, and one of those may win.
        every = every or batch.deck.rules.may_pass

        def of_fives(fives: Batch) -> Floats:
            values = np.empty((2, len(fives), MOVES))
            for number, (outputs, row_of) in enumerate(self._outputs(fives, every=every)):
                fails, pools = values[:, number * _CHUNK : (number + 1) * _CHUNK]
                _read_outputs(outputs, row_of, fives.pools_left, fails, pools)
            return values

        return Values(*batch.by_fives(of_fives))

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: np.asarray(self.log_costs(batch).argmin(axis=1))

    def _outputs(self, batch: Batch, *, every: bool) -> Iterator[tuple[Singles, Ints]]:
        """For each chunk of rows, the network's outputs and `Afterstates.row_of`."""
        deepest = min(batch.pools_left, len(self.networks))
        network = self.networks[deepest - 1] if deepest else None
        first_format = network is not None and network.last.shape[1] < OUTPUTS
        if first_format:
            # Weights of format 1 play a long game as if it ended with their last network.
            batch = replace(batch, pools_left=deepest)
        for start in range(0, len(batch), _CHUNK):
            rows = batch.rows(slice(start, start + _CHUNK))
            features, row_of = describe(rows, every=every, blind=first_format)
            yield network(features) if network else np.empty((OUTPUTS, 0), np.float32), row_of
