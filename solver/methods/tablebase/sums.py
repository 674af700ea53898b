"""The inner loops, which add up the Pools of all the positions that share a trio.

Read layers.py, suits.py and rows.py first. In short: a suit's *state* is what it has left, and a
position is four states, of which three are its *trio* and the last its *fourth*. A *draw* is a
Pool's cards from one suit, and its *ways* are the sets of real cards that it stands for. A row has
a cell for every state that the fourth suit could be in, even one too low to be a position's fourth.
*Best* and *second* are the rows after the best and the second best discard. A *pass* would discard
the card just taken, which the rules do not allow.

A Pool is a draw from each of the four suits, and junk. Its value is the least fail that any take
reaches, and each take's fail is one cell of the next layer's rows (rows.py). A position's sum is
that value times the Pool's ways, over all its Pools.

Call a draw from each of the trio's three suits a *trio draw*. It settles which rows are read, and
the draw from the fourth settles which cells of them. So the positions that share a trio read the
same rows. Up to 32 trio draws are worked on together, each in its own *lane* of a vector:

1. For each trio draw, take the minimum of the rows of all its takes. That gives one row, called
   *least*: for each fourth, the value of the best take from the trio.
2. A Pool with no card from the fourth leaves the fourth as it is, so its value is the fourth's own
   cell of *least*. Those Pools are summed *along* the rows, for a block of fourths at a time.
3. Any other Pool reads a few scattered cells, and the same ones for every trio draw. So the rows
   are transposed into *columns*, in which a fourth's 32 cells lie side by side, and each draw from
   the fourth is summed *across* all the lanes at once.

The caller (siblings.py) puts trio draws in a `Workspace`, calls `read_rows`, and then `sum_pools`.
Every sum is of whole numbers, so all machines agree to the last bit.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Ints
from stackpool.solver.compiled.instructions import Vector
from stackpool.solver.compiled.kernel import inner
from stackpool.solver.methods.tablebase.layers import FAIL_SCALE, Shorts
from stackpool.solver.methods.tablebase.rows import (
    BLOCK,
    LOST_ROW,
    Rows,
    best_row,
    row_after_take,
    row_lengths,
)
from stackpool.solver.methods.tablebase.suits import SIZES, Draw, Suits
from stackpool.solver.methods.tablebase.vectors import (
    SQUARE,
    add_times,
    aligned,
    dot,
    load,
    minimum,
    prefetch,
    store,
    transpose,
    where_less,
    zeros,
)
from stackpool.solver.rules import POOL_SIZE
from stackpool.solver.shorthand import MAX_CARDS

# The trio draws that are summed at once. This many 16-bit cells fill 64 bytes, which is what a
# processor fetches from memory in one go.
LANES = 32
# How many lanes early a row is prefetched. No measurement of this choice was kept.
_PREFETCH_LANES = 2
# If all the lanes together had more ways than this, a 32-bit sum could overflow.
MOST_WAYS = 2**32 // FAIL_SCALE
CHOOSE = np.array([[comb(cards, size) for size in range(SIZES)] for cards in range(MAX_CARDS + 1)])

# A trio's Pools read only some blocks of a row, and the others are skipped. Each block has flags:
READS_LEAST = 1  # Some Pool reads a cell of *least* in this block.
READS_BEST = 2  # Some Pool reads a cell of *best* or *second* in this block.

# A fourth's column is three vectors, one from each kind of row. They are read together, so they
# lie together, at these offsets in cells.
_LEAST = 0
_BEST = LANES
_SECOND = 2 * LANES
_COLUMN = 3 * LANES  # The length of a column.


class Positions(NamedTuple):
    """The positions of the layer being solved that share one trio."""

    fourths: Shorts  # By position.
    sums: Ints  # By position: its sum so far, of fail × ways over its Pools.
    other_unseen: int  # The unseen cards that are not the trio's: the fourth's, and junk.
    other_held: int  # Likewise, the cards of the Stack that are not the trio's.


class Workspace(NamedTuple):
    """The trio draws at hand, one to a lane, and what is read for them. Each thread has its own."""

    draws: NDArray[np.uint32]  # 3 × LANES: the number of the draw from each suit of the trio.
    ways: NDArray[np.uint32]  # By lane.
    best_rows: Ints  # By lane: the *best* row of the trio that is left if nothing is taken from it.
    second_rows: Ints  # By lane: that trio's *second* row.
    take_rows: Ints  # Lanes × POOL_SIZE: the rows of the takes that are being compared.
    lane_starts: Ints  # By lane: where its row starts in the next two arrays.
    least_of_two: Shorts  # Like *least*, but only for takes from the trio's first two suits.
    least: Shorts
    columns: Shorts  # A column for each fourth, end to end.
    sums_along: NDArray[np.uint32]  # By fourth: its cell of *least* × ways, summed over the lanes.
    block_starts: Ints  # The first cell of each block that is being worked on.


def new_workspace(suits: Suits) -> Workspace:
    cells = int(row_lengths(suits)[0])  # The longest row.
    return Workspace(
        draws=np.zeros((3, LANES), np.uint32),
        ways=np.zeros(LANES, np.uint32),
        best_rows=np.zeros(LANES, np.int64),
        second_rows=np.zeros(LANES, np.int64),
        take_rows=np.zeros((LANES + _PREFETCH_LANES, POOL_SIZE), np.int64),
        lane_starts=np.arange(LANES) * cells,
        least_of_two=aligned(LANES * cells),
        least=aligned(LANES * cells),
        columns=aligned(_COLUMN * cells),
        sums_along=np.zeros(cells, np.uint32),
        block_starts=np.zeros(cells, np.int64),
    )


@inner
def _list_blocks(flags: Shorts, flag: int, block_starts: Ints) -> int:
    """List the first cell of each block that has `flag`, and return how many there are."""
    count = 0
    for block in range(len(flags)):
        block_starts[count] = BLOCK * block
        count += flags[block] & flag != 0
    return count


@inner
def _to_columns(
    source: Shorts, row_starts: Ints, lanes: int, blocks: int, part: int, work: Workspace
) -> None:
    """Transpose the listed blocks of each lane's row in `source` into one `part` of the columns."""
    for block in range(blocks):
        for lane in range(0, lanes, SQUARE):
            for offset in range(0, BLOCK, SQUARE):
                at = work.block_starts[block] + offset
                to = at * _COLUMN + part + lane
                transpose(source, row_starts, lane, at, work.columns, to, _COLUMN)


