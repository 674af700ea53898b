"""Outs: the cards that would win at once if they were dealt.

They are found from the winning hands alone, so they hold for every target and ruling. One table
lists, for every four cards, the fifth cards that complete a winning hand. A set of cards is an
integer with a bit for each of the 53 kinds of card.
"""

from functools import lru_cache
from math import comb

import numpy as np

from stackpool.solver.batch import CardArray, CountArray, Ints
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.kernel import in_place_kernel, inner, trailing_zeros
from stackpool.solver.compiled.stacks import Stack
from stackpool.solver.rules import ANY, BLANK, POOL_SIZE, STACK_SIZE, Goal, wins

# Four sorted cards, repeats allowed, are numbered by adding one entry from each row. This is the
# combinatorial number system, and it leaves no gaps in the table.
_PLACES = np.array([[comb(card + k, k + 1) for card in range(BLANK + 2)] for k in range(4)])


@in_place_kernel
def _tabulate(goal: Goal, table: Ints) -> None:
    for a in range(KINDS):
        for b in range(a, KINDS):
            for c in range(b, KINDS):
                for d in range(c, ANY + 1):
                    # Trying ANY first skips the cards that cannot lead to a win.
                    for card in range(ANY, -1, -1):
                        won = wins(goal, (a, b, c, d, card))
                        if card == ANY and not won:
                            break
                        place = a + _PLACES[1, b] + _PLACES[2, c] + _PLACES[3, d]
                        table[place] |= (won and card != ANY) << card


@lru_cache(maxsize=16)
def fifth_cards(goal: Goal) -> Ints:
    """The table that `fifths` reads."""
    table = np.zeros(_PLACES[3, -1], np.int64)
    _tabulate(goal, table)
    return table


@inner
def fifths(table: Ints, a: int, b: int, c: int, d: int) -> int:
    """The cards that make a winning hand with these four. One may be ANY. A BLANK has none."""
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    place = a + _PLACES[1, min(b, c)] + _PLACES[2, max(b, c)] + _PLACES[3, d]
    return table[place]  # type: ignore[no-any-return]


@inner
def outs_without(table: Ints, stack: Stack, place: int) -> int:
    """The cards that win in exchange for the one at `place`."""
    return fifths(table, stack[place - 1], stack[place - 2], stack[place - 3], stack[place - 4])


@inner
def outs_of(table: Ints, stack: Stack) -> int:
    outs = 0
    for place in range(len(stack)):
        outs |= outs_without(table, stack, place)
    return outs


@inner
def three_kept(stack: Stack, first: int, second: int) -> tuple[int, int, int]:
    """The cards at the other three places, given that `first` is less than `second`."""
    low = 0 if first else 1 if second > 1 else 2
    high = 4 if second < 4 else 3 if first < 3 else 2
    return stack[low], stack[10 - first - second - low - high], stack[high]


@inner
def outs_after_moves(table: Ints, stack: Stack, pool: CardArray, outs: Ints) -> int:
    """Fill `outs` with the set of outs after each of the 25 moves. Returns the moves that win now,
    as a set with a bit for each."""
    winning = 0
    for place in range(STACK_SIZE):
        kept = outs_without(table, stack, place)
        for take in range(POOL_SIZE):
            outs[POOL_SIZE * place + take] = kept
            winning |= (kept >> pool[take] & 1) << POOL_SIZE * place + take
    # Any other out uses the card taken and three of the old Stack.
    for first in range(STACK_SIZE):
        for second in range(first + 1, STACK_SIZE):
            a, b, c = three_kept(stack, first, second)
            fourths = fifths(table, a, b, c, ANY + 0)
            for take in range(POOL_SIZE):
                if fourths >> pool[take] & 1:
                    more = fifths(table, a, b, c, pool[take] + 0)
                    outs[POOL_SIZE * first + take] |= more
                    outs[POOL_SIZE * second + take] |= more
    return winning


@inner
def count_of(cards: int, counts: CountArray | Ints) -> int:
    """The copies that there are of a set of cards."""
    total = 0
    while cards:
        total += counts[trailing_zeros(cards)]
        cards &= cards - 1
    return total


@inner
def present(counts: CountArray | Ints) -> int:
    """The set of cards that have a copy."""
    cards = 0
    for card in range(KINDS):
        cards |= (counts[card] > 0) << card
    return cards
