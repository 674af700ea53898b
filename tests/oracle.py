"""The rules written plainly, card by card, with no symmetry and no code shared with the solvers."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb

JOKER = 52


def category(cards, ace_low=True):
    """The difficulty of the target that five cards make, or 0. A joker here is a blank."""
    ranks = sorted(card // 4 for card in cards if card != JOKER)
    shape = sorted(Counter(ranks).values(), reverse=True)
    flush = len(ranks) == 5 and len({card % 4 for card in cards}) == 1
    straight = len(shape) == 5 and (ranks[4] - ranks[0] == 4 or (ace_low and ranks[3:] == [3, 12]))
    if shape == [5]:
        return 0
    made = {
        8: flush and straight and ranks[0] == 8,
        7: flush and straight,
        6: shape[:1] == [4],
        5: shape == [3, 2],
        4: flush,
        3: straight,
        2: shape[:1] == [3],
        1: shape[:2] == [2, 2],
    }
    return next((difficulty for difficulty, holds in made.items() if holds), 0)


@cache
def targets_made(stack, wild, ace_low):
    kept = tuple(card for card in stack if card != JOKER or not wild)
    # Two suits are choice enough: the Stack's own, for a flush, and another, to avoid one.
    suit = kept[0] % 2 if kept else 0
    choices = combinations_with_replacement(range(suit, 52, 2), 5 - len(kept))
    return {category(kept + choice, ace_low) for choice in choices}


def solver(target, wild=False, ace_low=True):
    """A function from (Stack, unseen cards, Pools left) to (chance, expected Pools)."""

    @cache
    def stacks_after(stack, take):
        return {tuple(sorted((*stack[:i], take, *stack[i + 1 :]))) for i in range(5)}

    @cache
    def value(stack, unseen, pools_left):
        if target in targets_made(stack, wild, ace_low):
            return 1.0, 0.0
        if not pools_left:
            return 0.0, 0.0
        pools = Counter(combinations(unseen, 5))
        win = length = 0.0
        for pool, ways in pools.items():
            rest = list(unseen) if pools_left > 1 else []
            for card in pool if rest else ():
                rest.remove(card)
            stacks = set().union(*(stacks_after(stack, take) for take in pool))
            options = [value(after, tuple(rest), pools_left - 1) for after in stacks]
            best = max(chance for chance, _ in options)
            win += ways * best
            length += ways * min(more for chance, more in options if chance >= best - 1e-12)
        return win / pools.total(), 1 + length / pools.total()

    return lambda stack, unseen, left: value(tuple(sorted(stack)), tuple(sorted(unseen)), left)


def secret_solver(target, wild=False, ace_low=True):
    """A function from (Stack, cards known to be unseen, candidates, missing, Pools left) to the
    (chance, expected Pools) of a player who does not know which candidates are missing.

    The player's belief is every deck that may be left, each with the number of ways to get there.
    """

    @cache
    def wins(stack):
        return target in targets_made(stack, wild, ace_low)

    @cache
    def stacks_after(stack, take):
        return {tuple(sorted((*kept, take))) for kept in combinations(stack, 4)}

    @cache
    def losing_cards(stack):
        return {c for c in range(53) if not any(map(wins, stacks_after(stack, c)))}

    @cache
    def beliefs_after(belief):
        """For each Pool that may come, its chance and the belief that follows."""
        decks_after = defaultdict(Counter)
        for deck, ways in belief:
            for places in combinations(range(len(deck)), 5):
                rest = tuple(card for place, card in enumerate(deck) if place not in places)
                decks_after[tuple(deck[place] for place in places)][rest] += ways
        total = sum(decks.total() for decks in decks_after.values())
        return [(pool, d.total() / total, tuple(d.items())) for pool, d in decks_after.items()]

    @cache
    def value(stack, belief, pools_left):
        if wins(stack) or not pools_left:
            return float(wins(stack)), 0.0
        if pools_left == 1:
            loses = losing_cards(stack).__contains__
            losers = [(sum(map(loses, deck)), ways) for deck, ways in belief]
            pools = comb(len(belief[0][0]), 5) * sum(ways for _, ways in belief)
            return 1 - sum(ways * comb(count, 5) for count, ways in losers) / pools, 1.0
        win, length = 0.0, 1.0
        for pool, chance, after in beliefs_after(belief):
            stacks = set().union(*(stacks_after(stack, take) for take in pool))
            options = [value(each, after, pools_left - 1) for each in stacks]
            best = max(won for won, _ in options)
            win += chance * best
            length += chance * min(more for won, more in options if won >= best - 1e-12)
        return win, length

    def from_knowledge(stack, known, candidates, missing, pools_left):
        there = combinations(candidates, len(candidates) - missing)
        belief = Counter(tuple(sorted((*known, *cards))) for cards in there)
        return value(tuple(sorted(stack)), tuple(belief.items()), pools_left)

    return from_knowledge
