"""A server of the tests' own, kept to loopback."""

import threading
import time
from contextlib import contextmanager

import httpx

from stackpool.service.server import Server, create_app, listen

QUADS = {"target": "four-of-a-kind", "stack": "Kh Ks 2h 9c 4d", "pool": "Kd 4s Qd 8c 8d"}


@contextmanager
def serving(port=0, **options):
    """Yields a client of a new server."""
    with listen("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = Server(create_app(**options))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def until(condition):
    deadline = time.monotonic() + 200  # long enough to compile
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
