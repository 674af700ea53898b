from pathlib import Path

import oracle
import pytest
from drawing import drawn_rules
from hypothesis import given, settings
from hypothesis import strategies as st

from stackpool import Game, InputError, Position, Target, make_deck
from stackpool.solver.cards import parse_cards, spell
from stackpool.solver.game_file import game_text, parse_game
from stackpool.solver.position import read_swap

HERE = Path(__file__).parent
SAMPLE = (HERE / "format-1.txt").read_text(encoding="utf-8")
HEAD = "stackpool game 1\ntarget: quads\n"
STACK = HEAD + "stack: Kh Ks 2h 9c 4d\n"
POOL = STACK + "pool 1: Kd 4s Qd 8c 8d\n"
SWAP = POOL + "swap: give up 2h, take Kd\n"


def parse(text):
    return parse_game(Game, text.encode(), "game.txt")


def test_format_1_opens():
    game = Game.load(HERE / "format-1.txt")
    deck = make_deck(add="Jk 5h", remove="2c", jokers="blank", ace_low=False)
    discards = "5h Jk 7d 4d Qs Ah Ad 9h 5h 2d"
    assert game.position == Position.parse(
        deck, Target.ROYAL_FLUSH, "Ts Js Ks Ac 3c", "As Kh Kd Kc 4c", discards
    )
    assert game.moments[0].deck == deck.changed(remove="5h")


def test_a_format_1_practice_game_opens_and_deals_on():
    game = Game.load(HERE / "format-1-practice.txt")
    assert (game.seed, spell(game.stack)) == (3, "3h 8d 7d 3d 2c")
    assert game.pool == Game.from_seed(game.deck, game.target, 3).order[10:15]


def test_comments_survive_saving_again():
    text = game_text(parse(SAMPLE))
    assert "take Ks\n# the GM owned up\n\nadd: 5h" in text
    assert "# Every kind of line." in text
    assert game_text(parse(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SWAP.replace("\n", "\r\n"),
        SWAP.replace("\n", "\r"),
        SWAP.upper().rstrip(),
        SWAP.replace("pool 1:", "pool").replace(":", ""),
        SWAP.replace(" ", "\u00a0").replace("\n", " \t\n\n  "),
        POOL.replace("Kh Ks", "K♥\ufe0f,K♠") + "swap = Kd 2h",
    ],
)
def test_a_game_as_people_save_it(text):
    assert parse(text) == parse(SWAP)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "not a saved game"),
        ('{"target": "flush"}', 1, "not a saved game"),
        ("\nstackpool game 4\nnovelty: 1", 2, "format 4; this release reads 1 to 3. Upgrade"),
        ("stackpool game 1\nstack: Kh Ks 2h 9c 4d", 1, "target: flush"),
        ("stackpool game 1\ntarget: flish", 2, "Did you mean flush?"),
        (HEAD + "target: flush", 3, "Line 2 already gave the target"),
        (HEAD + "seed: -1", 3, "whole number"),
        (HEAD + "add: As\ndeck: piquet", 4, "comes before"),
        (HEAD + "add: Jk", 3, '"jokers blank" or "jokers wild"'),
        (HEAD + "jokers: tame", 3, "blank or wild"),
        (HEAD + "deck: As Ks", 3, "at least 5"),
        (HEAD + "pool: Kd 4s Qd 8c 8d", 3, "Stack must come first"),
        (HEAD + "seed: 3\nstack: Kh Ks 2h 9c 4d", 4, "Seed 3 deals 3h 8d 7d 3d Jd"),
        (HEAD + "seed: 3\nstack: 3h 8d 7d 3d Jd\nadd: As", 5, "practice game cannot change"),
        (HEAD + "pool-size: 9", 3, "2 to 7 cards"),
        (HEAD + "may-pass: maybe", 3, "yes or no"),
        (HEAD + "pool-sise: 3", 3, "Did you mean pool-size?"),
        (POOL + "swap: pass", 5, "no passing"),
        (SWAP + "pool-size: 3", 6, "Pool 1 had 5 cards"),
        (SWAP.replace(HEAD, HEAD + "max-pools: 1\n") + "pool: 3c 3d 3h 3s 5c", 7, "at most 1 Pool"),
        (STACK + "stack: Kh Ks 2h 9c 4d", 4, "already dealt"),
        (STACK + "seed: 3", 4, "before the Stack"),
        (STACK + "poll 1: Kd 4s Qd 8c 8d", 4, "Did you mean pool?"),
        (STACK + "pool 1: Kd 4s Qd", 4, "you gave 3"),
        (STACK + "pool 1: Kd 4s Qd 8c 1d", 4, "'1d' is not a card"),
        (STACK + "pool 2: Kd 4s Qd 8c 8d", 4, "Pool 1 comes next"),
        (STACK + "swap: 2h Kd", 4, "needs a Pool"),
        (STACK + "remove: hearts", 4, "Cannot remove Kh: it has already been dealt"),
        (POOL + "pool: 3c 3d 3h 3s 5c", 5, "no passing"),
        (POOL + "swap: give up 3h, take Kd", 5, "3h is not in the Stack"),
        (POOL + "swap: give up Kd, take 2h", 5, "Kd is not in the Stack"),
        (SWAP + "pool: 8c 3d 3h 3s 5c", 6, "8c was already dealt in Pool 1"),
        (SWAP + "pool: Kc 3d 3h 3s 5c\nswap: 9c Kc\npool: 6c 6d 6h 6s 7c", 8, "game is over"),
        (HEAD + "deck: 2c 3c 4c 5c 7d\nstack: 2c 3c 4c 5c 7d\npool: 8c 8d 8h 8s 9c", 5, "0 Pools"),
    ],
)
def test_a_bad_game_gives_the_line_and_the_cause(cli, tmp_path, text, line, cause):
    (path := tmp_path / "game.txt").write_text(text, encoding="utf-8")
    status, out, err = cli("review", path)
    assert (status, out) == (2, "")
    assert err.startswith(f"{path}, line {line}: ")
    assert cause in err


