"""A short, true reason for a swap, such as "three nines held, one unseen".

The reason names the most promising plan that the swap leaves: the cards held toward it, and those
that can still fill it. It describes the new Stack for the player, and plays no part in choosing the
swap, which comes from the values.
"""

from collections.abc import Sequence

from stackpool.solver.cards import (
    CARDS,
    JOKER,
    KINDS,
    RANK_NAMES,
    RANK_PLURALS,
    RANKS,
    SUIT_NAMES,
    SUIT_PLURALS,
)
from stackpool.solver.hand_words import made
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import STACK_SIZE, wins
from stackpool.solver.targets import Target
from stackpool.solver.wording import in_letters, listed
from stackpool.strategies.advisor.prospects import Aim, Prospects, aims_for


def some(count: int, noun: str, plural: str) -> str:
    """Return a count in words with its noun, such as "no nines" or "one nine"."""
    return f"{in_letters(count) if count else 'no'} {noun if count == 1 else plural}"


def explain(position: Position, swap: Swap) -> str:
    """Return the reason for a swap or a pass, as a clause with no capital or full stop."""
    goal, (stack, _) = position.goal, position.after(swap)
    if wins(goal, stack):
        return f"that makes {made(goal, stack)}"
    prospects = Prospects(position, stack)
    aim = min(aims_for(goal), key=prospects.promise)
    held, left = prospects.counts[aim.hand]
    jokers = [some(held[JOKER], "wild joker", "wild jokers")] if held[JOKER] else []
    if len(aim.plan) == STACK_SIZE:
        reason = _window(position, stack, aim, held, left, jokers)
    else:
        reason = _sets(aim, held, left, jokers)
    return reason if aim.hand == position.target else f"for {aim.hand.phrase}, {reason}"


def _sets(aim: Aim, held: list[int], left: list[int], jokers: list[str]) -> str:
    """Return the reason where the plan is several cards of a suit, or of one or two ranks."""
    by_suit, plan = aim.hand == Target.FLUSH, aim.plan
    nouns = (SUIT_NAMES, SUIT_PLURALS) if by_suit else (RANK_NAMES, RANK_PLURALS)
    groups = [group for group, _ in plan if held[group]] or [group for group, _ in plan]
    have = [some(held[group], nouns[0][group], nouns[1][group]) for group in groups]
    if len(groups) == 1 and not jokers:
        return f"{have[0]} held, {in_letters(left[groups[0]])} unseen"
    unseen = [some(left[group], nouns[0][group], nouns[1][group]) for group in groups]
    return f"{listed(have + jokers)} held; {listed(unseen)} unseen"


def _window(
    position: Position,
    stack: Sequence[int],
    aim: Aim,
    held: list[int],
    left: list[int],
    jokers: list[str],
) -> str:
    """Return the reason where the plan is five ranks in a row.

    One card from a win, it counts the outs, which may complete other plans too. Further away, it
    lists the cards still wanted. `jokers` holds the words for any wild jokers held.
    """

    def name(group: int) -> str:
        by_rank = aim.hand == Target.STRAIGHT
        return RANKS[group].replace("T", "10") if by_rank else str(CARDS[group])

    have = [name(group) for group, _ in aim.plan if held[group]] + jokers
    gaps = [group for group, _ in aim.plan if not held[group]]
    if not have:
        return f"nothing held helps yet, but {name(gaps[0])} to {name(gaps[-1])} is still open"
    if len(gaps) - held[JOKER] <= 1:
        outs = sum(
            position.unseen[card]
            for card in range(KINDS)
            if position.unseen[card]
            and any(
                wins(position.goal, (*stack[:p], card, *stack[p + 1 :])) for p in range(STACK_SIZE)
            )
        )
        return f"{listed(have)} held; {some(outs, 'unseen card wins', 'unseen cards win')}"
    wanted = [name(group) for group in gaps if left[group]]
    if left[JOKER]:
        wanted.append("a wild joker")
    return f"{listed(have)} held; {listed(wanted)} still unseen"
