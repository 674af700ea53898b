"""The benchmark of the card game's answers.

It times solving each table from nothing, then `hint` in a process that is already running, and then
whole commands, which also pay for starting Python. The hints are for positions that real play
reaches, on the standard deck and on some that are hard for the solver.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np

from stackpool import calls
from stackpool.experiments.benchmarks import Baseline, Measurement, seconds, whole_command
from stackpool.experiments.sampling import counting_batches
from stackpool.solver.cards import CARDS, spell
from stackpool.solver.compiled.memo import empty_slots
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.game import Game
from stackpool.solver.methods.tables import store
from stackpool.solver.methods.tables.table import deck_table
from stackpool.solver.position import Position
from stackpool.solver.targets import Target

_POSITION = ("--stack", "Ah 7h 2h 9c Kd", "--pool", "3h 4s Qd 8c 8d")
_TEN_CHANGES = ("--add", "As Ks Qh 2d 3d 4c 7h 8h 9s Td")
_SECRET_GAMES = 20  # The games on partly known decks, for each target. It is a judgement.
_README_EXAMPLE = """import stackpool
stackpool.hint("flush", stack="Ah 7h 2h 9c Kd", pool="3h 4s Qd 8c 8d")
stackpool.odds("royal", add="Jk", jokers="wild")"""
_ODD_DECKS: dict[str, DeckOptions] = {
    "two wild jokers": {"add": "2xJk", "jokers": "wild"},
    "eight duplicates": {"add": "7h 8h 9h As Ks 3d 4c Td"},
    "nearly one suit": {"deck": "2x hearts As Kd 7c 8s"},
    "five cards missing": {"missing": 5, "seen": "hearts spades"},
}


def _positions(deck: Deck, target: Target, games: int) -> list[Position]:
    """Every position of some games played by `counting`."""
    batches = counting_batches(deck, target, games, np.random.default_rng(1))
    return [batch.position(row) for batch in batches for row in range(len(batch))]


def _hint_times(positions: list[Position], effort: str = "normal") -> list[float]:
    """The milliseconds that each hint takes, with its cards given as text."""
    deck = positions[0].deck
    calls.prepare(positions[0].target, deck=deck)
    typed = [(p.target, spell(p.stack), spell(p.pool), spell(p.discards)) for p in positions]
    return [1000 * seconds(partial(calls.hint, *cards, 0, effort, deck=deck)) for cards in typed]


def _solving() -> Iterator[Measurement]:
    for target in filter(partial(deck_table, STANDARD), Target):
        table = deck_table(STANDARD, target)
        assert table
        solve = partial(table.solve, empty_slots(), table.openings(STANDARD)[0], thorough=True)
        yield Measurement(f"Solve {target} from nothing", min(map(seconds, [solve] * 2)), "s")


def _hints() -> Iterator[Measurement]:
    for target in Target:
        times = _hint_times(_positions(STANDARD, target, 100))
        yield Measurement(f"`hint` {target}, median", float(np.median(times)), "ms")
        yield Measurement(f"`hint` {target}, 99%", float(np.percentile(times, 99)), "ms")
    for target in (Target.STRAIGHT, Target.FLUSH):
        times = _hint_times(_positions(STANDARD.changed(remove="twos 9c 7h"), target, 60))
        yield Measurement(
            f"`hint` {target}, six cards removed, median", float(np.median(times)), "ms"
        )
    for name, options in _ODD_DECKS.items():
        games = [_positions(make_deck(**options), target, 5) for target in Target]
        times = [ms for positions in games if positions for ms in _hint_times(positions)]
        yield Measurement(f"`hint` with {name}, 99%", float(np.percentile(times, 99)), "ms")


def _secret_games(target: Target) -> Iterator[Measurement]:
    """Hints through whole games on a second attempt: 2 to 5 cards pulled, and 35 to 45 seen."""
    rng, firsts, laters, from_the_start = np.random.default_rng(1), [], [], 0
    for seed in range(_SECRET_GAMES):
        missing, seen = (
            int(rng.integers(2, 6)),
            rng.permutation(STANDARD.cards)[: rng.integers(35, 46)],
        )
        game, times = (
            Game.from_seed(
                make_deck(missing=missing, seen=[CARDS[card] for card in seen]), target, seed
            ),
            [],
        )
        with _empty_cache():
            while not game.over:
                start, hint = time.perf_counter(), calls.hint(game)
                if all(swap.basis == "exact" for swap in hint.swaps):
                    times.append(time.perf_counter() - start)
                    from_the_start += not game.pools_dealt
                game = game.play(hint.swaps[0])
        firsts += times[:1]
        laters += times[1:]
    name = f"`hint` {target}, partly known deck"
    yield Measurement(f"{name}, exact from Pool 1", from_the_start, f"of {_SECRET_GAMES} games")
    yield Measurement(f"{name}, slowest first exact hint", max(firsts), "s")
    yield Measurement(f"{name}, slowest later hint", 1000 * max(laters), "ms")


@contextmanager
def _empty_cache() -> Iterator[None]:
    """No table that is saved or in memory helps the work within."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, STACKPOOL_CACHE=folder):
        store.forget()
        yield


def _first_run() -> Measurement:
    """The README's Python example, with nothing compiled and then with everything."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "STACKPOOL_CACHE": folder}
        command = [sys.executable, "-c", _README_EXAMPLE]
        run = partial(subprocess.run, command, env=environment, check=True)
        first, second = seconds(run), seconds(run)
    name = "The README's Python example, after a fresh install"
    return Measurement(name, first, "s", Baseline("the second time", second))


def measure() -> Iterator[Measurement]:
    with _empty_cache():
        yield from _solving()
        yield from _hints()
    for target in (Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH):
        yield from _secret_games(target)
    yield _first_run()
    large = ("--deck", "3x standard")
    whole_command("odds", "--deck", "piquet")  # This compiles what is not yet cached.
    bare = Baseline("`stackpool --version`", whole_command("--version").seconds)
    peak = 0.0
    for name, arguments in (
        ("hint 5`", ("hint", 5, *_POSITION)),
        ("odds`", ("odds",)),
        ("odds` with three cards removed", ("odds", "--remove", "2c 9d Kh")),
        ("odds` with ten cards added", ("odds", *_TEN_CHANGES)),
        ("odds` with two wild jokers", ("odds", "--add", "2xJk", "--jokers", "wild")),
        ("hint 5`, 156 cards", ("hint", 5, *_POSITION, *large)),
        ("hint 7`, 156 cards", ("hint", 7, *_POSITION, *large)),
        ("odds`, 156 cards", ("odds", *large)),
    ):
        cost = whole_command(*arguments)
        peak = max(peak, cost.megabytes)
        yield Measurement(f"`stackpool {name}", cost.seconds, "s", bare)
    yield Measurement("Peak memory of those commands", peak, "MB")
