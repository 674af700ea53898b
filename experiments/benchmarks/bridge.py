"""The starship Tasks: a roll, the worked examples, and a bridge of five officers."""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import product
from statistics import median

from stackpool.experiments.benchmarks import Measurement
from stackpool.solver.bridge import questions
from stackpool.solver.bridge.examples import example_file

# A child's peak memory starts at its parent's, so a small process does the launching.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], capture_output=True).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _roll_times() -> Iterator[float]:
    """Each has a leader that no earlier one had, so that no answer comes from a cache."""
    for attribute, discipline in product(range(7, 13), range(1, 6)):
        start = time.perf_counter()
        questions.roll(attribute, discipline, 4, focus=True, dice=5, assists=["9+3f", "10+2"])
        yield 1000 * (time.perf_counter() - start)


def _plan(name: str, *options: str, status: int = 0) -> tuple[float, float]:
    """The seconds and peak megabytes of the whole command, in a new process."""
    command = [
        sys.executable,
        "-m",
        "stackpool",
        "bridge",
        "plan",
        str(example_file(name)),
        *options,
    ]
    watched = subprocess.run(
        [sys.executable, "-c", _WATCH, *command], capture_output=True, check=True
    )
    ending, seconds, peak = map(float, watched.stdout.split())
    if ending != status:
        raise subprocess.CalledProcessError(int(ending), command)
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure() -> Iterator[Measurement]:
    times = list(_roll_times())
    yield Measurement(
        "Roll of five dice and two assists, median", median(times), "ms", "goal 10 ms"
    )
    yield Measurement("The same, slowest of 30", max(times), "ms", "goal 10 ms")
    for name in "abc":
        seconds, _ = _plan(name)
        yield Measurement(f"Plan example {name.upper()}, whole command", seconds, "s", "goal 2 s")
    for label, options in (("", ()), (", goal breaches", ("--goal", "breaches"))):
        seconds, megabytes = _plan("five", *options)
        yield Measurement(f"Plan for five officers{label}", seconds, "s", "goal 60 s")
        yield Measurement("The same, peak memory", megabytes, "MB", "goal 2,000 MB")
    seconds, _ = _plan("five", "--goal", "breaches", "--threat", "12", status=2)
    yield Measurement("Refuse a Round past the size limit", seconds, "s", "goal 60 s to solve one")
