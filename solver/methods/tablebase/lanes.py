"""The inner loops, which sum the Pools of all positions that share a trio.

A Pool is a draw from each suit, and junk. A draw from each suit of the trio makes a *lane*, and 32
lanes are summed at once. Pools with no card from the fourth leave it as it is, so they are summed
*along* the rows, 16 fourths to a vector. For the others, the lanes' rows are transposed into
columns, and each draw from a fourth is summed *across* the lanes.

Every sum is of whole numbers, so all machines agree to the last bit.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Ints
from stackpool.solver.compiled.instructions import Vector
from stackpool.solver.compiled.kernel import inner
from stackpool.solver.methods.tablebase.layers import LOST, Shorts
from stackpool.solver.methods.tablebase.rows import BLOCK, Rows, row_after_take, row_lengths, row_of
from stackpool.solver.methods.tablebase.suits import AFTER, CARD, SIZES, TAKE, TAKES, WAYS, Suits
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

LANES = 32
MOST_WAYS = 2**32 // LOST  # in all the lanes together, or their 32-bit sums could overflow
LEFT, TAKEN = 1, 2  # marks on a block: some draw leaves a fourth in it, or some take does
CHOOSE = np.array([[comb(cards, size) for size in range(SIZES)] for cards in range(MAX_CARDS + 1)])
_AHEAD = 2  # lanes between asking for a row from memory and reading it
_LEAST, _BEST, _SECOND, _COLUMN = range(0, 4 * LANES, LANES)  # the parts of a column, and its size


class Positions(NamedTuple):
    """The positions that share a trio."""

    fourths: Shorts
    sums: Ints  # of fails over Pools
    outside: int  # unseen cards that are not the trio's
    spare: int  # Stack cards that are not the trio's


class Lanes(NamedTuple):
    """One thread's working space."""

    draws: NDArray[np.uint32]  # by suit of the trio and lane
    ways: NDArray[np.uint32]  # by lane
    bests: Ints  # by lane: its rows with nothing taken from the trio
    seconds: Ints
    takes: Ints  # by lane: the rows of some of its takes
    starts: Ints  # by lane: its row in `paired` and `least`
    paired: Shorts  # the least fail of any take from the first two suits
    least: Shorts  # the least fail of any take from the trio
    columns: Shorts  # by fourth: every lane's `least`, then best, then second
    along: NDArray[np.uint32]  # by fourth: `least`, summed over the lanes
    blocks: Ints  # where each block that is being worked on starts


def new_lanes(suits: Suits) -> Lanes:
    cells = int(row_lengths(suits)[0])
    return Lanes(
        draws=np.zeros((3, LANES), np.uint32),
        ways=np.zeros(LANES, np.uint32),
        bests=np.zeros(LANES, np.int64),
        seconds=np.zeros(LANES, np.int64),
        takes=np.zeros((LANES + _AHEAD, POOL_SIZE), np.int64),
        starts=np.arange(LANES) * cells,
        paired=aligned(LANES * cells),
        least=aligned(LANES * cells),
        columns=aligned(_COLUMN * cells),
        along=np.zeros(cells, np.uint32),
        blocks=np.zeros(cells, np.int64),
    )


@inner
def _marked(marks: Shorts, kinds: int, blocks: Ints) -> int:
    """List where each block with one of these kinds of mark starts, and count them."""
    count = 0
    for block in range(len(marks)):
        blocks[count] = BLOCK * block
        count += marks[block] & kinds != 0
    return count


@inner
def _turn(source: Shorts, starts: Ints, count: int, blocks: int, part: int, lanes: Lanes) -> None:
    """Transpose the listed blocks of each lane's row into one `part` of the columns."""
    for block in range(blocks):
        for lane in range(0, count, SQUARE):
            for offset in range(0, BLOCK, SQUARE):
                at = lanes.blocks[block] + offset
                to = at * _COLUMN + part + lane
                transpose(source, starts, lane, at, lanes.columns, to, _COLUMN)


@inner
def _list_takes(
    suits: Suits, rows: Rows, draw: Shorts, left: int, right: int, takes: Ints, listed: int
) -> int:
    for take in range(draw[TAKES]):
        state, card = draw[TAKE + take], draw[CARD + take]
        takes[listed + take] = row_after_take(suits, rows, state, card, left, right)
    return listed + int(draw[TAKES])


@inner
def read_rows(suits: Suits, rows: Rows, count: int, marks: Shorts, lanes: Lanes) -> None:
    """Do the work that is the same for all draws from the third suit that leave the same state."""
    for lane in range(count):
        first, second = suits.draws[lanes.draws[0, lane]], suits.draws[lanes.draws[1, lane]]
        one, two, three = first[AFTER], second[AFTER], suits.draws[lanes.draws[2, lane], AFTER]
        held = suits.held[one] + suits.held[two] + suits.held[three]
        lanes.bests[lane] = row_of(rows, one, two, three)
        lanes.seconds[lane] = lanes.bests[lane] + rows.lengths[held]
        takes = lanes.takes[lane]
        takes[0] = lanes.seconds[lane]  # junk is taken only if nothing else can be
        listed = _list_takes(suits, rows, first, two, three, takes, 0)
        listed = _list_takes(suits, rows, second, one, three, takes, listed)
        for spare in range(POOL_SIZE):
            takes[spare] = takes[spare] if spare < listed else takes[0]
    blocks = _marked(marks, LEFT, lanes.blocks)
    for lane in range(count):
        for block in range(blocks):
            at = lanes.blocks[block]
            fail = load(rows.cells, lanes.takes[lane, 0] + at, BLOCK)
            for take in range(1, POOL_SIZE):
                fail = minimum(fail, load(rows.cells, lanes.takes[lane, take] + at, BLOCK))
            for take in range(POOL_SIZE):
                prefetch(rows.cells, lanes.takes[lane + _AHEAD, take] + at)
            store(lanes.paired, lanes.starts[lane] + at, fail)
    blocks = _marked(marks, TAKEN, lanes.blocks)
    _turn(rows.cells, lanes.bests, count, blocks, _BEST, lanes)
    _turn(rows.cells, lanes.seconds, count, blocks, _SECOND, lanes)


