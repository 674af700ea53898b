"""Whether a target can still be made at all, and why not."""

from collections.abc import Sequence

from stackpool.solver.cards import ACE, JOKER, KINDS, RANK_PLURALS, TEN, tally
from stackpool.solver.deck import NO_CARDS, STANDARD, Deck
from stackpool.solver.rules import ANY, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target


def within_reach(
    goal: Goal,
    stack: Sequence[int],
    unseen: Sequence[int],
    pools_left: int,
    deck: Deck = STANDARD,
) -> bool:
    """Whether some order of the unseen cards, and some choice of those missing, lets a Stack win.

    `unseen` is a count for each card. An empty `stack` asks whether the unseen cards alone can.
    It tries to build a winning hand one card at a time, in card order.
    """
    held = tally(stack)
    cards = [card for card in range(KINDS) if held[card] or unseen[card]]
    candidates = list(map(min, unseen, deck.candidates)) if deck.missing else NO_CARDS
    held_from = [sum(held[card:]) for card in cards]  # The cards held from each of those on.

    def extend(hand: tuple[int, ...], first: int, takes: int, spare: int) -> bool:
        """`takes` of the hand's cards must come from Pools, and `spare` more candidates can be
        there. The next card is `cards[first]` or a later one."""
        lacking = STACK_SIZE - len(hand)
        if not wins(goal, hand + (ANY,) * lacking):
            return False
        # Unknown cards could be whatever the hand still lacks, at one Pool each.
        if lacking <= min(deck.unknown, pools_left - takes):
            return True
        for index, card in enumerate(cards[first:], first):
            if takes + lacking - held_from[index] > pools_left:
                break
            copies, most = hand.count(card), held[card] + unseen[card]
            needed = takes + (copies >= held[card])
            left = spare - (copies >= most - candidates[card])
            fits = copies < most and needed <= pools_left and left >= 0
            if fits and extend((*hand, card), index, needed, left):
                return True
        return False

    return extend((), 0, 0, sum(candidates) - deck.missing)


LACKS = {
    Target.TWO_PAIR: "two pairs and an odd card, in more than one suit",
    Target.THREE_OF_A_KIND: "three of a rank and two odd cards, in more than one suit",
    Target.STRAIGHT: "five ranks in a row, in more than one suit",
    Target.FLUSH: "five cards of one suit that make nothing better",
    Target.FULL_HOUSE: "three of one rank and two of another",
    Target.FOUR_OF_A_KIND: "four of a rank and an odd card",
    Target.STRAIGHT_FLUSH: "five cards in a row in one suit, below a royal",
    Target.ROYAL_FLUSH: "the ten to the ace of one suit",
}


def why_impossible(deck: Deck, target: Target) -> str | None:
    """Why no shuffle of the deck can win, or None if one can."""
    goal = deck.goal(target)
    if within_reach(goal, (), deck.counts, STACK_SIZE, deck):
        return None
    absent = [RANK_PLURALS[r] for r in range(TEN, ACE + 1) if not any(deck.counts[4 * r :][:4])]
    if target == Target.ROYAL_FLUSH and len(absent) > goal.wild * deck.counts[JOKER]:
        return f"the deck has no {' or '.join(absent)}"
    if goal.or_better and target != Target.ROYAL_FLUSH:
        return f"the deck holds neither {target.phrase} nor a better hand"
    return f"the deck does not hold {LACKS[target]}"
