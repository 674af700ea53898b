"""The exact solvers against the card-by-card oracle, and against values found independently."""

import json
import random
from pathlib import Path

import oracle
import pytest

import stackpool
from stackpool import Deck, Position, Target
from stackpool.solver.batch import Batch
from stackpool.solver.cards import CARDS, JOKER, tally
from stackpool.solver.methods.hands import Hands
from stackpool.solver.methods.runs import values as runs
from stackpool.solver.methods.tables.table import deck_table
from stackpool.solver.reach import within_reach
from stackpool.strategies.methods import appraise

REFERENCE, ANY_DECK = (
    json.loads((Path(__file__).with_name("data") / name).read_text())
    for name in ("positions.json", "any-deck.json")
)


def small_position(rng, target, unseen, pools_left, *, duplicates=0, kinds=None):
    """A position whose cards lie close together, so that every target has a real chance."""
    ranks = [12, 0, 1, 2, 3, 4, 5] if target != 8 and rng.random() < 0.5 else range(6, 13)
    suits = 3 if target in (3, 4, 7, 8) else 4
    cards = [4 * rank + suit for rank in ranks for suit in range(suits)]
    cards += [4 * rank + 3 for rank in ranks if suits == 3][:4]
    jokers = rng.choice([None, "blank", "wild"])
    count = unseen + 10 - (rng.choice([1, 1, 2]) if jokers else 0)
    if kinds:
        start = rng.randrange(3)
        cards = rng.choices(cards[start :: 1 if target in (1, 2, 5, 6) else 3][:kinds], k=count)
    else:
        cards = rng.sample(cards, count - duplicates)
        cards += rng.choices(cards, k=duplicates)
    cards += [JOKER] * (unseen + 10 - count)
    rng.shuffle(cards)
    deck = Deck(tuple(tally(cards)), jokers, rng.random() < 0.7)
    stack, pool = (tuple(CARDS[card] for card in part) for part in (cards[:5], cards[5:10]))
    return Position(deck, Target(target), stack, pool, (), 5 * (deck.pools - 1 - pools_left))


def check_against_oracle(position, swaps):
    value = oracle.solver(position.target, position.goal.wild, position.deck.ace_low)
    unseen = [card for card in CARDS for _ in range(position.unseen[card])]
    grades = appraise(Batch.of([position]), "normal")
    assert grades.solved[0]
    for swap in swaps:
        stack, move = position.after(swap)[0], position.move(swap)
        win, pools = value(stack, unseen, position.pools_left)
        assert 1 - grades.fail[0, move] == pytest.approx(win, abs=1e-12)
        assert grades.pools[0, move] == pytest.approx(pools, abs=1e-9)
        assert within_reach(position.goal, stack, position.unseen, position.pools_left) == (win > 0)


