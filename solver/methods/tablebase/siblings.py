"""Each position's chance of failing, from the rows of the next layer.

    fail(position) = mean over Pools of the least fail that a swap can reach

sums.py does the arithmetic, for 32 trio draws at a time. Fetching their rows from memory is far
slower than that arithmetic. So this module chooses an order of work in which a row, once fetched,
is used many times (cache blocking).

*Siblings* are trios that have the same first two states, and they are solved together. A *draw
pair* is a draw from each of those two states, so all siblings have the same draw pairs. The work
goes like this:

1. Put 32 draw pairs of one size in the lanes.
2. Go through the draws from all the siblings' third states, in order of the state that they leave.
   Draws that leave the same state share most of their rows, which are then read only once.
3. Of each size, fewer than 32 draw pairs are left over. For those, fill the lanes with whole trio
   draws instead, for one sibling at a time.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Ints
from stackpool.solver.compiled.kernel import in_place_kernel, inner, kernel
from stackpool.solver.methods.runs.positions import MASK_BITS
from stackpool.solver.methods.tablebase.layers import Layer, Shorts
from stackpool.solver.methods.tablebase.listing import trio_total
from stackpool.solver.methods.tablebase.rows import BLOCK, Rows
from stackpool.solver.methods.tablebase.suits import SIZES, Records, Suits
from stackpool.solver.methods.tablebase.sums import (
    CHOOSE,
    LANES,
    MOST_WAYS,
    READS_BEST,
    READS_LEAST,
    Positions,
    Workspace,
    read_rows,
    sum_pools,
)
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE

# In these records a draw is its number in `Suits.draws`, and `ways` is the product of their ways.
_DRAW_PAIR = np.dtype([("first", np.int64), ("second", np.int64), ("ways", np.int64)])
_TRIO_DRAW = np.dtype(
    [("first", np.int64), ("second", np.int64), ("third", np.int64), ("ways", np.int64)]
)
_THIRD_DRAW = np.dtype(
    [
        ("draw", np.int64),
        ("sibling", np.int64),  # The sibling whose third state it is drawn from.
        ("rest", np.int64),  # The cards that a Pool has besides this draw and a draw pair.
    ]
)
# There are at most so many draws of one size from one suit, and draw pairs of one size.
_MOST_DRAWS = int(CHOOSE[MASK_BITS, POOL_SIZE])
_MOST_PAIRS = int(CHOOSE[2 * MASK_BITS, POOL_SIZE])


class _Siblings(NamedTuple):
    """The trios that are being solved together, and their positions."""

    trios: Shorts  # Siblings × 3 states. The third states are consecutive numbers.
    starts: Ints  # By sibling, and one more: its first position.
    fourths: Shorts  # By position.
    sums: Ints  # By position: its sum so far, of fail × ways over its Pools.
    # Siblings × SIZES × blocks: READS_LEAST and READS_BEST, for the Pools that have so many cards
    # from outside the trio.
    flags: Shorts
    shared_flags: Shorts  # By block: the flags of all the draws that share one `read_rows`.
    unseen: int  # As in `Stage`.


@inner
def _has_positions(siblings: _Siblings, sibling: int) -> bool:
    return bool(siblings.starts[sibling] < siblings.starts[sibling + 1])


@inner
def _add_pools(
    suits: Suits,
    rows: Rows,
    siblings: _Siblings,
    sibling: int,
    rest: int,
    lanes: int,
    times: int,
    work: Workspace,
) -> None:
    """Call `sum_pools` for the positions of one sibling."""
    trio = siblings.trios[sibling]
    start, end = siblings.starts[sibling], siblings.starts[sibling + 1]
    positions = Positions(
        siblings.fourths[start:end],
        siblings.sums[start:end],
        siblings.unseen - trio_total(suits.unseen, trio),
        STACK_SIZE - trio_total(suits.held, trio),
    )
    sum_pools(suits, rows, lanes, siblings.flags[sibling, rest], work, positions, rest, times)


@inner
def _flag_blocks(suits: Suits, fourths: Shorts, flags: Shorts) -> None:
    """Fill `flags` (SIZES × blocks) with what the draws from `fourths` read, up to each size."""
    for size in range(SIZES):
        if size:
            for block in range(flags.shape[1]):
                flags[size, block] = flags[size - 1, block]
        draw_starts = suits.draw_starts[size]
        for fourth in fourths:
            for number in range(draw_starts[fourth], draw_starts[fourth + 1]):
                draw = suits.draws[number]
                flags[size, draw["after"] // BLOCK] |= READS_LEAST | READS_BEST * (size > 0)
                for take in range(size):
                    flags[size, draw["takes"][take] // BLOCK] |= READS_BEST


@inner
def _list_pairs(suits: Suits, trio: Shorts, size: int, pairs: Records) -> int:
    """List a trio's draw pairs of `size` cards in all, and return how many there are."""
    count = 0
    for first_size in range(size + 1):
        firsts, seconds = suits.draw_starts[first_size], suits.draw_starts[size - first_size]
        for first in range(firsts[trio[0]], firsts[trio[0] + 1]):
            for second in range(seconds[trio[1]], seconds[trio[1] + 1]):
                pair = pairs[count]
                pair["first"], pair["second"] = first, second
                pair["ways"] = suits.draws[first]["ways"] * suits.draws[second]["ways"]
                count += 1
    return count