@inner
def _along(cells: Shorts, count: int, blocks: int, takes: int, lanes: Lanes) -> None:
    """Bring in the third suit's `takes` to get `least`, and sum that over the lanes."""
    for block in range(blocks):
        at, fails = lanes.blocks[block], zeros(BLOCK)
        for lane in range(count):
            fail = load(lanes.paired, lanes.starts[lane] + at, BLOCK)
            for take in range(takes):
                fail = minimum(fail, load(cells, lanes.takes[lane, take] + at, BLOCK))
            store(lanes.least, lanes.starts[lane] + at, fail)
            fails = add_times(fails, fail, lanes.ways[lane])
        store(lanes.along, at, fails)


@inner
def _draws_across(suits: Suits, fourth: int, size: int, full: bool, columns: Shorts) -> Vector:
    """By lane, the summed fails of a fourth's draws of `size`. A `full` Stack has no junk."""
    fails = zeros(LANES)
    for number in range(suits.first_draws[size, fourth], suits.first_draws[size, fourth + 1]):
        draw = suits.draws[np.uint64(number)]
        after, take = draw[AFTER] * _COLUMN, draw[TAKE] * _COLUMN
        best = load(columns, take + _BEST, LANES)
        if full:
            second = load(columns, take + _SECOND, LANES)
            for other in range(TAKE + 1, TAKE + size):
                best = minimum(best, load(columns, draw[other] * _COLUMN + _BEST, LANES))
                second = minimum(second, load(columns, draw[other] * _COLUMN + _SECOND, LANES))
            best = where_less(best, load(columns, after + _BEST, LANES), best, second)
        else:
            for other in range(TAKE + 1, TAKE + size):
                best = minimum(best, load(columns, draw[other] * _COLUMN + _BEST, LANES))
        fails = add_times(fails, minimum(best, load(columns, after + _LEAST, LANES)), draw[WAYS])
    return fails


@inner
def _across(
    suits: Suits, positions: Positions, rest: int, size: int, times: int, lanes: Lanes
) -> None:
    """Add the Pools whose other `rest` cards are `size` from the fourth, and junk."""
    ways = load(lanes.ways, 0, LANES)
    for position in range(len(positions.fourths)):
        fourth = positions.fourths[position]
        junk_ways = CHOOSE[np.uint8(positions.outside - suits.unseen[fourth]), rest - size]
        if junk_ways:
            full = suits.held[fourth] == positions.spare
            fails = _draws_across(suits, fourth, size, full, lanes.columns)
            positions.sums[position] += times * junk_ways * dot(fails, ways)


@inner
def sum_pools(
    suits: Suits,
    rows: Rows,
    count: int,
    marks: Shorts,
    lanes: Lanes,
    positions: Positions,
    rest: int,
    times: int,
) -> None:
    """After `read_rows`, add each lane's Pools with `rest` more cards, so many `times` over."""
    most = 0
    for lane in range(count):
        first, second = suits.draws[lanes.draws[0, lane]], suits.draws[lanes.draws[1, lane]]
        third, takes = suits.draws[lanes.draws[2, lane]], lanes.takes[lane]
        for spare in range(POOL_SIZE):
            takes[spare] = 0  # a row in which all is lost
        most = max(most, _list_takes(suits, rows, third, first[AFTER], second[AFTER], takes, 0))
    blocks = _marked(marks, LEFT, lanes.blocks)
    # With a constant for the usual counts, the compiler unrolls their loops.
    if most == 1:
        _along(rows.cells, count, blocks, 1, lanes)
    elif most == 2:
        _along(rows.cells, count, blocks, 2, lanes)
    else:
        _along(rows.cells, count, blocks, most, lanes)
    for position in range(len(positions.fourths)):
        fourth = positions.fourths[position]
        junk_ways = CHOOSE[np.uint8(positions.outside - suits.unseen[fourth]), rest]
        positions.sums[position] += times * junk_ways * lanes.along[fourth]
    if rest:
        for lane in range(count, LANES):
            lanes.ways[lane] = 0
        _turn(lanes.least, lanes.starts, count, blocks, _LEAST, lanes)
        _across(suits, positions, rest, 1, times, lanes)
    if rest > 1:
        _across(suits, positions, rest, 2, times, lanes)
    for size in range(3, rest + 1):
        _across(suits, positions, rest, size, times, lanes)
