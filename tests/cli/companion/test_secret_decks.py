"""A deck that is not what the player thought, and the file that learns it."""

import json
import random

import pytest

from stackpool import Game, hint, make_deck, review
from stackpool.cli.companion.saving import latest_game_path
from stackpool.solver.cards import spell
from stackpool.solver.knowledge import Knowledge

STACK, POOL = "Ts Js Qs 2d 3c", "Ks 5h 6h 7d 4d"
OPENING = [STACK, POOL, "3c Ks"]


def typed(order, pools):
    """The lines for a game that always swaps the first card of the Stack for that of the Pool."""
    lines, held = [spell(order[:5])], order[0]
    for start in range(5, 5 + 5 * pools, 5):
        lines += [spell(order[start : start + 5]), f"{held} {order[start]}"]
        held = order[start]
    return lines


def shuffled(seed, **options):
    return Game.from_seed(make_deck(**options), "royal", seed).order


@pytest.mark.parametrize(("ending", "size"), [("end", 49), ("end 3", 48), ("end {}", 48)])
def test_a_short_deck_ends_the_game(play, ending, size):
    order = shuffled(1, remove="2s 3s 4s 5s")
    out = play([*typed(order, 8), ending.format(spell(order[45:]))], "royal").out
    game = Game.load(latest_game_path())
    assert "lost after 8 swaps" in out
    assert "not on the real one" in out
    assert (game.over, game.deck.real_size, review(game).result.win) == (True, size, 0)
    assert ("Pulled: 2s 3s 4s 5s." in out) == ("{}" in ending)


def test_too_few_cards_for_a_pool_point_to_end(play):
    assert 'type "end 8c 8d"' in play([*OPENING, "8c 8d"], "royal").err


def test_a_deck_shown_to_be_wrong_is_not_called_exact(play):
    before, after = play([*OPENING, "5h 8c 8d 8h 8s", "y", "hint"], "royal").out.split("[y/N]")
    assert "(exact)" in before
    assert "exact" not in after
    assert "may have other changes" in hint(Game.load(latest_game_path())).assumption


def test_a_pool_beyond_the_count_is_asked_about(play):
    order = shuffled(1, deck="euchre")
    out = play([*typed(order, 3)[:-1], "y"], "quads", "--deck", "euchre", "--missing", 5).out
    assert "That makes 20 cards seen, in a deck of 19." in out
    assert Game.load(latest_game_path()).deck.real_size == 20


def test_a_file_learns_from_each_game_and_keeps_its_own_lines(play, cli, tmp_path):
    (path := tmp_path / "my.deck").write_text(own := "# Mine\nstandard  # as I handed it in\n")
    order = shuffled(2, remove="2c 5d 9h Js Ac")
    play(["count 47", *typed(order, 8)], "royal", "--learn", path)
    assert path.read_text().startswith(own)
    assert make_deck(path) == make_deck(missing=5, seen=order[:45])
    assert cli("deck", path).out.startswith("47 cards. Five of these seven are gone: ")

    # Once it has learned, it goes on learning as a --deck-file.
    assert "five of these seven" in play([spell(order[-5:])], "royal", "--deck-file", path).out
    assert make_deck(path) == make_deck(remove="2c 5d 9h Js Ac")
    assert cli("deck", path).out.startswith("47 cards. You have seen them all.\nPulled: 2c 5d")


def test_a_card_slipped_into_a_counted_deck_means_one_is_missing(play, tmp_path):
    path = tmp_path / "new.deck"
    play(["count 52", *OPENING], "royal", "--learn", path)
    play(["As As 2c 3d 4h", "y"], "royal", "--learn", path)
    seen = f"{STACK} {POOL} As As 2c 3d 4h"
    assert make_deck(path) == make_deck(add="As", missing=1, seen=seen)
    assert Game.load(latest_game_path()).learned.deck() == make_deck(path)


def test_a_slip_mended_after_resuming_leaves_the_file(play, tmp_path):
    path = tmp_path / "my.deck"
    assert f"--learn {path}" in play(["count 50", STACK], "royal", "--learn", path).out
    play(["fix 2d 2h"], "--resume", "--learn", path)
    assert make_deck(path) == make_deck(missing=2, seen="Ts Js Qs 2h 3c")


