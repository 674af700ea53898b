"""The Pools that the best play of a straight flush expects to deal, estimated from its chance.

A tablebase holds only chances, since solving for Pools too would double its time and size. A game
that fails deals every Pool that is left, so all that is unknown is how early the wins come. A small
network estimates that from the chance and from a few counts of the position:

    expected Pools = Pools left − chance of winning × Pools that a win saves

experiments/straight_flush/lengths.py fits the network.
"""

from functools import cache
from pathlib import Path

import numpy as np

from stackpool.solver.batch import Floats
from stackpool.solver.compiled.kernel import bit_count, kernel
from stackpool.solver.methods.runs.positions import (
    RunPositions,
    live_cards,
    live_windows,
)
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles

WEIGHTS = Path(__file__).with_name("data") / "game_length.npz"

# The network's inputs, by column. Their scales were chosen by judgement, to keep each near 0 to 1.
_FAIL = 0
_WINDOWS = 1  # Six columns, for the n live windows with at least 0, 1, ... 5 held: n / (n + 2).
_WON = _WINDOWS + STACK_SIZE  # The last of those, which is above 0 only if the Stack has won.
_ROOT_OF_FAIL = 7
_LIVE_SHARE = 8  # The share of the Stack that is live.
_FEW_POOLS = 9  # 1 / (1 + Pools left).
_MANY_POOLS = 10  # Pools left / 5, for at most the standard deck's nine.
_NEVER_DEALT = 11  # The unseen cards that no Pool will deal, in Pools, and at most 1.
_FEATURES = 12


@kernel
def length_features(positions: RunPositions, fails: Floats) -> Singles:
    """The network's inputs (positions × 12), given each position's chance of failing."""
    features = np.zeros((len(positions), _FEATURES), np.float32)
    for row, position in enumerate(positions):
        pools_left, live = position["pools_left"], 0
        for suit in range(4):
            in_play, held = position["in_play"][suit], position["held"][suit]
            live += bit_count(held & live_cards(in_play, held, pools_left))
            for least in range(STACK_SIZE + 1):
                windows = live_windows(in_play, held, min(pools_left, STACK_SIZE - least))
                features[row, _WINDOWS + least] += bit_count(windows)
        for column in range(_WINDOWS, _WON + 1):
            features[row, column] /= features[row, column] + 2
        features[row, _FAIL] = fails[row]
        features[row, _ROOT_OF_FAIL] = np.sqrt(fails[row])
        features[row, _LIVE_SHARE] = live / STACK_SIZE
        features[row, _FEW_POOLS] = 1 / (1 + pools_left)
        features[row, _MANY_POOLS] = min(pools_left, 9) / 5
        features[row, _NEVER_DEALT] = min(position["unseen"] / POOL_SIZE - pools_left, 1)
    return features


@cache
def _network() -> Network:
    """The network. Of the Pools left after the next, it gives the share that a win saves."""
    with np.load(WEIGHTS, allow_pickle=False) as file:
        return Network(**file)


def expected_pools(positions: RunPositions, fails: Floats) -> Floats:
    """For each position, the estimated Pools still to be dealt, given its chance of failing."""
    features, left = length_features(positions, fails), positions["pools_left"]
    saved = np.clip(_network()(features)[0], 0, 1) * np.maximum(left - 1, 0)
    return np.where(features[:, _WON], 0, left - (1 - fails) * saved)
