"""The command line: what all commands share, and `hint`, `odds` and `task`."""

import io
import json
import re
import sys
import time

import pytest
from typer.main import get_command

import stackpool
from stackpool.cli.main import COMMANDS, build
from stackpool.terminal import ProgressDisplay, adapt_to_console

STACK, POOL = "Ah 7h 2h 9c Kd", "3h 4s Qd 8c 8d"


def test_commands_print_the_objects_that_python_returns(cli):
    for arguments, answer in [
        (("hint", "quads", "--stack", STACK, "--pool", POOL), stackpool.hint(6, STACK, POOL)),
        (("odds",), stackpool.odds()),
        (("odds", "royal", "--add", "As", "--add", "2c"), stackpool.odds(8, add="As 2c")),
        (("task", "MECHANIC", "10", "--rank", "4"), stackpool.task("MECHANIC 10", 4)),
    ]:
        assert json.loads(cli(*arguments, "--json").out) == answer.to_dict()


def test_commands_for_people(cli):
    hint = cli("hint", "full", "house", "--stack", STACK, "--pool", POOL, "--all").out.splitlines()
    assert hint[0].startswith("Give up the ")
    assert len(hint) == 4 + 25
    assert (
        "Royal flush is impossible: the deck has no tens." in cli("odds", 8, "--remove", "T*").out
    )
    assert "3 tries" in cli("task", "MECHANIC 10", "--rank", 4, "--crystals", 20).out


def test_bad_input_on_the_command_line(cli):
    status, out, err = cli("hint", "flush", "--stack", "Ah", "7h", "--pool", POOL, "--json")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "Put quotes round" in err


@pytest.mark.parametrize(
    "command",
    [
        ("hint", 8, "--stack", STACK, "--pool", "3h 4h Qd 8c 8d"),
        ("odds", 8),
        ("task", 9, "--rank", 1),
    ],
)
def test_a_text_answer_names_the_deck_that_was_read(cli, command):
    assert "48 cards, without 2s 3s 4s 5s" in cli(*command, "--remove", "2s, 3s, 4s, 5s").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("odds", "--deck-file", "a.deck", "--deck-file=b.deck"),
        ("task", "PILOT 9", "--rank", 1, "--rank", 2),
        ("bridge", "roll", "--dice", 2, "--dice", 3),
    ],
)
def test_a_single_option_given_twice_is_refused(cli, arguments):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert "is given more than once" in err


@pytest.mark.parametrize("command", [*COMMANDS, "bridge roll"])
def test_help_shows_no_python_types(cli, command):
    status, out, _ = cli(*command.split(), "--help")
    assert status == 0
    assert re.findall(r"\[\[|<(?:list|int|str|float|path)", out) == []


@pytest.mark.parametrize("columns", [60, 80])
@pytest.mark.parametrize("group", [[], ["bridge"]])
def test_help_lists_each_command_whole_under_those_who_use_it(cli, monkeypatch, group, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    status, out, _ = cli(*group, "--help")
    assert status == 0 and max(map(len, out.splitlines())) <= columns
    sections = [part for part in out.split("\n\n") if part.startswith("For ")]
    rows = [row.split() for part in sections for row in re.split(r"\n  (?=\S)", part)[1:]]
    program = get_command(build(group))
    commands = (program.commands["bridge"] if group else program).commands
    assert len(sections) > 1 and sorted(row[0] for row in rows) == sorted(commands)
    for name, *words in rows:
        # A line may break at a hyphen, so spaces are left out of the comparison.
        assert "".join(words) == "".join(commands[name].help.partition("\n\n")[0].split())


@pytest.mark.parametrize("encoding", ["ascii", "cp850", "cp1252"])
def test_a_narrow_console_gets_plain_signs(monkeypatch, encoding):
    console = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    monkeypatch.setattr(sys, "stdout", console)
    adapt_to_console()
    print("\u22121 ≥ K♠ Čapek", flush=True)
    assert console.buffer.getvalue().strip() == b"-1 >= Ks Capek"


def test_long_work_says_how_long_is_left(monkeypatch, capsys):
    with ProgressDisplay()("Solving", 8) as advance:
        later = time.monotonic() + 240
        monkeypatch.setattr(time, "monotonic", lambda: later)
        advance(2)
    assert capsys.readouterr().err == "Solving: 25%, about 12 min left\n"
