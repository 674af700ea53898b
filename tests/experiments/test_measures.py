"""The interval that a report shows holds the truth, whichever measure is chosen."""

from itertools import repeat

import numpy as np
import pytest
from scipy import stats

from stackpool.experiments import intervals
from stackpool.experiments.comparison.measures import (
    chance_from_regret,
    regret_interval,
    tighter_of,
)
from stackpool.solver.chance import Chance


def shown(optimum, wins, games, total, squares, graded):
    regret = regret_interval(total, squares, graded)
    from_regret = chance_from_regret(Chance.exact(1 - optimum, 5.0), regret)
    return tighter_of(intervals.proportion(wins, games), from_regret)


@pytest.mark.parametrize("games", [5, 30, 1_000])
@pytest.mark.parametrize("size", [1, 0.9, 0.2])
@pytest.mark.parametrize("steady", [0, 0.01])
def test_regret_is_covered_however_rare_the_blunders(games, size, steady):
    # Every game loses `steady`, and a blunder loses more. The coverage is worked out exactly.
    blunders, blunder = np.arange(games + 1), max(size - steady, 0) + steady
    totals, squares = ((games - blunders) * steady**n + blunders * blunder**n for n in (1, 2))
    _, low, high = np.transpose(list(map(regret_interval, totals, squares, repeat(games))))
    rare = np.geomspace(0.1 / games, 0.5, 300)
    for rate in (*rare, *(1 - rare)):
        truth = steady + rate * (blunder - steady)
        holds = (low <= truth) & (truth <= high)
        assert stats.binom.pmf(blunders[holds], games, rate).sum() >= 0.95, rate


@pytest.mark.parametrize(
    ("optimum", "rate", "games", "graded"),
    [
        (0.92, 0.002, 2_000, 2_000),  # Regret is far the tighter.
        (0.9999, 0.002, 2_000, 2_000),  # The two are nearly the same.
        (0.99, 0.004, 4_000, 1_000),  # Luck decides which is chosen.
        (0.92, 0.01, 8_000, 1_000),
        (0.64, 0.995, 500, 500),  # Counting is the tighter.
        (0.92, 0.1, 20, 20),
    ],
)
def test_choosing_the_tighter_measure_keeps_the_coverage(optimum, rate, games, graded):
    # A share `rate` of the games is thrown away at the first swap, and the rest are perfect.
    rng, truth, trials = np.random.default_rng(7), optimum * (1 - rate), 1_500
    thrown = rng.binomial(graded, rate, trials)
    wins = rng.binomial(graded - thrown, optimum) + rng.binomial(games - graded, truth, trials)
    found = [
        shown(optimum, won, games, lost * optimum, lost * optimum**2, graded).interval
        for won, lost in zip(wins, thrown, strict=True)
    ]
    assert np.mean([each.low <= truth <= each.high for each in found]) > 0.94


def test_perfect_play_is_the_optimum_whatever_its_luck():
    (value, low, high), measure = shown(0.9198, 9_300, 10_000, 0, 0, 10_000)
    assert (measure, value, high) == ("regret", pytest.approx(0.9198), pytest.approx(0.9198))
    assert low == pytest.approx(0.9198 - 5.76 / 10_000, abs=1e-6)


def test_one_game_claims_nothing():
    assert regret_interval(0.25, 0.0625, 1) == (0.25, 0, 1)
