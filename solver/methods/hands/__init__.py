"""Exact values for any target, deck and ruling, from a search that knows only the winning hands."""

from functools import partial
from math import comb

import numpy as np

from stackpool.solver.batch import (
    Batch,
    CardArray,
    CountArray,
    Flags,
    Floats,
    Ints,
    Values,
    openings,
)
from stackpool.solver.chance import Chance
from stackpool.solver.compiled.memo import empty_slots
from stackpool.solver.compiled.outs import fifth_cards
from stackpool.solver.compiled.search import Search
from stackpool.solver.deck import Deck
from stackpool.solver.methods import EVEN_TWISTS, Allowance, Method
from stackpool.solver.methods import Effort as Effort
from stackpool.solver.methods.hands import kernels
from stackpool.solver.methods.hands.last_pools import TOO_MUCH as TOO_MUCH
from stackpool.solver.methods.hands.last_pools import scratch
from stackpool.solver.position import Position as Position
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target

# Work is counted in Pools tried, each some ten nanoseconds, so that the clock decides nothing.
WORK: dict[Allowance, int] = {"bulk": 0, "quick": 10**6, "normal": 25 * 10**6, "deep": 4 * 10**9}
# By Pools left: the power of the number of Pools that a search's work is seldom under.
_GROWTH = (0, 0, 1, 1.5, 2, 2.3, 2.6)


def _named(unseen: int, pools_left: int) -> bool:
    """Whether no discard was forgotten, so that nearly all the unseen cards will be dealt."""
    return unseen < POOL_SIZE * (pools_left + 1)


def _late(unseen: int, pools_left: int) -> bool:
    return pools_left <= 1 or (pools_left == 2 and _named(unseen, pools_left))


def _late_values(goal: Goal, stacks: CardArray, unseen: CountArray, pools_left: int) -> Floats:
    return kernels.late_values(goal, fifth_cards(goal), stacks, unseen, pools_left, scratch())


def _roots(batch: Batch) -> tuple[Ints, Ints]:
    """The winning hands of a lone position, and a row of the search for each of its moves."""
    hands = kernels.winning_hands(fifth_cards(batch.goal), batch.in_play()[0])
    roots = kernels.positions_of(hands, batch.stacks_after()[0], batch.unseen[0], batch.pools_left)
    roots[:, kernels.STACK : kernels.COUNT].sort()
    return hands, roots


def alike_moves(batch: Batch) -> tuple[Ints, Ints]:
    """One move of a lone position for each different result, and by move its place among those.

    Results that differ only in dead cards are the same. Their order is not that of the cards typed.
    """
    order = np.lexsort(np.sort(batch.stacks_after()[0]).T)
    stacks = _roots(batch)[1][order, kernels.STACK : kernels.COUNT]
    _, firsts, alike = np.unique(stacks, axis=0, return_index=True, return_inverse=True)
    return order[firsts], alike.ravel()[order.argsort()]


def search(batch: Batch, work: int) -> Floats | None:
    """For a batch of one row, 2 × 25: the chance of failing after each move, and the Pools
    expected. None if `work` is not enough to find them."""
    hands, roots = _roots(batch)
    unwon = [not wins(batch.goal, stack) for stack in batch.stacks_after()[0].tolist()]
    # In an order of their own, so that the work does not depend on how the cards were typed.
    ordered = np.unique(roots[unwon], axis=0)
    if not _hopeful(ordered, work):
        return None
    late = empty_slots(1 << min(20, work.bit_length() - 7) if batch.pools_left > 2 else 1)
    question = kernels.Question(fifth_cards(batch.goal), hands, late, np.array([work]), scratch())
    memo = Search()
    memo.solve(ordered, batch.pools_left, partial(kernels.burst, question), "Searching every Pool")
    if question.work[0] <= 0:
        return None
    values = np.zeros((2, len(roots)))
    values[:, unwon] = kernels.read(memo.slots, roots[unwon])
    return values


def _hopeful(roots: Ints, work: int) -> bool:
    """Whether a search may fit, going by the different Pools of the position that has most."""
    live = int(np.count_nonzero(roots[:, : kernels.STACK], axis=1).max(initial=0))
    pools = sum(comb(live, size) for size in range(POOL_SIZE + 1))
    depth = min(int(roots[:, kernels.POOLS_LEFT].max(initial=0)), len(_GROWTH) - 1)
    return bool(pools ** _GROWTH[depth] <= work)


def _work(batch: Batch, allowance: Allowance) -> int:
    # The hard targets leave few cards live by then, so three Pools are always affordable.
    short = batch.pools_left == 3 and _named(batch.unseen_count, 3)
    hard = batch.target >= Target.FOUR_OF_A_KIND
    return WORK["deep" if short and hard and allowance == "normal" else allowance]


class Hands(Method):
    supports = EVEN_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        worth_searching = len(batch) == 1 and allowance != "bulk"
        return np.full(len(batch), worth_searching or _late(batch.unseen_count, batch.pools_left))

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values | None:
        if _late(batch.unseen_count, batch.pools_left):
            stacks = batch.stacks_after()
            return Values(*_late_values(batch.goal, stacks, batch.unseen, batch.pools_left))
        values = search(batch, _work(batch, allowance))
        return None if values is None else Values(*values[:, None])

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        if not (deck.pools <= 2 and _named(deck.size - STACK_SIZE, 2)):
            return None
        fail, pools = _late_values(deck.goal(target), *openings(deck), deck.pools)
        return Chance.exact(float(fail.mean()), float(pools.mean()))
