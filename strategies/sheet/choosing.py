"""Choosing a card by a list's rules, in many positions at once.

All the cards of the Pool, or of the Stack, start out *tied*. Each rule in turn keeps those of the
tied cards that do best by it, going by the counts from counts.py. The leftmost card that is left
is chosen. A set of tied cards is an integer with a bit for each place, the leftmost lowest.

Rule 1, to make a winning swap, needs no counts. `first_wins` is that rule.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Ints
from stackpool.solver.compiled.kernel import in_place_kernel
from stackpool.solver.compiled.outs import fifth_cards, outs_without
from stackpool.solver.compiled.stacks import five
from stackpool.solver.rules import STACK_SIZE
from stackpool.strategies.sheet.counts import Count, Counts
from stackpool.strategies.sheet.vocabulary import JOKER_RULE, Condition, Step

NO_WIN = -1
_COUNT_LIMIT = 256  # A count is one byte, so it is less than this.
# For each set of tied cards, the place of its leftmost. It has room for a Pool of eight.
_LEFTMOST = np.array([(tied & -tied).bit_length() - 1 for tied in range(1 << 8)])


@cache
def _merits(condition: Condition, step: Step) -> Ints:
    """Return how strongly a rule favours a card, for each value of its count. Each is 1 or more."""
    values = np.arange(_COUNT_LIMIT)
    if condition.span:
        least, most = condition.span
        values = ((least <= values) & (values <= most)).astype(np.int64)
    return 1 + values if step == "take" else _COUNT_LIMIT - values


@in_place_kernel
def _narrow(count: Count, merits: Ints, tied: Ints) -> None:
    """Apply one rule: in each row, keep only those `tied` cards that have the top merit."""
    for row in range(len(tied)):
        before = tied[row]
        if not before & (before - 1):  # Only one card is left.
            continue
        top = kept = 0
        for place in range(count.shape[1]):
            merit = merits[count[row, place]] * (before >> place & 1)
            kept = (kept if merit <= top else 0) | (merit >= top) << place
            top = max(top, merit)
        tied[row] = kept


def still_tied(counts: Counts, conditions: Iterable[Condition], step: Step) -> Ints:
    """Return, for each row, the set of cards that these rules leave tied.

    The standing rule for jokers is applied before them.
    """
    rows, cards = counts["joker"].shape
    tied = np.full(rows, (1 << cards) - 1)
    for condition in (JOKER_RULE, *conditions):
        _narrow(counts[condition.counted], _merits(condition, step), tied)
    return tied


def choose(counts: Counts, conditions: Iterable[Condition], step: Step) -> Ints:
    """Return, for each row, the place of the card to take or to give up."""
    return _LEFTMOST[still_tied(counts, conditions, step)]


@in_place_kernel
def _find_first_wins(fifth_cards: Ints, stacks: CardArray, pools: CardArray, moves: Ints) -> None:
    pool_size = pools.shape[1]
    for row in range(len(stacks)):
        stack, first_take = five(stacks[row]), pool_size
        for place in range(STACK_SIZE):
            outs = outs_without(fifth_cards, stack, place)
            for take in range(first_take if outs else 0):
                if outs >> pools[row, take] & 1:
                    moves[row], first_take = pool_size * place + take, take
                    break


def first_wins(batch: Batch) -> Ints:
    """Return each row's winning move, or NO_WIN.

    Of several, it takes the leftmost card that can win, and then gives up the leftmost that will
    do.
    """
    moves = np.full(len(batch), NO_WIN)
    _find_first_wins(fifth_cards(batch.goal), batch.stacks, batch.pools, moves)
    return moves
