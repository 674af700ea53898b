"""Listing the positions of a layer.

Not every four states can occur together after a given number of Pools. They must hold at most five
cards, have no more unseen cards than the deck has left, and be reachable with the discards made so
far. Those three tests decide what a layer lists. They may let in a position that no game reaches,
which costs only its time and space.
"""

from typing import NamedTuple

from stackpool.solver.batch import Ints
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.methods.tablebase.layers import Counts, Shorts
from stackpool.solver.methods.tablebase.suits import NEVER, SIZES, Suits
from stackpool.solver.rules import STACK_SIZE


class Stage(NamedTuple):
    """The numbers of cards, junk included, that all the positions of one layer share."""

    unseen: int
    discards: int


class Room(NamedTuple):
    """What a trio leaves of a `Stage` for the fourth. A number below 0 rules out any fourth."""

    unseen: int
    discards: tuple[int, int, int, int]  # By the suit of the deck in which the fourth lies.


@inner
def trio_total(counts: Counts, trio: Shorts) -> int:
    """The sum of `counts`, which go by state, over a trio's three states."""
    return int(counts[trio[0]] + counts[trio[1]] + counts[trio[2]])


@inner
def _discards_for_trio(fewest: Counts, trio: Shorts, suit: int) -> int:
    """The fewest discards that leave `trio` in the three suits other than `suit`, in any order."""
    least = NEVER
    for turn in range(3):
        # The other suits are suit ^ 1, suit ^ 2 and suit ^ 3. Each takes its turn to come first.
        one, two, three = (
            suit ^ (1 + turn),
            suit ^ (1 + (turn + 1) % 3),
            suit ^ (1 + (turn + 2) % 3),
        )
        in_order = fewest[trio[1], two] + fewest[trio[2], three]
        exchanged = fewest[trio[1], three] + fewest[trio[2], two]
        least = min(least, int(fewest[trio[0], one] + min(in_order, exchanged)))
    return least


@inner
def room_beside(suits: Suits, trio: Shorts, stage: Stage) -> Room:
    discards = (
        stage.discards - _discards_for_trio(suits.fewest_discards, trio, 0),
        stage.discards - _discards_for_trio(suits.fewest_discards, trio, 1),
        stage.discards - _discards_for_trio(suits.fewest_discards, trio, 2),
        stage.discards - _discards_for_trio(suits.fewest_discards, trio, 3),
    )
    return Room(stage.unseen - trio_total(suits.unseen, trio), discards)


@inner
def fits(suits: Suits, fourth: int, room: Room) -> bool:
    """Whether the state `fourth` fits in `room`, in at least one suit of the deck."""
    fewest, most = suits.fewest_discards[fourth], room.discards
    return bool(
        suits.unseen[fourth] <= room.unseen
        and (
            fewest[0] <= most[0]
            or fewest[1] <= most[1]
            or fewest[2] <= most[2]
            or fewest[3] <= most[3]
        )
    )


@in_place_kernel
def list_positions(
    suits: Suits, trios: Shorts, stage: Stage, starts: Ints, fourths: Shorts, draw_counts: Ints
) -> None:
    """Fill in a layer's `starts`, and as many of its `fourths` as that array has space for.

    So a call with no space counts the positions. `draw_counts` (trios × SIZES) must start at zero,
    and gets the number of draws of each size from all the fourths of each trio.
    """
    found = 0
    for number in range(len(trios)):
        trio = trios[number]
        most_held, room = STACK_SIZE - trio_total(suits.held, trio), room_beside(suits, trio, stage)
        possible = room.unseen >= 0 and max(room.discards) >= 0
        for fourth in range(trio[2], len(suits.held) if possible else 0):
            if suits.held[fourth] > most_held:
                break
            if fits(suits, fourth, room):
                if found < len(fourths):
                    fourths[found] = fourth
                found += 1
                for size in range(SIZES):
                    draw_starts = suits.draw_starts[size]
                    draw_counts[number, size] += draw_starts[fourth + 1] - draw_starts[fourth]
        starts[number + 1] = found
