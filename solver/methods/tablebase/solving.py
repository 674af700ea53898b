"""Solving a deck's layers, from the last Pool back to the first.

Each layer takes three steps. Its positions are listed (listing.py), the layer after it is laid out
in rows (rows.py), and its trios are solved from those rows, a span of siblings at a time
(siblings.py). The last two are shared among threads. Spans are collected in order, so what is done
is always the first part of a layer, which can be saved and carried on from.

Before any of that, every layer is counted, so that the user can be told what the solve needs. Work
is counted in *steps*: one step is one Pool of one position.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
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
from stackpool.solver.methods.runs.positions import deck_masks
from stackpool.solver.methods.runs.values import deck_windows
from stackpool.solver.methods.tablebase.folder import INDEX, Folder
from stackpool.solver.methods.tablebase.layers import FAIL_SCALE, Layer, Shorts, list_trios
from stackpool.solver.methods.tablebase.listing import Stage, list_positions
from stackpool.solver.methods.tablebase.lookup import Tablebase
from stackpool.solver.methods.tablebase.rows import (
    Rows,
    choose_discards,
    copy_fails,
    place_rows,
    row_lengths,
)
from stackpool.solver.methods.tablebase.siblings import solve_siblings
from stackpool.solver.methods.tablebase.suits import SIZES, describe_suits
from stackpool.solver.methods.tablebase.sums import new_workspace
from stackpool.solver.methods.tablebase.vectors import aligned
from stackpool.solver.rules import POOL_SIZE, STACK_SIZE
from stackpool.solver.wording import listed

SAVE_SECONDS = 20  # The time between saves of an unfinished layer, chosen by judgement.
# The trios that a thread lays out at a time, chosen by judgement.
_TRIOS_A_TASK = 4096
# The next two are rough figures, of which no measurement was kept. They shape only the forecast of
# time and the progress bar.
_STEPS_A_TRIO_DRAW = 400  # Finding and reading one trio draw's rows costs as much as so many steps.
_STEPS_A_SECOND = 4e9  # On one core.


class Outline(NamedTuple):
    """A layer that is counted, and not yet solved."""

    starts: Ints  # As in `Layer`.
    steps: Floats  # By trio, and one more: the steps of solving all the trios before it.


class Needs(NamedTuple):
    """A forecast of what the rest of a solve will take."""

    positions: int
    core_seconds: float
    memory: int  # In bytes.
    disk: int  # In bytes.


def why_unsolvable(deck: Deck) -> str | None:
    """Why a deck can have no tablebase, as a clause for a message, or None if it can."""
    if refused := replace(deck.rules, max_pools=None).words:
        return f"it is played with {listed(refused)}"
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
    """Solves a deck. With a `folder`, it starts from what that holds, and saves as it goes.

    A layer is known throughout by `dealt`: the number of Pools dealt before its positions.
    """

    def __init__(self, deck: Deck, folder: Folder | None = None) -> None:
        self.deck, self.folder = deck, folder
        self.suits, self.state_of = describe_suits(deck_masks(deck))
        self.trios = list_trios(self.suits.held)
        self.layers: dict[int, Layer] = {}  # Those that are solved.
        if folder:
            if folder.index_lost:
                Solver(deck)._recover_index(folder)
            for dealt in range(deck.pools):
                with suppress(InputError):  # It is unfinished or damaged, and is solved again.
                    self.layers[dealt] = folder.read_layer(dealt, len(self.trios.states))
        left = [dealt for dealt in reversed(range(deck.pools)) if dealt not in self.layers]
        self._outlines = {dealt: self._outline(dealt, np.empty(0, np.uint16)) for dealt in left}
        self._most_cells = max((self._place_rows(dealt + 1)[1] for dealt in left), default=0)
        self._thread = local()  # It holds each thread's `Workspace`.

    @property
    def needs(self) -> Needs:
        """What the layers that are left will take."""
        sizes = [int(outline.starts[-1]) for outline in self._outlines.values()]
        steps = sum(
            outline.steps[-1] - outline.steps[self._saved(dealt)[1]]
            for dealt, outline in self._outlines.items()
        )
        # A position takes four bytes, and a trio or a cell takes two. While a layer is saved there
        # are copies of it: up to three in memory, and one on disk.
        files = 4 * sum(sizes) + 2 * len(sizes) * len(self.trios.states) + self.state_of.nbytes
        largest = 4 * max(sizes, default=0)
        memory = 2 * self._most_cells + files + 3 * largest
        return Needs(sum(sizes), float(steps) / _STEPS_A_SECOND, memory, files + largest)

    def solve(self, jobs: int) -> Tablebase:
        """Solve the layers that are left, on `jobs` threads, and return the whole tablebase."""
        if self.folder:
            self.folder.write_states(self.state_of, self.suits.held)
        _compile()
        steps = self.needs.core_seconds * _STEPS_A_SECOND
        with progress.working("Solving the straight flush", steps) as advance:
            self._solve_layers(jobs, advance)
        return Tablebase(self.deck, self.state_of, self.trios.offsets, self.layers)

    def _recover_index(self, folder: Folder) -> None:
        """Accept the whole layers of a folder that has lost its index, if they are this deck's.

        Otherwise raise InputError, so that a typo in the deck's options overwrites nothing. Equal
        states and positions are not proof enough, since two decks may differ only in their number
        of junk cards. The values of the last layer show that, and it is the quickest to solve.
        """

        def is_ours(dealt: int, found: Layer) -> bool:
            ours = self._solve_last_layer() if dealt == last else self._list_layer(dealt)
            return (
                np.array_equal(found.starts, ours.starts)
                and np.array_equal(found.fourths, ours.fourths)
                and (dealt != last or np.array_equal(found.fails, ours.fails))
            )

        last, layers = self.deck.pools - 1, folder.unchecked_layers(len(self.trios.states))
        if not (
            np.array_equal(folder.unchecked_states(), self.state_of)
            and (last in layers or not layers)
            and all(is_ours(dealt, layer) for dealt, layer in layers.items())
        ):
            message = (
                f"{folder.path} has lost its {INDEX}, and its other files do not match this deck. "
                "Give the options of the deck that it was made for, or name a new folder."
            )
            raise InputError("tablebase-for-other-deck", "out", message)
        for dealt in layers:
            folder.accept_layer(dealt)

    def _solve_last_layer(self) -> Layer:
        end = self.deck.pools
        with ThreadPoolExecutor(1) as threads:
            rows = self._lay_out(end, aligned(self._place_rows(end)[1]), threads)
            return self._solve_layer(end - 1, rows, threads, lambda steps: None)

    def _solve_layers(self, jobs: int, advance: progress.Advance) -> None:
        # One array, large enough for any layer, holds the rows of each in turn.
        cells, threads = aligned(self._most_cells), ThreadPoolExecutor(jobs)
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
        """Count a layer's positions and steps, and list as many `fourths` as there is space for."""
        trios = self.trios.states
        starts, draws = np.zeros(len(trios) + 1, np.int64), np.zeros((len(trios), SIZES), np.int64)
        list_positions(self.suits, trios, self._stage(dealt), starts, fourths, draws)
        used = np.flatnonzero(np.diff(starts))
        # `steps_by_size[n]` counts the choices of draws with n cards in all, for each used trio. It
        # starts with the fourths' draws, and is convolved with those of each state of the trio.
        # Junk makes up any choice of under five cards, so every size counts.
        steps_by_size = draws[used].T + _STEPS_A_TRIO_DRAW * (np.arange(SIZES) == 0)[:, None]
        for states in trios[used].T:
            counts = np.diff(self.suits.draw_starts)[:, states]
            steps_by_size = np.array(
                [(steps_by_size[: n + 1] * counts[n::-1]).sum(axis=0) for n in range(SIZES)]
            )
        steps = np.zeros(len(starts))
        steps[used + 1] = steps_by_size.sum(axis=0)
        return Outline(starts, steps.cumsum())

    def _list_layer(self, dealt: int) -> Layer:
        """A layer with its positions listed, and its fails not yet filled in."""
        starts = self._outlines[dealt].starts
        layer = Layer(starts, *np.empty((2, starts[-1]), np.uint16))
        self._outline(dealt, layer.fourths)
        return layer

    def _saved(self, dealt: int) -> tuple[Shorts, int]:
        """The first fails of a layer that a stopped solve saved, and how many trios they cover."""
        fails = self.folder.read_progress(dealt) if self.folder else np.empty(0, np.uint16)
        return fails, int(np.searchsorted(self._outlines[dealt].starts, len(fails)))

    def _place_rows(self, dealt: int) -> tuple[Ints, int]:
        """A layer's `Rows.starts`, and the number of cells that its rows need."""
        starts, lengths = np.empty(len(self.trios.states), np.int64), row_lengths(self.suits)
        size = place_rows(self.suits, self.trios.states, self._stage(dealt), lengths, starts)
        return starts, size

    def _lay_out(self, dealt: int, cells: Shorts, threads: ThreadPoolExecutor) -> Rows:
        """The rows of a solved layer, written at the start of `cells`."""
        starts, size = self._place_rows(dealt)
        rows = Rows(self.trios.offsets, starts, row_lengths(self.suits), cells[:size])
        list(threads.map(lambda part: part.fill(FAIL_SCALE), np.array_split(rows.cells, 64)))
        if (
            dealt in self.layers
        ):  # After the last Pool there is no layer: every cell stays FAIL_SCALE.
            spans = list(pairwise([*range(0, len(starts), _TRIOS_A_TASK), len(starts)]))
            for step in (
                partial(copy_fails, self.suits, self.trios, self.layers[dealt], rows),
                partial(choose_discards, self.suits, self.trios, self._stage(dealt), rows),
            ):
                list(_in_order(threads, step, spans))
        return rows

    def _sibling_spans(self, starts: Ints) -> list[tuple[int, int]]:
        """The spans of trios that are solved together, each as its first and one past its last.

        A span is siblings that hold equally many cards. One with no positions is left out.
        """
        trios = self.trios.states
        traits = np.c_[trios[:, :2], self.suits.held[trios[:, 2]]]
        edges = [0, *(np.flatnonzero(np.diff(traits, axis=0).any(axis=1)) + 1).tolist(), len(trios)]
        return [(first, last) for first, last in pairwise(edges) if starts[first] < starts[last]]

    def _solve_layer(
        self, dealt: int, rows: Rows, threads: ThreadPoolExecutor, advance: progress.Advance
    ) -> Layer:
        """Solve a layer from the `rows` of the next, and save it if there is a folder."""
        starts, steps = self._outlines[dealt]
        layer = self._list_layer(dealt)
        saved, _ = self._saved(dealt)
        layer.fails[: len(saved)] = saved
        unseen = self._stage(dealt).unseen

        def work(first: int, last: int) -> None:
            if not hasattr(self._thread, "workspace"):
                self._thread.workspace = new_workspace(self.suits)
            workspace = self._thread.workspace
            solve_siblings(
                self.suits, self.trios.states, unseen, rows, layer, workspace, first, last
            )

        spans = [span for span in self._sibling_spans(starts) if starts[span[1]] > len(saved)]
        next_save = time.monotonic() + SAVE_SECONDS
        for first, last in _in_order(threads, work, spans):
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


def _in_order(
    threads: ThreadPoolExecutor, work: Callable[[int, int], None], spans: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Work on spans of trios in the threads, and yield each in order when it is done."""
    for span in spans[:1]:
        work(*span)  # The first is done in this thread, which can report any compiling.
    jobs = [threads.submit(work, *span) for span in spans[1:]]
    yield from spans[:1]
    for span, job in zip(spans[1:], jobs, strict=True):
        job.result()
        yield span
