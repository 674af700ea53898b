"""The shipped weights still play well with today's features, and came from today's config."""

from pathlib import Path

import numpy as np
import pytest

from stackpool.experiments import intervals, learning
from stackpool.experiments.comparison.grading import Match
from stackpool.experiments.learning.recipe import Recipe, read_recipe
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.runner.loading import load
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.learned import Learned
from stackpool.strategies.learned.weights import SHIPPED

CONFIG = Path(learning.__file__).with_name("standard.toml")
RESULTS = Path(__file__).parents[3] / "results" / "learning"


def outcomes(strategy, target, games, deck=STANDARD):
    pools, won = np.divmod(Match(deck, target, strategy, 0)(Shard(404, 0, games))["outcomes"], 2)
    return won.astype(bool), pools


def test_they_cover_every_target_and_come_from_the_default_config():
    assert list(Learned().policies) == list(Target)
    assert SHIPPED.stat().st_size < 5e6
    with np.load(SHIPPED) as saved:
        assert saved["config"] == CONFIG.read_text(encoding="utf-8")
    shipped = read_recipe(CONFIG)
    assert shipped == Recipe.model_validate({"targets": "all"})
    assert load(RESULTS / "curves" / "config.toml").config.trainings() == shipped.trainings()


@pytest.mark.parametrize("target", [Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH], ids=str)
def test_exact_regret_is_under_a_twentieth_of_a_point(target):
    by_pool = Match(STANDARD, target, Learned(), 10_000)(Shard(404, 0, 10_000))["by_pool"]
    assert by_pool[2].sum() == by_pool[3].sum() > 0
    assert by_pool[0].sum() / 10_000 < 0.0005


@pytest.mark.parametrize("target", list(Target)[:5], ids=str)
def test_the_easy_targets_are_won_as_soon_as_counting_wins_them(target):
    (won, pools), (_, theirs) = (outcomes(s, target, 20_000) for s in (Learned(), Counting()))
    assert (~won).sum() <= 1
    assert pools.mean() < theirs.mean() + 0.02


def test_the_straight_flush_beats_counting_on_the_same_deals():
    games, target = 40_000, Target.STRAIGHT_FLUSH
    mine, theirs = (outcomes(each, target, games)[0] for each in (Learned(), Counting()))
    assert intervals.paired((mine & ~theirs).sum(), (theirs & ~mine).sum(), games).low > 0


def test_a_deck_longer_than_any_in_training_plays_well():
    deck, target = make_deck("3x standard 6xJk", jokers="blank"), Target.ROYAL_FLUSH
    assert outcomes(Learned(), target, 500, deck)[0].mean() > 0.98


def test_the_reported_decks_were_never_trained_on():
    training = read_recipe(CONFIG).trainings()[0]
    trained = {deck for size in training.sizes for deck, _ in training.decks(size)}
    assert STANDARD in trained
    assert not trained & {
        each.deck for each in load(RESULTS / "decks" / "config.toml").config.decks
    }


@pytest.mark.parametrize("target", [Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH], ids=str)
def test_exact_regret_stays_under_a_point_on_a_long_deck_of_blanks(target):
    deck = make_deck(add="25xJk", jokers="blank")
    assert Match(deck, target, Learned(), 500)(Shard(404, 0, 500))["by_pool"][0].sum() / 500 < 0.01
