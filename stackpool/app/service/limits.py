"""What one server accepts. docs/service.md states each figure."""

from typing import NamedTuple

BODY_BYTES = 1 << 20
TEXT_LENGTH = 2_000  # characters in one field
LIST_LENGTH = 200  # cards in one list
BATCH_SIZE = 500
CONNECTIONS = 512


class WorkLimits(NamedTuple):
    open_requests: int = 64
    quick_seconds: float = 0.5  # work that lasts longer is slow, and must take a turn
    slow_running: int = 4
    slow_waiting: int = 16
    slow_seconds: float = 600
