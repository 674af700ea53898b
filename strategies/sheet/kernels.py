"""Playing a list of rules in many positions at once.

A swap is two choices among five cards: which to take from the Pool, and then which to give up from
the Stack. Each is made in two steps. `count_cards` works out, for each of the five, every count
that a rule might ask about. `choose` then applies the rules in turn, each keeping only the cards
that do best by it. The steps are apart so that a search can count once and try many lists.

The words here are the sheet's own, which terms.py defines. In particular a *run* is five ranks in a
row, which the solver calls a window, and *held* includes the card being taken, as a sixth.

A set of groups, of runs or of the five cards is an integer with a bit for each.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Batch, CardArray, CountArray, Ints
from stackpool.solver.cards import ACE, JOKER, KINDS
from stackpool.solver.compiled.kernel import bit_count, in_place_kernel, inner, trailing_zeros
from stackpool.solver.compiled.outs import fifth_cards, outs_without
from stackpool.solver.compiled.stacks import five
from stackpool.solver.plans import plans_for
from stackpool.solver.rules import Goal
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.vocabulary import (
    BEST_RUNS,
    COUNTS,
    HELD,
    JOKER_WORTH,
    KEPT,
    LIVE,
    LIVE_AT,
    MIDDLE,
    OUTS,
    PARTNERS,
    RUNS,
    SCORE,
    STRENGTH,
    SUIT_RUNS,
    UNSEEN,
    Condition,
)

# Rows × COUNTS × 5 cards. The counts are numbered, in vocabulary.py, since a rule is data that must
# name its count at run time.
Counts = NDArray[np.uint8]
NO_WIN = -1
_EIGHT = 6  # The rank of an eight, where a two is rank 0.
# The points that a live run adds to a card's score, for each number of gaps. Each card held triples
# them, which is a judgement. terms.py prints the same numbers for the reader.
_SCORE_BY_GAPS = (0, 27, 9, 3, 1)
_NO_SPAN = (-1, -1)
# Marks for `_narrow`. The first is below that of any card, and the second is lower still, so that a
# card which has dropped out can never tie.
_BELOW_ALL = -1000
_DROPPED = -2000


class _Layout(NamedTuple):
    """A target's plans, for compiled code. A run is stored as the set of its five groups."""

    group_of: Ints  # For each card, its group.
    members: NDArray[np.uint8]  # Groups × cards: each group's cards. The joker's group is left out.
    runs: Ints  # Groups × 5: the runs through each group, padded with 0.
    suit_runs: Ints  # Suits × runs: all of each suit's runs. Only a straight flush has any.
    live_at: int  # The cards in play that keep a rank or suit live, or 0 where plans are runs.


@cache
def _layout(goal: Goal) -> _Layout:
    target, (_, group_of, plans) = Target(goal.target), plans_for(goal)
    runs = np.zeros((KINDS, 5), np.int64)
    for plan in () if target in LIVE_AT else plans:
        for group, _ in plan:
            runs[group, np.count_nonzero(runs[group])] = sum(1 << member for member, _ in plan)
    suited = plans if target == Target.STRAIGHT_FLUSH else ()
    suit_runs = [
        [sum(1 << card for card, _ in plan) for plan in suited if plan[0][0] & 3 == suit]
        for suit in range(4)
    ]
    members = np.argsort(group_of[:JOKER]).reshape(len(set(group_of[:JOKER])), -1).astype(np.uint8)
    live_at = LIVE_AT.get(target, 0)
    return _Layout(np.array(group_of), members, runs, np.array(suit_runs, np.int64), live_at)


