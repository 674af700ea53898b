"""The Pools that the best play of a straight flush expects to deal, estimated from its chance.

A tablebase holds only chances, since solving for Pools too would double its time and size.
"""

from functools import cache
from pathlib import Path

import numpy as np

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.compiled.kernel import bit_count, kernel
from stackpool.solver.methods.runs.lines import HELD, POOLS_LEFT, UNSEEN, live_cards, live_windows
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles

WEIGHTS = Path(__file__).with_name("data") / "game_length.npz"
FAIL, WON = 0, STACK_SIZE + 1  # two of the features


@kernel
def length_features(positions: Ints, fails: Floats) -> Singles:
    """The chance, the windows in reach with 0, 1, ... 5 or more held, and a few other counts."""
    features = np.zeros((len(positions), WON + 6), np.float32)
    for row, position in enumerate(positions):
        pools_left, live = position[POOLS_LEFT], 0
        for suit in range(4):
            in_play, held = position[suit], position[HELD + suit]
            live += bit_count(held & live_cards(in_play, held, pools_left))
            for least in range(STACK_SIZE + 1):
                windows = live_windows(in_play, held, min(pools_left, STACK_SIZE - least))
                features[row, 1 + least] += bit_count(windows)
        for column in range(1, WON + 1):
            features[row, column] /= features[row, column] + 2
        features[row, FAIL], features[row, WON + 1] = fails[row], np.sqrt(fails[row])
        features[row, WON + 2], features[row, WON + 3] = live / STACK_SIZE, 1 / (1 + pools_left)
        features[row, WON + 4] = min(pools_left, 9) / 5
        features[row, WON + 5] = min(position[UNSEEN] / POOL_SIZE - pools_left, 1)
    return features


@cache
def _network() -> Network:
    """It gives the share of the Pools left that a win saves."""
    with np.load(WEIGHTS, allow_pickle=False) as file:
        return Network(**file)


def expected_pools(positions: Ints, fails: Floats) -> Floats:
    features, left = length_features(positions, fails), positions[:, POOLS_LEFT]
    saved = np.clip(_network()(features)[0], 0, 1) * np.maximum(left - 1, 0)
    return np.where(features[:, WON], 0, left - (1 - fails) * saved)
