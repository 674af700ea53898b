"""The solvers, and `hint` and `odds` in a running process and as whole commands."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from stackpool import calls
from stackpool.experiments.benchmarks import Baseline, Measurement, seconds, whole_command
from stackpool.experiments.sampling import counting_batches
from stackpool.solver.cards import spell
from stackpool.solver.compiled.memo import empty_slots
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.methods.tables.table import deck_table
from stackpool.solver.position import Position
from stackpool.solver.targets import Target

_POSITION = ("--stack", "Ah 7h 2h 9c Kd", "--pool", "3h 4s Qd 8c 8d")
_TEN_CHANGES = ("--add", "As Ks Qh 2d 3d 4c 7h 8h 9s Td")
_ODD_DECKS: dict[str, DeckOptions] = {
    "two wild jokers": {"add": "2xJk", "jokers": "wild"},
    "eight duplicates": {"add": "7h 8h 9h As Ks 3d 4c Td"},
    "nearly one suit": {"deck": "2x hearts As Kd 7c 8s"},
    "five cards missing": {"missing": 5, "seen": "hearts spades"},
}


def _positions(deck: Deck, target: Target, games: int) -> list[Position]:
    batches = counting_batches(deck, target, games, np.random.default_rng(1))
    return [batch.position(row) for batch in batches for row in range(len(batch))]


def _hint_times(positions: list[Position], effort: str = "normal") -> list[float]:
    """Milliseconds, for cards given as text."""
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
        times = [time for positions in games if positions for time in _hint_times(positions)]
        yield Measurement(f"`hint` with {name}, 99%", float(np.percentile(times, 99)), "ms")


def measure() -> Iterator[Measurement]:
    yield from _solving()
    yield from _hints()
    large = ("--deck", "3x standard")
    whole_command("odds", "--deck", "piquet")  # compiles what is not yet cached
    bare = Baseline("`stackpool --version`", whole_command("--version").seconds)
    peak = 0.0
    for name, arguments in (
        ("hint 5`", ("hint", 5, *_POSITION)),
        ("odds`", ("odds",)),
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
