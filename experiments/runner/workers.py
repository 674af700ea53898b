"""Where shards run: in this process, in local workers, or on a dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import joblib
from numpy.typing import ArrayLike

from stackpool.experiments.runner.jobs import Job, Shard
from stackpool.experiments.runner.record import source_digest
from stackpool.experiments.runner.results import pack
from stackpool.solver.errors import InputError, quote

CONNECT_SECONDS = 10


def _work(
    number: int, work: Callable[[Shard], Mapping[str, ArrayLike]], shard: Shard, source: str | None
) -> tuple[int, bytes]:
    if source and source != source_digest():
        message = "A worker runs a different Stackpool. Install the same one there, and restart it."
        raise InputError("worker-differs", "scheduler", message)
    return number, pack(work(shard))


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Send joblib's work to a dask scheduler."""
    try:
        from distributed import Client
    except ImportError:
        message = "--scheduler needs the cluster extra: pip install 'stackpool[cluster]'."
        raise InputError("missing-extra", "scheduler", message) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError):
        message = f"No dask scheduler answers at {quote(address)}."
        raise InputError("no-scheduler", "scheduler", message) from None
    with client, joblib.parallel_config(backend="dask", wait_for_workers_timeout=60):
        yield


def finish(
    shards: Sequence[tuple[Job, Shard]], processes: int | None, *, remote: bool
) -> Iterator[tuple[Job, Shard, bytes]]:
    """Each shard with its packed result, as it is finished. `processes` defaults to every core."""
    count = -1 if remote else max(1, min(processes or joblib.cpu_count(), len(shards)))
    source = source_digest() if remote else None
    parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
    calls = (
        joblib.delayed(_work)(number, job.work, shard, source)
        for number, (job, shard) in enumerate(shards)
    )
    for number, packed in parallel(calls):
        yield *shards[number], packed
