"""What one server accepts. docs/service.md states each figure."""

from typing import NamedTuple

BODY_BYTES = 1 << 20
TEXT_LENGTH = 2_000  # characters in one field
LIST_LENGTH = 200  # cards in one list
BATCH_SIZE = 500
CONNECTIONS = 512
ARRIVAL_SECONDS = 10  # for a whole request to be sent


class WorkLimits(NamedTuple):
    open_requests: int = 64
    waiting: int = 32
    quick_running: int = 4
    quick_seconds: float = 0.5  # a search that lasts longer is slow
    slow_running: int = 4
    slow_seconds: float = 600
