"""The runner's benchmark: games a second, the gain from a second process, and memory.

Games a second are in CPU time, beside a plain Python loop such as a researcher might write. The
rest time the whole `stackpool run` command by the clock.
"""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from stackpool.experiments.benchmarks import Baseline, Cost, Measurement, whole_command
from stackpool.experiments.comparison.grading import SHARD_GAMES, Match
from stackpool.experiments.names import make_strategy
from stackpool.experiments.runner.jobs import Shard
from stackpool.solver.deck import STANDARD
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole
from stackpool.solver.targets import Target

_QUADS = range(11, 167)  # The values that phevaluator gives to four of a kind.


def plain_python_wins(games: int) -> int:
    """The baseline: the wins of `closest` at four of a kind in so many games, played by a plain
    loop with phevaluator judging the hands."""
    try:
        from phevaluator import evaluate_cards
    except ImportError:
        message = "This benchmark needs its peer: pip install phevaluator."
        raise InputError("missing-extra", "areas", message) from None

    def most_alike(stack: list[int]) -> int:
        ranks = [card >> 2 for card in stack]
        return max(map(ranks.count, ranks))

    rng, cards, wins = random.Random(1), list(range(52)), 0
    for _ in range(games):
        rng.shuffle(cards)
        stack, dealt = cards[:5], 5
        while not (won := evaluate_cards(*stack) in _QUADS) and dealt < 50:
            pool, dealt = cards[dealt : dealt + 5], dealt + 5
            options = [[*stack[:i], card, *stack[i + 1 :]] for i in range(5) for card in pool]
            stack = max(options, key=lambda option: (most_alike(option), rng.random()))
        wins += won
    return wins


def _games_per_second(name: str, graded: int) -> float:
    """The rate of the strategy `name` at four of a kind, with `graded` games of each shard
    graded."""
    match, shards = Match(STANDARD, Target.FOUR_OF_A_KIND, make_strategy(name), graded), 10
    match(Shard(0, 0, 10))  # This compiles, and loads the table, before the timing starts.
    start = time.process_time()
    for seed in range(shards):
        match(Shard(seed, 0, SHARD_GAMES))
    return shards * SHARD_GAMES / (time.process_time() - start)


def _run(games: int, jobs: int, strategy: str) -> Cost:
    """The cost of a whole `stackpool run` in `jobs` processes, with a fifth of its games graded."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        sizes = f"games={games}\ngraded={games // 5}"
        write_whole(config, f"targets=6\nstrategies='{strategy}'\n{sizes}")
        return whole_command("run", config, "--out", folder, "--jobs", jobs)


def measure() -> Iterator[Measurement]:
    plain_python_wins(1)
    start, games = time.process_time(), 3_000
    plain_python_wins(games)
    peer = Baseline("plain Python with phevaluator", games / (time.process_time() - start))
    for name in ("optimal", "counting", "closest"):
        for graded, note in ((0, ""), (SHARD_GAMES, ", every decision graded")):
            label = f"Four of a kind, `{name}`{note}"
            yield Measurement(label, _games_per_second(name, graded), "games/s", peer)
    alone = {name: _run(10**7, 1, name) for name in ("closest", "optimal")}
    for name, cost in alone.items():
        label = f"Ten million games of `{name}` in two jobs, whole command"
        yield Measurement(
            label, _run(10**7, 2, name).seconds, "s", Baseline("one job", cost.seconds)
        )
    fewer = Baseline("a million games", _run(10**6, 1, "closest").megabytes)
    yield Measurement("Peak memory, ten million games", alone["closest"].megabytes, "MB", fewer)
