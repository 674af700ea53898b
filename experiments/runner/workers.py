"""Where shards are worked: in this process, in local worker processes, or on a dask cluster.

`local` and `cluster` are context managers that yield the same thing: a function that takes the
shards to be done, and yields each result as it comes, in any order. Workers only compute. The
process that started the run does all the saving, so a cluster needs no shared disk.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
from numpy.typing import ArrayLike

from stackpool.experiments.runner.config import Inputs, file_digest
from stackpool.experiments.runner.jobs import Shard
from stackpool.experiments.runner.record import source_digest
from stackpool.experiments.runner.results import pack
from stackpool.solver import progress
from stackpool.solver.errors import InputError, quote
from stackpool.solver.machine import cores

CONNECT_SECONDS = 10  # How long a scheduler has to answer. It is a judgement.
# The most shards that a cluster holds at once. It is a judgement: enough to keep many workers busy,
# and few enough that a huge run does not fill the scheduler's memory.
_IN_FLIGHT = 4_000
_CARRY_ON = "Finished shards are kept: run it again to carry on."


class Piece(NamedTuple):
    """One shard, with all that a worker needs to do it."""

    job: int  # The job's place among the run's jobs.
    work: Callable[[Shard], Mapping[str, ArrayLike]]
    shard: Shard


Done = tuple[int, Shard, bytes]  # The job's place, the shard, and its result as an .npz file.
# A function that is given the pieces and their number, and yields each as it is done. It draws
# pieces only as it needs them, since a huge run has too many to list.
Finish = Callable[[Iterator[Piece], int], Iterator[Done]]


def _work(piece: Piece) -> Done:
    return piece.job, piece.shard, pack(piece.work(piece.shard))


@contextmanager
def local(processes: int | None) -> Iterator[Finish]:
    """Work on this machine, by default in one process for each core. With one process, the work is
    done in this one."""

    def finish(pieces: Iterator[Piece], total: int) -> Iterator[Done]:
        count = max(1, min(processes or cores(), total))
        parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
        yield from parallel(map(joblib.delayed(_work), pieces))

    with warnings.catch_warnings():
        # After Ctrl-C, joblib would warn of the work that was left undone.
        warnings.filterwarnings("ignore", ".*tasks.*", module="joblib")
        # joblib takes a worker that has opened a tablebase for one that leaks memory, and replaces
        # it between two shards. No work is lost, so that is not worth a warning either.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
        try:
            yield finish
        except BrokenExecutor:
            raise ChildProcessError(f"A worker was killed. {_CARRY_ON}") from None


@cache
def _cached_digest(path: Path, *stamp: int) -> str:
    """A file's digest. `stamp` is its times of change, so that an edited file is read again."""
    return file_digest(path)


class Expected(NamedTuple):
    """What another machine must share with this one, for its shards to count as this run's."""

    source: str  # The digest of Stackpool's code and data.
    numpy: str  # numpy's version, since its random streams may change between versions.
    files: Mapping[Path, str]  # The digest of each file that workers read.

    def check(self) -> None:
        """On a worker: raise InputError if this machine differs."""
        if self.source != source_digest():
            raise _differs("runs a different Stackpool. Install the same one there")
        if self.numpy != np.__version__:
            raise _differs(f"has numpy {np.__version__}. Install {self.numpy} there")
        found = {
            path: _cached_digest(path.absolute(), path.stat().st_ctime_ns, path.stat().st_mtime_ns)
            for path in self.files
            if path.is_file()
        }
        # A file may be known by a full and a relative name, and need be under only one of them.
        for path, wanted in self.files.items():
            if found.get(path, wanted) != wanted or wanted not in found.values():
                fault = "has a different copy of" if path in found else "lacks"
                raise _differs(f"{fault} {path}. Copy it there")

    def work(
        self, job: int, work: Callable[[Shard], Mapping[str, ArrayLike]], shard: Shard
    ) -> Done:
        self.check()
        return _work(Piece(job, work, shard))


def _differs(fault: str) -> InputError:
    return InputError("worker-differs", "scheduler", f"A worker {fault}, and restart the worker.")


@contextmanager
def cluster(address: str, inputs: Inputs) -> Iterator[Finish]:
    """Work on the dask cluster whose scheduler is at `address`.

    This uses dask's own client, since joblib's backend for it waits for ever on a shard that is
    lost.
    """
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        message = "--scheduler needs the cluster extra. In a clone: pip install '.[cluster]'"
        raise InputError("missing-extra", "scheduler", message) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        message = f"No dask scheduler answers at {quote(address)}."
        raise InputError("no-scheduler", "scheduler", message) from None

    expected = Expected(source_digest(), np.__version__, inputs.read_later)

    def finish(pieces: Iterator[Piece], total: int) -> Iterator[Done]:
        if total and not client.nthreads():
            with progress.working("Waiting for a worker to join the scheduler") as advance:
                advance(0)
                client.wait_for_workers(1)
        # No list of the futures is kept, so the cluster forgets each result once it is read.
        futures = (client.submit(expected.work, *piece, pure=False) for piece in pieces)
        finishing = as_completed(islice(futures, _IN_FLIGHT), client.loop)
        for future in finishing:
            yield future.result()
            finishing.update(list(islice(futures, 1)))

    with client:
        try:
            yield finish
        except (KilledWorker, CancelledError):
            raise ConnectionError(f"The cluster dropped a shard. {_CARRY_ON}") from None
