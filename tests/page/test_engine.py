"""The page's engine, under Node, against the Python."""

import random
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from drawing import drawn_position

import stackpool
from stackpool.cli.display import cost_text
from stackpool.experiments.benchmarks.page import covered
from stackpool.experiments.benchmarks.page.decks import AWKWARD
from stackpool.experiments.benchmarks.page.engine import deck_json, position_json
from stackpool.page.links import page_link
from stackpool.solver.cards import CARDS, parse_cards
from stackpool.solver.deck_file import LEARNED, read_deck_file
from stackpool.solver.deck_options import make_deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.knowledge import Knowledge
from stackpool.solver.methods.tables.grouping import group_cards
from stackpool.solver.methods.tables.sizes import count_positions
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


def test_drawn_positions_never_contradict_python(engine):
    """Decks, rulings, forgotten discards, and missing and seen cards are all drawn together."""
    draw = random.Random(3)
    positions = [drawn_position(draw) for _ in range(100)]
    found, held = engine("hint", ((position_json(each), True) for each in positions)), []
    for page, hint in zip(found, map(advise, positions), strict=True):
        assert page["status"] == hint.status
        if all(swap["basis"] == "exact" for swap in page["swaps"] + hint.to_dict()["swaps"]):
            assert_same_hint(page, hint)
            continue
        truth = {(str(swap.discard), str(swap.take)): swap for swap in hint.swaps}
        for swap in page["swaps"]:
            true = truth[swap["discard"], swap["take"]]
            overlap = swap["low"] - 1e-9 <= true.high and true.low <= swap["high"] + 1e-9
            assert overlap or swap["basis"] == "estimated"
            held += [overlap] * (swap["basis"] == "estimated")
    assert len(held) > 100
    assert sum(held) > 0.93 * len(held)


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


def drawn_record(draw):
    """Deck lines of every kind, on a deck so small that they often settle or contradict it."""
    cards = [str(card) for card in CARDS[:12]] + ["Jk"]
    texts = {
        "seen": lambda: " ".join(draw.sample(cards[:12], draw.randint(3, 9))),
        "seen ": lambda: draw.choice(["none", "all", "twos 2c 2c"]),
        "add": lambda: draw.choice(cards),
        "remove": lambda: draw.choice(cards),
        "count": lambda: draw.randint(8, 15),
        "missing": lambda: draw.randint(0, 2),
        "listed": lambda: " ".join(draw.choices(cards, k=10)),
        "changed": lambda: "",
        "ace-low": lambda: draw.choice(["yes", "off"]),
    }
    lines = [f"{kind} {texts[kind]()}" for kind in draw.choices(list(texts), k=draw.randint(1, 8))]
    return "\n".join(["twos threes fours", "jokers wild", LEARNED, *lines])


def test_a_record_gives_the_same_knowledge_words_and_links(engine):
    draw, files = random.Random(2), {}
    written = ["remove:\n- 9c\n- twos\nadd As x2", "+ Jk\r\njokers: Blank", "1. As Ks\n2. hearts"]
    for text in [*written, *(drawn_record(draw) for _ in range(1500))]:
        known = read_deck_file(text, Path("my.deck"))[-1].known
        if read_or_refused(known.deck) != "refused":
            files[text] = known
    records = engine("engine/reading:readDeckFile", zip(files))
    found = engine("engine/knowledge:knowledgeFrom", zip(records))
    assert [
        [f"{each['kind']} {each['text']}".strip() for each in entries]
        for entries in engine("engine/knowledge:summary", zip(found))
    ] == [list(map(str, known.summary())) for known in files.values()]
    decks = [known.deck() for known in files.values()]
    assert engine("engine/knowledge:deckFrom", zip(found)) == list(map(deck_json, decks))
    assert min(sum(d.missing > 0 for d in decks), sum(d.unknown > 0 for d in decks)) > 50

    decks = decks[:200] + DECKS + ODD_DECKS + [make_deck("double", remove="As")]
    assert engine("engine/deck:describe", zip(map(deck_json, decks))) == list(map(describe, decks))
    fragments = [page_link("https://table.test/", deck).partition("#")[2] for deck in decks]
    for link, deck in zip(engine("engine/reading:readLink", zip(fragments)), decks, strict=True):
        assert link == {"deck": deck_json(deck)}


@pytest.mark.parametrize("text", ["", "count 47\ncount 48", "add As\nKs", "- As Ks\n- 2c 3c 4c"])
def test_a_bad_deck_file_is_refused(engine, text):
    assert read_or_refused(read_deck_file, text, Path("my.deck")) == "refused"
    assert "refused" in engine("engine/reading:readDeckFile", [[text]])[0]


def test_a_royal_that_needs_both_candidates_is_lost(engine):
    seen = make_deck(remove="As Ad Ac Kh Qh").cards
    deck = make_deck(remove="As Ad Ac", missing=1, seen=seen)
    position = Position.parse(deck, "royal", "Ah Jh Th 2c 3d", "4s 5s 6d 7c 8c")
    (page,) = engine("hint", [[position_json(position), False]])
    assert_same_hint(page, advise(position))
    assert page["status"] == "lost"


def test_unknown_cards_add_their_pools_and_are_never_called_exact(engine):
    deck = Knowledge(count=57).deck()
    position = Position.parse(deck, "royal", "Ah Jh Th 2c 3d", "Kh 5s 6d 7c 8c")
    ((best, *_),) = (h["swaps"] for h in engine("hint", [[position_json(position), True]]))
    (odds,) = engine("odds", [[{"target": "royal-flush", "deck": deck_json(deck)}, True]])
    expected = advise(position, "quick").swaps[0]
    assert engine("engine/deck:poolsIn", [[deck_json(deck)]]) == [10]
    assert (best["basis"], odds["basis"]) == ("estimated", "estimated")
    assert expected.low < best["win"] < expected.high
    assert odds["high"] > 0.6816  # the chance if the five are low cards


def test_a_blunder_is_marked_by_its_difference_on_shared_deals(engine):
    gone = "4c 6h 9d 4d Qc Ad Kh Ts 8s 5d Td 8c 4s 3s Th 3d 2s 3c 5h Jc As Qd Kc Jh Qh"
    position = Position.parse(None, "straight", "Ks 8d 8h Jd 5c", "7d Tc 6c 9c 4h", gone)
    (page,) = engine("hint", [[position_json(position), True]])
    (grade,) = engine("engine/grades:judge", [[page, {"discard": "Ks", "take": "7d"}]])
    assert grade["verdict"] == stackpool.grade(position, "Ks 7d").verdict == "blunder"


def test_no_pattern_needs_a_newer_safari(site):
    assert not [path for path in site.rglob("*.js") if re.search(rb"\(\?<[=!]", path.read_bytes())]


def test_a_link_may_end_a_sentence(engine):
    links = engine("engine/reading:readLink", zip(["missing=5.", "missing=5).", "add=As(2)"]))
    decks = [make_deck(missing=5), make_deck(missing=5), make_deck(add="As As")]
    assert links == [{"deck": deck_json(deck)} for deck in decks]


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
