"""The page in real Chromium, from a folder of a plain web host unless a test says otherwise."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from page.browsing import CHROMIUM, Player, hosting
from playwright.sync_api import expect
from service.serving import QUADS, serving

import stackpool
from stackpool import Game
from stackpool.page.site import site_files, write_site
from stackpool.solver.cards import spell
from stackpool.solver.deck import STANDARD
from stackpool.solver.wording import percent

HERE = Path(__file__).parent
LINK = "#target=quads&stack=Kh+Ks+2h+9c+4d&pool=Kd4sQd8c8d"
DESKTOP = (1280, 800)


def shown(chance):
    return percent(chance.win, certain=chance.basis == "exact")


def expect_advice(player, hint):
    best = hint.swaps[0]
    expect(player.find(".chance")).to_have_text(f"{shown(best)} chance")
    expect(player.find(".give.best")).to_have_attribute("data-card", str(best.discard))
    expect(player.find(".take.best")).to_have_attribute("data-card", str(best.take))


def play_through(player, game, enter):
    """Follows the advice, which must be the library's, to the end of the game."""
    player.press(game.target.label)
    enter(spell(game.stack))
    while not game.over:
        enter(spell(game.position.pool))
        if (hint := stackpool.hint(game)).status == "lost":
            expect(player.find(".ending")).to_contain_text("No swap can make")
            player.press("Play on")
        else:
            expect_advice(player, hint)
        player.press(re.compile("Confirm swap|Swap and win"))
        game = game.play(hint.swaps[0].swap)
    expect(player.find(".ending")).to_contain_text("You made" if game.won else "run out")
    assert player.cards(".stack") == spell(game.stack)
    return game


def saved_game(player, folder):
    player.press("Link or save")
    path = player.download("Save the game as a file", folder)
    player.press("Close")
    return Game.load(path)


def test_a_whole_game_offline_after_a_restart_of_the_browser(browser, site, tmp_path):
    def start():
        profile, phone = tmp_path / "profile", {"width": 390, "height": 720}
        return browser.browser_type.launch_persistent_context(profile, viewport=phone, **CHROMIUM)

    with hosting(site) as address, start() as first:
        first.pages[0].goto(address)
        expect(first.pages[0].locator(".flight")).to_have_text("Ready for flight mode.")
        verdict = first.new_cdp_session(first.pages[0]).send("Page.getInstallabilityErrors")
        assert verdict["installabilityErrors"] == []
    with start() as second:
        player = Player(second.pages[0])
        player.page.goto(address)
        game = play_through(player, Game.from_seed(STANDARD, "quads", 1), player.tap)
        assert game.won
        expect(player.find(".chart circle")).to_have_count(game.pools_dealt + 1)
        assert stackpool.review(saved_game(player, tmp_path)).outcome == "won"
        player.go("Sheet")
        player.page.get_by_role("link", name="Open the cheat sheet").click()
        expect(player.find("body")).to_contain_text("Your first move")


def test_a_lost_game_typed_on_a_desktop(visit):
    player = visit(size=DESKTOP)
    assert not play_through(player, Game.from_seed(STANDARD, "royal", 3), player.type).won


def test_a_task_sets_the_target_an_opening_stack_can_win_and_back_stays_on_the_site(visit):
    player = visit(whole=True)
    player.page.get_by_role("textbox", name="Task").fill("Mechanic 5")
    player.page.get_by_label("Rank").fill("0")
    expect(player.find(".fault")).to_contain_text("lacks the skill")
    player.page.get_by_label("Rank").fill("4")
    player.page.get_by_label("Crystals").fill("3")
    expect(player.find(".result")).to_contain_text("3 tries")
    player.press("Play for two pair")
    player.tap("Kh Ks 2h 2c 4d")
    player.go("Odds")
    player.page.go_back()
    expect(player.find(".ending")).to_contain_text("It took no Pool")
    player.page.go_back()
    expect(player.find("h1")).to_have_text("Choose a target")


