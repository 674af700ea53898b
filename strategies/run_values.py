"""A model that estimates a straight flush position's value from its runs.

Runs are defined in solver/methods/runs/positions.py. Each different run has a learned vector (an
embedding). The vectors of a position's runs are added up, and a small network turns the sum into
the chance of failing and the expected Pools. A sum ignores the order of its terms, so positions
that play alike get the same estimate.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.compiled.kernel import kernel
from stackpool.solver.methods.runs.positions import (
    CANONICAL_RUNS,
    RunPositions,
    has_won,
    run_codes,
)
from stackpool.solver.rules import STACK_SIZE
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles

# The code of every different run that holds at most five cards. The first is 0, for no run.
RUNS = np.unique(CANONICAL_RUNS[np.bitwise_count(CANONICAL_RUNS) <= 1 + STACK_SIZE])
# By a run's code: its place in RUNS.
RUN_INDEX = np.searchsorted(RUNS, CANONICAL_RUNS).astype(np.int16)
MOST_RUNS = 8  # A position has at most two in each suit.


@kernel
def run_indices(positions: RunPositions) -> Ints:
    """Positions × MOST_RUNS: the places in RUNS of each position's runs, padded with zeros.

    They are sorted, highest first, so that positions which play alike add their vectors in the same
    order and get the same bits.
    """
    indices = np.zeros((len(positions), MOST_RUNS), np.int64)
    for row, position in enumerate(positions):
        count = 0
        for suit in range(4):
            in_play, held = position["in_play"][suit], position["held"][suit]
            for code in run_codes(in_play, held, position["pools_left"]):
                place = count
                while place and indices[row, place - 1] < RUN_INDEX[code]:
                    indices[row, place] = indices[row, place - 1]
                    place -= 1
                indices[row, place], count = RUN_INDEX[code], count + (code != 0)
    return indices


@kernel
def add_vectors(vectors: Singles, indices: Ints) -> Singles:
    """Positions × units: for each row of `indices`, the sum of those `vectors` (RUNS × units)."""
    sums = np.zeros((len(indices), vectors.shape[1]), np.float32)
    for row in range(len(indices)):
        for index in indices[row]:
            for unit in range(vectors.shape[1] if index else 0):
                sums[row, unit] += vectors[index, unit]
    return sums


@kernel
def _as_values(positions: RunPositions, indices: Ints, outputs: Singles) -> Floats:
    """Turn the network's `outputs` into what `RunValues` returns.

    A position that has won, or has no run, gets its exact value. Any other has its fail kept below
    1, so that it is not taken for one of those.
    """
    values = np.zeros((2, len(positions)))
    for row, position in enumerate(positions):
        if not indices[row, 0]:
            values[0, row], values[1, row] = 1, position["pools_left"]
        elif not has_won(position):
            values[0, row] = np.exp(min(np.float64(outputs[0, row]), -1e-6))
            values[1, row] = max(1, min(outputs[1, row], 1) * position["pools_left"])
    return values


class RunValues(NamedTuple):
    """The fitted model for one number of Pools left. Call it on positions."""

    vectors: Singles  # RUNS × units.
    network: Network  # It gives log(fail), and the share of the Pools left that will be dealt.

    def __call__(self, positions: RunPositions) -> Floats:
        """2 × positions: the chance of failing, then the expected Pools."""
        indices = run_indices(positions)
        return _as_values(positions, indices, self.network(add_vectors(self.vectors, indices)))


def save_run_values(path: Path, fits: Sequence[RunValues]) -> None:
    vectors = np.array([fit.vectors for fit in fits], np.float16)
    first, second, last = map(np.array, zip(*(fit.network for fit in fits), strict=True))
    np.savez_compressed(path, vectors=vectors, first=first, second=second, last=last)


def load_run_values(path: Path) -> list[RunValues]:
    with np.load(path, allow_pickle=False) as file:
        arrays = [file[name].astype(np.float32) for name in ("vectors", *Network._fields)]
    return [RunValues(vectors, Network(*layers)) for vectors, *layers in zip(*arrays, strict=True)]
