"""Rollouts: sampled games of the learned player, with its own forecasts as a control variate.

Counting a rollout as won or lost would be very noisy. Instead it starts from the forecast for its
Stack. At each step it deals several Pools, and sees how far the mean of their best forecasts
corrects the last forecast. It then goes on with the first of those Pools. The rollout's result is
the first forecast plus all the corrections. In the mean that is the player's true value, however
poor the forecasts are. Good forecasts only make the corrections small. The first forecast is added
and then taken away again, so it is never worked out: the code starts from 0.

No Pool with an out is dealt. A rollout instead carries a *weight*: the chance that it has missed
every out so far. docs/method.md works through a position.

Throughout this package, an array of values has two rows: the chance of failing, and the Pools.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import TIE, Batch, Floats, Ints, Values
from stackpool.solver.machine import on_all_cores, own_cores
from stackpool.solver.methods import hands
from stackpool.solver.progress import Advance
from stackpool.solver.rules import winning_goals
from stackpool.strategies.estimates.decisions import Decisions, note_decisions
from stackpool.strategies.estimates.players import Forecaster
from stackpool.strategies.learned.lookahead import best_values, deal
from stackpool.strategies.learned.policy import POOL_COST

# The Pools dealt at one step of a rollout. Late steps hold more of a game's luck and are cheaper
# to forecast, so they get more. These were tuned by trial, for the least noise in a given time.
_EARLY_POOLS = 6
_LATE_POOLS = 16
_LATE_CARDS = 30  # A step is late once no more than this many cards are unseen.

# Work is counted so that the clock decides nothing. Its unit is the time to forecast one Stack,
# and these were timed in that unit.
_POSITION_WORK = 6  # What the moves of one position share.
_ROW_WORK = 20  # Roughly, all the moves of one position.
_POOLS_A_UNIT = 25  # Solving a position takes _ROW_WORK, and a unit more for this many Pools tried.

# With two Pools left a position can be solved. If that takes no more work than this, which is
# twice that of a forecast, a step solves all its Pools. Otherwise it solves only the one that the
# rollout goes on with. Forecasts are worst on decks with few live cards, where solving is quickest.
_QUICK_TO_SOLVE = 40
_TIMED_POSITIONS = 8  # That work is measured once, on about this many positions.

# A rollout whose weight is under this ends on its forecast. A forecast that is out by 5 points then
# moves the result by under 0.005 points, which is less than any error aimed for.
_NEGLIGIBLE_WEIGHT = 1e-3
# With less work than this for each core, starting threads takes longer than they save.
_WORK_FOR_A_CORE = 2_000
_POSITIONS_AT_ONCE = 20_000  # This keeps the arrays of a look-ahead to a few tens of megabytes.


class _Step(NamedTuple):
    """One Pool ahead of some Stacks."""

    ahead: Floats  # 2 × Stacks: the value of each, as the mean over its Pools.
    dealt: Batch  # The positions, with each Stack's Pools one after another.
    values: Values  # The values of their moves.
    best: Floats  # 2 × Stacks × Pools: the value of the best move.
    misses: Floats  # Stacks × Pools: the chance that a Pool holds no out.
    solved: bool  # Whether the values are exact, and not forecasts.


@dataclass
class Rollouts:
    """Plays rollouts for one question, and keeps count of their work and their decisions."""

    policy: Forecaster
    rng: np.random.Generator
    advance: Advance
    solving: bool = True  # Without it the last Pools are played too, which only adds noise.
    work: int = 0
    decisions: list[Decisions] = field(default_factory=list)
    _quick_to_solve: bool | None = None
    _forecasts: int = 0  # The positions forecast so far,
    _forecast_work: int = 0  # and the work that they took.

    def seeds(self, count: int) -> Ints:
        return self.rng.integers(1 << 62, size=count)

    @property
    def work_of_a_forecast(self) -> float:
        """The mean work so far of forecasting all the moves of one position."""
        return self._forecast_work / self._forecasts

    def look_ahead(self, waiting: Batch, seeds: Ints, pools: int | None = None) -> Floats:
        """2 × Stacks: each one's value as seen from one Pool ahead.

        It is the mean over `pools` Pools, or by default as many as in one step of a rollout.
        """
        at_once = max(1, _POSITIONS_AT_ONCE // (pools or _LATE_POOLS))
        parts = (slice(start, start + at_once) for start in range(0, len(waiting), at_once))
        return np.hstack([self._step(waiting.rows(p), seeds[p], pools).ahead for p in parts])

    def play(self, waiting: Batch, seeds: Ints) -> Floats:
        """Play one rollout from each Stack. The Stacks have just swapped, and have not won.

        Returns 3 × Stacks: the chance of failing, the Pools, and the summed importance of the
        rollout's decisions (see decisions.py). Equal seeds get the same deals.
        """
        totals, weights = np.zeros((3, len(waiting))), np.ones(len(waiting))
        waiting, forecast = replace(waiting, games=np.arange(len(waiting))), totals[:2].copy()
        while True:
            step = self._step(waiting, seeds[waiting.games])
            totals[:2, waiting.games] += weights * (step.ahead - forecast)
            weights = weights * step.misses[:, 0]
            going = np.flatnonzero((weights > _NEGLIGIBLE_WEIGHT) & (step.best[0, :, 0] < 1))
            if step.solved or not len(going):
                return totals
            first_pools = going * step.misses.shape[1]
            batch, weights = step.dealt.rows(first_pools), weights[going]
            forecast = step.best[:, going, 0]
            if self._can_solve(batch):
                totals[:2, batch.games] += weights * (
                    best_values(self._solve(batch), TIE) - forecast
                )
                return totals
            values = Values(step.values.fail[first_pools], step.values.pools[first_pools])
            decisions = note_decisions(batch, values, weights, self.rng)
            self.decisions.append(decisions)
            totals[2, batch.games] += weights * decisions.importance
            waiting = batch.after(decisions.made)

    def forecast(self, batch: Batch, *, every: bool = False) -> Values:
        """As `Policy.values`, on every core, with the work counted."""
        values = _joined(on_all_cores(partial(self.policy.values, every=every), _parts(batch)))
        # Moves with equal features are forecast once. Every seventh row is enough to count them.
        different = np.count_nonzero(np.diff(np.sort(values.fail[::7])), axis=1).mean()
        hands_forecast = len(winning_goals(batch.goal))
        self._count(work := round(len(batch) * hands_forecast * (_POSITION_WORK + different)))
        self._forecasts += len(batch)
        self._forecast_work += work
        return values

    def _step(self, waiting: Batch, seeds: Ints, each: int | None = None) -> _Step:
        """Deal `each` Pools to every Stack, and solve or forecast the positions that result."""
        each = each or (_EARLY_POOLS if waiting.unseen_count > _LATE_CARDS else _LATE_POOLS)
        dealt, misses = deal(waiting, each, seeds + waiting.pools_left)
        solved = self._can_solve(dealt) and self._is_quick_to_solve(dealt)
        values = self._solve(dealt) if solved else self.forecast(dealt)
        best = best_values(values, TIE if solved else POOL_COST).reshape(2, -1, each)
        ahead = (best * misses).mean(axis=2) + np.array([[0], [1]])  # This Pool is dealt too.
        return _Step(ahead, dealt, values, best, misses, solved)

    def _can_solve(self, batch: Batch) -> bool:
        return hands.is_late(batch) and self.solving and not batch.deck.uneven

    def _solve(self, batch: Batch) -> Values:
        found, tried = zip(*on_all_cores(hands.late_values, _parts(batch)), strict=True)
        self._count(_ROW_WORK * len(batch) + sum(tried) // _POOLS_A_UNIT)
        return _joined(found)

    def _is_quick_to_solve(self, batch: Batch) -> bool:
        """It is judged once, by the work of solving a few rows of the first batch."""
        if self._quick_to_solve is None:
            few = batch.rows(slice(None, None, 1 + len(batch) // _TIMED_POSITIONS))
            before = self.work
            self._solve(few)
            self._quick_to_solve = self.work - before <= _QUICK_TO_SOLVE * len(few)
        return self._quick_to_solve

    def _count(self, work: int) -> None:
        self.work += work
        self.advance(work)


def _parts(batch: Batch) -> list[Batch]:
    """The batch cut into a part for each core, or fewer if it is small. No row's value depends on
    another's, so the answer is the same with any number of cores."""
    if (count := len(batch) * _ROW_WORK // _WORK_FOR_A_CORE) < 2:
        return [batch]
    edges = np.linspace(0, len(batch), min(count, own_cores()) + 1).astype(int).tolist()
    return [batch.rows(slice(*ends)) for ends in pairwise(edges)]


def _joined(parts: Sequence[Values]) -> Values:
    return Values(*map(np.concatenate, zip(*parts, strict=True)))
