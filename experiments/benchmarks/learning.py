"""The learned player's benchmark: its CPU time for a decision, beside that of `counting`, and the
time to train it."""

import time
from collections.abc import Iterator

import numpy as np

from stackpool.experiments.benchmarks import Baseline, Measurement
from stackpool.experiments.learning.recipe import Recipe
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.learned import Learned
from stackpool.strategies.learned.weights import SHIPPED
from stackpool.strategies.simulator import Strategy, play, shuffles

_GAMES = 10_000  # The games that a decision's time is averaged over.
_SHARE = 8  # Training is timed on the default games divided by this, to keep the benchmark short.


def _microseconds(strategy: Strategy, target: Target) -> float:
    """The mean CPU time of one decision, when many games are played together."""
    rng = np.random.default_rng(1)
    orders = shuffles(STANDARD.cards, _GAMES, rng)
    player = strategy.start(STANDARD, target, _GAMES, rng)
    play(player, STANDARD, target, orders[:10])  # This compiles before the timing starts.
    start = time.process_time()
    decisions = int(play(player, STANDARD, target, orders).pools.sum())
    return 1e6 * (time.process_time() - start) / decisions


def _training_seconds(target: Target, games: int) -> float:
    (training,) = Recipe.model_validate({"targets": target, "games": games}).trainings()
    start = time.process_time()
    training.run()
    return time.process_time() - start


def measure() -> Iterator[Measurement]:
    for target in Target:
        peer = Baseline("`counting`", _microseconds(Counting(), target))
        yield Measurement(f"A decision, {target}", _microseconds(Learned(), target), "µs", peer)
    slowest, games = Target(7), Recipe.model_fields["games"].default // _SHARE
    _training_seconds(slowest, 10)  # This compiles before the timing starts.
    name = f"Training {slowest}, the slowest target, on 1/{_SHARE} of the default games"
    yield Measurement(name, _training_seconds(slowest, games), "s")
    yield Measurement("Shipped weights", SHIPPED.stat().st_size / 1e6, "MB")
