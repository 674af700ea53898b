"""The most Pools, which is the one house rule that the page follows, and refusing the others."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from page.test_engine import DECKS, assert_same_hint, dealt
from page.test_page import expect_advice, saved_game
from playwright.sync_api import expect

import stackpool
from stackpool import Game
from stackpool.experiments.benchmarks.page import covered
from stackpool.experiments.benchmarks.page.engine import deck_json, position_json
from stackpool.page.links import page_link
from stackpool.solver.cards import spell
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_file import read_deck_file
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.grading import judge
from stackpool.strategies.advisor.hints import advise

OTHER_RULES = [
    Rules(pool_size=3),
    *(Rules(**{name: True}) for name in ("may_pass", "short_last_pool", "or_better", "wraparound")),
]


@pytest.mark.parametrize("target", Target, ids=str)
def test_exact_hints_and_grades_are_pythons(engine, target):
    most_left = 3 if target in (Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH) else 1
    decks = [deck.under(max_pools=most) for deck in DECKS for most in (1, 2, 4)]
    positions = [dealt(deck, target, seed, most_left) for seed, deck in enumerate(decks)]
    found, draw = (
        engine("hint", ((position_json(each), True) for each in positions)),
        random.Random(0),
    )
    for page, position in zip(found, positions, strict=True):
        assert_same_hint(page, hint := advise(position))
        grade = judge(position, hint, draw.choice(position.swaps))
        (judged,) = engine("engine/grades:judge", [[page, grade.played.to_dict()]])
        assert judged["verdict"] == grade.verdict


def test_odds_are_pythons_and_never_the_standard_decks(engine):
    games = [
        (deck.under(max_pools=most), t) for deck in DECKS[:2] for most in (1, 4) for t in (6, 8)
    ]
    asked = [({"target": str(Target(t)), "deck": deck_json(deck)}, True) for deck, t in games]
    for found, (deck, target) in zip(engine("odds", asked), games, strict=True):
        assert found["win"] == pytest.approx(stackpool.odds(target, deck=deck).odds[0].win)
        assert found["win"] < 0.2 < found["standard"]["win"]


def test_intervals_hold_where_many_cards_are_unseen_and_few_pools_are_left(engine):
    deck, tabled = STANDARD.under(max_pools=3), map(Target, (1, 2, 5, 6, 8))
    held = covered(engine, [dealt(deck, target, n, 2) for target in tabled for n in range(4)])
    assert len(held) > 100
    assert sum(held) > 0.93 * len(held)


def test_links_and_deck_files_carry_the_limit(engine):
    texts = ["max-pools 4", "remove 2c\nMax Pools: four pools", "max_pools = none\nmay-pass no"]
    texts += ["pool size 5\nmaxpools 1\nace low no", "max-pools 3\nmissing 5\nchanged"]
    decks = [read_deck_file(text, Path("my.deck"))[-1].known.deck() for text in texts]
    known = engine(
        "engine/knowledge:knowledgeFrom", zip(engine("engine/reading:readDeckFile", zip(texts)))
    )
    assert engine("engine/knowledge:deckFrom", zip(known)) == list(map(deck_json, decks))
    assert engine("engine/deck:describe", zip(map(deck_json, decks))) == list(map(describe, decks))
    links = [page_link("https://table.test/", deck).partition("#")[2] for deck in decks]
    assert engine("engine/reading:readLink", zip(links)) == [{"deck": deck_json(d)} for d in decks]
    late = "target=quads&stack=KhKs2h9c4d&pool=Kd4sQd8c8d&forgotten=10&max-pools=2"
    for link in (late, "max_pools=0", "max_pools=x"):
        assert "refused" in engine("engine/reading:readLink", [[link]])[0]


@pytest.mark.parametrize("rules", OTHER_RULES, ids=lambda rules: rules.flags[0])
def test_any_other_rule_is_refused_by_name(engine, cli, tmp_path, rules):
    ((name, value),), kind = rules.changes.items(), rules.flags[0].removeprefix("--")
    status, _, err = cli("site", "--out", tmp_path / "site", *rules.flags)
    assert (status, kind in err, list(tmp_path.iterdir())) == (2, True, [])
    with pytest.raises(InputError, match=kind):
        page_link("https://table.test/", replace(STANDARD, rules=rules))
    refusals = engine("engine/reading:readLink", zip([f"{name}={value}", f"add=As&{kind}"]))
    refusals += engine("engine/reading:readDeckFile", [[" ".join(rules.flags).removeprefix("--")]])
    assert all(kind in each["refused"] for each in refusals)


def test_a_game_ends_at_the_limit_which_is_kept_and_saved(visit, tmp_path):
    player, game = visit("#max_pools=3"), Game.from_seed(STANDARD.under(max_pools=2), "quads", 1)
    player.press("Allow one Pool fewer")
    player.page.reload()
    player.go("Play")
    expect(player.find("header")).to_contain_text("at most 2 Pools")
    player.press("Four of a kind")
    player.type(spell(game.stack))
    while not game.over:
        player.type(spell(game.position.pool))
        if (hint := stackpool.hint(game)).status == "lost":
            player.press("Play on")
        else:
            expect_advice(player, hint)
        player.press("Confirm swap")
        game = game.play(hint.swaps[0].swap)
    expect(player.find(".ending")).to_contain_text("The house rule allows only 2 Pools")
    expect(player.button("Cards left")).to_have_count(0)
    saved = saved_game(player, tmp_path)
    assert (saved.over, saved.won, saved.deck.rules.max_pools) == (True, False, 2)


def test_a_limit_set_in_the_middle_of_a_game_is_in_its_file(visit, tmp_path):
    player = visit("#target=quads&stack=KhKs2h9c4d&pool=Kd4sQd8c8d&max_pools=3")
    player.press("Confirm swap")
    player.go("Deck")
    player.press("Allow one Pool fewer", "Allow one Pool fewer")
    player.go("Play")
    expect(player.find(".ending")).to_contain_text("allows only 1 Pool")
    saved = saved_game(player, tmp_path)
    assert (saved.over, saved.pools_dealt, saved.deck.rules.max_pools) == (True, 1, 1)