@inner
def _list_takes(
    suits: Suits, rows: Rows, draw: Draw, left: int, right: int, take_rows: Ints, listed: int
) -> int:
    """Add the row of each of a draw's takes to the `listed` rows, and return their new number.

    `left` and `right` are the states in which the Pool leaves the trio's other two suits.
    """
    for take in range(draw["take_count"]):
        state, card = draw["takes"][take], draw["taken_cards"][take]
        take_rows[listed + take] = row_after_take(suits, rows, state, card, left, right)
    return listed + int(draw["take_count"])


@inner
def read_rows(suits: Suits, rows: Rows, lanes: int, flags: Shorts, work: Workspace) -> None:
    """For the first `lanes` trio draws, fill `least_of_two` and the columns' *best* and *second*.

    Of the draw from the third suit, this uses only the state that it leaves. So one call serves
    all the draws that leave that state. `flags` says, by block, what any of them will read.
    """
    for lane in range(lanes):
        first, second = suits.draws[work.draws[0, lane]], suits.draws[work.draws[1, lane]]
        one, two, three = first["after"], second["after"], suits.draws[work.draws[2, lane]]["after"]
        held = suits.held[one] + suits.held[two] + suits.held[three]
        work.best_rows[lane] = best_row(rows, one, two, three)
        work.second_rows[lane] = work.best_rows[lane] + rows.lengths[held]
        take_rows = work.take_rows[lane]
        # This is the take of junk. It never beats a live take, so the first of those replaces it.
        take_rows[0] = work.second_rows[lane]
        listed = _list_takes(suits, rows, first, two, three, take_rows, 0)
        listed = _list_takes(suits, rows, second, one, three, take_rows, listed)
        # A repeated row leaves the minimum as it is, and gives the loops below a fixed length.
        for take in range(POOL_SIZE):
            take_rows[take] = take_rows[take] if take < listed else take_rows[0]
    blocks = _list_blocks(flags, READS_LEAST, work.block_starts)
    for lane in range(lanes):
        for block in range(blocks):
            at = work.block_starts[block]
            fail = load(rows.cells, work.take_rows[lane, 0] + at, BLOCK)
            for take in range(1, POOL_SIZE):
                fail = minimum(fail, load(rows.cells, work.take_rows[lane, take] + at, BLOCK))
            for take in range(POOL_SIZE):
                prefetch(rows.cells, work.take_rows[lane + _PREFETCH_LANES, take] + at)
            store(work.least_of_two, work.lane_starts[lane] + at, fail)
    blocks = _list_blocks(flags, READS_BEST, work.block_starts)
    _to_columns(rows.cells, work.best_rows, lanes, blocks, _BEST, work)
    _to_columns(rows.cells, work.second_rows, lanes, blocks, _SECOND, work)


