"""What estimates for hints and for odds share: their budgets, their deals and their intervals."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import Ints
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.estimates.players import forecaster_for
from stackpool.strategies.estimates.regret import UNCHECKED, RegretRate, measure_regret
from stackpool.strategies.estimates.rollouts import Rollouts
from stackpool.strategies.variants import changes_play

# The standard errors either side of a sample's mean. A normal 95% interval takes 1.96, but rollouts
# are skewed and often few. It was tuned by trial against solved positions.
STANDARD_ERRORS = 2.2
# An estimate is never shown as certain. It keeps at least this far from a chance of 0 or 1,
LEAST_CHANCE = 1e-9
# and its interval is at least this wide.
_LEAST_WIDTH = 1e-6
# Taking the regret off a small chance of failing could leave nothing. It leaves at least half of
# that chance, or half of this if that is less.
_SMALL_FAILURE = 1e-4


class Budget(NamedTuple):
    work: int  # The most for rollouts. Checking their decisions takes up to a third as much again.
    error: float  # Rollouts stop early once the standard error of the best chance is under this.
    pools: int  # The Pools looked at ahead of each move that is checked for regret.


@contextmanager
def seeded_rollouts(
    deck: Deck, target: Target, pools_left: int, unseen: Ints, work: int, seed: int = 0
) -> Iterator[Rollouts]:
    """Rollouts whose deals depend on the question alone, with their progress shown."""
    question = zlib.crc32(bytes([target, pools_left, *unseen.tolist()]))
    with progress.working(f"Playing out {target.phrase}", work) as advance:
        rng = np.random.default_rng([question, seed])
        yield Rollouts(forecaster_for(deck, target), rng, advance)


def regret_rate(rollouts: Rollouts, deck: Deck, budget: Budget, importance: float) -> RegretRate:
    """The rate of regret in the rollouts so far. It is measured only if it could matter."""
    if changes_play(deck):
        return RegretRate(low=0.0, high=0.0, error=0.0)  # players.py says why.
    if importance < budget.error:
        return UNCHECKED
    work = np.clip(rollouts.work, budget.work / 4, budget.work) / 3
    return measure_regret(rollouts, work, budget.pools)


def estimated_chance(
    player_fail: float, regret: float, least_fail: float, most_fail: float, pools: float
) -> Chance:
    """The best play's chance, from the learned player's chance of failing and its likely regret.

    `least_fail` and `most_fail` are the ends of the interval for the best play.
    """
    floor = min(max(player_fail, LEAST_CHANCE), _SMALL_FAILURE) / 2
    fail = min(max(player_fail - regret, floor), 1 - LEAST_CHANCE)
    low, high = 1 - max(most_fail, fail + _LEAST_WIDTH), 1 - min(least_fail, fail)
    return Chance(1 - fail, max(0.0, low), min(1.0, high), "estimated", pools)
