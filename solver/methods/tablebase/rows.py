"""Laying a solved layer out in rows, which is how the layer before it reads it.

Think of a swap as two steps: take a card, and then discard one of the six. The best discard depends
only on the cards held and unseen after the take, and not on the Pool that led there. So it is
chosen here, once, and valuing a Pool is then only a minimum over its takes.

A *row* belongs to a trio, and has a *cell* for each state that the remaining suit could be in. That
state is called the fourth here too, though it need not be the highest. A cell stands for the moment
just after a take, and holds the fail that follows a discard. Each trio has these rows, end to end:

- *best*: after the best discard, which is junk if there is any;
- *second*: after the second best discard. With two or more junk cards that is the same as *best*,
  and with one it is the best discard of a live card;
- one for each card that the trio holds: after the best discard other than that card.

More than *best* is needed because the rules do not allow a pass, and to discard the card just taken
would be one. So a take from the trio reads that card's own row, and a take of junk reads *second*.
A take from the fourth reads *best*, unless that is no better than a pass, and then *second*.

To lay a layer out, call `place_rows`, fill the cells with FAIL_SCALE, and then call `copy_fails`
and `choose_discards`.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Ints
from stackpool.solver.compiled.kernel import in_place_kernel, inner, kernel
from stackpool.solver.methods.tablebase.layers import (
    FAIL_SCALE,
    MOST_HELD,
    MOST_IN_TRIO,
    Layer,
    Shorts,
    Trios,
)
from stackpool.solver.methods.tablebase.listing import Stage, fits, room_beside, trio_total
from stackpool.solver.methods.tablebase.suits import Suits
from stackpool.solver.methods.tablebase.vectors import load, store, where_less
from stackpool.solver.rules import STACK_SIZE

# A *block* is this many neighbouring cells, which are worked on as one vector of 256 bits. The
# width was chosen by judgement.
BLOCK = 16
LOST_ROW = 0  # The start of the rows that are shared by all trios which no game reaches.
_RANKED_ROWS = 2  # *best* and *second*, which come before the rows of the trio's cards.


class Rows(NamedTuple):
    """A layer, laid out. A row is known by the place in `cells` at which it starts."""

    offsets: Ints  # As in `Trios`.
    starts: Ints  # By trio: its *best* row.
    lengths: Ints  # By the number of cards that a trio holds: the cells in each of its rows.
    cells: Shorts  # Fails, in parts of FAIL_SCALE.


def row_lengths(suits: Suits) -> Ints:
    """`Rows.lengths`: the states that keep the cards held within six, rounded up to 64 bytes."""
    cells = np.searchsorted(suits.held, MOST_HELD - np.arange(MOST_IN_TRIO + 1), side="right")
    return cells + -cells % (2 * BLOCK)


@inner
def best_row(rows: Rows, one: int, two: int, three: int) -> int:
    """The *best* row of the trio that has these three states, in any order."""
    low, high = min(one, two), max(one, two)
    middle = max(low, min(high, three))
    return int(rows.starts[rows.offsets[min(low, three), middle] + max(high, three)])


@inner
def row_after_take(suits: Suits, rows: Rows, take: int, card: int, left: int, right: int) -> int:
    """The row of the trio `take`, `left` and `right` that keeps held card `card` of `take`."""
    held, place = suits.held[take], card  # A trio's cards are counted in the order of its states.
    for other in (left, right):
        held += suits.held[other]
        place += suits.held[other] * (other < take)
    return best_row(rows, take, left, right) + (_RANKED_ROWS + place) * int(rows.lengths[held])


@in_place_kernel
def place_rows(suits: Suits, trios: Shorts, stage: Stage, lengths: Ints, starts: Ints) -> int:
    """Fill in `Rows.starts` for the layer at `stage`, and return the cells that all rows need."""
    size = (_RANKED_ROWS + MOST_IN_TRIO) * lengths[0]  # The rows at LOST_ROW come first.
    for number in range(len(trios)):
        trio = trios[number]
        held, room, needed = trio_total(suits.held, trio), room_beside(suits, trio, stage), False
        for suit in range(4):
            # The fourth held the most cards before the take. So if it lies in a suit with no run,
            # the trio can hold only the card just taken.
            can_be_fourth = held <= 1 or suits.has_runs[suit]
            needed |= room.discards[suit] >= 0 and room.unseen >= 0 and can_be_fourth
        starts[number] = size if needed else LOST_ROW
        size += (_RANKED_ROWS + held) * lengths[held] * needed
    return int(size)


@inner
def _write_cell(
    suits: Suits, rows: Rows, one: int, two: int, three: int, fourth: int, fail: int
) -> None:
    """Write a position's fail in the rows of the states `one` ≤ `two` ≤ `three`, if they exist."""
    held = suits.held[one] + suits.held[two] + suits.held[three]
    is_trio = held <= MOST_IN_TRIO and suits.held[three] <= 3
    row = best_row(rows, one, two, three) if is_trio else LOST_ROW
    if row != LOST_ROW:
        rows.cells[row + fourth] = fail
        if held + suits.held[fourth] < STACK_SIZE:  # The second best discard is junk too.
            rows.cells[row + rows.lengths[held] + fourth] = fail


