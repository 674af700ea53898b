"""The rules written plainly, card by card, with no symmetry and no code shared with the solvers."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb

JOKER = 52


def category(cards, ace_low=True, wraparound=False):
    """The difficulty of the target that five cards make, or 0. A joker here is a blank."""
    ranks = sorted(card // 4 for card in cards if card != JOKER)
    shape = sorted(Counter(ranks).values(), reverse=True)
    flush = len(ranks) == 5 and len({card % 4 for card in cards}) == 1
    straight = len(shape) == 5 and (ranks[4] - ranks[0] == 4 or (ace_low and ranks[3:] == [3, 12]))
    if wraparound and len(shape) == 5:
        straight = any(sorted((low + step) % 13 for step in range(5)) == ranks for low in ranks)
    if shape == [5]:
        return 0
    made = {
        8: flush and straight and ranks == [8, 9, 10, 11, 12],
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
def targets_made(stack, wild, ace_low, or_better=False, wraparound=False):
    kept = tuple(card for card in stack if card != JOKER or not wild)
    # Two suits are choice enough: the Stack's own, for a flush, and another, to avoid one.
    suit = kept[0] % 2 if kept else 0
    choices = combinations_with_replacement(range(suit, 52, 2), 5 - len(kept))
    made = {category(kept + choice, ace_low, wraparound) for choice in choices}
    if or_better:
        five_of_a_kind = JOKER not in kept and len({card // 4 for card in kept}) == 1
        return set(range(1, max(*made, 6 if five_of_a_kind else 0) + 1))
    return made


def pool_sizes(cards, pool_size=5, max_pools=None, short_last_pool=False, **other_rules):
    """The size of each Pool that is dealt from this many cards."""
    sizes = []
    while cards >= (1 if short_last_pool else pool_size) and len(sizes) != max_pools:
        sizes.append(min(cards, pool_size))
        cards -= sizes[-1]
    return tuple(sizes)


def _game(target, wild, ace_low, may_pass=False, or_better=False, wraparound=False, **sizes):
    """Two functions: whether a Stack wins, and the Stacks that it can become after a Pool."""

    @cache
    def wins(stack):
        return target in targets_made(stack, wild, ace_low, or_better, wraparound)

    @cache
    def taking(stack, take):
        return {tuple(sorted((*kept, take))) for kept in combinations(stack, 4)}

    def stacks_after(stack, pool):
        return set([stack] if may_pass else []).union(*(taking(stack, take) for take in pool))

    return wins, stacks_after


def _sizes(ahead):
    """The Pools ahead are given as their sizes, or as a number of Pools of five."""
    return (5,) * ahead if isinstance(ahead, int) else tuple(ahead)


def solver(target, wild=False, ace_low=True, **rules):
    """A function from (Stack, unseen cards, Pools ahead) to (chance, expected Pools)."""
    wins, stacks_after = _game(target, wild, ace_low, **rules)

    @cache
    def value(stack, unseen, sizes):
        if wins(stack) or not sizes:
            return float(wins(stack)), 0.0
        pools = Counter(combinations(unseen, sizes[0]))
        win = length = 0.0
        for pool, ways in pools.items():
            rest = list(unseen) if sizes[1:] else []
            for card in pool if rest else ():
                rest.remove(card)
            options = [value(after, tuple(rest), sizes[1:]) for after in stacks_after(stack, pool)]
            best = max(chance for chance, _ in options)
            win += ways * best
            length += ways * min(more for chance, more in options if chance >= best - 1e-12)
        return win / pools.total(), 1 + length / pools.total()

    def from_cards(stack, unseen, ahead):
        return value(tuple(sorted(stack)), tuple(sorted(unseen)), _sizes(ahead))

    return from_cards


def secret_solver(target, wild=False, ace_low=True, **rules):
    """A function from (Stack, cards known to be unseen, candidates, missing, Pools ahead) to the
    (chance, expected Pools) of a player who does not know which candidates are missing.

    The player's belief is every deck that may be left, each with the number of ways to get there.
    """
    wins, stacks_after = _game(target, wild, ace_low, **rules)

    @cache
    def loses(stack, card):
        return not any(map(wins, stacks_after(stack, [card])))

    @cache
    def beliefs_after(belief, size):
        """For each Pool that may come, its chance and the belief that follows."""
        decks_after = defaultdict(Counter)
        for deck, ways in belief:
            for places in combinations(range(len(deck)), size):
                rest = tuple(card for place, card in enumerate(deck) if place not in places)
                decks_after[tuple(deck[place] for place in places)][rest] += ways
        total = sum(decks.total() for decks in decks_after.values())
        return [(pool, d.total() / total, tuple(d.items())) for pool, d in decks_after.items()]

    @cache
    def value(stack, belief, sizes):
        if wins(stack) or not sizes:
            return float(wins(stack)), 0.0
        if len(sizes) == 1:
            losers = [(sum(loses(stack, card) for card in deck), ways) for deck, ways in belief]
            pools = comb(len(belief[0][0]), sizes[0]) * sum(ways for _, ways in belief)
            return 1 - sum(ways * comb(count, sizes[0]) for count, ways in losers) / pools, 1.0
        win, length = 0.0, 1.0
        for pool, chance, after in beliefs_after(belief, sizes[0]):
            options = [value(each, after, sizes[1:]) for each in stacks_after(stack, pool)]
            best = max(won for won, _ in options)
            win += chance * best
            length += chance * min(more for won, more in options if won >= best - 1e-12)
        return win, length

    def from_knowledge(stack, known, candidates, missing, ahead):
        there = combinations(candidates, len(candidates) - missing)
        belief = Counter(tuple(sorted((*known, *cards))) for cards in there)
        return value(tuple(sorted(stack)), tuple(belief.items()), _sizes(ahead))

    return from_knowledge
