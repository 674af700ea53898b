"""Two players who pick one plan, and keep to it.

A plan is one way to make the target, such as four nines (see solver/plans.py). Here it is *live* if
the cards not yet discarded are enough for it, and so are the Pools left.

- `commit` picks the nearest live plan at the first Pool, and keeps to it whatever happens.
- `switch` does the same, but picks again when its plan is no longer live.

Both take a win when they see one, and break ties at random. Their plans are always the target's
own, even where a better hand would win too. Sets of moves are integers, as in habit.py.

Someone who watches such a player cannot see the plan. `by_plan` therefore says what the player
would do with each plan, which makes a game a hidden Markov model with the plan as its state.
"""

from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Flags, Floats, Ints
from stackpool.solver.cards import KINDS
from stackpool.solver.compiled.kernel import bit_count, inner, kernel
from stackpool.solver.deck import Deck
from stackpool.solver.rules import STACK_SIZE, Goal
from stackpool.solver.targets import Target
from stackpool.strategies.closest import OnTable, approach, empty_table, lay_out, supplied
from stackpool.strategies.counting import PlanArrays, plan_arrays
from stackpool.strategies.habit import any_move, as_flags, winning_moves
from stackpool.strategies.simulator import Player

_NO_PLAN = -1  # As an index, this is the last of the states in `ByPlan`.


class ByPlan(NamedTuple):
    """What a player does at one Pool, in each *state* that they may be in.

    There is a state for each plan, and a last one for having no plan, in which every game starts.
    """

    keeps: Flags  # Rows × states: whether a player who arrives in this state stays in it.
    picks: Floats  # Rows × states: the chance that one who does not stay moves to this state.
    favourites: Flags  # Rows × states × moves: the moves then made, each with equal chance.


@inner
def _count_supply(plans: PlanArrays, table: OnTable, unseen: CountArray, supply: Ints) -> None:
    """Fill in each group's `supply`: its cards in the Stack, in the Pool, and unseen."""
    for group in range(KINDS):
        # Each Pool card is taken by five moves.
        supply[group] = table.held[group] + bit_count(table.taking[group]) // STACK_SIZE
    for card in range(KINDS):
        supply[plans.group_of[card]] += unseen[card]


@inner
def _is_live(
    plans: PlanArrays, plan: int, wild: bool, table: OnTable, supply: Ints, pools_left: int
) -> bool:
    if not supplied(plans, plan, wild, supply):
        return False
    return approach(plans, plan, wild, table)[0] <= pools_left


@inner
def _list_nearest(
    plans: PlanArrays, wild: bool, table: OnTable, supply: Ints, pools_left: int, nearest: Ints
) -> int:
    """Put the nearest live plans at the start of `nearest`, and return how many there are."""
    fewest, ties = pools_left, 0
    for plan in range(len(plans.members)):
        missing = approach(plans, plan, wild, table)[0]
        if missing <= fewest and supplied(plans, plan, wild, supply):
            ties = ties + 1 if missing == fewest else 1
            fewest, nearest[ties - 1] = missing, plan
    return ties


@inner
def _toward(plans: PlanArrays, plan: int, wild: bool, table: OnTable) -> int:
    """Return the set of moves that get nearest to a plan. With no plan, any move will do."""
    return table.every_move if plan == _NO_PLAN else approach(plans, plan, wild, table)[1]


@kernel
def _follow(
    goal: Goal,
    plans: PlanArrays,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    pools_left: int,
    table: OnTable,
    switches: bool,
    chosen: Ints,
    draws: Floats,
) -> Ints:
    """Return each row's move toward its own plan, whose number is in `chosen`.

    A row with no plan is given the nearest live one. With `switches`, so is a row whose plan is no
    longer live. Both change `chosen` in place. `unseen` is rows × 53. `draws` is rows × 2: one
    random number breaks ties among plans, and the other among moves.
    """
    moves = np.empty(len(stacks), np.int64)
    supply, nearest = np.empty(KINDS, np.int64), np.empty(len(plans.members), np.int64)
    for row in range(len(stacks)):
        lay_out(plans, stacks[row], pools[row], table, 1)
        plan = chosen[row]
        if plan == _NO_PLAN or switches:
            _count_supply(plans, table, unseen[row], supply)
            if plan == _NO_PLAN or not _is_live(plans, plan, goal.wild, table, supply, pools_left):
                ties = _list_nearest(plans, goal.wild, table, supply, pools_left, nearest)
                if ties:
                    plan = chosen[row] = nearest[int(draws[row, 0] * ties)]
        best = winning_moves(goal, stacks[row], pools[row]) or _toward(
            plans, plan, goal.wild, table
        )
        lay_out(plans, stacks[row], pools[row], table, -1)
        moves[row] = any_move(best, draws[row, 1])
    return moves


@kernel
def _survey(
    goal: Goal,
    plans: PlanArrays,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    pools_left: int,
    table: OnTable,
    live: Flags,
    picks: Floats,
    sets: Ints,
) -> None:
    """Fill in three arrays of rows × states, which start at zero: whether each plan is `live`, the
    chance that a player `picks` it, and the `sets` of moves that are made with it."""
    supply, nearest = np.empty(KINDS, np.int64), np.empty(len(plans.members), np.int64)
    for row in range(len(stacks)):
        lay_out(plans, stacks[row], pools[row], table, 1)
        _count_supply(plans, table, unseen[row], supply)
        winning = winning_moves(goal, stacks[row], pools[row])
        for plan in range(_NO_PLAN, len(plans.members)):
            sets[row, plan] = winning or _toward(plans, plan, goal.wild, table)
        for plan in range(len(plans.members)):
            live[row, plan] = _is_live(plans, plan, goal.wild, table, supply, pools_left)
        ties = _list_nearest(plans, goal.wild, table, supply, pools_left, nearest)
        for tie in range(ties):
            picks[row, nearest[tie]] = 1 / ties
        picks[row, _NO_PLAN] = ties == 0
        lay_out(plans, stacks[row], pools[row], table, -1)


def _positions(
    batch: Batch,
) -> tuple[Goal, PlanArrays, CardArray, CardArray, CountArray, int, OnTable]:
    """Return the arguments with which both kernels begin."""
    goal, cards = batch.goal, (batch.stacks, batch.pools, batch.unseen)
    return goal, plan_arrays(goal), *cards, batch.pools_left, empty_table(batch)


class Commit:
    """Picks the closest plan at the first Pool, and sticks to it even after it has died."""

    switches = False

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        plan_of_game = np.full(games, _NO_PLAN)

        def player(batch: Batch) -> Ints:
            chosen, draws = plan_of_game[batch.games], rng.random((len(batch), 2))
            moves = _follow(*_positions(batch), self.switches, chosen, draws)
            plan_of_game[batch.games] = chosen
            return moves

        return player

    def by_plan(self, batch: Batch) -> ByPlan:
        """Return what this player does in each row's position, whatever plan they arrive with."""
        shape = len(batch), len(plan_arrays(batch.goal).members) + 1
        keeps, picks, sets = np.zeros(shape, np.bool_), np.zeros(shape), np.zeros(shape, np.int64)
        _survey(*_positions(batch), keeps, picks, sets)
        if not self.switches:
            keeps[:, :_NO_PLAN] = True
        keeps[~picks[:, :_NO_PLAN].any(axis=1)] = True  # There is no live plan to move to.
        return ByPlan(keeps, picks, as_flags(sets, batch.moves))


class Switch(Commit):
    """Commits, but moves to the closest live plan once its own lacks the cards or the Pools."""

    switches = True
