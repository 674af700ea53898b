"""The most that one server accepts. docs/service.md states each figure.

They were chosen by judgement: far above what a table of players needs, and low enough that one
caller cannot use up the server's memory or time.
"""

from typing import NamedTuple

BODY_BYTES = 1 << 20  # The size of one request's body.
TEXT_LENGTH = 2_000  # The characters in one field.
LIST_LENGTH = 200  # The cards in one list.
BATCH_SIZE = 500  # The positions in one batch.
CONNECTIONS = 512  # The connections open at once.
ARRIVAL_SECONDS = 10  # The time that a client has to send a whole request.


class WorkLimits(NamedTuple):
    """The limits on work that is done in threads. turns.py explains the queues and turns."""

    open_requests: int = 64  # The requests that have a thread, whether or not they search.
    waiting: int = 32  # The searches that wait for a turn, in both queues together.
    quick_running: int = 4  # The turns in the quick queue.
    quick_seconds: float = 0.5  # A search that has run this long moves to the slow queue.
    slow_running: int = 4  # The turns in the slow queue.
    slow_seconds: float = 600  # A search that has run this long is refused.
