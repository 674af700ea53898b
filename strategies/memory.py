"""The `memory` player, who counts cards but forgets."""

from dataclasses import dataclass, replace

import numpy as np

from stackpool.solver.batch import Batch, Ints, count_unseen
from stackpool.solver.deck import Deck
from stackpool.solver.errors import whole_number
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Player


@dataclass(frozen=True)
class Memory:
    """Plays as `counting`, but recalls only the last `k` discards. The rest seem still to come."""

    k: int = 10

    def __post_init__(self) -> None:
        whole_number(self.k, "k")

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        counting = Counting().start(deck, target, games, rng)

        def player(batch: Batch) -> Ints:
            recalled = batch.discards[:, max(0, batch.discards.shape[1] - self.k) :]
            unseen = count_unseen(deck, np.hstack([batch.stacks, batch.pools, recalled]))
            return counting(replace(batch, unseen=unseen, discards=recalled))

        return player
