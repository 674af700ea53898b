"""The optimal chance from a fresh shuffle, where no solver covers the whole game.

The optimum is any player's chance plus all the chance that the player's swaps give up. `counting`
is quick to play, and what its later swaps give up can be solved. On a short deck that is most of
its loss, and too large to leave out.
"""

import math

import numpy as np

from stackpool.experiments import intervals
from stackpool.experiments.intervals import Interval
from stackpool.solver import endgame, progress
from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.exact import grade
from stackpool.solver.targets import Target
from stackpool.strategies.answers import Chance
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Strategy, play, shuffles

_CHUNK = 20_000
_GRADED_CHUNK = 250
_UNGRADED = 0.045  # allowed for swaps that cannot be solved, times the deviation of one game


def played(strategy: Strategy, deck: Deck, target: Target, games: int, *seed: int) -> Chance:
    """A strategy's own chance, from seeded games."""
    wins = pools = 0
    for start in range(0, games, _CHUNK):
        count, rng = min(_CHUNK, games - start), np.random.default_rng([*seed, start])
        orders = shuffles(deck.cards, count, rng)
        outcomes = play(strategy.start(deck, target, count, rng), deck, target, orders)
        wins, pools = wins + int(outcomes.won.sum()), pools + int(outcomes.pools.sum())
    return Chance(*intervals.proportion(wins, games), "estimated", pools / games)


def counting_loss(deck: Deck, target: Target, games: int, *seed: int) -> Interval:
    """The chance that `counting` gives up in a game, by the swaps that can be solved."""
    rng, lost = np.random.default_rng(seed), np.zeros(games)
    player = Counting().start(deck, target, games, rng)

    def graded_player(batch: Batch) -> Ints:
        moves, (fail, _, exact) = player(batch), grade(batch)
        regret = fail[np.arange(len(batch)), moves] - fail.min(axis=1)
        lost[start + batch.games[exact]] += regret[exact]
        return moves

    with progress.working(f"Grading play for {target.phrase}", games) as advance:
        for start in range(0, games, _GRADED_CHUNK):
            orders = shuffles(deck.cards, min(_GRADED_CHUNK, games - start), rng)
            play(graded_player, deck, target, orders)
            advance(len(orders))
    return intervals.mean(lost.sum(), (lost**2).sum(), games)


def allowance(deck: Deck, win: float) -> float:
    """What the swaps that cannot be solved may give up. docs/design.md has its coverage."""
    all_solved = endgame.covers(deck.size - 10, deck.pools - 1)
    return 0.0 if all_solved else _UNGRADED * math.sqrt(win * (1 - win))


def estimate_optimum(deck: Deck, target: Target, games: int, *seed: int) -> Chance:
    counting = played(Counting(), deck, target, games, *seed, 1)
    # Losses vary far less than wins do, and those of the straight flush are slow to solve.
    graded = max(50, games // (400 if target == Target.STRAIGHT_FLUSH else 50))
    loss = counting_loss(deck, target, graded, *seed, 2)
    win = min(1.0, counting.win + loss.value)
    below = math.hypot(counting.win - counting.low, loss.margin)
    above = math.hypot(counting.high - counting.win, loss.margin) + allowance(deck, win)
    low, high = max(counting.low, win - below), min(1.0, win + above)
    return Chance(win, low, high, "estimated", counting.pools)
