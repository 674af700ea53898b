"""The `instinct` player, who plays ordinary poker and all but ignores the target.

It models a beginner's habit. It takes a win if a swap offers one, and otherwise keeps the Stack
that would do best in a showdown. So it holds on to pairs, even when the target is a straight.
"""

from dataclasses import dataclass

import numpy as np

from stackpool.solver.batch import CardArray, Floats, Ints
from stackpool.solver.cards import ACE, JOKER
from stackpool.solver.compiled.kernel import inner, kernel
from stackpool.solver.compiled.stacks import Stack, five, swapped
from stackpool.solver.deck import Deck
from stackpool.solver.rules import MOVES, POOL_SIZE, Goal, wins
from stackpool.solver.targets import Target
from stackpool.strategies.closest import any_move
from stackpool.strategies.simulator import Player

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
    for target in range(1, 9):
        if wins(Goal(target, goal.wild, goal.ace_low), stack):
            if target == goal.target:
                return _WON
            category = target
    if once == _WHEEL and goal.ace_low:
        once ^= 1 << ACE  # This ace is low, so it must not outrank the other straights.
    return category << 56 | wilds << 52 | four_times << 39 | thrice << 26 | twice << 13 | once


@kernel
def _strongest(goal: Goal, stacks: CardArray, pools: CardArray, draws: Floats) -> Ints:
    """Return, for each row, the move that leaves the strongest Stack. `draws` break the ties."""
    moves = np.empty(len(stacks), np.int64)
    for row in range(len(stacks)):
        top, best = -1, 0
        for move in range(MOVES):
            strength = _strength(
                goal, swapped(five(stacks[row]), move // POOL_SIZE, pools[row, move % POOL_SIZE])
            )
            best = 1 << move if strength > top else best | (strength == top) << move
            top = max(top, strength)
        moves[row] = any_move(best, draws[row])
    return moves


@dataclass(frozen=True)
class Instinct:
    """Takes a win if it sees one. Otherwise it keeps the best poker hand, high cards first."""

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        goal = deck.goal(target)
        return lambda batch: _strongest(goal, batch.stacks, batch.pools, rng.random(len(batch)))
