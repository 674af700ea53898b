"""What a target can see of a deck, so that decks which it cannot tell apart are measured once.

A deck's *shape*, for one target, is what is left when everything that the target ignores is
forgotten. Four of a kind sees only the deck's size and rulings, and how many cards there are of
each rank that has enough. So pulling the 9♣ and pulling the K♦ give the same shape.

Sharing games between two such decks is sound because their cards can be paired off so that the
target's plans in one become its plans in the other. Every shuffle of one then plays just like a
shuffle of the other, and the best play has the same chance.

There are two exceptions. A Stack can fill a plan and yet not win, because it makes a better hand,
as a straight does if it is all of one suit. And a strategy may favour some cards, as `instinct`
does high ones. So a shape only guides the search, which remeasures a promising deck on its own
cards. `symmetry` forgets less, and holds exactly for the best play.

Two house rules change which hands win: "or better", and wraparound. A target that they touch sees
every card, so its shape forgets only the names of the suits.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import groupby

from stackpool.solver.cards import JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.plans import Plan, plans_for
from stackpool.solver.rules import STACK_SIZE
from stackpool.solver.targets import Target

Counts = tuple[int, ...]


def _suit_counts(deck: Deck, target: Target) -> list[Counts]:
    """Return, for each suit, its copies of each rank along the target's windows, from low to high.

    A low ace comes first. Any target but the straight flush is given the straight's windows, since
    a straight can spoil it.
    """
    along = target if target == Target.STRAIGHT_FLUSH else Target.STRAIGHT
    unit, _, plans = plans_for(deck.goal(along))
    windows = list(
        dict.fromkeys(tuple(g >> 2 if unit == "card" else g for g, _ in p) for p in plans)
    )
    ranks = [*windows[0], *(window[-1] for window in windows[1:])]
    return [tuple(deck.counts[4 * rank + suit] for rank in ranks) for suit in range(4)]


def live_plans(deck: Deck, target: Target, told: bool = True) -> tuple[list[Plan], Counter[int]]:
    """Return the plans that the deck has the cards for, and how many cards it has of each group.

    To a player who is not `told` of the changes, every plan seems live.
    """
    _, group_of, plans = plans_for(deck.goal(target))
    held = Counter(group_of[card] for card in deck.cards)
    wilds = deck.goal(target).wild * deck.counts[JOKER]
    lacks = (sum(max(0, need - held[group]) for group, need in plan) for plan in plans)
    return [
        plan for plan, lack in zip(plans, lacks, strict=True) if lack <= wilds or not told
    ], held


def _either_way(counts: Sequence[int]) -> Counts:
    """Return the counts or their reverse, whichever sorts first, so that mirror images agree."""
    return min(tuple(counts), tuple(reversed(counts)))


def _rulings(deck: Deck) -> Hashable:
    """Return what every target sees: a deck's size, jokers, rulings, rules and missing cards."""
    # Cards that were seen tell ranks and suits apart, so such a deck is like no other.
    unknown = (deck.counts, deck.seen) if any(deck.seen) else ()
    jokers = deck.counts[JOKER], deck.jokers
    return deck.size, jokers, deck.ace_low, deck.rules, deck.missing, unknown


def _whole_suits(deck: Deck) -> Hashable:
    """Return a key that is equal only for decks that differ by the names of their suits."""
    return _rulings(deck), tuple(sorted(deck.counts[suit:JOKER:4] for suit in range(4)))


def symmetry(deck: Deck, target: Target) -> Hashable:
    """Return a key that is equal only for decks whose optimal odds are exactly the same.

    Such decks differ only by renaming suits or, where the target allows it, by reading the ranks
    backwards.
    """
    if deck.rules.or_better or deck.rules.wraparound:
        return _whole_suits(deck)
    suits = _suit_counts(deck, target)
    mirrored = suits if target == Target.ROYAL_FLUSH else [counts[::-1] for counts in suits]
    return _rulings(deck), min(tuple(sorted(suits)), tuple(sorted(mirrored)))


@lru_cache(maxsize=4096)
def shape(deck: Deck, target: Target, told: bool = True) -> Hashable:
    """Return the deck's shape for a target, as a key. `told` is as in `live_plans`."""
    wraps = deck.rules.wraparound and target in (Target.STRAIGHT, Target.STRAIGHT_FLUSH)
    if wraps or (deck.rules.or_better and target != Target.ROYAL_FLUSH):
        return target, _whole_suits(deck)
    parts: list[Counts]
    if target == Target.STRAIGHT:
        # A straight sees the number of cards of each rank, in order.
        parts = [_either_way(list(map(sum, zip(*_suit_counts(deck, target), strict=True))))]
    elif target == Target.STRAIGHT_FLUSH:
        suits = _suit_counts(deck, target)
        # With no joker to bridge it, an absent card cuts a suit into stretches that share no plan.
        if told and not deck.goal(target).wild:
            suits = [
                tuple(stretch) for suit in suits for held, stretch in groupby(suit, bool) if held
            ]
        parts = [_either_way(counts) for counts in suits if len(counts) >= STACK_SIZE]
    else:
        # The other targets see only the size of each group that a live plan uses, in no order.
        plans, held = live_plans(deck, target, told)
        if target == Target.ROYAL_FLUSH:
            parts = [tuple(sorted(held[card] for card, _ in plan)) for plan in plans]
        else:
            parts = [(held[group],) for group in {group for plan in plans for group, _ in plan}]
    return target, _rulings(deck), tuple(sorted(parts))
