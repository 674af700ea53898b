"""The dialogue in a real terminal."""

import os
import signal
import sys
from functools import partial

import pexpect
import pytest

from stackpool.cli.companion.saving import latest_game_path
from stackpool.solver.cards import spell
from stackpool.solver.game import Game


def spawn(*arguments, **settings):
    env = {**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "1", **settings}
    command = ["-m", "stackpool", "play", *arguments]
    # A test run in the background would otherwise pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return pexpect.spawn(
        sys.executable, command, env=env, encoding="utf-8", timeout=120, preexec_fn=listen
    )


def reply(child, prompt, line):
    child.expect_exact(prompt)
    child.sendline(line)


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    return child.before


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (pexpect.spawn.sendeof, 0),
        (pexpect.spawn.sendintr, 130),
        (lambda child: child.kill(signal.SIGKILL), None),
    ],
    ids=["end of input", "Ctrl-C", "killed"],
)
def test_however_a_game_stops_it_can_be_resumed(play, stop, status):
    child = spawn("royal")
    reply(child, "Stack> ", "10♠ Js Qs 2d 3x\x7fc")
    reply(child, "Pool 1 of 9> ", "Ks 5h 6h 7d 4d")
    reply(child, "Swap [2♦ for K♠]> ", "")
    child.expect_exact("Pool 2 of 9> ")
    stop(child)
    farewell = finish(child)
    assert child.exitstatus == status
    assert status is None or f"stackpool play --resume {latest_game_path()}" in farewell
    assert "won after 2 swaps" in play(["As 8c 8d 8h 8s", ""], "--resume").out


def test_practice_on_an_ascii_console():
    child = spawn("quads", "--seed", "3", PYTHONIOENCODING="ascii")
    child.expect_exact("Stack  3h 8d 7d 3d Jd")
    reply(child, "Swap> ", "3h 2c")
    child.expect_exact("Better to give up")
    reply(child, "Swap> ", "quit")
    finish(child)
    assert child.exitstatus == 0
    assert spell(Game.load(latest_game_path()).stack) == "2c 8d 7d 3d Jd"
