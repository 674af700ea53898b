"""The dialogue, on piped input."""

import pytest

from stackpool import Game, InputError, Target, make_deck
from stackpool.cli.companion.saving import KeptFile, latest_game_path
from stackpool.solver.cards import spell
from stackpool.solver.game_file import parse_game
from stackpool.strategies.advisor.hints import advise

STACK, POOL = "Ts Js Qs 2d 3c", "Ks 5h 6h 7d 4d"
OPENING = [STACK, POOL, "3c Ks"]


def saved():
    return Game.load(latest_game_path())


def test_a_game_is_advised_won_and_reviewed(play):
    status, out, err = play([STACK, POOL, "", "As 8c 8d 8h 8s", "", ""], "royal")
    assert (status, err) == (0, "")
    assert "Give up the 2d, take the Ks" in out
    assert "Royal flush: won after 2 swaps." in out
    assert spell(saved().stack) == "Ts Js Qs Ks As"


def test_the_swap_really_made_is_followed_and_its_discards_tracked(play):
    out = play([STACK, POOL, "5h Qs", "cards"], "royal").out
    assert "Blunder" in out
    assert "Discards  Ks 6h 7d 4d Qs" in out
    assert "42 unseen" in out
    assert spell(saved().stack) == "Ts Js 5h 2d 3c"


@pytest.mark.parametrize(
    "slip",
    [
        *("1d 2h 3h 4h 7h", "2h 3h 4h", "udno", "6\u0441", "\x1b[A", "x" * 10_000, "add", "add Jk"),
        *("remove Ts", "jokers tame", "fix Ts", "fix 9c 9d", "fix Ts Js", "undo 3", "save /"),
    ],
    ids=lambda slip: ascii(slip[:16]),
)
def test_a_slip_at_any_prompt_is_explained_and_changes_nothing(play, slip):
    play(OPENING, "royal")
    clean = saved()
    status, _, err = play([STACK, slip, POOL, slip, "3c Ks", slip], "royal")
    assert status == 0
    assert len(err.splitlines()) >= 3
    assert saved() == clean


def test_piped_input_from_windows_with_a_damaged_line(play):
    play(b"\xef\xbb\xbfTs Js Qs 2d 3c\r\n\xff\xfe\r\nKs 5h 6h 7d 4d\r\n3c Ks", "royal")
    assert spell(saved().stack) == "Ts Js Qs 2d Ks"


def test_undo_goes_back_a_step_at_a_time_even_from_a_win(play):
    out = play([*OPENING, "As 8c 8d 8h 8s", "", "undo", "undo"], "royal").out
    assert "Undid Pool 2 (As 8c 8d 8h 8s)." in out
    assert (spell(saved().stack), saved().pool) == ("Ts Js Qs 2d Ks", ())
    assert "nothing to undo" in play(["u"] * 4, "--resume").err
    assert saved().stack == ()


def test_a_slipped_in_card_is_added_only_when_the_player_agrees(play):
    out = play([*OPENING, "5h 8c 8d 8h 8s", ""], "royal").out
    assert "5h was already dealt in Pool 1" in out
    assert (saved().deck.size, saved().pool) == (52, ())
    play(["5h 8c 8d 8h 8s", "y"], "--resume")
    assert (saved().deck, spell(saved().pool)) == (make_deck(add="5h"), "5h 8c 8d 8h 8s")


def test_undo_takes_back_the_added_card_with_its_pool(play):
    play([*OPENING, "5h 8c 8d 8h 8s", "y", "undo"], "royal")
    assert (saved().deck.size, saved().pool) == (52, ())


def test_a_slipped_in_joker_needs_a_ruling(play):
    _, out, err = play([*OPENING, "Jk 8c 8d 8h 8s", "y", "wild", ""], "royal", "--effort", "quick")
    assert "blank (no rank, no suit)" in err
    assert "You win" in out
    assert saved().deck == make_deck(add="Jk", jokers="wild")


@pytest.mark.parametrize(
    ("reply", "pool", "gone"),
    [("9h 8c 8d 8h 8s", "9h 8c 8d 8h 8s", "5h"), ("fix 5h 5d", "5h 8c 8d 8h 8s", "5d")],
)
def test_a_repeated_card_may_be_a_slip_in_either_deal(play, reply, pool, gone):
    play([*OPENING, "5h 8c 8d 8h 8s", reply], "royal")
    game = saved()
    assert (game.deck.size, spell(game.pool), str(game.discards[0])) == (52, pool, gone)


def test_a_pool_beyond_the_last_reopens_a_lost_game(play):
    lines = ["2c 2d 2h 3c 4c", "3d 3h 3s 4d 4h", "3c 3d", "2s 4s 5c 5d 5h", "y", "", ""]
    out = play(lines, "quads", "--deck", "twos threes fours").out
    assert out.index("The attempt fails") < out.index("Add 5c 5d 5h") < out.index("You win")


def test_practice_deals_grades_and_resumes_the_same_shuffle(play):
    game, swaps = Game.from_seed(make_deck(), Target.FOUR_OF_A_KIND, 2), []
    while not game.over:
        swaps.append(spell(best := advise(game.position).swaps[0].swap))
        game = game.play(best)
    first = play(["", "As As", *swaps[:2]], "quads", "--seed", 2).out
    assert first.count("Best.") == 2
    assert "Give up" not in first
    second = play(["undo", *swaps[1:]], "--resume").out
    assert f"won after {len(swaps)} swaps" in second
    assert saved().stack == game.stack


def test_practice_is_saved_before_the_first_choice(play):
    out = play([], "quads", "--practice").out
    assert f"--seed {saved().seed} " in out
    assert saved().pool


def test_practice_stops_when_no_chance_is_left(play):
    out = play([], "royal", "--seed", 1, "--remove", "tens").out
    assert "the deck has no tens" in out
    assert "lost after 0 swaps" in out
    assert "Swap>" not in out


def test_the_target_is_asked_for(play):
    assert "Did you mean flush?" in play(["flish", "8", STACK]).err
    assert saved().target == Target.ROYAL_FLUSH


def test_a_file_is_never_overwritten(play, tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    assert play(OPENING, "royal", "--save", path).status == 2
    assert "already exists" in play([STACK, f"save {path}"], "royal").err
    assert play([], "--resume", path).status == 2
    assert path.read_text() == "mine"


def test_a_change_made_elsewhere_is_not_overwritten(tmp_path):
    file = KeptFile(tmp_path / "game.txt")
    file.save("one")
    file.path.write_text("edited")
    with pytest.raises(InputError, match="something else has changed it"):
        file.save("two")
    assert file.path.read_text() == "edited"


def test_a_game_that_cannot_be_saved_goes_on_and_is_printed(play, games, tmp_path):
    games.write_text("a file where the folder should be")
    status, out, err = play(OPENING, "royal")
    assert (status, err.count("Cannot save")) == (0, 1)
    printed = parse_game(Game, out[out.index("stackpool game 1") :].encode(), "output")
    out = play([*OPENING, f"save {tmp_path / 'my game.txt'}"], "royal").out
    assert f"--resume '{tmp_path / 'my game.txt'}'" in out
    assert Game.load(tmp_path / "my game.txt") == printed
    assert spell(printed.stack) == "Ts Js Qs 2d Ks"


def test_resume_can_go_on_in_a_copy_but_not_with_another_deck(play, tmp_path):
    play([STACK], "royal")
    play([POOL], "--resume", "--save", tmp_path / "copy.txt")
    assert (saved().pool, spell(Game.load(tmp_path / "copy.txt").pool)) == ((), POOL)
    assert play([], "--resume", "--add", "As").status == 2
