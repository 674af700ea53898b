"""Small steps on a Stack that many kernels share.

In compiled code a Stack is a tuple of five 64-bit numbers, which needs no allocation. Arrays hold
cards in 8 bits, and adding 0 to one is how numba is made to widen it.
"""

import math

import numpy as np

from stackpool.solver.batch import TIE, CardArray, Floats, Ints
from stackpool.solver.compiled.kernel import inner
from stackpool.solver.rules import LARGEST_POOL
from stackpool.solver.shorthand import MAX_CARDS

Stack = tuple[int, int, int, int, int]

# CHOOSE[n, k] is the number of ways to choose k of n cards, for k up to the largest Pool. Compiled
# code checks neither bound, so `Rules` and `Deck` refuse anything larger.
CHOOSE = np.array(
    [[math.comb(n, k) for k in range(LARGEST_POOL + 1)] for n in range(MAX_CARDS + 1)], np.float64
)


@inner
def five(cards: CardArray | Ints) -> Stack:
    """The first five cards as a tuple, which compiled code keeps in registers."""
    return cards[0] + 0, cards[1] + 0, cards[2] + 0, cards[3] + 0, cards[4] + 0


@inner
def swapped(stack: Stack, place: int, card: int) -> Stack:
    """The Stack with `card` in place of the one at `place`."""
    card += 0
    return (
        card if place == 0 else stack[0],
        card if place == 1 else stack[1],
        card if place == 2 else stack[2],
        card if place == 3 else stack[3],
        card if place == 4 else stack[4],
    )


@inner
def best_of(fail: Floats, pools: Floats, count: int) -> tuple[float, float]:
    """The value of the best of the first `count` options: its fail, and its expected Pools.

    The best has the least chance of failing. Among those within TIE of that, the fewest Pools
    count.
    """
    least, fewest = 2.0, np.inf
    for option in range(count):
        least = fail[option] if fail[option] < least else least
    for option in range(count):
        tied = (fail[option] <= least + TIE) & (pools[option] < fewest)
        fewest = pools[option] if tied else fewest
    return least, fewest
