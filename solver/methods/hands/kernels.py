"""The compiled part of the search over hands.

    fail(position) = mean over Pools of the least fail(position after a swap)

Trying every Pool card by card would take too long, so three things cut it down:

- A card is *dead* once it lies in no winning hand still within reach. Dead cards are all alike, so
  a Pool is just its live cards and a number of dead ones.
- Any live card is at least as good to hold as a dead one. So a dead card is given up whenever the
  Stack has one, and taken only when the Pool has nothing else. For the same reason, a pass is
  tried only when the Stack has no dead card.
- A Pool with an out is a win, and is not visited.

compiled/search.py explains the list of pending positions and the bursts.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import TIE, CardArray, Floats, Ints
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.dealing import Dealing
from stackpool.solver.compiled.kernel import in_place_kernel, inner, kernel, trailing_zeros
from stackpool.solver.compiled.memo import STAGE_KEYS, Slots, find, scatter
from stackpool.solver.compiled.outs import fifths, outs_of, outs_without, present
from stackpool.solver.compiled.search import BURST, FAN, store
from stackpool.solver.compiled.stacks import CHOOSE, Stack, five, swapped
from stackpool.solver.methods.hands.last_pools import (
    SETTING_OUT,
    TOO_MUCH,
    Scratch,
    one_pool,
    two_pools,
)
from stackpool.solver.rules import ANY, BLANK, STACK_SIZE

# A position is a row of numbers, in these parts.
UNSEEN = slice(KINDS)  # For each card, its unseen copies. It is 0 for a dead card.
STACK = KINDS  # The Stack's five cards begin here.
HELD = slice(STACK, STACK + STACK_SIZE)
COUNT = STACK + STACK_SIZE  # The number of unseen cards, the dead ones included.
POOLS_LEFT = COUNT + 1
ROW = POOLS_LEFT + 1  # The length of a row.

DEAD = BLANK  # This stands in a Stack for any dead card.
# With more winning hands than this, few cards are dead, and looking for them does not pay.
MOST_HANDS = 2_000
_HELD_KEYS = scatter(np.arange(DEAD + 1), 3)
_UNSEEN_KEYS = scatter(np.arange(DEAD + 1), 4)
# These are in units of work, which are Pools tried. The first two were found by timing.
LOOK_UP_WORK = 4
_VISIT_WORK = 16  # Marking the dead cards takes half a unit more for each winning hand.
_BURST_WORK = 5_000_000  # After about 0.05 s Python gets control, to show progress or stop.


class Question(NamedTuple):
    """What stays the same through one search."""

    fifth_cards: Ints  # The table from compiled/outs.py.
    dealing: Dealing
    hands: Ints  # Hands × 5, as `list_winning_hands` writes them.
    late: Slots  # A memo of positions with two Pools left. A new one overwrites an old one.
    work: Ints  # One number: the work that may still be done.
    scratch: Scratch


@in_place_kernel
def list_winning_hands(fifth_cards: Ints, counts: Ints, hands: Ints) -> int:
    """Write each winning hand of these cards, sorted, into `hands`, and return the rows used.

    Row 0 is left alone, so that a list of no hands differs from no list. If the hands do not fit
    this returns 0, and then no card is ever taken for dead.
    """
    cards, found = present(counts), 1
    for a in range(KINDS):
        for b in range(a, KINDS if counts[a] else 0):
            for c in range(b, KINDS if counts[b] else 0):
                fourths = fifths(fifth_cards, a, b, c, ANY) & cards >> c << c if counts[c] else 0
                while fourths:
                    d = trailing_zeros(fourths)
                    fourths &= fourths - 1
                    last = fifths(fifth_cards, a, b, c, d) & cards >> d << d
                    while last:
                        if found == len(hands):
                            return 0
                        hand = hands[found]
                        hand[0], hand[1], hand[2], hand[3] = a, b, c, d
                        hand[4] = trailing_zeros(last)
                        found, last = found + 1, last & last - 1
    return found


@inner
def _key(position: Ints) -> int:
    key = STAGE_KEYS[position[COUNT], position[POOLS_LEFT]]
    for card in range(KINDS):
        key += position[card] * _UNSEEN_KEYS[card]
    for place in range(STACK, COUNT):
        key += _HELD_KEYS[position[place]]
    return int(key)


@inner
def _mark_dead(hands: Ints, position: Ints, held: Ints) -> None:
    """Zero a position's dead unseen cards, and turn its dead held ones into DEAD.

    `held` is room to count the Stack's cards in. It must be all zeros, and is left so.
    """
    for place in range(STACK, COUNT):
        held[position[place]] += 1
    live = 0 if len(hands) else -1
    for hand in range(1, len(hands)):
        takes = copy = cards = 0  # `copy` counts the repeats of one card within the hand.
        for place in range(STACK_SIZE):
            card = hands[hand, place]
            copy = copy + 1 if cards >> card else 1
            cards |= 1 << card
            takes += copy > held[card]
            if copy > held[card] + position[card]:
                takes = TOO_MUCH
                break
        live |= cards if takes <= position[POOLS_LEFT] else 0
    for card in range(KINDS):
        position[card] *= live >> card & 1
    for place in range(STACK, COUNT):
        held[position[place]] = 0
        position[place] = position[place] if live >> position[place] & 1 else DEAD


@inner
def _late_value(
    question: Question, stack: Stack, position: Ints, cards: int
) -> tuple[float, float]:
    fail, pools, work = two_pools(
        question.fifth_cards,
        question.dealing,
        stack,
        position,
        cards,
        position[COUNT],
        question.work[0],
        question.scratch,
    )
    question.work[0] -= work
    return fail, pools


@inner
def _try_swaps(
    question: Question,
    slots: Slots,
    pending: Ints,
    top: int,
    after: Ints,
    key: int,
    cards: int,
    takes: int,
) -> tuple[float, float, int]:
    """The best swap's chance of failing and Pools, and the new length of `pending`.

    `after` is the position once the Pool is gone and before the swap, and `key` is its key. `cards`
    is the set of its live unseen cards, and `takes` the set of cards worth taking from the Pool.
    A swap whose value is not yet known is added to `pending` at `top`.
    """
    stack, least, fewest = five(after[STACK:]), 2.0, 0.0
    gives = 0
    for card in stack:
        gives |= 1 << card
    may_pass = question.dealing.may_pass and not gives >> DEAD
    gives = 1 << DEAD if gives >> DEAD else gives
    for place in range(STACK_SIZE):
        rest = takes if gives >> stack[place] & 1 else 0
        if place == 0 and may_pass:
            rest |= 1 << stack[0]  # To pass is to swap the first card for itself.
        gives &= ~(1 << stack[place])
        while rest:
            take = trailing_zeros(rest)
            rest &= rest - 1
            child = key + _HELD_KEYS[take] - _HELD_KEYS[stack[place]]
            question.work[0] -= LOOK_UP_WORK
            if after[POOLS_LEFT] == 2:
                slot = question.late[child & len(question.late) - 1]
                if slot["key"] != child:
                    value = _late_value(question, swapped(stack, place, take), after, cards)
                    slot["key"], slot["fail"], slot["pools"] = child, value[0], value[1]
            else:
                slot = slots[find(slots, child)]
                if not slot["key"]:
                    for column in range(ROW):
                        pending[top, column] = after[column]
                    pending[top, STACK + place] = take
                    top += 1
            fail, pools = slot["fail"], slot["pools"]
            if fail < least - TIE or (fail <= least + TIE and pools < fewest):
                least, fewest = fail, pools
    return least, fewest, top


@inner
def _visit(
    question: Question, slots: Slots, pending: Ints, row: int, after: Ints, ways: Floats
) -> tuple[float, float, int]:
    """The chance of failing and the Pools for `pending[row]`, and the new length of `pending`.

    The value holds only if that did not grow. `after` is room for a position, and `ways` for the
    number of ways to draw the first 0, 1, 2, ... live cards of the Pool at hand.
    """
    position, top = pending[row], row + 1
    stack, count, cards = five(position[STACK:]), position[COUNT], present(position)
    if not cards:
        return 1.0, float(position[POOLS_LEFT]), top
    if position[POOLS_LEFT] == 2:
        fail, pools = _late_value(question, stack, position, cards)
        return fail, pools, top
    for column in range(ROW):
        after[column] = position[column]
    pool_size = question.dealing.size  # With three or more left, the next is not the last.
    moves = STACK_SIZE * pool_size + question.dealing.may_pass
    after[COUNT], after[POOLS_LEFT] = count - pool_size, position[POOLS_LEFT] - 1
    key, drawable, dead = _key(after), cards & ~outs_of(question.fifth_cards, stack), count
    for card in range(KINDS):
        dead -= position[card]
    fail = pools = 0.0
    # The live cards of a Pool are drawn in rising order, and `drawn` holds them, a byte each.
    size = drawn = takes = card = 0
    ways[0] = 1
    while top <= row + FAN - moves and question.work[0] > 0:
        weight = ways[size] * CHOOSE[dead, pool_size - size]
        if weight:
            best = _try_swaps(question, slots, pending, top, after, key, cards, takes or 1 << DEAD)
            fail, pools, top = fail + weight * best[0], pools + weight * best[1], best[2]
        choices = (drawable & cards) >> card << card if size < pool_size else 0
        while size and not choices:  # Put the last card back, and try the next one instead.
            size, card, drawn = size - 1, drawn & 255, drawn >> 8
            after[card] += 1
            key, cards = key + _UNSEEN_KEYS[card], cards | 1 << card
            takes &= ~((after[card] == position[card]) << card)
            choices = drawable >> card + 1 << card + 1
        if not choices:
            break
        card = trailing_zeros(choices)
        ways[size + 1] = ways[size] * after[card] / (position[card] - after[card] + 1)
        size, drawn, takes = size + 1, drawn << 8 | card, takes | 1 << card
        after[card] -= 1
        key, cards = key - _UNSEEN_KEYS[card], cards & ~((after[card] == 0) << card)
    return fail / CHOOSE[count, pool_size], 1 + pools / CHOOSE[count, pool_size], top


@kernel
def burst(question: Question, slots: Slots, pending: Ints, count: int) -> tuple[int, int]:
    """One burst of a `Search`. It gives the search up once the question's work is spent."""
    held, after, ways = np.zeros(DEAD + 1, np.int64), np.zeros(ROW, np.int64), np.zeros(ROW)
    solved, pause = 0, max(0, question.work[0] - _BURST_WORK)
    while count and solved < BURST - 1 and question.work[0] > pause:
        row = count = count - 1
        key = _key(pending[row])
        if slots[find(slots, key)]["key"]:
            continue
        # Its dead cards are marked in a copy, since its parent will look for it by this key.
        for column in range(ROW):
            pending[row + 1, column] = pending[row, column]
        _mark_dead(question.hands, pending[row + 1], held)
        question.work[0] -= _VISIT_WORK + len(question.hands) // 2
        slot = slots[find(slots, _key(pending[row + 1]))]
        fail, pools = slot["fail"], slot["pools"]
        if not slot["key"]:
            fail, pools, top = _visit(question, slots, pending, row + 1, after, ways)
            if top > row + 2:
                count = top
                continue
            store(slots, _key(pending[row + 1]), fail, pools)
        store(slots, key, fail, pools)
        solved += 2
    return count if question.work[0] > 0 else 0, solved


