"""What the learned player sees of a Stack after a swap: a row of numbers, its *features*.

patterns.py defines the terms. The row has three parts: a few features of the deck, the same seven
for each distance, and some of the Stack as a whole. The three lists below say what each measures.
Nothing here says what any of them is worth, since that is learned. Square roots and small factors
only bring them to a similar size, and are fixed by the shipped networks.

Estimates spend most of their time here, so the 25 moves of a position share what work they can.
A card changes only the patterns that use it. So the patterns are weighed once for the Stack as it
is, and once more for each card on the table. A move then weighs only those that use both its cards.

tests/strategies/learned/test_features.py works out the first two parts again in plain Python, one
Stack at a time. Changing a feature means training the shipped networks again.

Here and there `+ 0` or `+ 0.0` turns a value into a plain 64-bit number. numba needs the items of a
tuple to have one type, and would compile a function again for each type that it is called with.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Batch, CardArray, Floats, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import bit_count, in_place_kernel, inner, trailing_zeros
from stackpool.solver.compiled.outs import count_of, fifth_cards, outs_after_moves
from stackpool.solver.compiled.stacks import five, swapped
from stackpool.solver.rules import MOVES, POOL_SIZE, STACK_SIZE, Goal
from stackpool.solver.targets import Target
from stackpool.strategies.learned import suits
from stackpool.strategies.learned.patterns import (
    PROSPECT,
    Patterns,
    Prospects,
    Supply,
    new_supply,
    patterns_for,
    refilled,
    slices_for,
    weigh,
)
from stackpool.strategies.learned.vectors import Singles

# Each feature's name, in the order of the columns, with the name of the set that a training config
# can switch on or off. `PROSPECT`, in patterns.py, defines "exists", "in time" and "soon".
OF_THE_DECK = {
    "dealt": "deck",  # The share of the unseen cards that will be dealt.
    "pace": "deck",  # The share of them in one Pool.
    "wilds held": "deck",
    "wilds unseen": "deck",
}
OF_A_DISTANCE = {
    "patterns": "plans",  # The sum of `exists` over the distance's patterns.
    "in time": "supply",  # The sum of `in_time`.
    "soon": "supply",  # The sum of `soon`.
    "soonest": "supply",  # The greatest `soon`.
    "outs": "outs",  # The unseen cards that fill a gap in a pattern this near or nearer.
    "shared outs": "outs",  # Those that do so in two such patterns.
    "kept": "stack",  # The Stack's cards that such a pattern uses.
}
OF_THE_HAND = {  # Weights of format 1 lack these.
    "any pattern": "supply",  # A rough chance that no pattern at all comes off.
    "best pattern": "supply",  # The greatest chance that any one pattern has.
    "winning cards": "hands",  # The unseen cards that would really win at once.
    "one in time": "hands",  # The chance that one of those is dealt before the deck runs out.
    "one soon": "hands",  # How plentiful they are.
    # The rest are 0 unless one suit is so common that it threatens a flush. See suits.py.
    "suited": "hands",  # The share of the patterns that would end as that flush.
    "beyond rescue": "hands",  # The share for which no off-suit card would come in time.
    "threat": "hands",  # How common that suit is, from 0 to 1.
    "off-suit cards": "hands",  # The Stack's cards of other suits.
    "off-suit rank held": "hands",  # The most cards held of any of their ranks.
    "off-suit rank in time": "hands",  # The best chance that one more of such a rank is dealt.
}
FEATURE_SETS = ("plans", "supply", "outs", "stack", "deck", "hands")
_FIRST = len(OF_THE_DECK)  # The column at which the features of the first distance begin.
_WIDTH = len(OF_A_DISTANCE)  # The columns that each distance takes.
_TABLE = STACK_SIZE + POOL_SIZE  # The cards on the table: the Stack's, and then the Pool's.
_SLICES = 16  # The slices in a card, where some may be missing. It only has to be fine enough.
_MOST_DIGITS = 16  # The binary digits in the largest count of slices, with room to spare.

# These stand in `row_of` in place of a row of features.
WON = -1  # The move wins.
PASSED_OVER = -2  # Another move wins, so this one was not described.
HOPELESS = -3  # No pattern is left alive.

# Patterns are weighed for several versions of the Stack. Versions 0 to 9 give up or take that card
# of the table, and do nothing else. These are the other two.
_UNCHANGED = _TABLE  # The Stack as it is.
_SWAPPED = _TABLE + 1  # The Stack after a whole swap.

# For each version of the Stack up to _UNCHANGED, the cards that it gains.
_CHANGES = np.array([-1] * STACK_SIZE + [1] * POOL_SIZE + [0])
# For each number of gaps, a factor that keeps one sure pattern from hiding all the others. Its
# form is a judgement, and the shipped networks were trained with it.
_DISCOUNTS = 1 - 1 / (2.0 + np.arange(STACK_SIZE + 1)) ** 2
_ALL_SAFE = -1  # As a set of patterns this has every bit: none of them can end as a flush.

# The sum of the prospects at one distance.
_TOTAL = np.dtype(
    [
        *((name, float) for name in ("exists", "in_time", "soon", "soonest")),
        ("needs", np.int64),  # The set of needs that some pattern has.
        ("shared", np.int64),  # The set of needs that two or more patterns have.
    ]
)


def set_of_each_feature(target: Target) -> list[str]:
    """For each of the target's features, in order, the name of its set."""
    distances = len(patterns_for(Goal(int(target))).gaps_at)
    return [*OF_THE_DECK.values(), *[*OF_A_DISTANCE.values()] * distances, *OF_THE_HAND.values()]


