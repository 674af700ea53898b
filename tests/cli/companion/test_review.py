import json
import random
import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from stackpool import Chance, Game, Position, Swap, Target, make_deck, review
from stackpool.solver.batch import Batch
from stackpool.solver.cards import parse_cards
from stackpool.solver.chance import RacedChance
from stackpool.solver.game_file import game_text, parse_game
from stackpool.strategies.advisor.grading import ERRORS, advice, grade_swap, judge
from stackpool.strategies.advisor.hints import rank_swaps, swap_chances
from stackpool.strategies.estimates import Estimates

STANDARD = make_deck()
MANUAL = Path(__file__).parents[3] / "docs" / "play.md"


def parse(*lines):
    return parse_game(Game, "\n".join(["stackpool game 1", *lines]).encode(), "game.txt")


def played(target, seed, places, pools=9):
    """A game in which each swap is drawn from these places in the advice."""
    game, rng = Game.from_seed(STANDARD, target, seed), random.Random(seed)
    while not game.over and game.pools_dealt < pools:
        game = game.play(advice(game.position, "quick").swaps[rng.choice(places)])
    return game


@pytest.mark.parametrize("target", Target)
def test_luck_and_error_add_up_to_the_result_as_printed_too(cli, tmp_path, target):
    game = played(target, 11, (0, 2, 12))
    (path := tmp_path / "game.txt").write_text(game_text(game))
    answer = json.loads(cli("review", path, "--json", "--effort", "quick").out)
    assert (answer["schema"], answer["outcome"]) == (1, "won" if game.won else "lost")
    total = answer["start"]["win"] + answer["luck"] - answer["error"]
    assert total == pytest.approx(float(game.won), abs=1e-12)
    assert all(turn["error"] >= -1e-12 for turn in answer["turns"])

    text = cli("review", path, "--effort", "quick").out.replace("~", "")
    rows = [line.split()[-3:-1] for line in text.splitlines() if re.match(r"\d+ ", line)]
    sums = [sum(float(c) for c in column if c != ".") for column in zip(*rows, strict=True)]
    luck, error = map(float, re.search(r"luck (\S+), error (\S+):", text).groups())
    assert sums == pytest.approx([luck, error])
    assert round(100 * answer["start"]["win"], 2) + luck + error == pytest.approx(100 * game.won)


def test_luck_averages_zero_over_every_pool_that_could_fall():
    games = (played(Target.FOUR_OF_A_KIND, seed, (0,), pools=8) for seed in range(50))
    waiting = (replace(game.before, order=()) for game in games if not game.over)
    game = next(game for game in waiting if 0 < review(game, "quick").result.win < 1)
    unseen = set(STANDARD.cards) - set(game.dealt)
    luck = [review(game.deal(pool), "quick").turns[-1].luck for pool in combinations(unseen, 5)]
    assert min(luck) < 0 < max(luck)
    assert sum(luck) == pytest.approx(0, abs=1e-12)


def test_the_best_play_makes_no_error_even_when_it_loses():
    reviews = [review(played(Target.ROYAL_FLUSH, seed, (0,)), "quick") for seed in range(10)]
    assert {each.outcome for each in reviews} == {"won", "lost"}
    assert {each.error for each in reviews} == {0}
    assert {grade.verdict for each in reviews for grade in each.grades} == {"best", "moot"}


def test_an_opening_win_is_all_luck():
    answer = review(parse("target: quads", "stack: Kh Ks Kd Kc 2h"))
    assert (answer.outcome, answer.turns, answer.error) == ("won", (), 0)
    assert answer.luck == pytest.approx(1 - 0.918957957630)


def test_a_swap_is_judged_on_the_deck_as_it_was_known():
    lines = ("target: royal", "stack: Ts Js Qs 2d 3c", "pool: Ks 5h 6h 7d 4d", "swap: 2d Ks")
    before = review(parse(*lines))
    after = review(parse(*lines, "remove: aces", "pool: 8c 8d 8h 8s 9c"))
    assert (review(parse(*lines, "remove: aces")).outdated, after.outdated) == (True, False)
    assert after.turns[0] == before.turns[0]
    assert (after.outcome, after.error) == ("lost", 0)
    assert after.turns[1].luck == -before.result.win


