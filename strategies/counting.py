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

Where a better hand wins too, the sum runs over the plans of every hand that wins. The usual base
would not do for that, since it differs from hand to hand. Every gap then has the ease

    x / (x + 1),  where x = base × n / k

for the k-th gap in its group. Dividing by k counts each set of cards once, in whatever order they
come, so two cards of one rank weigh about the same as two cards of a run.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.batch import Batch, CardArray, CountArray, Floats, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import in_place_kernel, inner, trailing_zeros
from stackpool.solver.plans import hands_to_aim_for, plans_for
from stackpool.solver.rules import LARGEST_POOL, STACK_SIZE, Goal
from stackpool.solver.shorthand import MAX_CARDS
from stackpool.solver.targets import Target, is_easy
from stackpool.strategies.habit import Habit, top_sets, winning_moves

WIN_SCORE = 1000.0  # The score of a winning move. It is far above any other move's.

# The base of a gap's ease, as a factor. These two values are part of this player's definition, and
# no record was kept of how they were chosen.
_WINDOW_BASE = 0.5  # Where a plan is five ranks in a row.
_OTHER_BASE = 0.1  # Where a plan is a rank, two ranks or a suit.
# The bases where a better hand wins too, as factors. Five values from 0.03 to 0.6 were each tried
# for 12,000 games, on every target and on short games and long. The low end played best where the
# aim is to finish early, and the middle did where it is to finish at all.
_EASY_OR_BETTER_BASE = 0.04  # Up to a full house.
_HARD_OR_BETTER_BASE = 0.25  # From four of a kind.
# The greatest ease, as a factor, so that a gap is never as good as a card held. It binds only with
# a `pull`, and is a judgement.
_EASIEST = 0.8

_NO_GROUP = -1


class PlanArrays(NamedTuple):
    """A target's plans, for compiled code. A plan has a *part* for each group that it uses."""

    # Groups are unsigned, which spares compiled code a check each time that one is an index.
    group_of: NDArray[np.uint8]  # For each card, its group.
    groups: NDArray[np.uint8]  # Plans × parts: the group that each part draws on.
    needs: Ints  # Plans × parts: the cards that it needs of that group. A 0 ends the plan.
    members: Ints  # For each plan, a bit for each of its groups.
    ease: Floats  # The group's earlier gaps × its unseen cards: the ease of its next gap.


@cache
def plan_arrays(goal: Goal, pull: float = 0.0, easy: bool = False) -> PlanArrays:
    """Return the plans of a goal's own target as arrays.

    `pull` also multiplies each ease by n ** pull, which favours plans with cards to spare.
    `easy` matters only where a better hand wins too. `goal` may then be one of those better hands,
    and `easy` says whether the target that was really set is an easy one, which picks the base.
    """
    _, group_of, plans = plans_for(goal)
    parts = np.array([[*plan, *[(0, 0)] * (STACK_SIZE + 1 - len(plan))] for plan in plans])
    members = np.array([sum(1 << group for group, _ in plan) for plan in plans])
    earlier = np.arange(STACK_SIZE + 1)[:, None]
    supply = np.maximum(np.arange(MAX_CARDS + 1) - earlier, 0)
    if goal.or_better:
        base = _EASY_OR_BETTER_BASE if easy else _HARD_OR_BETTER_BASE
        odds = base * supply / (earlier + 1)
        ease = odds / (odds + 1)
    else:
        base = _WINDOW_BASE if len(plans[0]) == STACK_SIZE else _OTHER_BASE
        ease = base * supply / (supply + 1)
    ease = np.minimum(ease * supply ** max(0.0, pull), _EASIEST)
    groups, needs = parts[..., 0].astype(np.uint8), parts[..., 1].copy()
    return PlanArrays(np.array(group_of, np.uint8), groups, needs, members, ease)


def plan_sets(goal: Goal, pull: float = 0.0) -> list[PlanArrays]:
    """Return the plans of each hand to aim for, which is one hand unless a better one wins too."""
    easy = is_easy(Target(goal.target))
    return [plan_arrays(goal._replace(target=hand), pull, easy) for hand in hands_to_aim_for(goal)]


