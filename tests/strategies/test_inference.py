"""Fitting habits: the likelihood against the players themselves, and the verdicts."""

import json
import math
import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import beta, chi2

import stackpool
from stackpool import Game, Target, make_deck
from stackpool.experiments.kinds.recovery import simulated_evidence
from stackpool.experiments.names import make_strategy
from stackpool.solver.batch import Batch
from stackpool.solver.recorded import RecordedGame
from stackpool.solver.recorded.batches import decision_batches
from stackpool.strategies.inference.evidence import HABITS, Evidence, weigh
from stackpool.strategies.inference.models import HabitFit
from stackpool.strategies.inference.verdict import PlayerFit

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = DOCS / "examples/simulated-games.csv"


def simulated(name, target, games, **parameters):
    strategy, rng = make_strategy(name, parameters), np.random.default_rng(7)
    return PlayerFit("", simulated_evidence(strategy, make_deck(), Target(target), games, rng))


@pytest.mark.parametrize("habit", ["instinct", "closest", "commit", "switch", "counting"])
def test_a_games_likelihood_is_how_often_the_habit_plays_it(habit):
    """Two Pools of a small deck, with duplicates and a pass, are played 20,000 times each way."""
    deck = make_deck("9c 9d 9h 9s Kc Kd Kh Ks 2c 2c 3d 3d 4h 5s 7c", pool_size=2, may_pass=True)
    start = Game.from_order(deck, "quads", "9c Kc 2c 2c 4h 3d 3d 9d 5s Kd Kh Ks 9h 9s 7c")
    firsts = [start.play(swap) for swap in start.position.swaps]
    games = [first.play(swap) for first in firsts for swap in first.position.swaps]
    recorded = [RecordedGame("", "", game) for game in games]
    evidence = weigh(decision_batches(recorded), len(games))
    slip, times = 0.3, 20_000
    powers = [(1 - slip) ** 2, slip * (1 - slip), slip**2]
    chances = evidence.terms[habit][0] @ powers * np.exp(evidence.by_chance)
    assert chances.sum() == pytest.approx(1)

    player = make_strategy(habit, {"slip": slip}).start(deck, start.target, times, _rng())
    everyone = np.arange(times)
    ways = [first.position for first in firsts]
    moves = player(_each_game(Batch.of([start.position]), everyone * 0))
    first_swaps = [start.position.swap_of(move) for move in moves.tolist()]
    places = list(map(start.position.swaps.index, first_swaps))
    moves = player(_each_game(Batch.of(ways), np.array(places)))
    played = Counter(
        (swap, ways[place].swap_of(move))
        for swap, place, move in zip(first_swaps, places, moves.tolist(), strict=True)
    )
    counts = np.array([played[tuple(swap for _, swap in each.decisions)] for each in recorded])
    assert chi2.sf(((counts - times * chances) ** 2 / (times * chances)).sum(), len(games)) > 1e-3


def _rng():
    return np.random.default_rng(1)


def _each_game(batch, rows):
    batch = batch.rows(rows)
    batch.games[:] = np.arange(len(rows))
    return batch


def _counted_slips(slips, swaps):
    """One swap a game, where every slip shows for certain, so that their number is binomial."""
    terms = np.array([[[0.0, 1.0]] * slips + [[1e9, 1.0]] * (swaps - slips)])
    ones = np.ones(swaps, np.int64)
    return HabitFit("closest", Evidence({"closest": terms}, ones, 0.0 * ones, *[0 * ones] * 3))


@pytest.mark.parametrize("swaps", [3, 10, 40])
def test_the_slip_interval_holds_at_every_rate(swaps):
    fits = [_counted_slips(slips, swaps) for slips in range(swaps + 1)]
    for slips, fit in enumerate(fits):
        assert fit.parameters["slip"] == pytest.approx(slips / swaps, abs=1e-4)
    assert fits[0].intervals["slip"] == pytest.approx([0, beta.ppf(0.975, 1, swaps)], abs=2e-4)
    for rate in np.linspace(0, 1, 401):
        held = sum(
            math.comb(swaps, slips) * rate**slips * (1 - rate) ** (swaps - slips)
            for slips, fit in enumerate(fits)
            if fit.intervals["slip"][0] <= rate <= fit.intervals["slip"][1]
        )
        assert held >= 0.95


