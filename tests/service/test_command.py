import re
import signal
import subprocess
import sys

import httpx
import pytest

from stackpool.service.server import greeting, listen


def test_it_serves_its_deck_on_loopback_and_stops_quietly():
    command = [sys.executable, "-m", "stackpool", "serve", "--port", "0", "--deck", "euchre"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            deck = httpx.post(f"{address}v1/deck", json={}, trust_env=False, timeout=60).json()
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read(), len(deck["cards"])) == (0, "", 24)
        finally:
            server.kill()


def test_a_port_in_use_is_one_plain_message(cli):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        status, out, err = cli("serve", "--port", port)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"port {port}: Address already in use" in err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--origin", "table.test", "a scheme and a host"),
        ("--origin", "https://table.test/game", "a scheme and a host"),
        ("--max-effort", "deeep", "Did you mean deep?"),
    ],
)
def test_bad_options_are_refused(cli, option, value, cause):
    status, _, err = cli("serve", "--port", 0, option, value)
    assert (status, cause in err) == (2, True)


def test_the_greeting_says_who_can_reach_it():
    assert "Only this computer" in greeting("127.0.0.1", 80)
    assert "http://[::1]:80/" in greeting("::1", 80)
    assert "no password" in greeting("0.0.0.0", 80)
    assert ".local:80/" in greeting("0.0.0.0", 80)
