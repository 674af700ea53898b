"""Straight flush values for the standard deck's first four Pools, as fitted to its tablebase."""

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
SPREAD, FLOOR = 0.003, 0.0001


@cache
def fits() -> dict[int, RunValues]:
    """By Pools left."""
    return {STANDARD.pools - pool: fit for pool, fit in enumerate(load_run_values(WEIGHTS), 1)}


def half_widths(fails: Floats) -> Floats:
    """Of the intervals. A Stack that has won, or has no run left, needs none."""
    return np.asarray((SPREAD * np.sqrt(fails * (1 - fails)) + FLOOR) * (fails % 1 > 0))


class Fitted(Method):
    basis: Basis = "estimated"
    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        """The positions that the standard deck can lead to, whatever deck they came from."""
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
