"""The best sharing of a few Tasks, by dynamic programming over subsets of them.

The characters are taken one at a time. For every subset of the Tasks, a table holds the best score
with which the characters so far can do just that subset. At the end, the best subset is chosen from
those that hold all that their Tasks come after. This is repeated for each order of the rewarded
Tasks.

__init__.py says what a sharing and a workload are, and why only the order of the Tasks that pay a
reward matters. The `Judge` of puzzle.py gives each workload a *score*: the logarithm of its chance,
less a trifle for its crystals. A sharing's *merit* is its number of Tasks, and then its summed
score.
"""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from stackpool.event.sharing.puzzle import Judge, Merit, Owners, Workload


def work_to_solve(judge: Judge) -> int:
    """About what `solve` would take, where 1 is the weighing of one workload."""
    workloads = sum(1 << len(tasks) for tasks in judge.tasks_of.values())
    # Passing over 1,024 subsets takes about as long as weighing one workload.
    passes = 1 + (1 << len(judge.puzzle.after)) // 1024
    return math.factorial(len(judge.rewarded)) * workloads * passes


def _solve_in_order(judge: Judge, order: Sequence[str]) -> tuple[Merit, Owners]:
    """The best sharing for one order of play: its merit and its owners.

    A subset of the Tasks is an integer with a bit for each. `best[subset]` is the highest score
    with which the characters so far can do just that subset.
    """
    bits = {task: 1 << place for place, task in enumerate(order)}
    subsets = np.arange(1 << len(order))
    best = np.where(subsets == 0, 0.0, -np.inf)
    taken = {}  # For each character, their part of the best way to do each subset.
    for who in judge.tasks_of:
        before, taken[who] = best.copy(), np.zeros(len(subsets), np.int32)
        reached = np.flatnonzero(before > -np.inf)
        workloads: list[tuple[Workload, int]] = [((), 0)]
        for task in (task for task in order if who in judge.puzzle.steps[task]):
            for start, start_bits in workloads.copy():
                workload, own = (*start, task), start_bits | bits[task]
                # A workload that cannot be paid for is the start of no workload that can.
                if (score := judge.score(who, workload)) > -math.inf:
                    workloads.append((workload, own))
                    others = reached[reached & own == 0]
                    better = others[before[others] + score > best[others | own]]
                    best[better | own], taken[who][better | own] = before[better] + score, own
    allowed = best > -np.inf
    for task, earlier in judge.puzzle.after.items():
        needed = sum(bits[before] for before in earlier)
        allowed &= (subsets & bits[task] == 0) | (subsets & needed == needed)
    sizes = np.where(allowed, np.bitwise_count(subsets), 0)
    subset = int(np.where(allowed & (sizes == sizes.max()), best, -np.inf).argmax())
    merit, owners = (subset.bit_count(), float(best[subset])), Owners()
    for who in reversed(taken):
        own = int(taken[who][subset])
        owners |= {task: who for task in order if own & bits[task]}
        subset ^= own
    return merit, {task: owners[task] for task in order if task in owners}


def solve(judge: Judge) -> Owners:
    """The owners in the best sharing of all."""
    # The keys of `places` are all the Tasks in their order of play. Equal orders are solved once.
    orders = dict.fromkeys(tuple(judge.places(each)) for each in permutations(judge.rewarded))
    return max((_solve_in_order(judge, order) for order in orders), key=lambda found: found[0])[1]
