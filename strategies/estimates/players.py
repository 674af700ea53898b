"""The player whose games an estimate rests on, and how far the best play may lie above it.

Under the written rules that is the learned player, and regret.py measures what it gives up. Under
house rules that measure fails, because it trusts forecasts that were learned for another game. So
an estimate there is simply the player's own chance, and its interval leaves a fixed *room* above.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from stackpool.solver.batch import Batch, Values
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies import counting
from stackpool.strategies.estimates.decisions import error_scale
from stackpool.strategies.learned import shipped_forecaster
from stackpool.strategies.learned.policy import costs_of
from stackpool.strategies.variants import changes_play, estimating_player

# The room, as a share of the `error_scale` of the player's chance of failing. Both were tuned by
# trial on solved variants like those in results/coverage.
_ROOM = 0.08
_WIDE_ROOM = 0.2  # With small Pools, or where a better hand wins. The players are weakest there.
# Many moves share a forecast. This many Pools are added for each place in `counting`'s order, so
# that its favourite is the cheapest outright. Any amount that is too small to show would do.
_TIE_BREAK = 1e-6


class Forecaster(Protocol):
    def values(self, batch: Batch, *, every: bool = ...) -> Values:
        """A forecast for each move, as in `Policy.values`. The player makes the cheapest move."""


@dataclass(frozen=True)
class _LedByCounting:
    """The same forecasts, shared out again so that `counting`'s favourite move gets the cheapest,
    its second choice the next, and so on. A move that has won or lost keeps its own."""

    forecaster: Forecaster

    def values(self, batch: Batch, *, every: bool = False) -> Values:
        forecast = self.forecaster.values(batch, every=every)
        costs, settled = costs_of(forecast), (forecast.fail == 0) | (forecast.fail == 1)
        # Both orders put the settled moves last, by cost, and so match them with themselves.
        by_cost = np.lexsort((costs, settled))
        by_counting = np.lexsort((costs, np.where(settled, np.inf, -counting.scores(batch))))
        places = by_counting.argsort(axis=1)
        source = np.take_along_axis(by_cost, places, axis=1)
        fail, pools = (np.take_along_axis(each, source, axis=1) for each in forecast)
        return Values(fail, np.where(settled, pools, pools + _TIE_BREAK * places))


def forecaster_for(deck: Deck, target: Target) -> Forecaster:
    """The forecasts by which the estimator plays this game."""
    learned = shipped_forecaster(deck.goal(target))
    return _LedByCounting(learned) if estimating_player(deck) == "counting" else learned


def room_above(deck: Deck, player_fail: float) -> float:
    """How much less often than the player the best play may fail, beyond any regret measured."""
    if not changes_play(deck):
        return 0.0
    weakest = deck.rules.or_better or estimating_player(deck) == "counting"
    return (_WIDE_ROOM if weakest else _ROOM) * float(error_scale(np.array(player_fail)))
