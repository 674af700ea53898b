"""The loop that drives a compiled search: a depth-first search with an explicit stack.

numba cannot cache a recursive function, so a search keeps a list of *pending* positions instead. To
*visit* the last of them is to try to value it. That succeeds if every position that can follow it
is in the memo. Otherwise the unsolved ones are listed after it, and it is visited again when they
are done.

Each method has its own kernel that makes visits. One call of it is a *burst*, which stops after a
bounded amount of work. Between bursts Python regains control, so that the memo can grow, progress
can show and Ctrl-C can work.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stackpool.solver import progress
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.compiled.memo import Slots, empty_slots, find

# These three were chosen by judgement.
BURST = 2048  # The most positions that one burst solves, for which the memo must have room.
FAN = 1024  # The most unsolved positions that one visit lists.
_MOST_FULL = 0.6  # The share of the memo's slots that may be filled before it is doubled.

inner(find)

# A burst takes the memo, the pending list and its length. It returns the list's new length, and the
# number of positions that it solved.
Burst = Callable[[Slots, NDArray[Any], int], tuple[int, int]]


@inner
def store(slots: Slots, key: int, fail: float, pools: float) -> None:
    """Put a position's value in the memo, which must have an empty slot."""
    slot = slots[find(slots, key)]
    slot["key"], slot["fail"], slot["pools"] = key, fail, pools


@in_place_kernel
def _copy_into(slots: Slots, larger: Slots) -> None:
    for slot in slots:
        if slot["key"]:
            store(larger, slot["key"], slot["fail"], slot["pools"])


@dataclass
class Search:
    """A memo, with the number of positions in it, and the loop that fills it."""

    slots: Slots = field(default_factory=empty_slots)
    size: int = 0

    def solve(
        self,
        roots: NDArray[Any],
        depth: int,
        burst: Burst,
        label: str,
        expected: float | None = None,
    ) -> None:
        """Put the values of `roots` in the memo. `roots` has a position in each row or record.

        At most `depth` Pools follow any root. `label` names the work on a progress bar, and
        `expected` is the number of positions that it should take, if that is known.
        """
        pending = np.empty((len(roots) + FAN * (depth + 1), *roots.shape[1:]), roots.dtype)
        count = len(roots)
        pending[:count] = roots
        with progress.working(label, expected) as advance:
            while count:
                if self.size + BURST > _MOST_FULL * len(self.slots):
                    larger = empty_slots(2 * len(self.slots))
                    _copy_into(self.slots, larger)
                    self.slots = larger
                count, solved = burst(self.slots, pending, count)
                self.size += solved
                advance(max(solved, 1))
