"""Variants held to independent solvers, at full size and on small decks."""

import json
import random
from itertools import product
from pathlib import Path

import numpy as np
import oracle
import pytest
from drawing import drawn_deck, drawn_rules

import stackpool
from stackpool import InputError, Position, Target, make_deck
from stackpool.solver.batch import Batch, best_moves
from stackpool.solver.cards import CARDS
from stackpool.solver.deck import Twist
from stackpool.solver.methods import hands
from stackpool.solver.methods.tables.table import Tables
from stackpool.solver.position import PASS
from stackpool.solver.rules import Rules
from stackpool.strategies.methods import move_chances, solved_opening
from stackpool.strategies.simulator import deals, play

REFERENCE = json.loads(Path(__file__).with_name("house-rules.json").read_text())


@pytest.mark.parametrize("number", range(len(REFERENCE)))
def test_small_variants_match_an_independent_solver(number):
    case = REFERENCE[number]
    deck = make_deck(case["deck"], **case["rules"])
    position = Position.parse(deck, case["target"], case["stack"], case["pool"])
    chances = move_chances(Batch.of([position]), "normal")
    assert {chance.basis for chance in chances} == {"exact"}
    found = {
        "pass" if swap == PASS else f"{swap.discard} {swap.take}": chances[position.move(swap)].win
        for swap in position.swaps
    }
    assert found == pytest.approx(case["win"], abs=1e-9)


@pytest.mark.parametrize(
    ("rules", "four_of_a_kind", "royal_flush"),
    [
        ({"may_pass": True}, 0.919470013094, 0.646290390167),
        ({"short_last_pool": True}, 0.995358462707, 0.791317055759),
        ({"pool_size": 3}, 0.931489592116, 0.795477202381),
        ({"pool_size": 4}, 0.890754588638, 0.664919355334),
        ({"pool_size": 6}, 0.791048964564, 0.403903189470),
        ({"pool_size": 7}, 0.770325289279, 0.333642698133),
        ({"wraparound": True}, 0.918957957630, 0.644704126641),
    ],
)
def test_the_whole_deck_is_solved_under_each_rule(rules, four_of_a_kind, royal_flush):
    found = [solved_opening(make_deck(**rules), Target(target)) for target in (6, 8)]
    assert {chance.basis for chance in found} == {"exact"}
    assert [chance.win for chance in found] == pytest.approx(
        [four_of_a_kind, royal_flush], abs=1e-11
    )


def test_a_long_game_on_a_small_deck_is_searched_to_its_end():
    deck = "Qh Ts Qc 9c Ad Td Jh As Tc Jd Ah 9s 9d Th Kc Jc Kd"
    rules = {"pool_size": 2, "may_pass": True, "or_better": True}
    hint = stackpool.hint("full house", "Qh Ts Qc 9c Ad", "Td Jh", deck=deck, **rules)
    wins = {f"{swap.discard} {swap.take}": swap.win for swap in hint.swaps}
    assert {swap.basis for swap in hint.swaps} == {"exact"}
    # These come from an independent solver, which works card by card.
    found = [wins[swap] for swap in ("None None", "9c Jh", "Qc Td")]
    assert found == pytest.approx([0.998941798942, 0.996825396825, 1], abs=1e-11)


@pytest.mark.parametrize(("size", "cards"), [(2, 17), (3, 20), (4, 21), (5, 24), (6, 24), (7, 24)])
def test_the_decks_that_the_method_calls_exact_are_always_searched(size, cards):
    for short, most in product((False, True), (None, 3, 4, 5, 6)):
        deck = make_deck(
            CARDS[:cards], pool_size=size, may_pass=True, short_last_pool=short, max_pools=most
        )
        batch = Batch.of([Position(deck, Target.FLUSH, CARDS[:5], CARDS[5 : 5 + size])])
        assert hands.is_late(batch) or hands._always_finished(batch)


@pytest.mark.parametrize(
    "options", [{"pool_size": 2, "may_pass": True}, {"pool_size": 3, "short_last_pool": True}]
)
@pytest.mark.parametrize("missing", [0, 1])
def test_a_small_variants_odds_are_searched_and_agree_with_its_table(options, missing):
    deck = make_deck("aces kings Qs Qh Qd Js Jh", missing=missing, **options)
    searched = hands.Hands().opening(deck, Target.FULL_HOUSE)
    tabled = Tables().opening(deck, Target.FULL_HOUSE)
    assert (searched.win, searched.pools) == pytest.approx((tabled.win, tabled.pools), abs=1e-12)
    assert deck.pools > 2 and searched.pools > 1


