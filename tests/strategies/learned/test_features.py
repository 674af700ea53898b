from collections import Counter
from itertools import combinations
from math import comb, prod, sqrt

import numpy as np
import pytest

from stackpool.solver.batch import Batch
from stackpool.solver.cards import JOKER
from stackpool.solver.deck_options import make_deck
from stackpool.solver.plans import plans_for
from stackpool.solver.position import Position
from stackpool.solver.reach import within_reach
from stackpool.solver.rules import wins
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import (
    HOPELESS,
    OF_THE_HAND,
    WON,
    describe,
    set_of_each_feature,
)
from stackpool.strategies.learned.network import Network

DECKS = [
    make_deck(),
    make_deck("piquet", add="3xJk", jokers="wild"),
    make_deck(add="2xJk As As 5h", remove="nines", jokers="blank", ace_low=False),
    make_deck("3x standard 6xJk", jokers="wild"),
]


def positions(deck, target, count):
    rng = np.random.default_rng([deck.size, target])
    for _ in range(count):
        cards = [deck.cards[place] for place in rng.permutation(deck.size)]
        gone = 5 * int(rng.integers(deck.pools))
        named = 5 * int(rng.integers(gone // 5 + 1)) if rng.random() < 0.3 else gone
        seen = tuple(cards[:5]), tuple(cards[5:10]), tuple(cards[10 : 10 + named])
        yield Position(deck, target, *seen, gone - named)


def plain_features(position, stack):
    """The features of one Stack, from their definitions. None if no pattern can be filled."""
    goal, left, total = (
        position.deck.goal(position.target),
        position.pools_left,
        sum(position.unseen),
    )
    _, group_of, plans = plans_for(position.goal)
    halves = len(plans[0]) == 2
    patterns = {(part,) for plan in plans for part in plan} if halves else plans
    held, unseen = Counter(group_of[card] for card in stack), Counter()
    for card, count in enumerate(position.unseen):
        unseen[group_of[card]] += count
    wilds, spare = goal.wild * held[JOKER], goal.wild * unseen[JOKER]
    distances = {}
    for pattern in patterns:
        needs = [(group, copy) for group, need in pattern for copy in range(need)]
        gaps = sorted(max(0, held[g] + unseen[g] - c) for g, c in needs if c >= held[g])
        gaps = gaps if halves else gaps[wilds:]
        jokers, supplies = 0 if halves else spare, []
        for g, c in sorted(needs):
            if c >= held[g] and (supply := max(0, held[g] + unseen[g] - c)) in gaps:
                gaps.remove(supply)
                supplies.append(supply + jokers)
                jokers -= supply == 0 and jokers > 0
        if all(supplies) and len(supplies) <= left:
            distances.setdefault((len(needs), len(supplies)), []).append((needs, supplies))
    if not distances and not (goal.wild and halves):
        return None
    pace = 5 / total
    features = [pace * left, pace, wilds, spare * pace]
    for size in sorted({sum(need for _, need in pattern) for pattern in patterns}):
        uses = Counter()
        for missing in range(size + 1):
            at_distance = distances.get((size, missing), [])
            uses.update(each for needs, _ in at_distance for each in needs)
            in_time = [
                prod(1 - comb(total - 5 * left, n) / comb(total, n) for n in supplies)
                for _, supplies in at_distance
            ]
            soon = [prod(n / (n + total / 15) for n in supplies) for _, supplies in at_distance]
            features += map(sqrt, (len(at_distance), sum(in_time), sum(soon), max(soon, default=0)))
            for least in (1, 2):
                outs = sum(unseen[g] for (g, c), n in uses.items() if c == held[g] and n >= least)
                features.append(outs * pace)
            features.append(sum(c < held[g] for g, c in uses))
    return features


@pytest.mark.parametrize("target", Target, ids=str)
def test_compiled_features_match_their_definitions(target):
    compared = 0
    for position in (each for deck in DECKS for each in positions(deck, target, 6)):
        batch = Batch.of([position])
        features, (index,) = describe(batch)
        stacks = batch.stacks_after()[0].tolist()
        won = [bool(wins(batch.goal, stack)) for stack in stacks]
        assert (index == WON).tolist() == won
        if any(won) or not position.pools_left:
            assert not len(features)
            continue
        for row, stack in zip(index, stacks, strict=True):
            expected = plain_features(position, stack)
            assert (row == HOPELESS) == (expected is None)
            if expected:
                found = features[row, : len(expected)]
                np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-7)
                assert len(expected) + len(OF_THE_HAND) == len(set_of_each_feature(target))
                outs = sum(
                    count
                    for card, count in enumerate(position.unseen)
                    if any(wins(batch.goal, [card, *four]) for four in combinations(stack, 4))
                )
                pace = 5 / sum(position.unseen)
                assert features[row, len(expected) + 2] == pytest.approx(outs * pace)
                compared += 1
    assert compared > 30


def test_a_stack_that_is_called_hopeless_cannot_win():
    checked = 0
    for target in (Target.FOUR_OF_A_KIND, Target.STRAIGHT_FLUSH, Target.ROYAL_FLUSH):
        for position in (each for deck in DECKS[:3] for each in positions(deck, target, 12)):
            batch = Batch.of([position])
            hopeless = batch.stacks_after()[0, describe(batch).row_of[0] == HOPELESS]
            for stack in hopeless[:2].tolist() if position.pools_left else ():
                assert not within_reach(batch.goal, stack, position.unseen, position.pools_left)
                checked += 1
    assert checked > 20


def test_the_network_matches_numpy_and_gives_a_row_the_same_bits_anywhere():
    rng = np.random.default_rng(1)
    shapes = (8, 6), (7, 5), (6, 1)
    network = Network(*(rng.normal(size=shape).astype(np.float32) for shape in shapes))
    rows = rng.normal(size=(400, 7)).astype(np.float32)
    expected = rows
    for matrix in network:
        total = expected @ matrix[:-1] + matrix[-1]
        expected = np.tanh(total)
    np.testing.assert_allclose(network(rows), total.T, atol=2e-3)
    assert (network(rows[37:]) == network(rows)[:, 37:]).all()
