"""95% confidence intervals for a chance, a mean, and the difference between two chances.

Each needs only counts and sums, which shards can add up, and never the single values. scipy is slow
to import, so each function imports it when it is called.
"""

import math
from typing import NamedTuple

from stackpool.solver.wording import percent

TAIL = 0.025  # The chance that the truth lies beyond each end of an interval.


class Interval(NamedTuple):
    """An estimate and the two ends of its interval, which need not be equally far from it."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def percent(self) -> str:
        """The value as a percentage. Next to 0 or 1 it gives the interval's end instead, as in
        "<1.83%"."""
        return percent(self.value, certain=False, within=(self.low, self.high))

    def columns(self, name: str) -> dict[str, float]:
        """The three columns of a CSV row: `name`, `name`_low and `name`_high."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def proportion(wins: int, games: int, tail: float = TAIL) -> Interval:
    """The chance of a win, with Clopper and Pearson's interval.

    That covers the truth at least 95% of the time, however near to 0 or 1 it is.
    """
    from scipy.special import betaincinv

    wins, games = int(wins), int(games)
    low = float(betaincinv(wins, games - wins + 1, tail)) if wins else 0.0
    high = float(betaincinv(wins + 1, games - wins, 1 - tail)) if wins < games else 1.0
    return Interval(wins / games, low, high)


def standard_error(total: float, squares: float, count: int) -> float:
    """The standard error of the mean of `count` values, from their sum and the sum of their
    squares. It is NaN for fewer than two."""
    total, squares, count = float(total), float(squares), int(count)
    if count < 2:
        return math.nan
    return math.sqrt(max(0.0, squares - total**2 / count) / (count - 1) / count)


def mean(total: float, squares: float, count: int) -> Interval:
    """The mean of `count` values, from their sum and the sum of their squares, with Student's t
    interval. Its ends are NaN for a single value."""
    from scipy.special import stdtrit

    value = float(total) / int(count)
    margin = float(stdtrit(int(count) - 1, 1 - TAIL)) * standard_error(total, squares, count)
    return Interval(value, value - margin, value + margin)


def paired(only_first: int, only_second: int, games: int) -> Interval:
    """One player's chance minus another's, when both played the same `games` deals.

    `only_first` and `only_second` count the deals that only that one won. The interval is Bonett
    and Price's, which keeps its coverage when few deals, or none, tell them apart.
    """
    from scipy.special import ndtri

    only_first, only_second, games = int(only_first), int(only_second), int(games)
    first, second = (only_first + 1) / (games + 2), (only_second + 1) / (games + 2)
    spread = math.sqrt((first + second - (first - second) ** 2) / (games + 2))
    centre, margin = first - second, float(ndtri(1 - TAIL)) * spread
    value = (only_first - only_second) / games
    return Interval(value, max(-1.0, centre - margin), min(1.0, centre + margin))
