"""`stackpool tablebase`, and the answers that come from what it makes."""

import json
import os
import shutil
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from fastapi.testclient import TestClient

import stackpool
from stackpool import Game, InputError, make_deck
from stackpool.service.server import create_app
from stackpool.solver import machine
from stackpool.solver.methods.tablebase.folder import Folder

SHORT = "eights nines tens faces"
CARDS = {"stack": "Ah 2h 5c 6c 7d", "pool": "3h 4c 6d 2s 3s"}


@pytest.fixture
def made(cli, tmp_path):
    outcome = cli("tablebase", "--out", tmp_path / "made", "--remove", SHORT, "--jobs", 2)
    assert outcome.status == 0
    assert all(word in outcome.err for word in ("positions", "second", "memory", "disk"))
    assert "51.576% (bounded" in outcome.out
    return tmp_path / "made"


def test_a_finished_tablebase_is_not_solved_again(cli, made):
    again = cli("tablebase", "--out", made, "--remove", SHORT, "--json")
    answer, odds = json.loads(again.out), stackpool.odds(7, remove=SHORT, tablebase=made).rows[0]
    assert "to solve" not in again.err
    assert (answer["basis"], answer["win"]) == (odds.basis, odds.win) == ("bounded", odds.win)


def test_hints_hold_the_exact_values_at_every_pool(made):
    lengths = []
    for seed in range(12):
        game = Game.from_seed(make_deck(remove=SHORT), 7, seed)
        while not game.over:
            exact, hint = stackpool.hint(game), stackpool.hint(game, tablebase=made)
            truths = {swap.swap: swap for swap in exact.swaps}
            assert hint.status == exact.status
            for swap in hint.swaps:
                truth = truths[swap.swap]
                assert swap.low <= truth.win <= swap.high <= swap.low + 1e-4
                assert (swap.basis == "exact") == (truth.win == 0 or truth.pools == 0)
                lengths.append(swap.pools - truth.pools)
            game = game.play(hint.swaps[seed % 3].swap)
    assert np.abs(lengths).mean() < 0.03


def test_what_it_does_not_hold_is_answered_as_without_it(made):
    for question in ({"target": 7, "forgotten": 5}, {"target": "flush"}):
        asked = question | CARDS | {"remove": SHORT}
        assert stackpool.hint(**asked, tablebase=made) == stackpool.hint(**asked)


def test_odds_solves_a_short_deck_on_the_spot():
    row = stackpool.odds(7, remove="tens faces").rows[0]
    assert row.basis == "bounded" and row.low <= 0.860780 <= row.high <= row.low + 1e-4


def test_a_tablebase_for_another_deck_is_an_error_wherever_it_is_named(cli, made, tmp_path):
    game = Game.from_seed(make_deck("piquet"), 7, 1)
    game.save(tmp_path / "game.txt")
    for arguments in (
        ("hint", 7, "--stack", CARDS["stack"], "--pool", CARDS["pool"]),
        ("odds",),
        ("odds", 7, "--remove", SHORT, "--no-ace-low"),
        ("odds", 7, "--remove", SHORT, "--missing", 5),
        ("play", 7, "--seed", 1, "--save", tmp_path / "practice.txt"),
        ("review", tmp_path / "game.txt"),
        ("serve", "--port", 0),
    ):
        outcome = cli(*arguments, "--tablebase", made)
        assert outcome.status == 2 and "for another deck: 28 cards" in outcome.err
    for subject in (game, game.position):
        with pytest.raises(InputError, match="another deck"):
            stackpool.hint(subject, tablebase=made)


def test_a_server_uses_its_tablebase_for_the_decks_that_it_serves(made):
    with TestClient(create_app(make_deck(remove=SHORT, tablebase=made))) as client:
        for change, basis in (({}, "bounded"), ({"remove": "7s"}, "exact")):
            hint = client.post("/v1/hint", json={"target": 7} | CARDS | change).json()
            assert hint["swaps"][0]["basis"] == basis


def test_the_advised_swap_is_graded_best(made):
    asked = CARDS | {"remove": SHORT, "tablebase": made}
    first, *_, last = stackpool.hint(7, **asked).swaps
    verdicts = [stackpool.grade(7, ranked.swap, **asked).verdict for ranked in (first, last)]
    assert verdicts == ["best", "blunder"]


