"""The `instinct` player, who plays ordinary poker and all but ignores the target.

It models a beginner's habit. It takes a win if a swap offers one, and otherwise keeps the Stack
that would do best in a showdown. So it holds on to pairs, even when the target is a straight.
"""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Ints
from stackpool.solver.cards import ACE, JOKER
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.compiled.stacks import Stack, five, swapped
from stackpool.solver.rules import Goal, wins
from stackpool.strategies.habit import Habit

_WHEEL = 1 << ACE | 0b1111  # The ranks of the lowest straight, A-2-3-4-5, with a bit for each.
_WON = 1 << 62  # The strength of a Stack that wins, which is above any other.


@inner
def _strength(goal: Goal, stack: Stack) -> int:
    """Return a number that is higher for a better poker hand.

    From its top bits down, it holds the hand's category (the hardest target that it makes), its
    wild jokers, and the sets of ranks held at least four times, three times, twice and once. Each
    set takes 13 bits, with the ace highest. Comparing two numbers compares those in that order.
    """
    once = twice = thrice = four_times = wilds = 0
    for card in stack:
        bit = 0 if card == JOKER else 1 << (card >> 2)
        wilds += card == JOKER and goal.wild
        four_times |= thrice & bit
        thrice |= twice & bit
        twice |= once & bit
        once |= bit
    category = 0
    # Most Stacks are less than two pair, which one question settles.
    if wins(Goal(1, goal.wild, goal.ace_low, True, goal.wraparound), stack):
        if wins(goal, stack):
            return _WON
        category = 8
        while category and not wins(
            Goal(category, goal.wild, goal.ace_low, False, goal.wraparound), stack
        ):
            category -= 1
    if once == _WHEEL and goal.ace_low:
        once ^= 1 << ACE  # This ace is low, so it must not outrank the other straights.
    return category << 56 | wilds << 52 | four_times << 39 | thrice << 26 | twice << 13 | once


@in_place_kernel
def _strongest(goal: Goal, stacks: CardArray, pools: CardArray, moves: int, sets: Ints) -> None:
    """Fill in `sets`: for each row, the set of moves that leave the strongest Stack."""
    for row in range(len(stacks)):
        top, best, place, take = -1, 0, 0, 0
        for move in range(moves):
            # The pass names a place past the end of the Stack, and so changes nothing.
            strength = _strength(goal, swapped(five(stacks[row]), place, pools[row, take]))
            best = 1 << move if strength > top else best | (strength == top) << move
            top = max(top, strength)
            place, take = (place + 1, 0) if take == pools.shape[1] - 1 else (place, take + 1)
        sets[row] = best


@dataclass(frozen=True)
class Instinct(Habit):
    """Takes a win if it sees one. Otherwise it keeps the best poker hand, high cards first."""

    def favourite_sets(self, batch: Batch) -> Ints:
        sets = np.empty(len(batch), np.int64)
        _strongest(batch.goal, batch.stacks, batch.pools, batch.moves, sets)
        return sets
