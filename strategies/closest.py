"""Judging a move only by how many cards it leaves the nearest plan lacking.

A plan is one way to make the target, such as four nines (see solver/plans.py). Its *supply* is the
cards that the player believes are still to be had for it, and it is *live* if they are enough.

This is how every player judges who lacks the skill of weighing (see skills.py), and `closest` is
the simplest of them. The players of commit.py use the same steps on a single plan. Sets of moves
are integers, as in habit.py.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import in_place_kernel, inner, trailing_zeros
from stackpool.solver.rules import STACK_SIZE, Goal
from stackpool.strategies.counting import PlanArrays, plan_sets
from stackpool.strategies.habit import winning_moves

_OUT_OF_REACH = 9  # More cards than any plan can lack.
_WON = -9  # Fewer cards than any plan can lack, so that a win comes before everything else.


class OnTable(NamedTuple):
    """The Stack and the Pool of one position, sorted into groups."""

    held: Ints  # For each group, its cards in the Stack.
    giving: Ints  # For each group, the set of moves that give up one of its cards.
    taking: Ints  # For each group, the set of moves that take one of its cards.
    giving_first: int  # The set of moves that give up the Stack's first card.
    taking_first: int  # The set of moves that take the Pool's first card.
    every_move: int  # The set of all legal moves.


def empty_table(batch: Batch) -> OnTable:
    """Return a table with no cards on it, for the positions of `batch`."""
    size = batch.pool_size
    held, giving, taking = np.zeros((3, KINDS), np.int64)
    taking_first = sum(1 << size * place for place in range(STACK_SIZE))
    return OnTable(held, giving, taking, (1 << size) - 1, taking_first, (1 << batch.moves) - 1)


@inner
def lay_out(
    plans: PlanArrays, stack: CardArray, pool: CardArray, table: OnTable, sign: int
) -> None:
    """Enter a position in `table`, or with a `sign` of -1 take it out again.

    Taking a few cards out is quicker than clearing every group for the next position.
    """
    for place in range(STACK_SIZE):
        table.held[plans.group_of[stack[place]]] += sign
        table.giving[plans.group_of[stack[place]]] ^= table.giving_first << len(pool) * place
    for place in range(len(pool)):
        table.taking[plans.group_of[pool[place]]] ^= table.taking_first << place


@inner
def approach(plans: PlanArrays, plan: int, wild: bool, table: OnTable) -> tuple[int, int]:
    """Return the fewest cards that a plan can lack after one move, and the moves that get there.

    Two sets of moves decide this. Those in `losing` give up a card that the plan uses, and those in
    `gaining` take one that it then lacks. A move in both, or in neither, leaves it level.
    """
    missing = losing = gaining = part = 0
    if wild:
        missing -= table.held[JOKER]
        losing, gaining = table.giving[JOKER], table.taking[JOKER]
    while plans.needs[plan, part]:
        group = plans.groups[plan, part]
        short = plans.needs[plan, part] - table.held[group]
        giving, taking = table.giving[group], table.taking[group]
        missing += max(short, 0)
        losing |= giving if short >= 0 else 0
        # If the need is just met, a card of this group helps only by replacing another of it.
        gaining |= taking if short > 0 else giving & taking if short == 0 else 0
        part += 1
    if gaining & ~losing:
        return missing - 1, gaining & ~losing
    level = (gaining | ~losing) & table.every_move
    return (missing, level) if level else (missing + 1, table.every_move)


@inner
def supplied(plans: PlanArrays, plan: int, wild: bool, supply: Ints) -> bool:
    """Whether there are enough cards for a plan, if `supply` holds each group's number."""
    short = part = 0
    while plans.needs[plan, part]:
        short += max(0, plans.needs[plan, part] - supply[plans.groups[plan, part]])
        part += 1
    return bool(short <= (supply[JOKER] if wild else 0))


@inner
def _add_cards(plans: PlanArrays, cards: CardArray, supply: Ints, sign: int) -> None:
    """Add `cards` to the supply of their groups, or with a `sign` of -1 take them away."""
    for place in range(len(cards)):
        supply[plans.group_of[cards[place]]] += sign


