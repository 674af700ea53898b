"""Small trainings from nothing, through Python, `stackpool train` and the learning study."""

import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from stackpool.experiments.comparison.grading import Match
from stackpool.experiments.learning.recipe import Recipe
from stackpool.experiments.runner.jobs import Shard
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target
from stackpool.strategies.learned import Learned
from stackpool.strategies.learned.features import set_of_each_feature
from stackpool.strategies.simulator import play, shuffles

TINY = 'deck = "euchre"\ngames = 60\npools = 4\nsteps = 6\n'
# Training must load no solver, table or other strategy, or grading it would be unfair.
UNFAIR = (
    *(f"solver.methods.{name}" for name in ("tables", "runs", "hands", "tablebase.")),
    "strategies.methods",
    "strategies.counting",
    "strategies.fitted",
)


def training(**keys):
    return Recipe.model_validate(keys).trainings()[0]


def test_training_comes_close_to_the_optimum_from_nothing():
    lesson = training(targets="quads", deck="piquet", games=800, pools=8, steps=40, changed=0)
    policies = [each.policy for each in lesson.rounds()]
    regrets = [
        Match(lesson.deck, lesson.target, policy, 2000)(Shard(7, 0, 2000))["by_pool"][0].sum()
        / 2000
        for policy in (policies[0], policies[-1])
    ]
    assert regrets[1] < regrets[0] < 0.002


def test_training_recovers_from_a_last_pool_whose_stacks_are_all_alike():
    lesson = training(targets=8, games=2400, steps=100, changed=0)
    by_pool = Match(STANDARD, lesson.target, lesson.run(), 2000)(Shard(7, 0, 2000))["by_pool"]
    assert by_pool[0].sum() / 2000 < 0.01


def test_features_that_are_left_out_get_no_weight():
    policy = training(targets=8, deck="euchre", games=60, steps=6, features=["outs"]).run()
    weighted = np.any([network.first[:-1].any(axis=1) for network in policy.networks], axis=0)
    assert weighted.tolist() == [group == "outs" for group in set_of_each_feature(Target(8))]


@pytest.mark.parametrize(
    "deck", ["Ah Kh Qh Jh Th", "Ah Kh Qh Jh Th twos 3c", {"deck": "Ah 14xJk", "jokers": "wild"}]
)
def test_a_deck_with_next_to_nothing_to_learn_still_trains(deck):
    lesson = training(targets=8, deck=deck, games=10, steps=3, changed=0)
    rng = np.random.default_rng(1)
    player = lesson.run().start(lesson.deck, lesson.target, 300, rng)
    assert play(player, lesson.deck, lesson.target, shuffles(lesson.deck.cards, 300, rng)).won.any()


def test_changed_decks_cover_jokers_duplicates_and_short_decks():
    decks = [deck for deck, _ in training(targets=1).decks(24_000)]
    assert {deck.jokers for deck in decks} == {None, "wild", "blank"}
    assert {deck.ace_low for deck in decks} == {True, False}
    assert min(deck.size for deck in decks) < 35 < 90 < max(deck.size for deck in decks)
    assert replace(training(targets=1), changed=0).decks(100) == [(STANDARD, 100)]


def test_train_is_seeded_and_loads_no_solver(cli, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text(f'targets = ["royal", 5]\n{TINY}')
    script = "import sys; from stackpool.experiments.learning.train import train;"
    script += "train(*sys.argv[1:], jobs=1); print(*sys.modules)"
    command = [sys.executable, "-c", script, config, tmp_path / "apart.npz"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "stackpool.strategies.learned" in loaded
    assert not [name for name in loaded if name.removeprefix("stackpool.").startswith(UNFAIR)]

    status, out, err = cli("train", config, "--jobs", 2)
    assert status == 0
    assert 'weights = "mine.npz"' in out and "Learning 2 targets" in err
    first = (tmp_path / "mine.npz").read_bytes()
    assert first == (tmp_path / "apart.npz").read_bytes()
    assert list(Learned(tmp_path / "mine.npz").policies) == [Target(5), Target(8)]

    config.write_text(f"targets = 8\nseed = 2\n{TINY}")
    assert "with --replace" in cli("train", config).err
    assert (tmp_path / "mine.npz").read_bytes() == first
    assert cli("train", config, "--replace").status == 0
    one, other = (Learned(tmp_path / n).policies[Target(8)] for n in ("mine.npz", "apart.npz"))
    assert not np.array_equal(one.networks[0].first, other.networks[0].first)

    grading = tmp_path / "grade.toml"
    strategy = '{ name = "learned", weights = "mine.npz" }'
    grading.write_text(f"targets = 8\ngames = 50\nstrategies = [{strategy}]")
    assert cli("run", grading, "--out", tmp_path / "graded", "--jobs", 1).status == 0


def test_train_never_replaces_a_file_of_another_kind(cli, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text(f"targets = 8\n{TINY}")
    for out, message in ((config, "is not a weights file"), (tmp_path, "is a folder")):
        status, _, err = cli("train", config, "--out", out, "--replace")
        assert status == 2 and message in err
    assert config.read_text().startswith("targets")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target = 8", "Did you mean targets?"),
        ("seed = 1", "'targets' is missing"),
        ("targets = 8\nfeatures = ['out']", "Did you mean outs?"),
        ("targets = 8\ngames = 1e6", "games: should be less than or equal to 200000"),
        ("targets = 8\nchanged = 2", "changed: should be less than or equal to 1"),
        ("targets = 8\nchanged = nan", "changed: should be"),
        ("targets = 8\ndeck = { remove = 'aces' }", "the deck has no aces"),
    ],
)
def test_a_bad_config_is_refused_with_the_cause(cli, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    status, _, err = cli("train", tmp_path / "bad.toml")
    assert status == 2 and message in err
    assert not (tmp_path / "bad.npz").exists()


def test_the_learning_study_grades_each_round_and_each_set_of_features(cli, tmp_path):
    config = tmp_path / "study.toml"
    config.write_text(
        'kind = "learning"\ntargets = [3, 8]\ndeck = "piquet"\ngames = 200\npools = 8\nsteps = 12\n'
        'graded = 400\npaired = 400\nfeature_sets = [["deck"]]'
    )
    assert cli("run", config, "--out", tmp_path / "out", "--jobs", 1).status == 0
    summary, curves = (
        list(csv.DictReader((tmp_path / "out" / name).read_text().splitlines()))
        for name in ("summary.csv", "curves.csv")
    )
    assert [row["training_games"] for row in curves] == ["50", "250"] * 2
    measures = [(row["against"], row["unit"]) for row in summary[::2]]
    assert measures == [("counting", "pools"), ("optimal", "points")]
    for seeing, blind in zip(summary[::2], summary[1::2], strict=True):
        assert float(blind["loss_low"]) > float(seeing["loss_high"])
    # However little regret the 400 games showed, a rare blunder may have been missed.
    assert float(summary[2]["loss_high"]) - float(summary[2]["loss"]) > 100 * 5.7 / 400
    assert (tmp_path / "out" / "features.svg").exists()
