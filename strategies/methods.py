"""The one ordered list of methods. Each question goes to the first method that can answer it.

Hints, odds, the `optimal` player and the graders all come through here.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Batch, Flags, Floats
from stackpool.solver.chance import Chance
from stackpool.solver.deck import NO_CARDS, Deck, Twist
from stackpool.solver.methods import Allowance, Effort, Method
from stackpool.solver.targets import Target

# They are given by name and imported when first needed, because all but the first load numba,
# which takes most of a second.
_METHODS = (
    "stackpool.solver.methods.tables.table:Tables",
    "stackpool.strategies.solved:Tablebases",
    "stackpool.solver.methods.runs.values:Runs",
    "stackpool.strategies.fitted:Fitted",
    "stackpool.solver.methods.hands:Hands",
    "stackpool.strategies.estimates:Estimates",
)


@cache
def _load(name: str) -> Method:
    method: Method = resolve_name(name)()
    return method


def methods(twists: Twist) -> Iterator[Method]:
    """The methods that support all of these twists, in the order to try them."""
    return (method for method in map(_load, _METHODS) if twists in method.supports)


def _solvers(twists: Twist) -> Iterator[Method]:
    return (method for method in methods(twists) if method.basis != "estimated")


class Appraisal(NamedTuple):
    """The value of each move in each row of a batch. Rows that no method valued hold NaN."""

    fail: Floats  # Rows × moves: the chance of failing after the move.
    pools: Floats  # Rows × moves: the Pools expected after this one.
    solved: Flags  # For each row, whether its values are solved and not estimated.


def appraise(batch: Batch, allowance: Allowance = "bulk", *, guess: bool = False) -> Appraisal:
    """Value the rows that can be solved. With `guess`, the other rows get quick estimates."""
    fail, pools = np.full((2, len(batch), batch.moves), np.nan)
    solved, waiting = np.zeros(len(batch), np.bool_), np.arange(len(batch))
    for method in (methods if guess else _solvers)(batch.twists):
        covered = method.covers(batch, allowance)
        if not covered.any():
            continue
        values = method.values(batch if covered.all() else batch.rows(covered), allowance)
        if values is None:
            continue
        rows, waiting = waiting[covered], waiting[~covered]
        solved[rows] = method.basis != "estimated"
        if len(rows) == len(solved):
            return Appraisal(*values, solved)
        fail[rows], pools[rows] = values
        if not len(waiting):
            break
        batch = batch.rows(~covered)
    return Appraisal(fail, pools, solved)


def move_chances(batch: Batch, effort: Effort) -> list[Chance]:
    """The chance after each move, for a batch of one row."""
    if batch.deck.unknown:
        from stackpool.strategies.unknown_cards import moves_with_unknown_cards

        return moves_with_unknown_cards(batch, partial(move_chances, effort=effort))
    only_candidates = batch.deck.uneven and (batch.unseen == batch.candidates()).all()
    if only_candidates and not batch.has_mixed_copies():
        # Every card that was sure to be there has been dealt, so the rest are alike again.
        batch = replace(batch, deck=replace(batch.deck, seen=NO_CARDS))
    covering = (method for method in methods(batch.twists) if method.covers(batch, effort)[0])
    return next(filter(None, (method.chances(batch, effort) for method in covering)))


def solved_opening(deck: Deck, target: Target) -> Chance | None:
    """The chance from a fresh shuffle, or None if it can only be estimated."""
    found = (method.opening(deck, target) for method in _solvers(deck.twists))
    return next(filter(None, found), None)


def opening_chance(deck: Deck, target: Target) -> Chance:
    """The chance from a fresh shuffle: solved if it can be, and otherwise estimated."""
    if deck.unknown:
        from stackpool.strategies.unknown_cards import opening_with_unknown_cards

        return opening_with_unknown_cards(deck, target, partial(opening_chance, target=target))
    return next(filter(None, (method.opening(deck, target) for method in methods(deck.twists))))


def look_up_method(deck: Deck, target: Target) -> Method | None:
    """The method that holds every position of this game, if one does."""
    return next((method for method in methods(deck.twists) if method.looks_up(deck, target)), None)
