"""Estimating the chance from a fresh shuffle, for `odds`.

Rollouts are played from random opening Stacks until the chance and the Pools are known well enough,
or the work runs out. The regret of their decisions is then measured, and added.
"""

import math

import numpy as np

from stackpool.solver.batch import Batch, Floats, count_unseen
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.estimates.players import room_above
from stackpool.strategies.estimates.racing import EXPECTED_SPREAD, error_scales, standard_error
from stackpool.strategies.estimates.regret import RegretRate
from stackpool.strategies.estimates.rollouts import Rollouts
from stackpool.strategies.estimates.sampling import (
    STANDARD_ERRORS,
    Budget,
    estimated_chance,
    regret_rate,
    seeded_rollouts,
)
from stackpool.strategies.simulator import deals
from stackpool.strategies.variants import changes_play

# The work is chosen for the wait: about 2 s of one core. From 96 Pools to a check up to 256, the
# regret found was much the same, and its error was least with few Pools and many decisions.
BUDGET = Budget(work=3_300_000, error=0.0003, pools=128)
# Where the regret is smaller than the rollouts' standard error, that error makes nearly all of the
# interval. The rollouts then go on, to this many times the work.
_LOW_REGRET_FACTOR = 1.8
# The goal for the standard error of the Pools is this many times that for the chance. That makes
# it about 0.01 Pools, which is the last digit shown.
_POOLS_ERROR_FACTOR = 30
# The rollouts in one round. They are enough to fill the cores, and few enough to stop on time.
_ROUND = 200
_SMALLEST_ROUND = 20
_LARGEST_ROUND = 2_000
# Much of a game's luck is in its opening Stack, and forecasting one is far cheaper than playing it.
# So this many are forecast for each that is played. Both were tuned by trial, for the least noise
# in a given time: in the chance for targets 6 to 8, and in the Pools for the others.
_OPENINGS_FOR_CHANCE = 8
_OPENINGS_FOR_POOLS = 32
# Over a whole game, looking one Pool ahead finds only part of the regret. Against tablebases for
# the straight flush, the real regret was 2.4 times that found on the standard deck and 2.1 times
# on ace to nine. The estimate multiplies what is found by the first factor below, and the top of
# its interval by the second.
_WHOLE_GAME_FACTOR = 2
_WHOLE_GAME_MOST = 2.7
# About how far the top of an interval lies above the learned player's chance, as a share of the
# standard deviation of one game's result. The designer uses it to foresee these intervals.
# House rules that change the play add `room_above` to it.
USUAL_TOP_SHARE = 0.015


def estimate_opening(deck: Deck, target: Target, effort: float = 1, seed: int = 0) -> Chance:
    """The best play's chance from a fresh shuffle. `effort` multiplies the usual work."""
    budget = Budget(int(BUDGET.work * effort), BUDGET.error / effort**0.5, BUDGET.pools)
    count = int(np.clip(_ROUND * effort, _SMALLEST_ROUND, _LARGEST_ROUND))
    goals, found = budget.error * np.array([1, _POOLS_ERROR_FACTOR]), np.empty((3, 0))
    question = deck, target, deck.pools, np.array(deck.counts)
    with seeded_rollouts(*question, budget.work, seed) as rollouts:

        def play_until(work: float) -> None:
            nonlocal found
            while not found.size or (rollouts.work < work and (_errors(found) > goals).any()):
                found = np.hstack([found, _play_openings(rollouts, deck, target, count)])

        play_until(budget.work)
        played, importance = rollouts.work, found[2].mean()
        rate = regret_rate(rollouts, deck, budget, importance)
        if not changes_play(deck) and importance * rate.low < _errors(found)[0]:
            play_until(rollouts.work - played + _LOW_REGRET_FACTOR * budget.work)
    return _optimal_chance(found, rate, deck)


def _errors(found: Floats) -> Floats:
    """The standard errors of the chance of failing and of the Pools, over the columns so far."""
    return standard_error(found[:2], EXPECTED_SPREAD * error_scales(found[0].mean()))


def _optimal_chance(found: Floats, rate: RegretRate, deck: Deck) -> Chance:
    """The best play's chance. `found` is as from `_play_openings`."""
    sampled, pools, importance = found.mean(axis=1).tolist()
    error = _errors(found)[0].item()
    # The best play gains at least what looking ahead has shown, and may gain a few times as much.
    # The rollouts' error and the regret's are independent, so they add as squares.
    reach, regret_reach = STANDARD_ERRORS * error, 2 * importance * rate.error
    most = min(sampled + reach, sampled - importance * rate.low + math.hypot(reach, regret_reach))
    least = sampled - _WHOLE_GAME_MOST * importance * rate.likely
    least -= math.hypot(reach, _WHOLE_GAME_FACTOR * regret_reach) + room_above(deck, sampled)
    regret = _WHOLE_GAME_FACTOR * importance * rate.likely
    # Noise can take the mean below zero, which is no sign that success is certain.
    fail = max(sampled, error / 2 + regret)
    return estimated_chance(fail, regret, least, max(most, fail - regret), pools)


def _play_openings(rollouts: Rollouts, deck: Deck, target: Target, count: int) -> Floats:
    """3 × `count`: as `Rollouts.play`, from fresh shuffles.

    Each column is the mean forecast of several opening Stacks, corrected by a rollout of the first.
    """
    openings = _OPENINGS_FOR_POOLS if is_easy(target) else _OPENINGS_FOR_CHANCE
    stacks = deals(deck, count * openings, rollouts.rng)[:, :STACK_SIZE].copy()
    opened = Batch.opening(deck, target, stacks, count_unseen(deck, stacks))
    forecasts = np.array(rollouts.forecast(opened, every=True))[:, :, 0].reshape(2, count, -1)
    found, firsts = np.vstack([forecasts.mean(axis=2), np.zeros(count)]), forecasts[:, :, 0]
    if len(in_doubt := np.flatnonzero((firsts[0] > 0) & (firsts[0] < 1))):
        played = opened.rows(in_doubt * openings)
        found[:, in_doubt] += rollouts.play(played, rollouts.seeds(len(in_doubt)))
        found[:2, in_doubt] -= firsts[:, in_doubt]
    return found