class _Scratch(NamedTuple):
    """What the kernel works out for the position at hand."""

    groups: Ints  # For each card on the table, its group.
    roles: Ints  # For each card on the table, a number that is equal for cards that are alike.
    outs: Ints  # For each move, the set of cards that would then win at once.
    marks: Ints  # For each move, a number that is equal for moves with the same features.
    digits: Ints  # For each binary digit, the needs whose group has it in its unseen slices.
    in_play: Ints  # For each card, its slices on the table or unseen.
    alive: Ints  # For each version of the Stack, the set of its weighed patterns that are alive.
    prospects: Prospects  # Versions × patterns.
    rescues: Floats  # For each pattern, as in `suits.find_rescues`.
    totals: NDArray[Any]  # For each distance, a _TOTAL.


def _new_scratch(patterns: Patterns) -> _Scratch:
    sizes = _TABLE, _TABLE, MOVES, MOVES, _MOST_DIGITS, KINDS, _SWAPPED + 1
    groups, roles, outs, marks, digits, in_play, alive = (np.zeros(n, np.int64) for n in sizes)
    prospects = np.zeros((_SWAPPED + 1, len(patterns.needs)), PROSPECT)
    rescues, totals = np.zeros(len(patterns.needs)), np.zeros(len(patterns.gaps_at), _TOTAL)
    return _Scratch(groups, roles, outs, marks, digits, in_play, alive, prospects, rescues, totals)


@inner
def _count_cards(
    patterns: Patterns, supply: Supply, groups: Ints, unseen: Ints, digits: Ints
) -> int:
    """Fill in the supply's `held` and `left`, and `digits`. Returns the number of digits in use.

    With `digits`, adding up the slices of a set of needs takes one step a digit, not one a need.
    """
    for group in range(KINDS):
        supply.held[group] = supply.left[group] = 0
    for place in range(STACK_SIZE):
        supply.held[groups[place]] += 1
    for card in range(KINDS):
        supply.left[patterns.group_of[card]] += unseen[card]
    used = 0
    for group in range(JOKER):
        used |= supply.left[group]
    count = 0
    while used >> count:
        needs = 0
        for group in range(JOKER):
            needs |= patterns.needs_of[group] * (supply.left[group] >> count & 1)
        digits[count] = needs
        count += 1
    return count


