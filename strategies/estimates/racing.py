"""Racing: telling Stacks apart by samples on shared deals, with most of the work spent on the best.

Samples are taken in rounds that double in size. A Stack's *lag* is how far its value is behind the
leader's. After each round the lags are estimated from the samples and from a prior, and a Stack
that cannot be much better than the leader drops out. Lags are far less noisy than the values
themselves, because the deals are shared.

An array that is 2 × Stacks has the chances of failing in row 0, and the Pools in row 1. The *error
scale* of a chance p is (p × (1 − p)) to the power 0.75. A unit of work is one Stack's forecast.

The tuned numbers here were set by trial on solved positions like those in results/coverage.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stackpool.solver.batch import Flags, Floats, Ints
from stackpool.strategies.estimates.decisions import error_scale
from stackpool.strategies.estimates.rollouts import Rollouts
from stackpool.strategies.learned.policy import POOL_COST

# The standard deviation to expect of one sample, as a share of the error scale. Tuned.
EXPECTED_SPREAD = 0.5
# The same for a lag on one deal, which is taken to be half as noisy.
_LAG_SPREAD = EXPECTED_SPREAD / 2
# That expectation counts as this many samples, since a few real ones can agree by luck. Tuned.
_EXPECTED_SAMPLES = 4
_FIRST_ROUND = 4  # The samples of each Stack in the first round: the fewest that show a spread.
# A sample's mean contradicts a prior if their squared difference is over this many times its
# variance. That is a little over three standard errors.
_CONTRADICTION = 10
# The leader's prior is doubted this many times more for its own value than for its lags, since
# much of a forecast's error is common to all the Stacks. Tuned.
_COMMON_ERROR = 3
# A rival is not worth more samples if it could lead by only this share of the precision. Tuned.
_LEAD_THAT_MATTERS = 0.25
# Every Stack stays in until its standard error is under this many times the precision, or until
# this share of the work is done, so that the poor swaps get useful intervals too. Both are
# judgements.
_ROUGH_ERROR = 4
_ROUGH_SHARE = 1 / 6
# The rivals may have at most this share of the work. The rest narrows the leader's own interval,
# which is the one that a player reads. It is a judgement.
_CONTEST_SHARE = 0.75
_LEAST_SCALE = 1e-4  # This is added to the error scale, so that it is never 0.

# Takes the numbers of some Stacks and a seed for each. Returns a column for each, whose first two
# rows are a sample of its value.
Sampler = Callable[[Ints, Ints], Floats]


class Belief(NamedTuple):
    """What is believed of the Stacks' values. Each array is 2 × Stacks."""

    means: Floats
    deviations: Floats  # The standard deviation of each one's lag.


class Race(NamedTuple):
    belief: Belief  # This draws on both the prior and the samples.
    sampled: Floats  # For each Stack, the chance of failing by the samples alone.
    errors: Floats  # For each Stack, the standard error of that.
    samples: Floats  # The sampler's rows × Stacks × samples. It is NaN once a Stack drops out.


def error_scales(fail: Floats) -> Floats:
    """2 × Stacks: the scale of errors in each chance of failing, and in its Pools."""
    return np.array([error_scale(fail) + _LEAST_SCALE, np.ones_like(fail)])


def standard_error(samples: Floats, expected_spread: Floats) -> Floats:
    """The standard errors of the means along the last axis, leaving out NaN."""
    count = (~np.isnan(samples)).sum(axis=-1)
    squares = count * np.nanvar(samples, axis=-1) + _EXPECTED_SAMPLES * expected_spread**2
    return np.asarray(np.sqrt(squares / (count + _EXPECTED_SAMPLES - 1) / count))


def _widened(deviations: Floats, misses: Floats, errors: Floats) -> Floats:
    """A prior's deviations, raised to match how far it misses the samples of all the Stacks.

    On an odd deck the forecasts can be several times worse than usual, and no single Stack's few
    samples would show that (empirical Bayes). Each array is 2 × Stacks.
    """
    beyond_noise = (misses**2 - errors**2).sum(axis=1) / (deviations**2).sum(axis=1)
    return np.asarray(deviations * np.sqrt(beyond_noise.clip(1))[:, None])


def _posterior(prior: Floats, deviation: Floats, mean: Floats, error: Floats) -> Belief:
    """Weigh a prior and a sample's mean by their precisions.

    A prior that the sample contradicts is trusted less, since forecasts are now and then far out.
    """
    excess = (mean - prior) ** 2 - _CONTRADICTION * (deviation**2 + error**2)
    variance = deviation**2 + excess.clip(0)
    share = variance / (variance + error**2)
    return Belief(prior + share * (mean - prior), error * np.sqrt(share))


class _Standing(NamedTuple):
    """Where a race stands. Each array is 2 × Stacks, and a *lag* is from the yardstick."""

    yardstick: int  # A Stack that has played every round, so that it shares every deal.
    own_errors: Floats  # The standard errors of the Stacks' own sampled means.
    sampled_lags: Floats
    lag_errors: Floats  # The standard errors of those.
    prior_deviations: Floats  # The prior's, as widened.
    lags: Belief  # This draws on both the prior and the samples.


