"""The ways to make a target as the learned player sees them, and how likely each is to come off.

- A *group* is the cards that a target cannot tell apart: a rank, a suit or a single card.
- A *pattern* is a plan (see solver/plans.py). Where a plan takes two ranks, each half is a pattern
  of its own: the pair, or the three.
- A *need* is one card that a pattern calls for, such as "a third nine". A need that the Stack does
  not meet is a *gap*.
- A *distance* gathers the patterns that have the same size and the same number of gaps.
- Cards are counted in *slices*. A card is normally one slice. Where cards may be missing from the
  deck a whole card is several, so that a doubtful one can count for less.

A set of needs, or of patterns, is an integer with a bit for each.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Floats, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import inner, trailing_zeros
from stackpool.solver.plans import plans_for
from stackpool.solver.rules import STACK_SIZE, Goal
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target

# A gap is half as "soon" as it can be when one unseen card in this many would fill it. The number
# is a judgement (three Pools' worth of cards), and the shipped networks were trained with it.
_HALF_SOON = 15

# What is known of one pattern's prospects. The first three are products over its gaps.
PROSPECT = np.dtype(
    [
        ("exists", float),  # The chance that the unseen cards hold a card for every gap.
        ("in_time", float),  # The chance that those cards are dealt before the deck runs out.
        ("soon", float),  # How plentiful those cards are, from 0 to 1.
        ("chance", float),  # `in_time`, allowing for the one card that can be taken from a Pool.
        ("suited", float),  # The chance that the cards which fill the gaps are all of one suit.
        ("gaps", np.int64),
    ]
)
Prospects = NDArray[Any]  # Its dtype is PROSPECT.


class Patterns(NamedTuple):
    """A target's patterns, as arrays for compiled code."""

    group_of: Ints  # For each card, its group.
    needs_of: Ints  # For each group, the set of its needs.
    using: Ints  # For each group, the set of patterns that need it.
    group_at: Ints  # For each need, its group.
    copy_at: Ints  # For each need, which card of the group it is, from 0.
    needs: Ints  # For each pattern, the set of its needs.
    distance_of: Ints  # For each pattern, its distance when it has no gap. Each gap adds one.
    gaps_at: Ints  # For each distance, its number of gaps.
    firsts: int  # The set of needs that are the first card of their group.
    whole: bool  # Whether one pattern is a whole plan.
    alike: bool  # Whether groups differ only in their counts, as ranks do for four of a kind.
    flush_copies: int  # With this many copies of a card the hand could be a flush. 0 if it cannot.


@cache
def patterns_for(goal: Goal) -> Patterns:
    _, group_of, plans = plans_for(goal)
    whole = len(plans[0]) != 2
    parts = plans if whole else sorted({(half,) for plan in plans for half in plan})
    patterns = [[(group, copy) for group, size in part for copy in range(size)] for part in parts]
    needs = sorted({need for pattern in patterns for need in pattern})
    bit = {need: 1 << place for place, need in enumerate(needs)}
    sizes = sorted(set(map(len, patterns)))
    distances = [(size, gaps) for size in sizes for gaps in range(size + 1)]
    using = [
        sum(1 << index for index, pattern in enumerate(patterns) if (group, 0) in pattern)
        for group in range(KINDS)
    ]
    if goal.wild:
        using[JOKER] = (1 << len(patterns)) - 1
    return Patterns(
        group_of=np.array(group_of),
        needs_of=np.array([sum(bit[n] for n in needs if n[0] == group) for group in range(KINDS)]),
        using=np.array(using),
        group_at=np.array([group for group, _ in needs]),
        copy_at=np.array([copy for _, copy in needs]),
        needs=np.array([sum(bit[need] for need in pattern) for pattern in patterns]),
        distance_of=np.array([distances.index((len(pattern), 0)) for pattern in patterns]),
        gaps_at=np.array([gaps for _, gaps in distances]),
        firsts=sum(bit[need] for need in needs if need[1] == 0),
        whole=whole,
        alike=len(parts[0]) == 1,
        flush_copies=parts[0][0][1] if goal.target < Target.FLUSH else 0,
    )


class Supply(NamedTuple):
    """The cards of the position at hand, and what a number of unseen slices is worth to a gap."""

    held: Ints  # For each group, its cards in the Stack.
    left: Ints  # For each group, its unseen slices.
    off_suit: Ints  # For each group, its unseen slices outside the commonest suit.
    exists: Floats  # For each number of slices, one gap's factor in the prospect of this name.
    in_time: Floats  # Likewise.
    soon: Floats  # Likewise.
    apart: Floats  # For each number of gaps, the chance that no two are filled in one Pool.
    slices: int  # The slices in a whole card.
    pools_left: int
    wild: bool