def test_another_swap_reload_undo_and_redo(visit):
    player, hint = visit(f"{LINK}&effort=quick"), stackpool.hint(**QUADS)
    expect_advice(player, hint)
    player.tap("Kh", ".stack")
    player.tap("Qd", ".pool")
    player.page.reload()
    [mine] = (swap for swap in hint.swaps if spell(swap.swap) == "Kh Qd")
    cost = f"Costs {100 * (hint.swaps[0].win - mine.win):.2f} points"
    expect(player.find(".reason")).to_contain_text(cost)
    player.press("Confirm swap")
    expect(player.find(".verdict")).to_contain_text("Blunder")
    player.go("Deck")
    player.press("Undo")
    expect(player.find(".notice")).to_contain_text("Undone: the swap of K♥")
    player.press("Redo")
    player.go("Play")
    assert player.cards(".stack") == "Qd Ks 2h 9c 4d"


def test_a_slow_swap_costs_pools(visit):
    player = visit("#target=flush&stack=Ah7h2h9hKd&pool=3h4sQd8c8d")
    player.tap("Ah", ".stack")
    player.tap("4s", ".pool")
    expect(player.find(".reason")).to_contain_text(re.compile(r"Costs about 2\.[6-9]\d Pools"))


def test_a_swap_is_judged_on_the_deck_as_known_then_and_a_phantom_card_goes(visit, tmp_path):
    player = visit()
    player.press("Four of a kind")
    player.type(f"{QUADS['stack']} {QUADS['pool']}")
    expect_advice(player, stackpool.hint(**QUADS))
    player.press("Confirm swap")
    player.type("2h 2h 2h 5c 6c")
    player.press(*["Add to the deck"] * 3)
    expect(player.find(".heading")).to_contain_text("+2♥")
    expect(player.find(".verdict")).to_contain_text("Best swap")
    assert stackpool.review(saved_game(player, tmp_path)).turns[0].grade.verdict == "best"
    player.press("Correct a card")
    player.tap("5c", ".dealt")
    for _ in range(3):
        player.click(player.find('.pool [data-card="2h"]').first)
    player.press("Leave game")
    expect(player.find(".heading")).to_contain_text("Standard deck")


def test_a_slip_noticed_late_is_mended(visit):
    player = visit(LINK)
    for pool in ("As 3s 5s 6d 7d", "Js Jd 3c 5c Th"):
        expect(player.find(".chance")).to_be_visible()
        player.press("Confirm swap")
        player.type(pool)
    player.press("Correct a card")
    player.press("Change the swap at Pool 1")
    player.tap("Kh", ".stack")
    player.press("Confirm swap")
    expect(player.find(".heading")).to_contain_text("Pool 3 of 9")
    assert "Kh" not in player.cards(".stack")
    player.tap("Ks", ".stack")
    player.tap("Js", ".pool")
    player.press("Confirm swap")
    player.tap("8c")
    player.press("It was not in Pool 1")
    expect(player.find(".heading")).to_contain_text("Back at Pool 1")
    player.tap("8s")
    expect(player.find(".heading")).to_contain_text("Pool 4 of 9")
    assert player.cards(".pool") == "8c"
    player.press("Correct a card")
    player.page.get_by_label("Target").select_option(label="Full house")
    player.press("Back to the game")
    expect(player.find(".heading")).to_contain_text("Full housePool 4 of 9")


def test_joining_late_with_remembered_discards(visit, tmp_path):
    player = visit(LINK)
    player.press("Correct a card", *["One Pool more"] * 3)
    player.tap("Kc 3c")
    player.press("Back to the game")
    hint = stackpool.hint(**QUADS, discards="Kc 3c", forgotten=13)
    expect_advice(player, hint)
    expect(player.find(".advice")).to_contain_text(hint.assumption)
    assert stackpool.hint(saved_game(player, tmp_path)).swaps == hint.swaps


