"""Cards, targets, decks and deck files as people type and save them."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stackpool
from stackpool import Deck, Game, InputError, Position, Target, make_deck
from stackpool.solver.cards import parse_cards, spell
from stackpool.solver.deck_file import deck_file_text
from stackpool.solver.deck_words import describe
from stackpool.solver.targets import parse_target

STACK, POOL = "Ah 7h 2h 9c Kd", "3h 4s Qd 8c 8d"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((ten, "Td") for ten in ("10d", "Td", "td", "10D", "10♦", "10 ♦", "\uff11\uff10d")),
        *((six, "6s") for six in ("6♠", "6♠\ufe0f", "6♤")),
        ("Ah,7h, 2h;9c  Kd", STACK),
        ("Ah\t7h\r\n2h\u00a09c Kd", STACK),
        ("Ah7h2h9cKd", STACK),
        ("A♥\ufe0f7❤\ufe0f2♡9♣K♦", STACK),
        (["Ah", "7h 2h", "9c", "Kd"], STACK),
        ('["Ah", "7h"]', "Ah 7h"),
        ("🂮🂱 🃊,🃒 🂭", "Ks Ah Td 2c Qs"),
        ("🂿🃏🃟", "Jk Jk Jk"),
        *((kings, "Ks Kh") for kings in ("♠K ♥K", "♠K♥K", "♤k, ♡K", "K ♠ K ♥")),
        ("♦10 ♣2", "Td 2c"),
        ("Ace of Spades, 10 of hearts, two of clubs", "As Th 2c"),
        ("jk Joker 🃏", "Jk Jk Jk"),
    ],
)
def test_cards_are_read(typed, meant):
    assert spell(parse_cards(typed)) == meant


@pytest.mark.parametrize("piece", ["1d", "11h", "Ax", "nothing", "110d", "A"])
def test_a_piece_that_is_no_card_is_quoted(piece):
    with pytest.raises(InputError, match=f"'{piece}' is not a card"):
        parse_cards(f"Kd {piece} 2c")


def test_a_lookalike_letter_is_named():
    with pytest.raises(InputError, match="CYRILLIC SMALL LETTER ES"):
        parse_cards("6\u0441")


@pytest.mark.parametrize(
    ("typed", "difficulty"),
    [("quads", 6), ("Full House", 5), ("two pairs", 1), (7, 7), (" 8 ", 8), ("a straight", 3)],
)
def test_targets_are_read(typed, difficulty):
    assert parse_target(typed) == difficulty
    assert parse_target(Target(difficulty)) == difficulty


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"stack": "8s 8s 2h 9c Kd"}, "stack", "--add 8s"),
        ({"stack": "8c 7h 2h 9c Kd"}, "pool", "--add 8c"),
        ({"remove": "As As"}, "remove", "Cannot remove 2 of As"),
        ({"remove": "Ah"}, "stack", "Ah is not in the deck"),
        ({"stack": "Ah 7h 2h 9c"}, "stack", "gave 4"),
        ({"pool": POOL + " 5c"}, "pool", "gave 6"),
        ({"discards": "2c 3c 4c 5c 6c 7c Tc"}, "discards", "gave 7"),
        ({"forgotten": 45}, "forgotten", "at most 40"),
        ({"forgotten": -5}, "forgotten", "whole number"),
        ({"forgotten": 2.5}, "forgotten", "whole number"),
        ({"add": "Jk"}, "jokers", "blank.*wild"),
        ({"stack": "Jk 7h 2h 9c Kd"}, "jokers", "blank.*wild"),
        ({"jokers": "funny"}, "jokers", "blank or wild"),
        ({"ace_low": "no"}, "ace_low", "true or false"),
        ({"deck": "2c 3c 4c 5c"}, "deck", "at least 5"),
        ({"deck": ""}, "deck", "at least 5"),
        ({"deck": "4x standard"}, "deck", "162"),
        ({"add": "9999xAs"}, "add", "162"),
        ({"deck": "README.md"}, "deck", "not a card"),
        ({"stack": [1, 2, 3, 4, 5]}, "stack", "not a card"),
        ({"stack": None}, "stack", "not a card"),
        ({"target": "flsuh"}, "target", "Did you mean flush"),
        ({"target": 9}, "target", "Unknown target"),
        ({"target": -1}, "target", "Unknown target"),
        ({"target": True}, "target", "Unknown target"),
        ({"missing": -1}, "missing", "whole number"),
        ({"missing": 48}, "deck", "this one has 4"),
        ({"missing": 14, "seen": "clubs hearts spades"}, "missing", "14, of only 13"),
        ({"missing": 11, "seen": "clubs hearts spades"}, "missing", "11, of only 10"),
        ({"seen": "As As"}, "seen", "--add As"),
        ({"effort": "max"}, "effort", "quick, normal, deep"),
    ],
)
def test_bad_input_names_its_cause(change, field, words):
    with pytest.raises(ValueError, match=words) as caught:
        stackpool.hint(**{"target": "quads", "stack": STACK, "pool": POOL} | change)
    assert caught.value.field == field
    assert pickle.loads(pickle.dumps(caught.value)).to_dict() == caught.value.to_dict()


@pytest.mark.parametrize(("size", "pools"), [(5, 0), (9, 0), (10, 1), (14, 1), (15, 2), (52, 9)])
def test_pools_by_deck_size(size, pools):
    deck = make_deck(make_deck().cards[:size])
    assert deck.pools == pools
    game = Game.from_seed(deck, Target.ROYAL_FLUSH, 1)
    while not game.over:
        game = game.play(game.position.swaps[0])
    assert game.pools_dealt == pools


@pytest.mark.parametrize(
    ("options", "same"),
    [
        ({"remove": "twos threes 4* fives Sixes"}, {"deck": "piquet"}),
        ({"deck": "2x standard"}, {"add": "hearts *c *♦ spades"}),
        ({"deck": "double", "remove": "tens"}, {"deck": "double", "remove": "2x 10*"}),
        ({"remove": "aces", "add": "As"}, {"remove": "Ac Ad Ah"}),
        ({"remove": "aces spades"}, {"remove": "spades Ac Ad Ah"}),
        ({"add": "3xAs", "remove": "As"}, {"add": "As As"}),
    ],
)
def test_shorthand(options, same):
    assert make_deck(**options) == make_deck(**same)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((two, "As As") for two in ("2 x As", "As x2", "2 As", "As x 2", "Asx2", "As 2x", "2As")),
        *((two, "As As") for two in ("two As", "A♠ ×2", "2 × A♠", "As (2)", "As*2", "x2 As")),
        *((two, "Jk Jk") for two in ("2 jokers", "Two Jokers", "jokers", "jokers x2", "2x jokers")),
        ("a joker and the ace of spades", "Jk As"),
        ("As 3 jokers", "As Jk Jk Jk"),
        ("six Jk", "Jk " * 6),
        ("As x2 Kd", "As As Kd"),
        ("As 2x Kd", "As Kd Kd"),
        ("As 2x, Kd 3x", "As As Kd Kd Kd"),
        ("As, 2 Kd", "As Kd Kd"),
        ("2 As 2 2s", "As As 2s 2s"),
        ("2x2s 2x 10d 10d x2", "2s 2s Td Td Td Td"),
        (["As", "2x", "Kd"], "As Kd Kd"),
        ("four aces", "aces"),
        ("2's and sixes", "twos 6*"),
        *((two, "As As") for two in ("2*As", "2 * As", "2 copies of As", "As & As.", "As + As")),
        *((two, "Jk Jk") for two in ("both jokers", "a pair of jokers", "a red joker plus Jk")),
        ("2* As", "twos As"),
        ("As and 2 Kd", "As Kd Kd"),
        ("all the face cards", "faces"),
    ],
)
def test_copies_as_people_write_them(typed, meant):
    assert make_deck(add=typed, jokers="wild") == make_deck(add=meant, jokers="wild")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2 hearts", "the card 2h, or 2 of each: 2x hearts"),
        ("two aces", "such as Ac Ad, or 2 of each: 2x aces"),
        ("As 2 Kd", "'As x2, Kd', or 'As, 2x Kd'"),
        ("2, 3, 4", "'2' is not a card"),
        ("As 2, Kd", "'2' is not a card"),
        ("As 2x Kd 3x", "'3x' needs a card"),
        ("all", "'all' is not a card"),
        ("all the 2s and 3s", "the card 2s, or the rank: twos"),
        ("9 and 10 of hearts", "'9' is not a card"),
        ("two, three of clubs", "'two' is not a card"),
        ("🂬", "KNIGHT OF SPADES"),
    ],
)
def test_unclear_copies_are_refused(typed, words):
    with pytest.raises(InputError, match=words):
        make_deck(add=typed)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"remove": "2s, 3s, 4s, 5s"}, "48 cards, without 2s 3s 4s 5s"),
        ({"remove": "twos hearts 9c"}, "35 cards, without twos, hearts, 9c"),
        ({"add": "2xAs jokers", "jokers": "wild"}, "56 cards, plus 2x As, 2 wild jokers"),
        ({"deck": "double", "remove": "As"}, "103 cards, two standard decks; less As"),
        ({"deck": "aces Kd", "ace_low": False}, "5 cards: aces, Kd; no low ace"),
        ({"missing": 5}, "47 cards left of 52, the standard deck; five are gone, and you do"),
        ({"missing": 1, "seen": "As"}, "; one is gone, but not As"),
        (
            {"deck": "aces kings", "missing": 2, "seen": "aces Kd"},
            "two of these three are gone: Kc",
        ),
    ],
)
def test_a_deck_in_words(options, words):
    assert words in describe(make_deck(**options))


def test_equal_knowledge_is_an_equal_deck():
    assert make_deck(seen="As") == make_deck(missing=0) == make_deck()
    assert make_deck(missing=13, seen="clubs diamonds spades") == make_deck(remove="hearts")
    assert make_deck("aces kings 2xQs", missing=1, seen="aces kings") == make_deck("aces kings Qs")
    assert (make_deck(missing=3).pools, make_deck(missing=2).pools) == (8, 9)
    known = make_deck("aces kings queens", missing=2)
    position = Position.parse(known, Target(6), "As Ah Ad Ac Ks", "Kh Kd Kc Qs Qh")
    assert position.deck == make_deck("aces kings Qs Qh")


DECK_FILE = "# Mechanic\nremove twos  # too easy\n+ As 2x Jk\n- 9♣\nJokers: Wild\nace-low no\n"


@pytest.mark.parametrize("saved", [DECK_FILE, "\ufeff" + DECK_FILE.replace("\n", "\r\n")])
def test_deck_file(tmp_path, saved):
    (path := tmp_path / "deck.txt").write_bytes(saved.encode())
    assert make_deck(path) == make_deck(None, "As Jk Jk", "twos 9c", "wild", False)
    assert make_deck(path, jokers="blank").jokers == "blank"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("- 9c\n- 2d", {"remove": "9c 2d"}),
        ("standard\n- twos\n- threes", {"remove": "twos threes"}),
        ("* aces\n\u2022 Kd\njokers\njokers blank", {"deck": "aces Kd 2xJk", "jokers": "blank"}),
        ("Missing: 5\nseen As Ks\nseen As 2d", {"missing": 5, "seen": "As Ks 2d"}),
        ("count 47 cards\nadd As", {"add": "As", "missing": 6}),
        ("- twos\n- 9c", {"remove": "twos 9c"}),
        ("-2c\n-3c\n-4c\n-5c\n-6c", {"remove": "2c 3c 4c 5c 6c"}),
        ("Remove:\n- 2c\n- 3c\n\nAdd:\n- As\n  Ks", {"remove": "2c 3c", "add": "As Ks"}),
        ("- remove aces\n- add Ks\n* missing five", {"remove": "aces", "add": "Ks", "missing": 5}),
        ("1. aces\n2. Kd", {"deck": "aces Kd"}),
    ],
)
def test_deck_files_as_people_write_them(tmp_path, text, options):
    (path := tmp_path / "deck.txt").write_text(text, encoding="utf-8")
    assert make_deck(path) == make_deck(**options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("add As\nremove Zz", "line 2: 'Zz' is not a card"),
        ("jokers maybe", "line 1: jokers is blank or wild"),
        ("remove 2c\n3c 4c 5c 6c 7c", "line 2: cards after a change"),
        ("- As\n- Ks\n- Qs\n- Js\n- Ts\njokers wild", "ambiguous"),
        ("- As\n- Zs", "line 2: 'Zs' is not a card"),
        ("missing some", "line 1: missing is a number of cards"),
        ("pool-size 8", "line 1: A Pool has 2 to 7 cards"),
        ("max-pools", "line 1: max-pools is a number of Pools or none"),
        ("or better please", "line 1: or-better is yes or no"),
        ("may-pass\nmay pass: no", "line 2: may-pass is set twice"),
        ("wraparound\nace-low no", "cannot go with no low ace"),
        ("# nothing", "lists no cards"),
        ("jokers wild\njokers blank", "line 2: jokers is set twice"),
    ],
)
def test_bad_deck_file(tmp_path, text, words):
    (path := tmp_path / "deck.txt").write_text(text)
    with pytest.raises(InputError, match=words):
        make_deck(path)


@given(st.lists(st.integers(0, 3), min_size=48, max_size=48), st.booleans(), st.integers(0, 4))
def test_a_written_deck_reads_back(tmp_path_factory, counts, ace_low, missing):
    deck = Deck((2,) * 5 + tuple(counts), "wild", ace_low, missing, (0,) * 5 + tuple(counts))
    (path := tmp_path_factory.getbasetemp() / "deck.txt").write_text(deck_file_text(deck))
    assert make_deck(path) == deck


@pytest.mark.parametrize(
    "text",
    [
        "pool-size 3\nmax-pools 4\nwraparound yes\nshort-last-pool yes\nor-better no",
        "- Pool size: 3 cards\n- Max pools: four\n- Wrap-around\n- Short last Pool",
        "pool_size = 3\nmax_pools = 4\nwraparound = true\nshort_last_pool = True\nmay_pass = false",
    ],
)
def test_house_rules_in_a_deck_file(tmp_path, text):
    (path := tmp_path / "deck.txt").write_text(text)
    deck = make_deck(pool_size=3, max_pools=4, wraparound=True, short_last_pool=True)
    assert make_deck(path) == deck
    path.write_text(deck_file_text(deck))
    assert make_deck(path) == deck
    lifted = make_deck(path, pool_size=5, max_pools="none", wraparound=False, short_last_pool=False)
    assert lifted.is_standard


def test_a_game_is_set_by_its_seed_or_order():
    deck = make_deck()
    game = Game.from_seed(deck, Target.FLUSH, 7)
    assert game == Game.from_order(deck, Target.FLUSH, spell(game.order))
    assert game == Game.from_seed(deck, Target.FLUSH, 7) != Game.from_seed(deck, Target.FLUSH, 8)
    with pytest.raises(InputError, match="not in the Stack"):
        game.play(stackpool.Swap(game.order[-1], game.order[5]))
