"""The record in a deck file: nothing that the player does loses what another step has shown."""

import json
import shutil
from pathlib import Path

import pytest

from stackpool import Game, describe, hint, make_deck, odds, review
from stackpool.cli.companion.saving import latest_game_path
from stackpool.solver.cards import spell

HERE = Path(__file__).parent
STACK, POOL, OTHER = "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d", "3c 3d 5h 7s Js"


@pytest.fixture
def mine(cli, tmp_path):
    cli("deck", path := tmp_path / "my # deck", "--count", 47)
    return path


def test_resuming_an_old_game_keeps_newer_knowledge_and_plays_on_it(play, cli, tmp_path):
    play([STACK], "royal", "--learn", path := tmp_path / "d.deck")
    cli("deck", path, "--cards", spell(make_deck(remove="tens").cards))
    assert "the deck has no tens" in play([POOL], "--resume", "--learn", path).out
    assert make_deck(path) == make_deck(remove="tens")
    assert odds("royal", deck=path).rows[0].win == 0


def test_undo_in_one_game_leaves_the_cards_of_another(play, mine, tmp_path):
    play([STACK, POOL], "royal", "--learn", mine, "--save", first := tmp_path / "a.txt")
    play([OTHER], "royal", "--learn", mine)
    assert "Undid Pool 1" in play(["undo"], "--resume", first, "--learn", mine).out
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {OTHER}")
    assert Game.load(first).deck == make_deck(mine)


def test_an_older_copy_of_a_game_takes_nothing_out(play, mine, tmp_path):
    play([STACK], "royal", "--learn", mine)
    shutil.copy(latest_game_path(), copy := tmp_path / "copy.txt")
    play([POOL], "--resume")
    play([], "--resume", copy)
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {POOL}")


@pytest.mark.parametrize(
    "steps",
    [
        [("--count", 74), ("--count", 47)],
        [("--count", 46, "--miscounted"), ("--count", 47)],
        [("--cards", "As Kd Qh Jc Th 2c"), ("--undo",)],
        [("--changed", "--count", 40), ("--count", 45), ("--undo",), ("--undo",)],
    ],
)
def test_a_slip_is_corrected_with_nothing_lost(play, cli, mine, steps):
    play([STACK], "royal", "--learn", mine)
    assert [cli("deck", mine, *step).status for step in steps] == [0] * len(steps)
    assert make_deck(mine) == make_deck(missing=5, seen=STACK)


def test_a_low_count_draws_no_conclusion_that_outlasts_it(play, cli, write):
    path = write("my.deck", "twos threes fours\ncount 10\n")
    play(["2c 2d 2h 3c 4c", "3d 3h 3s 4d 4h"], "royal", "--learn", path)
    assert "You have seen them all" in cli("deck", path).out
    play(["2s 2d 2h 3c 4c", "y"], "royal", "--learn", path)
    assert "You have seen 11 cards, but counted 10" in cli("deck", path).out
    assert "seen them all" in cli("deck", path, "--count", 11).out
    assert "and you do not know which" in cli("deck", path, "--changed").out


def test_the_gm_having_had_the_deck_spares_the_cards_on_the_table(play, mine):
    play([OTHER], "royal", "--learn", mine)
    play([STACK, "changed", "count 45"], "royal", "--learn", mine)
    assert make_deck(mine) == make_deck(missing=7, seen=STACK)
    play(["undo", "undo"], "--resume")
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {OTHER}")


def test_a_game_from_before_the_gm_had_the_deck_says_nothing_of_it_now(play, cli, mine):
    play([STACK, POOL], "royal", "--learn", mine)
    cli("deck", mine, "--changed", "--count", 45)
    out = play(["undo", OTHER], "--resume").out
    assert "no longer count as seen" in out
    assert "45 cards. Seven are gone, and you do not know which." in out
    assert make_deck(mine) == make_deck(missing=7)
    play(["changed"], "--resume")
    assert make_deck(mine) == make_deck(missing=7, seen=f"{STACK} {OTHER}")
    play(["undo"], "--resume")
    cli("deck", mine, "--undo")
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {OTHER}")