def test_the_largest_deck_lasts_its_79_smallest_pools():
    deck = make_deck("Ts Js Qs Ks As 157xJk", jokers="blank", pool_size=2, short_last_pool=True)
    assert deck.pools == 79
    # Every card is dealt, so the royal flush fails only if two of its cards share a Pool.
    assert 0.93 < solved_opening(deck, Target.ROYAL_FLUSH).win < 0.95


def test_the_simulator_plays_each_variant_as_single_positions_do():
    rng, numbers = random.Random(25), np.random.default_rng(25)
    for _ in range(40):
        target = Target(rng.randint(1, 8))
        deck = drawn_deck(rng, target)
        deck = deck.under(**drawn_rules(rng, deck.ace_low).changes)
        order, played = deals(deck, 1, numbers), []

        def player(batch, played=played):
            assert not batch.forgotten
            played.append((batch, numbers.integers(batch.moves, size=1)))
            return played[-1][1]

        won, pools = play(player, deck, target, order)
        cards = tuple(CARDS[card] for card in order[0])
        stack, discards = cards[:5], ()
        sizes = oracle.pool_sizes(len(cards) - 5, **deck.rules.changes)
        for (batch, moves), size in zip(played, sizes, strict=False):
            position = Position(deck, target, stack, cards[5 + len(discards) :][:size], discards)
            shown = batch.position(0)  # Copies of a card may stand in other places.
            assert (sorted(shown.stack), shown.unseen) == (sorted(stack), position.unseen)
            assert (shown.pool, shown.pools_left) == (position.pool, batch.pools_left)
            stack, discarded = position.after(shown.swap_of(moves[0]))
            assert sorted(batch.stacks_after()[0, moves[0]]) == sorted(stack)
            assert sorted(batch.after(moves).stacks[0]) == sorted(stack)
            discards += discarded
        assert won[0] == (target in oracle.targets_made(stack, *deck.goal(target)[1:]))
        assert pools[0] == len(played) and (won[0] or len(played) == len(sizes))


@pytest.mark.parametrize("size", range(2, 8))
@pytest.mark.parametrize("may_pass", [False, True])
def test_a_score_for_pools_of_five_serves_any_pool(size, may_pass):
    pool = ["2c", "3d", "4h", "5s", "6c", "7d", "8h"][:size]
    deck = make_deck(pool_size=size, may_pass=may_pass)
    batch = Batch.of([Position.parse(deck, 6, "As Kd Qh Jc Ts", pool)])

    def score(fives):
        return (2.0 ** fives.stacks_after()).sum(axis=2)

    def only_fives(fives):
        assert (fives.pool_size, fives.moves) == (5, 25)
        return score(fives)

    assert np.array_equal(batch.by_fives(only_fives), score(batch))


def test_among_equal_moves_a_swap_comes_before_the_pass():
    position = Position.parse(make_deck(may_pass=True), 6, "As Kd Qh Jc Ts", "2c 3d 4h 5s 6c")
    batch, level = Batch.of([position]), np.zeros((1, 26))
    assert position.swap_of(best_moves(batch, level, level)[0]) == position.swaps[0]
    assert position.swap_of(best_moves(batch, level - np.eye(26)[-1], level)[0]) == PASS


def test_a_rule_that_can_make_no_difference_is_no_twist():
    assert not make_deck(max_pools=9).twists
    assert not make_deck(remove="2c 2d", short_last_pool=True).twists
    assert make_deck(max_pools=9, short_last_pool=True).twists == Twist.MAX_POOLS


@pytest.mark.parametrize(
    "rules",
    [{"pool_size": 1}, {"pool_size": 8}, {"max_pools": 0}, {"max_pools": 2.5}, {"may_pass": "no"}],
)
def test_rules_out_of_range_are_refused(rules):
    with pytest.raises(InputError) as caught:
        Rules(**rules)
    assert [caught.value.field] == list(rules)


def test_wraparound_needs_the_low_ace():
    with pytest.raises(InputError, match="Wraparound"):
        make_deck(wraparound=True, ace_low=False)


def test_a_tablebase_refuses_a_variant_by_name(tmp_path):
    with pytest.raises(InputError, match="--may-pass"):
        stackpool.odds(7, may_pass=True, tablebase=tmp_path)
