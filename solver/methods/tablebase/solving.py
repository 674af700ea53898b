"""Solving a deck's layers, from the last Pool back to the first."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from threading import local
from typing import NamedTuple

import numpy as np

from stackpool.solver import progress
from stackpool.solver.batch import Floats, Ints
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.methods.runs.lines import deck_lines
from stackpool.solver.methods.runs.values import deck_windows
from stackpool.solver.methods.tablebase.folder import Folder
from stackpool.solver.methods.tablebase.lanes import new_lanes
from stackpool.solver.methods.tablebase.layers import LOST, Layer, Shorts, list_trios
from stackpool.solver.methods.tablebase.listing import Stage, list_positions
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.methods.tablebase.pools import solve_family
from stackpool.solver.methods.tablebase.rows import (
    Rows,
    place_rows,
    rank_discards,
    row_lengths,
    spread,
)
from stackpool.solver.methods.tablebase.suits import SIZES, describe_suits
from stackpool.solver.methods.tablebase.vectors import aligned
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE

SAVE_SECONDS = 20
_STEPS_A_LANE = 400  # a step is one Pool of one position; finding a lane's rows takes this many
_STEPS_A_SECOND = 4e9  # roughly, on one core
_TRIOS_A_TASK = 4096


class Outline(NamedTuple):
    """A layer that is counted, and not yet solved."""

    starts: Ints  # as in Layer
    steps: Floats  # by trio, and one more: the work of solving all before it


class Needs(NamedTuple):
    positions: int
    core_seconds: float
    memory: int  # bytes
    disk: int


def why_unsolvable(deck: Deck) -> str | None:
    if deck.missing:
        return "some of its cards are missing, and which is not known"
    if deck.unknown:
        return "some of its cards have yet to be seen"
    if not deck.pools:
        return "it is too short to deal a Pool"
    if (windows := deck_windows(deck)) is None:
        return "a wild joker or a second copy of a card could be part of a straight flush"
    return None if windows else "it holds no straight flush"


class Solver:
    """Solves a deck. With a `folder`, it starts from what that holds, and saves as it goes."""

    def __init__(self, deck: Deck, folder: Folder | None = None) -> None:
        self.deck, self.folder = deck, folder
        self.suits, self.state_of = describe_suits(deck_lines(deck))
        self.trios = list_trios(self.suits.held)
        self.layers: dict[int, Layer] = {}  # by the Pools dealt
        if folder:
            for dealt in range(deck.pools):
                with suppress(InputError):  # unfinished or damaged, so it is solved again
                    self.layers[dealt] = folder.read_layer(dealt, len(self.trios.states))
        left = [dealt for dealt in reversed(range(deck.pools)) if dealt not in self.layers]
        self._outlines = {dealt: self._outline(dealt, np.empty(0, np.uint16)) for dealt in left}
        self._cells = max((self._place_rows(dealt + 1)[1] for dealt in left), default=0)
        self._thread = local()

    @property
    def needs(self) -> Needs:
        """What the layers that are left will take."""
        sizes = [int(outline.starts[-1]) for outline in self._outlines.values()]
        steps = sum(o.steps[-1] - o.steps[self._saved(n)[1]] for n, o in self._outlines.items())
        files = 4 * sum(sizes) + 2 * len(sizes) * len(self.trios.states) + self.state_of.nbytes
        largest = 4 * max(sizes, default=0)
        memory = 2 * self._cells + files + 3 * largest
        return Needs(sum(sizes), float(steps) / _STEPS_A_SECOND, memory, files + largest)

    def solve(self, jobs: int) -> Tablebase:
        if self.folder:
            self.folder.write_states(self.state_of, self.suits.held)
        _compile()
        steps = self.needs.core_seconds * _STEPS_A_SECOND
        with progress.working("Solving the straight flush", steps) as advance:
            self._solve_layers(jobs, advance)
        return Tablebase(self.deck, self.state_of, self.trios.offsets, self.layers)

    def _solve_layers(self, jobs: int, advance: progress.Advance) -> None:
        cells, threads = aligned(self._cells), ThreadPoolExecutor(jobs)
        try:
            for dealt in list(self._outlines):
                rows = self._lay_out(dealt + 1, cells, threads)
                self.layers[dealt] = self._solve_layer(dealt, rows, threads, advance)
                del self._outlines[dealt]
        finally:
            threads.shutdown(cancel_futures=True)

    def _stage(self, dealt: int) -> Stage:
        return Stage(self.deck.size - STACK_SIZE - POOL_SIZE * dealt, POOL_SIZE * dealt)

    def _outline(self, dealt: int, fourths: Shorts) -> Outline:
        trios = self.trios.states
        starts, draws = np.zeros(len(trios) + 1, np.int64), np.zeros((len(trios), SIZES), np.int64)
        list_positions(self.suits, trios, self._stage(dealt), starts, fourths, draws)
        used = np.flatnonzero(np.diff(starts))
        # Draws by size multiply as polynomials do, and junk makes up any Pool of under five.
        pools = draws[used].T + _STEPS_A_LANE * (np.arange(SIZES) == 0)[:, None]
        for states in trios[used].T:
            sizes = np.diff(self.suits.first_draws)[:, states]
            pools = np.array([(pools[: n + 1] * sizes[n::-1]).sum(axis=0) for n in range(SIZES)])
        steps = np.zeros(len(starts))
        steps[used + 1] = pools.sum(axis=0)
        return Outline(starts, steps.cumsum())

    def _saved(self, dealt: int) -> tuple[Shorts, int]:
        """The first values of a layer, as an earlier run left them, and the trios they cover."""
        fails = self.folder.read_progress(dealt) if self.folder else np.empty(0, np.uint16)
        return fails, int(np.searchsorted(self._outlines[dealt].starts, len(fails)))

    def _place_rows(self, dealt: int) -> tuple[Ints, int]:
        starts, lengths = np.empty(len(self.trios.states), np.int64), row_lengths(self.suits)
        size = place_rows(self.suits, self.trios.states, self._stage(dealt), lengths, starts)
        return starts, size

    def _lay_out(self, dealt: int, cells: Shorts, threads: ThreadPoolExecutor) -> Rows:
        starts, size = self._place_rows(dealt)
        rows = Rows(self.trios.offsets, starts, row_lengths(self.suits), cells[:size])
        list(threads.map(lambda part: part.fill(LOST), np.array_split(rows.cells, 64)))
        if dealt in self.layers:  # after the last Pool, all that has not won is lost
            spans = list(pairwise([*range(0, len(starts), _TRIOS_A_TASK), len(starts)]))
            for step in (
                partial(spread, self.suits, self.trios, self.layers[dealt], rows),
                partial(rank_discards, self.suits, self.trios, self._stage(dealt), rows),
            ):
                list(_each(threads, step, spans))
        return rows

    def _families(self, starts: Ints) -> list[tuple[int, int]]:
        """The spans of trios that are solved together: their thirds also hold equally many."""
        trios = self.trios.states
        traits = np.c_[trios[:, :2], self.suits.held[trios[:, 2]]]
        edges = [0, *(np.flatnonzero(np.diff(traits, axis=0).any(axis=1)) + 1).tolist(), len(trios)]
        return [(first, last) for first, last in pairwise(edges) if starts[first] < starts[last]]

    def _solve_layer(
        self, dealt: int, rows: Rows, threads: ThreadPoolExecutor, advance: progress.Advance
    ) -> Layer:
        starts, steps = self._outlines[dealt]
        layer = Layer(starts, *np.empty((2, starts[-1]), np.uint16))
        self._outline(dealt, layer.fourths)
        saved, _ = self._saved(dealt)
        layer.fails[: len(saved)] = saved
        unseen = self._stage(dealt).unseen

        def work(first: int, last: int) -> None:
            if not hasattr(self._thread, "lanes"):
                self._thread.lanes = new_lanes(self.suits)
            lanes = self._thread.lanes
            solve_family(self.suits, self.trios.states, unseen, rows, layer, lanes, first, last)

        families = [span for span in self._families(starts) if starts[span[1]] > len(saved)]
        next_save = time.monotonic() + SAVE_SECONDS
        for first, last in _each(threads, work, families):
            if self.folder and time.monotonic() >= next_save:
                self.folder.write_progress(dealt, layer.fails[: starts[last]])
                next_save = time.monotonic() + SAVE_SECONDS
            advance(steps[last] - steps[first])
        if self.folder:
            self.folder.write_layer(dealt, layer)
        return layer


@cache
def _compile() -> None:
    """Solve a tiny deck, so that compiling is not counted in a long solve's time left."""
    Solver(make_deck("euchre", remove="clubs"))._solve_layers(1, lambda steps: None)


def _each(
    threads: ThreadPoolExecutor, work: Callable[[int, int], None], spans: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Work on spans of trios in the threads, and yield each in order when it is done."""
    for span in spans[:1]:
        work(*span)  # in this thread, which can report any compiling
    jobs = [threads.submit(work, *span) for span in spans[1:]]
    yield from spans[:1]
    for span, job in zip(spans[1:], jobs, strict=True):
        job.result()
        yield span
