"""Positions as they come up in real play, for measuring hints on."""

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import play, shuffles


def counting_batches(
    deck: Deck, target: Target, games: int, rng: np.random.Generator
) -> list[Batch]:
    """The positions that `counting` meets in `games` games, a batch for each Pool."""
    player, batches = Counting().start(deck, target, games, rng), []

    def watched(batch: Batch) -> Ints:
        batches.append(batch)
        return player(batch)

    play(watched, deck, target, shuffles(deck.cards, games, rng))
    return batches
