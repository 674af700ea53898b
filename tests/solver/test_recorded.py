"""Tables of recorded games: as people type them, as `review` writes them, and their faults."""

import csv
import json
import random

import pytest
from openpyxl import Workbook

from stackpool import Game, InputError, Position, make_deck, review
from stackpool.solver.recorded import read_games
from stackpool.solver.recorded.batches import decision_batches
from stackpool.solver.recorded.table import played_text, table_rows
from stackpool.solver.spreadsheet import csv_lines

HEAD = "player,target,game,pool,stack,pool_cards,played\n"
FIRST = "Ann,quads,1,1,Kh Ks 2h 9c 4d,Kd 4s Qd 8c 8d,2h Kd\n"
SECOND = "Ann,quads,1,2,Kh Ks Kd 9c 4d,9d 3h 3d 5s 6s,4d 9d\n"
OTHER = "Bo,quads,1,1,Kh Ks 2h 9c 4d,Kd 4s Qd 8c 8d,Kh 8c\n"
CLEAN = HEAD + FIRST + SECOND + OTHER


def swaps(path):
    return [
        (each.player, str(each.target), each.name, [played_text(s) for _, s in each.decisions])
        for each in read_games(path).games
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Club night\n\n" + HEAD + FIRST + ",,,,,,\n" + SECOND + HEAD + OTHER + "\n",
        HEAD + SECOND.replace("Ann", "ann ") + OTHER + FIRST,
        HEAD + FIRST + SECOND.replace("Ann,quads,1", "Ditto,'',\u201d") + OTHER,
        CLEAN + "Bo,two-pair,2,,Kh Ks 2h 2c 4d\n",
        "Name\tDifficulty\tGame\tPool no.\tStack\tPool cards\tSwap\tNotes\n"
        "Ann\t6\t1\t1\tK♥ K♠ 2♥ 9♣ 4♦\tkd,4s,qd,8c,8d\tKd for 2h\tlucky\n"
        "\t\t\t2.0\t\t9d 3h 3d 5s 6s\t4d>9d\n"
        "Bo\t\t\tPool 1\t2h 4d 9c Kh Ks\tKd 4s Qd 8c 8d\ttake 8c, give Kh\n",
    ],
)
def test_a_table_is_read_however_it_was_typed(write, text):
    assert swaps(write("games.csv", text)) == [
        ("Ann", "four-of-a-kind", "1", ["2h Kd", "4d 9d"]),
        ("Bo", "four-of-a-kind", "1", ["Kh 8c"]),
    ]


def test_a_long_workbook_is_read_to_its_end(write, tmp_path):
    sheet = (book := Workbook()).active
    for line in [HEAD, FIRST, *[""] * 2500, SECOND, OTHER]:
        sheet.append([int(c) if c.isdigit() else c for c in line.strip().split(",")])
    book.save(tmp_path / "games.xlsx")
    assert swaps(tmp_path / "games.xlsx") == swaps(write("games.csv", CLEAN))


def test_a_deck_is_typed_once_for_its_game(write):
    head, first = HEAD.strip() + ",deck,remove,ace low\n", FIRST.strip() + ",standard,7s,no\n"
    path = write("games.csv", head + first + SECOND.strip() + ",standard\n" + OTHER)
    ann, bo = read_games(path).games
    assert {p.deck for p, _ in ann.decisions} == {make_deck(remove="7s", ace_low=False)}
    assert bo.deck.is_standard


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no row of headings"),
        (HEAD, "holds no game with a swap"),
        (CLEAN.replace("played", "choice"), "row 1: No column is headed played"),
        (HEAD.strip() + ",joker\n" + FIRST, "row 1: The heading 'joker' is unclear"),
        (HEAD + FIRST.replace("Ann", ""), "row 2: The cell under player is empty"),
        (HEAD + FIRST.replace("Kh Ks", "Kh,Ks"), "row 2: It has more cells than"),
        (HEAD + FIRST.replace("quads", "quods"), "row 2, target: Unknown target"),
        (HEAD + FIRST.replace(",1,1,", ",1,0,"), "row 2, pool: This game's first Pool must"),
        (HEAD + SECOND, "row 2, pool: No row has Pool 1 for 'Ann'"),
        (HEAD + FIRST + "\n" + FIRST, "row 4, pool: Row 2 already has Pool 1"),
        (HEAD + FIRST + SECOND.replace(",2,", ",3,"), "row 3, pool: No row has Pool 2"),
        (HEAD + FIRST + SECOND.replace("9c", "2h"), "row 3, stack: The swap before this one left"),
        (HEAD + FIRST + SECOND.replace("6s", "8c"), "row 3, pool_cards: 8c was already dealt"),
        (HEAD + FIRST.replace("2h Kd", "2h Kc"), "row 2, played: Kc is not in the Pool"),
        (HEAD + FIRST.replace("2h Kd", ""), "row 2, played: The cell is empty"),
        (HEAD + FIRST.replace("Ks 2h", "Ks Kd"), "goes the Stack before the swap"),
        (CLEAN + "Bo,quads,2,1,Kh Ks 2h 2c 4d\n", "row 5, pool_cards: The cell is empty"),
        (
            HEAD.strip() + ",remove\n" + FIRST.strip() + ",7s\n" + OTHER.replace("quads", ""),
            "row 3, remove: Does '7s' hold for this game too?",
        ),
        (HEAD.strip() + ",deck\n" + FIRST.strip() + ",mine\n", "row 2: 'mine' is not a card"),
    ],
)
def test_a_fault_names_its_row_and_cause(write, text, message):
    with pytest.raises(InputError) as fault:
        read_games(write("games.csv", text))
    assert message in fault.value.message