@inner
def _count_runs(
    runs: Ints, held: int, in_play: int, wilds: int, left: Ints, counts: Counts, place: int
) -> None:
    """Fill in the counts that come from the live runs through the card at `place`.

    `runs` are that card's, and `counts` is one position's: COUNTS × 5. `held` and `in_play` are
    sets of groups, `wilds` is the wild jokers in play, and `left` holds each group's unseen cards.
    """
    strength = best = best_gaps = partners = 0
    for index in range(5):
        run = runs[index]
        if not run or bit_count(run & ~in_play) > wilds:
            continue
        size = bit_count(run & held)
        for more in range(min(size, 4)):
            counts[RUNS + more, place] += 1
        partners |= run & held
        if size > strength:
            strength, best, best_gaps = size, 0, 0
        if size == strength:
            best, best_gaps = best + 1, best_gaps | run & ~held
    outs = 0
    while best_gaps:
        outs += left[trailing_zeros(best_gaps)]
        best_gaps &= best_gaps - 1
    counts[STRENGTH, place], counts[BEST_RUNS, place], counts[OUTS, place] = strength, best, outs
    counts[PARTNERS, place] = max(0, bit_count(partners) - 1)


@inner
def _is_new(runs: Ints, index: int, live: int, held: int, card: int) -> bool:
    """Whether run `index` gives `card` a way to win that no other run in the set `live` gives.

    It does not if filling its gaps would also fill another run. Where two runs through the card
    have the very same gaps, the first counts.
    """
    gaps = runs[index] & ~held
    for other in range(len(runs)):
        rival = runs[other] & ~held
        counts_first = rival != gaps or other < index or not runs[other] >> card & 1
        if live >> other & 1 and not rival & ~gaps and counts_first:
            return False
    return True


@inner
def _score(runs: Ints, live: int, held: int, card: int, pools_left: int) -> int:
    """Return a card's *score*: the points of each new run that it can finish in time."""
    score = 0
    for index in range(len(runs)):
        gaps = bit_count(runs[index] & ~held)
        in_time = live >> index & runs[index] >> card & 1 and gaps <= pools_left
        if in_time and _is_new(runs, index, live, held, card):
            score += _SCORE_BY_GAPS[gaps]
    return score


@in_place_kernel
def _count(
    layout: _Layout,
    wild: bool,
    pools_left: int,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    takes: Ints,
    held: Ints,
    left: Ints,
    counts: Counts,
) -> None:
    """Fill `counts` for the Pool's cards if `takes` is empty, and otherwise for the Stack's.

    `takes` holds, for each row, the place of the Pool card that was chosen. `held` and `left` are
    room for each group's cards in the Stack and unseen.
    """
    group_of, members = layout.group_of, layout.members
    for row in range(len(stacks)):
        in_stack = to_come = 0
        for group in range(len(members)):
            cards = 0
            for member in range(members.shape[1]):
                cards += unseen[row, members[group, member]]
            held[group], left[group] = 0, cards
            to_come |= (cards > 0) << group
        held[JOKER], left[JOKER] = 0, unseen[row, JOKER]
        for place in range(5):
            held[group_of[stacks[row, place]]] += 1
            in_stack |= 1 << group_of[stacks[row, place]]
        for place in range(5):
            card = stacks[row, place] if len(takes) else pools[row, place]
            taken = group_of[pools[row, takes[row] if len(takes) else place]]
            counts[row, JOKER_WORTH, place] = 2 * wild if card == JOKER else 1
            if card == JOKER:
                continue
            group = group_of[card]
            alike = held[group] + (group == taken)
            wilds = wild * (held[JOKER] + (taken == JOKER) + left[JOKER])
            if layout.live_at:
                counts[row, HELD, place], counts[row, UNSEEN, place] = alike, left[group]
                counts[row, KEPT, place] = alike + left[group]
                counts[row, LIVE, place] = alike + left[group] + wilds >= layout.live_at
                continue
            # From here on, plans are runs. `six` is the set of groups held, with the card taken.
            counts[row, MIDDLE, place] = ACE - abs((card >> 2) - _EIGHT)
            six, live, suit_runs = in_stack | 1 << taken, 0, layout.suit_runs[card & 3]
            for index in range(len(suit_runs)):
                live |= (bit_count(suit_runs[index] & ~(six | to_come)) <= wilds) << index
            counts[row, SUIT_RUNS, place] = bit_count(live)
            if alike == 1:  # A card that is held twice is in no run, since one copy is spare.
                counts[row, SCORE, place] = _score(suit_runs, live, six, card, pools_left)
                _count_runs(layout.runs[group], six, six | to_come, wilds, left, counts[row], place)


