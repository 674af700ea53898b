"""The rules: the sizes of a Stack and a Pool, the rulings, and what hand a Stack is.

A *ruling* is a choice that the table makes: whether jokers are wild, and whether an ace may be low.
A Stack wins only if it is exactly the target, so a full house does not count as three of a kind.

`wins` is the one definition of a hand. numba compiles this same source for the kernels, which is
why it uses only integers and their bits.
"""

from collections.abc import Sequence
from typing import NamedTuple

from stackpool.solver.cards import JOKER
from stackpool.solver.targets import Target

STACK_SIZE = 5  # This is also the size of a hand.
POOL_SIZE = 5  # This is also the number of cards that each swap discards.
# A move is a swap as a number: POOL_SIZE × the discard's place in the Stack + the take's place.
MOVES = STACK_SIZE * POOL_SIZE

ANY = 53  # This stands for a card still to be chosen, in questions about part of a hand.
BLANK = 54  # This stands for a card that helps nothing, even where jokers are wild.

# Sets of ranks, with bit 0 for the two and bit 12 for the ace.
_WHEEL = 0b1_0000_0000_1111  # Ace to five.
_BROADWAY = 0b1_1111_0000_0000  # Ten to ace.
_ACE = 1 << 12


class Goal(NamedTuple):
    """A target with the rulings that bear on it, in plain values that compiled code can take."""

    target: int
    wild: bool = False
    ace_low: bool = True


def wins(goal: Goal, stack: Sequence[int]) -> bool:
    """Whether five cards are the target hand, and no better one.

    A wild joker, or ANY, counts as whichever card makes that so. Most tests below therefore ask
    only whether the other cards leave the target possible.
    """
    # `once` to `five_times` are the sets of ranks that occur at least so often, and `suits` is the
    # set of suits. `ranks` counts the different ranks, and `wilds` the wild cards.
    once = twice = thrice = four_times = five_times = suits = ranks = wilds = 0
    for card in stack:
        if card < JOKER:
            bit = 1 << (card >> 2)
            ranks += (once & bit) == 0
            five_times |= four_times & bit
            four_times |= thrice & bit
            thrice |= twice & bit
            twice |= once & bit
            once |= bit
            suits |= 1 << (card & 3)
        elif card == ANY or (card == JOKER and goal.wild):
            wilds += 1
        else:
            # A blank pairs with nothing, and spoils every flush and straight. So it counts as a
            # rank of its own, and as two suits beyond the real four.
            ranks += 1
            suits |= 0b110000
    suited = (suits & (suits - 1)) == 0
    must_be_suited = suited and wilds == 0
    one_rank_repeats = (twice & (twice - 1)) == 0  # At most one does.
    if goal.target == 1:  # Two pair.
        return ranks <= 3 and thrice == 0 and not must_be_suited
    if goal.target == 2:  # Three of a kind.
        return ranks <= 3 and four_times == 0 and one_rank_repeats and not must_be_suited
    if goal.target == 5:  # Full house.
        return ranks <= 2 and four_times == 0
    if goal.target == 6:  # Four of a kind.
        return ranks <= 2 and five_times == 0 and one_rank_repeats
    # `royal` and `below_royal` say whether the ranks fit in such a straight. 31 × the lowest rank's
    # bit is the five ranks from that one up.
    distinct = twice == 0 and suits < 0b10000
    royal = distinct and (once & ~_BROADWAY) == 0
    below_royal = distinct and (
        (once < _ACE and once <= 31 * (once & -once)) or (goal.ace_low and (once & ~_WHEEL) == 0)
    )
    if goal.target == 3:  # Straight.
        return (royal or below_royal) and not must_be_suited
    if goal.target == 4:  # Flush.
        return suited and ranks + wilds >= 3 and (wilds > 0 or not (royal or below_royal))
    # What is left is the straight flush (7) and the royal flush.
    return suited and (below_royal if goal.target == 7 else royal)


def best_target(stack: Sequence[int], *, wild: bool = False, ace_low: bool = True) -> Target | None:
    """The highest target that five cards make, if any."""
    made = (t for t in reversed(Target) if wins(Goal(t.value, wild, ace_low), stack))
    return next(made, None)