def test_a_missing_or_damaged_tablebase_is_an_error(made):
    with pytest.raises(InputError, match="There is no tablebase in"):
        stackpool.hint(7, **CARDS, remove=SHORT, tablebase=made / "nowhere")
    (made / "after-pool-2.bin").write_bytes(b"junk")
    with pytest.raises(InputError, match="is damaged"):
        stackpool.hint(7, **CARDS, remove=SHORT, tablebase=made)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--add", "5h"), "second copy"),
        (("--add", "Jk", "--jokers", "wild"), "wild joker"),
        (("--missing", 2), "missing"),
        (("--remove", "fives tens"), "no straight flush"),
        (("--deck", "2h 3h 4h 5h 6h"), "too short"),
        (("--remove", SHORT, "--jobs", 0), "--jobs"),
    ],
)
def test_what_cannot_be_solved_is_refused(cli, tmp_path, options, cause):
    outcome = cli("tablebase", "--out", tmp_path / "new", *options)
    assert outcome.status == 2 and cause in outcome.err and not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("module", "name", "lack"),
    [(psutil, "virtual_memory", "memory"), (shutil, "disk_usage", "disk")],
)
def test_too_little_room_is_refused_before_any_work(cli, tmp_path, monkeypatch, module, name, lack):
    monkeypatch.setattr(module, name, lambda *_: SimpleNamespace(available=1000, free=1000))
    outcome = cli("tablebase", "--out", tmp_path / "new", "--remove", SHORT)
    assert outcome.status == 2 and f"of {lack}, and only" in outcome.err
    assert not (tmp_path / "new").exists()


def test_a_folder_with_another_use_is_left_alone(cli, made):
    before = {file: file.read_bytes() for file in made.iterdir()}
    assert "another deck" in cli("tablebase", "--out", made, "--deck", "piquet").err
    for path in (made.parent, made / "states.bin"):
        assert "not a tablebase" in cli("tablebase", "--out", path, "--deck", "piquet").err
    with Folder.open(made).locked():
        assert "is at work" in cli("tablebase", "--out", made, "--remove", SHORT).err
    assert {file: file.read_bytes() for file in made.iterdir()} == before


def contents(folder):
    """The index is compared as data, since the order of its checksums means nothing."""
    files = {file.name: file.read_bytes() for file in folder.glob("[!.]*")}
    return files | {"tablebase.json": json.loads(files["tablebase.json"])}


@pytest.mark.parametrize("kept", [None, 0, 100, -3])
def test_a_lost_index_is_remade_from_the_layers_without_solving_them(cli, made, kept):
    whole, index = contents(made), made / "tablebase.json"
    index.unlink() if kept is None else index.write_bytes(index.read_bytes()[:kept])
    with pytest.raises(InputError, match="stackpool tablebase --out"):
        stackpool.hint(7, **CARDS, remove=SHORT, tablebase=made)
    again = cli("tablebase", "--out", made, "--remove", SHORT)
    assert again.status == 0 and "to solve" not in again.err
    assert contents(made) == whole


@pytest.mark.parametrize("kept", [0, -4])
def test_a_layer_cut_short_along_with_the_index_is_solved_again(cli, made, kept):
    whole = contents(made)
    (made / "tablebase.json").write_text("{")
    (made / "after-pool-1.bin").write_bytes(whole["after-pool-1.bin"][:kept])
    again = cli("tablebase", "--out", made, "--remove", SHORT)
    assert again.status == 0 and "to solve" in again.err
    assert contents(made) == whole


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("2h 3h 4h 5h 6h 7h kings queens 9c", "2h 3h 4h 5h 6h kings queens 9c 9d"),
        # These differ only in their junk, so they have the same states and positions.
        ("2h 3h 4h 5h 6h kings queens 9c 9d", "2h 3h 4h 5h 6h kings queens 9c 9d 9s"),
        ("2h 3h 4h 5h 6h kings queens 9c 9d", "2h 3h 4h 5h 6h kings 9c"),
        ("2h 3h 4h 5h 6h kings 9c", "2h 3h 4h 5h 6h kings queens 9c 9d"),
    ],
)
def test_another_decks_layers_are_neither_used_nor_overwritten(cli, tmp_path, own, other):
    path = tmp_path / "made"
    assert cli("tablebase", "--out", path, "--deck", own).status == 0
    (path / "tablebase.json").write_text("{")
    before = {file: file.read_bytes() for file in path.iterdir()}
    outcome = cli("tablebase", "--out", path, "--deck", other)
    assert outcome.status == 2 and "do not match this deck" in outcome.err
    assert {file: file.read_bytes() for file in path.iterdir()} == before


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_it_counts_only_the_cores_that_it_may_use(cli, tmp_path):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})  # This is what `taskset` does.
    machine.cores.cache_clear()
    try:
        assert machine.cores() == 1
        assert "on 1 thread," in cli("tablebase", "--out", tmp_path / "new", "--remove", SHORT).err
    finally:
        os.sched_setaffinity(0, allowed)
        machine.cores.cache_clear()


def test_it_counts_only_the_memory_that_a_container_allows(cli, tmp_path, monkeypatch):
    limit, taken = tmp_path / "memory.max", SimpleNamespace(rss=10**8)
    monkeypatch.setattr(machine, "MEMORY_LIMITS", (tmp_path / "absent", limit))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**10))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: taken)
    # "max" is no limit under cgroups 2, and a huge number is none under cgroups 1.
    for text, free in (("max", 10**10), (2**63 - 4096, 10**10), (10**8 + 5000, 5000)):
        limit.write_text(f"{text}\n")
        assert machine.free_memory() == free
    outcome = cli("tablebase", "--out", tmp_path / "new", "--remove", SHORT)
    assert outcome.status == 2 and "of memory, and only 5.0 kB is free" in outcome.err
