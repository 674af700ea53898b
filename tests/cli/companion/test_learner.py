"""Reviewing a folder, drilling mistakes, and joining a game midway."""

import json

import pytest

from stackpool import Game, hint, review
from stackpool.cli.companion.saving import latest_game_path

STACK, POOL, GONE = "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d", "3c 3d 5h 7s Js"


def test_a_folder_shows_the_trend_and_the_kinds_of_mistake(cli, games):
    for day in (6, 5, 4, 3, 2, 1):  # written newest first: the names give the order
        game = Game.from_seed("standard", "quads", day)
        while not game.over:
            game = game.play(hint(game).swaps[-1 if day <= 3 else 0])
        game.save(games / f"2001-01-0{day}-1200.txt")
    (games / "notes.txt").write_text("not a game")
    answer = json.loads(cli("review", games, "--json").out)
    assert answer == review(games).to_dict()
    assert answer["trend"][0]["error"] > 0.1 > 0 == answer["trend"][-1]["error"]
    assert answer["verdict"].endswith("and 0% since.")
    counts = [habit["count"] for habit in answer["mistakes"]]
    assert counts == sorted(counts, reverse=True)
    assert sum(counts) == sum(span["mistakes"] for span in answer["trend"])
    lost = sum(game["error"] for game in answer["games"])
    assert sum(habit["loss"] for habit in answer["mistakes"]) == pytest.approx(lost, abs=0.01)
    text = cli("review", "--all").out
    assert answer["mistakes"][0]["name"] in text
    assert "notes.txt, line 1: This is not a saved game" in text


def test_games_are_ordered_by_any_date_that_begins_their_name(games):
    names = ["2026-01-05 quads.txt", "20260105-0930.txt", "2026-02-10.txt", "2026-03-01-quads.txt"]
    game = Game.from_table(None, "quads").deal(STACK).deal(POOL)
    for name, swap in zip(reversed(names), game.position.swaps, strict=False):
        game.play(swap).save(games / name)
    assert [game.file for game in review(games).games] == names


def test_a_drill_repeats_a_position_until_it_is_right(play, games):
    assert play([], "--practice", "--drill").status == 2
    play([STACK, POOL, "Kh 8c"], "quads")
    out = play(["Ks 8d", "2h 3h", "2h Kd"], "--practice", "--drill").out
    assert out.count(f"Pool   {POOL}") == 2
    assert out.index("Blunder") < out.index("Best.") < out.index("first try: 0 of 1")
    assert len(list(games.iterdir())) == 1


def test_a_game_is_joined_midway(play):
    joining = ("--stack", STACK, "--discards", GONE, "--forgotten", 10)
    out = play([POOL, "", "3c 6d 6h 6s 7c", "fix 3c 3h"], "quads", *joining).out
    expected = hint("quads", STACK, POOL, GONE, 10)
    assert "Pool 4 of 9> " in out
    assert expected.advice in out
    assert "3c was already dealt in the discards" in out
    answer = review(latest_game_path())
    assert [turn.number for turn in answer.turns] == [4, 5]
    assert answer.start.win == expected.swaps[0].win
    assert answer.start.win + answer.luck - answer.error == pytest.approx(answer.result.win)
