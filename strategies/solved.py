"""The method that answers for the straight flush from a tablebase.

It uses the tablebase that the user named. For the odds of a short deck from a fresh shuffle, it
makes one in memory instead. A tablebase rounds its chances, so they are *bounded*: each comes with
a narrow interval that is proved to hold the true value. It holds no expected Pools, which
game_length.py estimates.
"""

import math

import numpy as np

from stackpool.solver.batch import Batch, Flags, Values
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.machine import cores
from stackpool.solver.methods import Allowance, Effort, Method
from stackpool.solver.methods.runs import values as runs
from stackpool.solver.methods.tablebase.lookup import ROUNDING, Tablebase, open_tablebase
from stackpool.solver.rules import MOVES
from stackpool.solver.targets import Target
from stackpool.strategies.game_length import expected_pools

# The largest deck, in cards, that is solved while the user waits. It was chosen by judgement:
# docs/straight-flush.md gives the time and memory that such a deck can take.
MOST_CARDS_ON_THE_SPOT = 36


def _bounded(fail: float, pools: float, pools_left: int) -> Chance:
    """The chance for a tablebase's `fail`, with the interval that its rounding allows."""
    win, error = 1 - fail, ROUNDING * pools_left
    return Chance(win, max(0, win - error), min(1, win + error), "bounded", pools)


def opening(tablebase: Tablebase, deck: Deck) -> Chance:
    """The chance from a fresh shuffle of a deck that the tablebase serves."""
    positions, shares = tablebase.openings(deck)
    fails = tablebase.fails(positions)
    fail, pools = (math.fsum(shares * each) for each in (fails, expected_pools(positions, fails)))
    return _bounded(min(fail, 1), pools, deck.pools)


def _named(deck: Deck, target: Target) -> Tablebase | None:
    """The tablebase that the deck names, if it can answer for this deck and target.

    One for another deck is no error here, because a deck that is corrected during a game still
    names its old tablebase.
    """
    if target == Target.STRAIGHT_FLUSH and deck.tablebase and deck.pools:
        tablebase = open_tablebase(deck.tablebase)
        if tablebase.serves(deck):
            return tablebase
    return None


def _solved_now(deck: Deck, target: Target) -> Tablebase | None:
    """A new tablebase, if the deck is short enough to solve while the user waits.

    The shortest decks are left to the search over runs, whose answer is exact and not bounded.
    """
    if target != Target.STRAIGHT_FLUSH or deck.size > MOST_CARDS_ON_THE_SPOT:
        return None
    if runs.solves_opening(deck):
        return None
    from stackpool.solver.methods.tablebase.solving import Solver, why_unsolvable

    return None if why_unsolvable(deck) else Solver(deck).solve(cores())


class Tablebases(Method):
    """Looks the straight flush up in a tablebase.

    A tablebase has positions only for the numbers of unseen cards that its own deck can lead to. So
    the one twist that it supports is a limit on the Pools, if it was solved with that limit.
    """

    basis: Basis = "bounded"
    supports = Twist.MAX_POOLS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        return np.full(len(batch), _named(batch.deck, batch.target) is not None)

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values:
        assert batch.deck.tablebase
        positions = runs.move_positions(batch)
        fails = open_tablebase(batch.deck.tablebase).fails(positions)
        return Values(fails.reshape(-1, MOVES), expected_pools(positions, fails).reshape(-1, MOVES))

    def chances(self, batch: Batch, effort: Effort) -> list[Chance]:
        fails, pools = (each[0].tolist() for each in self.values(batch))
        return [
            Chance.exact(fail, dealt) if over else _bounded(fail, dealt, batch.pools_left)
            for fail, dealt, over in zip(
                fails, pools, runs.decided(runs.move_positions(batch)), strict=True
            )
        ]

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        tablebase = _named(deck, target) or _solved_now(deck, target)
        return opening(tablebase, deck) if tablebase else None

    def looks_up(self, deck: Deck, target: Target) -> bool:
        return _named(deck, target) is not None