@in_place_kernel
def copy_fails(suits: Suits, trios: Trios, layer: Layer, rows: Rows, first: int, last: int) -> None:
    """Write the positions of trios `first` up to `last` in the cells whose discard is junk.

    A position goes in up to four trios' rows, with each of its states in turn as the fourth.
    """
    for number in range(first, last):
        one, two, three = trios.states[number]
        for position in range(layer.starts[number], layer.starts[number + 1]):
            four, fail = layer.fourths[position], layer.fails[position]
            _write_cell(suits, rows, one, two, three, four, fail)
            _write_cell(suits, rows, one, two, four, three, fail)
            _write_cell(suits, rows, one, three, four, two, fail)
            _write_cell(suits, rows, two, three, four, one, fail)


@inner
def _write_card_row(cells: Shorts, row: int, length: int, card: int, row_without: int) -> None:
    """Fill the row that keeps `card`. To discard that card would lead to `row_without`.

    If *best* beats that discard, it must come from another one. Otherwise *second* is the answer.
    """
    for at in range(0, length, BLOCK):
        best, second = load(cells, row + at, BLOCK), load(cells, row + length + at, BLOCK)
        kept = where_less(best, load(cells, row_without + at, BLOCK), best, second)
        store(cells, row + (_RANKED_ROWS + card) * length + at, kept)


@kernel
def choose_discards(
    suits: Suits, trios: Trios, stage: Stage, rows: Rows, first: int, last: int
) -> None:
    """Finish the rows of trios `first` up to `last`, once `copy_fails` has done every trio.

    What is left is the cells that hold five or six live cards, and the rows of the trio's cards.
    """
    rows_without = np.empty(MOST_IN_TRIO, np.int64)  # By card of the trio: where its discard leads.
    for number in range(first, last):
        trio, row, held = trios.states[number], rows.starts[number], 0
        if row == LOST_ROW:
            continue
        for suit in range(3):
            for card in range(suits.held[trio[suit]]):
                left = suits.without[trio[suit], card]
                rows_without[held] = best_row(rows, left, trio[suit - 1], trio[suit - 2])
                held += 1
        second_row = row + rows.lengths[held]
        # A cell comes before the swap's own discard, so one card fewer has been discarded.
        room = room_beside(suits, trio, Stage(stage.unseen, stage.discards - 1))
        for fourth in range(len(suits.held)):
            cards = held + suits.held[fourth]
            if cards > MOST_HELD:
                break
            if cards < STACK_SIZE or not fits(suits, fourth, room):
                continue
            best = second = FAIL_SCALE
            for card in range(cards):
                if card < held:
                    fail = rows.cells[rows_without[card] + fourth]
                else:
                    fail = rows.cells[row + suits.without[fourth, card - held]]
                best, second = min(best, fail), min(second, max(best, fail))
            if cards == MOST_HELD:
                rows.cells[row + fourth], rows.cells[second_row + fourth] = best, second
            else:  # The best discard is the one junk card, so the best live one comes second.
                rows.cells[second_row + fourth] = best
        for card in range(held):
            _write_card_row(rows.cells, row, rows.lengths[held], card, rows_without[card])