@pytest.mark.parametrize("target", range(1, 9))
def test_late_positions_agree_with_the_oracle(target):
    rng = random.Random(target)
    for case in range(6):
        unseen, pools_left = [(10, 2), (11, 2), (12, 1)][case % 3]
        position = small_position(rng, target, unseen, pools_left, duplicates=case // 3 * 3)
        check_against_oracle(position, rng.sample(position.swaps, 1 + case % 3))


@pytest.mark.parametrize("target", range(1, 9))
def test_three_pools_of_duplicates_agree_with_the_oracle(target):
    rng = random.Random(target)
    for _ in range(2):
        position = small_position(rng, target, 15, 3, kinds=6)
        check_against_oracle(position, position.swaps[:1])


@pytest.mark.parametrize("target", [1, 2, 4, 5, 6, 7, 8])
def test_reductions_agree_with_the_search_over_hands(target):
    rng, compared = random.Random(100 + target), 0
    for case in range(80):
        position = small_position(rng, target, rng.randint(10, 13), 2, duplicates=case % 4)
        batch, table = Batch.of([position] * 2), deck_table(position.deck, position.target)
        if table or (target == 7 and runs.covers(batch).all()):
            compared += 1
            values = table.move_values(batch) if table else runs.Runs().values(batch)
            expected = Hands().values(batch)
            assert values.fail == pytest.approx(expected.fail, abs=1e-12)
            assert values.pools == pytest.approx(expected.pools, abs=1e-9)
    assert compared >= 5


@pytest.mark.parametrize("case", REFERENCE["positions"], ids=lambda c: f"{c['kind']}-{c['target']}")
def test_reference_positions(case):
    cards = {name: case[name] for name in ("stack", "pool", "discards", "deck")}
    hint = stackpool.hint(case["target"], **cards)
    assert {swap.basis for swap in hint.swaps} <= {"exact"}
    found = {f"{swap.discard} {swap.take}": swap.win for swap in hint.swaps}
    assert found == pytest.approx(case["win"], abs=1e-9)


@pytest.mark.parametrize("case", REFERENCE["decks"], ids=lambda case: str(case["target"]))
def test_reference_decks(case):
    (row,) = stackpool.odds(case["target"], deck=case["deck"]).rows
    assert row.basis == "exact"
    assert (row.win, row.pools) == pytest.approx((case["win"], case["pools"]), abs=1e-9)


@pytest.mark.parametrize("case", ANY_DECK[:-1], ids=lambda c: f"{c['target']}-{c['pools_left']}")
def test_reference_positions_with_jokers_and_duplicates(case):
    hint = ask(case)
    for swap in hint.swaps:
        assert swap.low - 1e-9 <= case["win"][f"{swap.discard} {swap.take}"] <= swap.high + 1e-9
    assert case["target"] < 3 or {swap.basis for swap in hint.swaps} == {"exact"}


def ask(case, effort="normal"):
    cards = {name: case[name] for name in ("stack", "pool", "discards", "deck", "jokers")}
    return stackpool.hint(case["target"], **cards, effort=effort)


def test_deep_searches_further():
    case = ANY_DECK[-1]
    assert ask(case).swaps[0].basis == "estimated"
    found = {f"{swap.discard} {swap.take}": swap.win for swap in ask(case, "deep").swaps}
    assert found == pytest.approx(case["win"], abs=1e-9)


@pytest.mark.parametrize("target", [6, 8])
def test_the_search_agrees_with_the_tables_four_pools_from_the_end(target):
    rng = random.Random(target)
    for _ in range(3):
        batch = Batch.of([small_position(rng, target, 21, 4, kinds=7)])
        expected, values = appraise(batch, "normal"), Hands().values(batch, "deep")
        assert values.fail == pytest.approx(expected.fail, abs=1e-12)
        assert values.pools == pytest.approx(expected.pools, abs=1e-9)


def test_standard_odds():
    rows = {row.target: row for row in stackpool.odds().rows}
    assert rows[1].win == 1
    assert 1 - rows[2].win == pytest.approx(1.227269e-8, rel=1e-6)
    assert 1 - rows[5].win == pytest.approx(2.432152e-8, rel=1e-6)
    assert (rows[6].win, rows[8].win) == pytest.approx((0.918957957630, 0.644704126641), abs=1e-12)
    pools = [rows[target].pools for target in (1, 2, 5, 6)]
    assert pools == pytest.approx([1.913332, 3.240648, 3.703923, 6.839103], abs=1e-6)
    assert all(rows[target].high - rows[target].low <= 1e-5 for target in (3, 4))


@pytest.mark.parametrize("jokers", ["blank", "wild"])
@pytest.mark.parametrize("target", [6, 8])
def test_two_jokers_are_exact_from_the_first_pool(target, jokers):
    deck = stackpool.make_deck(add="Jk Jk", jokers=jokers)
    assert deck_table(deck, Target(target))


def test_a_royal_is_a_straight_flush_with_one_window_to_a_suit():
    """Two different solvers, on the same game, for five Pools."""
    (royal,) = stackpool.odds(8, deck="piquet").rows
    (wheel,) = stackpool.odds(7, deck="aces twos threes fours fives 12xJk", jokers="blank").rows
    assert wheel.basis == royal.basis == "exact"
    assert (wheel.win, wheel.pools) == pytest.approx((royal.win, royal.pools), abs=1e-12)
