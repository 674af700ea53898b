"""Fitting one network to its labels, with scikit-learn.

An *example* is a Stack's row of features. Its *label* is the cost still to come, as a sample of
Pools measured it. The network is fitted to the logarithm of that cost by weighted least squares.
The outputs for the chance of failing and for the Pools are added afterwards, since fitting them
together with the cost made the play worse.

The tuned numbers here are judgements, and the shipped networks were trained with them.
"""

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

HIDDEN = (32, 16)  # The units in each hidden layer.
_FIRST_SPREAD = 0.1  # The standard deviation of a new network's weights.
_PENALTY = 0.5  # The strength of the L2 penalty on the weights, which is scikit-learn's `alpha`.
# This is added to each variance in whitening, so that a feature which hardly varies is not
# magnified. It is also the penalty of the ridge regression for the two extra outputs.
_RIDGE = 0.02
_RAREST = 1e-7  # The least chance of failing, or number of Pools, that is worth telling from none.
_COPIES_POWER = 1.25  # A row of features weighs about its number of copies to this power.
_HEAVIEST = 3000  # No row weighs more than this, or it would crowd out the rest.
_LEAST_SCALE = 1e-3  # This is added to the labels' standard deviation, which may be 0.
_MOST_SURPRISE = 2  # The most that a label may count as lying above the fit, as a logarithm.

# A network is stuck unless the largest weight of its second layer lies between these.
_VANISHED = 0.01
_BLOWN_UP = 10
# The examples that justify starting again. With fewer, the penalty may rightly flatten a network.
_WORTH_RETRYING = 200


def blank_network(used: Flags, rng: np.random.Generator) -> Network:
    """Return a network of small random weights, with none on the features that are not `used`."""
    shapes = [(below + 1, above) for below, above in pairwise((len(used), *HIDDEN, 1))]
    network = Network(*(rng.normal(0, _FIRST_SPREAD, shape).astype(np.float32) for shape in shapes))
    network.first[:-1][~used] = 0
    return network._replace(last=np.tile(network.last, OUTPUTS))


def _stuck(network: Network) -> bool:
    """Whether the weights have vanished or blown up, from which no later fit recovers.

    Labels that hardly vary can do that.
    """
    return not _VANISHED < np.abs(network.second[:-1]).max() < _BLOWN_UP


def fit(
    start: Network,
    features: Singles,
    used: Flags,
    values: Floats,
    steps: int,
    rng: np.random.Generator,
) -> Network:
    """Return a network for the logarithm of the mean cost, `steps` of L-BFGS on from `start`.

    `features` is examples × features, and `used` flags the features that the network may read.
    `values` is 2 × examples: the chance of failing, and the Pools.
    """
    costs = costs_of(Values(*values))
    network = _descend(start, features, used, costs, steps)
    if len(costs) >= _WORTH_RETRYING and (_stuck(start) or _stuck(network)):
        network = _descend(blank_network(used, rng), features, used, costs, steps)
    return _with_parts(network, features, values)


def _with_parts(network: Network, features: Singles, values: Floats) -> Network:
    """Return the network with outputs added for the chance of failing and for the Pools.

    They are fitted by ridge regression on the last hidden layer, which is left as it is.
    """
    units = features.astype(np.float64)
    for matrix in network[:-1]:
        units = np.tanh(units @ matrix[:-1] + matrix[-1])
    parts = Ridge(_RIDGE).fit(units, np.log(np.maximum(values.T, _RAREST)))
    last = np.hstack([network.last, np.vstack([parts.coef_.T, parts.intercept_])])
    return network._replace(last=last.astype(np.float32))


def _descend(start: Network, features: Singles, used: Flags, costs: Floats, steps: int) -> Network:
    """Return a network with the cost as its only output, fitted onward from `start`.

    Examples with the same features are merged into one row. scikit-learn sees whitened features and
    standardised labels, so the weights are converted on the way in, and back on the way out.
    """
    rows, same, copies = np.unique(
        features[:, used], axis=0, return_inverse=True, return_counts=True
    )
    labels = np.log(np.bincount(same, costs) / copies)
    # A row that comes often counts for more than its copies: it matters more, and has less noise.
    weights = 1 / (copies**-_COPIES_POWER + 1 / _HEAVIEST)
    # The features overlap heavily, and L-BFGS needs far fewer steps once they are whitened.
    centre = np.average(rows, axis=0, weights=weights)
    spread, axes = np.linalg.eigh(np.cov(rows.T, aweights=weights, bias=True))
    whiten = axes / np.sqrt(spread + _RIDGE)
    inputs = (rows - centre) @ whiten
    shift, scale = labels.mean(), labels.std() + _LEAST_SCALE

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
        model.fit(inputs[:1], labels[:1])  # This only gives it weights to replace.
        first, second, last = (matrix.astype(np.float64) for matrix in start)
        last = last[:, :1]
        seen = first[:-1][used]
        model.coefs_ = [np.linalg.solve(whiten, seen), second[:-1], last[:-1] / scale]
        model.intercepts_ = [first[-1] + centre @ seen, second[-1], (last[-1] - shift) / scale]
        model.set_params(max_iter=1 + steps // 3).fit(inputs, (labels - shift) / scale, weights)
        # The mean of noisy logarithms lies below the logarithm of the mean (Jensen's inequality).
        # So after a third of the steps, the logarithm is replaced by its tangent at the fit so far,
        # which has no such bias.
        guess = model.predict(inputs) * scale + shift
        labels = guess + np.expm1(np.minimum(labels - guess, _MOST_SURPRISE))
        model.set_params(max_iter=steps - steps // 3).fit(inputs, (labels - shift) / scale, weights)

    coefs, biases = model.coefs_, model.intercepts_
    first[:-1][used] = whiten @ coefs[0]
    first[-1] = biases[0] - centre @ whiten @ coefs[0]
    second = np.vstack([coefs[1], biases[1]])
    last = np.vstack([coefs[2] * scale, biases[2] * scale + shift])
    return Network(*(matrix.astype(np.float32) for matrix in (first, second, last)))
