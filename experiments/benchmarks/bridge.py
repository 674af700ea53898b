"""Timings for the starship Tasks: a roll, plans for the worked examples, and a fight.

A whole command is timed in a new process, beside `bridge entries`, which shows how much of that is
just starting up.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import median

from stackpool import bridge
from stackpool.bridge.changes import example_file
from stackpool.experiments.benchmarks import Baseline, Measurement, seconds, whole_command


def measure() -> Iterator[Measurement]:
    # Each has a leader that no earlier one had, so that no answer comes from a cache.
    roll = partial(bridge.roll, difficulty=4, focus=True, dice=5, assists=["9+3f", "10+2"])
    times = [1000 * seconds(partial(roll, *pair)) for pair in product(range(7, 13), range(1, 6))]
    yield Measurement("Roll of five dice and two assists, median", median(times), "ms")
    yield Measurement("The same, slowest of 30", max(times), "ms")
    start = Baseline(
        "`bridge entries`, which solves nothing", whole_command("bridge", "entries").seconds
    )
    plan = partial(whole_command, "bridge", "plan")
    for name in "abc":
        cost = plan(example_file(name))
        yield Measurement(f"Plan example {name.upper()}, whole command", cost.seconds, "s", start)
    for goal in ("damage", "breaches"):
        cost = plan(example_file("five"), "--goal", goal)
        yield Measurement(f"Plan for five officers, goal {goal}", cost.seconds, "s", start)
        yield Measurement("The same, peak memory", cost.megabytes, "MB")
    cost = whole_command("bridge", "fight", example_file("duel"), "--json")
    yield Measurement("First advice in a fight, five officers", cost.seconds, "s", start)
    cost = whole_command("bridge", "fight", example_file("duel"), "--simulate", 100)
    yield Measurement("Simulate 100 such fights", cost.seconds, "s", start)
    cost = plan(example_file("five"), "--goal", "breaches", "--threat", "12", status=2)
    yield Measurement("Refuse a Round past the size limit", cost.seconds, "s", start)
