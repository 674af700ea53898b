"""The hand that is wanted and the hand that won, in words.

Under the written rules both are simply the target. Under the house rule "or better" they differ,
and a sentence that named the target alone would be false.
"""

from collections.abc import Sequence

from stackpool.solver.rules import Goal, wins
from stackpool.solver.targets import Target


def wanted(goal: Goal) -> str:
    """What the Stack must become, such as "a flush" or "a flush or better"."""
    target = Target(goal.target)
    return (
        f"{target.phrase} or better" if goal.or_better and target < max(Target) else target.phrase
    )


def better_hand(goal: Goal, stack: Sequence[int]) -> Target | None:
    """The highest hand above the target that a Stack makes, if it makes one."""
    above = (target for target in reversed(Target) if target > goal.target)
    return next((target for target in above if _is_exactly(target, goal, stack)), None)


def made(goal: Goal, stack: Sequence[int]) -> str:
    """What a winning Stack is, such as "a flush" or "a full house (better than a flush)"."""
    target = Target(goal.target)
    if not goal.or_better or _is_exactly(target, goal, stack):
        return target.phrase
    # Five of a kind is the one winning hand that is not a target.
    hand = better_hand(goal, stack)
    return f"{hand.phrase if hand else 'five of a kind'} (better than {target.phrase})"


def already_won(goal: Goal, stack: Sequence[int]) -> str:
    """The clause that says why a winning Stack needs no swap."""
    return f"the Stack is already {made(goal, stack)}"


def _is_exactly(target: Target, goal: Goal, stack: Sequence[int]) -> bool:
    return wins(goal._replace(target=int(target), or_better=False), stack)
