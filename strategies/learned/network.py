"""A small neural network, run by our own kernel so that every machine gets the same bits.

A library's matrix product adds its terms in an order that depends on the processor, and the last
digits that this changes can turn a close call into another swap.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.compiled.kernel import in_place_kernel
from stackpool.strategies.learned.vectors import WIDTH, Singles, add_times, load, store, tanh

OUTPUTS = 3  # These are the logarithms of a Stack's cost, its chance of failing and its Pools.


class Network(NamedTuple):
    """Two hidden layers of tanh units, then the outputs.

    Each matrix has a column for each unit, a row for each input, and a last row of biases.
    """

    first: Singles
    second: Singles
    last: Singles

    def __call__(self, features: Singles) -> Singles:
        """From rows × features to outputs × rows. Features beyond its inputs are ignored."""
        values = np.ascontiguousarray(features)
        for number, layer in enumerate(self, 1):
            # Idle units are added to make a whole number of vectors.
            units = layer.shape[1] + -layer.shape[1] % WIDTH
            weights = np.zeros((len(layer), units), np.float32)
            weights[:, : layer.shape[1]] = layer
            below, values = values, np.empty((len(features), units), np.float32)
            _layer(weights, below, values, number < len(self), np.empty(len(layer), np.uint16))
        return values[:, : self.last.shape[1]].T.copy()


@in_place_kernel
def _layer(
    weights: Singles, below: Singles, above: Singles, hidden: bool, used: NDArray[np.uint16]
) -> None:
    """Fill `above`, which is rows × units, from `below`, which is rows × inputs.

    It takes four rows at a time, since each sum must wait for its own last step but not for the
    others'. Over half of a Stack's features are zero, and neighbouring rows agree on which. So it
    first lists in `used` the inputs that matter to any of the four.
    """
    inputs, units, last = len(weights) - 1, weights.shape[1], len(below) - 1
    for a in range(0, len(below), 4):
        b, c, d, count = min(a + 1, last), min(a + 2, last), min(a + 3, last), 0
        in_a, in_b, in_c, in_d = below[a], below[b], below[c], below[d]
        for source in range(inputs):
            used[count] = source
            count += (
                abs(in_a[source]) + abs(in_b[source]) + abs(in_c[source]) + abs(in_d[source]) > 0
            )
        for unit in range(0, units, WIDTH):
            sum_a = sum_b = sum_c = sum_d = load(weights, inputs * units + unit)
            for index in range(count):
                source = used[index]
                weight = load(weights, source * units + unit)
                sum_a = add_times(sum_a, weight, in_a[source])
                sum_b = add_times(sum_b, weight, in_b[source])
                sum_c = add_times(sum_c, weight, in_c[source])
                sum_d = add_times(sum_d, weight, in_d[source])
            if hidden:
                sum_a, sum_b, sum_c, sum_d = tanh(sum_a), tanh(sum_b), tanh(sum_c), tanh(sum_d)
            store(above, a * units + unit, sum_a)
            store(above, b * units + unit, sum_b)
            store(above, c * units + unit, sum_c)
            store(above, d * units + unit, sum_d)
