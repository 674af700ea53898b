"""Weights files: every released format opens, and a faulty file is refused with its cause."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from stackpool.solver.batch import Batch
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.position import Position
from stackpool.solver.targets import Target
from stackpool.strategies.learned import Learned
from stackpool.strategies.learned.weights import SHIPPED, weights_file

SAMPLE = Path(__file__).parent / "fixtures" / "format-1.npz"  # the royal flush, on a euchre deck
FIRST, SECOND, LAST = (f"royal-flush.{layer}" for layer in ("first", "second", "last"))


def test_format_1_still_opens_and_means_the_same():
    (policy,) = Learned(SAMPLE).policies.values()
    deck = make_deck("euchre", add="Qh Jk", jokers="wild")
    position = Position.parse(deck, Target.ROYAL_FLUSH, "Ah Kh Qs Js 9c", "Th 9d Jk 9h Ad")
    costs = policy.log_costs(Batch.of([position]))[0, [20, 22, 12]]
    assert costs.tolist() == pytest.approx([-1.42623, -2.271762, -1.646516], abs=1e-5)


def test_weights_survive_a_round_trip():
    with np.load(SHIPPED) as saved:
        content = weights_file(Learned().policies.values(), str(saved["config"]))
        again = np.load(io.BytesIO(content))
        assert set(again) == {*saved, "rules"} and again["rules"] == "{}"
        assert all(np.array_equal(again[name], saved[name]) for name in set(saved) - {"format"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: a | {"format": 4}, "has format 4, and this Stackpool reads up to 3"),
        (lambda a: a | {"format": 3}, "does not say which rules"),
        (lambda a: a | {"format": 3, "rules": '{"pool_size": 9}'}, "does not say which rules"),
        (lambda a: a | {"format": [1, 1]}, "is not a Stackpool weights file"),
        (lambda a: {"weights": a[FIRST]}, "is not a Stackpool weights file"),
        (lambda a: a | {"format": 2}, f"wrong shape for {FIRST}"),
        (lambda a: {"format": 1}, "holds no target's weights"),
        (lambda a: {k: v for k, v in a.items() if k != SECOND}, f"lacks the array {SECOND}"),
        (lambda a: a | {FIRST: a[FIRST][:, 1:]}, f"wrong shape for {FIRST}"),
        (lambda a: a | {FIRST: a[FIRST][0]}, f"wrong shape for {FIRST}"),
        (lambda a: a | {SECOND: a[SECOND][1:]}, f"wrong shape for {SECOND}"),
        (lambda a: a | {LAST: a[LAST].repeat(2, axis=2)}, f"wrong shape for {LAST}"),
        (lambda a: a | {n: a[n][:0] for n in (FIRST, SECOND, LAST)}, "wrong shape"),
        (lambda a: {k.replace("royal-flush", "two-pair"): v for k, v in a.items()}, "wrong shape"),
        (lambda a: a | {LAST: a[LAST] * np.float32("nan")}, "not finite"),
        (lambda a: a | {LAST: a[LAST].astype(str)}, "not finite"),
        (lambda a: a | {LAST: a[LAST].astype(object)}, "is damaged"),  # a pickle
    ],
)
def test_wrong_weights_are_refused_with_the_cause(tmp_path, change, message):
    with np.load(SAMPLE) as saved:
        np.savez(tmp_path / "wrong.npz", **change(dict(saved)))
    with pytest.raises(InputError, match=rf"wrong\.npz .*{message}"):
        Learned(tmp_path / "wrong.npz")


def test_damaged_and_missing_files_are_refused(tmp_path):
    content, path = SAMPLE.read_bytes(), tmp_path / "weights.npz"
    with pytest.raises(InputError, match="Cannot read"):
        Learned(path)
    middle = len(content) // 2
    flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
    for damaged in (b"", b"targets = 8", content[:middle], flipped):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            Learned(path)


def test_weights_for_another_target_are_refused():
    with pytest.raises(InputError, match="no weights for flush, only for royal-flush"):
        Learned(SAMPLE).start(STANDARD, Target.FLUSH, 1, np.random.default_rng(1))


def test_playing_imports_no_scikit_learn_and_no_solver():
    script = """
import sys, numpy as np
from stackpool.solver.deck import STANDARD
from stackpool.solver.targets import Target
from stackpool.strategies.learned import Learned
from stackpool.strategies.simulator import play, shuffles
rng, target = np.random.default_rng(1), Target.FLUSH
player = Learned().start(STANDARD, target, 20, rng)
assert play(player, STANDARD, target, shuffles(STANDARD.cards, 20, rng)).won.all()
print(*sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.split())
    assert "stackpool.strategies.learned" in loaded
    assert not loaded & {"sklearn", "stackpool.experiments", "stackpool.solver.methods"}