def test_a_second_tap_does_nothing_and_nothing_moves(visit):
    player = visit(whole=True)
    undo = player.button("Undo").bounding_box()
    player.click(player.button("Four of a kind"), times=2)
    grid = player.find(".grid").bounding_box()
    player.type("Kh Ks 2h 9c 4d Kd 4s Qd")
    player.page.evaluate("scrollTo(0, 0)")
    for card in ("8c", "8d"):
        player.click(player.find(f'.grid [data-card="{card}"]'), times=2)
    expect_advice(player, stackpool.hint(**QUADS))
    assert player.button("Undo").bounding_box() == undo
    player.click(player.button("Confirm swap"), times=2)
    assert (player.cards(".pool"), player.find("dialog").is_visible()) == ("", False)
    player.tap("As")
    player.press("Undo")
    assert (player.find(".grid").bounding_box(), player.button("Undo").bounding_box()) == (
        grid,
        undo,
    )
    player.go("Deck")
    player.click(player.button("Add a joker"), times=2)
    expect(player.find("dialog")).to_contain_text("What is a joker")


def test_editing_the_deck_changes_the_advice_but_never_ends_the_game_unasked(visit):
    player = visit(LINK)
    player.go("Deck")
    player.tap("Kc Kh")
    expect(player.find(".notice")).to_contain_text("already seen")
    player.type("threes fives")
    player.click(player.button("Add", exact=True))
    player.type("As")
    player.go("Play")
    expect_advice(player, stackpool.hint(**QUADS, add="As", remove="Kc threes fives"))


def test_a_secret_deck_is_learned_from_game_to_game(visit, tmp_path):
    cards = "Ah Kh Qh 2c 3d 4s 5c 6d 7s 8c 9d Ts 2s 3s 4c"
    player = visit(f"#deck={quote(cards)}")
    player.go("Play")
    player.press("Two pair")
    player.type("Ah Kh Qh 2c 3d 4s 5c 6d 7s 8c")
    player.press("Play on", "Confirm swap")
    player.tap("9d")
    player.press("Out of cards")
    player.click(player.button("3", exact=True))
    expect(player.find(".ending")).to_contain_text("two of these four are gone")
    assert saved_game(player, tmp_path).over
    player.press("Leave game", "Two pair")
    player.type("Ah Kh Qh Ts 2s")
    player.go("Deck")
    expect(player.find(".heading")).to_contain_text("13 cards")
    assert player.find(".marked").count() == 0
    assert {"3s", "4c"} <= set(player.cards(".gone").split())


def test_a_change_after_a_game_is_for_the_next_and_a_miscount_loses_nothing(visit):
    player = visit("#missing=1")
    player.go("Play")
    player.press("Two pair")
    player.type("Kh Ks 2h 2c 4d")
    player.go("Deck")
    player.press("The GM has changed it again")
    expect(player.find(".reason")).to_have_text("One is gone, and you do not know which.")
    player.press("Undo", "One card more", "No: it is the same deck", "One card fewer")
    expect(player.find(".marked")).to_have_count(47)
    player.go("Play")
    player.press("Royal flush")
    player.tap("As")
    player.go("Deck")
    player.press("One card more", "No: it is the same deck", "One card fewer")
    expect(player.find(".marked")).to_have_count(46)


def test_a_correction_that_ends_all_hope_can_be_followed_by_one_that_restores_it(visit):
    player = visit("#deck=Th+Jh+Qh+Kh+Ah+twos+threes+fours")
    player.go("Play")
    player.press("Royal flush")
    player.type("Th Jh Qh 2c 2d Kh 2h 2s 3c 3d")
    player.go("Deck")
    player.tap("Ah 4c Ah")
    player.go("Play")
    expect(player.find(".take.best")).to_have_attribute("data-card", "Kh")


def test_a_count_below_the_cards_seen_asks_before_it_forgets_them(visit):
    player = visit("#deck=euchre&missing=2&seen=nines+tens+jacks+queens+kings+As")
    player.press("One card fewer", "No: it is the same deck", "One card fewer")
    expect(player.find("dialog")).to_contain_text("you have seen 21")
    player.press("Cancel", "One card more")
    assert player.cards(".marked") == "Ah Ac Ad"


def test_a_game_in_which_earlier_games_were_forgotten_can_be_saved(visit, tmp_path):
    player = visit("#missing=5&seen=aces+sevens")
    player.go("Play")
    player.press("Four of a kind")
    player.type(f"{QUADS['stack']} {QUADS['pool']}")
    expect(player.find(".chance")).to_be_visible()
    player.press("Confirm swap", "Out of cards")
    player.click(player.button("2", exact=True))
    player.press("Yes: forget the cards seen")
    game = saved_game(player, tmp_path)
    assert (game.over, game.deck.real_size) == (True, 12)


