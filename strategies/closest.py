"""Three simple players, who judge a swap only by how many cards it leaves a plan lacking.

A plan is one way to make the target, such as four nines (see solver/plans.py).

- `closest` looks afresh at each Pool for the plan that it can get nearest to. It ignores the
  discards, and the cards that it leaves in the Pool, so it may chase a plan that is dead. It gives
  no credit for keeping a second plan open.
- `commit` picks a plan at the first Pool, and keeps to it whatever happens.
- `switch` does the same, but picks again when its plan can no longer be finished.

All three take a win when they see one, and break ties at random.

A set of moves is an integer with a bit for each of the 25. Move 5 × p + t gives up the Stack's card
at place p and takes the Pool's card at place t.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, CardArray, CountArray, Floats, Ints
from stackpool.solver.cards import JOKER, KINDS
from stackpool.solver.compiled.kernel import bit_count, inner, kernel, trailing_zeros
from stackpool.solver.compiled.stacks import five, swapped
from stackpool.solver.deck import Deck
from stackpool.solver.rules import MOVES, POOL_SIZE, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target
from stackpool.strategies.counting import PlanArrays, plan_arrays
from stackpool.strategies.simulator import Player

_EVERY_MOVE = (1 << MOVES) - 1
_GIVING_FIRST = 0b11111  # The moves that give up the Stack's first card.
_TAKING_FIRST = 0b00001_00001_00001_00001_00001  # The moves that take the Pool's first card.
_NO_PLAN = -1
_OUT_OF_REACH = 9  # More cards than any plan can lack.


class _OnTable(NamedTuple):
    """The Stack and the Pool of one position, sorted into groups."""

    held: Ints  # For each group, its cards in the Stack.
    giving: Ints  # For each group, the set of moves that give up one of its cards.
    taking: Ints  # For each group, the set of moves that take one of its cards.


@kernel
def _empty_table() -> _OnTable:
    return _OnTable(np.zeros(KINDS, np.int64), np.zeros(KINDS, np.int64), np.zeros(KINDS, np.int64))


@inner
def _lay_out(
    plans: PlanArrays, stack: CardArray, pool: CardArray, table: _OnTable, sign: int
) -> None:
    """Enter a position in `table`, or with a `sign` of -1 take it out again.

    Taking ten cards out is quicker than clearing every group for the next position.
    """
    for place in range(STACK_SIZE):
        table.held[plans.group_of[stack[place]]] += sign
        table.giving[plans.group_of[stack[place]]] ^= _GIVING_FIRST << POOL_SIZE * place
        table.taking[plans.group_of[pool[place]]] ^= _TAKING_FIRST << place


@inner
def _approach(plans: PlanArrays, plan: int, wild: bool, table: _OnTable) -> tuple[int, int]:
    """Return the fewest cards that a plan can lack after one swap, and the moves that get there.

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
    level = (gaining | ~losing) & _EVERY_MOVE
    return (missing, level) if level else (missing + 1, _EVERY_MOVE)


@inner
def _supplied(plans: PlanArrays, plan: int, wild: bool, supply: Ints) -> bool:
    """Whether there are enough cards for a plan, if `supply` holds each group's number."""
    short = part = 0
    while plans.needs[plan, part]:
        short += max(0, plans.needs[plan, part] - supply[plans.groups[plan, part]])
        part += 1
    return bool(short <= (supply[JOKER] if wild else 0))


