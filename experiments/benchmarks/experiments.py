"""Games a second, the gain from a second process, and memory as a run grows."""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from stackpool.experiments.benchmarks import Measurement
from stackpool.experiments.comparison.grading import SHARD_GAMES, Match
from stackpool.experiments.names import make_strategy
from stackpool.experiments.runner.jobs import Shard
from stackpool.solver.deck import STANDARD
from stackpool.solver.errors import InputError
from stackpool.solver.targets import Target

_QUADS = range(11, 167)  # phevaluator's ranks for four of a kind
# A small process in between, because a child's peak memory starts from its parent's.
_PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def plain_python_wins(games: int) -> int:
    """The peer: `closest` on four of a kind as a plain loop, with phevaluator judging hands."""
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


def _rate(name: str, graded: int) -> float:
    match, shards = Match(STANDARD, Target.FOUR_OF_A_KIND, make_strategy(name), graded), 10
    match(Shard(0, 0, 10))
    start = time.process_time()
    for seed in range(shards):
        match(Shard(seed, 0, SHARD_GAMES))
    return shards * SHARD_GAMES / (time.process_time() - start)


def _run(games: int, jobs: int, strategy: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a whole `stackpool run`, a fifth of its games graded."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        sizes = f"games={games}\ngraded={games // 5}"
        config.write_text(f"targets=6\nstrategies='{strategy}'\n{sizes}")
        run = [sys.executable, "-m", "stackpool", "run", str(config), "--out", folder]
        start = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-c", _PEAK, *run, "--jobs", str(jobs)])
        return time.perf_counter() - start, int(peak) / 2 ** (
            20 if sys.platform == "darwin" else 10
        )


def measure() -> Iterator[Measurement]:
    plain_python_wins(1)
    start, games = time.process_time(), 3_000
    plain_python_wins(games)
    peer = games / (time.process_time() - start)
    yield Measurement("Four of a kind, plain Python with phevaluator", peer, "games/s", "the peer")
    for name in ("optimal", "counting", "closest"):
        for graded, note in ((0, ""), (SHARD_GAMES, ", every decision graded")):
            rate = _rate(name, graded)
            against = f"{rate / peer:,.0f}× the peer; goal 100,000"
            yield Measurement(f"Four of a kind, `{name}`{note}", rate, "games/s", against)
    peaks = {}
    for name in ("closest", "optimal"):
        (alone, peaks[name]), (together, _) = _run(10**7, 1, name), _run(10**7, 2, name)
        against = f"{alone:.1f} s and {together:.1f} s, start-up and report included; goal 1.7"
        label = f"Ten million games of `{name}`, two jobs against one"
        yield Measurement(label, alone / together, "×", against)
    large, (_, small) = peaks["closest"], _run(10**6, 1, "closest")
    yield Measurement(
        "Peak memory, ten million games", large, "MB", f"{small:.0f} MB for a million"
    )
