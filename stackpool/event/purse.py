"""What a purse can pay for, when each Task is tried again until it succeeds.

The order of the Tasks does not matter: they are all finished if, and only if, the crystals that
they would take add up to no more than the purse.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Floats

MOST_CRYSTALS = 100_000
_ROUNDING = 1e-13


class Step(NamedTuple):
    cost: int  # of one try
    win: float


Steps = tuple[Step, ...]


@lru_cache(maxsize=512)
def _spending(steps: Steps, most: int) -> Floats:
    """The chance that the steps take just so many crystals, for each number below `most`."""
    from scipy.signal import lfilter

    if not steps:
        return np.eye(1, most).ravel()
    before, (cost, win) = _spending(steps[:-1], most), steps[-1]
    if not cost:
        return before
    # after[n] = win × before[n − cost] + (1 − win) × after[n − cost], with a row for each try.
    tries = np.append(before, np.zeros(-most % cost)).reshape(-1, cost)
    return np.asarray(lfilter([0, win], [1, win - 1], tries, axis=0).ravel()[:most])


def _within(steps: Steps, purse: int, enough: float) -> Floats:
    """The chance of finishing on each purse from 0, until it is `enough` or `purse` is passed."""
    most = 256
    while (chances := _spending(steps, most).cumsum())[-1] < enough and most <= purse:
        most *= 4
    return chances[: purse + 1]


@lru_cache(maxsize=65_536)
def chance_on(steps: Steps, purse: int) -> float:
    if sum(step.cost for step in steps) > purse or not all(step.win for step in steps):
        return 0.0
    if all(step.win == 1 for step in steps):
        return 1.0
    return min(float(_within(steps, purse, 1 - _ROUNDING)[-1]), 1 - 2**-53)


@lru_cache(maxsize=65_536)
def crystals_for(steps: Steps, chance: float) -> int | None:
    """The least purse that gives such a chance, unless it is beyond `MOST_CRYSTALS`."""
    if not all(step.win for step in steps):
        return None
    enough = _within(steps, MOST_CRYSTALS, chance) >= chance - _ROUNDING
    return int(enough.argmax()) if enough[-1] else None
