"""The cheat sheet: printing it, searching for one, and playing it."""

import tempfile
from collections.abc import Iterator

import numpy as np

from stackpool.experiments.benchmarks import Baseline, Measurement, seconds, whole_command
from stackpool.experiments.sheets.named import sheet_strategy
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Strategy, play, shuffles

_GAMES = 50_000  # The games that a rate is timed over. They take under a second.


def _seconds_to_print(*options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return whole_command("sheet", "--out", f"{folder}/sheet.pdf", *options).seconds


def _games_a_second(strategy: Strategy) -> float:
    rng, target = np.random.default_rng(0), Target.STRAIGHT_FLUSH
    orders = shuffles(STANDARD.cards, _GAMES, rng)
    player = strategy.start(STANDARD, target, _GAMES, rng)
    play(player, STANDARD, target, orders[:10])
    return _GAMES / seconds(lambda: play(player, STANDARD, target, orders))


def measure() -> Iterator[Measurement]:
    peer = Baseline("counting", _games_a_second(Counting()))
    yield Measurement("Sheet, straight flush", _games_a_second(sheet_strategy()), "games/s", peer)
    yield Measurement("Standard sheet, PDF", _seconds_to_print(), "s")
    changed = _seconds_to_print("--add", "As Kh", "--remove", "9c 4d")
    yield Measurement("Sheet for a changed deck, PDF", changed, "s")
