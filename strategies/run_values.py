"""Estimating a straight flush position's value from its runs.

Each run adds a vector, so the estimate has the game's symmetry, and a network reads the sum.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.compiled.kernel import kernel
from stackpool.solver.methods.runs.lines import HELD, PLAIN_RUNS, POOLS_LEFT, has_won, run_codes
from stackpool.solver.rules import STACK_SIZE
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles

RUNS = np.unique(PLAIN_RUNS[np.bitwise_count(PLAIN_RUNS) <= 1 + STACK_SIZE])  # first, "no run"
RUN_INDEX = np.searchsorted(RUNS, PLAIN_RUNS).astype(np.int16)  # by a run's code


@kernel
def run_indices(positions: Ints) -> Ints:
    """For each position, its runs' places in RUNS, in order, with zeros to make eight."""
    indices = np.zeros((len(positions), 8), np.int64)
    for row, position in enumerate(positions):
        count = 0
        for suit in range(4):
            for code in run_codes(position[suit], position[HELD + suit], position[POOLS_LEFT]):
                place = count
                while place and indices[row, place - 1] < RUN_INDEX[code]:
                    indices[row, place] = indices[row, place - 1]
                    place -= 1
                indices[row, place], count = RUN_INDEX[code], count + (code != 0)
    return indices


@kernel
def add_vectors(vectors: Singles, indices: Ints) -> Singles:
    sums = np.zeros((len(indices), vectors.shape[1]), np.float32)
    for row in range(len(indices)):
        for index in indices[row]:
            for unit in range(vectors.shape[1] if index else 0):
                sums[row, unit] += vectors[index, unit]
    return sums


@kernel
def _settle(positions: Ints, indices: Ints, outputs: Singles) -> Floats:
    values = np.zeros((2, len(positions)))
    for row, position in enumerate(positions):
        if not indices[row, 0]:
            values[0, row], values[1, row] = 1, position[POOLS_LEFT]
        elif not has_won(position):
            values[0, row] = np.exp(min(np.float64(outputs[0, row]), -1e-6))
            values[1, row] = max(1, min(outputs[1, row], 1) * position[POOLS_LEFT])
    return values


class RunValues(NamedTuple):
    """For one number of Pools left."""

    vectors: Singles  # one for each of RUNS
    network: Network  # gives log(fail), and the share of the Pools left that will be dealt

    def __call__(self, positions: Ints) -> Floats:
        """Two rows: each position's chance of failing, and its expected Pools."""
        indices = run_indices(positions)
        return _settle(positions, indices, self.network(add_vectors(self.vectors, indices)))


def save_run_values(path: Path, fits: Sequence[RunValues]) -> None:
    vectors = np.array([fit.vectors for fit in fits], np.float16)
    first, second, last = map(np.array, zip(*(fit.network for fit in fits), strict=True))
    np.savez_compressed(path, vectors=vectors, first=first, second=second, last=last)


def load_run_values(path: Path) -> list[RunValues]:
    with np.load(path, allow_pickle=False) as file:
        arrays = [file[name].astype(np.float32) for name in ("vectors", *Network._fields)]
    return [RunValues(vectors, Network(*layers)) for vectors, *layers in zip(*arrays, strict=True)]
