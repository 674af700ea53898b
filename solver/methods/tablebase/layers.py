"""How a tablebase numbers its positions and keeps their values.

A suit's *state* is its runs, with the held cards marked (see runs/positions.py). States are
numbered so that those which hold fewer cards come first. The order of the suits does not matter, so
a position is its four states in rising order. The first three are its *trio*. The last, which holds
the most cards, is its *fourth*.

A *layer* is every position after the same number of Pools. It is a sparse matrix in compressed
sparse row form, with a row for each trio, a column for each fourth, and a fail in each entry.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Ints
from stackpool.solver.methods.runs.positions import MASK_BITS

Shorts = NDArray[np.uint16]
Counts = NDArray[np.int8]

# A chance of failing is kept in 16 bits, as a whole number from 0 up to this, which is certainty.
FAIL_SCALE = 65535
WON_STATE = 65535  # This stands in place of a state, for a suit that holds a straight flush.
MOST_HELD = 6  # The cards of a Stack, and the card just taken.
# The fourth state holds the most cards, so at least two of a Stack's five. That leaves the trio at
# most three, as in 1, 1, 1 and 2. The card just taken can make it four.
MOST_IN_TRIO = 4

# A suit's *ternary code* has a digit for each card: 0 if discarded, 1 if unseen and 2 if held.
# This table reads a mask's bits as such digits, so the code is TERNARY[in_play] + TERNARY[held].
_PLACES = np.arange(MASK_BITS)
TERNARY: Ints = (np.arange(1 << MASK_BITS)[:, None] >> _PLACES & 1) @ 3**_PLACES
TERNARY_CODES = 3**MASK_BITS


class Trios(NamedTuple):
    """Every trio that a position can have, before or just after a take, in rising order."""

    states: Shorts  # Trios × 3.
    offsets: Ints  # The trio of states a ≤ b ≤ c has the number `offsets[a, b] + c`.


class Layer(NamedTuple):
    """The positions after some number of Pools, in order of trio and then of fourth."""

    starts: Ints  # By trio, and one more: its first position.
    fourths: Shorts  # By position.
    fails: Shorts  # By position, in parts of FAIL_SCALE.


def list_trios(held: Counts) -> Trios:
    """Number the trios. `held` gives the number of cards that each state holds."""
    # `up_to[n]` states hold n cards or fewer. Five cards in four suits, in rising order, give
    # the first three at most 1, 1 and 2 (the last in 0, 1, 2, 2). A take raises that to 1, 2 and 3.
    up_to = np.searchsorted(held, np.arange(4), side="right")
    first, second = np.ogrid[: up_to[1], : up_to[2]]
    most_in_third = np.minimum(MOST_IN_TRIO - held[first] - held[second], 3)
    # By first and second state: how many states can be the third. They count up from the second.
    thirds = np.maximum(up_to[most_in_third] - second, 0) * (first <= second)
    offsets = thirds.cumsum().reshape(thirds.shape) - thirds - second
    first_two = np.repeat(np.arange(thirds.size), thirds.ravel())  # By trio: a place in `thirds`.
    third = np.arange(len(first_two)) - offsets.ravel()[first_two]
    states = np.stack((*np.divmod(first_two, up_to[2]), third), axis=1)
    return Trios(states.astype(np.uint16), offsets)
