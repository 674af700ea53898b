"""A cache is only a cache, and what is shipped is what the code would make today."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import stackpool
from stackpool import Target
from stackpool.experiments import precompute
from stackpool.solver.deck import STANDARD
from stackpool.solver.methods.tables import store
from stackpool.solver.methods.tables.table import deck_table
from stackpool.strategies.advisor.odds import STANDARD_ODDS, standard_odds
from stackpool.strategies.methods import opening_chance

ROOT = Path(__file__).parents[2]
POSITION = {"stack": "Ah 7h 2h 9c Kd", "pool": "3h 4s Qd 8c 8d"}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Ask as a new process would, with only the cache folder remembered."""
    monkeypatch.setenv("STACKPOOL_CACHE", str(tmp_path / "cache"))

    def hint():
        monkeypatch.setattr(store, "_tables", {})
        return stackpool.hint(6, **POSITION, add="As Ks Qs Js Ts 9s 9s").to_dict()

    return hint


def test_a_saved_table_is_used(ask, monkeypatch):
    first = ask()
    monkeypatch.setattr("stackpool.solver.methods.tables.table.DeckTable.solve", None)
    assert ask() == first


@pytest.mark.parametrize("harm", ["cut short", "empty", "flipped", "stale", "pickled"])
def test_a_damaged_table_changes_nothing(ask, harm):
    first = ask()
    (path,) = store.cache_folder().iterdir()
    content, slots = path.read_bytes(), store.current("four-of-a-kind").copy()
    slots["fail"] = 0.5
    match harm:
        case "stale":
            np.savez(path, slots=slots, stamp="other code")
        case "pickled":
            np.savez(path, slots=np.array([None]), stamp=store._stamp())
        case "flipped":
            path.write_bytes(content[:500] + content[500:-1000][::-1] + content[-1000:])
        case _:
            path.write_bytes(content[: len(content) // 2 * (harm == "cut short")])
    assert ask() == first


def test_an_unwritable_cache_changes_nothing(ask, tmp_path, monkeypatch):
    first = ask()
    (tmp_path / "file").touch()
    monkeypatch.setenv("STACKPOOL_CACHE", str(tmp_path / "file" / "cache"))
    assert ask() == first


def test_a_full_table_starts_again_and_is_still_saved(ask, monkeypatch):
    monkeypatch.setattr(store, "MOST_EXTENDED", 1000)
    monkeypatch.setattr(store, "_tables", {})
    stackpool.hint(6, **POSITION, add="aces kings queens")
    full = set(store.current("four-of-a-kind")["key"])
    first = ask()
    assert full - set(store.current("four-of-a-kind")["key"])
    monkeypatch.setattr("stackpool.solver.methods.tables.table.DeckTable.solve", None)
    assert ask() == first


def python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | environment, stdout=subprocess.PIPE
    )


def test_two_processes_may_write_at_once(ask):
    code = f"""import json, stackpool
print(json.dumps(stackpool.hint(6, **{POSITION}, add="As Ks Qs Js Ts 9s 9s").to_dict()))"""
    writers = [python(code) for _ in range(2)]
    assert [json.loads(writer.communicate()[0]) for writer in writers] == [ask()] * 2


def test_compiled_code_survives_a_damaged_cache_and_none(tmp_path):
    code = """import numpy as np
from stackpool.strategies.habit import top_moves
print(top_moves(np.eye(25)[[7]], np.zeros(1))[0])"""

    def run(**environment):
        return python(code, NUMBA_CACHE_DIR=str(tmp_path), **environment).communicate()[0].strip()

    assert run() == b"7"
    for pattern in ("*.nbc", "*.nbi"):
        paths = list(tmp_path.rglob(pattern))
        assert paths
        for path in paths:
            path.write_bytes(path.read_bytes()[:40])
        assert run() == b"7"
    # With this locator alone numba finds no folder, as in a read-only install with no home.
    assert run(NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator") == b"7"


@pytest.mark.parametrize("encoding", ["ascii", "cp850", "utf-8"])
def test_any_console_gets_a_standard_hint_without_numba(encoding):
    code = f"""import atexit, sys
atexit.register(lambda: print("numba" in sys.modules))
from stackpool.cli.main import main
main(["hint", "royal", "--stack", "{POSITION["stack"]}", "--pool", "Qh 4s 5d 8c 8d"])"""
    out = python(code, PYTHONIOENCODING=encoding, FORCE_COLOR="1").communicate()[0].decode(encoding)
    assert ("Q♥" if encoding == "utf-8" else "take the Qh") in out
    assert out.split()[-1].endswith("False")


@pytest.mark.parametrize("target", list(map(Target, (1, 2, 5, 6, 8))))
def test_shipped_tables_are_current(target):
    made = precompute.standard_slots(deck_table(STANDARD, target))
    made, shipped = (
        np.sort(s[s["key"] != 0], order="key") for s in (made, store.shipped(str(target)))
    )
    assert np.array_equal(made["key"], shipped["key"])
    for column in ("fail", "pools"):
        np.testing.assert_allclose(shipped[column], made[column], rtol=1e-12)
    solved = opening_chance(STANDARD, target)
    chance = standard_odds()[target]
    assert (chance.win, chance.pools) == pytest.approx((solved.win, solved.pools), abs=1e-12)


@pytest.mark.parametrize("target", [Target.STRAIGHT, Target.FLUSH])
def test_shipped_estimates_are_current(target):
    assert precompute.probe(target) == json.loads(STANDARD_ODDS.read_text())[str(target)]["probe"]
