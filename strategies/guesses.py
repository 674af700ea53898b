"""The best ranking of moves that is at hand where no solver reaches."""

from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from stackpool.solver.batch import Batch, Floats
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies import counting, fitted
from stackpool.strategies.counting import Counting
from stackpool.strategies.playouts import convincing, play_out, seed_of, slowness

_PULLS, _TRIAL_GAMES = (0.75, 1.5), 6_000


@lru_cache(maxsize=1024)
def best_counter(deck: Deck, target: Target) -> Counting:
    """Plain `counting` undervalues spare copies, so a deck that has some gets a trial of others."""
    # A straight has so many plans that favouring the nearest saves Pools at no measurable risk.
    best = Counting(scale=0.5 if target == Target.STRAIGHT else 1.0)
    if max(deck.counts) > 1 or deck.goal(target).wild:
        games = _TRIAL_GAMES // slowness(deck, target)
        trial = (deck, target, (), deck.pools, games, seed_of(*deck.counts))
        record = play_out(best, *trial)
        for rival in () if record.won.all() else [replace(best, pull=pull) for pull in _PULLS]:
            if convincing(outcomes := play_out(rival, *trial), record):
                best, record = rival, outcomes
    return best


def scores(batch: Batch) -> Floats:
    """Rows × 25, higher being better, and `counting.WIN_SCORE` for a win."""
    weights = astuple(best_counter(batch.deck, batch.target))
    if batch.target != Target.STRAIGHT_FLUSH:
        return counting.scores(batch, *weights)
    ranked, found = fitted.ranks(batch), np.empty((len(batch), 25))
    if ranked.any():
        fail = fitted.move_values(batch.rows(ranked)).fail
        found[ranked] = np.where(fail == 0, counting.WIN_SCORE, -fail)
    if not ranked.all():
        found[~ranked] = counting.scores(batch.rows(~ranked), *weights)
    return found
