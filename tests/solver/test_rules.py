import random
from itertools import combinations, product

import numpy as np
import oracle
import pytest
from phevaluator import evaluate_cards

from stackpool.solver.cards import JOKER, parse_cards
from stackpool.solver.rules import Goal, wins
from stackpool.strategies.simulator import have_won


def test_every_five_card_hand_agrees_with_phevaluator():
    hands = list(combinations(range(52), 5))
    strength = np.array([evaluate_cards(*hand) for hand in hands])
    # The weakest strength of each category, from the royal flush down to two pair.
    expected = 8 - np.searchsorted([1, 10, 166, 322, 1599, 1609, 2467, 3325], strength)
    stacks = np.array(hands, np.int8)
    assert len(stacks) == 2_598_960
    for target in range(1, 9):
        assert np.array_equal(have_won(Goal(target), stacks), expected == target)


@pytest.mark.parametrize("wild", [False, True])
def test_duplicates_and_jokers_agree_with_the_plain_rules(wild):
    rng = random.Random(5)
    hands = []
    for number in range(240 if wild else 3000):
        ranks = rng.sample([(7 + number % 6 + step) % 13 for step in range(6)], rng.randint(1, 6))
        suits = rng.sample(range(4), rng.randint(1, 2))
        jokers = rng.randint(wild, 2) + (number % 100 == 0)
        cards = [4 * rng.choice(ranks) + rng.choice(suits) for _ in range(5 - jokers)]
        hands.append((*cards, *[JOKER] * jokers))
    for ace_low, or_better, wraparound in product((True, False), repeat=3):
        for target in range(1, 9) if ace_low or not wraparound else ():
            goal = Goal(target, wild, ace_low, or_better, wraparound)
            expected = [target in oracle.targets_made(hand, *goal[1:]) for hand in hands]
            assert [wins(goal, hand) for hand in hands] == expected
            assert have_won(goal, np.array(hands, np.int8)).tolist() == expected


@pytest.mark.parametrize(
    ("cards", "rulings", "target"),
    [
        ("As 2d 3c 4h 5s", {}, 3),
        ("As 2d 3c 4h 5s", {"ace_low": False}, None),
        ("As 2s 3s 4s 5s", {"ace_low": False}, 4),
        ("Qs Kd Ac 2h 3s", {}, None),
        ("Qs Kd Ac 2h 3s", {"wraparound": True}, 3),
        ("Qs Ks As 2s 3s", {"wraparound": True}, 7),
        ("Ts Js Qs Ks As", {}, 8),
        ("9s 9s 4s 4s 2s", {}, 4),
        ("9s 9s 9s 4s 4s", {}, 5),
        ("9s 9s 9s 9s 9s", {}, None),
        ("9s 9d 9c Jk Jk", {}, 2),
        ("9s 9d 9c Jk Jk", {"wild": True}, 6),
        ("Jk Jk Jk Jk Jk", {}, None),
        ("Jk Jk Jk Jk Jk", {"wild": True}, 8),
    ],
)
def test_rulings(cards, rulings, target):
    made = [t for t in range(1, 9) if wins(Goal(t, **rulings), parse_cards(cards))]
    assert max(made, default=None) == target
