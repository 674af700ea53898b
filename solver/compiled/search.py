"""The loop that drives a compiled search, between bursts of which Python regains control.

A search keeps a list of pending positions. It values the last one if every position that can
follow it is known, and otherwise lists the unknown ones after it. numba cannot cache recursion,
and bursts also let the memo grow, progress show and Ctrl-C work.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import Ints
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.compiled.memo import Slots, empty_slots, find

BURST = 2048  # the most positions that one burst visits
FAN = 1024  # the most unknown successors that one visit lists

inner(find)

# Takes the memo, the pending list and its length. Returns the new length and the number solved.
Burst = Callable[[Slots, Ints, int], tuple[int, int]]


@inner
def store(slots: Slots, key: int, fail: float, pools: float) -> None:
    slot = slots[find(slots, key)]
    slot["key"], slot["fail"], slot["pools"] = key, fail, pools


@in_place_kernel
def _copy_into(slots: Slots, larger: Slots) -> None:
    for slot in slots:
        if slot["key"]:
            store(larger, slot["key"], slot["fail"], slot["pools"])


@dataclass
class Search:
    slots: Slots = field(default_factory=empty_slots)
    size: int = 0

    def solve(
        self, roots: Ints, depth: int, burst: Burst, label: str, expected: float | None = None
    ) -> None:
        """Value `roots`, one position to a row, from which at most `depth` Pools follow."""
        pending = np.empty((len(roots) + FAN * (depth + 1), roots.shape[1]), np.int64)
        count = len(roots)
        pending[:count] = roots
        with progress.working(label, expected) as advance:
            while count:
                if 5 * (self.size + BURST) > 3 * len(self.slots):
                    larger = empty_slots(2 * len(self.slots))
                    _copy_into(self.slots, larger)
                    self.slots = larger
                count, solved = burst(self.slots, pending, count)
                self.size += solved
                advance(max(solved, 1))