@inner
def _sum_along(cells: Shorts, lanes: int, blocks: int, takes: int, work: Workspace) -> None:
    """Fill `least` and `sums_along`, from `least_of_two` and so many `takes` of the third suit."""
    for block in range(blocks):
        at, sums = work.block_starts[block], zeros(BLOCK)
        for lane in range(lanes):
            fail = load(work.least_of_two, work.lane_starts[lane] + at, BLOCK)
            for take in range(takes):
                fail = minimum(fail, load(cells, work.take_rows[lane, take] + at, BLOCK))
            store(work.least, work.lane_starts[lane] + at, fail)
            sums = add_times(sums, fail, work.ways[lane])
        store(work.sums_along, at, sums)


@inner
def _sum_draws(suits: Suits, fourth: int, size: int, holds_junk: bool, columns: Shorts) -> Vector:
    """By lane: the best swap's fail × ways, summed over the fourth's draws of `size` cards."""
    sums = zeros(LANES)
    for number in range(suits.draw_starts[size, fourth], suits.draw_starts[size, fourth + 1]):
        draw = suits.draws[np.uint64(number)]  # numba need not test an unsigned index for < 0.
        takes, after = draw["takes"], draw["after"] * _COLUMN
        best = load(columns, takes[0] * _COLUMN + _BEST, LANES)
        if holds_junk:
            for take in range(1, size):
                best = minimum(best, load(columns, takes[take] * _COLUMN + _BEST, LANES))
        else:
            second = load(columns, takes[0] * _COLUMN + _SECOND, LANES)
            for take in range(1, size):
                best = minimum(best, load(columns, takes[take] * _COLUMN + _BEST, LANES))
                second = minimum(second, load(columns, takes[take] * _COLUMN + _SECOND, LANES))
            # If *best* does not beat a pass, it may be one, so *second* is the best legal swap.
            passing = load(columns, after + _BEST, LANES)
            best = where_less(best, passing, best, second)
        from_trio = load(columns, after + _LEAST, LANES)
        sums = add_times(sums, minimum(best, from_trio), draw["ways"])
    return sums


@inner
def _sum_across(
    suits: Suits, positions: Positions, rest: int, size: int, times: int, work: Workspace
) -> None:
    """Add to `positions.sums` the Pools whose `rest` is `size` cards of the fourth, and junk."""
    ways = load(work.ways, 0, LANES)
    for position in range(len(positions.fourths)):
        fourth = positions.fourths[position]
        junk_ways = CHOOSE[np.uint8(positions.other_unseen - suits.unseen[fourth]), rest - size]
        if junk_ways:
            holds_junk = suits.held[fourth] != positions.other_held
            sums = _sum_draws(suits, fourth, size, holds_junk, work.columns)
            positions.sums[position] += times * junk_ways * dot(sums, ways)


@inner
def sum_pools(
    suits: Suits,
    rows: Rows,
    lanes: int,
    flags: Shorts,
    work: Workspace,
    positions: Positions,
    rest: int,
    times: int,
) -> None:
    """After `read_rows`, add to `positions.sums` every Pool that completes one of the trio draws.

    Each trio draw is `rest` cards short of a Pool, and counts `times` × its lane's ways. Where all
    lanes share their third draw, `times` is that draw's ways, which keeps a lane's own to 16 bits.
    """
    most_takes = 0
    for lane in range(lanes):
        one, two = (
            suits.draws[work.draws[0, lane]]["after"],
            suits.draws[work.draws[1, lane]]["after"],
        )
        third, take_rows = suits.draws[work.draws[2, lane]], work.take_rows[lane]
        for take in range(POOL_SIZE):
            take_rows[take] = LOST_ROW  # It leaves any minimum as it is.
        most_takes = max(most_takes, _list_takes(suits, rows, third, one, two, take_rows, 0))
    blocks = _list_blocks(flags, READS_LEAST, work.block_starts)
    # Here and below, the usual counts are passed as constants, so that their loops are unrolled.
    if most_takes == 1:
        _sum_along(rows.cells, lanes, blocks, 1, work)
    elif most_takes == 2:
        _sum_along(rows.cells, lanes, blocks, 2, work)
    else:
        _sum_along(rows.cells, lanes, blocks, most_takes, work)
    for position in range(len(positions.fourths)):
        fourth = positions.fourths[position]
        junk_ways = CHOOSE[np.uint8(positions.other_unseen - suits.unseen[fourth]), rest]
        positions.sums[position] += times * junk_ways * work.sums_along[fourth]
    if rest:
        for lane in range(lanes, LANES):
            work.ways[lane] = 0  # Unused lanes hold stale cells, which must not count.
        _to_columns(work.least, work.lane_starts, lanes, blocks, _LEAST, work)
        _sum_across(suits, positions, rest, 1, times, work)
    if rest > 1:
        _sum_across(suits, positions, rest, 2, times, work)
    for size in range(3, rest + 1):
        _sum_across(suits, positions, rest, size, times, work)
