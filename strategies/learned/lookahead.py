"""Looking one Pool ahead of a Stack, with as little luck as a sample allows.

Three things keep the sample's noise down:

- A Pool that holds an out wins, so only the others are dealt, and the chance of an out is
  calculated (conditional Monte Carlo).
- A Stack's Pools go through the unseen cards without repeating one, so each card comes about as
  often as it should (stratified sampling).
- Stacks with the same seed meet the same Pools, as far as their cards allow (common random
  numbers).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Floats, Ints, Values
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.kernel import in_place_kernel, inner
from stackpool.solver.compiled.outs import count_of, fifth_cards, outs_of
from stackpool.solver.compiled.stacks import CHOOSE, five
from stackpool.strategies.learned.policy import POOL_COST, Policy

_POSITIONS_AT_ONCE = 20_000  # This keeps the arrays of a look-ahead to a few tens of megabytes.


@inner
def _mix(bits: int) -> int:
    """A random-looking number made from another, after the generator SplitMix64."""
    bits = (bits ^ bits >> 30 & 0x3FFFFFFFF) * 0x3F58476D1CE4E5B9
    bits = (bits ^ bits >> 27 & 0x1FFFFFFFFF) * 0x14D049BB133111EB
    return bits ^ bits >> 31 & 0x1FFFFFFFF


@inner
def _shuffle(counts: CountArray, skip: int, seed: int, order: Ints) -> int:
    """Shuffle into `order` the cards outside the set `skip`, and return their number.

    The cards are sorted by a hash of the seed and the card. So two cards keep their order whatever
    other cards there are, and similar sets of cards get similar shuffles.
    """
    size = 0
    for card in range(KINDS):
        for copy in range(0 if skip >> card & 1 else counts[card]):
            # The card rides along in the hash's lowest six bits.
            mark, place = _mix(seed + (copy << 6 | card) * 0x1E3779B97F4A7C15) << 6 | card, size
            while place and order[place - 1] > mark:
                order[place] = order[place - 1]
                place -= 1
            order[place] = mark
            size += 1
    for place in range(size):
        order[place] &= 63
    return size


class _Dealt(NamedTuple):
    """What `_deal` fills. Each Stack has several rows of Pools, one after another."""

    pools: CardArray  # (Stacks × Pools) × the cards in a Pool.
    unseen: CountArray  # (Stacks × Pools) × 53: the cards unseen once that Pool is dealt.
    misses: Floats  # Stacks × Pools: the chance that a Pool holds no out.
    order: Ints  # Room for one shuffle of the unseen cards.
    there: CountArray  # Room for the counts of the unseen cards that are not missing.


@in_place_kernel
def _deal(
    fifth_cards: Ints,
    stacks: CardArray,
    unseen: CountArray,
    candidates: CountArray,
    missing: int,
    count: int,
    seeds: Ints,
    dealt: _Dealt,
) -> None:
    """`count` unseen cards are really there. `missing` more are drawn from the `candidates`."""
    each, order, there = dealt.misses.shape[1], dealt.order, dealt.there
    pool_size = dealt.pools.shape[1]
    for row in range(len(stacks)):
        outs, miss = outs_of(fifth_cards, five(stacks[row])), 0.0
        size = served = serves = 0  # One shuffle of `size` cards serves several Pools.
        for number in range(each):
            if served == serves:
                seed = _mix(_mix(seeds[row]) + number)
                for card in range(KINDS):
                    there[card] = unseen[row, card]
                if missing:
                    _shuffle(candidates[row], 0, ~seed, order)
                    for place in range(missing):
                        there[order[place]] -= 1
                size = count - count_of(outs, there)
                miss = CHOOSE[size, pool_size] / CHOOSE[count, pool_size]
                # If every Pool holds an out, any Pool will do, since it gets no weight.
                size = _shuffle(there, outs if miss else 0, seed, order)
                served, serves = 0, 1 if missing else (size + (pool_size - 1) // 2) // pool_size
            at, first = row * each + number, served * size // serves
            served += 1
            dealt.misses[row, number] = miss
            for card in range(KINDS):
                dealt.unseen[at, card] = unseen[row, card]
            for place in range(pool_size):
                dealt.pools[at, place] = order[(first + place) % size]
                dealt.unseen[at, dealt.pools[at, place]] -= 1


def deal(waiting: Batch, each: int, seeds: Ints) -> tuple[Batch, Floats]:
    """Deal `each` Pools without an out to every Stack, from that Stack's seed.

    The Stacks in `waiting` have just swapped, so their own Pools are ignored. Returns the new
    positions, `each` rows to a Stack, and as Stacks × `each` the chance that a Pool holds no out.
    """
    rows, missing = len(waiting) * each, waiting.deck.missing if waiting.deck.uneven else 0
    found = _Dealt(
        pools=np.empty((rows, waiting.sizes_ahead[0]), np.int8),
        unseen=np.empty((rows, KINDS), np.uint8),
        misses=np.empty((len(waiting), each)),
        order=np.empty(waiting.unseen_count, np.int64),
        there=np.empty(KINDS, np.uint8),
    )
    cards = waiting.stacks, waiting.unseen, waiting.candidates()
    _deal(fifth_cards(waiting.goal), *cards, missing, waiting.unseen_count - missing, seeds, found)
    stacks = waiting.stacks.repeat(each, axis=0)
    dealt = replace(
        waiting,
        pools_left=waiting.pools_left - 1,
        games=waiting.games.repeat(each),
        stacks=stacks,
        pools=found.pools,
        unseen=found.unseen,
        discards=stacks[:, :0],
    )
    return dealt, found.misses


def best_values(values: Values, pool_cost: float = POOL_COST) -> Floats:
    """2 × rows: the chance of failing and the Pools after each position's cheapest move."""
    chosen = np.arange(len(values.fail)), (values.fail + pool_cost * values.pools).argmin(axis=1)
    return np.array([values.fail[chosen], values.pools[chosen]])


def look_ahead(policy: Policy, waiting: Batch, each: int, seeds: Ints) -> Floats:
    """2 × Stacks: each one's chance of failing and its Pools, as a mean over `each` Pools."""
    means, step = [], max(1, _POSITIONS_AT_ONCE // each)
    for start in range(0, len(waiting), step):
        rows = slice(start, start + step)
        dealt, misses = deal(waiting.rows(rows), each, seeds[rows])
        means.append((best_values(policy.values(dealt)).reshape(2, -1, each) * misses).mean(axis=2))
    return np.asarray(np.hstack(means) + np.array([[0], [1]]))  # The Pool just dealt counts too.