@pytest.mark.parametrize(
    "lines",
    [
        "Pool size: 3\nMay pass\n{}swap: Pass",
        "pool_size = three\nmay_pass = true\n{}pass",
        "POOLSIZE 3 cards\nmaypass: on\n{}swap pass.",
    ],
)
def test_house_rules_as_people_write_them(lines):
    game = parse(HEAD + lines.format("stack: Kh Ks 2h 9c 4d\npool 1: Kd 4s Qd\n"))
    assert game_text(game) == (
        "stackpool game 3\ntarget: four-of-a-kind\ndeck: standard\npool-size: 3\nmay-pass: yes\n"
        "\nstack: Kh Ks 2h 9c 4d\n\npool 1: Kd 4s Qd\nswap: pass\n"
    )


def test_damaged_bytes_give_their_line():
    with pytest.raises(InputError, match="line 4: This is not UTF-8"):
        parse_game(Game, b"\xef\xbb\xbf" + STACK.encode() + b"\xff", "game.txt")


@settings(max_examples=200)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.binary(max_size=3) | st.just(b"\n"))
def test_any_damage_is_read_or_refused_with_a_line(start, length, junk):
    content = SAMPLE.encode()
    try:
        game = parse_game(Game, content[:start] + junk + content[start + length :], "game.txt")
    except InputError as error:
        assert error.message.startswith("game.txt, line ")
    else:
        assert parse(game_text(game)) == game


@settings(max_examples=40)
@given(
    st.sampled_from(["standard", "pinochle 2xJk", "double hearts"]),
    st.sampled_from(Target),
    st.integers(0, 10**6),
    st.randoms(use_true_random=True),
)
def test_a_table_game_follows_a_dealt_one_and_both_read_back(cards, target, seed, rng):
    rulings = {"jokers": rng.choice(["blank", "wild"]), "ace_low": rng.random() < 0.5}
    rules = drawn_rules(rng, rulings["ace_low"]).changes if rng.random() < 0.7 else {}
    deck = make_deck(cards, missing=rng.choice([0, 4]), seen="As", **rulings, **rules)
    game = Game.from_seed(deck, target, seed)
    game = rng.choice([game, Game.from_order(deck, target, game.order)])
    table = Game.from_table(deck, target).deal(game.stack)
    while not game.over:
        table = table.deal(game.pool)
        assert table.position == game.position
        swap = rng.choice(game.position.swaps)
        assert (game.play(swap).undo(), table.play(swap).undo()) == (game, table)
        game, table = game.play(swap), table.play(swap)
    assert (table.over, table.won) == (True, game.won)
    sizes = oracle.pool_sizes(deck.real_size - 5, **rules)
    assert len(game.discards) == sum(sizes[: game.pools_dealt if game.won else None])
    assert (parse(game_text(game)), parse(game_text(table))) == (game, table)


@pytest.mark.parametrize(
    "typed",
    [
        *("2h Kd", "kd 2H", "2hKd", "2h>Kd", "2♥ -> K♦", "2h for Kd", "swap 2h with Kd"),
        *("take Kd for 2h", "Give up the 2h, take the Kd.", "take Kd, discard 2h"),
    ],
)
def test_a_swap_as_people_type_it(typed):
    assert read_swap(typed, parse(POOL).position) == parse_cards("2h Kd")


def test_when_both_orders_are_legal_the_first_card_is_given_up():
    position = Position.parse(make_deck("double"), Target(6), "Kh 2h 3h 4h 9c", "Kh 2h 5c 6c 7c")
    assert read_swap("Kh 2h", position) == parse_cards("Kh 2h")
    assert read_swap("take Kh for 2h", position) == parse_cards("2h Kh")


def test_mending_a_card_follows_it_through_the_swaps():
    text = SWAP + "pool: 3c 3d 3h 3s 5c\nswap: Kd 3c # oh dear"
    assert parse(text).mend(*parse_cards("Kd Jd")) == parse(text.replace("Kd", "Jd"))


@pytest.mark.parametrize("name", ["Zoë", "player #2", "12", "100%25", "=1+1"])
def test_a_players_name_is_saved_as_typed_and_outlasts_undo(play, tmp_path, name):
    lines = ["Kh Ks 2h 9c 4d", "undo", "Kh Ks 2h 9c 4d"]
    play(lines, "quads", "--player", name, "--save", path := tmp_path / "game.txt")
    assert Game.load(path).player == name
    play([], "--resume", path)
    assert Game.load(path).player == name