def _eventful_game(rng, options):
    """A game at a real table, which may be joined midway and meet cards that were not expected."""
    deck = make_deck(**options)
    cards = [*make_deck(deck, missing=0, add="As As").cards]
    rng.shuffle(cards)
    forgotten = [cards.pop() for _ in range(deck.rules.pool_size * rng.choice([0, 0, 1]))]
    game = Game.from_table(deck, rng.choice([3, 6, 8]), "", len(forgotten))
    game = game.deal([cards.pop() for _ in range(5)], vouched=True)
    while not game.over and game.pools_dealt < 6:
        if forgotten and rng.random() < 0.3 and not game.strangers(forgotten[-1:]):
            game = game.recalling([forgotten.pop()])
        size = game.deck.size_of_pool(game.pools_dealt + 1)
        game = game.deal([cards.pop() for _ in range(size)], vouched=True)
        game = game.play(rng.choice([game.position.swaps[-1], *game.position.swaps[::9]]))
    return game


def _facts(position):
    cards = position.stack, position.pool, sorted(position.discards), position.forgotten
    deck = position.deck
    return *cards, position.unseen, position.candidates, position.goal, deck.missing, deck.rules


def test_any_saved_games_come_back_the_same_from_their_table(write, tmp_path):
    rng = random.Random(1)
    decks = [
        {},
        {"add": "Jk", "jokers": "wild"},
        {"missing": 2},
        {"remove": "9c", "ace_low": False},
    ]
    decks += [{"pool_size": 3, "may_pass": True}, {"or_better": True, "max_pools": 4}]
    for number in range(36):
        game = _eventful_game(rng, decks[number % 6]).played_by(rng.choice(["", "=A1", "Zoë, B"]))
        game.save(tmp_path / "games" / f"{number}.txt")
    saved = read_games(tmp_path / "games").games
    text = "".join(csv_lines(table_rows(saved)))
    assert ",pass," in text
    assert "\n'=A1," in text
    typed = read_games(write("games.csv", text)).games
    for one, other in zip(saved, typed, strict=True):
        assert (one.player, one.name, one.game.won) == (other.player, other.name, other.game.won)
        assert [(_facts(p), s) for p, s in one.decisions] == [
            (_facts(p), s) for p, s in other.decisions
        ]
    batched = [[] for _ in typed]
    for batch, moves in decision_batches(typed):
        for row, number in enumerate(batch.games):
            position: Position = batch.position(row)
            batched[number].append((position, position.swap_of(moves[row])))
    assert batched == [list(each.decisions) for each in typed]


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({}, {"or_better": True}),
        ({"may_pass": True}, {"may_pass": False, "max_pools": 4}),
        ({"wraparound": True}, {"wraparound": False, "ace_low": False}),
    ],
)
def test_a_rule_that_changes_during_a_game_comes_back_from_its_table(
    write, tmp_path, first, change
):
    game = Game.from_table(make_deck(**first), "flush").deal("2c 5d 9h Js Kc")
    game = game.deal("3c 4d 7h 8s Qs").play("5d for 3c").correct(**change)
    game = game.deal("6c 6d 6h 6s 10d").play("9h for 6c")
    game.save(tmp_path / "games" / "one.txt")
    (saved,) = read_games(tmp_path / "games").games
    (typed,) = read_games(write("games.csv", "".join(csv_lines(table_rows([saved]))))).games
    before, after = ((position.goal, position.deck.rules) for position, _ in typed.decisions)
    assert before != after == (game.deck.goal(game.target), game.deck.rules)


def test_review_keeps_players_apart_and_writes_their_table(cli, write, tmp_path):
    source, out = write("games.csv", CLEAN), tmp_path / "out.csv"
    answer = json.loads(cli("review", source, "--json", "--csv", out).out)
    assert answer == review(out).to_dict()
    ann, bo = answer["players"]
    assert (ann["player"], ann["mistakes"], len(bo["mistakes"])) == ("Ann", [], 1)
    assert answer["trend"] == []
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["grade"] for row in rows] == ["best", "best", "blunder"]
    assert float(rows[2]["regret"]) == pytest.approx(bo["games"][0]["error"])
    assert cli("review", source).out.count("1 game, 0 won") == 2


def test_review_destroys_no_file(cli, write):
    source, other = write("games.csv", CLEAN), write("other.csv", "mine")
    assert "already exists" in cli("review", source, "--csv", other).err
    assert "being reviewed" in cli("review", source, "--csv", source, "--force").err
    assert (source.read_text(), other.read_text()) == (CLEAN, "mine")
    assert cli("review", source, "--csv", other, "--force").status == 0
    assert swaps(other) == swaps(source)


def test_a_game_that_a_folder_holds_twice_counts_once(tmp_path):
    start = Game.from_seed(None, "royal", 1).played_by("Ann")
    early, other = (start.play(swap) for swap in start.position.swaps[:2])
    late = early.play(early.position.swaps[0])
    files = {"a copy": late, "game": late, "x": early, "replay": other, "bo": late.played_by("Bo")}
    for name, game in files.items():
        game.save(tmp_path / name)
    recorded = read_games(tmp_path)
    assert {each.name for each in recorded.games} == {"game", "replay", "bo"}
    assert recorded.skipped == tuple(
        f"{tmp_path / name} repeats the game in game." for name in ("a copy", "x")
    )