@inner
def _leaving_live(
    plans: PlanArrays,
    plan: int,
    wild: bool,
    supply: Ints,
    stack: CardArray,
    pool: CardArray,
    moves: int,
) -> int:
    """Return those of `moves` that do not discard a card which the plan cannot do without.

    `supply` must count the Stack's cards, and not the Pool's. It is left as it was found.
    """
    live = 0
    while moves:
        move = trailing_zeros(moves)
        moves &= moves - 1
        given = taken = JOKER  # The pass counts as giving and taking one card, which is no change.
        if move < STACK_SIZE * len(pool):
            given = plans.group_of[stack[move // len(pool)]]
            taken = plans.group_of[pool[move % len(pool)]]
        supply[given] -= 1
        supply[taken] += 1
        live |= supplied(plans, plan, wild, supply) << move
        supply[given] += 1
        supply[taken] -= 1
    return live


@inner
def _nearest_of(plans: PlanArrays, among: Ints, wild: bool, table: OnTable) -> tuple[int, int]:
    """Return the fewest cards that a plan in `among` can be left lacking, and the set of moves that
    leave so few."""
    fewest, best = _OUT_OF_REACH, table.every_move
    for place in range(len(among)):
        missing, reaching = approach(plans, among[place], wild, table)
        best = reaching if missing < fewest else best | reaching if missing == fewest else best
        fewest = min(fewest, missing)
    return fewest, best


@inner
def _nearest_live(
    plans: PlanArrays,
    wild: bool,
    table: OnTable,
    supply: Ints,
    stack: CardArray,
    pool: CardArray,
    noticing: bool,
) -> tuple[int, int]:
    """As `_nearest_of`, among the plans that are live after the move.

    `supply` counts the Pool's cards only if the player is not `noticing`. A plan's nearest moves
    are the only ones tried, since no other move can leave it better supplied.
    """
    fewest, best = _OUT_OF_REACH, table.every_move
    for plan in range(len(plans.members)):
        missing, reaching = approach(plans, plan, wild, table)
        if missing > fewest:
            continue
        if noticing:
            reaching = _leaving_live(plans, plan, wild, supply, stack, pool, reaching)
        elif not supplied(plans, plan, wild, supply):
            reaching = 0
        if reaching:
            fewest, best = missing, reaching if missing < fewest else best | reaching
    return fewest, best


@in_place_kernel
def _nearest(
    goal: Goal,
    plans: PlanArrays,
    supply: Ints,
    stacks: CardArray,
    pools: CardArray,
    gone: CardArray,
    noticing: bool,
    table: OnTable,
    possible: Ints,
    lacking: Ints,
    sets: Ints,
) -> None:
    """Bring two arrays up to date with `plans`. They hold, for each row, the fewest cards that a
    live plan can be left `lacking`, and the `sets` of moves that win or else leave so few.

    `supply` has the whole deck's cards of each group, and `gone` (rows × cards) those that the
    player rules out. `possible` is room for a number for each plan.
    """
    count = 0
    for plan in range(len(plans.members)):
        possible[count] = plan
        count += supplied(plans, plan, goal.wild, supply)
    for row in range(len(stacks)):
        stack, pool = stacks[row], pools[row]
        lay_out(plans, stack, pool, table, 1)
        if gone.shape[1]:
            _add_cards(plans, gone[row], supply, -1)
            fewest, best = _nearest_live(plans, goal.wild, table, supply, stack, pool, noticing)
            _add_cards(plans, gone[row], supply, 1)
        else:  # The live plans are those that the whole deck has the cards for, so none is checked.
            fewest, best = _nearest_of(plans, possible[:count], goal.wild, table)
        lay_out(plans, stack, pool, table, -1)
        winning = winning_moves(goal, stack, pool) if fewest <= 0 else 0
        if winning:
            fewest, best = _WON, winning
        if fewest <= lacking[row]:
            sets[row] = best if fewest < lacking[row] else sets[row] | best
            lacking[row] = fewest


def nearest_sets(batch: Batch, recalled: CardArray, *, noticing: bool, timing: bool) -> Ints:
    """Return, for each row, the set of moves that win, or else that get nearest to a live plan.

    The player believes that every card of the deck is still to be had, except those in `recalled`
    (rows × discards) and, with `noticing`, those that the move itself discards. With `timing`, a
    plan that lacks more cards than there are Pools left is not live either. If no plan is live,
    the set has every move.
    """
    gone = np.hstack([recalled, batch.pools] if noticing else [recalled], dtype=np.int8)
    cards, table = (batch.stacks, batch.pools, gone), empty_table(batch)
    lacking, sets = np.full(len(batch), _OUT_OF_REACH), np.full(len(batch), table.every_move)
    for plans in plan_sets(batch.goal):
        supply = np.bincount(plans.group_of, batch.deck.counts, KINDS).astype(np.int64)
        possible = np.empty(len(plans.members), np.int64)
        _nearest(batch.goal, plans, supply, *cards, noticing, table, possible, lacking, sets)
    return np.where(lacking > batch.pools_left, table.every_move, sets) if timing else sets
