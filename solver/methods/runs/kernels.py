"""The search over straight flush positions (expectimax). positions.py defines runs and masks.

    fail(position) = mean over Pools of the least fail(position after a swap)

A *draw* is the live cards that a Pool has from one suit, so a Pool is four draws and some junk.
Three things cut the work:

- A Pool that holds an out is a win. It adds nothing to the mean, so no draw includes an out.
- Draws from a suit that leave the same choices are merged. A merged draw is tried once, and is
  weighted by its *ways*: the number of sets of cards that it stands for.
- A card held is never worse than the same card discarded. So it is safe to give up junk whenever
  any is held, and to take junk only if the Pool has nothing else.

compiled/search.py explains the list of pending positions and the bursts. Here a *visit* to a
position goes through its Pools and lists the unsolved positions that they lead to. Once those are
solved, the position is visited again from the start.
"""

from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.compiled.kernel import bit_count, inner, kernel, trailing_zeros
from stackpool.solver.compiled.memo import STAGE_KEYS, Slots, find
from stackpool.solver.compiled.search import BURST, FAN, store
from stackpool.solver.compiled.stacks import CHOOSE, best_of
from stackpool.solver.methods.runs.positions import (
    MASK_BITS,
    WINDOW,
    RunPosition,
    RunPositions,
    has_won,
    live_cards,
    live_windows,
    position_key,
    suit_key,
)
from stackpool.solver.rules import MOVES, POOL_SIZE, STACK_SIZE

_DRAW = np.dtype(
    [
        ("cards", np.int64),  # The mask of one of the sets of cards that it stands for.
        ("size", np.int64),  # The number of those cards.
        ("ways", np.int64),
        ("take_count", np.int64),  # Its different takes, counting take 0.
        ("signature", np.int64),  # A hash of its choices, which is equal for draws that merge.
    ],
    align=True,
)
# Room for every draw from four suits, and for one more that is not yet known to be new.
_MOST_DRAWS = 4 * sum(comb(MASK_BITS, size) for size in range(POOL_SIZE + 1)) + 1


class _Workspace(NamedTuple):
    """What a visit works out about its position.

    A draw's takes and a suit's discards are numbered from 1. Number 0 means that the card taken,
    or the card given up, is junk or belongs to another suit.
    """

    draws: NDArray[Any]  # The _DRAW records of all four suits, by suit and then by size.
    draw_starts: Ints  # By suit, and one more: its first draw.
    takes: Ints  # By draw and take: the card's bit.
    take_signatures: Ints  # By take of the draw being described: a hash of where it can lead.
    discard_counts: Ints  # By suit: how many of its cards are worth trying as the discard.
    discards: Ints  # By suit and discard: the card's bit.
    keys: Ints  # By draw, take and discard: the suit's key after that swap.
    pool: Ints  # By suit: its draw in the Pool at hand.
    swap_fails: Floats  # By swap of the Pool at hand: the chance of failing after it.
    swap_pools: Floats  # Likewise, the expected Pools.


@inner
def _outs(in_play: int, held: int) -> int:
    """The mask of a suit's outs: the fifth cards of the windows in which four are held."""
    windows, outs = live_windows(in_play, held, 1), 0
    while windows:
        outs |= WINDOW << trailing_zeros(windows) & ~held
        windows &= windows - 1
    return outs


@inner
def _mix(bits: int) -> int:
    """Scramble a number for a hash, with a shift and the multiplier of xorshift64*."""
    return (bits ^ bits >> 29) * 0x2545F4914F6CDD1D


@inner
def _describe_draw(
    position: RunPosition, suit: int, cards: int, draw: int, work: _Workspace
) -> int:
    """Fill in the takes and keys of `draw`, which is the mask `cards`, and return its signature.

    A take is left out if, with every discard, it leads to the same key as an earlier take.
    """
    in_play, held = position["in_play"][suit] & ~cards, position["held"][suit]
    count = taken = draw_signature = 0
    while True:
        signature = 0
        for discard in range(work.discard_counts[suit] + 1):
            given = work.discards[suit, discard] if discard else 0
            key = suit_key(
                (in_play | taken) & ~given, (held | taken) & ~given, position["pools_left"] - 1
            )
            work.keys[draw, count, discard] = key
            signature = _mix(signature + key + 1)
        new = True
        for earlier in range(count):
            new &= work.take_signatures[earlier] != signature
        if new:
            work.takes[draw, count], work.take_signatures[count] = taken, signature
            # A sum ignores the order of the takes. Take 0 is mixed again to tell it from the rest.
            draw_signature += signature if count else _mix(signature)
            count += 1
        if not cards:
            work.draws[draw]["take_count"] = count
            return draw_signature
        taken = cards & -cards  # The lowest card that is still to be tried.
        cards ^= taken


