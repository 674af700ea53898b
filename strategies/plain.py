"""Letting a researcher write a strategy in plain Python, one swap at a time.

The simulator asks a player for thousands of moves at once, as arrays. `Plain` hides that. It calls
a *chooser* once for each position, and checks and converts the swap that comes back.
"""

import inspect
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import Card, parse_cards, spell
from stackpool.solver.deck import Deck
from stackpool.solver.errors import InputError, quote
from stackpool.solver.position import PASS, Position, Swap
from stackpool.solver.targets import Target
from stackpool.strategies.simulator import Player

# A chooser takes a Position, and a random generator too if it has a parameter named `rng`. It
# returns the card to give up and the card to take, as Cards or as text. Where the house rules
# allow a pass, it may return "pass", or the last of `position.swaps`.
Chooser = Callable[..., Any]

_global_generators = threading.RLock()


@contextmanager
def _seeded(rng: np.random.Generator) -> Iterator[None]:
    """Seed the global generators from `rng` for the length of a block, and then restore them.

    Plain code often draws from `random` or `np.random`, and must still be repeatable.
    """
    with _global_generators:
        states = random.getstate(), np.random.get_state()
        random.seed(int(rng.integers(1 << 62)))
        np.random.seed(rng.integers(1 << 32))
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])


def _swap(answer: Any) -> Swap:
    """Return the swap that a chooser's answer stands for. Raises InputError if it is none."""
    if isinstance(answer, str) and answer.strip().lower() == "pass":
        return PASS
    pair = tuple(answer) if isinstance(answer, tuple | list) and len(answer) == 2 else ()
    if pair and (all(isinstance(card, Card) for card in pair) or all(c is None for c in pair)):
        return Swap(*pair)
    with suppress(InputError):
        if len(cards := parse_cards(answer)) == 2:
            return Swap(*cards)
    raise InputError("illegal-swap", "swap", "a swap is (card to discard, card to take).")


def _move(position: Position, answer: Any) -> int:
    """Return the number of the move that a chooser answered. An illegal one raises InputError."""
    try:
        return position.move(_swap(answer))
    except InputError as error:
        where = f"Stack {spell(position.stack)} and Pool {spell(position.pool)}"
        message = f"Illegal move {quote(answer)} with {where}: {error}"
        raise InputError("illegal-swap", "strategies", message) from None


@dataclass(frozen=True)
class Plain:
    """`new_chooser` is called once for each game, so a chooser may keep notes on its own game."""

    new_chooser: Callable[[], Chooser]

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        with _seeded(rng):
            choosers = [self.new_chooser() for _ in range(games)]
        if "rng" in inspect.signature(choosers[0]).parameters:
            choosers = [partial(choose, rng=rng) for choose in choosers]

        def player(batch: Batch) -> Ints:
            moves = np.empty(len(batch), np.int64)
            with _seeded(rng):
                for row, game in enumerate(batch.games.tolist()):
                    position = batch.position(row)
                    moves[row] = _move(position, choosers[game](position))
            return moves

        return player
