"""Slow work, stood in for by Tasks that go on until the test lets them finish."""

import json
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from service.serving import QUADS, serving, until

from stackpool import calls
from stackpool.service.limits import WorkLimits
from stackpool.solver import progress

TIGHT = WorkLimits(quick_seconds=0, slow_running=1, waiting=2)


@pytest.fixture
def finish(monkeypatch):
    """`finish[rank].set()` ends the Task of that rank."""
    events, task = defaultdict(threading.Event), calls.task

    def slow(name, rank, *arguments, **options):
        with progress.working("Stalling") as advance:
            while not events[rank].wait(0.01):
                advance(1)
        return task(name, rank, *arguments, **options)

    monkeypatch.setattr(calls, "task", slow)
    return events


def load(server):
    health = server.get("/health").json()
    return health["running"], health["waiting"]


def ask(server, rank):
    return server.post("/v1/task", json={"task": 8, "rank": rank})


@contextmanager
def asking(server, path, body):
    """A request whose caller hangs up at the end of the block."""
    with closing(HTTPConnection("127.0.0.1", server.base_url.port)) as connection:
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        yield connection


def test_slow_requests_queue_in_order_while_quick_ones_pass(finish):
    with ThreadPoolExecutor() as callers, serving(limits=TIGHT) as server:
        replies = {}
        for rank in (1, 2, 3):
            replies[rank] = callers.submit(ask, server, rank)
            until(lambda rank=rank: load(server) == (1, rank - 1))
        refused = ask(server, 4)
        assert (refused.status_code, refused.json()["code"]) == (429, "busy")
        assert refused.headers["Retry-After"]
        assert server.post("/v1/hint", json=QUADS).status_code == 200
        assert server.post("/v1/odds", json={}).status_code == 200
        for rank in (1, 2, 3):
            finish[rank].set()
            assert replies[rank].result(60).json()["net_difficulty"] == 8 - rank
        assert load(server) == (0, 0)


def test_a_short_search_passes_a_full_slow_queue(finish):
    limits = TIGHT._replace(quick_running=1, quick_seconds=0.5)
    with (
        serving(limits=limits) as server,
        asking(server, "/v1/task", {"task": 8, "rank": 1}),
        asking(server, "/v1/task", {"task": 8, "rank": 2}),
    ):
        until(lambda: load(server) == (1, 1))
        assert server.post("/v1/hint/batch", json={"hints": []}).json()["hints"] == []
        assert load(server) == (1, 1)


def test_work_stops_when_its_caller_leaves(finish):
    with serving(limits=TIGHT) as server:
        with asking(server, "/v1/task", {"task": 8, "rank": 1}):
            until(lambda: load(server) == (1, 0))
            with asking(server, "/v1/task", {"task": 8, "rank": 2}):
                until(lambda: load(server) == (1, 1))
            until(lambda: load(server) == (1, 0))
        until(lambda: load(server) == (0, 0))


def test_a_real_search_takes_a_turn_and_can_be_left():
    deep = QUADS | {"target": "straight", "effort": "deep"}
    with serving(limits=TIGHT, max_effort="deep") as server:
        with asking(server, "/v1/hint", deep):
            until(lambda: load(server) == (1, 0))
            assert server.post("/v1/hint", json=QUADS).json()["status"] == "open"
            assert load(server) == (1, 0)
        until(lambda: load(server) == (0, 0))


def test_open_requests_are_limited(finish):
    with serving(limits=TIGHT._replace(open_requests=1)) as server:
        with asking(server, "/v1/task", {"task": 8, "rank": 1}):
            until(lambda: load(server) == (1, 0))
            assert server.post("/v1/odds", json={}).status_code == 429
            assert server.post("/v1/hint", json=QUADS).status_code == 200
        until(lambda: server.post("/v1/odds", json={}).status_code == 200)


def test_endless_work_is_cut_off(finish):
    with serving(limits=TIGHT._replace(slow_seconds=0.1)) as server:
        assert ask(server, 1).json()["code"] == "too-much-work"
        assert load(server) == (0, 0)


def test_stopping_answers_those_who_wait(finish):
    with serving(limits=TIGHT) as server:
        connection = HTTPConnection("127.0.0.1", server.base_url.port)
        connection.request(
            "POST", "/v1/task", '{"task":8,"rank":1}', {"Content-Type": "application/json"}
        )
        until(lambda: load(server) == (1, 0))
    with closing(connection):
        assert connection.getresponse().status == 503
