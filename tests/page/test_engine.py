"""The page's engine, under Node, against the Python."""

import random
from urllib.parse import urlencode

import pytest

import stackpool
from stackpool.cli.display import cost_text
from stackpool.experiments.benchmarks.page import AWKWARD, covered
from stackpool.experiments.benchmarks.page.engine import deck_json, engine_of, position_json
from stackpool.page.links import page_link
from stackpool.solver.cards import CARDS, parse_cards
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.methods.tables.grouping import count_positions, group_cards
from stackpool.solver.position import Position
from stackpool.solver.rules import Goal, wins
from stackpool.solver.targets import Target
from stackpool.solver.wording import percent
from stackpool.strategies.advisor.grading import judge
from stackpool.strategies.advisor.hints import advise

DECKS = [
    make_deck(**options)
    for options in (
        {},
        {"remove": "9c 4d Th Ks"},
        {"add": "As Kh", "remove": "twos 7d", "ace_low": False},
        {"add": "Jk", "jokers": "wild"},
        {"add": "Jk 9s", "remove": "5h", "jokers": "blank"},
        {"missing": 5},
    )
]
ODD_DECKS = [
    make_deck(**options)
    for options in (
        {"deck": "euchre"},
        {"deck": "hearts 2c 5c 9d Td As"},
        {"deck": "3x hearts", "remove": "twos threes fours fives sixes sevens", "add": "2c 9s Kd"},
        {"deck": "aces kings queens 2x Jh 3x Jk 2c 3d Th", "jokers": "wild"},
    )
]


@pytest.fixture(scope="module")
def engine(site, installed):
    installed("node")
    with engine_of(site) as engine:
        yield engine


def dealt(deck, target, seed, most_left):
    """A position that has not won. Its Stack has had a choice of cards, as in a real game."""
    draw = random.Random(f"{target} {seed}")
    while True:
        cards = draw.sample(deck.cards, deck.real_size)
        gone = 5 * (deck.pools - 1 - draw.randint(0, min(most_left, deck.pools - 1)))
        by_suit = target in (Target.FLUSH, Target.STRAIGHT_FLUSH, Target.ROYAL_FLUSH)
        choice = 5 + min(gone, draw.choice((0, 5, 15)))
        cards[:choice] = sorted(cards[:choice], key=lambda c: (by_suit * (c & 3), -c))
        forgotten = draw.choice((0, 0, 0, min(gone, 2)))
        parts = cards[:5], cards[5 + gone : 10 + gone], cards[5 + forgotten : 5 + gone]
        position = Position(deck, target, *map(tuple, parts), forgotten)
        if not position.won:
            return position


def goal_json(goal):
    return {"target": goal.target, "wild": goal.wild, "aceLow": goal.ace_low}


def assert_same_hint(found, hint, within=1e-9):
    expected = hint.to_dict()
    for swap, wanted in zip(found["swaps"], expected["swaps"], strict=True):
        assert swap == pytest.approx(wanted, abs=within)
    assert all(
        found[name] == expected[name] for name in ("status", "advice", "reason", "assumption")
    )


def test_hands(engine):
    draw = random.Random(0)
    # Few different cards, so that every hand comes up.
    packs = [draw.choices(range(53), k=6) for _ in range(40)] + [
        [52, *range(n % 24, 52, 4)][:8] for n in range(40)
    ]
    packs += [[0, 4, 8, 12, 48, 49, 52], [32, 36, 40, 44, 48, 33, 52]] * 10
    cases = [
        (Goal(target, draw.random() < 0.5, draw.random() < 0.5), draw.choices(pack, k=5))
        for pack in packs
        for target in list(range(1, 9)) * 25
    ]
    calls = [(goal_json(goal), stack) for goal, stack in cases]
    assert engine("engine/rules:wins", calls) == [wins(*case) for case in cases]
    assert {goal.target for goal, stack in cases if wins(goal, stack)} == set(Target)


