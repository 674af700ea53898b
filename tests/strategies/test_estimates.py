"""The estimates, forced onto cases whose true values are known, and hints on secret decks."""

import random
from dataclasses import replace

import numpy as np
import oracle
import pytest
from drawing import knowledge

import stackpool
from stackpool import Deck, Position, Target, make_deck
from stackpool.experiments.kinds.coverage import judge
from stackpool.experiments.sampling import DECK_KINDS
from stackpool.experiments.solved_cases import _partly_known_fails, solved_position
from stackpool.solver.batch import Batch
from stackpool.solver.cards import CARDS, tally
from stackpool.solver.methods.hands import Hands
from stackpool.strategies.estimates import Estimates
from stackpool.strategies.estimates.moves import POOL_COST
from stackpool.strategies.estimates.openings import estimate_opening
from stackpool.strategies.methods import solved_opening
from stackpool.strategies.simulator import deals

STACK, POOL = "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d"


def test_where_failure_is_rare_the_advised_swap_is_the_one_of_least_cost():
    checked = 0
    for seed in range(12):
        game = stackpool.Game.from_seed(None, Target(3 + seed % 2), seed)
        while not game.over and game.pools_dealt < 5:
            swaps = stackpool.hint(game).swaps
            if swaps[0].basis == "estimated" and swaps[0].win > 0.9995:
                costs = [1 - swap.win + POOL_COST * swap.pools for swap in swaps]
                assert costs[0] == pytest.approx(min(costs), abs=1e-9)
                assert all(swap.low <= swap.win <= swap.high for swap in swaps)
                checked += 1
            game = game.play(swaps[len(swaps) // 2])
    assert checked > 20


def test_intervals_hold_for_every_swap_on_each_kind_of_deck():
    rng = np.random.default_rng(2024)
    cases = [solved_position(kind, rng) for kind in DECK_KINDS for _ in range(3)]
    rows, held, miss, loss, _ = np.array([judge(*case, "quick") for case in cases]).T
    assert held.sum() >= 0.95 * rows.sum() > 200
    assert miss.max() < 0.05
    assert loss.max() < 0.015


@pytest.mark.parametrize("target", range(1, 9))
def test_every_row_on_an_odd_deck_agrees_with_the_oracle(target):
    rng, rows = random.Random(target), []
    for _ in range(3):
        suits = rng.sample(range(4), 4 if target in (5, 6) else 2)
        ranks = range(10, 13) if target in (1, 2, 5, 6) else range(7, 13)
        kinds = [4 * rank + suit for rank in ranks for suit in suits] + [52] * rng.randrange(2)
        cards = [
            CARDS[c] for c in rng.choices(kinds, [1 + 3 * (c % 4 == suits[0]) for c in kinds], k=21)
        ]
        deck = Deck(tuple(tally(cards)), rng.choice(["wild", "blank"]))
        position = Position(deck, Target(target), tuple(cards[:5]), tuple(cards[5:10]))
        if position.won:
            continue
        value = oracle.solver(target, position.goal.wild)
        estimates = Estimates().chances(Batch.of([position]), "normal")
        for swap in stackpool.hint(position).swaps:
            win, pools = value(position.after(swap.swap)[0], cards[10:], 2)
            assert (swap.basis, swap.win, swap.pools) == (
                "exact",
                *map(pytest.approx, (win, pools)),
            )
            estimate = estimates[position.move(swap.swap)]
            rows.append(max(estimate.low - win, win - estimate.high))
    assert np.mean(np.array(rows) < 1e-12) >= 0.9
    assert max(rows) < 0.02


def test_swaps_that_count_alike_are_still_told_apart():
    discards = "Tc 8c 3h Td 3c Jh Ad 6c 3s Qc 8s Jd 6s 8h Ts 9c Qh 9h 7c As Ks 7h 2d 9d 8d"
    cards = "Jk 4c 5s Jc 6h", "4d Th 7s 2h Js", discards
    best = stackpool.hint(7, *cards, add="Jk", jokers="wild").swaps[0]
    assert (str(best.discard), str(best.take), best.basis) == ("5s", "2h", "exact")
    assert best.win == pytest.approx(0.5383, abs=5e-5)


def test_a_better_hand_is_seen_coming():
    cards = "3h 7h 4h 8h 6h", "8h As Ah Jh Ah"
    for effort in ("quick", "normal"):
        swaps = stackpool.hint(1, *cards, effort=effort, deck="2x hearts As").swaps
        assert str(swaps[0].discard) == "8h"
        for swap, win in zip(swaps, [0.94716] + [0.92533] * 4 + [0] * 15, strict=True):
            assert swap.low - 1e-5 <= win <= swap.high + 1e-5


@pytest.mark.parametrize(("target", "options"), [(6, {"add": "As Ks 7d"}), (8, {"missing": 7})])
def test_odds_hold_the_solved_value(target, options):
    deck = make_deck(**options)
    found, solved = (
        estimate_opening(deck, Target(target), 0.4),
        solved_opening(deck, Target(target)),
    )
    assert found.low < solved.win < found.high < found.low + 0.03
    assert found.pools == pytest.approx(solved.pools, abs=0.05)


@pytest.mark.parametrize("target", [3, 6, 7])
def test_missing_cards_with_none_seen_are_forgotten_discards(target):
    missing = stackpool.hint(target, STACK, POOL, missing=5, effort="quick")
    assert missing.swaps == stackpool.hint(target, STACK, POOL, forgotten=5, effort="quick").swaps
    assert "5 missing cards" in missing.assumption


def test_a_secret_deck_gets_the_chance_of_a_player_who_does_not_know_it():
    deck = make_deck("euchre", remove="9c 9d", missing=2, seen="queens jacks tens Kc")
    position = Position.parse(deck, Target(6), "Ah Ad Kh 9h Tc", "Kd Qc Jc Td 9s")
    candidates = tuple(card for card in CARDS if position.candidates[card])
    known = tuple(card for card in CARDS if position.unseen[card] and card not in candidates)
    value = oracle.secret_solver(6)
    estimates = Estimates().chances(Batch.of([position]), "normal")
    for swap in position.swaps[::3]:
        win, _ = value(position.after(swap)[0], known, candidates, 2, 2)
        assert estimates[position.move(swap)].low <= win <= estimates[position.move(swap)].high


def test_once_every_known_card_is_dealt_the_rest_are_equally_likely():
    cards = {"stack": STACK, "pool": POOL, "missing": 3}
    assert stackpool.hint(6, **cards, seen="Kh 8c").swaps == stackpool.hint(6, **cards).swaps


def test_only_candidates_go_missing_from_a_deal():
    deck = replace(make_deck("euchre"), missing=3, seen=make_deck("euchre", remove="aces").counts)
    orders = deals(deck, 2000, np.random.default_rng(1))
    assert (np.sort(orders) == deck.cards).all()
    assert (orders[:, -3:] >= 48).all()
    assert (orders[:, :5] >= 48).mean() == pytest.approx(1 / 21, abs=0.01)


def test_a_suit_of_two_ranks_is_no_way_to_a_flush():
    deck = "2x6d 9x6h 4x6s 2x7d 2x7h 3x7s 4x8d 4x8s"
    position = Position.parse(make_deck(deck), Target.FLUSH, "6h 8s 6d 6h 8d", "8s 7h 8s 8d 8d")
    batch = Batch.of([position])
    true = 1 - Hands().values(batch, "deep").fail[0]
    for chance, win in zip(Estimates().chances(batch, "quick"), true, strict=True):
        assert chance.low - 0.05 < win < chance.high + 0.05


def test_a_secret_deck_that_leaves_no_chance_says_so():
    diamonds = {"deck": "12x2d 9x5d 9x9d", "missing": 1, "seen": "4x2d"}
    assert stackpool.hint(1, "9d 9d 9d 5d 9d", "9d 2d 5d 9d 5d", **diamonds).status == "lost"
    one_gone = {
        "deck": "spades 2c 2d 2h",
        "missing": 1,
        "seen": "twos 3s 4s 5s 6s 7s 8s 9s Qs Ks As",
    }
    assert stackpool.odds(8, **one_gone).rows[0].reason


def test_the_truth_for_a_partly_known_straight_is_the_oracles():
    deck = make_deck("euchre", missing=2, seen="queens jacks tens nines Kc Kd Kh")
    position = Position.parse(deck, Target(3), "9h 9c Th Qc Qd", "9d 9s Qh Qs Tc")
    value = oracle.secret_solver(3)
    fails = _partly_known_fails(Batch.of([position]))
    for swap in position.swaps[::6]:
        win, _ = value(position.after(swap)[0], *knowledge(position), 2)
        assert 0 < win < 1
        assert 1 - fails[position.move(swap)] == pytest.approx(win, abs=1e-12)
