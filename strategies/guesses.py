"""The best ranking of moves that is at hand where no solver reaches."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np

from stackpool.solver.batch import Batch, Floats
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies import counting, fitted
from stackpool.strategies.counting import Counting
from stackpool.strategies.learned import Learned
from stackpool.strategies.learned.policy import Policy
from stackpool.strategies.playouts import convincing, play_out, seed_of, slowness
from stackpool.strategies.simulator import Player, Strategy, top_moves

S = TypeVar("S", bound=Strategy)
_PULLS, _TRIAL_GAMES = (0.75, 1.5), 6_000


def _winner(deck: Deck, target: Target, first: S, rivals: Sequence[S], *, for_speed: bool) -> S:
    """`first`, unless a rival convincingly beats it on the same deals."""
    games = _TRIAL_GAMES // slowness(deck, target)
    trial = (deck, target, (), deck.pools, games, seed_of(*deck.counts))
    best, record = first, play_out(first, *trial)
    for rival in rivals if for_speed or not record.won.all() else ():
        if convincing(outcomes := play_out(rival, *trial), record):
            best, record = rival, outcomes
    return best


@lru_cache(maxsize=1024)
def best_counter(deck: Deck, target: Target) -> Counting:
    """Plain `counting` undervalues spare copies, so a deck that has some gets a trial of others."""
    if max(deck.counts) == 1 and not deck.goal(target).wild:
        return Counting()
    return _winner(deck, target, Counting(), list(map(Counting, _PULLS)), for_speed=False)


@cache
def _straight_policy() -> Policy:
    return Learned().policies[Target.STRAIGHT]


class _LearnedStraight:
    """The learned policy in 64 bits, so that it plays the same on every machine."""

    def scores(self, batch: Batch) -> Floats:
        costs = _straight_policy().log_costs(batch, np.float64)
        return np.asarray(np.clip(-costs, -counting.WIN_SCORE, counting.WIN_SCORE), np.float64)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: top_moves(self.scores(batch), np.zeros(len(batch)))


@lru_cache(maxsize=1024)
def best_player(deck: Deck, target: Target) -> Strategy:
    """The best player that is quick enough to sample. The learned one makes straights sooner."""
    counter: Strategy = best_counter(deck, target)
    if target != Target.STRAIGHT:
        return counter
    if deck.is_standard:
        return _LearnedStraight()
    return _winner(deck, target, counter, [_LearnedStraight()], for_speed=True)


def scores(batch: Batch) -> Floats:
    """Rows × 25, higher being better, and `counting.WIN_SCORE` for a win."""
    found = counting.scores(batch, best_counter(batch.deck, batch.target).pull)
    if (ranked := fitted.ranks(batch)).any():
        fail = fitted.move_values(batch.rows(ranked)).fail
        found[ranked] = np.where(fail == 0, counting.WIN_SCORE, -fail)
    elif isinstance(player := best_player(batch.deck, batch.target), _LearnedStraight):
        # The policy does not rank the moves that pass over a win.
        unwon = found.max(axis=1) < counting.WIN_SCORE
        found[unwon] = player.scores(batch.rows(unwon))
    return found
