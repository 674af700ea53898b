"""A chance of success, and how well it is known.

Every chance that a user sees comes with an interval and a *basis*, which says what the interval
means:

- exact: the position was solved, and the interval is a single point.
- bounded: the true chance is proved to lie in the interval.
- estimated: the chance comes from simulated games or a fit, and the true one very probably lies in
  the interval.
"""

from dataclasses import dataclass
from typing import Any, Literal

Basis = Literal["exact", "bounded", "estimated"]


@dataclass(frozen=True)
class Chance:
    """A chance of success, and the Pools that the same play expects to deal.

    The play is the best there is, unless whatever returned this names a strategy.
    """

    win: float
    low: float
    high: float
    basis: Basis
    pools: float

    @classmethod
    def exact(cls, fail: float, pools: float) -> "Chance":
        """The exact chance for a solved position, from its chance of failing and expected Pools."""
        # A fail too small for a float to show beside 1 must still not read as certainty.
        win = min(1 - fail, 1 - 2**-53) if fail > 0 else 1.0
        return cls(win, win, win, "exact", pools)

    def bare(self) -> "Chance":
        """The chance alone, without the swap or the target that a subclass adds to it."""
        return Chance(self.win, self.low, self.high, self.basis, self.pools)

    def to_dict(self) -> dict[str, Any]:
        return {
            "win": self.win,
            "low": self.low,
            "high": self.high,
            "basis": self.basis,
            "pools": self.pools,
        }


@dataclass(frozen=True)
class RacedChance(Chance):
    """An estimate for one of several swaps that were played out on the same deals.

    The luck of those deals is common to all of them. So this chance's *lag* behind the race's
    leader is known much better than their two intervals suggest.
    """

    lag_error: float  # The standard deviation of that lag, given the samples and the forecasts.
