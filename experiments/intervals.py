"""95% confidence intervals for a chance, a mean, and the difference between two chances.

Each needs only counts and sums, which shards can add up, and never the single values. scipy is slow
to import, so each function imports it when it is called.
"""

import math
from typing import NamedTuple

import numpy as np

from stackpool.solver.chance import Chance
from stackpool.solver.wording import percent

TAIL = 0.025  # The chance that the truth lies beyond each end of an interval.


class Interval(NamedTuple):
    """An estimate and the two ends of its interval, which need not be equally far from it."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, chance: Chance) -> "Interval":
        return cls(chance.win, chance.low, chance.high)

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def mapped(self, offset: float, scale: float) -> "Interval":
        """The interval of `offset` + `scale` × the quantity."""
        value, low, high = (offset + scale * each for each in self)
        return Interval(value, low, high) if scale >= 0 else Interval(value, high, low)

    def minus(self, other: "Interval") -> "Interval":
        """The difference. The margins add, which is safe however the two errors are related."""
        return Interval(self.value - other.value, self.low - other.high, self.high - other.low)

    def within(self, least: float, most: float) -> "Interval":
        """The interval of a quantity that is known to lie from `least` to `most`. An end that is
        NaN, and so unknown, becomes that limit."""
        low = least if math.isnan(self.low) else self.low
        high = most if math.isnan(self.high) else self.high
        return Interval(*(min(max(each, least), most) for each in (self.value, low, high)))

    def percent(self) -> str:
        """The value as a percentage. Next to 0 or 1 it gives the interval's end instead, as in
        "<1.83%"."""
        return percent(self.value, certain=False, within=(self.low, self.high))

    def with_ends(self, digits: int) -> str:
        """The value and then both ends, as in "0.01 (0.00 to 0.03)". It suits a lopsided interval,
        for which a ± would mislead. The ends are rounded outward."""
        scale = 10**digits
        low, high = np.floor(self.low * scale) / scale, np.ceil(self.high * scale) / scale
        return f"{self.value:z.{digits}f} ({low:z.{digits}f} to {high:z.{digits}f})"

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


def mean_with_rare(total: float, squares: float, count: int, fall: float, rise: float) -> Interval:
    """As `mean`, for values of which a few may lie as far as `fall` below the rest or `rise` above.

    Student's interval trusts the sample's spread, so it fails when the sample happens to hold too
    few of those rare values. This is a score interval, like Wilson's for a chance. Each end is a
    mean that lies t standard errors from the sample's, where the standard error includes the spread
    of the rare values that it would take to move the mean that far. With no spread in the sample,
    the upper end is about 3.84 × `rise` ÷ `count` above it.
    """
    from scipy.special import stdtrit

    value, _, high = mean(total, squares, count)
    t_squared = float(stdtrit(int(count) - 1, 1 - TAIL)) ** 2

    def reach(jump: float) -> float:
        # This solves reach² = (Student's margin)² + t² × jump × reach ÷ count.
        half = t_squared * jump / (2 * int(count))
        return half + math.hypot(half, high - value)

    return Interval(value, value - reach(fall), value + reach(rise))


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
