"""Jobs, and the shards that they are cut into.

A job is a number of like trials, such as one strategy's games. A shard is a range of those trials,
and is the unit that is sent to a worker and saved. The cuts depend only on the job, and never on
the number of workers, so the results do not either.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Shard:
    """The trials of a job from `start` up to `start + size`. `seed` is the config's."""

    seed: int
    start: int
    size: int

    def rng(self, *names: object) -> np.random.Generator:
        """A random generator that depends only on the seed, `start` and `names`.

        So two jobs with the same `shard_size` get the same deals by giving the same names (common
        random numbers), and independent ones by giving different names.
        """
        digest = hashlib.sha256("\0".join(map(str, names)).encode()).digest()
        return np.random.default_rng([self.seed, self.start, int.from_bytes(digest[:16])])


@dataclass(frozen=True)
class Job:
    """`count` trials, of which `work` does one shard at a time, perhaps in another process.

    `work` returns named numbers, strings or arrays, which must depend on nothing but its arguments.
    """

    key: Hashable  # The report asks `Results` for the job by this.
    work: Callable[[Shard], Mapping[str, ArrayLike]]
    count: int = 1
    # The trials in a shard. The default is a judgement, for shards of a few seconds at most.
    # Changing it changes the random numbers, and so the results.
    shard_size: int = 20_000
    prepare: Callable[[], object] | None = None  # Called before any worker starts, to fill caches.

    @property
    def shard_count(self) -> int:
        return -(-self.count // self.shard_size)

    def shards(self, seed: int) -> Iterator[Shard]:
        for start in range(0, self.count, self.shard_size):
            yield Shard(seed, start, min(self.shard_size, self.count - start))