def test_a_correction_that_ends_the_game_is_luck():
    lines = ("target: quads", "deck: twos threes fours fives", "stack: 2c 2d 3c 4c 5c")
    answer = review(parse(*lines, "pool: 2h 3d 3h 4d 4h", "swap: 3c 2h", "remove: 5d 5h"))
    assert (answer.outcome, answer.result.win) == ("lost", 0)
    assert answer.closing_luck == pytest.approx(-5 / 6)


@pytest.mark.parametrize(
    ("target", "stack", "pool", "swap", "verdict"),
    [
        (6, "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d", "4d Kd", "best"),
        (6, "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d", "Kh 8c", "blunder"),
        (1, "Kh Ks 2h 9c 4d", "9d 5s Qd 8c 7d", "2h 5s", "slow"),
        (4, "Ah 7h 2h 9h Kd", "3h 4s Qd 8c 8d", "Kd 3h", "best"),
        (4, "Ah 7h 2h 9h Kd", "3h 4s Qd 8c 8d", "Kd 4s", "slow"),
        (4, "Ah 7h 2h 9c Kd", "3h 4s Qd 8c 8d", "Ah 4s", "slow"),
    ],
)
def test_verdicts(target, stack, pool, swap, verdict):
    position = Position.parse(STANDARD, Target(target), stack, pool)
    assert grade_swap(position, Swap(*parse_cards(swap)), "quick").verdict == verdict


@pytest.mark.parametrize(
    ("win", "low", "high", "verdict"),
    [
        (0.80, 0.70, 0.895, "unclear"),
        (0.80, 0.70, 0.885, "inaccuracy"),
        (0.80, 0.70, 0.86, "mistake"),
        (0.80, 0.79, 0.81, "blunder"),
        (0.8999, 0.89, 0.91, "unclear"),
    ],
)
def test_a_verdict_rests_on_the_intervals(win, low, high, verdict):
    position = Game.from_seed(STANDARD, Target.FOUR_OF_A_KIND, 0).position
    first, second = position.swaps[:2]
    chances = {
        first: Chance(0.9, 0.89, 0.91, "estimated", 4),
        second: Chance(win, low, high, "estimated", 6),
    }
    hint = replace(advice(position), swaps=rank_swaps(chances))
    assert judge(position, hint, first).verdict == "advised"
    assert judge(position, hint, second).verdict == verdict


@pytest.mark.parametrize(
    ("lag_error", "least", "verdict"),
    [(0.004, 0.08, "blunder"), (0.024, 0.0415, "mistake"), (0.05, 0, "unclear")],
)
def test_swaps_raced_on_shared_deals_are_graded_by_their_lag(lag_error, least, verdict):
    position = Game.from_seed(STANDARD, Target.FOUR_OF_A_KIND, 0).position
    first, second = position.swaps[:2]
    chances = {
        first: RacedChance(0.9, 0.85, 0.95, "estimated", 4, 0.003),
        second: RacedChance(0.8, 0.7, 0.9, "estimated", 6, lag_error),
    }
    grade = judge(position, replace(advice(position), swaps=rank_swaps(chances)), second)
    assert (grade.verdict, grade.loss_low) == (verdict, pytest.approx(least, abs=2e-4))


def test_estimated_verdicts_hold_against_the_exact_values():
    claims = []
    for seed in range(12):
        game = played(Target.ROYAL_FLUSH, seed, (0,), pools=seed % 4 + 1)
        position = game.position
        chances = swap_chances(position, Estimates().chances(Batch.of([position]), "quick"))
        guess = replace(advice(position), swaps=rank_swaps(chances))
        for swap in position.swaps:
            if floor := ERRORS.get(judge(position, guess, swap).verdict):
                claims.append(grade_swap(position, swap).loss >= floor)
    assert len(claims) > 50
    assert sum(claims) >= 0.95 * len(claims)


def test_the_review_in_the_manual_is_current(cli, tmp_path):
    blocks = re.findall(r"```\w*\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    game = next(block for block in blocks if block.startswith("stackpool game 1"))
    (path := tmp_path / "game.txt").write_text(game)
    assert "$ stackpool review game.txt\n" + cli("review", path).out in blocks


def test_review_without_a_game(cli, tmp_path):
    assert "holds no game" in cli("review").err
    status, _, err = cli("review", tmp_path / "absent.txt")
    assert (status, err.startswith("Cannot read")) == (2, True)