@pytest.mark.parametrize("target", Target, ids=str)
def test_exact_hints_have_the_same_chances_order_grades_and_words(engine, target):
    most_left = 9 if target in (Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH) else 1
    positions = [dealt(deck, target, n, most_left) for deck in DECKS for n in range(36)]
    positions += [dealt(deck, target, n, 1) for deck in ODD_DECKS for n in range(9)]
    positions += [dealt(deck, target, n, 2) for deck in DECKS[:3] for n in range(4)]
    if target not in (Target.STRAIGHT, Target.FLUSH):
        positions += [dealt(DECKS[0], target, n, 4) for n in range(12)]
    asked = list(map(position_json, positions))
    found, hints = engine("hint", ((each, True) for each in asked)), list(map(advise, positions))
    for page, hint in zip(found, hints, strict=True):
        assert_same_hint(page, hint)

    draw = random.Random(1)
    grades = [judge(p, h, draw.choice(p.swaps)) for p, h in zip(positions, hints, strict=True)]
    swaps = [(grade.played.to_dict(), grade.best.to_dict()) for grade in grades]
    judged = engine("engine/grades:judge", zip(found, (played for played, _ in swaps), strict=True))
    costs = engine("engine/grades:costOf", zip(judged))
    faults = engine(
        "engine/mistakes:diagnose", ((p, *s) for p, s in zip(asked, swaps, strict=True))
    )
    for grade, page, cost, fault in zip(grades, judged, costs, faults, strict=True):
        assert page["verdict"] == grade.verdict
        assert (cost or "nothing") == cost_text(grade.played, grade.best)
        assert (fault if page["bettered"] else None) == grade.reason
    assert len({grade.reason for grade in grades}) > 10


def test_the_straight_flush_networks_give_the_same_estimates(engine):
    positions = [dealt(DECKS[0], Target.STRAIGHT_FLUSH, seed, 8) for seed in range(60)]
    positions = [
        position for position in positions if position.pools_left > 5 and not position.forgotten
    ]
    found = engine("hint", ((position_json(position), False) for position in positions))
    for page, position in zip(found, positions, strict=True):
        assert_same_hint(page, advise(position), within=1e-5)  # Python's network has 32 bits


def test_intervals_hold_the_exact_chance_where_the_player_is_weakest(engine):
    positions = [
        dealt(make_deck(cards), t, n, 2) for cards in AWKWARD for t in Target for n in range(3)
    ]
    held = covered(engine, positions)
    assert len(held) > 200
    assert sum(held) > 0.93 * len(held)


def test_a_deck_whose_missing_cards_are_partly_known_is_never_called_exact(engine):
    asked = {"target": "quads", "stack": "Kh Ks Kd 9c 4d", "pool": "2c 4s Qd 8c 8d"}
    deck = make_deck(missing=1, seen=[card for card in CARDS[:52] if str(card) not in ("Kc", "3c")])
    position = Position.parse(deck, Target.FOUR_OF_A_KIND, asked["stack"], asked["pool"])
    (page,) = engine("hint", [[position_json(position), True]])
    told = [stackpool.hint(**asked, remove=card).swaps[0].win for card in ("Kc", "3c")]
    best = page["swaps"][0]
    assert best["basis"] == "estimated"
    assert 0.6 < best["low"] < sum(told) / 2


def test_it_knows_the_size_of_a_table_as_hint_does(engine):
    games = [(deck.goal(t), deck) for deck in [*DECKS, make_deck("double")] for t in (5, 6, 8)]
    groups = engine("engine/groups:tableGroups", ((goal_json(g), d.counts) for g, d in games))
    sizes = [(deck.counts, deck.size - 5, deck.pools) for _, deck in games]
    found = engine(
        "engine/groups:countPositions", ((g, *s) for g, s in zip(groups, sizes, strict=True))
    )
    assert found == [
        count_positions(group_cards(goal, size[0]), *size)
        for (goal, _), size in zip(games, sizes, strict=True)
    ]


def test_odds(engine):
    games = [(deck, target) for deck in DECKS for target in (6, 8)]
    games += [(make_deck("aces kings 2h 3h 4h 5h 6c Qd"), target) for target in Target]
    games += [(make_deck(remove="tens"), 8), (make_deck("aces 2c 3d"), 6), (ODD_DECKS[0], 5)]
    asked = [({"target": str(Target(t)), "deck": deck_json(deck)}, True) for deck, t in games]
    for found, (deck, target) in zip(engine("odds", asked), games, strict=True):
        (expected,) = stackpool.odds(target, deck=deck).to_dict()["odds"]
        assert found.pop("standard") == expected["standard"]
        assert found == pytest.approx({name: expected[name] for name in found}, abs=1e-9)


