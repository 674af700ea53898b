import numpy as np
import pytest
from scipy import stats

from stackpool.experiments import intervals


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (7, 10), (99_999, 100_000), (500, 500)])
def test_proportion_is_scipys_exact_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci()
    assert intervals.proportion(wins, games) == pytest.approx((wins / games, *expected))


@pytest.mark.parametrize("truth", [0.9, 0.995, 0.9998, 0.99999])
def test_proportion_covers_the_truth_near_certainty(truth):
    games = 1_000
    ends = {wins: intervals.proportion(wins, games) for wins in range(800, games + 1)}
    covering = [wins for wins, chance in ends.items() if chance.low <= truth <= chance.high]
    assert stats.binom.pmf(covering, games, truth).sum() >= 0.95


def test_mean_is_students_interval():
    values = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    found = intervals.mean(values.sum(), (values**2).sum(), len(values))
    assert found == pytest.approx((values.mean(), *expected))


@pytest.mark.parametrize(("first", "second"), [(0.1, 0.08), (0.002, 0), (0.001, 0.003)])
def test_paired_covers_the_truth_even_when_few_deals_differ(first, second):
    draws = np.random.default_rng(1).multinomial(1_000, [first, second, 1 - first - second], 3_000)
    found = np.array([intervals.paired(one, other, 1_000) for one, other, _ in draws])
    assert np.mean((found[:, 1] <= first - second) & (first - second <= found[:, 2])) > 0.94
    assert np.mean(found[:, 2] - found[:, 1]) < 4.1 * np.sqrt((first + second + 0.002) / 1_000)
