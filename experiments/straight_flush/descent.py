"""Fitting one `RunValues` to solved positions, by stochastic gradient descent.

Many runs are too rare to learn a vector of their own from. So during the fit a run's vector has two
parts: a *shared* part, which is a linear function of features of the run, and a small *own* part
that corrects it. The finished model keeps only their sum. The gradients are worked out by hand
(backpropagation), so no deep learning library is needed.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from stackpool.solver import progress
from stackpool.solver.batch import Floats
from stackpool.solver.methods.runs.positions import RunPositions
from stackpool.strategies.learned.network import Network
from stackpool.strategies.learned.vectors import Singles
from stackpool.strategies.run_values import MOST_RUNS, RUNS, RunValues, add_vectors, run_indices

# The settings of the fit were all chosen by judgement, and no record of trials was kept.
UNITS = (32, 48, 24, 2)  # The numbers in a run's vector, and then in each layer of the network.
_BATCH = 1024  # The positions in each step.
_RATE = 0.02  # The learning rate at its peak. It then falls evenly to zero.
_WARM_UP_STEPS = 200  # The steps over which the rate first rises.
_POOLS_WEIGHT = 0.02  # The weight of an error in the game's length, beside one in its chance.
_OWN_RATE = 0.05  # The learning rate of the own parts, as a share of the others'.
_OWN_DECAY = 0.03  # The weight decay of the own parts, as a share of the learning rate.
_STEPS_A_TURN = 25  # The steps between updates of the optimiser's axes.
_MEAN_RATE = 0.05  # The weight of the newest gradient in its running mean: Adam's 1 − β₁.
_SQUARE_RATE = 0.01  # Likewise for the running means of its squares and products: 1 − β₂.


def _features(code: int) -> list[float]:
    """Numbers that describe the run with this code, so that rare runs can learn from common ones.

    They are its length, its cards held, and counts of its windows and cards by how near each is to
    a win. The divisors only keep them near 1.
    """
    length = code.bit_length() - 1
    held = np.array([code >> place & 1 for place in range(length)])
    # Windows × cards: whether the card is in the window.
    in_window = np.array([[0 <= p - w < 5 for p in range(length)] for w in range(length - 4)], int)
    held_in_window = in_window @ held
    # The next three go by card, over the windows that it is in.
    most_held = (in_window * held_in_window[:, None]).max(axis=0)
    weight = 2.0**held_in_window @ in_window
    window_count = in_window.sum(axis=0)
    return [
        *np.equal(length, np.arange(5, 14)),
        *(held.sum() == np.arange(6)),
        *(held_in_window.max() == np.arange(5)),
        *(np.bincount(held_in_window, minlength=6) / 3),
        *np.sqrt(np.bincount(held_in_window, minlength=6) / 3),
        *(np.bincount(most_held[held == 0], minlength=6) / 4),
        *(np.bincount(most_held[held == 1], minlength=6) / 2),
        *(np.bincount(window_count[held == 1], minlength=6) / 2),
        *(np.log1p((base**held_in_window).sum()) / 3 for base in (1.5, 2.0, 3.0)),
        *((weight[held == side] ** 0.5).sum() / 15 for side in (0, 1)),
    ]


class _Descent:
    """The optimiser of one matrix: Adam, along the principal axes of its recent gradients.

    This technique is known as SOAP. The inputs overlap so much that Adam along the plain axes
    leaves several times the error. Without `by_rows`, only the columns' axes are turned, which
    suits a matrix with very many rows.
    """

    def __init__(self, weights: Singles, *, by_rows: bool = True) -> None:
        self.weights = weights
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        sizes = weights.shape if by_rows else weights.shape[1:]
        self._covariances = [np.zeros((size, size), np.float32) for size in sizes]
        self._axes = [np.eye(size, dtype=np.float32) for size in sizes]

    def step(self, number: int, gradient: Singles, rate: float) -> None:
        """Change the weights in place. `number` counts the steps from 1."""
        for covariance, side in zip(
            reversed(self._covariances), (gradient.T, gradient), strict=False
        ):
            covariance += _SQUARE_RATE * (side @ side.T - covariance)
        if number % _STEPS_A_TURN == 1:
            self._axes = [np.linalg.eigh(covariance)[1] for covariance in self._covariances]
        *rows, columns = self._axes
        self._mean += _MEAN_RATE * (gradient - self._mean)
        turned, mean = (
            np.linalg.multi_dot([*(r.T for r in rows), m, columns]) for m in (gradient, self._mean)
        )
        self._square += max(_SQUARE_RATE, 1 / number) * (turned * turned + 1e-14 - self._square)
        self.weights -= np.linalg.multi_dot([*rows, mean / np.sqrt(self._square), rate * columns.T])


def _gradients(
    layers: list[Singles], sums: Singles, fail: Singles, share: Singles
) -> list[Singles]:
    """The gradient of the loss with respect to `sums`, and then to each layer's weights.

    `sums` (positions × units) is the network's input. For each position, it should give `fail`, and
    the `share` of the Pools left that are dealt.
    """
    units = [sums]
    for layer in layers[:-1]:
        units.append(np.tanh(units[-1] @ layer[:-1] + layer[-1]))
    error = units[-1] @ layers[-1][:-1] + layers[-1][-1]
    guess = np.exp(np.minimum(error[:, 0], 0.5))
    # An error is measured in standard deviations of one game's result, as the intervals are.
    error[:, 0] = (guess - fail) * guess / (fail * (1 - fail) + 0.01)
    error[:, 1] = (error[:, 1] - share) * _POOLS_WEIGHT
    gradients = []
    for layer, below in zip(reversed(layers), reversed(units), strict=True):
        gradients.append(np.vstack([below.T @ error, error.sum(axis=0)]))
        error = error @ layer[:-1].T * (1 if below is sums else 1 - below * below)
    return [error, *reversed(gradients)]


def fit_run_values(
    positions: RunPositions, labels: Floats, steps: int, rng: np.random.Generator
) -> RunValues:
    """A model fitted to `positions`, which have the same Pools left, in so many `steps`.

    `labels` is 2 × positions: the chance of failing, then the expected Pools.
    """
    indices = run_indices(positions)
    features = np.array([_features(int(code)) for code in RUNS[1:]], np.float32)
    features = np.vstack([np.zeros_like(features[0]), features])
    centre = add_vectors(features, indices[:: 1 + len(indices) // 10_000]).mean(axis=0)
    fail, share = (labels / [[1], [positions["pools_left"][0]]]).astype(np.float32)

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
            along_sums, *gradients = _gradients(layers, sums, fail[batch], share[batch])
            # A sparse matrix of runs × positions adds up the gradient for each run.
            starts = MOST_RUNS * np.arange(_BATCH + 1)
            present = (runs > 0).astype(np.float32).ravel(), runs.ravel(), starts
            along_own = sparse.csc_array(present, (len(RUNS), _BATCH)) @ along_sums
            rate = _RATE * min(step / _WARM_UP_STEPS, 1) * (1 - step / (steps + 1))
            for descent, gradient in zip(
                descents, [along_own, inputs.T @ along_sums, *gradients], strict=True
            ):
                descent.step(step, gradient, rate * (_OWN_RATE if descent.weights is own else 1))
            own *= 1 - _OWN_DECAY * rate
            advance(1)
    # The inputs were centred for the fit. Move that into the first layer's biases.
    first[-1] -= centre @ shared @ first[:-1]
    # Rounded here to what a file holds, so that a saved fit is the same fit.
    vectors = (features @ shared + own).astype(np.float16).astype(np.float32)
    return RunValues(vectors, Network(first, second, last))
