"""The search over hands: exact values for any target, deck and rules, late in a game.

It knows nothing of ranks or suits, only which sets of five cards win. With one or two Pools left,
last_pools.py settles a position by counting outs. With more, kernels.py tries every Pool
(expectimax), and gives up if that takes more work than it is allowed.
"""

from collections.abc import Callable
from functools import lru_cache, partial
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
from stackpool.solver.compiled.dealing import Dealing
from stackpool.solver.compiled.memo import empty_slots
from stackpool.solver.compiled.outs import fifth_cards
from stackpool.solver.compiled.search import Search
from stackpool.solver.deck import Deck
from stackpool.solver.methods import EVEN_TWISTS, VARIANT_TWISTS, Allowance, Method
from stackpool.solver.methods.hands import kernels
from stackpool.solver.methods.hands.last_pools import SETTING_OUT, TOO_MUCH, new_scratch
from stackpool.solver.rules import STACK_SIZE, Goal, Rules, wins
from stackpool.solver.targets import Target, is_easy

# Work is counted in Pools tried, so that the clock decides nothing. Each takes about ten
# nanoseconds, and these are chosen for the wait: 0.01 s, 0.3 s and 40 s.
WORK: dict[Allowance, int] = {"bulk": 0, "quick": 10**6, "normal": 25 * 10**6, "deep": 4 * 10**9}
# A search's work is seldom under the number of different next Pools, raised to this power. There is
# one for each number of Pools left, found by timing searches on random positions.
_GROWTH = (0, 0, 1, 1.5, 2, 2.3, 2.6)
# Most searches for targets 1 to 5 do not fit, and a hint then waits for the estimator as well. So
# at `quick` and `normal` they are *paced*. The moves are searched one after another, and the search
# gives up if those so far have taken more of the work than _HEAD_START plus _PACE times their fair
# share. Later moves reuse what the first ones found, so some overspending is normal. On random
# positions this cut the time wasted by over half, and lost about 1 in 100 of the searches that fit.
_HEAD_START = 0.12
_PACE = 2
# Fewer cards than this are a short deck: under the written rules, they last at most three Pools.
_SHORT = 20
# Under house rules the only other answer is a wide estimate. So at `normal`, a search is allowed to
# finish if it could not take more than this work. It was chosen for the wait, of up to about 3 s.
_SMALL_VARIANT_WORK = 400 * 10**6
# The same for a fresh shuffle. `odds` has eight targets, so this keeps each to about 1 s.
_SMALL_OPENING_WORK = 150 * 10**6
_MOST_OPENING_CARDS = 24  # A larger deck has too many opening Stacks to list. It is a judgement.


def _deals_nearly_all(batch: Batch) -> bool:
    """Whether under a Pool's worth of the unseen cards will stay undealt. Forgotten discards,
    missing cards and a limit on the Pools leave more, and make a search far larger."""
    return batch.unseen_count - sum(batch.sizes_ahead) < batch.deck.rules.pool_size


def is_late(batch: Batch) -> bool:
    """Whether these positions are settled by counting outs, in a few microseconds each."""
    return batch.pools_left <= 1 or (batch.pools_left == 2 and _deals_nearly_all(batch))


def late_values(batch: Batch) -> tuple[Values, int]:
    """The value of each move in a batch for which `is_late` holds, and the Pools tried."""
    ahead = batch.stacks_after(), batch.unseen, batch.pools_left
    values, work = _late_values(batch.deck, batch.target, *ahead)
    return Values(*values), work


def _late_values(
    deck: Deck, target: Target, stacks: CardArray, unseen: CountArray, pools_left: int
) -> tuple[Floats, int]:
    """Values as 2 × rows × Stacks, from `stacks` (rows × Stacks × 5) and `unseen` (rows × 53)."""
    values, counts = np.zeros((2, *stacks.shape[:2])), unseen.astype(np.int64)
    game = fifth_cards(deck.goal(target)), Dealing.of(deck)
    return values, kernels.late_values(*game, stacks, counts, pools_left, new_scratch(), values)


