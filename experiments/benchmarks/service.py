"""The benchmark of `stackpool serve`: its rate, its slowest replies, and its memory.

The server runs as a process of its own, and this one sends it requests over loopback. Most are
*tabled* hints, which only look up a solved table, so they measure the server and not the solver.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from stackpool.calls import hint
from stackpool.experiments.benchmarks import Baseline, Measurement
from stackpool.solver.cards import CARDS, spell, tally
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.game import Game
from stackpool.solver.targets import Target

TABLED = tuple(map(Target, (1, 2, 5, 6, 8)))
# These sizes are judgements, made so that the benchmark finishes in about a minute.
CLIENTS = 16  # The connections that send requests at the same time.
BATCH = 500  # The hints in one request for a batch.
DECKS = 1_000  # The different decks that are asked about, to see whether memory keeps growing.
_SECONDS = 4  # The longest that one load of requests may run.
_DECK_SECONDS = 20  # The longest that each half of the decks may run.
_DUPLICATES = {"add": "7h 8h"}
_HEADERS = {"Content-Type": "application/json"}

Body = dict[str, Any]


@dataclass
class Service:
    port: int
    pid: int
    requests: int = 0
    errors: int = 0

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=120)

    def load(
        self, path: str, bodies: Sequence[Body], clients: int = 1, seconds: float = _SECONDS
    ) -> tuple[float, list[float]]:
        """Requests a second, and the milliseconds that each took."""
        encoded = [json.dumps(body).encode() for body in bodies]

        def client(first: int) -> list[tuple[float, bool]]:
            results = []
            with closing(self.connect()) as connection:
                for body in encoded[first::clients]:
                    if (sent := time.perf_counter()) > start + seconds:
                        break
                    connection.request("POST", path, body, _HEADERS)
                    reply = connection.getresponse()
                    sound = b'"error"' not in reply.read() and reply.status == 200
                    results.append((1000 * (time.perf_counter() - sent), sound))
            return results

        start = time.perf_counter()
        with ThreadPoolExecutor(clients) as threads:
            results = [result for each in threads.map(client, range(clients)) for result in each]
        self.requests += len(results)
        self.errors += sum(not sound for _, sound in results)
        return len(results) / (time.perf_counter() - start), [ms for ms, _ in results]

    def slow_requests(self) -> int:
        with closing(self.connect()) as connection:
            connection.request("GET", "/health")
            return int(json.load(connection.getresponse())["running"])

    def megabytes(self) -> float:
        return float(psutil.Process(self.pid).memory_info().rss / 1e6)


@contextmanager
def _started(cache: str) -> Iterator[Service]:
    command = [sys.executable, "-m", "stackpool", "serve", "--port", "0", "--max-effort", "deep"]
    environment = os.environ | {"STACKPOOL_CACHE": cache}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout
            port = re.findall(r":(\d+)/", server.stdout.readline())[0]
            yield Service(int(port), server.pid)
        finally:
            server.terminate()


def _hint_body(deck: Deck, target: Target, seed: int, pools_left: int) -> Body:
    order = Game.from_seed(deck, target, seed).order
    discards = order[10 : 5 * (deck.pools + 1 - pools_left)]
    cards = {"stack": order[:5], "pool": order[5:10], "discards": discards}
    return {"target": str(target)} | {name: spell(each) for name, each in cards.items()}


def _tabled() -> Iterator[Body]:
    """Positions from every Pool that never repeat, so that no cache of answers helps."""
    for seed in count():
        yield _hint_body(STANDARD, TABLED[seed % len(TABLED)], seed, seed % STANDARD.pools)


def _new_decks() -> Iterator[Body]:
    for seed in count():
        draw = random.Random(seed)
        cards = draw.sample(CARDS[:52], draw.randint(42, 50)) + draw.sample(CARDS[:52], 4)
        deck = replace(STANDARD, counts=tuple(tally(cards)))
        yield _hint_body(deck, TABLED[seed % len(TABLED)], seed, 5) | {"deck": spell(cards)}


@contextmanager
def _two_slow_requests(service: Service) -> Iterator[None]:
    """Deep hints that must be estimated, which end when their connections close."""
    with ExitStack() as connections:
        for seed in range(2):
            body = _hint_body(STANDARD, Target(7), seed, STANDARD.pools - 1) | _DUPLICATES
            connection = connections.enter_context(closing(service.connect()))
            connection.request("POST", "/v1/hint", json.dumps(body | {"effort": "deep"}), _HEADERS)
        time.sleep(1)
        yield
        if service.slow_requests() < 2:
            raise RuntimeError("The slow requests did not last as long as the measurement.")


def measure() -> Iterator[Measurement]:
    tabled, new_decks = _tabled(), _new_decks()

    def some(number: int) -> list[Body]:
        return list(islice(tabled, number))

    bodies, start = some(2_000), time.perf_counter()
    for body in bodies:
        hint(**body)
    in_process = Baseline("without HTTP", len(bodies) / (time.perf_counter() - start))

    with tempfile.TemporaryDirectory() as cache, _started(cache) as service:
        service.load("/v1/hint", some(20))
        rate, times = service.load("/v1/hint", some(3_000))
        alone = Baseline("one client, nothing else", float(np.percentile(times, 99)))
        yield Measurement("Tabled hints, one client", rate, "a second", in_process)

        rate, times = service.load("/v1/hint", some(3_200), CLIENTS)
        name, worst = f"Tabled hints, {CLIENTS} clients", float(np.percentile(times, 99))
        yield Measurement(name, rate, "a second", in_process)
        yield Measurement(f"{name}, 99th percentile", worst, "ms", alone)

        rate, _ = service.load("/v1/hint/batch", [{"hints": some(BATCH)} for _ in range(12)])
        yield Measurement(
            f"Tabled hints in batches of {BATCH}", rate * BATCH, "a second", in_process
        )

        service.load("/v1/prepare", [{"target": "7"} | _DUPLICATES])
        bodies = some(1_000)
        with _two_slow_requests(service):
            worst = float(np.percentile(service.load("/v1/hint", bodies)[1], 99))
        name = "Tabled hints beside two slow requests, 99th percentile"
        yield Measurement(name, worst, "ms", alone)

        service.load("/v1/hint", [next(new_decks)])  # This keeps any compiling out of the load.
        decks, against = 0, Baseline("before", service.megabytes())
        for _ in range(2):
            bodies = list(islice(new_decks, DECKS // 2))
            decks += len(service.load("/v1/hint", bodies, seconds=_DECK_SECONDS)[1])
            name = f"Server memory after {decks:,} new decks"
            yield Measurement(name, service.megabytes(), "MB", against)
        on_disk = sum(path.stat().st_size for path in Path(cache).rglob("*")) / 1e6
        yield Measurement(f"Disk cache after {decks:,} new decks", on_disk, "MB")
        yield Measurement("Errors", service.errors, f"of {service.requests:,} requests")
