"""The ways in which a Stack could still win, counted as a player would count them.

An *aim* is a plan (see solver/plans.py) together with the hand that it makes. Under the written
rules that hand is the target. Under the house rule "or better", the plans of better hands are aims
too. `Prospects` says how far one Stack is from each aim. reasons.py and mistakes.py put that
in words.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.plans import Plan, hands_to_aim_for, plans_for
from stackpool.solver.position import Position
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target


class Aim(NamedTuple):
    hand: Target
    plan: Plan
    group_of: tuple[int, ...]  # For each card, its group in the plans of that hand.


@cache
def aims_for(goal: Goal) -> tuple[Aim, ...]:
    return tuple(
        Aim(hand, plan, plans_for(each).group_of)
        for hand, each in hands_to_aim_for(goal).items()
        for plan in plans_for(each).plans
    )


class Prospects:
    """What a player who held `cards` would have, and could still get, towards each aim.

    For each hand, `counts` has two lists by group: the cards held, and the cards unseen. Jokers
    count only if they are wild.
    """

    def __init__(self, position: Position, cards: Sequence[int]) -> None:
        goal = position.goal
        self.counts: dict[Target, tuple[list[int], list[int]]] = {}
        for hand, each in hands_to_aim_for(goal).items():
            group_of = plans_for(each).group_of
            held, left = self.counts[hand] = [0] * KINDS, [0] * KINDS
            for card in range(KINDS if goal.wild else JOKER):
                left[group_of[card]] += position.unseen[card]
            for card in cards:
                held[group_of[card]] += card != JOKER or goal.wild

    def promise(self, aim: Aim) -> tuple[int, int, Target, int]:
        """Return a key that sorts the most promising aim first.

        Its parts are the aim's shortfall, its gaps before any joker fills one, its hand, and,
        negated, the product of the unseen cards in each group that has a gap.
        """
        hand, plan, _ = aim
        held, left = self.counts[hand]
        short = gaps = 0
        supply = 1
        for group, need in plan:
            if (gap := need - held[group]) > 0:
                gaps += gap
                if gap > left[group]:
                    short += gap - left[group]
                supply *= left[group]
        short -= held[JOKER] + left[JOKER]
        return short if short > 0 else 0, gaps, hand, -supply

    def shortfall(self, aim: Aim) -> int:
        """Return how many cards an aim needs and can no longer get. It is dead unless this is 0."""
        return self.promise(aim)[0]

    def gap(self, aim: Aim) -> int:
        """Return how many cards an aim needs and does not hold. Each wild joker held makes it one
        fewer.
        """
        held, _ = self.counts[aim.hand]
        return max(0, self.promise(aim)[1] - held[JOKER])