@inner
def _list_draws(position: RunPosition, suit: int, drawable: int, work: _Workspace) -> None:
    """List the different draws from the mask `drawable`, smallest first, with their ways."""
    draws, count = work.draws, work.draw_starts[suit]
    for size in range(min(POOL_SIZE, bit_count(drawable)) + 1):
        first, cards = count, 0
        while True:
            if bit_count(cards) == size:
                signature, same = _describe_draw(position, suit, cards, count, work), first
                while same < count and draws[same]["signature"] != signature:
                    same += 1
                if same == count:
                    new = draws[count]
                    new["cards"], new["size"] = cards, size
                    new["ways"], new["signature"] = 0, signature
                    count += 1
                draws[same]["ways"] += 1
            cards = (cards - drawable) & drawable  # The next subset, and after the last, 0.
            if not cards:
                break
    work.draw_starts[suit + 1] = count


@inner
def _write_after_swap(
    before: RunPosition,
    after: RunPosition,
    suit: int,
    taken: int,
    other: int,
    given: int,
    work: _Workspace,
) -> None:
    """Fill `after` with the position that a swap leaves, for the Pool at hand.

    The swap takes the bit `taken` of `suit`, and gives up the bit `given` of the suit `other`.
    """
    for each in range(4):
        after["in_play"][each] = before["in_play"][each] & ~work.draws[work.pool[each]]["cards"]
        after["held"][each] = before["held"][each]
    after["in_play"][suit] |= taken
    after["held"][suit] |= taken
    after["in_play"][other] &= ~given
    after["held"][other] &= ~given
    after["unseen"] = before["unseen"] - POOL_SIZE
    after["pools_left"] = before["pools_left"] - 1


@inner
def _best_swap(
    slots: Slots,
    pending: RunPositions,
    row: int,
    top: int,
    stage_key: int,
    holds_junk: bool,
    work: _Workspace,
) -> tuple[float, float, int]:
    """Try the swaps of the Pool at hand, from the position `pending[row]`.

    Returns the best swap's fail and expected Pools, and the new `top`, which is the length of
    `pending`. A swap that leads to an unsolved position is not valued: that position is added to
    `pending` instead, if there is room.
    """
    keys, pool = work.keys, work.pool
    unswapped_key, live_takes, swaps = stage_key, 0, 0
    for suit in range(4):
        unswapped_key += keys[pool[suit], 0, 0]
        live_takes += work.draws[pool[suit]]["take_count"] - 1
    # To take junk, or to give it up, is number 0 in any suit. It is tried once, under suit 0.
    for suit in range(4 if live_takes else 1):
        draw = pool[suit]
        # Only the one or two suits that a swap touches change their part of the key.
        other_suits_key = unswapped_key - keys[draw, 0, 0]
        for take in range(1 if live_takes else 0, work.draws[draw]["take_count"]):
            taken_key = other_suits_key + keys[draw, take, 0]
            for other in range(1 if holds_junk else 4):
                first, last = (0, 0) if holds_junk else (1, work.discard_counts[other])
                for discard in range(first, last + 1):
                    if other == suit or holds_junk:
                        key = other_suits_key + keys[draw, take, discard]
                    else:
                        change = keys[pool[other], 0, discard] - keys[pool[other], 0, 0]
                        key = taken_key + change
                    slot = slots[find(slots, key)]
                    if slot["key"]:
                        work.swap_fails[swaps], work.swap_pools[swaps] = slot["fail"], slot["pools"]
                        swaps += 1
                    elif top <= row + FAN:
                        taken, given = work.takes[draw, take], work.discards[other, discard]
                        after = pending[top]
                        _write_after_swap(pending[row], after, suit, taken, other, given, work)
                        top += 1
    fail, pools = best_of(work.swap_fails, work.swap_pools, swaps)
    return fail, pools, top