class _Scratch(NamedTuple):
    """What the kernel works out for the position at hand."""

    held: Ints  # For each group, its cards in the Stack.
    left: Ints  # For each group, its unseen cards.
    in_stack: Ints  # For each group, a bit for each place in the Stack that holds one of its cards.
    in_pool: Ints  # For each group, the same for the Pool.
    by_giving: Floats  # For each place in the Stack, the weight that giving up its card adds.
    by_taking: Floats  # For each place in the Pool, the weight that taking its card adds.
    alone: Floats  # For each place in the Stack, the plan at hand's part of `by_giving`.
    ways: Floats  # For each number of gaps left to jokers, the weight of filling the other gaps.
    # This is 0 for a player who notices what a move discards. For one who does not, it is 1: the
    # card given up then joins the unseen cards, and the card taken leaves them.
    recycled: int


@inner
def _after(work: _Scratch, group: int, given: int, taken: int) -> tuple[int, int]:
    """Return a group's cards in the Stack, and its unseen cards, after a swap."""
    gained = (group == taken) - (group == given)
    return work.held[group] + gained, work.left[group] - gained * work.recycled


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
        held, left = _after(work, plans.groups[plan, part], given, taken)
        gaps = plans.needs[plan, part] - held
        for jokers in range(STACK_SIZE if gaps > 0 else -1, -1, -1):
            total, filled = 0.0, 1.0
            for cards in range(gaps + 1):
                total += filled * ways[jokers - gaps + cards] if jokers >= gaps - cards else 0.0
                filled *= plans.ease[cards, left]
            ways[jokers] = total
        part += 1
    weight, drawn = 0.0, 1.0
    held, left = _after(work, JOKER, given, taken)
    for more in range(STACK_SIZE + 1 - held):
        weight += drawn * ways[held + more]
        drawn *= plans.ease[more, left]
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
        held, left = _after(work, plans.groups[plan, part], given, taken)
        for gap in range(plans.needs[plan, part] - held):
            weight *= plans.ease[gap, left]
            missing += 1
        part += 1
    if wild:
        jokers, left = _after(work, JOKER, given, taken)
        missing -= jokers
        if 0 < missing <= pools_left and jokers + left:
            weight = _weigh_with_jokers(plans, plan, given, taken, work)
    return (1.0 if missing <= 0 else weight if missing <= pools_left else 0.0), missing


