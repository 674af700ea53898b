"""The plans of each target. A *plan* is one way to make it, such as "three nines and two kings".

A target looks only at ranks, or only at suits, or at single cards. The cards that it cannot tell
apart are a *group*, and a plan is a number of cards needed from each of a few groups. So one piece
of code can count what a Stack still lacks, whatever the target.

A plan says only what must be there. It does not rule out a better hand, which `rules.wins` does.
Where a better hand wins too, each of `rules.winning_goals` has plans of its own.
"""

from functools import cache
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from stackpool.solver.cards import ACE, JOKER, KINDS, TEN
from stackpool.solver.rules import STACK_SIZE, Goal, winning_goals
from stackpool.solver.targets import Target

Plan = tuple[tuple[int, int], ...]  # For each group that it draws on: (group, cards needed).

# For each of these hands, the highest lesser one that is always within it. Where that one wins too,
# a Stack wins before it gets any further, so nobody aims for the greater.
_WITHIN = {
    Target.FULL_HOUSE: Target.THREE_OF_A_KIND,
    Target.FOUR_OF_A_KIND: Target.THREE_OF_A_KIND,
    Target.STRAIGHT_FLUSH: Target.FLUSH,
    Target.ROYAL_FLUSH: Target.FLUSH,
}


class Plans(NamedTuple):
    """All the plans of one target, and the groups that they speak of."""

    unit: Literal["rank", "suit", "card"]  # What a group is.
    group_of: tuple[int, ...]  # By card. The joker is group 52, which no plan names.
    plans: tuple[Plan, ...]

    @property
    def least(self) -> int:
        """The fewest cards of a group that any plan can use."""
        return min(need for plan in self.plans for _, need in plan)


@cache
def hands_to_aim_for(goal: Goal) -> dict[Target, Goal]:
    """The winning hands that offer a way to win of their own, lowest first, each with its plain
    goal. Under the written rules that is only the target."""
    hands = {Target(each.target): each for each in winning_goals(goal)}
    return {hand: each for hand, each in hands.items() if _WITHIN.get(hand) not in hands}


@cache
def plans_for(goal: Goal) -> Plans:
    target, ranks = Target(goal.target), range(13)
    # A window is the five consecutive ranks of a straight. The last is ten to ace.
    lowest_ranks = [ACE] if goal.ace_low else []
    if goal.wraparound:
        lowest_ranks += range(TEN + 1, ACE)
    lowest_ranks += range(TEN + 1)
    windows = [[(low + step) % len(ranks) for step in range(STACK_SIZE)] for low in lowest_ranks]
    plans: list[Plan]
    match target:
        case Target.TWO_PAIR:
            plans = [((high, 2), (low, 2)) for low, high in combinations(ranks, 2)]
        case Target.THREE_OF_A_KIND:
            plans = [((rank, 3),) for rank in ranks]
        case Target.STRAIGHT:
            plans = [tuple((rank, 1) for rank in window) for window in windows]
        case Target.FULL_HOUSE:
            plans = [((three, 3), (pair, 2)) for three, pair in permutations(ranks, 2)]
        case Target.FOUR_OF_A_KIND:
            plans = [((rank, 4),) for rank in ranks]
        case Target.FLUSH:
            suit_of = (*(card & 3 for card in range(JOKER)), JOKER)
            return Plans("suit", suit_of, tuple(((suit, STACK_SIZE),) for suit in range(4)))
        case _:
            windows = windows[-1:] if target == Target.ROYAL_FLUSH else windows[:-1]
            plans = [tuple((4 * r + suit, 1) for r in w) for w in windows for suit in range(4)]
            return Plans("card", tuple(range(KINDS)), tuple(plans))
    return Plans("rank", (*(card >> 2 for card in range(JOKER)), JOKER), tuple(plans))
