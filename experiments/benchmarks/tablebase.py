"""The benchmark of making a tablebase, and of hints from one.

A short deck is solved both as a tablebase and by the search over runs. Then the whole command is
timed on a longer deck, and hints are timed with its result and without. To time another solver
beside that command, set STACKPOOL_PEER to a command that solves ace to ten of each suit.
"""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

from stackpool.experiments.benchmarks import Baseline, Measurement, seconds, whole_command
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.game import Game
from stackpool.solver.methods.runs.values import RunSearch
from stackpool.solver.methods.tablebase.solving import Solver
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.hints import advise


def _core_seconds(work: Callable[[], object]) -> float:
    """The CPU time that `work` takes, in this process and in those that it starts."""
    start = sum(os.times()[2:4]) + time.process_time()
    work()
    return sum(os.times()[2:4]) + time.process_time() - start


def _against_the_search() -> Measurement:
    deck = make_deck(remove="nines tens faces")
    openings, _ = Solver(deck).solve(1).openings(deck)
    RunSearch().values(openings[-1:])  # Compiled code is now loaded for both.
    peer = Baseline("the search", _core_seconds(lambda: RunSearch().values(openings)))
    own = _core_seconds(lambda: Solver(deck).solve(1))
    return Measurement("Solve ace to eight of each suit", own, "core-s", peer)


def _hint_milliseconds(deck: Deck) -> float:
    """The median time of a hint over 20 games, at the Pool where that median is highest."""
    times: list[list[float]] = [[] for _ in range(deck.pools)]
    for seed in range(20):
        game = Game.from_seed(deck, Target.STRAIGHT_FLUSH, seed)
        while not game.over:
            times[game.pools_dealt].append(seconds(partial(advise, game.position)))
            game = game.play(game.position.swaps[0])
    return 1000 * max(map(statistics.median, times))


def measure() -> Iterator[Measurement]:
    yield _against_the_search()
    peer = None
    if command := shlex.split(os.environ.get("STACKPOOL_PEER", "")):
        run = partial(subprocess.run, command, check=True, capture_output=True)
        peer = Baseline("the peer", _core_seconds(run))
    with tempfile.TemporaryDirectory() as folder:
        solve = partial(whole_command, "tablebase", "--remove", "faces", "--out", folder)
        yield Measurement("`tablebase`, ace to ten", _core_seconds(solve), "core-s", peer)
        plain, named = (make_deck(remove="faces", tablebase=path) for path in (None, folder))
        without = Baseline("without it", _hint_milliseconds(plain))
        yield Measurement("A hint from it, slowest Pool", _hint_milliseconds(named), "ms", without)
