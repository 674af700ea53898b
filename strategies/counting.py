"""The `counting` player: it counts cards, and weighs every plan by how easily they can fill it.

A plan is one way to make the target, such as four nines (see solver/plans.py). Its *weight* is a
rough measure of its promise, and not a chance. It is 1 if the Stack holds the whole plan, and each
gap multiplies it by an *ease*

    base × n / (n + 1)

where n unseen cards could fill that gap. A second gap in the same group has one card fewer to fill
it. A plan with more gaps than there are Pools left weighs nothing. Wild jokers, held or unseen, may
fill any gaps.

The player makes the swap that leaves the greatest sum of weights. Since it sums over all plans, it
keeps second plans open where that costs little.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Floats, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import inner, kernel, trailing_zeros
from stackpool.solver.compiled.stacks import five, swapped
from stackpool.solver.deck import Deck
from stackpool.solver.plans import plans_for
from stackpool.solver.rules import MOVES, POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player, top_moves

WIN_SCORE = 1000.0  # The score of a winning move. It only has to exceed any other move's.

# The base of a gap's ease, as a factor. These two values are part of this player's definition, and
# no record was kept of how they were chosen.
_WINDOW_BASE = 0.5  # Where a plan is five ranks in a row.
_OTHER_BASE = 0.1  # Where a plan is a rank, two ranks or a suit.
# The greatest ease, as a factor, so that a gap is never as good as a card held. It binds only with
# a `pull`, and is a judgement.
_EASIEST = 0.8

_NO_GROUP = -1


class PlanArrays(NamedTuple):
    """A target's plans, for compiled code. A plan has a *part* for each group that it uses."""

    group_of: Ints  # For each card, its group.
    groups: Ints  # Plans × parts: the group that each part draws on.
    needs: Ints  # Plans × parts: the cards that it needs of that group. A 0 ends the plan.
    members: Ints  # For each plan, a bit for each of its groups.
    ease: Floats  # For each number of unseen cards that could fill a gap, the gap's ease.


@cache
def plan_arrays(goal: Goal, pull: float = 0.0) -> PlanArrays:
    """Return the plans for a goal as arrays.

    `pull` also multiplies each ease by n ** pull, which favours plans with cards to spare.
    """
    _, group_of, plans = plans_for(goal)
    parts = np.array([[*plan, *[(0, 0)] * (STACK_SIZE + 1 - len(plan))] for plan in plans])
    members = np.array([sum(1 << group for group, _ in plan) for plan in plans])
    supply = np.arange(MAX_CARDS + 1)
    ease = (_WINDOW_BASE if len(plans[0]) == STACK_SIZE else _OTHER_BASE) * supply / (supply + 1)
    ease = np.minimum(ease * supply ** max(0.0, pull), _EASIEST)
    return PlanArrays(np.array(group_of), parts[..., 0].copy(), parts[..., 1].copy(), members, ease)


class _Scratch(NamedTuple):
    """What the kernel works out for the position at hand."""

    held: Ints  # For each group, its cards in the Stack.
    left: Ints  # For each group, its unseen cards.
    ways: Floats  # For each number of gaps left to jokers, the weight of filling the other gaps.


@inner
def _weigh_with_jokers(
    plans: PlanArrays, plan: int, given: int, taken: int, work: _Scratch
) -> float:
    """Return a plan's weight after a swap, where wild jokers may fill some of its gaps.

    Each choice of the gaps that jokers fill counts as a plan of its own. `work.ways` sums them one
    part at a time. The jokers held then fill their gaps for nothing, and each further joker has an
    ease like any other card.
    """
    ways, part = work.ways, 0
    for jokers in range(STACK_SIZE + 1):
        ways[jokers] = jokers == 0
    while plans.needs[plan, part]:
        group = plans.groups[plan, part]
        gaps = plans.needs[plan, part] - work.held[group] + (group == given) - (group == taken)
        for jokers in range(STACK_SIZE if gaps > 0 else -1, -1, -1):
            total, filled = 0.0, 1.0
            for cards in range(gaps + 1):
                total += filled * ways[jokers - gaps + cards] if jokers >= gaps - cards else 0.0
                filled *= plans.ease[max(0, work.left[group] - cards)]
            ways[jokers] = total
        part += 1
    weight, drawn = 0.0, 1.0
    held = work.held[JOKER] - (given == JOKER) + (taken == JOKER)
    for more in range(STACK_SIZE + 1 - held):
        weight += drawn * ways[held + more]
        drawn *= plans.ease[max(0, work.left[JOKER] - more)]
    return weight