def read_or_refused(read, *arguments, **options):
    try:
        return read(*arguments, **options)
    except InputError:
        return "refused"


TYPED = [
    *("10d Td td 10D 10♦", "6♠️ 6♤", "Ah,7h, 2h;9c  Kd", "Ah\t7h\n2h", "Ah7h2h9cKd", "♠K ♥K"),
    *("1d", "11h", "Ax", "nothing", "6\N{CYRILLIC SMALL LETTER ES}", "🂮 🃟", "Ａｓ", "K ♥", "joker"),  # noqa: RUF001
    *("king of hearts", "2 x As", "As x2", "2 As", "As 2x", "2 jokers", "two jokers", "jokers"),
    *("2xJk", "9c twos hearts", "4 kings", "3 kings", "2 hearts", "9c 2 As", "9c, 2 As", "As (2)"),
    *("2x kings", "2's", "all the faces and a joker", "*h 9*", "euchre", "2x", "As 7", "999xAs"),
    *("9 and 10 of hearts", "both jokers", "face cards", "As + Kh.", "2*As", "all 2s", "red joker"),
    *("constructor", "Kh Kh", ""),
]


def test_typed_cards(engine):
    def found(name, arguments):
        results = engine(name, arguments)
        return ["refused" if "refused" in each else each for each in results]

    def spelled(text):
        return list(map(str, parse_cards(text)))

    assert found("engine/cards:readCards", zip(TYPED)) == [
        read_or_refused(spelled, text) for text in TYPED
    ]
    base = {"deck": "standard 2xJk", "jokers": "wild"}
    for key in ("deck", "add", "remove", "seen"):
        options = [base | {"missing": int(key == "seen"), key: text} for text in TYPED if text]
        decks = [read_or_refused(make_deck, **each) for each in options]
        assert found("engine/reading:readLink", zip(map(urlencode, options))) == [
            deck if deck == "refused" else {"deck": deck_json(deck)} for deck in decks
        ]


def test_decks_are_learned_described_and_linked_alike(engine):
    draw, steps = random.Random(2), []
    for _ in range(60):
        real = draw.sample(CARDS[:52], draw.randint(44, 52)) + draw.sample(CARDS[:52], 2)
        notes = Knowledge(count=len(real)) if len(real) < 52 else Knowledge()
        for _ in range(3):
            cards = draw.sample(real, draw.randint(10, len(real)))
            steps.append((notes, cards, (notes := notes.seeing(cards)).deck()))
    before = [
        (deck_json(notes.deck()) | {"counted": notes.count is not None}, list(map(str, cards)))
        for notes, cards, _ in steps
    ]
    decks = [deck for *_, deck in steps]
    learned = engine("engine/deck:settled", zip(engine("engine/deck:learn", before)))
    for page, (notes, _, deck) in zip(learned, steps, strict=True):
        if notes.deck().missing:  # once none is, the page forgets the count
            assert {name: page[name] for name in deck_json(deck)} == deck_json(deck)
    decks += DECKS + ODD_DECKS + [make_deck("double", remove="As")]
    assert engine("engine/deck:describe", zip(map(deck_json, decks))) == list(map(describe, decks))
    fragments = [page_link("https://table.test/", deck).partition("#")[2] for deck in decks]
    for link, deck in zip(engine("engine/reading:readLink", zip(fragments)), decks, strict=True):
        assert link == {"deck": deck_json(deck)}


def test_tasks_and_percentages(engine):
    tasks = ["MECHANIC 10", "mechanic-10", "Pilot: 3", "12", "Cook -3", "Cook", "Sage (20)"]
    cases = [(task, rank) for task in tasks for rank in (0, 4)]
    found = engine("engine/reading:readTask", ((task, str(rank), "") for task, rank in cases))
    for page, case in zip(found, cases, strict=True):
        task = read_or_refused(stackpool.task, *case)
        if task == "refused":
            assert "refused" in page
        else:
            assert (page["net"], page["target"]) == (task.net_difficulty, task.to_dict()["target"])
    shares = [(share, sure) for share in (0, 1e-9, 0.12346, 0.99991, 1) for sure in (True, False)]
    expected = [percent(share, certain=sure) for share, sure in shares]
    assert engine("engine/words:percent", shares) == expected