@inner
def winning_moves(goal: Goal, stack: CardArray, pool: CardArray, among: int) -> int:
    """Return the set of those moves in `among` that win at once."""
    found = 0
    while among:
        move = trailing_zeros(among)
        among &= among - 1
        found |= wins(goal, swapped(five(stack), move // POOL_SIZE, pool[move % POOL_SIZE])) << move
    return found


@inner
def any_move(moves: int, draw: float) -> int:
    """Return one move from a set that is not empty. `draw`, from 0 up to 1, says which."""
    for _ in range(int(draw * bit_count(moves))):
        moves &= moves - 1
    return trailing_zeros(moves)


@kernel
def _closest(
    goal: Goal,
    plans: PlanArrays,
    possible: Ints,
    stacks: CardArray,
    pools: CardArray,
    draws: Floats,
) -> Ints:
    """Return, for each row, a move that leaves the fewest cards lacking from any plan in
    `possible`.

    `stacks` and `pools` are rows × 5. `draws` has a random number for each row, to break ties.
    """
    moves, table = np.empty(len(stacks), np.int64), _empty_table()
    for row in range(len(stacks)):
        _lay_out(plans, stacks[row], pools[row], table, 1)
        fewest, best = _OUT_OF_REACH, _EVERY_MOVE
        for plan in possible:
            missing, reaching = _approach(plans, plan, goal.wild, table)
            best = reaching if missing < fewest else best | reaching if missing == fewest else best
            fewest = min(fewest, missing)
        _lay_out(plans, stacks[row], pools[row], table, -1)
        if fewest <= 0:
            best = winning_moves(goal, stacks[row], pools[row], _EVERY_MOVE) or best
        moves[row] = any_move(best, draws[row])
    return moves


@kernel
def _follow(
    goal: Goal,
    plans: PlanArrays,
    chosen: Ints,
    switches: bool,
    stacks: CardArray,
    pools: CardArray,
    unseen: CountArray,
    pools_left: int,
    draws: Floats,
) -> Ints:
    """Return each row's move toward its own plan, whose number is in `chosen`.

    A row with no plan is given the nearest that can still be finished. With `switches`, so is a row
    whose plan no longer can be. Both change `chosen` in place. `unseen` is rows × 53. `draws` is
    rows × 2: one random number breaks ties among plans, and the other among moves.
    """
    moves, table = np.empty(len(stacks), np.int64), _empty_table()
    supply, nearest = np.zeros(KINDS, np.int64), np.empty(len(plans.members), np.int64)
    for row in range(len(stacks)):
        _lay_out(plans, stacks[row], pools[row], table, 1)
        plan = chosen[row]
        if plan == _NO_PLAN or switches:
            # A group's supply is its cards in the Stack, in the Pool, and unseen. Each Pool card
            # is taken by five moves.
            for group in range(KINDS):
                supply[group] = table.held[group] + bit_count(table.taking[group]) // STACK_SIZE
            for card in range(KINDS):
                supply[plans.group_of[card]] += unseen[row, card]
        if plan == _NO_PLAN or (
            switches
            and not (
                _supplied(plans, plan, goal.wild, supply)
                and _approach(plans, plan, goal.wild, table)[0] <= pools_left
            )
        ):
            fewest, ties = pools_left, 0
            for other in range(len(nearest)):
                missing = _approach(plans, other, goal.wild, table)[0]
                if missing <= fewest and _supplied(plans, other, goal.wild, supply):
                    ties = ties + 1 if missing == fewest else 1
                    fewest, nearest[ties - 1] = missing, other
            if ties:
                plan = chosen[row] = nearest[int(draws[row, 0] * ties)]
        best = winning_moves(goal, stacks[row], pools[row], _EVERY_MOVE)
        if not best:
            best = _EVERY_MOVE if plan == _NO_PLAN else _approach(plans, plan, goal.wild, table)[1]
        _lay_out(plans, stacks[row], pools[row], table, -1)
        moves[row] = any_move(best, draws[row, 1])
    return moves


@dataclass(frozen=True)
class Closest:
    """Holds as many cards as it can toward any one plan that the whole deck has the cards for."""

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        plans = plan_arrays(goal := deck.goal(target))
        supply = np.bincount(plans.group_of, deck.counts, KINDS).astype(np.int64)
        every = range(len(plans.members))
        possible = np.flatnonzero([_supplied(plans, plan, goal.wild, supply) for plan in every])
        return lambda batch: _closest(
            goal, plans, possible, batch.stacks, batch.pools, rng.random(len(batch))
        )


class Commit:
    """Picks the closest plan at the first Pool, and sticks to it even after it has died."""

    switches = False

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        plans = plan_arrays(goal := deck.goal(target))
        plan_of_game = np.full(games, _NO_PLAN)

        def player(batch: Batch) -> Ints:
            chosen, draws = plan_of_game[batch.games], rng.random((len(batch), 2))
            seen = batch.stacks, batch.pools, batch.unseen, batch.pools_left
            moves = _follow(goal, plans, chosen, self.switches, *seen, draws)
            plan_of_game[batch.games] = chosen
            return moves

        return player


class Switch(Commit):
    """Commits, but moves to the closest live plan once its own lacks the cards or the Pools."""

    switches = True
