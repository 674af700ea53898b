"""The method that estimates the straight flush in the standard deck's first four Pools.

Those positions are too early for a quick exact search, and the tablebase is too large to ship. So
the package ships a small model for each of the four Pools (run_values.py), fitted to the
tablebase's values by experiments/straight_flush/fitting.py. Its chances are estimates, with an
interval that allows for the error of the fit.
"""

from functools import cache
from pathlib import Path

import numpy as np

from stackpool.solver.batch import Batch, Flags, Floats, Values
from stackpool.solver.cards import JOKER
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import STANDARD
from stackpool.solver.methods import EVEN_TWISTS, Allowance, Effort, Method
from stackpool.solver.methods.runs.values import move_positions
from stackpool.solver.rules import MOVES, POOL_SIZE
from stackpool.solver.targets import Target
from stackpool.strategies.run_values import RunValues, load_run_values

WEIGHTS = Path(__file__).with_name("data") / "straight_flush.npz"
# The interval around a fitted chance p is ± (SPREAD × √(p(1 − p)) + FLOOR). Both were set by hand,
# and results/straight-flush measures how often those intervals hold the tablebase's value.
SPREAD = 0.003  # In standard deviations of one game's result.
FLOOR = 0.0001  # As a chance.


@cache
def fits() -> dict[int, RunValues]:
    """The shipped fits, by the number of Pools left."""
    return {STANDARD.pools - pool: fit for pool, fit in enumerate(load_run_values(WEIGHTS), 1)}


def half_widths(fails: Floats) -> Floats:
    """Half the width of the interval around each of `fails`, in an array of the same shape.

    It is 0 for a fail of exactly 0 or 1. Those are given only to a Stack that has won or has no run
    left, and are exact.
    """
    return np.asarray((SPREAD * np.sqrt(fails * (1 - fails)) + FLOOR) * (fails % 1 > 0))


class Fitted(Method):
    basis: Basis = "estimated"
    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        """For each row: whether the standard deck could lead to it, whatever deck it is from."""
        if (
            batch.target == Target.STRAIGHT_FLUSH
            and batch.deck.ace_low
            and batch.pools_left in fits()
            and batch.unseen_count == POOL_SIZE * batch.pools_left + STANDARD.size % POOL_SIZE
        ):
            in_play = batch.in_play()
            return np.asarray((in_play.max(axis=1) == 1) & (in_play[:, JOKER] == 0))
        return np.zeros(len(batch), np.bool_)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        return Values(*fits()[batch.pools_left](move_positions(batch)).reshape(2, -1, MOVES))

    def chances(self, batch: Batch, effort: Effort) -> list[Chance]:
        fails, pools = (each[0] for each in self.values(batch))
        return [
            Chance(1 - fail, max(0, 1 - fail - half), min(1, 1 - fail + half), "estimated", dealt)
            if half
            else Chance.exact(fail, dealt)
            for fail, half, dealt in np.transpose([fails, half_widths(fails), pools]).tolist()
        ]