@inner
def _visit(
    slots: Slots, pending: RunPositions, row: int, work: _Workspace
) -> tuple[float, float, int]:
    """Try to value `pending[row]`, which is the last pending position.

    Returns its fail, its expected Pools and the new length of `pending`. The two values mean
    nothing if `pending` has grown.
    """
    position, top = pending[row], row + 1
    unseen, pools_left = position["unseen"], position["pools_left"]
    live_held = live_unseen = outs = 0
    for suit in range(4):
        live = live_cards(position["in_play"][suit], position["held"][suit], pools_left)
        held = position["held"][suit] & live
        # From here on the masks hold only live cards.
        position["in_play"][suit], position["held"][suit] = live, held
        live_held += bit_count(held)
        live_unseen += bit_count(live & ~held)
        outs += bit_count(_outs(live, held))
    if not live_unseen:
        return 1.0, float(pools_left), top
    if pools_left == 1:
        return CHOOSE[unseen - outs, POOL_SIZE] / CHOOSE[unseen, POOL_SIZE], 1.0, top

    holds_junk, unseen_junk = live_held < STACK_SIZE, unseen - live_unseen
    for suit in range(4):
        live, held = position["in_play"][suit], position["held"][suit]
        drawable = live & ~held & ~_outs(live, held)
        work.discard_counts[suit] = 0 if holds_junk else bit_count(held)
        for discard in range(1, work.discard_counts[suit] + 1):
            work.discards[suit, discard] = held & -held
            held &= held - 1
        _list_draws(position, suit, drawable, work)

    # Go through every choice of a draw from each suit that has at most five cards in all. The
    # draws are in order of size, so each loop stops at the first that is too large.
    stage_key = STAGE_KEYS[unseen - POOL_SIZE, pools_left - 1]
    draws, starts = work.draws, work.draw_starts
    fail = pools = 0.0
    for clubs in range(starts[0], starts[1]):
        for diamonds in range(starts[1], starts[2]):
            size_of_two = draws[clubs]["size"] + draws[diamonds]["size"]
            if size_of_two > POOL_SIZE:
                break
            for hearts in range(starts[2], starts[3]):
                size_of_three = size_of_two + draws[hearts]["size"]
                if size_of_three > POOL_SIZE:
                    break
                ways = draws[clubs]["ways"] * draws[diamonds]["ways"] * draws[hearts]["ways"]
                work.pool[0], work.pool[1], work.pool[2] = clubs, diamonds, hearts
                for spades in range(starts[3], starts[4]):
                    size = size_of_three + draws[spades]["size"]
                    if size > POOL_SIZE:
                        break
                    weight = ways * draws[spades]["ways"] * CHOOSE[unseen_junk, POOL_SIZE - size]
                    if weight:
                        work.pool[3] = spades
                        best_fail, best_pools, top = _best_swap(
                            slots, pending, row, top, stage_key, holds_junk, work
                        )
                        fail += weight * best_fail
                        pools += weight * best_pools
                if top > row + FAN:  # There is no room to list more, so solve these first.
                    return 0.0, 0.0, top
    return fail / CHOOSE[unseen, POOL_SIZE], 1 + pools / CHOOSE[unseen, POOL_SIZE], top


@kernel
def burst(slots: Slots, pending: RunPositions, count: int) -> tuple[int, int]:
    """One burst of a `Search`, on the first `count` positions of `pending`.

    Returns the number of positions that are then pending, and the number that it solved.
    """
    # These are made here so that the compiler knows their shapes. Passing them in from Python made
    # the search about 6% slower.
    work = _Workspace(
        draws=np.empty(_MOST_DRAWS, _DRAW),
        draw_starts=np.zeros(4 + 1, np.int64),
        takes=np.empty((_MOST_DRAWS, 1 + POOL_SIZE), np.int64),
        take_signatures=np.zeros(1 + POOL_SIZE, np.int64),
        discard_counts=np.zeros(4, np.int64),
        discards=np.zeros((4, 1 + STACK_SIZE), np.int64),
        keys=np.empty((_MOST_DRAWS, 1 + POOL_SIZE, 1 + STACK_SIZE), np.int64),
        pool=np.zeros(4, np.int64),
        swap_fails=np.zeros(MOVES),
        swap_pools=np.zeros(MOVES),
    )
    visits = solved = 0
    while count and visits < BURST:
        row = count = count - 1
        key = position_key(pending[row])
        if slots[find(slots, key)]["key"] or has_won(pending[row]):
            continue
        visits += 1
        fail, pools, top = _visit(slots, pending, row, work)
        if top > row + 1:
            count = top
        else:
            store(slots, key, fail, pools)
            solved += 1
    return count, solved
