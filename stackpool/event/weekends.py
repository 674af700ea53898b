"""Playing a plan through: the chance that each Task gets done, and the crystals spent on it.

The Tasks are played in the plan's order. A Task is tried only if all that it comes after got done.
Its owner then tries until it succeeds or they cannot pay, and in either case goes on to their next.
So one Task's fate can hang on another's through `after`, through a purse, or through both.

A *weekend* is one way in which all this can go. A table holds a row for each weekend, with every
purse and the Tasks done so far. For a small plan each row branches into every outcome of the next
Task, and rows that no longer differ are merged, which is exact. If the rows would become too many,
a fixed number of seeded weekends is simulated instead.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stackpool.event.links import linked_groups
from stackpool.experiments.intervals import Interval, proportion
from stackpool.solver.batch import Floats, Ints

# The weekends simulated for a large plan. They give a chance to within half a point.
WEEKENDS = 40_000
# The most rows of an exact table. It was chosen so that exact work is no slower than simulation.
_MOST_ROWS = 40_000
# A run of failed tries that is less likely than this is not followed further.
_NEGLIGIBLE = 1e-15


class PlannedTask(NamedTuple):
    """A Task in a plan."""

    owner: str
    cost: int
    win: Interval  # The chance that one try succeeds.
    reward: int
    after: Sequence[str]


class Outcome(NamedTuple):
    done: Interval  # The chance that the Task gets done.
    spent: float  # The mean crystals that its tries take.
    simulated: bool


class _TooManyRows(Exception):
    pass


def _every_first_success(win: float, most_tries: int, rows: int) -> tuple[Ints, Floats]:
    """Each try on which the first success may come, and its chance. The last stands for all the
    tries that are later still."""
    if 0 < win < 1:
        most_tries = min(most_tries, 1 + int(np.log(_NEGLIGIBLE) / np.log1p(-win)))
    elif win == 1:
        return np.ones(1, np.int64), np.ones(1)
    if rows * (most_tries + 1) > _MOST_ROWS:
        raise _TooManyRows
    failures = np.arange(most_tries + 1)
    return failures + 1, (1 - win) ** failures * np.where(failures < most_tries, win, 1)


def _sampled_first_success(win: float, rng: np.random.Generator) -> Ints:
    """The try on which the first success comes, in each weekend.

    The draws are a Latin hypercube sample: each of as many equal slices of luck as there are
    weekends goes to one of them. So a Task that hangs on one risk shows the same chance as the
    exact figure beside it. The draws do not depend on `win`, so that two runs differ only as far as
    their chances do.
    """
    luck = (rng.permutation(WEEKENDS) + rng.random()) / WEEKENDS
    with np.errstate(divide="ignore"):
        failures = np.log(luck) / -abs(np.log1p(-win))
    return np.asarray(np.minimum(failures, 2**40).astype(np.int64) + 1)


def _play(
    tasks: Mapping[str, PlannedTask], wins: Floats, purses: Mapping[str, int], *, simulated: bool
) -> Floats:
    """The chance of each Task and the mean crystals spent on it, as (Tasks, 2).

    `wins` is (Tasks,), and takes the place of their own chances of one try.
    """
    rng, rows = np.random.default_rng(0), WEEKENDS if simulated else 1
    weights, figures = np.full(rows, 1 / rows), []
    # The table's columns. Each is dropped after the last Task that reads it.
    columns: dict[tuple[str, str], Ints] = {}
    last_read = {("purse", task.owner): name for name, task in tasks.items()}
    last_read |= {("done", before): name for name, task in tasks.items() for before in task.after}
    for (name, (owner, cost, _, reward, after)), win in zip(tasks.items(), wins, strict=True):
        purse = columns.setdefault(("purse", owner), np.full(len(weights), purses[owner]))
        if simulated:
            success = _sampled_first_success(win, rng)
        else:
            tries, chances = _every_first_success(win, purse.max() // max(cost, 1), len(weights))
            columns = {key: column.repeat(len(tries)) for key, column in columns.items()}
            success, weights = np.tile(tries, len(weights)), np.outer(weights, chances).ravel()
            purse = columns["purse", owner]
        # This is the number of tries that may be made.
        allowed = purse // cost if cost else np.ones_like(purse)
        for before in after:
            allowed *= columns["done", before]
        done, spent = success <= allowed, cost * np.minimum(success, allowed)
        figures.append(((weights * done).sum(), (weights * spent).sum()))
        columns["purse", owner], columns["done", name] = purse - spent + reward * done, 1 * done
        columns = {key: each for key, each in columns.items() if last_read.get(key, name) != name}
        if not simulated:
            columns, weights = _merged(columns, weights)
    return np.array(figures)


def _merged(
    columns: dict[tuple[str, str], Ints], weights: Floats
) -> tuple[dict[tuple[str, str], Ints], Floats]:
    """The same table with one row for each set of equal rows."""
    table = np.array([np.zeros(len(weights), np.int64), *columns.values()])
    order = np.lexsort(table)
    firsts = np.flatnonzero(np.diff(table[:, order], prepend=-1).any(axis=0))
    kept = {key: column[order[firsts]] for key, column in columns.items()}
    return kept, np.add.reduceat(weights[order], firsts)


def _chances_to_try(tasks: Mapping[str, PlannedTask]) -> Floats:
    """The Tasks' chances of one try as best known, and then with each at an end of its interval.
    The result is (runs, Tasks).

    A better chance at one Task can be worse for another, since it opens Tasks that drain a purse.
    So besides all low and all high, the ends are mixed by the bits of each chance's number. Any two
    of up to eight uncertain chances are then at opposite ends in some mix.
    """
    intervals = [task.win for task in tasks.values()]
    uncertain = list(dict.fromkeys(win for win in intervals if win.low < win.high))
    value, low, high = np.array(intervals).T
    if not uncertain:
        return np.array([value])
    numbers = np.array([uncertain.index(win) if win in uncertain else 0 for win in intervals])
    bits = range(min(3, (len(uncertain) - 1).bit_length()))
    all_low = np.zeros(len(numbers), bool)
    mixes = [all_low, *(numbers >> bit & 1 == 1 for bit in bits)]
    at_high_end = np.array([*mixes, *np.invert(mixes)])
    return np.vstack([value, np.where(at_high_end, high, low)])


def _outcomes(tasks: Mapping[str, PlannedTask], purses: Mapping[str, int]) -> dict[str, Outcome]:
    """As `play_through`, for one group of Tasks that hang together."""
    runs, simulated = _chances_to_try(tasks), False
    try:
        figures = np.array([_play(tasks, wins, purses, simulated=False) for wins in runs])
    except _TooManyRows:
        simulated = True
        figures = np.array([_play(tasks, wins, purses, simulated=True) for wins in runs])
    outcomes = {}
    for name, chances, spent in zip(tasks, figures[:, :, 0].T, figures[0, :, 1], strict=True):
        value, low, high = np.minimum([chances[0], chances.min(), chances.max()], 1).tolist()
        if simulated:
            low = proportion(round(low * WEEKENDS), WEEKENDS).low
            high = proportion(round(high * WEEKENDS), WEEKENDS).high
        outcomes[name] = Outcome(Interval(value, low, high), float(spent), simulated)
    return outcomes


def play_through(tasks: Mapping[str, PlannedTask], purses: Mapping[str, int]) -> dict[str, Outcome]:
    """The outcome of each Task. They are given by the Task's name, in the order of play."""
    # A purse's link is its owner's name. A Task's is wrapped, in case the two have the same name.
    links = {
        name: [task.owner, *((each,) for each in (name, *task.after))]
        for name, task in tasks.items()
    }
    outcomes: dict[str, Outcome] = {}
    for group in linked_groups(links):
        outcomes |= _outcomes({name: tasks[name] for name in group}, purses)
    return outcomes
