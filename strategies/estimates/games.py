"""Sampled games of the learned player, and what its swaps give up on the deck at hand.

A game's result is the player's forecast, plus each correction that looking one Pool ahead makes to
it on the way. Those add up to the player's true value in the mean, whatever the forecast. A good
forecast only makes them small.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import TIE, Batch, Floats, Ints, Values
from stackpool.solver.methods.hands import Hands
from stackpool.solver.progress import Advance
from stackpool.strategies.learned.lookahead import best_values, deal, look_ahead
from stackpool.strategies.learned.policy import Policy, costs_of

# The Pools sampled at each step of a game. Late ones are cheaper to judge, and hold more luck.
_EARLY_POOLS, _LATE_POOLS, _MANY_CARDS = 6, 16, 30
_NEGLIGIBLE = 1e-3  # a game that is less likely than this to last so long ends on its forecast
_RIVALS = 3  # the swaps that are checked at a decision: the one made, the next best and any other
_DEEPER = 1.5  # all that is given up, for each unit that looking one Pool ahead finds
_OVERHEAD, _SOLVING = 6, 60  # work, for a position and for solving one
_CLOSE, _BLIND = 0.04, 0.15  # a close call's margin, as a share of the stake; any call's risk


def stake(fail: Floats) -> Floats:
    """The scale of a forecast's errors, which vanish as the result becomes certain."""
    return np.asarray((fail * (1 - fail)).clip(0) ** 0.75)


class _Step(NamedTuple):
    ahead: Floats  # two rows: each Stack's failure and Pools
    dealt: Batch  # several Pools for each Stack
    values: Values  # of their moves
    best: Floats  # by row of `ahead`, Stack and Pool
    misses: Floats  # by Stack and Pool, as from `deal`


class _Decisions(NamedTuple):
    batch: Batch
    rivals: Ints  # by row: moves, the one made first
    risks: Floats  # by row: in proportion to the regret that it may hold
    weights: Floats  # by row: the chance that its game lasts this long


class Loss(NamedTuple):
    """The chance lost for each unit of risk run."""

    likely: float = 0.0
    most: float = 0.0


@dataclass
class Games:
    """It counts its work in Stacks forecast, so that the clock decides nothing."""

    policy: Policy
    rng: np.random.Generator
    advance: Advance
    work: int = 0
    _judged: int = 0
    _decisions: list[_Decisions] = field(default_factory=list)

    def seeds(self, count: int) -> Ints:
        return self.rng.integers(1 << 62, size=count)

    def glance(self, waiting: Batch, seeds: Ints) -> Floats:
        """Two rows: each Stack's failure and Pools, as forecast from one Pool ahead."""
        return self._step(waiting, seeds).ahead

    def play(self, waiting: Batch, seeds: Ints) -> Floats:
        """Play on from Stacks that have just swapped, and have not won.

        Three rows: each game's failure, its Pools, and the risk that its decisions ran.
        """
        totals, weights = np.zeros((3, len(waiting))), np.ones(len(waiting))
        waiting, forecast = replace(waiting, games=np.arange(len(waiting))), totals[:2].copy()
        while True:
            ahead, dealt, values, best, misses = self._step(waiting, seeds[waiting.games])
            totals[:2, waiting.games] += weights * (ahead - forecast)
            # Each game goes on with the first of its Pools.
            weights = weights * misses[:, 0]
            going = np.flatnonzero((weights > _NEGLIGIBLE) & (best[0, :, 0] < 1))
            if not len(going):
                break
            rows = going * misses.shape[1]
            batch, weights, forecast = dealt.rows(rows), weights[going], best[:, going, 0]
            late = not batch.deck.uneven and Hands().covers(batch, "bulk").all()
            if late and (exact := Hands().values(batch)):
                solved = best_values(exact, pool_cost=TIE)
                totals[:2, batch.games] += weights * (solved - forecast)
                self.work += _SOLVING * len(batch)
                break
            found = self._note(batch, Values(*(part[rows] for part in values)), weights)
            totals[2, batch.games] += weights * found.risks
            waiting = batch.after(found.rivals[:, 0])
        return totals

    def loss(self, work: int, pools: int) -> Loss:
        """Check a sample of the decisions so far, by looking `pools` Pools ahead of each rival."""
        ends = np.cumsum(np.concatenate([[0], *(d.risks * d.weights for d in self._decisions)]))
        count = max(8, round(work * self._judged / (self.work * _RIVALS * pools)))
        picks = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count) - 1
        gains = []
        for batch, rivals, risks, _ in self._decisions:
            if len(rows := picks[(picks >= 0) & (picks < len(batch))]):
                gains.append(self._gains(batch.rows(rows), rivals[rows], pools) / risks[rows])
            picks -= len(batch)
        seen, proved = np.hstack(gains)
        likely = max(0.0, float(seen.mean() + proved.mean()) / 2)
        return Loss(likely, float(_DEEPER * seen.mean() + 2 * seen.std() / np.sqrt(count)))

    def forecast(self, batch: Batch, *, every: bool = False) -> Values:
        values = self.policy.values(batch, every=every)
        different = np.count_nonzero(np.diff(np.sort(values.fail[::7])), axis=1).mean()
        self.advance(work := round(len(batch) * (_OVERHEAD + different)))
        self.work += work
        self._judged += len(batch)
        return values

    def _step(self, waiting: Batch, seeds: Ints) -> _Step:
        each = _EARLY_POOLS if waiting.unseen_count > _MANY_CARDS else _LATE_POOLS
        dealt, misses = deal(waiting, each, seeds + waiting.pools_left)
        values = self.forecast(dealt)
        best = best_values(values).reshape(2, -1, each)
        ahead = (best * misses).mean(axis=2) + np.array([[0], [1]])
        return _Step(ahead, dealt, values, best, misses)

    def _note(self, batch: Batch, values: Values, weights: Floats) -> _Decisions:
        rows, costs = np.arange(len(batch)), costs_of(values)
        made = costs.argmin(axis=1)
        margins = costs - costs[rows, made, None]
        margins[(margins == 0) | (values.fail == 1)] = np.inf  # the same, or hopeless
        nearest = margins.argmin(axis=1)
        other = np.where(margins < np.inf, self.rng.random(margins.shape) ** 2 * margins, 9)
        other[rows, nearest] = 8
        at_stake = stake(values.fail[rows, made]) + TIE
        risks = at_stake * (_BLIND + np.exp(-margins[rows, nearest] / (_CLOSE * at_stake)))
        risks *= margins[rows, nearest] < np.inf
        rivals = np.column_stack([made, nearest, other.argmin(axis=1)])
        self._decisions.append(_Decisions(batch, rivals, risks, weights))
        return self._decisions[-1]

    def _gains(self, batch: Batch, rivals: Ints, pools: int) -> Floats:
        """What the best rival gains on the swap made. Luck makes the first row too high. The second
        picks the rival on half of the Pools and judges it on the rest, so is too low."""
        waiting = batch.rows(np.arange(len(batch)).repeat(_RIVALS)).after(rivals.ravel())
        seeds = self.seeds(2 * len(batch)).reshape(2, -1).repeat(_RIVALS, axis=1)
        fail = np.array([look_ahead(self.policy, waiting, pools // 2, half)[0] for half in seeds])
        gains = fail.reshape(2, -1, _RIVALS)[:, :, :1] - fail.reshape(2, -1, _RIVALS)
        crossed = np.take_along_axis(gains, gains[::-1].argmax(axis=2)[:, :, None], axis=2)
        return np.array([gains.mean(axis=0).max(axis=1), crossed.mean(axis=0)[:, 0]])