def test_the_ladder_names_the_deck_and_compares_it(visit):
    cards = "Ah Kh Qh Jh 9h As Ks Ac Kd Ad 2c 3d 4s 5h"
    player = visit(f"#deck={quote(cards)}&ace_low=false", whole=True)
    player.go("Odds")
    rows = stackpool.odds(deck=cards, ace_low=False).rows
    expect(player.find(".rung .figure")).to_have_text([shown(row) for row in rows])
    expect(player.find(".rung").first).to_contain_text("Standard deck: 1.91 Pools")
    expect(player.find(".heading")).to_contain_text("no low ace")


def test_a_link_opened_in_a_second_browser_asks_first_and_keeps_its_deck(visit):
    player = visit(f"{LINK}&remove=threes+fives+sixes+sevens&add=Ah")
    expect(player.find(".chance")).to_be_visible()
    player.press("Link or save")
    link = player.find(".address").input_value()
    friend = visit("#remove=As")
    friend.go("Play")
    friend.press("Royal flush")
    friend.tap("Ts")
    for answer, cards in (("Cancel", "Ts"), ("Open it", QUADS["stack"])):
        friend.page.goto(link)
        friend.press(answer)
        assert friend.cards(".stack") == cards
    expect(friend.find(".chance")).to_have_text(player.page.text_content(".chance"))
    friend.press("Leave game")
    expect(friend.find(".heading")).to_contain_text("51 cards, without A♠")
    friend.go("Deck")
    friend.tap("2c")
    for name in ("euchre", "piquet"):
        friend.page.goto(f"{link.partition('#')[0]}#deck={name}")
        friend.press("Use this deck")
    friend.press("Link: deck −A♠")
    expect(friend.find(".heading")).to_contain_text("50 cards")
    assert friend.cards(".gone") == "As 2c"


def test_text_from_a_link_or_a_field_stays_text(visit):
    markup = "<i>aslant</i>"
    player = visit(LINK.replace("quads", quote(markup)))
    expect(player.find("dialog")).to_contain_text(f"Unknown target '{markup}'")
    player.press("Close")
    player.page.get_by_role("textbox", name="Task").fill(markup)
    player.page.get_by_label("Rank").fill("1")
    expect(player.find(".fault")).to_contain_text(markup)
    assert player.find("i").count() == 0


def test_practice_hides_the_answer_grades_each_choice_and_stops_when_all_is_lost(visit):
    player = visit()
    # The deal is random; a fixed stream makes this one the same every time.
    player.page.evaluate("() => { let n = 7; Math.random = () => (n = (n * 75) % 65537) / 65537 }")
    player.go("Practise")
    player.press("Royal flush")
    game = Game.from_table(None, "royal").deal(player.cards(".stack"))
    while (hint := stackpool.hint(game := game.deal(player.cards(".pool")))).status == "open":
        assert player.find(".best, .chance").count() == 0
        worst = hint.swaps[-1]
        player.tap(worst.discard, ".stack")
        player.tap(worst.take, ".pool")
        player.press("Check my swap")
        verdict = stackpool.grade(game, worst.swap).verdict
        expect(player.find(".advice h2")).to_contain_text(verdict, ignore_case=True)
        player.press("Next Pool")
        game = game.play(worst.swap)
    expect(player.find(".ending")).to_contain_text(re.compile("No swap can make.*fell short"))
    player.go("Deck")
    player.tap("2c")
    player.go("Practise")
    expect(player.find(".prompt")).to_contain_text("before your deck changed")


