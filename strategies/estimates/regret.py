"""Measuring what the learned player's swaps give up, on the deck at hand.

A sample of the rollouts' decisions is checked by looking one Pool ahead of the swap made and of two
rivals. What the best rival gains is that decision's regret, as far as one Pool ahead can show it.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.strategies.estimates.decisions import COMPARED
from stackpool.strategies.estimates.rollouts import Rollouts

# Most regret lies in a few decisions, and a sample that missed them all would show a small spread
# too. So the standard error allows for one more gain of this size, for each unit of importance. It
# is about the largest that a thousand checks of the straight flush turned up.
_RARE_GAIN = 0.15
_FEWEST_CHECKS = 8  # Fewer decisions than this give no usable standard error.


class RegretRate(NamedTuple):
    """The regret that looking one Pool ahead finds, for each unit of the decisions' importance."""

    low: float  # An estimate that errs low,
    high: float  # and one that errs high.
    error: float  # The standard error of either.

    @property
    def likely(self) -> float:
        return max(0.0, (self.low + self.high) / 2)


# Where next to nothing is at risk, no decision is checked. This wide doubt is allowed instead.
UNCHECKED = RegretRate(low=0.0, high=0.0, error=0.25)


def measure_regret(rollouts: Rollouts, work: float, pools: int) -> RegretRate:
    """Check as many decisions as `work` allows, with `pools` Pools ahead of each move."""
    count = max(_FEWEST_CHECKS, round(work / (rollouts.work_of_a_forecast * COMPARED * pools)))
    # The decisions are laid end to end, each as long as it is important, and picked at even steps.
    ends = np.cumsum(np.concatenate([[0], *(d.importance * d.weights for d in rollouts.decisions)]))
    picks = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count) - 1
    rates = []
    for batch, rivals, importance, _ in rollouts.decisions:
        if len(rows := picks[(picks >= 0) & (picks < len(batch))]):
            rates.append(_gains(rollouts, batch.rows(rows), rivals[rows], pools) / importance[rows])
        picks -= len(batch)
    too_high, too_low = np.hstack(rates)
    error = np.hypot(too_high.std() / np.sqrt(count), _RARE_GAIN / count)
    return RegretRate(float(too_low.mean()), float(too_high.mean()), float(error))


def _gains(rollouts: Rollouts, batch: Batch, rivals: Ints, pools: int) -> Floats:
    """2 × rows: two estimates of what the best rival gains on the swap that was made.

    The first is too high, since the best rival is often just the luckiest. The second picks the
    rival on half of the Pools and judges it on the other half, and so is too low.
    """
    waiting = batch.rows(np.arange(len(batch)).repeat(COMPARED)).after(rivals.ravel())
    fails = []
    for seeds in rollouts.seeds(2 * len(batch)).reshape(2, -1).repeat(COMPARED, axis=1):
        fails.append(rollouts.look_ahead(waiting, seeds, pools // 2)[0].reshape(-1, COMPARED))
    gains = np.array(fails)[:, :, :1] - fails  # This is halves × rows × rivals.
    crossed = np.take_along_axis(gains, gains[::-1].argmax(axis=2)[:, :, None], axis=2)
    return np.array([gains.mean(axis=0).max(axis=1), crossed.mean(axis=0)[:, 0]])
