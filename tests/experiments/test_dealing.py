"""Riffled, gathered and one-card-changed deals have the distributions that they claim."""

from collections import Counter
from itertools import pairwise, permutations
from math import comb

import numpy as np
import pytest
from scipy.stats import chisquare

from stackpool.experiments import dealing
from stackpool.solver.batch import Batch
from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import STANDARD
from stackpool.solver.position import Position
from stackpool.solver.targets import Target
from stackpool.strategies.counting import Counting
from stackpool.strategies.misinformed import Unaware
from stackpool.strategies.simulator import have_won, play, shuffles

DEALS = 30_000


def tallied(orders):
    return Counter(map(tuple, orders.tolist()))


@pytest.mark.parametrize("riffles", [1, 2, 3])
def test_riffles_follow_bayer_and_diaconis(riffles):
    cards, packets = 4, 2**riffles
    start = np.tile(np.arange(cards, dtype=np.int8), (DEALS, 1))
    seen = tallied(dealing.riffled(start, np.random.default_rng(1).random(start.shape), riffles))
    expected = {}
    for order in permutations(range(cards)):
        rising = 1 + sum(a > b for a, b in pairwise(np.argsort(order)))
        if ways := comb(packets + cards - rising, cards):
            expected[order] = DEALS * ways / packets**cards
    assert set(seen) == set(expected)
    assert chisquare([seen[order] for order in expected], list(expected.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("edit", "card", "cards"),
    [
        (dealing.with_card, 2, [0, 1, 1, 2, 2]),
        (dealing.without_card, 1, [0, 1, 2]),
        (dealing.without_card, 2, [0, 1, 1]),
    ],
)
def test_a_deal_with_one_card_changed_is_still_uniform(edit, card, cards):
    rng = np.random.default_rng(1)
    seen = tallied(edit(shuffles([0, 1, 1, 2], DEALS, rng), card, rng.random(DEALS)))
    assert set(seen) == set(permutations(cards))
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_gathered_deck_has_the_last_stack_on_top_and_the_undealt_cards_in_place():
    target, orders = Target.FOUR_OF_A_KIND, shuffles(STANDARD.cards, 300, np.random.default_rng(1))

    def player():
        return Counting().start(STANDARD, target, 300, np.random.default_rng(2))

    won, pools = play(player(), STANDARD, target, orders)
    piles = dealing.gathered(player(), STANDARD, target, orders)
    assert (np.sort(piles) == np.arange(52)).all()
    assert (have_won(STANDARD.goal(target), piles) == won).all() and not won.all()
    undealt = np.arange(52) >= 5 * (pools[:, None] + 1)
    assert (piles[undealt] == orders[undealt]).all()


class Spy:
    def __init__(self):
        self.views = []

    def start(self, deck, target, games, rng):
        return lambda batch: self.views.append(batch) or np.zeros(len(batch), np.int64)


def test_an_unaware_player_knows_only_the_changes_that_have_turned_up():
    deck = STANDARD.changed(add="As", remove="2c 3c 4c 5c")
    pool = parse_cards("9h 9d Th Td Jd")
    stacks = [parse_cards(stack) for stack in ("As Kd Kh 7c 8c", "As As Kh 7c 8c")]
    batch = Batch.of([Position(deck, Target.ROYAL_FLUSH, stack, pool) for stack in stacks])
    spy = Spy()
    Unaware(spy).start(deck, Target.ROYAL_FLUSH, 2, np.random.default_rng(1))(batch)
    for view, stack, believed in zip(
        spy.views, stacks, (STANDARD, STANDARD.changed(add="As")), strict=True
    ):
        honest = Position(believed, Target.ROYAL_FLUSH, stack, pool)
        assert view.deck == believed and view.pools_left == honest.pools_left == 8
        assert view.unseen.tolist() == [list(honest.unseen)]


def test_an_unaware_player_sees_a_legal_position_at_a_short_last_pool():
    deck, spy = STANDARD.changed(remove="2c").under(short_last_pool=True), Spy()
    rng = np.random.default_rng(1)
    player = Unaware(spy).start(deck, Target.ROYAL_FLUSH, 1, rng)
    play(player, deck, Target.ROYAL_FLUSH, shuffles(deck.cards, 1, rng))
    positions = [view.position(0) for view in spy.views]
    assert [len(position.pool) for position in positions] == [5] * 9 + [1]
    assert positions[-1].pools_left == sum(positions[-1].unseen) == 0
