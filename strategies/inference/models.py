"""One habit fitted to one player: its parameters, their intervals, and its held-out score.

The parameters are the slip rate and, for `memory`, the number k of discards that are recalled.
They are fitted by maximum likelihood: scipy finds the best slip rate for each k.

An interval holds every value under which the swaps are not much less likely than under the best
(a profile likelihood interval).

The *held-out* score predicts each game from only the games before it (prequential scoring). The
prediction averages over the parameters, each weighted by how well it explained those games. A
single best value would not do: after a few games with no slip, it would call a slip impossible.
The total is the log of the marginal likelihood, so it does not depend on the order of the games,
and a habit gains nothing merely by having more parameters.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from stackpool.solver.batch import Floats
from stackpool.strategies.inference.evidence import Evidence

# A value is in an interval unless the best one makes the swaps this many times as likely. The usual
# factor for 95% is 6.8, but that relies on many slips, and misses 15% of the time when none has
# been seen. 40 is 1 ÷ 2.5%, which gives Clopper and Pearson's bound in that case. It also serves
# for the whole number k, where the usual factor does not apply. results/recovery tests both.
_INTERVAL_FACTOR = 40
# The slip rates that a prediction averages over. They crowd toward 0 and 1, as Jeffreys's prior
# does. Their number is a judgement: they are 0.025 apart at most.
_SLIPS = np.sin(np.pi / 2 * (np.arange(64) + 0.5) / 64) ** 2
# Slip rates are given to this many decimal places, so that machines agree despite their rounding.
_DIGITS = 4
# Log likelihoods this close count as equal. It is a judgement of the optimiser's error.
_LEVEL = 1e-6
# A game that is impossible without slips gets this ratio, so that its log is finite.
_NEVER = 1e-300


def _log_ratios(terms: Floats, slips: Floats | float) -> Floats:
    """Return the log of each game's ratio (see evidence.py), from terms of games × (n + 1).

    For an array of slip rates, the result is games × slip rates.
    """
    slipped, rate = np.arange(terms.shape[1]), np.asarray(slips)[..., None]
    powers = rate**slipped * (1 - rate) ** slipped[::-1]
    return np.asarray(np.log(np.maximum(terms @ powers.T, _NEVER)))


def _log_ratio(terms: Floats, slip: float) -> float:
    return float(_log_ratios(terms, slip).sum())


def _likeliest_slip(terms: Floats) -> tuple[float, float]:
    """Return the slip rate that makes the swaps likeliest, and the log of their ratio there."""
    found = minimize_scalar(lambda slip: -_log_ratio(terms, slip), bounds=(0, 1), method="bounded")
    # The optimiser never tries the two ends themselves.
    tried = ((slip, _log_ratio(terms, slip)) for slip in (0.0, 1.0, float(found.x)))
    return max(tried, key=lambda each: each[1])


def _reach(terms: Floats, inside: float, end: float, floor: float) -> float:
    """Return the slip rate nearest to `end`, from `inside`, whose log ratio reaches `floor`."""
    if _log_ratio(terms, end) >= floor:
        return end
    return float(brentq(lambda slip: _log_ratio(terms, slip) - floor, inside, end, xtol=1e-7))


@dataclass(frozen=True, eq=False)
class HabitFit:
    """A habit and a player's evidence. Each figure is worked out when it is first asked for."""

    strategy: str
    evidence: Evidence

    @property
    def terms(self) -> Floats:
        return self.evidence.terms[self.strategy]

    @cached_property
    def held_out_gains(self) -> Floats:
        """For each game, the log of its ratio as it is predicted from the games before it."""
        # This becomes the log of the mean ratio, over all parameters, of the games so far.
        so_far = np.full(len(self.evidence), -np.inf)
        for version in self.terms:
            running = _log_ratios(version, _SLIPS).cumsum(axis=0)
            top = running.max(axis=1)
            mean = np.exp(running - top[:, None]).mean(axis=1) / len(self.terms)
            so_far = np.logaddexp(so_far, top + np.log(mean))
        return np.diff(so_far, prepend=0.0)

    @cached_property
    def held_out_gain(self) -> float:
        """The sum of `held_out_gains`, rounded so that habits which never differ are tied."""
        return round(float(self.held_out_gains.sum()), 6) + 0.0

    @cached_property
    def _profile(self) -> Floats:
        """Versions × 2: the likeliest slip rate of each version, and the log ratio there."""
        return np.array([_likeliest_slip(version) for version in self.terms])

    @property
    def log_likelihood(self) -> float:
        """The log of the chance of all the swaps, under the fitted parameters."""
        return round(float(self._profile[:, 1].max() + self.evidence.by_chance.sum()), 4)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The likeliest parameters, as a config would give them. Of tied k, the middle is taken."""
        slips, heights = self._profile.T
        tied = np.flatnonzero(heights >= heights.max() - _LEVEL)
        k = int(tied[len(tied) // 2])
        return self._named(k, round(float(slips[k]), _DIGITS))

    @cached_property
    def intervals(self) -> dict[str, Any]:
        """For each parameter, the two ends of its interval. k's has None if it has no upper end."""
        slips, heights = self._profile.T
        floor = heights.max() - np.log(_INTERVAL_FACTOR)
        likely = np.flatnonzero(heights > floor).tolist()
        ends = [_reach(self.terms[k], slips[k], end, floor) for k in likely for end in (0.0, 1.0)]
        scale = 10**_DIGITS
        rounded_outward = [np.floor(min(ends) * scale) / scale, np.ceil(max(ends) * scale) / scale]
        # The last version recalls every discard, so it stands for any longer memory too.
        longest = None if likely[-1] == len(self.terms) - 1 else likely[-1]
        return self._named([likely[0], longest], list(map(float, rounded_outward)))

    def _named(self, k: object, slip: object) -> dict[str, Any]:
        """The two values by name, less any that this habit does not have."""
        if self.strategy == "random":
            return {}
        return {"k": k, "slip": slip} if self.strategy == "memory" else {"slip": slip}
