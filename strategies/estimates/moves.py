"""Estimating the chance after each move of one position, for a hint.

Moves that leave the same live cards are merged, and those that win or lose for certain are set
aside. If the Stacks that are left are all but sure to win, their forecasts are the answer.
Otherwise they are raced twice: cheaply by looking one Pool ahead, and then by whole rollouts.

The tuned numbers here were set by trial on solved positions like those in results/coverage.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Floats, Ints
from stackpool.solver.chance import Chance, RacedChance
from stackpool.solver.deck import Deck
from stackpool.solver.methods import Effort
from stackpool.solver.methods.hands import alike_moves
from stackpool.solver.reach import within_reach
from stackpool.solver.targets import Target
from stackpool.strategies.estimates.players import forecaster_for, room_above
from stackpool.strategies.estimates.racing import Belief, Race, error_scales, race
from stackpool.strategies.estimates.regret import RegretRate
from stackpool.strategies.estimates.sampling import (
    LEAST_CHANCE,
    STANDARD_ERRORS,
    Budget,
    estimated_chance,
    regret_rate,
    seeded_rollouts,
)
from stackpool.strategies.learned.policy import POOL_COST
from stackpool.strategies.variants import changes_play

# The work is chosen for the wait: about 0.05 s, 0.3 s and 30 s of one core.
BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(work=140_000, error=0.005, pools=24),
    "normal": Budget(work=650_000, error=0.0012, pools=64),
    "deep": Budget(work=60_000_000, error=0.0001, pools=1024),
}
_LOOK_AHEAD_SHARE = 1 / 3  # The most of that work that goes to the first race. It is a judgement.

# The standard deviation of the error in a lag between two forecasts. Each column has two rows:
# for the chance of failing as a share of its error scale, and for the Pools in Pools. Tuned.
_FORECAST_DEVIATION = np.array([[0.035], [0.02]])
# The same for values from one Pool ahead, leaving out the noise of their sample. Tuned.
_LOOK_AHEAD_DEVIATION = np.array([[0.02], [0.01]])

# The most regret that an interval allows for, as a multiple of the high estimate of what looking
# one Pool ahead finds. It was tuned. `odds` needs more, but a hint's sampling error is several
# times its regret, and covers the rest.
_UNFOUND_FACTOR = 1.5
# The standard errors either side of the rollouts' mean in a variant, where rougher forecasts make
# rollouts more skewed. With the usual number, about 3% of solved values fell below their intervals.
_VARIANT_ERRORS = 3

# Chances of failing under this cannot be ranked with the work at hand. If the best is this small,
# the moves rank by the learned player's cost instead, in which Pools count.
_RARE_FAILURE = 1e-3
# Success is all but certain if the best move fails less often than the first of these, and the
# worst less often than the second. Both are judgements of what a player would not notice.
_CERTAIN_BEST = 1e-4
_CERTAIN_WORST = 2e-3
# The rollouts from the worst Stack that must bear that out. A few are enough to catch a forecast
# that is wrong about the whole deck, and more would slow the commonest hint.
_TRIAL_ROLLOUTS = 3
# So rare a failure may be this many times its forecast. Tuned.
_RARE_FACTOR = 5


class _Measured(NamedTuple):
    """What is known of the learned player from one Stack."""

    fail: float  # Its chance of failing, from all the evidence.
    pools: float
    prior: float  # Its chance of failing by the first race, before any whole rollout.
    sampled: float  # Its chance of failing by the rollouts alone.
    error: float  # The standard error of `sampled`.
    importance: float  # The mean summed importance of a rollout's decisions.


def estimate_moves(batch: Batch, effort: Effort) -> list[Chance]:
    """The chance after each move, for a batch of one row."""
    moves, alike = alike_moves(batch)
    forecaster = forecaster_for(batch.deck, batch.target)
    forecasts = np.array(forecaster.values(batch, every=True))[:, 0, moves]
    # These are the different Stacks just after their swaps, waiting for the next Pool.
    waiting = batch.rows(np.zeros(len(moves), np.int64)).after(moves)
    waiting = replace(waiting, stacks=np.sort(waiting.stacks))

    rest_of_game = batch.unseen[0].tolist(), batch.pools_left, batch.deck
    # If the unseen cards alone can make the target, then no Stack is a lost cause.
    none_lost = within_reach(batch.goal, (), *rest_of_game)
    chances = {}
    for row, stack in enumerate(waiting.stacks.tolist()):
        if not forecasts[0, row]:  # A forecast is 0 only for a Stack that has won.
            chances[row] = Chance.exact(0, 0.0)
        elif not (none_lost or within_reach(batch.goal, stack, *rest_of_game)):
            chances[row] = Chance.exact(1, float(batch.pools_left))

    if in_doubt := [row for row in range(len(moves)) if row not in chances]:
        stacks = waiting.rows(np.array(in_doubt)), forecasts[:, in_doubt]
        # In a variant the forecasts are too rough to be taken on trust.
        always_race = effort == "deep" or changes_play(batch.deck)
        found = None if always_race else _all_but_certain(*stacks)
        found = found or _raced(*stacks, BUDGETS[effort])
        chances |= dict(zip(in_doubt, found, strict=True))
    return [chances[row] for row in alike.tolist()]


def _question(waiting: Batch) -> tuple[Deck, Target, int, Ints]:
    """What `seeded_rollouts` needs to know of Stacks that share their unseen cards."""
    return waiting.deck, waiting.target, waiting.pools_left, waiting.unseen[0].astype(np.int64)


def _all_but_certain(waiting: Batch, forecasts: Floats) -> list[Chance] | None:
    """The forecasts as chances, or None unless they and a few rollouts show next to no risk."""
    if forecasts[0].min() > _CERTAIN_BEST or forecasts[0].max() > _CERTAIN_WORST:
        return None
    with seeded_rollouts(*_question(waiting), 1) as rollouts:
        # This is the commonest estimate, and so a first run need not compile the search for it.
        rollouts.solving = False
        worst = waiting.rows(forecasts[0].argmax().repeat(_TRIAL_ROLLOUTS))
        found = rollouts.play(worst, rollouts.seeds(_TRIAL_ROLLOUTS))[0].max()
    if found > _CERTAIN_WORST:
        return None
    fail, pools = _in_order_of_cost(*forecasts)
    most = _RARE_FACTOR * np.maximum(fail, found) + _CERTAIN_BEST
    rows = np.array([1 - fail, 1 - most, pools.clip(1, waiting.pools_left)])
    return [Chance(win, low, 1.0, "estimated", dealt) for win, low, dealt in rows.T.tolist()]


def _raced(waiting: Batch, forecasts: Floats, budget: Budget) -> list[Chance]:
    """The chances of different Stacks that share their unseen cards. `forecasts` is 2 × Stacks."""
    with seeded_rollouts(*_question(waiting), budget.work) as rollouts:

        def race_by(play: Callable[[Batch, Ints], Floats], prior: Belief, work: float) -> Race:
            def sample(rows: Ints, seeds: Ints) -> Floats:
                return play(waiting.rows(rows), seeds)

            return race(rollouts, sample, prior, work, budget.error)

        scale = error_scales(forecasts[0])
        prior = Belief(forecasts, _FORECAST_DEVIATION * scale)
        ahead = race_by(rollouts.look_ahead, prior, _LOOK_AHEAD_SHARE * budget.work).belief
        prior = Belief(ahead.means, np.hypot(ahead.deviations, _LOOK_AHEAD_DEVIATION * scale))
        played = race_by(rollouts.play, prior, budget.work - rollouts.work)
        importance = np.nanmean(played.samples[2], axis=1)
        rate = regret_rate(rollouts, waiting.deck, budget, importance.max())

    fail, pools = played.belief.means
    # A rollout's corrections can take it below zero. A mean that is within its own noise of zero
    # shows only that failure is no commoner than that noise.
    fail = np.maximum(fail, np.minimum(ahead.means[0], played.errors))
    pools = pools.clip(1, waiting.pools_left)
    columns = np.array([fail, pools, ahead.means[0], played.sampled, played.errors, importance])
    measured = [_Measured(*column) for column in columns.T.tolist()]
    chances = [_optimal_chance(player, rate, waiting.deck) for player in measured]
    if fail.min() < _RARE_FAILURE:
        # This must come last. Stacks differ a little in their regret, and adding it afterwards
        # would let a gain of next to nothing outrank a much quicker swap.
        chances = _ranked_by_cost(chances)
    lag_errors = played.belief.deviations[0].tolist()
    return [
        RacedChance(c.win, c.low, c.high, c.basis, c.pools, lag_error)
        for c, lag_error in zip(chances, lag_errors, strict=True)
    ]


def _optimal_chance(player: _Measured, rate: RegretRate, deck: Deck) -> Chance:
    """The best play's chance: the learned player's, plus its regret."""
    reach = (_VARIANT_ERRORS if changes_play(deck) else STANDARD_ERRORS) * player.error
    # A few rollouts can be far luckier than their spread shows. So the interval also takes in the
    # prior, as far as the rollouts leave it credible.
    credible = min(max(player.prior, player.sampled - 2 * reach), player.sampled + 2 * reach)
    ends = (
        player.fail,
        credible - player.error / 2,
        credible + player.error / 2,
        player.sampled - reach,
        player.sampled + reach,
    )
    most_regret = player.importance * (_UNFOUND_FACTOR * rate.high + 2 * rate.error)
    most_regret += room_above(deck, player.fail)
    regret = player.importance * rate.likely
    return estimated_chance(player.fail, regret, min(ends) - most_regret, max(ends), player.pools)


def _ranked_by_cost(chances: list[Chance]) -> list[Chance]:
    """The chances after `_in_order_of_cost`, with each interval stretched to hold its new value."""
    fail, pools = _in_order_of_cost(*np.array([(1 - c.win, c.pools) for c in chances]).T)
    return [
        replace(chance, win=win, low=min(chance.low, win), pools=max(1.0, dealt))
        for chance, win, dealt in zip(chances, (1 - fail).tolist(), pools.tolist(), strict=True)
    ]


def _in_order_of_cost(fail: Floats, pools: Floats) -> tuple[Floats, Floats]:
    """Adjust the values so that a hint, which ranks by the chance of failing, ranks by cost.

    A Stack's chance of failing is raised to that of any cheaper Stack, and its Pools are lowered to
    keep its cost the same.
    """
    costs, fail = fail + POOL_COST * pools, fail.copy()
    order = costs.argsort()
    fail[order] = np.maximum.accumulate(fail[order].clip(LEAST_CHANCE))
    return fail, (costs - fail) / POOL_COST