def test_a_server_improves_an_estimate_and_nothing_waits_for_it(visit):
    link = "#target=straight&stack=Ah7h2h9cKd&pool=3h4sQd8c8d&forgotten=20"
    with serving(address="http://laptop.test:8000/") as server:
        player = visit(address=str(server.base_url), whole=True)
        held = []
        player.page.context.route("**/v1/hint", lambda route: held.append(route))
        player.page.goto(player.page.url + link)
        expect(player.find(".advice")).to_contain_text("Estimated")
        expect(player.find(".further")).to_have_count(0)  # The page's own estimate is done.
        best = stackpool.hint(**QUADS).swaps[0]
        reply = stackpool.hint(**QUADS).to_dict()
        reply["swaps"] = [best.to_dict() | {"discard": "Ah", "take": "3h"}]
        held[0].fulfill(json=reply)
        expect(player.find(".lines").last).to_contain_text(shown(best))
        player.press("Link or save")
        expect(player.find(".address")).to_have_value(re.compile(r"^http://laptop\.test:8000/#"))


def test_an_update_with_another_house_deck_leaves_the_game_as_it_is(visit, tmp_path):
    write_site(tmp_path, site_files(STANDARD))
    with hosting(tmp_path) as address:
        player = visit(address=address, whole=True)
        player.press("Four of a kind")
        player.type(f"{QUADS['stack']} {QUADS['pool']}")
        player.page.wait_for_function("() => navigator.serviceWorker.controller")
        write_site(tmp_path, site_files(stackpool.make_deck(remove="Kc"), served=True))
        player.page.reload()
        player.page.evaluate("navigator.serviceWorker.ready.then((each) => each.update())")
        player.press("A new version is ready")
        expect_advice(player, stackpool.hint(**QUADS))
        player.press("Leave game")
        expect(player.find(".heading")).to_contain_text("51 cards")


def test_a_restarted_server_shows_its_new_deck_at_once_and_none_is_needed(visit):
    with serving() as server:
        player = visit(address=str(server.base_url), whole=True)
        player.page.wait_for_function("() => navigator.serviceWorker.controller")
    player.page.reload()
    expect(player.find(".heading")).to_contain_text("Standard deck")
    with serving(server.base_url.port, deck=stackpool.make_deck("euchre")) as server:
        server.get("/")
        player.page.reload()
        expect(player.find(".heading")).to_contain_text("Euchre deck")


def test_by_keyboard_and_screen_reader(visit):
    player = visit(size=DESKTOP)
    keys = player.page.keyboard
    player.button("Four of a kind").press("Enter")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"):
        keys.press("Space")
        keys.press(key)
    expect(player.button("three of diamonds")).to_be_focused()
    expect(player.button("two of spades, already seen")).to_be_visible()
    expect(player.page.get_by_role("status")).to_have_text("Stack: 1 more.")
    keys.press("ArrowUp")
    keys.press("Space")
    expect(player.button("New game")).to_be_focused()
    keys.press("Enter")
    player.button("Four of a kind").press("Enter")
    keys.press("Tab")
    keys.type(f"{QUADS['stack']} {QUADS['pool']}\n")
    expect(player.page.get_by_role("status")).to_contain_text("take king of diamonds")
    keys.press("Enter")
    expect(player.page.get_by_label("Or type")).to_be_focused()


@pytest.mark.parametrize("size", [(375, 667), (320, 568), (720, 340)], ids=str)
def test_nothing_scrolls_sideways_and_every_card_is_in_reach(visit, size):
    player = visit(size=size, whole=True)
    for view in ("Odds", "Sheet", "Deck", "Practise", "Play"):
        player.go(view)
        assert player.page.evaluate("document.documentElement.scrollWidth") == size[0]
    player.press("Royal flush")
    player.tap("2s")
    uncovered = """(all) => all.every((each) => {
        const { x, width, top, bottom } = each.getBoundingClientRect();
        const at = (y) => each.contains(document.elementFromPoint(x + width / 2, y));
        return at(top + 1) && at(bottom - 1) && bottom - top >= 28;
    })"""
    assert player.find(".cell, .felt .card, .actions button").evaluate_all(uncovered)