def test_a_game_remembers_its_file_and_says_if_it_has_gone(play, mine):
    play([STACK], "royal", "--learn", mine)
    play([POOL], "--resume")
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {POOL}")
    moved = mine.rename(mine.with_name("moved.deck"))
    assert "--learn" in play([], "--resume").err
    play(["undo"], "--resume", "--learn", moved)
    assert (make_deck(moved), mine.exists()) == (make_deck(missing=5, seen=STACK), False)


def test_notes_line_ends_and_the_byte_order_mark_are_kept(play, mine):
    text = f"\ufeff{mine.read_text()}# The GM smiled.".replace("\n", "\r\n")
    mine.write_bytes(text.encode())
    play([STACK], "royal", "--learn", mine)
    after = mine.read_bytes().decode()
    assert after.startswith(f"{text}\r\nseen ")
    assert after.count("\n") == after.count("\r\n")


def test_the_later_of_two_lines_wins_and_both_are_named(play, cli, mine):
    play([STACK, "remove As"], "royal", "--learn", mine)
    mine.write_text(mine.read_text().replace("standard\n", "standard\nremove Kh As\n"))
    assert make_deck(mine) == make_deck(remove="As", missing=4, seen=STACK)
    assert "Line 2 removes Kh, but line 6 has seen it" in cli("deck", mine).out


def test_what_a_game_learned_can_be_described():
    game = Game.from_table(None, "quads").correct(remove="tens").deal(STACK)
    assert describe(game.learned) == "48 cards, without tens"


def test_an_empty_file_is_not_shown_as_a_standard_deck(cli, write):
    assert "lists no cards" in cli("deck", write("my.deck", "")).err


def test_corrections_in_a_row_read_back_as_they_were_made(tmp_path):
    game = Game.from_table(None, "quads").deal(STACK).correct(add="As").correct(remove="2c")
    game = game.correct(add="Jk", jokers="wild", count=50).deal("Ks 3c 3d 5h 7s", vouched=True)
    game.save(tmp_path / "game.txt")
    assert Game.load(tmp_path / "game.txt") == game


def test_a_surprise_that_was_a_slip_leaves_no_card_behind(play, mine):
    play([STACK, "Kh 4s Qd 8c 8d", "y", "fix Kh Kd"], "royal", "--learn", mine)
    assert make_deck(mine) == make_deck(missing=5, seen=f"{STACK} {POOL}")


def test_a_remembered_discard_is_known_only_from_then_on(tmp_path):
    game = Game.from_table(None, "quads", forgotten=10).deal(STACK).deal(POOL).play("2h Kd")
    game.recalling("Kc").deal(OTHER).save(tmp_path / "game.txt")
    first, second = review(tmp_path / "game.txt").turns
    assert (first.grade.verdict, second.position.forgotten) == ("best", 9)


def test_what_release_0_2_learned_opens_whole_and_goes_on(play, cli, tmp_path):
    path, game = (shutil.copy(HERE / name, tmp_path) for name in ("learned.deck", "format-2.txt"))
    before = json.loads((HERE / "learned.json").read_text())
    assert json.loads(cli("deck", path, "--json").out).items() >= before.items()
    assert Game.load(game).learned.deck() == make_deck(Path(path))
    play([OTHER], "--resume", game, "--learn", path)
    after = json.loads(cli("deck", path, "--json").out)
    assert sorted(after["seen"]) == sorted(before["seen"] + OTHER.split())
    assert after["added"] == before["added"]


def test_unknown_cards_are_played_to_the_last_pool_and_taken_as_they_come(write, tmp_path):
    path = write("my.deck", "count 57")
    dealt = Game.from_seed(path, "royal", 1)
    assert (len(dealt.order), dealt.order) == (57, Game.from_seed(path, "royal", 1).order)
    table = Game.from_table(path, "royal").deal(dealt.stack)
    assert hint(table.deal(dealt.pool), effort="quick").swaps[0].basis == "estimated"
    while not dealt.over:
        table = table.deal(dealt.pool)
        assert table.deck == dealt.deck
        swap = dealt.position.swaps[0]
        dealt, table = dealt.play(swap), table.play(swap)
    assert (table.pools_dealt, table.over, table.deck.real_size) == (10, True, 57)
    assert table.deck.unknown < 5
    for game in (dealt, table):
        game.save(tmp_path / "game.txt", overwrite=True)
        assert Game.load(tmp_path / "game.txt") == game