@inner
def _survey(patterns: Patterns, supply: Supply, groups: Ints, roles: Ints) -> int:
    """Fill in `roles`, and return the set of patterns that some move might leave alive."""
    on_table = possible = jokers_on_table = 0
    for need in range(len(patterns.group_at)):
        possible |= (slices_for(patterns, supply, need) > 0) << need
    for place in range(_TABLE):
        needs = patterns.needs_of[groups[place]]
        free = needs & ~on_table
        on_table |= free & -free
        free = needs & ~possible if place >= STACK_SIZE else 0
        possible |= free & -free
        jokers_on_table += supply.wild and groups[place] == JOKER
    jokers = jokers_on_table + (-(-supply.left[JOKER] // supply.slices) if supply.wild else 0)
    hopeful = 0
    for pattern in range(len(patterns.needs)):
        supplied = bit_count(patterns.needs[pattern] & ~possible) <= jokers
        near = bit_count(patterns.needs[pattern] & ~on_table) <= supply.pools_left + jokers_on_table
        hopeful |= ((supplied and near) or (supply.wild and not patterns.whole)) << pattern
    for place in range(_TABLE):
        group = groups[place]
        if group == JOKER:
            roles[place] = supply.wild * (1 + JOKER)
        elif not patterns.using[group] & hopeful:
            roles[place] = 0
        elif patterns.alike:
            # Only the two counts matter. At most 5 cards are held, so 8 keeps the counts apart, and
            # 64 keeps the result above the other roles.
            roles[place] = 64 + 8 * supply.left[group] + supply.held[group]
        else:
            roles[place] = 1 + group
    return hopeful


@inner
def _add_up(
    patterns: Patterns, work: _Scratch, give: int, take: int, safe: int
) -> tuple[float, float, float, float]:
    """Fill in `totals` for the move that exchanges these two cards of the table.

    Returns a rough chance that no pattern comes off, the best pattern's chance, the share of the
    patterns that would end as a flush, and the share that even an off-suit card would not rescue.
    `safe` is the set of patterns that cannot end as a flush.
    """
    given, taken = patterns.using[work.groups[give]], patterns.using[work.groups[take]]
    none, best, weights, suited, lost = 1.0, 0.0, 1e-30, 0.0, 0.0
    # Each version of the Stack speaks for the patterns that just its own change touches.
    for version, touched in (
        (_UNCHANGED + 0, ~(given | taken)),
        (give, ~taken),
        (take, ~given),
        (_SWAPPED + 0, given & taken),
    ):
        alive = work.alive[version] & touched
        while alive:
            pattern = trailing_zeros(alive)
            alive &= alive - 1
            prospect, needs = work.prospects[version, pattern], patterns.needs[pattern]
            gaps, chance, soon = prospect["gaps"], prospect["chance"], prospect["soon"]
            total = work.totals[patterns.distance_of[pattern] + gaps]
            total["exists"] += prospect["exists"]
            total["in_time"] += prospect["in_time"]
            total["soon"] += soon
            total["soonest"] = max(total["soonest"], soon)
            total["shared"] |= total["needs"] & needs
            total["needs"] |= needs
            none, best = none * (1 - chance * _DISCOUNTS[gaps]), max(best, chance)
            if safe != _ALL_SAFE:
                # The shares are of the patterns that a player would go for, so each gap quarters a
                # pattern's weight. That factor is a judgement.
                weight = chance * soon / (1 << 2 * gaps)
                weights += weight
                if not safe >> pattern & 1:
                    suited += weight * prospect["suited"]
                    lost += weight * (1 - work.rescues[pattern])
    return none, best, suited / weights, lost / weights


@inner
def _write_distances(
    patterns: Patterns, work: _Scratch, filled: int, digits: int, pace: float, out: Singles
) -> None:
    """Write each distance's features from `totals`, and clear those for the next move.

    The outs and the cards kept at a distance also count those of the nearer ones.
    """
    wanted = (filled << 1 | patterns.firsts) & ~filled  # These are each group's next need.
    nearer = shared = outs = shared_outs = kept = 0
    for distance in range(len(work.totals)):
        total, at = work.totals[distance], _FIRST + _WIDTH * distance
        if patterns.gaps_at[distance] == 0:  # Patterns of another size begin here.
            nearer = shared = outs = shared_outs = kept = 0
        out[at] = out[at + 1] = out[at + 2] = out[at + 3] = 0
        if total["needs"]:
            out[at], out[at + 1] = _root(total["exists"]), _root(total["in_time"])
            out[at + 2], out[at + 3] = _root(total["soon"]), _root(total["soonest"])
            shared |= total["shared"] | nearer & total["needs"]
            nearer |= total["needs"]
            outs, shared_outs, kept = 0, 0, bit_count(nearer & filled)
            for digit in range(digits):
                outs += bit_count(nearer & wanted & work.digits[digit]) << digit
                shared_outs += bit_count(shared & wanted & work.digits[digit]) << digit
            total["exists"] = total["in_time"] = total["soon"] = total["soonest"] = 0
            total["needs"] = total["shared"] = 0
        out[at + 4], out[at + 5], out[at + 6] = outs * pace, shared_outs * pace, kept


@inner
def _root(number: float) -> float:
    return math.sqrt(np.float32(number))


@in_place_kernel
def _describe_rows(
    patterns: Patterns,
    fifth_cards: Ints,
    supply: Supply,
    work: _Scratch,
    stacks: CardArray,
    pools: CardArray,
    unseen: Ints,
    pace: float,
    every: bool,
    features: Singles,
    row_of: Ints,
) -> int:
    """Fill `features` and `row_of`, as in `Afterstates`. Returns the number of rows of features.

    `unseen` is positions × 53, in slices. `pace` is the share of the unseen cards in one Pool.
    """
    used, slice_pace, held = 0, pace / supply.slices, supply.held
    for row in range(len(stacks)):
        before, stack, pool = five(stacks[row]), stacks[row], pools[row]
        winning_moves = outs_after_moves(fifth_cards, before, pool, work.outs)
        for move in range(MOVES):
            lesser = PASSED_OVER if supply.pools_left else HOPELESS
            row_of[row, move] = WON if winning_moves >> move & 1 else lesser
        if (winning_moves and not every) or not supply.pools_left:
            continue

        for place in range(STACK_SIZE):
            work.groups[place] = patterns.group_of[stack[place]]
            work.groups[STACK_SIZE + place] = patterns.group_of[pool[place]]
        digits = _count_cards(patterns, supply, work.groups, unseen[row], work.digits)
        hopeful = _survey(patterns, supply, work.groups, work.roles)
        suit, threat = 0, 0.0
        if patterns.flush_copies:
            suit, threat = suits.commonest_suit(
                patterns, supply, stack, pool, unseen[row], work.in_play
            )
        if threat:
            suits.find_rescues(patterns, supply, work.rescues)

        filled_before = 0
        for place in range(STACK_SIZE):
            filled_before = refilled(patterns, held, filled_before, work.groups[place])
        for version in range(_UNCHANGED + 1):
            group, change = work.groups[version % _TABLE], _CHANGES[version]
            chosen = hopeful & patterns.using[group] if change else hopeful
            held[group] += change
            filled = refilled(patterns, held, filled_before, group)
            prospects = work.prospects[version]
            work.alive[version] = weigh(patterns, supply, chosen, filled, threat > 0, prospects)
            held[group] -= change

        for move in range(MOVES):
            work.marks[move] = -1
            if winning_moves >> move & 1:
                continue
            give, take = move // POOL_SIZE, STACK_SIZE + move % POOL_SIZE
            given, taken = work.groups[give], work.groups[take]
            outs = count_of(work.outs[move], unseen[row])
            # A role and a count of outs are each below 1 << 16, so they pack without overlapping.
            mark = 0 if given == taken else 1 + (work.roles[give] << 16 | work.roles[take])
            # Under a threat the suits of the cards matter too, so no two moves count as alike.
            work.marks[move], twin = move if threat else mark << 16 | outs, 0
            while work.marks[twin] != work.marks[move]:
                twin += 1
            if twin < move:
                row_of[row, move] = row_of[row, twin]
                continue

            held[given] -= 1
            held[taken] += 1
            filled = refilled(patterns, held, refilled(patterns, held, filled_before, given), taken)
            chosen = hopeful & patterns.using[given] & patterns.using[taken]
            prospects = work.prospects[_SWAPPED]
            work.alive[_SWAPPED] = weigh(patterns, supply, chosen, filled, threat > 0, prospects)
            safe, off_cards, off_held, off_left = _ALL_SAFE, 0, 0, 0
            if threat:
                after = swapped(before, give, pool[move % POOL_SIZE])
                safe, off_cards, off_held, off_left = suits.off_suit_held(
                    patterns, supply, after, suit
                )
            none, best, suited, lost = _add_up(patterns, work, give, take, safe)

            out = features[used]
            out[0], out[1] = pace * supply.pools_left, pace
            out[2], out[3] = (
                supply.wild * held[JOKER],
                supply.wild * supply.left[JOKER] * slice_pace,
            )
            _write_distances(patterns, work, filled, digits, slice_pace, out)
            at = _FIRST + _WIDTH * len(work.totals)
            out[at], out[at + 1] = 3 * _root(_root(none) + 0.0), 3 * best
            out[at + 2] = outs * slice_pace
            out[at + 3], out[at + 4] = 2 * supply.in_time[outs], 2 * supply.soon[outs]
            out[at + 5], out[at + 6] = 3 * threat * suited, 3 * threat * _root(lost)
            out[at + 7], out[at + 8] = threat, threat * _root(off_cards + 0.0)
            out[at + 9], out[at + 10] = threat * off_held, threat * supply.in_time[off_left]
            held[given] += 1
            held[taken] -= 1

            # Patterns that are halves of a plan ignore jokers, so with those there is always hope.
            row_of[row, move] = HOPELESS
            if best or (supply.wild and not patterns.whole):
                row_of[row, move] = used
                used += 1
    return used


class Afterstates(NamedTuple):
    """Where the moves of some positions lead. An *afterstate* is a Stack just after its swap."""

    features: Singles  # A row for each different afterstate whose result is still in doubt.
    row_of: Ints  # Positions × 25: a row of `features`, or WON, PASSED_OVER or HOPELESS.


def describe(batch: Batch, *, every: bool = False, blind: bool = False) -> Afterstates:
    """The features of every move's afterstate, for Pools of five with no pass.

    `Batch.by_fives` serves other Pools. The Pools still to come may be of any size.

    With `every`, moves that pass over a win are described too. `blind` gives the features that
    weights of format 1 were trained on, which take any five cards of a suit for a flush.
    """
    patterns, slices, count = patterns_for(batch.goal), 1, batch.unseen_count
    unseen = batch.unseen.astype(np.int64)
    if batch.deck.uneven:
        slices, count, candidates = _SLICES, count - batch.deck.missing, batch.candidates()
        absent = batch.deck.missing * candidates / candidates.sum(axis=1, keepdims=True)
        unseen = np.ceil(slices * (unseen - absent)).astype(np.int64)
    if batch.target == Target.FLUSH and max(batch.deck.counts) > 1 and not blind:
        unseen[:, :JOKER] *= suits.could_flush(batch)
    sizes = batch.sizes_ahead
    pace = (sum(sizes) / len(sizes) if sizes else POOL_SIZE) / max(1, count)
    supply = new_supply(count, sizes, slices, batch.goal.wild)
    width = _FIRST + _WIDTH * len(patterns.gaps_at) + len(OF_THE_HAND)
    features = np.empty((MOVES * len(batch), width), np.float32)
    row_of = np.empty((len(batch), MOVES), np.int64)
    game = patterns, fifth_cards(batch.goal), supply, _new_scratch(patterns)
    positions = batch.stacks, batch.pools, unseen, pace
    used = _describe_rows(*game, *positions, every, features, row_of)
    return Afterstates(features[:used], row_of)
