"""The habits and the player with skills, against plain statements of their rules.

The decks, the targets and the house rules are drawn at random from a seed.
"""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

from stackpool import InputError, Position, Target, make_deck
from stackpool.experiments.names import make_strategy
from stackpool.solver.batch import Batch
from stackpool.solver.cards import JOKER
from stackpool.solver.deck import STANDARD
from stackpool.solver.plans import plans_for
from stackpool.solver.position import PASS
from stackpool.solver.rules import winning_goals, wins
from stackpool.strategies.commit import Commit, Switch
from stackpool.strategies.counting import Counting
from stackpool.strategies.misinformed import Unaware
from stackpool.strategies.optimal import optimal_moves
from stackpool.strategies.simulator import play, play_out, shuffles
from stackpool.strategies.skills import SKILLS, Skills

DECKS = [
    STANDARD,
    make_deck(add="2xJk 5h 5h Kd", remove="9c 9d 2s", jokers="wild"),
    make_deck("piquet", add="2xJk As As Kd", remove="9c", jokers="wild"),
    make_deck("euchre", add="2xJk Ah 9h", jokers="blank"),
]
EVERY_COMBINATION = [Skills(*on) for on in product([False, True], repeat=len(SKILLS))]


def random_game(seed, **fixed):
    rng = np.random.default_rng(seed)
    rules = {
        "pool_size": int(rng.integers(2, 8)),
        "max_pools": int(rng.integers(1, 7)) if rng.random() < 0.3 else None,
        **{
            rule: bool(rng.random() < 0.5)
            for rule in ("may_pass", "short_last_pool", "or_better", "wraparound")
        },
    }
    return DECKS[rng.integers(len(DECKS))].under(**rules | fixed), Target(1 + seed % 8)


def decisions(strategy, deck, target, games):
    """Each Pool's batch and the moves made. `play` itself refuses an illegal move."""
    player, made = strategy.start(deck, target, games, np.random.default_rng(1)), []

    def watched(batch):
        made.append((batch, player(batch)))
        return made[-1][1]

    play(watched, deck, target, shuffles(deck.cards, games, np.random.default_rng(2)))
    return made


def winning(batch):
    return np.array([[wins(batch.goal, s) for s in row] for row in batch.stacks_after().tolist()])


@pytest.mark.parametrize("seed", range(24))
def test_every_habit_plays_legally_and_takes_any_win(seed):
    deck, target = random_game(seed)
    names = ("closest", "commit", "switch", "counting", "memory", "instinct")
    named = [make_strategy(name) for name in names]
    for strategy in [*named, EVERY_COMBINATION[seed % 16], Unaware(named[seed % len(named)])]:
        for batch, moves in decisions(strategy, deck, target, 8):
            won = winning(batch)
            assert np.array_equal(won[range(len(batch)), moves], won.any(axis=1))


@pytest.mark.parametrize("size", [2, 7])
@pytest.mark.parametrize(("name", "slip"), [("random", 0), ("counting", 1)])
def test_random_moves_and_slips_reach_every_move_and_the_pass(name, slip, size):
    deck = STANDARD.under(pool_size=size, may_pass=True, short_last_pool=True)
    made = decisions(make_strategy(name, {"slip": slip}), deck, Target.ROYAL_FLUSH, 600)
    assert made[-1][0].pool_size < size
    assert all(set(moves) == set(range(batch.moves)) for batch, moves in made)


def plain_favourites(skills, batch, row):
    """The moves of a player with these skills, worked out one move and one plan at a time."""
    deck, goal = batch.deck, batch.goal
    stack, pool = batch.stacks[row].tolist(), batch.pools[row].tolist()
    afters = batch.stacks_after()[row].tolist()
    if any(won := [wins(goal, after) for after in afters]):
        return won

    def judge(after):
        to_come = Counter(deck.cards)
        to_come.subtract(stack + pool if skills.noticing else after)
        to_come.subtract(batch.discards[row].tolist() if skills.remembering else ())
        nearest, weight = -9, 0
        for each in winning_goals(goal):
            _, group_of, plans = plans_for(each)
            held = Counter(group_of[card] for card in after)
            left = Counter(group_of[card] for card in to_come.elements())
            for plan in plans:
                gaps = {group: max(0, need - held[group]) for group, need in plan}
                lacking = sum(gaps.values()) - held[JOKER] * goal.wild
                short = sum(max(0, gap - left[group]) for group, gap in gaps.items())
                if short > (held[JOKER] + left[JOKER]) * goal.wild:
                    continue
                if skills.timing and lacking > batch.pools_left:
                    continue
                nearest = max(nearest, -lacking)
                cards = [left[group] - gap for group in gaps for gap in range(gaps[group])]
                base = 0.5 if len(plan) == 5 else 0.1
                weight += prod(base * n / (n + 1) for n in cards if n > 0)
        return weight if skills.weighing else nearest

    values = np.array([judge(after) for after in afters])
    return list(values >= values.max() - 1e-13)


