"""What the models of people's play have in common.

A *habit* is a rule that picks out a few *favourite* moves in each position. Its player makes one of
them at random. So one rule serves both to play games, and to say how likely a person with that
habit was to make a move that has been recorded.

For speed, a set of moves is an integer with a bit for each move. With n cards in the Pool, move
n × p + t gives up the Stack's card at place p and takes the Pool's card at place t. Where the rules
allow a pass, it is move 5 × n.
"""

from abc import ABC, abstractmethod

import numpy as np

from stackpool.solver.batch import Batch, CardArray, Flags, Floats, Ints
from stackpool.solver.compiled.kernel import bit_count, inner, kernel, trailing_zeros
from stackpool.solver.compiled.stacks import five, swapped
from stackpool.solver.deck import Deck
from stackpool.solver.rules import ANY, STACK_SIZE, Goal, wins
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player

# Scores this close count as tied. It is a judgement, meant to cover rounding and nothing more.
SCORE_TIE = 1e-13


@inner
def winning_moves(goal: Goal, stack: CardArray, pool: CardArray) -> int:
    """Return the set of moves that win at once."""
    found = 0
    for place in range(STACK_SIZE):
        if not wins(goal, swapped(five(stack), place, ANY)):
            continue  # No card at all would win in this place.
        for take in range(len(pool)):
            won = wins(goal, swapped(five(stack), place, pool[take]))
            found |= won << len(pool) * place + take
    return found


@inner
def any_move(moves: int, draw: float) -> int:
    """Return one move from a set that is not empty. `draw`, from 0 up to 1, says which."""
    for _ in range(int(draw * bit_count(moves))):
        moves &= moves - 1
    return trailing_zeros(moves)


@kernel
def any_moves(sets: Ints, draws: Floats) -> Ints:
    """Return one move from each row's set, as `any_move` picks it with that row's draw."""
    moves = np.empty(len(sets), np.int64)
    for row in range(len(sets)):
        moves[row] = any_move(sets[row], draws[row])
    return moves


@kernel
def top_sets(scores: Floats) -> Ints:
    """Return, for each row of `scores` (rows × moves), the set of moves with its top score."""
    sets = np.empty(len(scores), np.int64)
    for row in range(len(scores)):
        top, tied = scores[row, 0], 0
        for move in range(scores.shape[1]):
            top = max(top, scores[row, move])
        for move in range(scores.shape[1]):
            tied |= (scores[row, move] >= top - SCORE_TIE) << move
        sets[row] = tied
    return sets


def top_moves(scores: Floats, draws: Floats) -> Ints:
    """Return a move with the top score in each row of `scores`, which is rows × moves.

    Each row's draw, from 0 up to 1, picks among its ties.
    """
    return any_moves(top_sets(scores), draws)


def as_flags(sets: Ints, moves: int) -> Flags:
    """Return sets of moves as flags, along a new last axis that has an entry for each move."""
    return (sets[..., None] >> np.arange(moves) & 1).astype(np.bool_)


class Habit(ABC):
    """A strategy that keeps no notes, and makes each of its favourite moves with equal chance."""

    @abstractmethod
    def favourite_sets(self, batch: Batch) -> Ints:
        """Return the set of favourite moves for each row. No set is empty."""

    def favourites(self, batch: Batch) -> Flags:
        """Return rows × moves: whether each move is a favourite."""
        return as_flags(self.favourite_sets(batch), batch.moves)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        return lambda batch: any_moves(self.favourite_sets(batch), rng.random(len(batch)))
