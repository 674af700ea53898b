"""Finished shards on disk, and what they add up to.

Each shard is one .npz file, named JOB-START.npz after its job's place in the run and its first
trial. A file that is damaged counts as missing, and its shard is done again.
"""

import io
import zipfile
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from stackpool.experiments.runner.jobs import Arrays, Job, Shard
from stackpool.solver.files import write_whole


def pack(arrays: Mapping[str, ArrayLike]) -> bytes:
    """The bytes of a compressed .npz file. Pickles are refused, so that reading a shard can never
    run code."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, np.asarray(values), allow_pickle=False)
    return content.getvalue()


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:  # A damaged file can raise anything.
        return False


class Results:
    """The saved shards of a run's jobs, each job being found by its `key`.

    Shards are always read in order, so sums of floats do not depend on which was finished first.
    """

    def __init__(self, folder: Path, jobs: Sequence[Job], seed: int) -> None:
        self._folder, self._seed = folder, seed
        self._jobs = {job.key: (number, job) for number, job in enumerate(jobs)}
        if len(self._jobs) < len(jobs):
            raise ValueError("Two jobs have the same key.")
        self._found = {path.name for path in folder.glob("*.npz") if _is_whole(path)}

    @property
    def reused(self) -> int:
        """The number of shards that an earlier start had finished."""
        return len(self._found)

    def missing(self, job: Job) -> Iterator[Shard]:
        """The job's shards that were not on disk when this run started."""
        shards = job.shards(self._seed)
        return (shard for shard in shards if self._path(job.key, shard).name not in self._found)

    def _path(self, key: Hashable, shard: Shard) -> Path:
        return self._folder / f"{self._jobs[key][0]}-{shard.start}.npz"

    def save(self, key: Hashable, shard: Shard, packed: bytes) -> None:
        write_whole(self._path(key, shard), packed)

    def shards(self, key: Hashable, *names: str) -> Iterator[Arrays]:
        """What each of a job's shards returned, in order: every array, or only those in `names`."""
        for shard in self._jobs[key][1].shards(self._seed):
            with np.load(self._path(key, shard), allow_pickle=False) as file:
                yield {name: file[name] for name in names or file}

    def total(self, key: Hashable, *names: str) -> Arrays:
        """Each array summed over the job's shards. For a job of one shard, that is just what it
        returned."""
        total: Arrays = {}
        for arrays in self.shards(key, *names):
            for name, values in arrays.items():
                total[name] = total[name] + values if name in total else values
        return total

    def joined(self, key: Hashable, *names: str) -> Arrays:
        """Each array of the job's shards, joined end to end along its first axis."""
        parts = list(self.shards(key, *names))
        return {name: np.concatenate([np.atleast_1d(p[name]) for p in parts]) for name in parts[0]}