@inner
def _list_thirds(suits: Suits, siblings: _Siblings, most_cards: int, thirds: Records) -> int:
    """List the draws of up to `most_cards` from the siblings' third states, and return how many.

    They come in order of the state that they leave.
    """
    count = 0
    for number in suits.third_draws:
        draw = suits.draws[number]
        sibling = draw["state"] - np.int64(siblings.trios[0, 2])
        if 0 <= sibling < len(siblings.trios) and draw["size"] <= most_cards:
            third = thirds[count]
            third["draw"], third["sibling"] = number, sibling
            third["rest"] = most_cards - draw["size"]
            count += _has_positions(siblings, sibling)  # Otherwise the next draw overwrites it.
    return count


@in_place_kernel
def _sum_full_lanes(
    suits: Suits, rows: Rows, siblings: _Siblings, pairs: Records, thirds: Records, work: Workspace
) -> None:
    """Add the Pools that have one of the first LANES `pairs` and one of the `thirds`.

    The ways of those pairs are within MOST_WAYS. Only two whole suits have more ways than that
    (65,780), and theirs are spread over far more than 32 pairs.
    """
    for lane in range(LANES):
        pair = pairs[lane]
        work.draws[0, lane], work.draws[1, lane] = pair["first"], pair["second"]
        work.ways[lane] = pair["ways"]
    after, shared_flags = -1, siblings.shared_flags
    for number in range(len(thirds)):
        third = thirds[number]
        draw = suits.draws[third["draw"]]
        for lane in range(LANES):
            work.draws[2, lane] = third["draw"]
        if draw["after"] != after:
            # This is the first draw to leave its state. Read what all such draws will need.
            after, shared_flags[:] = draw["after"], 0
            for later in range(number, len(thirds)):
                sharer = thirds[later]
                if suits.draws[sharer["draw"]]["after"] != after:
                    break
                flags = siblings.flags[sharer["sibling"], sharer["rest"]]
                for block in range(len(shared_flags)):
                    shared_flags[block] |= flags[block]
            read_rows(suits, rows, LANES, shared_flags, work)
        sibling, rest = third["sibling"], third["rest"]
        _add_pools(suits, rows, siblings, sibling, rest, LANES, draw["ways"], work)


