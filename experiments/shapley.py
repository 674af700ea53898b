"""Sharing a player's loss among the skills that they lack, by Shapley values.

What a skill is worth depends on which others the player has already. Its *Shapley value* is what it
gains on average over every order in which the skills could be learned. Those values add up to the
gain from learning them all.

A *combination* of n skills is an integer below 2 ** n, with a bit for each skill. Every combination
plays the same deals, and each deal gives each of them a loss. Every figure of the study is a
*contrast*: a weighted sum of the combinations' losses, written as its array of weights. A contrast
has one value on each deal, and the deals are independent. So its interval is simply that of a mean,
and it allows for the luck that the combinations share.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, permutations

import numpy as np

from stackpool.experiments import intervals
from stackpool.experiments.intervals import Interval
from stackpool.solver.batch import Floats


def loss(skills: int, combination: int) -> Floats:
    """Return the contrast that is the loss of one combination of this many skills."""
    return np.asarray(np.eye(1 << skills)[combination])


def gain(skills: int, skill: int, known: int) -> Floats:
    """Return the contrast for learning `skill`, for a player who has the combination `known`."""
    return loss(skills, known) - loss(skills, known | 1 << skill)


def known_before(order: Sequence[int]) -> list[int]:
    """Return the combination that a player has as they come to each skill of `order`."""
    return list(accumulate((1 << skill for skill in order[:-1]), initial=0))


def share(skills: int, skill: int) -> Floats:
    """Return the contrast that is a skill's Shapley value."""
    orders = permutations(range(skills))
    gains = [gain(skills, skill, known_before(order)[order.index(skill)]) for order in orders]
    return np.asarray(np.mean(gains, axis=0))


@dataclass(frozen=True)
class Losses:
    """Sums over the deals, from which any contrast and its interval can be found."""

    deals: int
    totals: Floats  # For each combination, the sum of its losses.
    products: Floats  # Combinations × combinations: the sum of the products of their losses.

    @classmethod
    def of(cls, by_deal: Floats) -> "Losses":
        """Sum an array of combinations × deals."""
        # Unlike a matrix product, einsum adds in the same order on every machine.
        products = np.einsum("ad,bd->ab", by_deal, by_deal)
        return cls(by_deal.shape[1], by_deal.sum(axis=1), products)

    def measure(self, contrast: Floats) -> Interval:
        """Return a contrast's mean over the deals, with a 95% interval.

        A skill that seldom matters may have had none of its big deals in the sample, and Student's
        interval would then be far too narrow. So each end allows for one more deal, on which the
        skill makes the whole difference between winning and losing.
        """
        total = math.fsum(contrast * self.totals)
        squares = math.fsum((np.outer(contrast, contrast) * self.products).flat)
        most = float(contrast[contrast > 0].sum())
        low = intervals.mean(total - most, squares + most**2, self.deals + 1).low
        high = intervals.mean(total + most, squares + most**2, self.deals + 1).high
        return Interval(total / self.deals, low, high)

    def best_order(self) -> tuple[int, ...]:
        """Return the order of learning that loses least in all, if each step takes as long."""
        orders = permutations(range(len(self.totals).bit_length() - 1))
        return min(orders, key=lambda order: math.fsum(self.totals[known_before(order)]))
