"""The tablebase solver against the search, and its files."""

import json
from contextlib import nullcontext, suppress

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from stackpool import InputError, Target, make_deck
from stackpool.solver import progress
from stackpool.solver.cards import JOKER, tally
from stackpool.solver.deck import Deck
from stackpool.solver.methods.runs import values as runs
from stackpool.solver.methods.tablebase import solving
from stackpool.solver.methods.tablebase.folder import INDEX, Folder
from stackpool.solver.methods.tablebase.lookup import ROUNDING, Tablebase, open_tablebase
from stackpool.solver.methods.tablebase.solving import Solver, why_unsolvable
from stackpool.strategies.simulator import play, shuffles

TO_SEVEN = make_deck(remove="eights nines tens faces")


def opening_win(tablebase):
    positions, shares = tablebase.openings(tablebase.deck)
    return 1 - shares @ tablebase.fails(positions)


def worst_error(tablebase, deck, games):
    """Against the search, as a share of the proved bound, over every move in some games."""
    rng, errors = np.random.default_rng(0), [0]

    def player(batch):
        positions = runs.move_positions(batch)
        fails = tablebase.fails(positions)
        error = np.abs(fails - runs.solve(positions)[0]).max()
        errors.append(error / (ROUNDING * batch.pools_left + 1e-12))
        best = fails.reshape(-1, 25).argmin(axis=1)
        return np.where(batch.games % 2, best, rng.integers(25, size=len(batch)))

    play(player, deck, Target.STRAIGHT_FLUSH, shuffles(deck.cards, games, rng))
    return max(errors)


@st.composite
def small_decks(draw):
    cards = {JOKER: draw(st.integers(0, 3))}
    for suit in range(4):
        first, length = draw(st.integers(0, 8)), draw(st.sampled_from([0, 3, 5, 6, 7, 9, 13]))
        cards |= {4 * ((place - 1) % 13) + suit: 1 for place in range(first, 13)[:length]}
    for card in draw(st.sets(st.sampled_from(list(cards)), max_size=2)):
        cards[card] = 0
    counts = tally(card for card, copies in cards.items() for _ in range(copies))
    assume(10 <= sum(counts) <= 27)
    return Deck(tuple(counts), "blank", draw(st.booleans()))


@settings(max_examples=25)
@given(small_decks())
@example(make_deck("hearts spades"))
@example(make_deck("hearts 2c 3c 4c 5c 6c 2d 3d 4d 5d 6d Ks Ks"))
def test_values_are_within_their_rounding_of_the_search(deck):
    assume(not why_unsolvable(deck))
    assert worst_error(Solver(deck).solve(1), deck, 20) <= 1


def test_pools_that_merge_into_few_draws_do_not_overflow():
    # Two bare windows to a suit leave few different draws, each with thousands of ways.
    deck = make_deck(remove="sixes queens kings")
    tablebase = Solver(deck).solve(1)
    positions, _ = tablebase.openings(deck)
    error = tablebase.fails(positions) - runs.solve(positions)[0]
    assert np.abs(error).max() <= ROUNDING * deck.pools


@pytest.mark.parametrize(
    ("removed", "win"), [("eights nines", 0.515764), ("nines", 0.715328), ("", 0.860780)]
)
def test_short_decks_match_an_independent_solver(removed, win):
    tablebase = Solver(make_deck(remove=f"{removed} tens faces")).solve(2)
    assert opening_win(tablebase) == pytest.approx(win, abs=1e-5)


def test_it_serves_its_deck_with_five_cards_removed():
    tablebase, fewer = Solver(TO_SEVEN).solve(1), TO_SEVEN.changed(remove="Ah 7s 7d 4c 6s")
    assert tablebase.serves(fewer) and worst_error(tablebase, fewer, 40) <= 1
    for other in (fewer.changed(remove="2c"), fewer.changed(add="8c", remove="2c")):
        assert not tablebase.serves(other)
    assert not tablebase.serves(make_deck(TO_SEVEN, ace_low=False))


def solve_into(path, jobs=1):
    folder = Folder.for_solving(path, TO_SEVEN)
    with folder.locked():
        Solver(TO_SEVEN, folder).solve(jobs)
    return {file.name: file.read_bytes() for file in path.glob("[!.]*")}


def test_a_stopped_solve_carries_on_to_the_same_bytes(tmp_path, monkeypatch):
    whole, path, done = solve_into(tmp_path / "whole", 3), tmp_path / "stopped", []
    monkeypatch.setattr(solving, "SAVE_SECONDS", 0)

    def stop_after_a_few(label, total):
        def advance(steps):
            done.append(steps)
            if label.startswith("Solving") and len(done) % 12 == 0:
                raise KeyboardInterrupt

        return nullcontext(advance)

    left = []
    while (needs := Solver(TO_SEVEN, Folder.for_solving(path, TO_SEVEN)).needs).positions:
        left.append(needs.core_seconds)
        with progress.watched_by(stop_after_a_few), suppress(KeyboardInterrupt):
            solve_into(path)
        if len(left) == 1:
            with pytest.raises(InputError, match="is unfinished"):
                Tablebase.read(path)
    assert len(left) > TO_SEVEN.pools and left == sorted(set(left), reverse=True)
    assert solve_into(path) == whole


@pytest.mark.parametrize("name", ["states.bin", "after-pool-0.bin", "after-pool-3.bin"])
@pytest.mark.parametrize("harm", ["flip", "cut", "empty", "delete", "swap"])
def test_damage_is_noticed_and_mended(tmp_path, name, harm):
    whole = solve_into(tmp_path)
    open_tablebase(tmp_path)
    content = bytearray(whole[name])
    content[-7] ^= 1
    harmed = {
        "flip": content,
        "cut": whole[name][:-1],
        "empty": b"",
        "swap": whole["after-pool-1.bin"],
    }
    (tmp_path / name).unlink()
    if harm in harmed:
        (tmp_path / name).write_bytes(harmed[harm])
    with pytest.raises(InputError, match=f"damaged: {name}"):
        open_tablebase(tmp_path)
    assert solve_into(tmp_path) == whole


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"format": 2}, "tablebase-format"),
        ({"ace_low": False}, "damaged-tablebase"),
        ({"deck": "2c 3c 4c 5c 6c 7c"}, "damaged-tablebase"),
        ({"deck": None}, "damaged-tablebase"),
        ({"crc32": 7}, "damaged-tablebase"),
    ],
)
def test_a_changed_index_is_refused(tmp_path, change, code):
    (tmp_path / INDEX).write_text(json.dumps(json.loads(solve_into(tmp_path)[INDEX]) | change))
    with pytest.raises(InputError) as refusal:
        open_tablebase(tmp_path)
    assert refusal.value.code == code