@pytest.mark.parametrize("seed", range(64))
def test_each_combination_of_skills_plays_as_its_words_say(seed):
    skills = EVERY_COMBINATION[(seed + seed // 16) % 16]
    # The plain weights know neither wild jokers nor the bases for a better hand.
    deck, target = random_game(seed, **{"or_better": False} if skills.weighing else {})
    if skills.weighing and deck.jokers == "wild":
        deck = deck.changed(remove="2xJk")
    for batch, _ in decisions(make_strategy("closest", {"slip": 0.4}), deck, target, 3)[::2]:
        assert skills.favourites(batch)[0].tolist() == plain_favourites(skills, batch, 0)


@pytest.mark.parametrize("seed", range(16))
def test_all_four_skills_make_counting(seed):
    for batch, moves in decisions(Counting(), *random_game(seed), 30):
        favourites = EVERY_COMBINATION[-1].favourites(batch)
        assert np.array_equal(favourites, Counting().favourites(batch))
        assert favourites[range(len(batch)), moves].all()


def test_solving_makes_the_best_move():
    solving = make_strategy("skills", {"solving": True})
    for batch, moves in decisions(solving, STANDARD, Target.ROYAL_FLUSH, 20):
        assert np.array_equal(moves, optimal_moves(batch))


def test_a_limit_on_remembering_needs_remembering():
    with pytest.raises(InputError, match="needs remembering"):
        make_strategy("skills", {"k": 5})


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("habit", [Commit(), Switch()], ids=["commit", "switch"])
def test_the_hidden_plan_explains_every_game(habit, seed):
    games, beliefs = 20, None
    for batch, moves in decisions(habit, *random_game(seed), games):
        keeps, picks, favourites = habit.by_plan(batch)
        if beliefs is None:
            beliefs = np.tile(np.eye(keeps.shape[1])[-1], (games, 1))
        before = beliefs[batch.games]
        belief = before * keeps + (before * ~keeps).sum(axis=1, keepdims=True) * picks
        assert belief.sum(axis=1) == pytest.approx(1)
        belief *= favourites[range(len(batch)), :, moves] / favourites.sum(axis=2)
        assert belief.sum(axis=1).all()
        beliefs[batch.games] = belief / belief.sum(axis=1, keepdims=True)


def swap_made(name, deck, target, stack, pool):
    position = Position.parse(deck, target, stack, pool)
    favourites = make_strategy(name).favourites(Batch.of([position]))[0]
    return [position.swap_of(move) for move in np.flatnonzero(favourites)]


@pytest.mark.parametrize("name", ["closest", "counting"])
def test_a_better_hand_and_a_wrapped_straight_are_plans_where_they_win(name):
    cards = Target.FOUR_OF_A_KIND, "5h 6h 7h Kd 2c", "8h Ks 3d 9c Jc"
    for or_better, take in ((False, "Ks"), (True, "8h")):
        swaps = swap_made(name, STANDARD.under(or_better=or_better), *cards)
        assert {str(swap.take) for swap in swaps} == {take}
    cards = Target.STRAIGHT_FLUSH, "Qh Kh Ah 7d 7c", "2h 8d 3s 4s Jc"
    swaps = swap_made(name, STANDARD.under(wraparound=True), *cards)
    assert {str(swap.take) for swap in swaps} == {"2h"}


def test_counting_passes_when_every_swap_would_spoil_a_plan():
    deck = STANDARD.under(may_pass=True)
    swaps = swap_made("counting", deck, Target(7), "5h 6h 7h 8h Th", "2c 2d 2s Kc Kd")
    assert swaps == [PASS]


@pytest.mark.parametrize(
    ("rules", "four_of_a_kind", "royal_flush"),
    [
        ({"may_pass": True}, 0.9195, 0.6463),
        ({"short_last_pool": True}, 0.9954, 0.7913),
        ({"pool_size": 3}, 0.9315, 0.7955),
        ({"pool_size": 7}, 0.7703, 0.3336),
    ],
)
def test_counting_comes_near_the_optimum_under_house_rules(rules, four_of_a_kind, royal_flush):
    for target, optimum in ((Target(6), four_of_a_kind), (Target(8), royal_flush)):
        won, _ = play_out(Counting(), STANDARD.under(**rules), target, 10_000, seed=3)
        assert won.mean() == pytest.approx(optimum, abs=0.015)