@lru_cache(maxsize=8)
def _winning_hands(goal: Goal, in_play: bytes) -> Ints:
    """The list that `kernels.Question` takes. `in_play` has a count for each kind of card."""
    hands = np.full((kernels.MOST_HANDS, STACK_SIZE), kernels.DEAD)
    counts = np.frombuffer(in_play, np.uint8).astype(np.int64)
    return hands[: kernels.list_winning_hands(fifth_cards(goal), counts, hands)].copy()


def _as_roots(hands: Ints, stacks: CardArray, unseen: CountArray, pools_left: int) -> Ints:
    """Positions in the form that the search takes, with the dead cards marked.

    `stacks` is positions × 5. `unseen` has a row of counts for each position, or one for them all.
    """
    roots = np.empty((len(stacks), kernels.ROW), np.int64)
    roots[:, kernels.UNSEEN], roots[:, kernels.HELD] = unseen, stacks
    roots[:, kernels.COUNT], roots[:, kernels.POOLS_LEFT] = unseen[0].sum(), pools_left
    kernels.mark_dead_in_rows(hands, roots, np.zeros(kernels.DEAD + 1, np.int64))
    roots[:, kernels.HELD].sort()
    return roots


def _roots(batch: Batch) -> tuple[Ints, Ints]:
    """For a batch of one row: its winning hands, and the position after each of its moves."""
    hands = _winning_hands(batch.goal, batch.in_play()[0].tobytes())
    return hands, _as_roots(hands, batch.stacks_after()[0], batch.unseen, batch.pools_left)


def _question(
    deck: Deck, target: Target, hands: Ints, pools_left: int, work: int
) -> kernels.Question:
    """What a search of up to `work` needs. None of that work has been granted to it yet."""
    # The memo for the last two Pools gets about one slot for every hundred units of work.
    late = empty_slots(1 << min(20, work.bit_length() - 7) if pools_left > 2 else 1)
    game = fifth_cards(deck.goal(target)), Dealing.of(deck)
    return kernels.Question(*game, hands, late, np.zeros(1, np.int64), new_scratch())


def alike_moves(batch: Batch) -> tuple[Ints, Ints]:
    """Merge the moves of a batch of one row that differ only in dead cards.

    Returns one move for each different result, and for each move its place in that list.
    The list's order does not depend on the order in which the cards were typed.
    """
    order = np.lexsort(np.sort(batch.stacks_after()[0]).T)
    stacks = _roots(batch)[1][order, kernels.HELD]
    numbers = stacks @ (kernels.DEAD + 1) ** np.arange(STACK_SIZE)[::-1]
    _, firsts, alike = np.unique(numbers, return_index=True, return_inverse=True)
    return order[firsts], alike[order.argsort()]


def search(batch: Batch, work: int, *, paced: bool = False) -> Floats | None:
    """For a batch of one row, 2 × moves: the chance of failing after each move, and the Pools
    expected. None if `work` is not enough to find them."""
    hands, roots = _roots(batch)
    unwon = [not wins(batch.goal, stack) for stack in batch.stacks_after()[0].tolist()]
    if not _may_fit(roots[unwon], work, batch.deck.rules.pool_size):
        return None
    question = _question(batch.deck, batch.target, hands, batch.pools_left, work)
    # They are sorted so that the work does not depend on how the cards were typed.
    different, memo, granted = np.unique(roots[unwon], axis=0)[::-1], Search(), 0
    for number, root in enumerate(different, 1):
        share = _HEAD_START + _PACE * number / len(different) if paced else 1
        allowed = int(work * min(1, share))
        question.work[0] += allowed - granted
        granted, label = allowed, f"Searching every Pool after swap {number} of {len(different)}"
        memo.solve(root[None], batch.pools_left, partial(kernels.burst, question), label)
        if question.work[0] <= 0:
            return None
    values = np.zeros((2, len(roots)))
    values[:, unwon] = kernels.read(memo.slots, roots[unwon])
    return values


def _may_fit(roots: Ints, work: int, pool_size: int) -> bool:
    """Whether a search is worth starting, going by the root with the most different Pools."""
    live = int(np.count_nonzero(roots[:, kernels.UNSEEN], axis=1).max(initial=0))
    pools = sum(comb(live, size) for size in range(pool_size + 1))
    depth = min(int(roots[:, kernels.POOLS_LEFT].max(initial=0)), len(_GROWTH) - 1)
    return bool(pools ** _GROWTH[depth] <= work)


