"""Noting the decisions of a rollout, so that a sample of them can be checked for regret.

Checking a decision is costly, and most are plainly right. So each gets an *importance*, which is a
guess in proportion to the regret that it may hold, and regret.py picks decisions by it (importance
sampling). A poor guess adds noise to the result, but no bias.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import TIE, Batch, Floats, Ints, Values
from stackpool.strategies.learned.policy import costs_of

# The moves compared at a decision: the one made, and as its rivals the runner-up and one at random.
COMPARED = 3
# These two were tuned by trial, for the least noise in the regret. Importance falls by a factor of
# e each time the runner-up falls this far behind, as a share of the `error_scale`.
_CLOSE_CALL = 0.04
# The importance of a decision with no close rival, where that of a dead heat is 1 more.
_LEAST_IMPORTANCE = 0.15


def error_scale(fail: Floats) -> Floats:
    """How the errors of forecasts vary with the chance of failing: they vanish as the result
    becomes certain. The power was tuned by trial. That of a coin's standard deviation is 0.5."""
    return np.asarray((fail * (1 - fail)).clip(0) ** 0.75)


class Decisions(NamedTuple):
    batch: Batch
    rivals: Ints  # Rows × COMPARED: the moves to compare, with the one that was made first.
    importance: Floats  # For each row.
    weights: Floats  # For each row, the weight of its rollout.

    @property
    def made(self) -> Ints:
        """For each row, the move that the player made."""
        return self.rivals[:, 0]


def note_decisions(
    batch: Batch, values: Values, weights: Floats, rng: np.random.Generator
) -> Decisions:
    """The move that the player makes in each row, with its rivals. `values` are its forecasts."""
    rows, costs = np.arange(len(batch)), costs_of(values)
    made = costs.argmin(axis=1)
    margins = costs - costs[rows, made, None]
    margins[(margins == 0) | (values.fail == 1)] = np.inf  # The same move, or a lost cause.
    runner_up = margins.argmin(axis=1)

    # The third move is drawn with a lean toward small margins. Real margins are under 2, so it is
    # the runner-up again only if there is no other.
    draws = np.where(margins < np.inf, rng.random(margins.shape) ** 2 * margins, 3)
    draws[rows, runner_up] = 2

    scale, margin = error_scale(values.fail[rows, made]) + TIE, margins[rows, runner_up]
    importance = scale * (_LEAST_IMPORTANCE + np.exp(-margin / (_CLOSE_CALL * scale)))
    rivals = np.column_stack([made, runner_up, draws.argmin(axis=1)])
    return Decisions(batch, rivals, importance * (margin < np.inf), weights)
