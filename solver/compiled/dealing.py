"""How Pools are dealt and played under a deck's rules, in values that compiled code can take."""

from typing import NamedTuple

from stackpool.solver.deck import Deck
from stackpool.solver.rules import POOL_SIZE


class Dealing(NamedTuple):
    """The defaults are the written rules. A search is told the number of Pools left separately."""

    size: int = POOL_SIZE  # The cards in every Pool but the last.
    last_size: int = POOL_SIZE  # The cards in the last Pool.
    may_pass: bool = False

    @classmethod
    def of(cls, deck: Deck) -> "Dealing":
        return cls(deck.rules.pool_size, deck.last_pool_size, deck.rules.may_pass)


AS_WRITTEN = Dealing()
