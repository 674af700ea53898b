"""A researcher's own strategy, named as `module:attribute`."""

import re
import sys
from pathlib import Path

import pytest

from stackpool import InputError
from stackpool.experiments.runner.run import run

DOCS = Path(__file__).parents[2] / "docs"
FIRST = "def choose(position):\n    return position.stack[0], position.pool[0]\n"
FORMS = """
import numpy as np

def function(position):
    return position.stack[0], position.pool[0]

def text(position):
    return f"{position.stack[0]} {position.pool[0]}"

class Notes:
    def __init__(self, place: int = 1):
        self.place, self.seen = place, 0

    def choose(self, position):
        assert self.seen == len(position.discards), "another game has used these notes"
        self.seen += 5
        return position.stack[self.place], position.pool[self.place]

class Batched:
    def start(self, deck, target, games, rng):
        def player(batch):
            batch.stacks[:] = 0
            return np.zeros(len(batch), int)
        return player
"""


def config(*strategies, games=200):
    return f"targets = 1\ngames = {games}\nstrategies = [{', '.join(strategies)}]\n"


def test_every_form_plays_the_same_games(write, summary):
    write("forms.py", FORMS)
    names = (
        "'forms:function'",
        "'forms.py:text'",
        "{name='forms:Notes', place=0}",
        "'forms:Batched'",
    )
    rows = summary(config(*names))
    assert len({(row["wins"], row["pools"], row["regret"]) for row in rows}) == 1
    assert int(rows[0]["wins"]) > 0


@pytest.mark.parametrize("init", [True, False])
def test_a_package_beside_the_config_with_its_own_imports(write, summary, init):
    if init:
        write("my_package/__init__.py", "")
    write(
        "my_package/rules.py", "def greedy(p):\n    from .parts import choose\n    return choose(p)"
    )
    write("my_package/parts.py", FIRST)
    assert summary(config("'my_package.rules:greedy'"))[0]["strategy"] == "my_package.rules:greedy"


def test_an_installed_module_is_found_and_fingerprinted(write, summary, monkeypatch):
    monkeypatch.syspath_prepend(write("site-packages/shelved.py", FIRST).parent)
    write("site-packages/shelved-1.0.dist-info/METADATA", "Name: shelved")
    summary(config("'shelved:choose'"))
    write("site-packages/shelved.py", FIRST.replace("0", "1"))
    with pytest.raises(InputError, match=r"shelved\.py changed"):
        summary(config("'shelved:choose'"))


def test_two_configs_may_each_have_a_module_of_one_name(write, tmp_path, read_rows, no_figures):
    for place in "01":
        write(f"{place}/mine.py", FIRST.replace("0", place))
        run(write(f"{place}/c.toml", config("'mine:choose'")), tmp_path / place, 1)
    assert read_rows(tmp_path / "0/summary.csv") != read_rows(tmp_path / "1/summary.csv")
    assert str(tmp_path) not in "".join(sys.path)


@pytest.mark.parametrize(
    "draw", ["rng.integers(25)", "random.randrange(25)", "np.random.randint(25)"]
)
def test_chance_is_seeded_however_it_is_drawn(write, summary, draw):
    code = f"import random, numpy as np\ndef choose(p, rng):\n    return p.swaps[{draw}]"
    write("dice.py", code)
    first = summary(config("'dice:choose'"), "one")
    assert first == summary(config("'dice:choose'"), "two")
    assert first != summary(config("'dice:choose'") + "seed = 2", "three")


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("def choose(p): return p.pool[0], p.stack[0]", r"Illegal move \(\w\w, \w\w\).*not in the"),
        ("def choose(p): pass", "Illegal move None"),
        ("def choose(p): return 0, 1", r"Illegal move \(0, 1\)"),
        ("def choose(p): return p.stack[0], 'Zz'", "Illegal move .*'Zz'"),
        ("class choose:\n  def start(*_): return lambda b: [25] * len(b)", r"Illegal moves \[25"),
        ("def choose(p):\n    return 1 / 0", "ZeroDivisionError at bad.py, line 2"),
        ("def choose(p) return", "SyntaxError.*bad.py, line 1"),
        ("import not_installed", "ModuleNotFoundError at bad.py, line 1"),
        ("def chose(p): pass", "Did you mean chose?"),
        ("choose = 3", "Name a function or a class"),
        ("class choose:\n    def pick(self, p): pass", "needs a method choose"),
    ],
)
def test_a_fault_is_named_and_can_be_mended_in_place(cli, write, tmp_path, no_figures, code, named):
    write("bad.py", code)
    command = "run", write("c.toml", config("'bad:choose'")), "--out", tmp_path / "out", "--jobs", 1
    outcome = cli(*command)
    assert outcome.status == 2 and re.search(f"bad:choose.*{named}", outcome.err)
    write("bad.py", FIRST)
    assert cli(*command).status == 0


def test_a_file_named_like_a_python_module_is_refused(write, summary):
    write("random.py", FIRST)
    with pytest.raises(InputError, match="Rename the file"):
        summary(config("'random:choose'"))


def test_the_manuals_example(write, summary):
    manual = (DOCS / "experiments.md").read_text(encoding="utf-8")
    code, text = (
        (DOCS / "examples/experiments" / name).read_text()
        for name in ("hoarder.py", "hoarder.toml")
    )
    assert code in manual and text in manual
    write("hoarder.py", code)
    optimal, *hoarders = summary(text.replace("games = 2000", "games = 60"))
    regrets = [float(row["regret"]) for row in hoarders]
    assert float(optimal["regret"]) == 0 <= regrets[-1] < regrets[0]