def _standing(samples: Floats, prior: Belief, yardstick: int, scale: Floats) -> _Standing:
    """`samples` is 2 × Stacks × samples, and `scale` is from `error_scales`."""
    lags = samples - samples[:, [yardstick]]
    own_errors = standard_error(samples, EXPECTED_SPREAD * scale)
    lag_errors = standard_error(lags, _LAG_SPREAD * scale)
    prior_lags, sampled_lags = prior.means - prior.means[:, [yardstick]], np.nanmean(lags, axis=2)
    deviations = _widened(prior.deviations, sampled_lags - prior_lags, lag_errors)
    believed = _posterior(prior_lags, deviations, sampled_lags, lag_errors)
    return _Standing(yardstick, own_errors, sampled_lags, lag_errors, deviations, believed)


def _needing_samples(standing: _Standing, leader: int, precision: float, early: bool) -> Flags:
    """For each Stack, whether it should stay in the race. Only the chance of failing decides."""
    lags, deviations = standing.lags.means[0], standing.lags.deviations[0]
    # A rival stays if, two deviations in its favour, it would beat the leader by enough to matter.
    at_best = lags - lags[leader] - 2 * np.maximum(deviations, deviations[leader])
    staying = at_best < -_LEAD_THAT_MATTERS * precision
    # It also stays if the samples alone could well favour it, whatever the prior says.
    sampled = standing.sampled_lags[0]
    staying |= sampled - sampled[leader] - standing.lag_errors[0] < -precision
    # The leader stays until its own chance is known well enough.
    staying[leader] = standing.own_errors[0, leader] > precision
    # Early on, so does any Stack whose chance is not yet known even roughly.
    if early:
        staying |= standing.own_errors[0] > _ROUGH_ERROR * precision
    return np.asarray(staying)


def _result(samples: Floats, prior: Belief, standing: _Standing) -> Race:
    """Each Stack's value is the yardstick's, which has the most samples, plus its lag."""
    yardstick, own_errors, lag_errors = standing.yardstick, standing.own_errors, standing.lag_errors
    level = samples[:2, yardstick].mean(axis=1)
    doubt = _COMMON_ERROR * standing.prior_deviations[:, yardstick]
    base = _posterior(prior.means[:, yardstick], doubt, level, own_errors[:, yardstick])
    belief = Belief(base.means[:, None] + standing.lags.means, standing.lags.deviations)
    # For a Stack that played every round, that sum is just its own mean, and has that mean's
    # error. For one that dropped out at once, nearly all the error is its lag's. In between, the
    # two variances are mixed by the share of the samples that it played, as an approximation.
    played = (~np.isnan(samples[0])).mean(axis=1)
    errors = np.sqrt(played * own_errors[0] ** 2 + (1 - played) * lag_errors[0] ** 2)
    return Race(belief, level[0] + standing.sampled_lags[0], errors, samples)


def race(rollouts: Rollouts, sample: Sampler, prior: Belief, work: float, precision: float) -> Race:
    """Race the Stacks until the leader's standard error is under `precision` and no other Stack may
    be better by much, or until `work` more has been done."""
    stacks, start = prior.means.shape[1], rollouts.work
    racing, leader = np.arange(stacks), int(prior.means[0].argmin())
    rounds, count, scale = [], _FIRST_ROUND, error_scales(prior.means[0])
    while True:
        before = rollouts.work
        found = sample(racing.repeat(count), np.tile(rollouts.seeds(count), len(racing)))
        sample_work, spent = (rollouts.work - before) / found.shape[1], rollouts.work - start
        rounds.append(np.full((len(found), stacks, count), np.nan))
        rounds[-1][:, racing] = found.reshape(len(found), -1, count)
        samples = np.concatenate(rounds, axis=2)

        # The last leader is the yardstick. The new one is the Stack of least cost.
        scale = np.maximum(scale, error_scales(np.nanmean(samples[0], axis=1)))
        standing = _standing(samples[:2], prior, leader, scale)
        costs = standing.lags.means[0] + POOL_COST * standing.lags.means[1]
        leader = racing[costs[racing].argmin()]
        staying = _needing_samples(standing, leader, precision, spent < _ROUGH_SHARE * work)
        if not staying[racing].any():
            break
        racing = racing[staying[racing] | (racing == leader)]

        # The next round doubles the samples, if the work allows.
        affordable = int((_CONTEST_SHARE * work - spent) / (sample_work * len(racing)))
        if affordable < _FIRST_ROUND and staying[leader]:
            racing, affordable = np.array([leader]), int((work - spent) / sample_work)
        count = min(samples.shape[2], affordable)
        if count <= samples.shape[2] // 8:  # So small a round would change next to nothing.
            break
    return _result(samples, prior, standing)
