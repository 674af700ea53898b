"""Shapley values against known answers, and their intervals against known truths."""

from math import factorial

import numpy as np
import pytest

from stackpool import Target
from stackpool.experiments import shapley
from stackpool.experiments.intervals import mean
from stackpool.experiments.kinds.skills import losses_by_deal
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.shapley import Losses
from stackpool.solver.deck import STANDARD


def shares(losses):
    skills = len(losses).bit_length() - 1
    return [shapley.share(skills, skill) @ np.array(losses) for skill in range(skills)]


def test_the_glove_game_has_its_known_shares():
    # A pair of gloves needs the one left glove, which is bit 2, and either right one.
    paired = [bool(each & 0b100 and each & 0b011) for each in range(8)]
    assert shares([1 - each for each in paired]) == pytest.approx([1 / 6, 1 / 6, 2 / 3])


def test_shares_match_the_formula_over_subsets_and_add_up():
    losses = np.random.default_rng(0).random(16)
    for skill, share in enumerate(shares(losses)):
        terms = (
            factorial(known.bit_count())
            * factorial(3 - known.bit_count())
            * (losses[known] - losses[known | 1 << skill])
            for known in range(16)
            if not known >> skill & 1
        )
        assert share == pytest.approx(sum(terms) / factorial(4))
    assert sum(shares(losses)) == pytest.approx(losses[0] - losses[15])


def test_the_best_order_need_not_begin_with_the_best_step():
    # Skill 0 gains most alone, but skills 1 and 2 together leave nothing to lose.
    losses = Losses.of(np.array([[10, 7, 8, 6, 9, 6, 0, 0]], float).T)
    assert losses.best_order() == (1, 2, 0)


def test_luck_that_every_combination_shares_does_not_widen_a_share():
    rng = np.random.default_rng(1)
    own, luck = rng.random((4, 5_000)), 10 * rng.random(5_000)
    share = shapley.share(2, 0)
    measured = Losses.of(own + luck).measure(share)
    by_deal = share @ own
    assert measured == pytest.approx(mean(by_deal.sum(), by_deal @ by_deal, 5_000), abs=5e-4)


@pytest.fixture(scope="module")
def population():
    return losses_by_deal(STANDARD, Target.FOUR_OF_A_KIND, Shard(seed=5, start=0, size=5_000))


@pytest.mark.parametrize("deals", [20, 300])
def test_intervals_hold_the_truth_even_for_a_skill_that_seldom_matters(population, deals):
    """Real games stand for all deals, so each contrast's true mean is known. Timing's gains are
    nearly always 0, and are where a plain interval fails."""
    rng, samples = np.random.default_rng(deals), 300
    contrasts = [shapley.loss(4, 0), shapley.loss(4, 15)]
    for skill in range(4):
        contrasts.append(shapley.share(4, skill))
        contrasts += (shapley.gain(4, skill, known) for known in (0, 0b100, 15 ^ 1 << skill))
    truths, held = np.array(contrasts) @ population.mean(axis=1), np.zeros(len(contrasts))
    for _ in range(samples):
        losses = Losses.of(population[:, rng.integers(population.shape[1], size=deals)])
        found = map(losses.measure, contrasts)
        held += [low <= truth <= high for (_, low, high), truth in zip(found, truths, strict=True)]
    # This is three standard errors below 95%.
    assert held.min() / samples >= 0.91
