"""A short, true reason for a swap, such as "three nines held, one unseen".

The reason names the most promising plan that the swap leaves: the cards held toward it, and those
that can still fill it. It describes the new Stack for the player, and plays no part in choosing the
swap, which comes from the values.
"""

from collections.abc import Sequence
from typing import NamedTuple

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
from stackpool.solver.plans import Plan, plans_for
from stackpool.solver.position import Position, Swap
from stackpool.solver.rules import STACK_SIZE, wins
from stackpool.solver.targets import Target
from stackpool.solver.wording import in_letters, listed


def some(count: int, noun: str, plural: str) -> str:
    """Return a count in words with its noun, such as "no nines" or "one nine"."""
    return f"{in_letters(count) if count else 'no'} {noun if count == 1 else plural}"


class Prospects(NamedTuple):
    """For each group that plans draw on, the cards held and the cards unseen."""

    held: list[int]
    left: list[int]

    @classmethod
    def of(cls, position: Position, cards: Sequence[int]) -> "Prospects":
        """Count the groups as if the player held `cards`. Jokers count only if they are wild."""
        group_of = plans_for(position.goal).group_of
        held, left, wild = [0] * KINDS, [0] * KINDS, position.goal.wild
        for card in range(KINDS if wild else JOKER):
            left[group_of[card]] += position.unseen[card]
        for card in cards:
            held[group_of[card]] += card != JOKER or wild
        return cls(held, left)

    def promise(self, plan: Plan) -> tuple[int, int, int]:
        """Return a key that sorts the most promising plan first.

        Its parts are the plan's shortfall, its gaps before any joker fills one, and, negated, the
        product of the unseen cards in each group that has a gap.
        """
        held, left = self
        short = gaps = 0
        supply = 1
        for group, need in plan:
            if (gap := need - held[group]) > 0:
                gaps += gap
                short += max(0, gap - left[group])
                supply *= left[group]
        return max(0, short - held[JOKER] - left[JOKER]), gaps, -supply

    def shortfall(self, plan: Plan) -> int:
        """Return how many cards a plan needs and can no longer get. It is dead unless this is 0."""
        return self.promise(plan)[0]

    def gap(self, plan: Plan) -> int:
        """Return how many cards a plan needs and does not hold. Each wild joker held makes it one
        fewer.
        """
        return max(0, self.promise(plan)[1] - self.held[JOKER])


def explain(position: Position, swap: Swap) -> str:
    """Return the reason for a swap, as a clause with no capital or full stop."""
    stack, _ = position.after(swap)
    if wins(position.goal, stack):
        return f"that makes {position.target.phrase}"
    unit, _, plans = plans_for(position.goal)
    held, left = prospects = Prospects.of(position, stack)
    plan = min(plans, key=prospects.promise)
    jokers = [some(held[JOKER], "wild joker", "wild jokers")] if held[JOKER] else []
    if len(plan) == STACK_SIZE:
        return _window(position, stack, plan, held, left, jokers)
    nouns = (SUIT_NAMES, SUIT_PLURALS) if unit == "suit" else (RANK_NAMES, RANK_PLURALS)
    groups = [group for group, _ in plan if held[group]] or [group for group, _ in plan]
    have = [some(held[group], nouns[0][group], nouns[1][group]) for group in groups]
    if len(groups) == 1 and not jokers:
        return f"{have[0]} held, {in_letters(left[groups[0]])} unseen"
    unseen = [some(left[group], nouns[0][group], nouns[1][group]) for group in groups]
    return f"{listed(have + jokers)} held; {listed(unseen)} unseen"


def _window(
    position: Position,
    stack: Sequence[int],
    plan: Plan,
    held: list[int],
    left: list[int],
    jokers: list[str],
) -> str:
    """Return the reason where the plan is five ranks in a row.

    One card from a win, it counts the outs, which may complete other plans too. Further away, it
    lists the cards still wanted. `jokers` holds the words for any wild jokers held.
    """

    def name(group: int) -> str:
        by_rank = position.target == Target.STRAIGHT
        return RANKS[group].replace("T", "10") if by_rank else str(CARDS[group])

    have = [name(group) for group, _ in plan if held[group]] + jokers
    gaps = [group for group, _ in plan if not held[group]]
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
    wanted = [name(group) for group in gaps if left[group]] + ["a wild joker"] * (left[JOKER] > 0)
    return f"{listed(have)} held; {listed(wanted)} still unseen"
