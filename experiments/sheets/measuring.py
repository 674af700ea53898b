"""Measuring how well a list of rules plays, over seeded games."""

from enum import IntEnum

import numpy as np

from stackpool.experiments import intervals
from stackpool.solver import progress
from stackpool.solver.chance import Chance
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.methods import look_up_method, opening_chance
from stackpool.strategies.regret import Grader
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.simulator import deals, play

_CHUNK = 20_000  # Games are played this many at a time, a judgement to keep memory flat.


class Deals(IntEnum):
    """Separate streams of deals, so that no printed figure rests on one that the search saw."""

    SEARCH = 0  # The search fits its lists to these.
    FINAL = 1  # It chooses among its last few lists by these.
    PRINTED = 2  # These measure the figures on the sheet.
    EXAMPLE = 3  # The worked example is one of these.
    QUIZ = 4  # The reading test draws its positions from these.

    def rng(self, target: Target, *seed: int) -> np.random.Generator:
        # The first number is arbitrary. It keeps these deals apart from those of a config's seed.
        return np.random.default_rng([0x5EE7, self, target, *seed])


def measure(deck: Deck, rules: RuleList, games: int, stream: Deals = Deals.PRINTED) -> Chance:
    """Return the list's chance, with a 95% interval, and its mean Pools.

    Where every move is solved, the chance is the optimum less a game's mean regret. That has the
    same expectation as the share of games won, and far less noise.
    """
    rng, parts = stream.rng(rules.target), []
    solved = look_up_method(deck, rules.target)
    with progress.working(f"Testing the rules for {rules.target.phrase}", games) as advance:
        for start in range(0, games, _CHUNK):
            orders = deals(deck, min(_CHUNK, games - start), rng)
            grader = Grader(rules.moves, len(orders))
            outcomes = play(grader if solved else rules.moves, deck, rules.target, orders)
            parts.append([*outcomes, *grader.regrets])
            advance(len(orders))
    won, dealt, lost, delays = np.hstack(parts)
    if not solved:
        return Chance(*intervals.proportion(won.sum(), games), "estimated", float(dealt.mean()))
    best = opening_chance(deck, rules.target)
    loss = intervals.mean(lost.sum(), (lost**2).sum(), games)
    # The rule of three allows for a blunder too rare to have been met.
    ends = [best.win - loss.value, best.low - loss.high - 3 / games, best.high - max(loss.low, 0)]
    win, low, high = np.maximum(ends, 0).tolist()
    pools = best.pools + delays.mean() if best.basis == "exact" else dealt.mean()
    return Chance(win, low, high, "estimated", float(pools))
