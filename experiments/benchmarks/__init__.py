"""The benchmarks behind `stackpool benchmark`, and the tools that they share.

Each module here is one *area*, found by its file name. It defines `measure()`, which yields a
`Measurement` for each row of the area's table. docs/benchmarks.md has the current figures.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.005  # The time between looks at a process's memory. It is a judgement.


class Baseline(NamedTuple):
    """What a result is compared with, measured in the same run and in the same unit."""

    name: str
    value: float


class Measurement(NamedTuple):
    """One row of an area's table."""

    name: str
    value: float
    unit: str
    baseline: Baseline | None = None


class Cost(NamedTuple):
    seconds: float  # By the clock, with the start of Python included.
    megabytes: float  # The most memory that the process was seen to hold, without its children.


def seconds(work: Callable[[], object]) -> float:
    """The time that `work` takes, by the clock."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def whole_command(*arguments: object, status: int = 0, cache: str | None = None) -> Cost:
    """The cost of running `stackpool` with these arguments, in a new process.

    Its cache of tables is the folder `cache`, or else an empty one. Raises SubprocessError unless
    it exits with `status`.
    """
    command = [sys.executable, "-m", "stackpool", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
        environment = os.environ | {"STACKPOOL_CACHE": cache or empty}
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, env=environment, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(_SAMPLE_SECONDS)
        cost = Cost(time.perf_counter() - start, peak / 1e6)
        if process.returncode != status:
            output.seek(0)
            raise subprocess.SubprocessError(f"{command}: {output.read().decode(errors='replace')}")
    return cost
