"""The last two Pools, settled by outs.

With one Pool left, a Stack fails only if the Pool holds none of its outs. With two, the best
swap is one that wins, or else the one that leaves the most outs.

An unseen card is *useful* if taking it adds outs, or if it is one of the outs added. All others are
alike. So only the useful cards of the first Pool are listed, and the rest are just counted.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Ints
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.dealing import Dealing
from stackpool.solver.compiled.kernel import bit_count, inner, trailing_zeros
from stackpool.solver.compiled.outs import count_of, fifths, outs_of, outs_without, three_kept
from stackpool.solver.compiled.stacks import CHOOSE, Stack
from stackpool.solver.rules import ANY, STACK_SIZE

MOST_USEFUL = 62  # Each useful unseen card gets a bit of a 64-bit integer, and two are kept spare.
TOO_MUCH = 1 << 50  # This is more work than any search is allowed.
_PAIRS = tuple(combinations(range(STACK_SIZE), 2))
SETTING_OUT = 60  # The work of `two_pools` before it tries a Pool, in Pools tried. It was timed.


class Scratch(NamedTuple):
    """What `two_pools` works out. A set of *copies* has a bit for each useful unseen card, where a
    set of cards has one for each kind."""

    outs: Ints  # Cards × 5: the set of outs after taking that card and giving up that place.
    copies: Ints  # For each card, the set of its copies.
    options: Ints  # Copies × 5: for each discard worth trying, the copies that become outs.
    certain: Ints  # Copies × 5: for the same, the number of old outs that it keeps.
    choices: Ints  # For each copy, the number of discards worth trying once it is taken.
    kept: Ints  # For each place in the Stack, the set of outs that remain without it.


def new_scratch() -> Scratch:
    by_bit = (MOST_USEFUL, STACK_SIZE)
    return Scratch(
        np.zeros((KINDS, STACK_SIZE), np.int64),
        np.zeros(KINDS, np.int64),
        np.zeros(by_bit, np.int64),
        np.zeros(by_bit, np.int64),
        np.zeros(MOST_USEFUL, np.int64),
        np.zeros(STACK_SIZE, np.int64),
    )


@inner
def _find_new_outs(
    table: Ints, stack: Stack, others: int, cards: int, work: Scratch
) -> tuple[int, int]:
    """Fill in `outs`. Returns the cards among `others` that add outs, and all that they add."""
    takes = added = 0
    for first, second in _PAIRS:
        a, b, c = three_kept(stack, first, second)
        fourths = fifths(table, a, b, c, ANY) & others
        for _ in range(bit_count(fourths)):
            take = trailing_zeros(fourths)
            fourths ^= 1 << take
            outs = fifths(table, a, b, c, take) & cards
            if outs:
                for place in range(0 if takes >> take & 1 else STACK_SIZE):
                    work.outs[take, place] = work.kept[place]
                work.outs[take, first] |= outs
                work.outs[take, second] |= outs
                takes |= 1 << take
                added |= outs
    return takes, added


@inner
def _list_options(take: int, bit: int, winners: int, unseen: Ints, work: Scratch) -> None:
    """List the discards after taking a card, less any whose outs another's include."""
    count = 0
    for place in range(STACK_SIZE):
        outs, bettered = work.outs[take, place], False
        for other in range(STACK_SIZE):
            theirs = work.outs[take, other]
            bettered |= not outs & ~theirs and (outs != theirs or other < place)
        if not bettered:
            copies, rest = 0, outs & ~winners
            while rest:
                copies |= work.copies[trailing_zeros(rest)]
                rest &= rest - 1
            work.options[bit, count] = copies
            work.certain[bit, count] = count_of(outs & winners, unseen)
            count += 1
    work.choices[bit] = count


@inner
def two_pools(
    table: Ints,
    dealing: Dealing,
    stack: Stack,
    unseen: Ints,
    cards: int,
    count: int,
    most_work: int,
    work: Scratch,
) -> tuple[float, float, int]:
    """With two Pools left: the chance of failing, the expected Pools and the work done.

    `count` cards are unseen. `cards` is the set of those that may matter, and `unseen` has their
    counts. If it would take over `most_work`, the work is TOO_MUCH and the values mean nothing.
    """
    first_size, last_size = dealing.size, dealing.last_size
    winners = least = 0  # `least` is the outs that the Stack can keep whatever the first Pool is.
    for place in range(STACK_SIZE):
        work.kept[place] = outs_without(table, stack, place) & cards
        winners |= work.kept[place]
        least = max(least, count_of(work.kept[place], unseen))
    if dealing.may_pass:
        least = count_of(winners, unseen)
    takes, added = _find_new_outs(table, stack, cards & ~winners, cards, work)
    useful = (takes | added) & ~winners
    bits, losers = count_of(useful, unseen), count - count_of(winners, unseen)
    if bits > MOST_USEFUL or CHOOSE[bits, first_size] > most_work:
        return 1.0, 2.0, TOO_MUCH
    bit, rest = 0, useful
    while rest:
        card = trailing_zeros(rest)
        work.copies[card] = ((1 << unseen[card]) - 1) << bit
        bit, rest = bit + unseen[card], rest & rest - 1
    while useful:
        card = trailing_zeros(useful)
        useful &= useful - 1
        for copy in range(unseen[card]):
            bit = trailing_zeros(work.copies[card]) + copy
            work.choices[bit] = 0
            if takes >> card & 1:
                _list_options(card, bit, winners, unseen, work)
    fail, tried = 0.0, SETTING_OUT
    for size in range(max(0, first_size - (losers - bits)), min(first_size, bits) + 1):
        pool, ways = (1 << size) - 1, 0.0
        while pool < 1 << bits:
            most, rest = least, pool
            while rest:
                bit = trailing_zeros(rest)
                rest &= rest - 1
                for option in range(work.choices[bit]):
                    outs = work.certain[bit, option] + bit_count(work.options[bit, option] & ~pool)
                    most = max(most, outs)
            ways += CHOOSE[count - first_size - most, last_size]
            tried += 1
            if not pool:
                break
            # This goes on to the next number with as many bits set (Gosper's hack).
            carried = pool + (pool & -pool)
            pool = carried | ((pool ^ carried) >> (trailing_zeros(pool) + 2))
        fail += ways * CHOOSE[losers - bits, first_size - size]
    pools = CHOOSE[count, first_size]
    fail /= pools * CHOOSE[count - first_size, last_size]
    return fail, 1 + CHOOSE[losers, first_size] / pools, tried


@inner
def one_pool(table: Ints, stack: Stack, unseen: Ints, count: int, size: int) -> float:
    """The chance that a Pool of `size` cards holds no out."""
    losers = count - count_of(outs_of(table, stack), unseen)
    return float(CHOOSE[losers, size] / CHOOSE[count, size])
