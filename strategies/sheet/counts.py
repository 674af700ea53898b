"""Counting, for each card that might be chosen, everything that a rule may ask about it.

A swap is two choices: which Pool card to take, and then which Stack card to give up. For either,
`count_cards` makes the counts and choosing.py applies the rules to them. The two steps are apart so
that a search can count once and then try many lists.

The words here are the sheet's own, which terms.py defines for its reader:

- The *held* cards are the Stack and, as a sixth, the card taken. Each Pool card is counted as if
  it were the one taken, so the rest of the Pool is neither held nor unseen.
- A *group* is the cards that a target cannot tell apart: a rank, a suit, or the copies of one card.
- A *run* is five groups in a row, which the solver calls a window.
- A group or a run is *live* if the held and unseen cards could still complete it.

A set of groups is an integer with a bit for each.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Batch, CardArray, CountArray, Ints
from stackpool.solver.cards import ACE, JOKER, KINDS
from stackpool.solver.compiled.kernel import bit_count, in_place_kernel, inner, trailing_zeros
from stackpool.solver.plans import plans_for
from stackpool.solver.rules import STACK_SIZE, Goal
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.vocabulary import LIVE_AT

# One count, as rows × the cards to choose among, which are those of the Pool or of the Stack.
Count = NDArray[np.uint8]
# The fields of `GroupCounts` or of `RunCounts`, by name, which is how a condition asks for one.
Counts = dict[str, Count]

_EIGHT = 6  # The rank of an eight, where a two is rank 0.
_RANKS = 13
_RUN_LENGTH = 5  # This is also the most runs that can pass through one group.


class GroupCounts(NamedTuple):
    """The counts for a target made of ranks or of a suit. All but `joker` are 0 for a joker."""

    joker: Count  # 0 for a blank joker, 1 for a plain card, and 2 for a wild joker.
    held: Count  # The held cards of this card's group.
    unseen: Count  # The unseen cards of its group.
    held_or_unseen: Count
    live: Count  # 1 if its group is live, and otherwise 0.


class RunCounts(NamedTuple):
    """The counts for a target made of a run. A card's *best runs* are the live runs through it
    that have the most groups held."""

    joker: Count  # As in `GroupCounts`.
    middle: Count  # The nearer this card's rank is to an eight, the higher this is.
    fullness: Count  # The groups held in one of its best runs, or 0 if it is in no live run.
    best_runs: Count
    fillers: Count  # The unseen cards that would fill a gap in one of its best runs.
    runs: Count  # The live runs through it.
    runs_of_2: Count  # Those of them with at least two groups held.
    runs_of_3: Count
    runs_of_4: Count
    # For a straight only. A *winning rank* has an unseen card that would complete the new Stack.
    # For a Pool card this is the most that any swap for it leaves. For a Stack card it is the ranks
    # that would not win once it is given up, so that a higher count again marks a card to hold.
    winners: Count


class _Layout(NamedTuple):
    """A target's groups and runs, for compiled code. A run is stored as the set of its groups."""

    group_of: Ints  # For each card, its group.
    members: NDArray[np.uint8]  # Groups × cards: each group's cards. The joker's group is left out.
    runs: Ints  # Groups × 5: the runs through each group, padded with 0.
    straights: Ints  # All the runs, if the target is a straight. Otherwise it is empty.
    wild: bool  # Whether jokers are wild.


class _Table(NamedTuple):
    """The positions to count in, one to a row."""

    stacks: CardArray
    pools: CardArray
    unseen: CountArray
    takes: Ints  # The place of the Pool card taken, or an empty array while that is being chosen.


class _Tally(NamedTuple):
    """Room for one position's number of cards in each group. It is used again for each row."""

    in_stack: Ints
    unseen: Ints


@cache
def _layout(goal: Goal) -> _Layout:
    target, (_, group_of, plans) = Target(goal.target), plans_for(goal)
    runs = np.zeros((KINDS, _RUN_LENGTH), np.int64)
    for plan in () if target in LIVE_AT else plans:
        for group, _ in plan:
            runs[group, np.count_nonzero(runs[group])] = sum(1 << member for member, _ in plan)
    of_ranks = plans if target == Target.STRAIGHT else ()
    straights = np.array([sum(1 << rank for rank, _ in plan) for plan in of_ranks], np.int64)
    members = np.argsort(group_of[:JOKER]).reshape(len(set(group_of[:JOKER])), -1).astype(np.uint8)
    return _Layout(np.array(group_of), members, runs, straights, goal.wild)


@inner
def _tally_row(layout: _Layout, table: _Table, row: int, tally: _Tally) -> tuple[int, int]:
    """Fill `tally` for one row. Returns the set of groups in the Stack, and the set unseen."""
    in_stack = unseen = 0
    for group in range(len(layout.members)):
        cards = 0
        for member in range(layout.members.shape[1]):
            cards += table.unseen[row, layout.members[group, member]]
        tally.in_stack[group], tally.unseen[group] = 0, cards
        unseen |= (cards > 0) << group
    tally.in_stack[JOKER], tally.unseen[JOKER] = 0, table.unseen[row, JOKER]
    for place in range(STACK_SIZE):
        group = layout.group_of[table.stacks[row, place]]
        tally.in_stack[group] += 1
        in_stack |= 1 << group
    return in_stack, unseen


