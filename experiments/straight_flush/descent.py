"""Fitting one `RunValues` to solved positions, by gradient descent."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from stackpool.solver import progress
from stackpool.solver.batch import Floats, Ints
from stackpool.solver.methods.runs.lines import POOLS_LEFT
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.run_values import RUNS, RunValues, add_vectors, run_indices

UNITS = (32, 48, 24, 2)  # in a run's vector, and in each layer of the network
_BATCH, _RATE = 1024, 0.02
_POOLS_WEIGHT = 0.02  # the chance matters far more than the length of the game
_OWN_RATE, _SHRINK = 0.05, 0.03  # a run's own vector moves slowly from what its features predict
_STEPS_A_TURN = 25


def _features(code: int) -> list[float]:
    """What rare runs have in common with frequent ones."""
    length = code.bit_length() - 1
    held = np.array([code >> place & 1 for place in range(length)])
    covers = np.array([[0 <= p - w < 5 for p in range(length)] for w in range(length - 4)], int)
    inside = covers @ held
    nearest = (covers * inside[:, None]).max(axis=0)
    weight = 2.0**inside @ covers
    reach = covers.sum(axis=0)
    return [
        *np.equal(length, np.arange(5, 14)),
        *(held.sum() == np.arange(6)),
        *(inside.max() == np.arange(5)),
        *(np.bincount(inside, minlength=6) / 3),
        *np.sqrt(np.bincount(inside, minlength=6) / 3),
        *(np.bincount(nearest[held == 0], minlength=6) / 4),
        *(np.bincount(nearest[held == 1], minlength=6) / 2),
        *(np.bincount(reach[held == 1], minlength=6) / 2),
        *(np.log1p((base**inside).sum()) / 3 for base in (1.5, 2.0, 3.0)),
        *((weight[held == side] ** 0.5).sum() / 15 for side in (0, 1)),
    ]


class _Descent:
    """Adam for one matrix, along the principal axes of its recent slopes.

    The inputs overlap so much that Adam along the plain axes leaves several times the error.
    """

    def __init__(self, weights: Singles, *, by_rows: bool = True) -> None:
        self.weights = weights
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        sizes = weights.shape if by_rows else weights.shape[1:]
        self._spreads = [np.zeros((size, size), np.float32) for size in sizes]
        self._axes = [np.eye(size, dtype=np.float32) for size in sizes]

    def step(self, number: int, slope: Singles, rate: float) -> None:
        for spread, side in zip(reversed(self._spreads), (slope.T, slope), strict=False):
            spread += 0.01 * (side @ side.T - spread)
        if number % _STEPS_A_TURN == 1:
            self._axes = [np.linalg.eigh(spread)[1] for spread in self._spreads]
        *rows, columns = self._axes
        self._mean += 0.05 * (slope - self._mean)
        turned, mean = (
            np.linalg.multi_dot([*(r.T for r in rows), m, columns]) for m in (slope, self._mean)
        )
        self._square += max(0.01, 1 / number) * (turned * turned + 1e-14 - self._square)
        self.weights -= np.linalg.multi_dot([*rows, mean / np.sqrt(self._square), rate * columns.T])


def _slopes(layers: list[Singles], sums: Singles, fail: Singles, share: Singles) -> list[Singles]:
    """The slope of the error along `sums`, and then along each layer's weights."""
    units = [sums]
    for layer in layers[:-1]:
        units.append(np.tanh(units[-1] @ layer[:-1] + layer[-1]))
    error = units[-1] @ layers[-1][:-1] + layers[-1][-1]
    guess = np.exp(np.minimum(error[:, 0], 0.5))
    # Errors count in proportion to the spread of a game, which is how intervals are drawn too.
    error[:, 0] = (guess - fail) * guess / (fail * (1 - fail) + 0.01)
    error[:, 1] = (error[:, 1] - share) * _POOLS_WEIGHT
    slopes = []
    for layer, below in zip(reversed(layers), reversed(units), strict=True):
        slopes.append(np.vstack([below.T @ error, error.sum(axis=0)]))
        error = error @ layer[:-1].T * (1 if below is sums else 1 - below * below)
    return [error, *reversed(slopes)]


def fit_run_values(
    positions: Ints, labels: Floats, steps: int, rng: np.random.Generator
) -> RunValues:
    """`labels` has two rows: each position's chance of failing, and its expected Pools."""
    indices = run_indices(positions)
    features = np.array([_features(int(code)) for code in RUNS[1:]], np.float32)
    features = np.vstack([np.zeros_like(features[0]), features])
    centre = add_vectors(features, indices[:: 1 + len(indices) // 10_000]).mean(axis=0)
    fail, share = (labels / [[1], [positions[0, POOLS_LEFT]]]).astype(np.float32)

    def start(inputs: int, outputs: int, size: float) -> Singles:
        return rng.normal(0, size / inputs**0.5, (inputs, outputs)).astype(np.float32)

    shared, own = start(features.shape[1], UNITS[0], 0.5), start(len(RUNS), UNITS[0], 0)
    first, second, last = layers = [
        start(below + 1, above, 0.7) for below, above in pairwise(UNITS)
    ]
    last[-1] = np.log(fail.mean()), share.mean()
    descents = [_Descent(own, by_rows=False), *map(_Descent, (shared, *layers))]
    with progress.working("Fitting the values", steps) as advance:
        for step in range(1, steps + 1):
            batch = rng.integers(len(fail), size=_BATCH)
            runs = indices[batch]
            inputs = add_vectors(features, runs) - centre
            sums = inputs @ shared + add_vectors(own, runs)
            along_sums, *slopes = _slopes(layers, sums, fail[batch], share[batch])
            present = (runs > 0).astype(np.float32).ravel(), runs.ravel(), 8 * np.arange(_BATCH + 1)
            along_own = sparse.csc_array(present, (len(RUNS), _BATCH)) @ along_sums
            rate = _RATE * min(step / 200, 1) * (1 - step / (steps + 1))
            for descent, slope in zip(
                descents, [along_own, inputs.T @ along_sums, *slopes], strict=True
            ):
                descent.step(step, slope, rate * (_OWN_RATE if descent.weights is own else 1))
            own *= 1 - _SHRINK * rate
            advance(1)
    first[-1] -= centre @ shared @ first[:-1]
    # Rounded here to what a file holds, so that a saved fit is the same fit.
    vectors = (features @ shared + own).astype(np.float16).astype(np.float32)
    return RunValues(vectors, Network(first, second, last))
