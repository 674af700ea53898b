"""Recorded players beside the strategies. Their games here come from a run's decisions.csv."""

import csv
import os
import re
import shutil

import pytest

from stackpool import Game, InputError
from stackpool.experiments.runner.run import run
from stackpool.solver.recorded import read_games

PLAYED = "targets = [1, 6]\nstrategies = 'closest'\ngames = 120\nper_decision = true\n"
BESIDE = "targets = [1, 6, 8]\nstrategies = 'optimal'\ngames = 50\nplayers = 'games.csv'\n"
PLAYER = "closest (recorded)"
TWO_PAIR_DEALT = 123_552 / 2_598_960


@pytest.fixture
def recorded(summary, read_rows, tmp_path):
    """The summary of a run and its decisions, with a function that saves rows as games.csv."""

    def save(rows):
        with (tmp_path / "games.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    played = summary(PLAYED, "first")
    save(decisions := read_rows(tmp_path / "first/decisions.csv"))
    return played, decisions, save


def players(rows):
    return [row for row in rows if row["strategy"] == PLAYER]


def test_recorded_games_are_graded_as_they_were_when_played(recorded, summary, read_rows, tmp_path):
    played, decisions, _ = recorded
    pairs, quads = players(summary(BESIDE + "per_decision = true"))
    for column in ("games", "wins", "regret", "chance", "mean_pools"):
        assert float(quads[column]) == pytest.approx(float(played[1][column]), rel=1e-3)
    again = players(read_rows(tmp_path / "out/decisions.csv"))
    columns = "target", "game", "pool", "played", "best", "regret"
    assert [[d[c] for c in columns] for d in again] == [[d[c] for c in columns] for d in decisions]
    assert not (tmp_path / "out/paired.csv").exists()

    # The deals that won at once have no rows, and come back at the deck's own rate.
    with_swaps = int(pairs["games"])
    assert with_swaps < 120
    pools = float(played[0]["pools"]) * 120 / with_swaps * (1 - TWO_PAIR_DEALT)
    assert float(pairs["pools"]) == pytest.approx(pools, rel=2e-3)


def test_giving_up_loses_the_game_and_the_chance_that_was_left(recorded, summary):
    _, decisions, save = recorded
    save([row for row in decisions if row["target"] == "four-of-a-kind" and row["pool"] == "1"])
    (row,) = players(summary(BESIDE))
    firsts = [d for d in decisions if (d["target"], d["pool"]) == ("four-of-a-kind", "1")]
    left = [float(d["win"]) * (d["win"] != "1") + float(d["regret"]) for d in firsts]
    assert float(row["regret"]) == pytest.approx(sum(left) / len(left), rel=1e-3)
    assert float(row["win"]) < 0.03 and float(row["chance_low"]) < 0.01


def test_games_that_do_not_fit_are_counted_and_the_rest_fingerprinted(recorded, summary, tmp_path):
    _, decisions, save = recorded
    summary(config := BESIDE.replace("[1, 6, 8]", "6"))
    assert "games of two-pair, which is not" in (tmp_path / "out/report.html").read_text()
    with pytest.raises(InputError, match=r"No game fits.*120 games on a deck that is not among"):
        summary(config + "decks = [{ max_pools = 4 }]", "other")
    save(decisions[:-1])
    with pytest.raises(InputError, match=r"games\.csv changed"):
        summary(config)


def test_a_player_is_in_every_table_and_figure(write, tmp_path):
    write(
        "games.csv",
        "player,target,game,pool,stack,pool_cards,played\n"
        "Ada,quads,first,1,Kh Ks Kd 2c 3c,4d 5d Kc 6d 4h,2c 4d\n"
        "Ada,quads,second,1,Kh Ks Kd 2c 3c,4d 5d Kc 6d 4h,2c Kc\n",
    )
    strategies = "[{ name = 'closest', slip = [0, 0.5] }]"
    config = f"targets = [8, 6]\nstrategies = {strategies}\ngames = 9\nplayers = 'games.csv'"
    run(write("c.toml", config), tmp_path / "out", 1)
    files = {path.name: path.read_text() for path in (tmp_path / "out").glob("*.*")}
    assert re.search(r"\| Ada \(recorded\) \| – \| †?[45]\d% \(\d–92%\) \|", files["tables.md"])
    assert "Ada (recorded),first,1," in files["mistakes.csv"] and "Ada" not in files["paired.csv"]
    assert all("Ada (recorded)" in text for name, text in files.items() if name.endswith(".svg"))
    assert "as lost: 1 of Ada" in files["report.html"]


def test_a_record_of_wins_alone_is_doubted(recorded, summary, tmp_path):
    _, decisions, save = recorded
    quads = [row for row in decisions if row["target"] == "four-of-a-kind"]
    save(quads)
    won = {each.name for each in read_games(tmp_path / "games.csv").games if each.game.won}
    save([row for row in quads if row["game"] in won])
    (row,) = players(summary(BESIDE))
    assert float(row["low"]) > float(row["optimum"])
    assert float(row["chance"]) == pytest.approx(float(row["optimum"]))
    assert float(row["chance"]) - float(row["chance_low"]) == pytest.approx(1 - float(row["low"]))
    assert f"won {len(won)} of {len(won)} games" in (tmp_path / "out/report.html").read_text()


def test_a_copy_of_a_folder_of_games_gives_the_same_run(write, tmp_path, no_figures):
    write("here/c.toml", "targets = 6\nstrategies = 'closest'\ngames = 9\nplayers = 'games'")
    write("here/games/notes.txt", "Bring snacks.")
    game = Game.from_table(None, "quads").deal("Kh Ks Kd 2c 3c").deal("4d 5d Kc 6d 4h")
    for player, swap in (("Ada", "2c 4d"), ("Bo", "2c Kc")):
        game.play(swap).played_by(player).save(tmp_path / f"here/games/{player}.txt")
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    os.utime(tmp_path / "there/games/Bo.txt", (0, 0))
    outputs = []
    for place in (tmp_path / "here", tmp_path / "there"):
        run(place / "c.toml", place / "out", 1)
        outputs.append({path.name: path.read_text() for path in (place / "out").glob("*.*")})
    assert outputs[0] == outputs[1]
    assert "Left out: notes.txt, line 1" in outputs[0]["report.html"]


def test_a_strategys_parameter_is_not_read_back_as_the_deck(summary, write, tmp_path):
    write("first.py", "def swap(position, count=0):\n    return position.swaps[0]\n")
    strategy = "[{ name = 'first:swap', count = 50 }]"
    (row,) = summary(f"targets = 6\nstrategies = {strategy}\ngames = 2\nper_decision = true")
    assert row["count"] == "50"
    assert all(each.deck.is_standard for each in read_games(tmp_path / "out/decisions.csv").games)