@inner
def _weigh(
    plans: PlanArrays,
    plan: int,
    given: int,
    taken: int,
    wild: bool,
    pools_left: int,
    work: _Scratch,
) -> tuple[float, int]:
    """Return a plan's weight and the number of cards that it lacks, after a swap.

    `given` and `taken` are the groups of the two cards. _NO_GROUP stands for a card that the plan
    has no use for.
    """
    weight, missing, part = 1.0, 0, 0
    while plans.needs[plan, part]:
        group = plans.groups[plan, part]
        held = work.held[group] - (group == given) + (group == taken)
        for gap in range(plans.needs[plan, part] - held):
            weight *= plans.ease[max(0, work.left[group] - gap)]
            missing += 1
        part += 1
    if wild:
        jokers = work.held[JOKER] - (given == JOKER) + (taken == JOKER)
        missing -= jokers
        if 0 < missing <= pools_left and jokers + work.left[JOKER]:
            weight = _weigh_with_jokers(plans, plan, given, taken, work)
    return (1.0 if missing <= 0 else weight if missing <= pools_left else 0.0), missing


@inner
def _score_moves(
    goal: Goal,
    plans: PlanArrays,
    stack: CardArray,
    pool: CardArray,
    pools_left: int,
    work: _Scratch,
    scores: Floats,
) -> None:
    """Fill in the 25 `scores` of one position. They and `work.held` must start at zero."""
    group_of = plans.group_of
    on_table = 0
    for place in range(STACK_SIZE):
        work.held[group_of[stack[place]]] += 1
        on_table |= 1 << group_of[stack[place]] | 1 << group_of[pool[place]]
    could_win = False
    # Each plan adds only what a swap changes in its weight, so most plans are passed over.
    for plan in range(len(plans.members)):
        members = plans.members[plan] | goal.wild << JOKER
        if not members & on_table:
            continue
        # These have a bit for each card of the Stack, and of the Pool, that the plan could use.
        givers = takers = 0
        for place in range(STACK_SIZE):
            givers |= (members >> group_of[stack[place]] & 1) << place
            takers |= (members >> group_of[pool[place]] & 1) << place
        now, missing = _weigh(plans, plan, _NO_GROUP, _NO_GROUP, goal.wild, pools_left, work)
        could_win |= missing <= 1
        if missing > pools_left + 1 or (now == 0 and not takers):
            continue
        # First come the moves that give up such a card and take none.
        rest = givers
        while rest:
            place = trailing_zeros(rest)
            rest &= rest - 1
            given = group_of[stack[place]]
            change = _weigh(plans, plan, given, _NO_GROUP, goal.wild, pools_left, work)[0] - now
            for take in range(POOL_SIZE):
                scores[POOL_SIZE * place + take] += 0.0 if takers >> take & 1 else change
        # Then come the moves that take one, whatever they give up.
        while takers:
            take = trailing_zeros(takers)
            takers &= takers - 1
            taken = group_of[pool[take]]
            best = _weigh(plans, plan, _NO_GROUP, taken, goal.wild, pools_left, work)[0]
            if best == 0:
                continue
            for place in range(STACK_SIZE):
                weight = best
                if givers >> place & 1:
                    given = group_of[stack[place]]
                    weight = _weigh(plans, plan, given, taken, goal.wild, pools_left, work)[0]
                scores[POOL_SIZE * place + take] += weight - now
    for place in range(STACK_SIZE):
        work.held[group_of[stack[place]]] = 0
    if could_win:
        for move in range(MOVES):
            if wins(goal, swapped(five(stack), move // POOL_SIZE, pool[move % POOL_SIZE])):
                scores[move] = WIN_SCORE


@kernel
def _score_rows(
    goal: Goal,
    plans: PlanArrays,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    pools_left: int,
) -> Floats:
    work = _Scratch(np.zeros(KINDS, np.int64), np.zeros(KINDS, np.int64), np.zeros(STACK_SIZE + 1))
    scores = np.zeros((len(stacks), MOVES))
    for row in range(len(stacks)):
        for group in range(KINDS):
            work.left[group] = 0
        for card in range(KINDS):
            work.left[plans.group_of[card]] += unseen[row, card]
        _score_moves(goal, plans, stacks[row], pools[row], pools_left, work, scores[row])
    return scores


def scores(batch: Batch, pull: float = 0.0) -> Floats:
    """Return rows × 25: what each move adds to the sum of weights, or WIN_SCORE if it wins."""
    plans = plan_arrays(batch.goal, pull)
    return _score_rows(batch.goal, plans, batch.stacks, batch.pools, batch.unseen, batch.pools_left)


@dataclass(frozen=True)
class Counting:
    """Takes a win, or else the swap with the greatest sum of plan weights. Ties go at random."""

    pull: float = 0.0

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: top_moves(scores(batch, self.pull), rng.random(len(batch)))
