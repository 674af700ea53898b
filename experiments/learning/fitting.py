"""Fitting one network to its labels, with scikit-learn."""

import warnings
from itertools import pairwise

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from stackpool.solver.batch import Flags, Floats, Values
from stackpool.strategies.learned.network import OUTPUTS, Network
from stackpool.strategies.learned.policy import costs_of
from stackpool.strategies.learned.vectors import Singles

HIDDEN = (32, 16)
_RIDGE = 0.02  # keeps whitening from magnifying a feature that hardly varies
_PENALTY = 0.5
_RAREST = 1e-7  # failure worth telling from none
_WORTH_RETRYING = 200  # examples; with fewer, the penalty may rightly flatten a network
_HEAVIEST = 3000  # no row weighs more, or it would crowd out the rest


def blank_network(used: Flags, rng: np.random.Generator) -> Network:
    """Small random weights, and none on the features that are not `used`."""
    shapes = [(below + 1, above) for below, above in pairwise((len(used), *HIDDEN, 1))]
    network = Network(*(rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes))
    network.first[:-1][~used] = 0
    return network._replace(last=np.tile(network.last, OUTPUTS))


def _stuck(network: Network) -> bool:
    """Labels that hardly vary leave weights vanishing or huge, and no later fit recovers."""
    return not 0.01 < np.abs(network.second[:-1]).max() < 10


def fit(
    start: Network,
    features: Singles,
    used: Flags,
    values: Floats,
    steps: int,
    rng: np.random.Generator,
) -> Network:
    """A network for the logarithm of the mean cost, `steps` of L-BFGS on from `start`.

    `values` has two rows, the failure and the Pools of each example.
    """
    costs = costs_of(Values(*values))
    network = _descend(start, features, used, costs, steps)
    if len(costs) >= _WORTH_RETRYING and (_stuck(start) or _stuck(network)):
        network = _descend(blank_network(used, rng), features, used, costs, steps)
    return _with_parts(network, features, values)


def _with_parts(network: Network, features: Singles, values: Floats) -> Network:
    """Add outputs for the failure and the Pools, by least squares on the cost's own units."""
    units = features.astype(np.float64)
    for matrix in network[:-1]:
        units = np.tanh(units @ matrix[:-1] + matrix[-1])
    parts = Ridge(_RIDGE).fit(units, np.log(np.maximum(values.T, _RAREST)))
    last = np.hstack([network.last, np.vstack([parts.coef_.T, parts.intercept_])])
    return network._replace(last=last.astype(np.float32))


def _descend(start: Network, features: Singles, used: Flags, costs: Floats, steps: int) -> Network:
    rows, same, copies = np.unique(
        features[:, used], axis=0, return_inverse=True, return_counts=True
    )
    labels = np.log(np.bincount(same, costs) / copies)
    # A row that comes often counts for more than its copies: it matters more, and has less noise.
    weights = 1 / (copies**-1.25 + 1 / _HEAVIEST)
    # The features overlap heavily, and L-BFGS needs far fewer steps once they are whitened.
    centre = np.average(rows, axis=0, weights=weights)
    spread, axes = np.linalg.eigh(np.cov(rows.T, aweights=weights, bias=True))
    whiten = axes / np.sqrt(spread + _RIDGE)
    inputs = (rows - centre) @ whiten
    shift, scale = labels.mean(), labels.std() + 1e-3

    model = MLPRegressor(
        hidden_layer_sizes=HIDDEN,
        activation="tanh",
        solver="lbfgs",
        alpha=_PENALTY,
        max_iter=1,
        tol=0,
        warm_start=True,
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(inputs[:1], labels[:1])  # only so that it has weights to replace
        first, second, last = (matrix.astype(np.float64) for matrix in start)
        last = last[:, :1]
        seen = first[:-1][used]
        model.coefs_ = [np.linalg.solve(whiten, seen), second[:-1], last[:-1] / scale]
        model.intercepts_ = [first[-1] + centre @ seen, second[-1], (last[-1] - shift) / scale]
        model.set_params(max_iter=1 + steps // 3).fit(inputs, (labels - shift) / scale, weights)
        # The mean of noisy logarithms is too low. Made linear about the fit so far, it is not.
        guess = model.predict(inputs) * scale + shift
        labels = guess + np.expm1(np.minimum(labels - guess, 2))
        model.set_params(max_iter=steps - steps // 3).fit(inputs, (labels - shift) / scale, weights)

    coefs, biases = model.coefs_, model.intercepts_
    first[:-1][used] = whiten @ coefs[0]
    first[-1] = biases[0] - centre @ whiten @ coefs[0]
    second = np.vstack([coefs[1], biases[1]])
    last = np.vstack([coefs[2] * scale, biases[2] * scale + shift])
    return Network(*(matrix.astype(np.float32) for matrix in (first, second, last)))
