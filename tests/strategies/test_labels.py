"""Every method that says it covers a position is held to the plain oracle."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import oracle
import pytest
from drawing import drawn_position, drawn_rules, knowledge

import stackpool
from stackpool import Position, make_deck
from stackpool.solver.batch import Batch
from stackpool.solver.cards import spread
from stackpool.solver.deck import Twist
from stackpool.solver.methods.tablebase.folder import Folder
from stackpool.solver.methods.tablebase.solving import Solver
from stackpool.strategies.methods import methods
from stackpool.strategies.optimal import optimal_moves

PARTLY_KNOWN = json.loads(Path(__file__).with_name("partly-known.json").read_text())


def solved(deck, path):
    folder = Folder.for_solving(path, deck)
    with folder.locked():
        Solver(deck, folder).solve(1)
    return replace(deck, tablebase=path)


@pytest.fixture(scope="module")
def tablebase_deck(tmp_path_factory):
    return solved(make_deck(remove="eights nines tens faces As"), tmp_path_factory.mktemp("solved"))


def test_every_label_is_true_under_every_mix_of_twists(tablebase_deck, tmp_path):
    rng, in_doubt, estimates = random.Random(20), Counter(), []
    shorter = solved(tablebase_deck.under(max_pools=3), tmp_path)
    cases = [
        *[{}] * 40,
        *[{"deck": tablebase_deck, "target": 7}] * 25,
        *[{"deck": shorter, "target": 7}] * 15,
        *[{"rules": drawn_rules, "most_unseen": 10}] * 90,
        *[{"rules": drawn_rules, "most_unseen": 10, "target": 8}] * 15,
    ]
    for case in cases:
        position = drawn_position(rng, **case)
        batch, deck = Batch.of([position]), position.deck
        # The last swap is the pass, if there is one.
        swaps = [rng.choice(position.swaps), position.swaps[-1]]
        swaps.append(position.swap_of(optimal_moves(batch)[0]))
        rules = deck.rules.changes
        value = oracle.secret_solver(position.target, position.goal.wild, deck.ace_low, **rules)
        sizes = oracle.pool_sizes(deck.real_size - 5, **rules)[position.pool_number :]
        rest = *knowledge(position), sizes
        truths = {position.move(swap): value(position.after(swap)[0], *rest) for swap in swaps}
        for method in methods(batch.twists):
            effort = "quick" if method.basis == "estimated" else "normal"
            if not (method.covers(batch, effort)[0] and (found := method.chances(batch, effort))):
                continue
            for move, (win, pools) in truths.items():
                chance, name = found[move], type(method).__name__
                held = chance.low - 1e-12 <= win <= chance.high + 1e-12
                if chance.basis == "estimated":
                    estimates.append(held)
                    continue
                assert held, (name, position)
                assert (chance.high == 0) == (win < 1e-13), (name, position)
                if chance.basis == "exact":
                    assert chance.pools == pytest.approx(pools, abs=1e-9), (name, position)
                in_doubt.update((name, twist) for twist in (None, *batch.twists) if 0 < win < 1)
    assert sum(estimates) > 0.95 * len(estimates) > 60
    # Each method must have been tried, on results in doubt, under each twist that it supports.
    for method in methods(Twist.NONE):
        for twist in (None, *method.supports) if method.basis != "estimated" else ():
            assert in_doubt[type(method).__name__, twist] >= 2, (method, twist)


def test_a_tablebase_is_not_asked_about_forgotten_discards(tablebase_deck):
    cards = "Ad 3s 5c 2h 4c", "6d 7s 7c 2c 6h", "4d 4s Ah"
    best = stackpool.hint(Position.parse(tablebase_deck, 7, *cards, forgotten=2)).swaps[0]
    assert (best.basis, best.win) == ("exact", pytest.approx(0.4579, abs=5e-5))


def test_a_quick_hint_sees_that_a_flush_is_not_two_pair():
    cards = "7h 3h 9h Jh Th", "Qh Ah As 5h 2h"
    swaps = stackpool.hint(1, *cards, effort="quick", deck="2x hearts As Kd 7c").swaps
    flush = next(swap for swap in swaps if (str(swap.discard), str(swap.take)) == ("3h", "2h"))
    assert str(swaps[0].take) == "As"
    assert flush.low < 0.9244 < flush.high
    assert flush.win < 0.97


@pytest.mark.parametrize("case", PARTLY_KNOWN, ids=lambda c: f"{c['target']}-{c['positions']}")
def test_partly_known_decks_match_an_independent_solver(case):
    given = {name: case[name] for name in ("stack", "pool", "discards", "missing", "seen")}
    swaps = stackpool.hint(case["target"], **given).swaps
    assert {swap.basis for swap in swaps} == {"exact"}
    found = {f"{swap.discard} {swap.take}": swap.win for swap in swaps}
    assert found == pytest.approx(case["win"], abs=1e-9)


@pytest.mark.parametrize("target", [6, 8])
def test_a_partly_known_deck_from_a_fresh_shuffle_is_the_mean_over_its_openings(target):
    cards = "As Ks Qs Js Ts Ah Ad Ac Kh Kd Kc 2c 2d 3c 3d 3h"
    deck = make_deck(cards, missing=2, seen="As Ks Qs Ah Kh Kd 2c 2d 3c 3d 3h")
    value, wins = oracle.secret_solver(target), []
    for gone in combinations(spread(deck.candidates), 2):
        for stack in combinations([card for card in deck.cards if card not in gone], 5):
            rest = [card for card in deck.cards if card not in stack]
            sure = [card for card in rest if deck.seen[card]]
            wins.append(value(stack, sure, [c for c in rest if c not in sure], 2, 1)[0])
    (row,) = stackpool.odds(target, deck=deck).rows
    assert (row.basis, row.win) == ("exact", pytest.approx(sum(wins) / len(wins), abs=1e-12))


def test_a_second_copy_of_a_card_that_was_dealt_is_not_solved():
    """Dealing an As makes the other likelier, so the truth is 1/3 and not the tables' 1/2."""
    seen = "As Ks Qs Js 2c 3c 4c 5c 6c 7d 8d 9d Td Jd"
    options = {"deck": f"{seen} As Ts", "missing": 1, "seen": seen}
    hint = stackpool.hint(8, "As Ks Qs Js 3c", "4c 5c 6c 7d 8d", **options)
    assert hint.swaps[0].basis == "estimated"