def count_cards(batch: Batch, takes: Ints | None = None) -> Counts:
    """Return the counts of the Pool's cards or, once `takes` are chosen, of the Stack's."""
    layout = _layout(batch.goal)
    chosen = np.empty(0, np.int64) if takes is None else takes
    positions = batch.pools_left, batch.stacks, batch.pools, batch.unseen
    held, left = np.zeros((2, KINDS), np.int64)
    counts = np.zeros((len(batch), COUNTS, 5), np.uint8)
    _count(layout, batch.goal.wild, *positions, chosen, held, left, counts)
    return counts


def encode(conditions: Iterable[Condition]) -> Ints:
    """Return rules × 3: each rule's count, and the two ends of its span, or -1 if it has none.

    The standing rule for jokers is put before all the others.
    """
    rows = [(rule.counted, *(rule.span or _NO_SPAN)) for rule in conditions]
    return np.array([(JOKER_WORTH, *_NO_SPAN), *rows])


@inner
def _narrow(counts: Counts, rules: Ints, sign: int) -> int:
    """Return the set of cards that survive the rules, in one position's `counts`.

    `sign` is 1 to keep the best cards, and -1 to keep the worst.
    """
    alive = 0b11111
    for rule in range(len(rules)):
        count, low, high = rules[rule, 0], rules[rule, 1], rules[rule, 2]
        top, tied = _BELOW_ALL, 0
        for place in range(5):
            mark = counts[count, place] + 0  # Adding 0 widens the byte to a signed integer.
            mark = sign * (mark if low < 0 else (low <= mark) & (mark <= high))
            mark = mark if alive >> place & 1 else _DROPPED
            tied = (tied if mark <= top else 0) | (mark >= top) << place
            top = max(top, mark)
        alive = tied
        if not alive & (alive - 1):  # Only one card is left.
            break
    return alive


@in_place_kernel
def _narrow_rows(counts: Counts, rules: Ints, sign: int, alive: Ints) -> None:
    for row in range(len(counts)):
        alive[row] = _narrow(counts[row], rules, sign)


def survivors(counts: Counts, rules: Ints, sign: int) -> Ints:
    """Return, for each row, the set of cards that the encoded `rules` leave tied."""
    alive = np.empty(len(counts), np.int64)
    _narrow_rows(counts, rules, sign, alive)
    return alive


# For each set of the five cards, the place of its leftmost.
_LEFTMOST = np.array([(bits & -bits).bit_length() - 1 for bits in range(32)])


def choose(counts: Counts, conditions: Iterable[Condition], sign: int) -> Ints:
    """Return, for each row, the place of the best card (`sign` 1) or the worst (`sign` -1)."""
    return _LEFTMOST[survivors(counts, encode(conditions), sign)]


@in_place_kernel
def _find_winning_moves(
    fifth_cards: Ints, stacks: CardArray, pools: CardArray, moves: Ints
) -> None:
    for row in range(len(stacks)):
        stack, first_take = five(stacks[row]), 5
        for place in range(5):
            outs = outs_without(fifth_cards, stack, place)
            for take in range(first_take if outs else 0):
                if outs >> pools[row, take] & 1:
                    moves[row], first_take = 5 * place + take, take
                    break


def winning_moves(batch: Batch) -> Ints:
    """Return each row's winning move, or NO_WIN.

    Of several, it takes the leftmost card that can win, and then gives up the leftmost that will
    do.
    """
    moves = np.full(len(batch), NO_WIN)
    _find_winning_moves(fifth_cards(batch.goal), batch.stacks, batch.pools, moves)
    return moves
