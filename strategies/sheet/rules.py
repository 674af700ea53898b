"""A ranked list of rules for one target.

The same object gives the printed sentences and plays the moves, so the chance printed on a sheet is
the chance of the very rules beside it.
"""

from dataclasses import dataclass, replace

import numpy as np

from stackpool.solver.batch import Batch, Ints, count_unseen
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.vocabulary import Condition, vocabulary


@dataclass(frozen=True)
class RuleList:
    """Make a winning swap; or else narrow the Pool by `take`, and then the Stack by `give`.

    Each is a list of names from the vocabulary. A player who does not track discards counts
    every card that is not on the table as unseen.
    """

    target: Target
    take: tuple[str, ...] = ()
    give: tuple[str, ...] = ()
    tracks_discards: bool = True

    def __len__(self) -> int:
        """Return the number of printed rules, of which the first is to make a winning swap."""
        return 1 + len(self.take) + len(self.give)

    def conditions(self, names: tuple[str, ...]) -> list[Condition]:
        return [vocabulary(self.target)[name] for name in names]

    @property
    def texts(self) -> list[str]:
        """The rules in order, a sentence each."""
        takes = [f"take {rule.take}." for rule in self.conditions(self.take)]
        gives = [f"give up {rule.give}." for rule in self.conditions(self.give)]
        return [
            f"If a swap makes {self.target.phrase}, make it.",
            *(
                f"If tied, {text}" if index else text[0].upper() + text[1:]
                for texts in (takes, gives)
                for index, text in enumerate(texts)
            ),
        ]

    def view(self, batch: Batch) -> Batch:
        """Return the positions as this player sees them, with untracked discards as unseen."""
        if self.tracks_discards:
            return batch
        on_table = np.hstack([batch.stacks, batch.pools])
        return replace(batch, unseen=count_unseen(batch.deck, on_table))

    def moves(self, batch: Batch) -> Ints:
        """Return the move that these rules make in each row. It is never a pass."""
        # Printing the words should not wait for numba to start.
        from stackpool.strategies.sheet.choosing import NO_WIN, choose, first_wins
        from stackpool.strategies.sheet.counts import count_cards

        moves = first_wins(batch)
        if len(undecided := np.flatnonzero(moves == NO_WIN)):
            seen = self.view(batch.rows(undecided))
            takes = choose(count_cards(seen), self.conditions(self.take), "take")
            gives = choose(count_cards(seen, takes), self.conditions(self.give), "give up")
            moves[undecided] = batch.pools.shape[1] * gives + takes
        return moves