@inner
def _score_moves(
    goal: Goal,
    plans: PlanArrays,
    stack: CardArray,
    pool: CardArray,
    unseen: CountArray,
    pools_left: int,
    work: _Scratch,
    scores: Floats,
) -> None:
    """Add the weights of `plans` to the `scores` of one position, and mark the moves that win.

    What `work` holds about the Stack and the Pool must start at zero, and is left at zero.
    """
    group_of, size = plans.group_of, len(pool)
    # These have a bit for each group with a card unseen, and with one in the Stack or the Pool.
    to_come = on_table = 0
    for group in range(KINDS):
        work.left[group] = 0
    for card in range(KINDS):
        work.left[group_of[card]] += unseen[card]
        to_come |= (unseen[card] > 0) << group_of[card]
    for place in range(STACK_SIZE):
        work.held[group_of[stack[place]]] += 1
        work.in_stack[group_of[stack[place]]] |= 1 << place
        on_table |= 1 << group_of[stack[place]]
    for take in range(size):
        work.in_pool[group_of[pool[take]]] |= 1 << take
        on_table |= 1 << group_of[pool[take]]
    could_win = False
    # Each plan adds only what a swap changes in its weight, so most plans are passed over: those
    # that use no card on the table, and those that need a group with no card left.
    for plan in range(len(plans.members)):
        members = (plans.members[plan] | goal.wild << JOKER) & on_table
        if not members or (plans.members[plan] & ~(to_come | on_table) and not goal.wild):
            continue
        # These have a bit for each card of the Stack, and of the Pool, that the plan could use.
        givers = takers = 0
        while members:
            givers |= work.in_stack[trailing_zeros(members)]
            takers |= work.in_pool[trailing_zeros(members)]
            members &= members - 1
        now, missing = _weigh(plans, plan, _NO_GROUP, _NO_GROUP, goal.wild, pools_left, work)
        could_win |= missing <= 1
        if missing > pools_left + 1 or (now == 0 and not takers):
            continue
        # A swap's effect is that of giving its one card, plus that of taking its other, plus a
        # correction if the plan could use both. `work.alone` keeps the first for this plan.
        rest = givers
        while rest:
            place = trailing_zeros(rest)
            rest &= rest - 1
            given = group_of[stack[place]]
            alone = _weigh(plans, plan, given, _NO_GROUP, goal.wild, pools_left, work)[0] - now
            work.alone[place] = alone
            work.by_giving[place] += alone
        while takers:
            take = trailing_zeros(takers)
            takers &= takers - 1
            taken = group_of[pool[take]]
            best = _weigh(plans, plan, _NO_GROUP, taken, goal.wild, pools_left, work)[0]
            work.by_taking[take] += best - now
            rest = givers if best else 0
            while rest:
                place = trailing_zeros(rest)
                rest &= rest - 1
                given = group_of[stack[place]]
                both = _weigh(plans, plan, given, taken, goal.wild, pools_left, work)[0]
                scores[size * place + take] += both - best - work.alone[place]
    for take in range(size):
        for place in range(STACK_SIZE):
            scores[size * place + take] += work.by_giving[place] + work.by_taking[take]
        work.by_taking[take] = 0
    for place in range(STACK_SIZE):
        work.by_giving[place] = 0
    while on_table:
        group = trailing_zeros(on_table)
        on_table &= on_table - 1
        work.held[group] = work.in_stack[group] = work.in_pool[group] = 0
    winning = winning_moves(goal, stack, pool) if could_win else 0
    while winning:
        scores[trailing_zeros(winning)] = WIN_SCORE
        winning &= winning - 1


@in_place_kernel
def _score_rows(
    goal: Goal,
    plans: PlanArrays,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    pools_left: int,
    work: _Scratch,
    scores: Floats,
) -> None:
    for row in range(len(stacks)):
        _score_moves(
            goal, plans, stacks[row], pools[row], unseen[row], pools_left, work, scores[row]
        )


def scores(
    batch: Batch, pull: float = 0.0, *, noticing: bool = True, timing: bool = True
) -> Floats:
    """Return rows × moves: what each move adds to the sum of weights, or WIN_SCORE if it wins.

    The pass, where there is one, adds nothing, and so scores 0.

    skills.py can turn off two skills. Without `noticing`, the cards that a move discards seem still
    to come, and `batch.unseen` must count the Pool's cards too. Without `timing`, there seem to be
    Pools enough for any plan.
    """
    pools_left = batch.pools_left if timing else STACK_SIZE
    held, left, in_stack, in_pool = np.zeros((4, KINDS), np.int64)
    by_giving, by_taking, alone, ways = np.zeros((4, max(LARGEST_POOL, STACK_SIZE + 1)))
    recycled = int(not noticing)
    work = _Scratch(held, left, in_stack, in_pool, by_giving, by_taking, alone, ways, recycled)
    cards, found = (batch.stacks, batch.pools, batch.unseen), np.zeros((len(batch), batch.moves))
    for plans in plan_sets(batch.goal, pull):
        _score_rows(batch.goal, plans, *cards, pools_left, work, found)
    if batch.goal.or_better:  # A later hand's weights were added to moves that had already won.
        found[found > WIN_SCORE / 2] = WIN_SCORE
    return found


@dataclass(frozen=True)
class Counting(Habit):
    """Takes a win, or else the move with the greatest sum of plan weights. Ties go at random."""

    pull: float = 0.0

    def favourite_sets(self, batch: Batch) -> Ints:
        return top_sets(scores(batch, self.pull))
