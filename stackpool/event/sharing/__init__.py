"""Sharing Tasks out among characters who each pay from one purse.

A *sharing* gives Tasks to characters and puts them in one order of play. A character's *workload*
is their own Tasks, in that order. A Task may be in a sharing only if all that it comes after is
too, and each workload must be one that its purse can pay for. The best sharing has the most Tasks.
Among those it has the highest chance that all get done, which is the product of each workload's
chance, and then the fewest crystals.

Tasks that have no character and no `after` in common are shared out apart. A small group is solved
exactly by `exact`, and a large one gets the bounded search of `annealing`. The bounds count work
and not time, and the search is seeded, so the same event always gets the same sharing.

The order matters only through rewards. A Task with no reward is never the worse for being put off,
so it is enough to choose the order of the rewarded Tasks: each is played as soon as its chain is
finished, and the other Tasks come last.
"""

from dataclasses import replace
from typing import NamedTuple

from stackpool.event.links import linked_groups
from stackpool.event.purse import Step
from stackpool.event.sharing.annealing import search
from stackpool.event.sharing.exact import solve, work_to_solve
from stackpool.event.sharing.puzzle import Judge, Owners, Puzzle

# Work is counted in workloads weighed. These limits were chosen for how long a GM would wait.
# The most for an exact answer. It allows 12 Tasks that each of 12 characters can do, in about 1 s.
_MOST_EXACT_WORK = 300_000
# The most for the search, which takes about 3 s.
_MOST_SEARCH_WORK = 1_000_000
# The most for the search, for each Task.
_MOST_WORK_A_TASK = 10_000


class Sharing(NamedTuple):
    owners: Owners
    proved_best: bool


def _within_reach(puzzle: Puzzle) -> Puzzle:
    """The puzzle without the tries that no reward could pay for, or the Tasks that are then left
    with nobody, or those that come after such a Task."""
    richest = dict(puzzle.purses)
    for by_character in puzzle.steps.values():
        for who, step in by_character.items():
            richest[who] += step.reward
    steps: dict[str, dict[str, Step]] = {}
    for task, earlier in puzzle.after.items():
        able = {w: s for w, s in puzzle.steps[task].items() if s.cost <= richest[w] - s.reward}
        if able and all(before in steps for before in earlier):
            steps[task] = able
    return replace(puzzle, steps=steps).only(steps)


def _groups(puzzle: Puzzle) -> list[Judge]:
    """A judge for each group of Tasks that can be shared out apart from the rest."""
    reachable = _within_reach(puzzle)
    # A character's link is their name. A Task's is wrapped, in case the two have the same name.
    links = {
        task: [*((each,) for each in (task, *earlier)), *reachable.steps[task]]
        for task, earlier in reachable.after.items()
    }
    return [Judge(reachable.only(group)) for group in linked_groups(links)]


def _is_small(judge: Judge, effort: float) -> bool:
    return len(judge.puzzle.after) == 1 or work_to_solve(judge) <= effort * _MOST_EXACT_WORK


def is_small(puzzle: Puzzle, effort: float = 1) -> bool:
    """Whether `best_sharing` would prove its answer best."""
    return all(_is_small(judge, effort) for judge in _groups(puzzle))


def best_sharing(puzzle: Puzzle, effort: float = 1) -> Sharing:
    """The best sharing that could be found. `effort` multiplies the work that is allowed."""
    work_a_task = effort * min(_MOST_WORK_A_TASK, _MOST_SEARCH_WORK / max(1, len(puzzle.after)))
    owners: Owners = {}
    proved_best = True
    for judge in _groups(puzzle):
        if _is_small(judge, effort):
            owners |= solve(judge)
        else:
            owners |= search(judge, work_a_task * len(judge.puzzle.after))
            proved_best = False
    return Sharing(owners, proved_best)
