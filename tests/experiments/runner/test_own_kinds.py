"""A researcher's own kind, in a file beside its config."""

import re
from pathlib import Path

import pytest

from stackpool import InputError
from stackpool.experiments.runner.run import remake, run

KIND = """
from helper import SIDES
from stackpool.experiments.runner.config import Settings
from stackpool.experiments.runner.jobs import Job
from stackpool.experiments.runner.report import Report

class Config(Settings):
    rolls: int = 40

def roll(shard):
    return {"total": shard.rng("dice").integers(SIDES, size=shard.size).sum()}

def jobs(config):
    yield Job("named", roll, config.rolls, 10)
    yield Job("closure", lambda shard: {"total": config.rolls + SIDES})

def report(config, results):
    rows = ({"total": results.total(key)["total"]} for key in ("named", "closure"))
    return Report("Dice", [], {"summary.csv": rows})
"""


@pytest.fixture
def config(write):
    write("helper.py", "SIDES = 6")
    write("my_dice.py", KIND)
    return write("config.toml", "kind = 'my-dice'")


def test_the_manuals_kind_runs(write, summary):
    manual = (Path(__file__).parents[3] / "docs/experiment-kinds.md").read_text(encoding="utf-8")
    write("opening_wins.py", manual.split("```python")[1].split("```")[0])
    (row,) = summary("kind = 'opening-wins'\ntargets = 1\ngames = 30000")
    assert float(row["low"]) < 123_552 / 2_598_960 < float(row["high"])


def test_workers_run_the_source_that_was_fingerprinted(config, write, tmp_path, read_rows):
    # Once it is loaded, this kind deletes its own files, so no worker can read them.
    vanish = "\n    for f in Path(__file__).parent.glob('*.py'): f.unlink()"
    run(config, tmp_path / "one", 1)
    listing = "def jobs(config):"
    write("my_dice.py", "from pathlib import Path" + KIND.replace(listing, listing + vanish))
    run(config, tmp_path / "two", 2)
    assert not list(tmp_path.glob("*.py"))
    rows = read_rows(tmp_path / "two/summary.csv")
    assert rows == read_rows(tmp_path / "one/summary.csv") and rows[1]["total"] == "46"


def test_a_study_is_stale_once_its_code_changes_and_not_before(config, write, tmp_path, read_rows):
    assert remake(config, 1) and not remake(config, 1)
    write("helper.py", "SIDES = 20")
    with pytest.raises(InputError, match=r"helper\.py changed"):
        run(config, tmp_path, 1)
    assert remake(config, 1) and read_rows(tmp_path / "summary.csv")[1]["total"] == "60"


def test_a_file_named_like_a_built_in_kind_is_used_only_if_asked_for(config, write, summary):
    write("strategies.py", KIND)
    assert summary("targets = 1\nstrategies = 'random'\ngames = 2")[0]["games"] == "2"
    assert summary("kind = 'strategies.py'", "own")[1]["total"] == "46"
    with pytest.raises(InputError, match="Did you mean my-dice"):
        summary("kind = 'my-dise'")
    with pytest.raises(InputError, match=r"absent\.py is not beside the config"):
        summary("kind = 'absent.py'")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("def report", "def rapport", "has no report"),
        ("Config(Settings)", "Config", "subclass of Settings"),
        ("def roll(shard):", "def roll(shard)", "SyntaxError.*line 10"),
        ("from helper", "from hleper", "ModuleNotFoundError at my_dice.py, line 2"),
        (".sum()}", ".sum() + ''}", "Error at my_dice.py, line 11"),
        (".sum()}", ".sum(), 'no': None}", "dict of numbers"),
        ("config.rolls, 10", "config.rols, 10", "AttributeError at my_dice.py, line 14"),
        ("config.rolls, 10", "prepare=lambda: 1 / 0", "ZeroDivisionError at my_dice.py, line 14"),
        ('Job("closure"', 'Job("named"', "same key"),
        ('(key)["total"]', '(key)["sum"]', "KeyError at my_dice.py, line 18"),
        ("return Report", "Report", "must return a Report"),
    ],
)
def test_a_fault_is_named(config, cli, write, tmp_path, old, new, named):
    write("my_dice.py", KIND.replace(old, new))
    outcome = cli("run", config, "--out", tmp_path / "out", "--jobs", 1)
    assert outcome.status == 2 and re.search(f"my_dice.py.*{named}", " ".join(outcome.err.split()))