def new_supply(unseen: int, sizes_ahead: Sequence[int], slices: int, wild: bool) -> Supply:
    """A supply with no cards counted yet, for positions with `unseen` cards really left."""
    held, left, off_suit = np.zeros((3, KINDS), np.int64)
    factors = _factors(unseen, sum(sizes_ahead), len(sizes_ahead), slices)
    return Supply(held, left, off_suit, *factors, slices, len(sizes_ahead), wild)


@cache
def _factors(
    unseen: int, to_deal: int, pools_left: int, slices: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """The arrays `exists`, `in_time`, `soon` and `apart` of a `Supply`. `to_deal` of the unseen
    cards will be dealt, in `pools_left` Pools."""
    cards, parts = np.arange(MAX_CARDS + 1), np.arange((MAX_CARDS + 1) * slices) / slices
    undealt = np.maximum(0, unseen - to_deal - cards) / np.maximum(1, unseen - cards)
    in_time = np.interp(parts, cards, 1 - np.cumprod([1, *undealt[:-1]]))
    soon = np.interp(parts, cards, cards / (cards + max(1, unseen) / _HALF_SOON))
    apart = np.cumprod([1, *np.maximum(0, 1 - np.arange(STACK_SIZE) / max(1, pools_left))])
    return np.minimum(parts, 1), in_time, soon, apart


@inner
def refilled(patterns: Patterns, held: Ints, filled: int, group: int) -> int:
    """The set of needs that the Stack meets, brought up to date for one group."""
    needs = patterns.needs_of[group]
    return int(filled & ~needs | needs & ((needs & -needs) << held[group]) - 1)


@inner
def weigh(
    patterns: Patterns, supply: Supply, chosen: int, filled: int, suits: bool, prospects: Prospects
) -> int:
    """Write the prospects of the `chosen` patterns, and return the set of those still alive.

    `filled` is the set of needs that the Stack meets. `suited` is worked out only with `suits`.
    """
    # A joker cannot be counted toward half of a plan, since the other half may want it.
    use_jokers, alive = supply.wild and patterns.whole, 0
    while chosen:
        pattern = trailing_zeros(chosen)
        chosen &= chosen - 1
        gaps = patterns.needs[pattern] & ~filled
        for _ in range(supply.held[JOKER] * use_jokers):
            gaps ^= _scarcest(patterns, supply, gaps)
        jokers, count = supply.left[JOKER] * use_jokers, 0
        exists = in_time = soon = suited = 1.0
        while gaps and in_time:
            need = trailing_zeros(gaps)
            gaps &= gaps - 1
            slices = slices_for(patterns, supply, need)
            exists *= supply.exists[slices + jokers]
            in_time *= supply.in_time[slices + jokers]
            soon *= supply.soon[slices + jokers]
            if suits:
                group = patterns.group_at[need]
                suited *= 1 - supply.off_suit[group] / max(1, supply.left[group])
            if not slices:  # Only a joker can fill this gap, so later gaps have one fewer.
                jokers = max(0, jokers - supply.slices)
            count += 1
        if in_time and count <= supply.pools_left:
            prospect = prospects[pattern]
            prospect["exists"], prospect["in_time"], prospect["soon"] = exists, in_time, soon
            prospect["chance"] = in_time * supply.apart[count]
            prospect["suited"], prospect["gaps"] = suited, count
            alive |= 1 << pattern
    return alive


@inner
def slices_for(patterns: Patterns, supply: Supply, need: int) -> int:
    """The unseen slices that could meet a need, once its group's earlier needs are met."""
    group = patterns.group_at[need]
    spare = (supply.held[group] - patterns.copy_at[need]) * supply.slices
    return max(0, supply.left[group] + spare)


@inner
def _scarcest(patterns: Patterns, supply: Supply, gaps: int) -> int:
    """The gap with the fewest slices to fill it, as a set. It is where a joker does most good."""
    scarcest, least = 0, MAX_CARDS * supply.slices
    while gaps:
        slices = slices_for(patterns, supply, trailing_zeros(gaps))
        if slices <= least:
            scarcest, least = gaps & -gaps, slices
        gaps &= gaps - 1
    return scarcest
