"""The cheat sheet: printing it, searching for one, and playing it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

from stackpool.experiments.benchmarks import Measurement
from stackpool.experiments.sheets.named import sheet_strategy
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.simulator import Strategy, play, shuffles

_GAMES = 50_000


def _seconds_to_print(*options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "stackpool", "sheet", "--out", f"{folder}/sheet.pdf"]
        empty_cache = os.environ | {"STACKPOOL_CACHE": folder}
        start = time.perf_counter()
        subprocess.run([*command, *options], env=empty_cache, check=True, capture_output=True)
        return time.perf_counter() - start


def _games_a_second(strategy: Strategy) -> float:
    rng, target = np.random.default_rng(0), Target.STRAIGHT_FLUSH
    orders = shuffles(STANDARD.cards, _GAMES, rng)
    player = strategy.start(STANDARD, target, _GAMES, rng)
    play(player, STANDARD, target, orders[:10])
    start = time.perf_counter()
    play(player, STANDARD, target, orders)
    return _GAMES / (time.perf_counter() - start)


def measure() -> Iterator[Measurement]:
    peer = f"counting: {_games_a_second(Counting()):,.0f}"
    yield Measurement("Sheet, straight flush", _games_a_second(sheet_strategy()), "games/s", peer)
    yield Measurement("Standard sheet, PDF", _seconds_to_print(), "s", "goal: 1 s")
    changed = _seconds_to_print("--add", "As Kh", "--remove", "9c 4d")
    yield Measurement("Sheet for a changed deck, PDF", changed, "s", "goal: 120 s")