def test_an_ordinary_deck_file_and_practice_change_no_file(play, cli, tmp_path):
    (plain := tmp_path / "gm.deck").write_text("remove 9c\n")
    play([STACK], "royal", "--deck-file", plain)
    assert plain.read_text() == "remove 9c\n"
    cli("deck", mine := tmp_path / "my.deck", "--count", 47)
    before = mine.read_text()
    play([], "royal", "--practice", "--deck-file", mine)
    assert mine.read_text() == before


def test_typing_what_is_there_tells_what_changed(cli, tmp_path):
    path, cards = tmp_path / "my.deck", spell(make_deck(remove="twos 9c", add="As").cards)
    assert "Pulled: twos, 9c.\nAdded: As." in cli("deck", path, "--cards", cards).out
    assert make_deck(path) == make_deck(cards)
    again = cli("deck", path, "--cards", cards.replace("Kd", "Jk"), "--jokers", "wild", "--json")
    assert [json.loads(again.out)[key] for key in ("pulled", "added")] == [["Kd"], ["Jk"]]


def test_a_lower_count_forgets_the_cards_seen_only_if_forced(play, cli, tmp_path):
    play(["count 50", *OPENING], "royal")
    cli("deck", path := tmp_path / "my.deck", "--game", latest_game_path())
    assert cli("deck", path, "--count", 48).status == 2
    assert make_deck(path) == make_deck(missing=2, seen=f"{STACK} {POOL}")
    cli("deck", path, "--count", 48, "--force")
    assert make_deck(path) == make_deck(missing=4)


@pytest.mark.parametrize("slip", ["end", "end 8c", "count 40"])
def test_a_slip_at_the_prompt_does_not_cost_what_was_learned(play, cli, tmp_path, slip):
    cli("deck", path := tmp_path / "my.deck", "--cards", "standard")
    before = cli("deck", path).out
    play(["Ts Js Qs Ks As", slip], "royal", "--learn", path)
    assert "type it again" in play([STACK, slip], "royal", "--learn", path).err
    assert cli("deck", path).out == before
    play([STACK, slip, slip], "royal", "--learn", path)
    assert make_deck(path).real_size <= 40


def test_the_command_that_made_a_file_can_be_repeated(play, tmp_path):
    options = ("royal", "--missing", 5, "--learn", path := tmp_path / "my.deck")
    play([STACK], *options)
    play(["seen aces", POOL], *options)
    assert make_deck(path) == make_deck(missing=5, seen=f"{STACK} {POOL} aces")
    assert play([], *options, "--remove", "9c").status == 2


def test_the_file_learns_at_each_step(play, tmp_path, monkeypatch):
    monkeypatch.setattr("stackpool.cli.companion.real_deck.RealDeck.part", lambda *_, **__: None)
    play(["count 50", STACK], "royal", "--learn", path := tmp_path / "my.deck")
    assert make_deck(path) == make_deck(missing=2, seen=STACK)


def test_cards_counted_but_not_named_are_owned_up_to(cli, tmp_path):
    cli("deck", path := tmp_path / "my.deck", "--count", 55)
    assert "3 added cards that you have yet to see" in cli("odds", 8, "--deck-file", path).out


def test_a_program_carries_what_it_learned_to_the_next_game(tmp_path):
    (path := tmp_path / "my.deck").write_text("count 52")
    first = Game.from_table(path, "royal").deal(STACK)
    second = Game.from_table(first.learned, "royal").correct(add="As")
    assert second.deck == make_deck(add="As", missing=1, seen=STACK)


@pytest.mark.parametrize("seed", range(20))
def test_learning_never_rules_out_the_real_deck_and_ends_at_it(seed):
    rng = random.Random(seed)
    added = rng.sample(make_deck().cards, rng.randrange(3))
    real = make_deck(remove=rng.sample(make_deck().cards, rng.randrange(6)), add=added)
    known = Knowledge(count=real.size)
    for dealt in (15, 30, 45, real.size):
        known = known.seeing(rng.sample(real.cards, dealt))
        assert all(seen <= held for seen, held in zip(known.seen, real.counts, strict=True))
        assert known.deck().real_size == real.size
        assert Knowledge().after(*known.summary()) == known
    assert known.deck() == real