@inner
def _judged_and_taken(table: _Table, row: int, place: int) -> tuple[int, int]:
    """Return the card at `place` among those to choose from, and the card that is the sixth."""
    if len(table.takes):
        return table.stacks[row, place], table.pools[row, table.takes[row]]
    return table.pools[row, place], table.pools[row, place]


@inner
def _wild_jokers(layout: _Layout, tally: _Tally, taken: int) -> int:
    """Return the number of wild jokers that are held or unseen."""
    jokers: int = tally.in_stack[JOKER] + (taken == JOKER) + tally.unseen[JOKER]
    return jokers if layout.wild else 0


@in_place_kernel
def _count_groups(
    layout: _Layout, live_at: int, table: _Table, tally: _Tally, counts: GroupCounts
) -> None:
    """Fill `counts`. A group is live if it has `live_at` cards held or unseen."""
    for row in range(len(table.stacks)):
        _tally_row(layout, table, row, tally)
        for place in range(counts.joker.shape[1]):
            card, taken = _judged_and_taken(table, row, place)
            counts.joker[row, place] = 2 * layout.wild if card == JOKER else 1
            if card == JOKER:
                continue
            group = layout.group_of[card]
            held = tally.in_stack[group] + (group == layout.group_of[taken])
            either = held + tally.unseen[group]
            counts.held[row, place] = held
            counts.unseen[row, place] = tally.unseen[group]
            counts.held_or_unseen[row, place] = either
            counts.live[row, place] = either + _wild_jokers(layout, tally, taken) >= live_at


@inner
def _winning_ranks(layout: _Layout, held: int, unseen: int) -> int:
    """Return the number of ranks in the set `unseen` that would complete a straight with `held`."""
    winners = 0
    for run in layout.straights:
        if bit_count(run & ~held) == 1:
            winners |= run & ~held & unseen
    return bit_count(winners)


@inner
def _held_without(layout: _Layout, tally: _Tally, held: int, card: int, taken: int) -> int:
    """Return the set of groups that are still `held` once `card` is given up for `taken`."""
    group: int = layout.group_of[card]
    has_another = tally.in_stack[group] + (group == layout.group_of[taken]) > 1
    return held if has_another else held & ~(1 << group)


@in_place_kernel
def _count_runs(layout: _Layout, table: _Table, tally: _Tally, counts: RunCounts) -> None:
    for row in range(len(table.stacks)):
        in_stack, unseen = _tally_row(layout, table, row, tally)
        for place in range(counts.joker.shape[1]):
            card, taken = _judged_and_taken(table, row, place)
            counts.joker[row, place] = 2 * layout.wild if card == JOKER else 1
            if card == JOKER:
                continue
            group, taken_group = layout.group_of[card], layout.group_of[taken]
            held = in_stack | 1 << taken_group
            # A run is live if the wild jokers can stand in for all of its groups that are gone.
            gone, wilds = ~(held | unseen), _wild_jokers(layout, tally, taken)
            if len(layout.straights) and len(table.takes):
                kept = _held_without(layout, tally, held, card, taken)
                counts.winners[row, place] = _RANKS - _winning_ranks(layout, kept, unseen)
            elif len(layout.straights):
                for given in table.stacks[row]:
                    kept = _held_without(layout, tally, held, given, taken)
                    winners = _winning_ranks(layout, kept, unseen)
                    counts.winners[row, place] = max(counts.winners[row, place], winners)
            counts.middle[row, place] = ACE - abs((card >> 2) - _EIGHT)
            if tally.in_stack[group] + (group == taken_group) > 1:
                continue  # A run needs only one card of a group, so these count as in no run.
            fullness = best_runs = best_gaps = 0
            for index in range(_RUN_LENGTH):
                run = layout.runs[group, index]
                if not run or bit_count(run & gone) > wilds:
                    continue
                size = bit_count(run & held)
                counts.runs[row, place] += 1
                counts.runs_of_2[row, place] += size >= 2
                counts.runs_of_3[row, place] += size >= 3
                counts.runs_of_4[row, place] += size >= 4
                if size > fullness:
                    fullness, best_runs, best_gaps = size, 0, 0
                if size == fullness:
                    best_runs, best_gaps = best_runs + 1, best_gaps | run & ~held
            counts.fullness[row, place] = fullness
            counts.best_runs[row, place] = best_runs
            while best_gaps:
                counts.fillers[row, place] += tally.unseen[trailing_zeros(best_gaps)]
                best_gaps &= best_gaps - 1


def count_cards(batch: Batch, takes: Ints | None = None) -> Counts:
    """Return the counts of the Pool's cards or, once `takes` are chosen, of the Stack's.

    `takes` holds, for each row, the place in the Pool of the card taken.
    """
    shape = (batch.pools if takes is None else batch.stacks).shape
    chosen = np.empty(0, np.int64) if takes is None else takes
    layout, table = _layout(batch.goal), _Table(batch.stacks, batch.pools, batch.unseen, chosen)
    tally = _Tally(*np.zeros((2, KINDS), np.int64))
    if batch.target in LIVE_AT:
        groups = GroupCounts(*np.zeros((len(GroupCounts._fields), *shape), np.uint8))
        _count_groups(layout, LIVE_AT[batch.target], table, tally, groups)
        return groups._asdict()
    runs = RunCounts(*np.zeros((len(RunCounts._fields), *shape), np.uint8))
    _count_runs(layout, table, tally, runs)
    return runs._asdict()


def rows_of(counts: Counts, rows: Ints) -> Counts:
    """Return the counts of only these rows."""
    return {name: count.take(rows, axis=0) for name, count in counts.items()}
