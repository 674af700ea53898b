"""The decisions of recorded games as batches, which is how strategies and methods take them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.recorded.games import Decision, RecordedGame
from stackpool.solver.targets import Target


def decision_batches(games: Sequence[RecordedGame]) -> Iterator[tuple[Batch, Ints]]:
    """Yield every decision of the games once: a batch of positions, and the move made in each row.

    `Batch.games` holds places in `games`. A game's decisions come in the order that it was played.
    """
    # Positions can share a batch if they have the same deck, target and number of discards.
    alike: dict[tuple[int, int, Deck, Target], dict[int, Decision]] = {}
    for number, each in enumerate(games):
        for decision in each.decisions:
            position = decision.position
            named = len(position.discards)
            key = named + position.forgotten, named, position.deck, position.target
            alike.setdefault(key, {})[number] = decision
    for key in sorted(alike, key=lambda key: key[0]):
        decisions = alike[key].values()
        batch = Batch.of([position for position, _ in decisions])
        moves = np.array([position.move(swap) for position, swap in decisions])
        yield replace(batch, games=np.array(list(alike[key]))), moves
