"""Speed and memory. Each module here is one area, with `measure() -> Iterator[Measurement]`."""

from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    value: float
    unit: str
    baseline: str  # the goal, or the peer's figure