def test_a_game_is_scored_without_looking_at_it_or_at_later_ones():
    evidence = simulated("memory", 6, 12, k=3, slip=0.2).evidence
    whole = HabitFit("closest", evidence)
    early = HabitFit("closest", evidence.part(slice(5)))
    assert whole.held_out_gains[:5] == pytest.approx(early.held_out_gains)
    assert whole.held_out_gain + evidence.by_chance.sum() < whole.log_likelihood
    # Jeffreys's prior gives a slip a chance of (0 + 1/2) ÷ (9 + 1) after nine swaps with none.
    terms = np.array([[[1e9, 1.0]] * 9 + [[0.0, 1.0]]])
    ones = np.ones(10, np.int64)
    last = HabitFit("closest", Evidence({"closest": terms}, ones, 0.0 * ones, *[0 * ones] * 3))
    assert math.exp(last.held_out_gains[-1]) == pytest.approx(0.05)


@pytest.mark.parametrize("habit", HABITS[1:])
def test_each_habit_is_recovered(habit):
    truth = {"k": 5, "slip": 0.1} if habit == "memory" else {"slip": 0.1}
    fit = simulated(habit, 6, 400, **truth)
    best = fit.models[0]
    assert (fit.status, best.strategy) == ("clear", habit)
    assert best.parameters == pytest.approx(truth, abs=0.03)
    assert all(low <= truth[key] <= high for key, (low, high) in best.intervals.items())


def test_a_verdict_says_no_more_than_the_games_show():
    few = simulated("closest", 6, 4)
    assert (few.status, len(few.candidates)) == ("too-few", len(HABITS))
    assert simulated("random", 6, 40).status == "unexplained"
    assert simulated("closest", 6, 200, slip=0.85).status == "unexplained"
    same = simulated("commit", 4, 100, slip=0.1)
    assert same.status == "alike"
    assert {"commit", "switch"} <= set(same.candidates)
    # Two pair is over too soon to show a long memory.
    assert "memory" in simulated("counting", 1, 100).candidates


def test_counting_does_not_rule_out_a_long_memory():
    fit = simulated("counting", 6, 400, slip=0.1)
    assert (fit.status, fit.candidates) == ("clear", ("counting",))
    assert "discards would look the same" in fit.verdict
    assert [each.strategy for each in fit.models if not each.ruled_out] == ["counting", "memory"]


def test_a_verdict_of_optimal_says_whether_it_rests_on_estimates():
    solved, guessed = (simulated("optimal", target, 12) for target in (6, 4))
    assert (solved.estimated, "estimated" in solved.verdict) == (0, False)
    assert 0 < guessed.estimated <= guessed.decisions
    assert f"In {guessed.estimated} of the positions the best swap was only est" in guessed.verdict


def test_a_runs_own_decisions_are_fitted_by_its_tablebase(cli, write, tmp_path):
    short, base = "eights nines tens faces", tmp_path / "base"
    cli("tablebase", "--out", base, "--remove", short)
    config = f"targets = 7\ndecks = [{{ remove = '{short}' }}]\nstrategies = 'optimal'\ngames = 40"
    out = ("--out", tmp_path / "out", "--jobs", 1, "--tablebase", base)
    cli("run", write("c.toml", config + "\nper_decision = true"), *out)
    (player,) = stackpool.fit(tmp_path / "out/decisions.csv", base).players
    best = player.models[0]
    assert (best.strategy, best.parameters, player.estimated) == ("optimal", {"slip": 0}, 0)


def test_the_manual_shows_the_example_as_it_is_fitted(cli, write):
    page = (DOCS / "real-players.md").read_text(encoding="utf-8")
    (shown,) = re.findall(r"```text\n\$ stackpool fit .*?\n(.*?)\.\.\.\n```", page, re.DOTALL)
    printed = cli("fit", EXAMPLE).out
    assert re.sub(" +\n", "\n", printed).startswith(shown)
    heading, *rows = EXAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
    random.Random(0).shuffle(rows)
    shuffled = stackpool.fit(write("shuffled.csv", heading + "".join(rows))).to_dict()["players"]
    answer = json.loads(cli("fit", EXAMPLE, "--json").out)
    assert answer["players"] == sorted(shuffled, key=lambda each: each["player"])
    assert sum(each["decisions"] for each in answer["players"]) == len(rows)


def test_games_on_partly_known_decks_are_fitted(tmp_path):
    for number, (count, forgotten) in enumerate(product([50, 54], [0, 5])):
        game = Game.from_table(None, "royal", "", forgotten).correct(count=count)
        game = game.deal("Ah Kh 2c 3d 4s").deal("Qh 7c 8c 9d 9s").play("2c Qh")
        game = game.correct(ace_low=False, max_pools=5).deal("Jh 5c 5d 6c 6d").play("3d Jh")
        game.save(tmp_path / f"{number}.txt")
    (player,) = stackpool.fit(tmp_path).players
    slips = {model.strategy: model.parameters.get("slip") for model in player.models}
    assert (player.decisions, slips["optimal"], slips["closest"], slips["commit"]) == (8, 0, 0, 0)
    assert player.house_rules == ("at most 5 Pools",)
