"""The same bytes from one process, two, a killed run, and a cluster that loses a worker."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from distributed import LocalCluster

from stackpool.experiments.runner import workers
from stackpool.experiments.runner.loading import load
from stackpool.experiments.runner.record import source_digest
from stackpool.experiments.runner.run import run

CONFIG = """
targets = [6]
decks = [{ deck = "piquet", remove = "9c" }]
strategies = [{ name = "switch", slip = 0.1 }, "gated:Gated", "optimal"]
games = 25000
"""
# While the file named by GATE exists, the last shard signs in there and waits.
GATED = """
import os, pathlib, time

class Gated:
    def start(self, deck, target, games, rng):
        gate = pathlib.Path(os.environ.get("GATE", "no gate"))
        if games == 5000 and gate.exists():
            gate.write_text(str(os.getpid()))
            while gate.exists():
                time.sleep(0.02)
        return lambda batch: rng.integers(25, size=len(batch))
"""
TABLES = ("summary.csv", "by-pool.csv", "paired.csv", "mistakes.csv")


def tables(out):
    return [(out / name).read_bytes() for name in TABLES]


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parallel")
    (folder / "gated.py").write_text(GATED)
    (folder / "config.toml").write_text(CONFIG)
    return folder / "config.toml"


@pytest.fixture(scope="module")
def expected(config):
    run(config, config.with_name("alone"), 1)
    return tables(config.with_name("alone"))


@pytest.fixture
def gate(write, monkeypatch, expected):
    monkeypatch.setenv("GATE", str(path := write("gate", "")))
    yield path
    path.unlink(missing_ok=True)


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_with_any_number_of_jobs(config, expected, gate, tmp_path, stop):
    out = tmp_path / "out"
    command = [sys.executable, "-m", "stackpool", "run", config, "--out", out, "--jobs"]
    # With an empty cache, so that the deck is also solved afresh.
    cold = os.environ | {"STACKPOOL_CACHE": str(tmp_path / "cache")}
    first, second = ("2", "1") if stop == signal.SIGKILL else ("1", "2")
    with subprocess.Popen(
        [*command, first],
        env=cold,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(lambda: gate.read_text() and len([*out.glob("shards/*/*.npz")]) >= 4)
        finally:
            os.killpg(process.pid, stop)
        message = process.stderr.read()
    assert stop == signal.SIGKILL or (process.returncode == 130 and "run it again" in message)
    gate.unlink()
    resumed = subprocess.run([*command, second], env=cold, capture_output=True, text=True)
    assert "Reused" in resumed.stdout, resumed.stderr
    assert tables(out) == expected


def test_a_cluster_survives_a_killed_worker(config, expected, gate, tmp_path, no_figures):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, ThreadPoolExecutor(1) as thread:
        pids = [worker.pid for worker in cluster.workers.values()]
        running = thread.submit(run, config, tmp_path / "out", scheduler=cluster.scheduler_address)
        try:
            busy = int(wait_for(lambda: gate.read_text() or (running.done() and running.result())))
            assert busy in pids
            os.kill(busy, signal.SIGKILL)
        finally:
            gate.unlink()
        running.result(240)
    assert tables(tmp_path / "out") == expected


def test_a_worker_with_other_code_or_another_numpy_refuses():
    with pytest.raises(ValueError, match="different Stackpool"):
        workers.Expected("another digest", np.__version__, {}).check()
    with pytest.raises(ValueError, match=r"Install 1\.0 there"):
        workers.Expected(source_digest(), "1.0", {}).check()


@pytest.mark.parametrize("copy", ["far/odds.txt", "odds.txt", None])
def test_a_worker_with_a_stale_data_file_refuses(write, monkeypatch, tmp_path, copy):
    data = write("odds.txt", "1")
    write("reads.py", "def choose(p): return p.swaps[int(open('odds.txt').read())]")
    inputs = load(write("c.toml", "targets = 1\nstrategies = 'reads:choose'")).inputs
    expected = workers.Expected(source_digest(), np.__version__, inputs.read_later)
    monkeypatch.chdir(write("far/odds.txt", "1").parent)
    expected.check()
    if copy:
        write(copy, "22")
    else:
        data.unlink()
        expected.check()  # the copy that it opens is still right
        (tmp_path / "far/odds.txt").unlink()
    with pytest.raises(ValueError, match=r"A worker (has a different copy of|lacks) .*odds\.txt"):
        expected.check()


def test_a_scheduler_that_has_gone_is_named(cli, config, tmp_path, monkeypatch):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        address = cluster.scheduler_address
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    outcome = cli("run", config, "--out", tmp_path / "out", "--scheduler", address)
    assert outcome.status == 2 and address in outcome.err and not (tmp_path / "out").exists()
