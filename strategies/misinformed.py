"""A player who is wrong about the unseen cards, having never been told how the deck was changed.

`Unaware` wraps an ordinary strategy, and shows it the game as that player believes it to be.
"""

from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from stackpool.solver.batch import Batch, Ints
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import Deck
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Player, Strategy


@dataclass(frozen=True)
class Unaware:
    """Plays `strategy` on the deck that the player has in mind, under the real rulings and rules.

    `known` is what they know as the game begins. An added card joins the deck in mind once it has
    been seen, and the Pools left are counted from that deck. They never notice that a card was
    pulled, unless they have counted the deck.
    """

    strategy: Strategy
    known: Knowledge = field(default_factory=Knowledge)

    def start(self, deck: Deck, target: Target, games: int, rng: np.random.Generator) -> Player:
        jokers = deck.jokers or self.known.jokers
        known = replace(self.known, jokers=jokers, ace_low=deck.ace_low, rules=deck.rules)
        listed = np.array(known.cards, np.uint8)
        added = np.flatnonzero(np.greater(deck.counts, listed))
        # Games in which the player believes the same deck are played together. `counting` reads
        # only the unseen cards, so for it the deck's size and its jokers are all that must agree.
        by_size = (
            isinstance(self.strategy, Counting) and not known.deck().missing and not known.count
        )

        @cache
        def believing(strangers: tuple[int, ...]) -> tuple[Deck, Player]:
            """The deck in mind, and its player, once these copies of the added cards are seen."""
            believed = known.seeing(added.repeat(strangers).tolist()).deck(deck.tablebase)
            believed = replace(believed, unknown=0)  # This player plans on named cards alone.
            return believed, self.strategy.start(believed, target, games, rng)

        def player(batch: Batch) -> Ints:
            # Both are games × 53: the cards seen so far, and those beyond the player's list.
            seen = np.array(deck.counts, np.uint8) - batch.unseen
            surplus = seen - np.minimum(seen, listed)
            if by_size:  # One number for both counts sorts far more quickly than rows do.
                beliefs = surplus.sum(axis=1) * (deck.counts[JOKER] + 1) + surplus[:, JOKER]
            else:
                beliefs = surplus[:, added]
            _, firsts, same = np.unique(
                beliefs, axis=None if by_size else 0, return_index=True, return_inverse=True
            )
            moves = np.empty(len(batch), np.int64)
            # A short last Pool uses up the deck, so even this player then knows what it held.
            all_dealt = batch.pool_size < deck.rules.pool_size
            for belief, first in enumerate(firsts):
                rows = np.flatnonzero(same == belief)
                strangers = np.where(surplus[first], seen[first], 0)[added]
                believed, choose = believing(tuple(strangers.tolist()))
                in_mind = np.array(believed.counts, np.uint8) - surplus[first] + surplus[rows]
                view = replace(
                    batch.rows(rows),
                    deck=believed,
                    pools_left=batch.pools_left + believed.pools - deck.pools,
                    unseen=in_mind - seen[rows],
                )
                moves[rows] = choose(batch.rows(rows) if all_dealt else view)
            return moves

        return player
