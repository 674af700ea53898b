"""What the page knows of the deck: nothing loses it, and it never believes the wrong deck."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from playwright.sync_api import expect
from service.serving import QUADS

import stackpool
from stackpool import Game, make_deck

HERE = Path(__file__).parent
# The sequences of actions under Node. The browser is far slower, so it plays a fiftieth as many.
SEQUENCES, ACTIONS = int(os.environ.get("STACKPOOL_TABLES", 100)), 12
LINK = "#target=quads&stack=KhKs2h9c4d&pool=Kd4sQd8c8d"
SHORT = "twos threes fours 5c 5d 5h 5s 6c"  # 17 cards: two Pools, and two left over
FORGET, SAME = "The GM has changed it again", "No: it is the same deck"


def swap(player, discard, take):
    if player.button("Play on").count():
        player.press("Play on")
    player.tap(discard, ".stack")
    player.tap(take, ".pool")
    player.press("Confirm swap")


def start(player, target, cards):
    player.go("Play")
    player.press(target)
    player.type(cards)


def play_two_pools(player):
    start(player, "Four of a kind", "2c 3c 4c 5c 6c 2d 3d 4d 5d 2h")
    expect(player.find(".ending")).to_be_visible()
    swap(player, "6c", "2d")
    player.type("3h 4h 5h 3s 4s")
    expect(player.find(".ending")).to_be_visible()
    swap(player, "5c", "3h")


def test_a_simulated_table_under_node(site, installed, tmp_path):
    installed("node")
    modules = shutil.copytree(next(site.glob("page-*")), tmp_path / "modules")
    (modules / "package.json").write_text('{"type": "module"}')
    command = ["node", HERE / "record_model.mjs", modules, str(SEQUENCES), str(ACTIONS)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


def test_a_simulated_table_in_the_browser(visit):
    page = visit().page
    # Advice plays no part in what is known, so the engine is left out.
    page.add_init_script("Worker = class { postMessage() {} }")
    page.add_init_script((HERE / "simulated_table.mjs").read_text(encoding="utf-8"))
    page.reload()
    page.evaluate("document.body.hidden = true")  # Laying it out would take most of the time.
    seeds = range(max(1, SEQUENCES // 50))
    faults = [page.evaluate(f"simulate({seed}, {ACTIONS})") for seed in seeds]
    assert list(filter(None, faults)) == []


def test_starting_again_after_a_lost_game_keeps_none_of_its_cards(visit):
    play_two_pools(player := visit(f"#deck={SHORT}"))
    player.go("Deck")
    player.press("Standard", *["One card fewer"] * 5)
    expect(player.find(".reason")).to_have_text("Five are gone, and you do not know which.")
    player.go("Play")
    expect(player.find("h1")).to_have_text("Choose a target")


def test_the_gm_having_had_the_deck_asks_about_the_game_and_keeps_the_jokers(visit):
    player = visit("#add=Jk&jokers=blank&missing=5")
    start(player, "Two pair", "Kh Ks 2h 9c 4d 2c 4s Qd 8c 8d")
    expect(player.button("Swap and win")).to_be_visible()
    player.go("Deck")
    player.press(FORGET, "Before this game")
    expect(player.find(".marked")).to_have_count(42)
    player.press(FORGET, "After this game")
    expect(player.find(".reason")).to_have_text("Five are gone, and you do not know which.")
    expect(player.find(".heading p")).to_have_text("48 cards · 8 Pools · 1 blank joker")
    assert player.find(".heading p").evaluate("p => p.scrollWidth <= p.clientWidth")


def test_naming_cards_leaves_the_count_and_a_deck_wholly_known_can_be_forgotten(visit):
    player = visit()
    player.go("Deck")
    player.press(*["One card fewer"] * 5)
    player.tap("9c 9c")
    player.press("Add a joker", "Wild")
    expect(player.find(".heading")).to_contain_text("47 cards")
    player.type("twos 3c 3d")
    expect(player.find(".marked")).to_have_count(0)
    player.press(FORGET)
    expect(player.find(".heading")).to_contain_text("47 cards · 8 Pools · 1 wild joker")


def test_a_removed_card_that_turns_up_stays_in_the_deck(visit):
    start(player := visit(), "Two pair", "Kh Ks 2h 2c")
    player.go("Deck")
    player.tap("9c")
    player.go("Play")
    player.tap("9c")
    player.press("Add to the deck", "New game")
    expect(player.find(".heading")).to_contain_text("Standard deck: 52 cards")


def test_a_link_never_costs_the_players_own_deck(visit):
    player = visit()
    address = player.page.url
    player.go("Deck")
    player.tap("2c")
    start(player, "Royal flush", "As")
    player.page.goto(f"{address}#add=2xJk&jokers=wild")
    player.page.reload()  # The question is asked again.
    player.press("Use this deck")
    player.go("Deck")
    player.press("Your own")
    player.go("Play")
    player.press("Leave game")
    expect(player.find(".heading")).to_contain_text("51 cards, without 2♣")


def test_joining_late_can_be_owned_up_to_after_the_deck_has_run_out(visit):
    start(player := visit("#deck=euchre"), "Full house", "9c Td Jh Qs Kc 9d Th Js Qc Ad")
    swap(player, "Kc", "9d")
    player.press("Out of cards", "4", "Correct a card", "One Pool more", "One Pool more")
    expect(player.button("One Pool more")).to_have_attribute("aria-disabled", "true")
    player.press("Back to the game")
    expect(player.find(".ending")).to_contain_text("run out")
    player.press("Leave game")
    expect(player.find(".heading")).to_contain_text("Euchre deck: 24 cards")


def test_each_surprise_gets_its_question_and_the_game_can_be_reviewed(visit, tmp_path):
    start(player := visit(), "Royal flush", f"{QUADS['stack']} {QUADS['pool']}")
    swap(player, "2h", "Kd")
    player.type("8c Qd Jk 5s 6s")
    for card in ("eight of clubs", "queen of diamonds", "joker"):
        expect(player.find("dialog h2").get_by_role("img")).to_have_accessible_name(card)
        player.press("Add to the deck")
    player.press("Blank", "Link or save")
    game = Game.load(player.download("Save the game as a file", tmp_path))
    assert game.deck == make_deck(add="8c Qd Jk", jokers="blank")


def test_a_discard_named_late_changes_no_earlier_grade_and_can_be_taken_back(visit, tmp_path):
    player = visit(f"{LINK}&forgotten=10")
    expect(player.find(".chance")).to_be_visible()
    player.press("Confirm swap", "Correct a card")
    player.tap("Kc")
    player.press("Back to the game")
    expect(player.find(".verdict")).to_contain_text("Best swap")
    player.press("Link or save")
    game = Game.load(player.download("Save the game as a file", tmp_path))
    assert (stackpool.review(game).grades[0].verdict, game.forgotten) == ("best", 9)
    player.press("Close")
    player.tap("Kc")
    player.press("It was not a discard")
    assert player.cards(".pool") == "Kc"


def test_the_cards_left_over_and_a_count_above_the_cards_named_can_be_entered(visit):
    play_two_pools(player := visit(f"#deck={SHORT}"))
    player.press("Cards left")
    player.tap("2s 5s")
    player.press("That is all", "2")
    player.go("Deck")
    expect(player.find(".reason")).to_have_text("You have seen every card.")
    player.press("Standard", *["One card more"] * 3)
    start(player, "Royal flush", "As As 2c 3d 4h")  # The second ace is one of the unknown cards.
    expect(player.find(".heading")).to_contain_text("Pool 1 of 10")


def test_a_deck_is_saved_and_loaded_and_all_games_are_saved_at_once(visit, tmp_path):
    player = visit("#missing=5")
    player.page.evaluate("() => { navigator.storage.persist = () => { window.asked = true } }")
    for stack in ("Kh Ks 2h 2c 4d", "9h 9s 3h 3c 4d"):
        start(player, "Two pair", stack)
        player.press("New game")
    assert player.page.evaluate("window.asked"), "The browser was not asked to keep the deck."
    with zipfile.ZipFile(player.download("Save all finished games", tmp_path)) as archive:
        archive.extractall(tmp_path / "games")
    assert [Game.load(path).won for path in (tmp_path / "games").iterdir()] == [True, True]
    player.go("Deck")
    path = player.download("Save the deck", tmp_path)
    assert make_deck(path) == make_deck(missing=5, seen="Kh Ks 2h 2c 4d 9h 9s 3h 3c")
    other = visit()
    other.go("Deck")
    other.page.get_by_label("Load a deck").set_input_files(path)
    expect(other.find(".marked")).to_have_count(43)
    other.page.get_by_label("Load a deck").set_input_files(next((tmp_path / "games").iterdir()))
    expect(other.find(".notice")).to_contain_text("Line 1")


def test_a_deck_that_release_0_2_learned_opens_whole(visit):
    player, text = visit(), (HERE / "learned-2.json").read_text(encoding="utf-8")
    player.page.evaluate("text => localStorage.setItem('stackpool', text)", text)
    player.page.reload()
    assert json.loads(text)["format"] == 2
    player.go("Deck")
    expect(player.find(".heading")).to_contain_text("22 cards")
    expect(player.find(".marked")).to_have_count(17)
    player.press("Your own")
    player.go("Play")
    assert player.cards(".stack") == "Ah Ks Qd"
    player.press("Leave game")
    expect(player.find(".heading")).to_contain_text("51 cards, without 2♣")
