"""Where shards run: in this process, in local workers, or on a dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager

import joblib
from numpy.typing import ArrayLike

from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.record import source_digest
from stackpool.experiments.runner.results import pack
from stackpool.solver import progress
from stackpool.solver.errors import InputError, quote

CONNECT_SECONDS = 10
_CARRY_ON = "Finished shards are kept: run it again to carry on."

Work = Callable[[Shard], Mapping[str, ArrayLike]]
# Yields each shard with its packed result, as it is finished.
Finish = Callable[[Sequence[tuple[Job, Shard]]], Iterator[tuple[Job, Shard, bytes]]]


def _work(number: int, work: Work, shard: Shard) -> tuple[int, bytes]:
    return number, pack(work(shard))


@contextmanager
def local(processes: int | None) -> Iterator[Finish]:
    def finish(shards: Sequence[tuple[Job, Shard]]) -> Iterator[tuple[Job, Shard, bytes]]:
        count = max(1, min(processes or joblib.cpu_count(), len(shards)))
        parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
        calls = (joblib.delayed(_work)(n, job.work, shard) for n, (job, shard) in enumerate(shards))
        for number, packed in parallel(calls):
            yield *shards[number], packed

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*tasks.*", module="joblib")  # those left at Ctrl-C
        try:
            yield finish
        except BrokenExecutor:
            raise ChildProcessError(f"A worker was killed. {_CARRY_ON}") from None


def _work_remotely(number: int, work: Work, shard: Shard, source: str) -> tuple[int, bytes]:
    if source != source_digest():
        message = "A worker runs a different Stackpool. Install the same one there, and restart it."
        raise InputError("worker-differs", "scheduler", message)
    return _work(number, work, shard)


@contextmanager
def cluster(address: str) -> Iterator[Finish]:
    """dask's own client, since joblib's backend for it waits for ever on a shard that is lost."""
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

    def finish(shards: Sequence[tuple[Job, Shard]]) -> Iterator[tuple[Job, Shard, bytes]]:
        if shards and not client.nthreads():
            with progress.working("Waiting for a worker to join the scheduler") as advance:
                advance(0)
                client.wait_for_workers(1)
        # No list of the futures is kept, so the cluster forgets each result once it is read.
        futures = (
            client.submit(_work_remotely, n, job.work, shard, source_digest(), pure=False)
            for n, (job, shard) in enumerate(shards)
        )
        for future in as_completed(futures, client.loop):
            number, packed = future.result()
            yield *shards[number], packed

    with client:
        try:
            yield finish
        except (KilledWorker, CancelledError):
            raise ConnectionError(f"The cluster dropped a shard. {_CARRY_ON}") from None