def test_the_sheet_keeps_its_ticks_and_leads_back(visit):
    player = visit(whole=True)
    player.go("Sheet")
    player.press("Royal flush")
    player.page.get_by_role("link", name="Open the cheat sheet").click()
    player.find("label").first.click(position={"x": 2, "y": 2})
    player.press("Clear", "Bring the ticks back")
    player.page.reload()
    expect(player.find(":checked")).to_have_count(1)
    other = player.page.context.new_page()
    other.goto(player.page.url)
    other.locator("input").last.check()
    expect(player.find(":checked")).to_have_count(2)
    expect(other.get_by_role("link", name="Royal flush")).to_be_in_viewport()
    expect(player.button("Print")).to_be_visible()
    player.page.get_by_role("link", name="Back to Stackpool").click()
    expect(player.find("h1")).to_have_text("Cheat sheet")


def test_tabs_share_one_game(visit):
    player = visit(LINK)
    other = Player(player.page.context.new_page())
    other.page.goto(player.page.url)
    expect(other.find(".chance")).to_be_visible()
    other.press("Confirm swap")
    expect(player.find(".heading")).to_contain_text("Pool 2 of 9")


@pytest.mark.parametrize("sample", sorted(HERE.glob("format-*.json")), ids=lambda path: path.stem)
def test_what_was_stored_opens_and_what_is_damaged_is_set_aside(visit, sample):
    player, text = visit(), sample.read_text(encoding="utf-8")

    def reload_with(text):
        player.page.evaluate("text => localStorage.setItem('stackpool', text)", text)
        player.page.reload()

    reload_with(text)
    expect(player.find(".heading")).to_contain_text("Pool 2 of 9")
    assert (player.cards(".stack"), player.cards(".pool")) == ("Kh Ks 2h 9c Kd", "As")
    player.press("Undo")
    assert player.cards(".pool") == ""
    player.go("Practise")
    assert player.cards(".pool") == "2d 3c Jk 5h 3d"
    reload_with(text[:90])
    expect(player.find("h1")).to_have_text("Choose a target")
    assert player.page.evaluate("localStorage['stackpool-unread']") == text[:90]


def test_the_manuals_javascript_works(visit, client):
    manual = (HERE.parents[1] / "docs" / "service.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```js\n(.*?)```", manual, re.DOTALL)
    code = code.replace("http://127.0.0.1:8000", str(client.base_url))
    page = visit(address=str(client.base_url)).page
    advice = page.evaluate(f"async () => {{ {code.replace('console.log', 'return ')} }}")
    assert advice == stackpool.hint(**QUADS).advice


def test_a_word_is_never_drawn_as_a_card_and_a_better_hand_is_explained(visit):
    player = visit(LINK)
    expect_advice(player, hint := stackpool.hint(**QUADS))
    tied = next(swap for swap in hint.swaps[1:] if swap.win == pytest.approx(hint.swaps[0].win))
    player.tap(tied.discard, ".stack")
    expect(player.find(".reason")).to_contain_text("As good as")
    expect(player.page.get_by_role("status")).to_contain_text("As good as")
    player = visit("#target=straight&stack=5h6h7h8h2c&pool=9hKsKdQsQc&forgotten=35")
    player.tap("2c", ".stack")
    player.tap("9h", ".pool")
    expect(player.find(".reason")).to_contain_text("makes a straight flush, and a better hand does")
    player.press("Confirm swap")
    expect(player.find(".prompt")).to_contain_text("A straight flush does not count")


def test_a_vague_estimate_of_the_odds_is_shown_as_its_range(visit):
    player = visit("#deck=euchre", whole=True)
    player.go("Odds")
    expect(figure := player.find(".rung .figure").nth(3)).to_contain_text("–")
    low, high = map(int, re.findall(r"\d+", figure.text_content()))
    assert low < 42.8 < high


def test_back_has_no_dead_step_and_a_target_replaces_no_game_unasked(visit):
    player = visit()
    player.press("Four of a kind")
    player.tap("Kh")
    player.press(*["Correct a card", "Back to the game"] * 2)
    player.page.wait_for_function("() => !history.state.screen")
    player.page.go_back()
    player.press("Royal flush", "Cancel", "Back to the game")
    assert player.cards(".stack") == "Kh"


def test_a_deck_with_jokers_is_not_told_to_follow_the_standard_sheet(visit):
    player = visit("#add=Jk&jokers=wild")
    player.go("Sheet")
    expect(player.find(".sheet")).to_contain_text("no rule for jokers")
