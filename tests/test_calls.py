"""The public names, as a program uses them."""

import pytest

import stackpool
from stackpool import Game, InputError, Position, grade, hint, make_deck

STACK, POOL = "Kh Ks 2h 9c 4d", "Kd 4s Qd 8c 8d"


def test_a_position_and_a_game_carry_their_deck():
    expected = hint("quads", STACK, POOL, remove="twos", add="2h")
    deck = make_deck(remove="twos", add="2h")
    game = Game.from_table(deck, "quads").deal(STACK).deal(POOL)
    assert hint(game) == hint(Position.parse(deck, "quads", STACK, POOL)) == expected
    assert expected != hint("quads", STACK, POOL)
    with pytest.raises(InputError, match="leave out remove"):
        hint(game, remove="As")
    with pytest.raises(InputError, match="leave out max_pools"):
        hint(game, max_pools=0)


def test_a_finished_game_has_a_hint_with_no_swaps():
    won = Game.from_table("standard", 6).deal("As Ah Ad Ac 2c")
    lost = Game.from_table("aces kings", "flush").deal("As Ah Ad Kc Kd")
    assert [(h.status, h.swaps) for h in map(hint, (won, lost))] == [("won", ()), ("lost", ())]


@pytest.mark.parametrize("swap", [("2h", "Kd"), ["2♥", "kd"], "2h Kd", "take Kd for 2h"])
def test_a_swap_is_given_as_people_write_it(swap):
    game = Game.from_table(None, "quads").deal(STACK).deal(POOL)
    assert game.play(swap) == game.play(hint(game).swaps[0])
    assert grade(game, swap) == grade("quads", swap, stack=STACK, pool=POOL)


def test_a_seed_or_a_swap_of_the_wrong_type_is_bad_input():
    with pytest.raises(InputError, match="seed must be a whole number"):
        Game.from_seed(None, "quads", "7")
    with pytest.raises(InputError, match="None is not a card"):
        Game.from_seed(None, "quads", 7).play(None)


def test_saving_replaces_only_the_same_game(tmp_path):
    path, game = tmp_path / "game.txt", Game.from_seed(None, "quads", seed=7)
    game.save(path)
    (later := game.play(game.position.swaps[0])).save(str(path))
    assert path.read_text().startswith("stackpool game 1\n")
    with pytest.raises(InputError, match="holds something else"):
        Game.from_seed(None, "quads", seed=8).save(path)
    assert Game.load(path) == later


def test_json_fields_are_attributes():
    game = Game.from_table(None, "quads").deal(STACK).deal(POOL)
    review = stackpool.review(game.play("Kh 8c"))
    answers = [hint(game), stackpool.odds(), stackpool.task("PILOT 9", 3), review, *review.turns]
    answers += [review.turns[0].grade, stackpool.sheet("quads")]
    assert [(a, key) for a in answers for key in a.to_dict() if not hasattr(a, key)] == []


def test_a_task_under_a_named_strategy(cli):
    best, careless = (
        stackpool.task("PILOT 9", 3, strategy=name) for name in ("optimal", "closest")
    )
    assert (careless.basis, careless.cost) == ("estimated", best.cost)
    assert careless.low < careless.win < careless.high < best.win
    assert "Did you mean closest" in cli("task", 9, "--rank", 3, "--strategy", "closet").err
