"""What every method has in common. A *method* is one way to find the value of a position.

`strategies/methods.py` lists the methods in the order in which they are tried. Which one answers
depends on the question alone, never on the clock or a cache.
"""

from typing import Literal, Protocol

from stackpool.solver.batch import Batch, Flags, Values
from stackpool.solver.chance import Basis, Chance
from stackpool.solver.deck import Deck, Twist
from stackpool.solver.targets import Target

Effort = Literal["quick", "normal", "deep"]
# How much work a position may take: a hint's effort, or "bulk" for one among many thousands.
Allowance = Effort | Literal["bulk"]

# With these twists every unseen card is still as likely as the next to be dealt. They only shorten
# the game, so a method that takes the number of Pools left as given supports them for nothing.
EVEN_TWISTS = Twist.FORGOTTEN | Twist.MISSING | Twist.MAX_POOLS
# The house rules that change more than the number of Pools.
VARIANT_TWISTS = (
    Twist.POOL_SIZE | Twist.MAY_PASS | Twist.SHORT_LAST_POOL | Twist.OR_BETTER | Twist.WRAPAROUND
)


class Method(Protocol):
    basis: Basis = "exact"
    supports: Twist = Twist.NONE

    def covers(self, batch: Batch, allowance: Allowance) -> Flags:
        """For each row, whether this method is worth trying on it. This must be quick."""

    def values(self, batch: Batch, allowance: Allowance = "bulk") -> Values | None:
        """The value of each move, in rows that it covers.

        A search cannot always tell beforehand whether it will fit in the allowance. It returns
        None if it did not, and the next method is tried.
        """

    def chances(self, batch: Batch, effort: Effort) -> list[Chance] | None:
        """As `values`, for a batch of one row: each move's chance, with its interval."""
        if (values := self.values(batch, effort)) is None:
            return None
        by_move = list(zip(values.fail[0].tolist(), values.pools[0].tolist(), strict=True))
        # Many moves share a value, and an object for each would take a tenth of a quick hint.
        different = {value: Chance.exact(*value) for value in set(by_move)}
        return [different[value] for value in by_move]

    def opening(self, deck: Deck, target: Target) -> Chance | None:
        """The chance from a fresh shuffle, or None if this method cannot find it."""
        return None

    def looks_up(self, deck: Deck, target: Target) -> bool:
        """Whether, once prepared, it holds the value of every position of this game."""
        return False

    def prepare(self, deck: Deck, target: Target) -> None:
        """Do now the solving that a game which it looks up will need."""
        self.opening(deck, target)