@in_place_kernel
def mark_dead_in_rows(hands: Ints, positions: Ints, held: Ints) -> None:
    for row in range(len(positions)):
        _mark_dead(hands, positions[row], held)


@kernel
def read(slots: Slots, positions: Ints) -> Floats:
    """2 × positions: the chance of failing and the Pools of positions that have been solved."""
    values = np.empty((2, len(positions)))
    for row, position in enumerate(positions):
        slot = slots[find(slots, _key(position))]
        values[0, row], values[1, row] = slot["fail"], slot["pools"]
    return values


@in_place_kernel
def late_values(
    fifth_cards: Ints,
    dealing: Dealing,
    stacks: CardArray,
    unseen: Ints,
    pools_left: int,
    work: Scratch,
    values: Floats,
) -> int:
    """Fill `values` (2 × rows × Stacks) for `stacks` (rows × Stacks × 5), with at most two Pools
    left. The Stacks of one row share that row of `unseen`. Returns the number of Pools tried."""
    done = 0
    for row in range(len(stacks)):
        counts, count = unseen[row], 0
        for card in range(KINDS):
            count += counts[card]
        cards = present(counts)
        for which in range(stacks.shape[1]):
            stack, fail, pools = five(stacks[row, which]), 1.0, float(pools_left)
            if outs_without(fifth_cards, stack, 0) >> stack[0] & 1:  # The Stack has already won.
                fail = pools = 0.0
            elif pools_left == 1:
                fail = one_pool(fifth_cards, stack, counts, count, dealing.last_size)
            elif pools_left == 2:
                fail, pools, tried = two_pools(
                    fifth_cards, dealing, stack, counts, cards, count, TOO_MUCH, work
                )
                done += tried - SETTING_OUT
            values[0, row, which], values[1, row, which] = fail, pools
    return done