@inner
def _list_trio_draws(
    suits: Suits, pairs: Records, third_state: int, cards: int, trio_draws: Records
) -> int:
    """List the trio draws of `cards` cards that extend one of `pairs`, and return how many."""
    count = 0
    for number in range(len(pairs)):
        first, second = pairs[number]["first"], pairs[number]["second"]
        size = cards - np.int64(suits.draws[first]["size"] + suits.draws[second]["size"])
        if size >= 0:
            draw_starts = suits.draw_starts[size]
            for third in range(draw_starts[third_state], draw_starts[third_state + 1]):
                listed = trio_draws[count]
                listed["first"], listed["second"], listed["third"] = first, second, third
                listed["ways"] = pairs[number]["ways"] * suits.draws[third]["ways"]
                count += 1
    return count


@in_place_kernel
def _sum_leftovers(
    suits: Suits,
    rows: Rows,
    siblings: _Siblings,
    pairs: Records,
    trio_draws: Records,
    work: Workspace,
) -> None:
    """Add the Pools that have one of the left-over `pairs`. `trio_draws` is space to work in."""
    for sibling in range(len(siblings.trios)):
        if not _has_positions(siblings, sibling):
            continue
        third_state = siblings.trios[sibling, 2]
        for rest in range(SIZES):
            waiting = _list_trio_draws(suits, pairs, third_state, POOL_SIZE - rest, trio_draws)
            while waiting:
                lanes = ways = 0
                while waiting and lanes < LANES:
                    trio_draw = trio_draws[waiting - 1]
                    if ways + trio_draw["ways"] > MOST_WAYS:
                        break
                    work.draws[0, lanes] = trio_draw["first"]
                    work.draws[1, lanes] = trio_draw["second"]
                    work.draws[2, lanes] = trio_draw["third"]
                    work.ways[lanes] = trio_draw["ways"]
                    waiting, lanes, ways = waiting - 1, lanes + 1, ways + trio_draw["ways"]
                read_rows(suits, rows, lanes, siblings.flags[sibling, rest], work)
                _add_pools(suits, rows, siblings, sibling, rest, lanes, 1, work)


@kernel
def solve_siblings(
    suits: Suits,
    trios: Shorts,
    unseen: int,
    rows: Rows,
    layer: Layer,
    work: Workspace,
    first: int,
    last: int,
) -> None:
    """Fill in `layer.fails` for trios `first` up to `last`, given the next layer's `rows`.

    Those trios must be siblings that hold equally many cards, so that their rows are equally long.
    """
    start, end = layer.starts[first], layer.starts[last]
    blocks = rows.lengths[trio_total(suits.held, trios[first])] // BLOCK
    siblings = _Siblings(
        trios[first:last],
        layer.starts[first : last + 1] - start,
        layer.fourths[start:end],
        np.zeros(end - start, np.int64),
        np.zeros((last - first, SIZES, blocks), np.uint16),
        np.zeros(blocks, np.uint16),
        unseen,
    )
    for sibling in range(last - first):
        fourths = siblings.fourths[siblings.starts[sibling] : siblings.starts[sibling + 1]]
        _flag_blocks(suits, fourths, siblings.flags[sibling])

    pairs = np.empty(_MOST_PAIRS + SIZES * LANES, _DRAW_PAIR)
    thirds = np.empty(len(suits.third_draws) + 1, _THIRD_DRAW)
    leftovers = 0  # The left-over pairs of all sizes gather at the start of `pairs`.
    for size in range(SIZES):
        count = _list_pairs(suits, trios[first], size, pairs[leftovers:])
        end_of_pairs, leftovers = leftovers + count, leftovers + count % LANES
        if count >= LANES:
            fitting = thirds[: _list_thirds(suits, siblings, POOL_SIZE - size, thirds)]
            for at in range(leftovers, end_of_pairs, LANES):
                _sum_full_lanes(suits, rows, siblings, pairs[at:], fitting, work)
    trio_draws = np.empty(leftovers * _MOST_DRAWS, _TRIO_DRAW)
    _sum_leftovers(suits, rows, siblings, pairs[:leftovers], trio_draws, work)

    pools = CHOOSE[unseen, POOL_SIZE]
    for position in range(end - start):  # The mean, rounded to the nearest whole number.
        layer.fails[start + position] = (siblings.sums[position] + pools // 2) // pools