def _search_openings(deck: Deck, target: Target) -> Floats:
    """2 × opening Stacks: the chance of failing and the Pools, on a deck of three Pools or more."""
    goal, (stacks, unseen) = deck.goal(target), openings(deck)
    hands = _winning_hands(goal, bytes(deck.counts))
    unwon = [not wins(goal, stack) for stack in stacks[:, 0].tolist()]
    roots = _as_roots(hands, stacks[:, 0], unseen, deck.pools)[unwon]
    question, memo = _question(deck, target, hands, deck.pools, _SMALL_OPENING_WORK), Search()
    question.work[0] = TOO_MUCH  # The caller knows that it is small, so it is never given up.
    label = f"Searching every deal for {target.phrase}"
    memo.solve(roots, deck.pools, partial(kernels.burst, question), label)
    values = np.zeros((2, len(stacks)))
    values[:, unwon] = kernels.read(memo.slots, roots)
    return values


def _most_work(rules: Rules, unseen: int, pools_left: int, stacks: Callable[[int], int]) -> int:
    """About the work of a search if no card were dead and no Pool held an out.

    `stacks(dealt)` is the number of Stacks that may be held after so many more Pools, for any one
    set of cards that those Pools deal.
    """
    size, work = rules.pool_size, 0
    for dealt in range(pools_left - 1):
        each = comb(unseen - size * dealt, size)  # One position tries this many Pools.
        if pools_left - dealt == 2:
            each += SETTING_OUT
        else:
            each *= (STACK_SIZE * size + rules.may_pass) * kernels.LOOK_UP_WORK
        work += comb(unseen, size * dealt) * stacks(dealt) * each
    return work


def _has_small_openings(deck: Deck) -> bool:
    """Whether a deck is a variant that is quick to solve from every opening Stack."""
    if not deck.twists & VARIANT_TWISTS or deck.size > _MOST_OPENING_CARDS:
        return False
    stacks = comb(deck.size, STACK_SIZE)
    work = _most_work(deck.rules, deck.size - STACK_SIZE, deck.pools, lambda dealt: stacks)
    return work <= _SMALL_OPENING_WORK


def _always_finished(batch: Batch) -> bool:
    """Whether a search is known to be small, so that even at `normal` it is allowed to finish."""
    rules = batch.deck.rules

    def stacks(dealt: int) -> int:
        # The Stack takes at most one card from each Pool, the one on the table included.
        offered = rules.pool_size * (1 + dealt)
        return sum(comb(STACK_SIZE, taken) * comb(offered, taken) for taken in range(2 + dealt))

    if batch.twists & VARIANT_TWISTS and (
        _most_work(rules, batch.unseen_count, batch.pools_left, stacks) <= _SMALL_VARIANT_WORK
    ):
        return True
    # With three Pools left, targets 6 to 8 have few live cards, and seldom take 0.1 s.
    short = batch.pools_left == 3 and _deals_nearly_all(batch) and batch.unseen_count < _SHORT
    return short and batch.target >= Target.FOUR_OF_A_KIND


class Hands(Method):
    supports = EVEN_TWISTS | VARIANT_TWISTS

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        worth_searching = len(batch) == 1 and allowance != "bulk"
        return np.full(len(batch), worth_searching or is_late(batch))

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values | None:
        if is_late(batch):
            return late_values(batch)[0]
        if allowance == "normal" and _always_finished(batch):
            allowance = "deep"
        paced = is_easy(batch.target) and allowance != "deep"
        values = search(batch, WORK[allowance], paced=paced)
        return None if values is None else Values(*values[:, None])

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        if not ((deck.pools <= 2 and deck.size < _SHORT) or _has_small_openings(deck)):
            return None
        if deck.pools <= 2:
            (fail, pools), _ = _late_values(deck, target, *openings(deck), deck.pools)
        else:
            fail, pools = _search_openings(deck, target)
        return Chance.exact(float(fail.mean()), float(pools.mean()))
