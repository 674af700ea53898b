"""A deck that was counted at more cards than its file names."""

import json
import random

import pytest

import stackpool
from stackpool import InputError, Position
from stackpool.solver.cards import CARDS

ROYAL = {"stack": "As Ks Qs 2c 3c", "pool": "4d 5d 6d 7h 9c"}


@pytest.fixture
def counted(write):
    return write("counted.deck", "standard\ncount 57\n")


def test_odds_play_ten_pools_and_allow_for_five_useless_cards(counted):
    odds = stackpool.odds("royal", deck=counted)
    (row,) = odds.rows
    (useless,) = stackpool.odds("royal", add="2c 3d 4h 5s 6c").rows
    assert useless.win == pytest.approx(0.6816, abs=5e-5)
    assert row.basis == "estimated"
    assert row.low < useless.win < row.win < row.high < 0.95
    assert "5 added cards that you have yet to see" in odds.to_dict()["assumption"]


@pytest.mark.parametrize("strategy", ["optimal", "closest"])
def test_a_task_carries_the_assumption(cli, counted, strategy):
    arguments = "task", "PILOT 9", "--rank", 1, "--deck-file", counted, "--strategy", strategy
    answer = json.loads(cli(*arguments, "--json").out)
    assert answer["high"] - answer["low"] > 0.1
    assert "5 added cards" in answer["assumption"]


def test_a_hint_counts_the_pools_and_takes_a_second_copy_for_an_unknown_card(counted):
    hint = stackpool.hint("royal", "As As Qs 2c 3c", ROYAL["pool"], effort="quick", deck=counted)
    assert hint.pools_left == 9
    assert {swap.basis for swap in hint.swaps} == {"estimated"}
    assert "4 added cards" in hint.assumption


def test_a_target_that_only_an_unknown_card_could_complete_is_not_called_impossible(write):
    deck = write("short.deck", "euchre\nremove tens\ncount 21\n")
    (row,) = stackpool.odds("royal", deck=deck).rows
    assert row.reason is None
    assert row.low == 0 < row.win < row.high


def test_late_intervals_hold_the_value_of_the_true_deck_on_every_row(counted):
    rng, rows, held = random.Random(57), 0, 0
    deck = stackpool.make_deck(counted)
    for _ in range(60):
        added, target = rng.choices(CARDS[:52], k=5), rng.randint(1, 8)
        cards = rng.sample([*CARDS[:52], *added], 10 + rng.choice([35, 40]))
        cards = cards[:5], cards[5:10], cards[10:]
        truth = stackpool.hint(Position.parse(stackpool.make_deck(add=added), target, *cards))
        true_wins = {swap.swap: swap.win for swap in truth.swaps}
        for swap in stackpool.hint(Position.parse(deck, target, *cards)).swaps:
            rows += 1
            held += swap.low - 1e-12 <= true_wins[swap.swap] <= swap.high + 1e-12
    assert rows > 1000
    assert held / rows > 0.95


@pytest.mark.parametrize(
    "call", [stackpool.sheet, lambda deck: stackpool.design("8<50%", deck=deck)]
)
def test_what_needs_every_card_refuses_the_deck(counted, call):
    with pytest.raises(InputError, match="counted at 57 cards but names only 52"):
        call(deck=counted)


def test_the_chance_is_near_the_mean_over_every_card_that_it_could_be(write):
    (row,) = stackpool.odds("royal", deck=write("one.deck", "standard\ncount 53\n")).rows
    wins = [stackpool.odds("royal", add=card).rows[0].win for card in ("2c", "As")]
    assert row.win == pytest.approx((32 * wins[0] + 20 * wins[1]) / 52, abs=0.004)


@pytest.mark.parametrize(
    ("options", "unknown"), [({"missing": 0}, 5), ({"missing": 2}, 7), ({"add": "2c 3c"}, 3)]
)
def test_no_option_undoes_the_count(counted, options, unknown):
    deck = stackpool.make_deck(counted, **options)
    assert (deck.real_size, deck.unknown) == (57, unknown)
    hint = stackpool.hint("royal", **ROYAL, effort="quick", deck=deck)
    assert (hint.pools_left, hint.swaps[0].basis) == (9, "estimated")
