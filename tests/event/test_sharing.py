"""The sharing against brute force, and its figures against weekends played try by try."""

import math
from collections import Counter
from itertools import permutations, product
from random import Random

import pytest

from stackpool.event import weekends
from stackpool.event.purse import Step, chance_on
from stackpool.event.sharing import best_sharing
from stackpool.event.sharing.puzzle import Puzzle
from stackpool.event.weekends import PlannedTask, play_through
from stackpool.experiments.intervals import Interval


def random_puzzle(seed, characters, tasks, rewarded, purses=(3, 18)):
    rng, steps, after = Random(seed), {}, {}
    cast = {f"c{n}": rng.randint(*purses) for n in range(characters)}
    for number in range(tasks):
        reward = rng.randint(1, 9) * (rng.random() < rewarded)
        after[f"t{number}"] = [name for name in steps if rng.random() < 1 / tasks]
        steps[f"t{number}"] = {
            who: Step(cost := rng.randint(0, 8), rng.uniform(0.3, 1) if cost else 1.0, reward)
            for who in cast
            if rng.random() < 0.7
        }
    return Puzzle(cast, steps, after)


def chance_of(puzzle, owners):
    """0 if the sharing breaks a rule."""
    order = list(owners)
    if any(not set(puzzle.after[task]) <= set(order[:n]) for n, task in enumerate(order)):
        return 0
    workloads = {
        who: [puzzle.steps[t][who] for t in order if owners[t] == who] for who in puzzle.purses
    }
    return math.prod(chance_on(workload, puzzle.purses[who]) for who, workload in workloads.items())


def brute_force(puzzle):
    """The most Tasks and the best chance, over every choice of Tasks, order and owners."""
    for size in range(len(puzzle.after), -1, -1):
        chances = [
            chance_of(puzzle, dict(zip(order, owners, strict=True)))
            for order in permutations(puzzle.after, size)
            for owners in product(*map(puzzle.steps.get, order))
        ]
        if any(chances):
            return size, pytest.approx(max(chances), abs=1e-8)
    raise AssertionError("Doing nothing always succeeds.")


def test_a_small_event_gets_the_best_sharing_of_all():
    sizes = set()
    for seed in range(40):
        puzzle = random_puzzle(seed, 2 + seed % 2, 5 - seed % 2, rewarded=seed % 3 / 2)
        owners, proved = best_sharing(puzzle)
        assert proved and (len(owners), chance_of(puzzle, owners)) == brute_force(puzzle)
        sizes.add(len(puzzle.after) - len(owners))
    assert sizes >= {0, 1, 2}  # Some of these events could not be finished.


def test_twelve_tasks_for_twelve_characters_are_proved_best():
    puzzle = random_puzzle(0, 12, 12, rewarded=0)
    everyone = {task: dict.fromkeys(puzzle.purses, Step(3, 0.5)) for task in puzzle.after}
    assert best_sharing(Puzzle(puzzle.purses, everyone, puzzle.after)).proved_best


@pytest.mark.parametrize("seed", range(6))
def test_the_bounded_search_comes_close_to_the_best(seed, monkeypatch):
    puzzle = random_puzzle(100 + seed, 4, 11, rewarded=0.25 * (seed % 2), purses=(4, 14))
    best = best_sharing(puzzle, effort=100)
    monkeypatch.setattr("stackpool.event.sharing._MOST_EXACT_WORK", 0)
    found = best_sharing(puzzle, effort=0.4)
    assert best.proved_best and not found.proved_best
    assert len(found.owners) == len(best.owners)
    assert chance_of(puzzle, found.owners) >= 0.95 * chance_of(puzzle, best.owners)


def test_a_large_event_fills_every_purse_to_the_last_crystal_if_it_must():
    """Each purse is the cost of three Tasks that were set aside for it, so all can be done."""
    rng, steps, purses = Random(0), {}, dict.fromkeys("abcdefgh", 0)
    for number, owner in enumerate([*purses] * 3):
        others = rng.sample(list(purses), 3)
        steps[f"t{number}"] = {who: Step(rng.randint(6, 9), 0.9) for who in [*others, owner]}
        purses[owner] += steps[f"t{number}"][owner].cost
    puzzle = Puzzle(purses, steps, dict.fromkeys(steps, ()))
    owners, proved = best_sharing(puzzle, effort=0.1)
    assert not proved and len(owners) == 24 and chance_of(puzzle, owners) > 0


def errands_of(puzzle, owners):
    steps = {task: puzzle.steps[task][who] for task, who in owners.items()}
    return {
        task: PlannedTask(owners[task], cost, Interval(win, win, win), reward, puzzle.after[task])
        for task, (cost, win, reward) in steps.items()
    }


def one_weekend(errands, purses, rng):
    purses, done, spent = dict(purses), set(), Counter()
    for task, (who, cost, win, reward, after) in errands.items():
        while task not in done and done.issuperset(after) and purses[who] >= cost:
            purses[who] -= cost
            spent[task] += cost
            if rng.random() < win.value:
                done.add(task)
                purses[who] += reward
    return done, spent


@pytest.mark.parametrize("simulated", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_figures_agree_with_weekends_played_try_by_try(seed, simulated, monkeypatch):
    puzzle, rng, count = random_puzzle(seed, 3, 8, 0.4, purses=(8, 20)), Random(0), 10_000
    errands = errands_of(puzzle, owners := best_sharing(puzzle).owners)
    if simulated:
        monkeypatch.setattr(weekends, "_MOST_ROWS", 0)
    outcomes = play_through(errands, puzzle.purses)
    played = [one_weekend(errands, puzzle.purses, rng) for _ in range(count)]
    complete = sum(len(done) == len(errands) for done, _ in played) / count
    assert chance_of(puzzle, owners) == pytest.approx(complete, abs=0.02)
    assert any(each.simulated for each in outcomes.values()) == simulated
    for task, (chance, spent, _) in outcomes.items():
        assert chance.value == pytest.approx(sum(task in d for d, _ in played) / count, abs=0.02)
        assert spent == pytest.approx(sum(s[task] for _, s in played) / count, abs=0.2)


def test_a_tasks_interval_holds_even_where_two_errors_cancel():
    """B can pay for "last" only if "first" fails, since that keeps "second" shut."""

    def last(first_win, last_win):
        errands = {
            "first": PlannedTask("A", 5, first_win, 0, ()),
            "second": PlannedTask("B", 5, Interval(1, 1, 1), 0, ["first"]),
            "last": PlannedTask("B", 5, last_win, 0, ()),
        }
        return play_through(errands, {"A": 5, "B": 5})["last"].done

    value, low, high = last(Interval(0.5, 0.4, 0.6), Interval(0.5, 0.39, 0.61))
    assert (value, low, high) == pytest.approx((0.25, 0.4 * 0.39, 0.6 * 0.61))
