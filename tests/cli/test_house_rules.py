"""House rules as a player or a program meets them: in options, answers and games."""

import io
import json

import pytest

import stackpool
from stackpool import Game, InputError, Rules, make_deck

# Every card of this Stack is towards a royal flush, and none of this Pool is.
STACK, POOL = "Ts Js Qs Kh Ah", "2c 3d 7h 8c 9d"
FOUR_FLUSH = "--stack", "Ah 7h 2h 9h Kd", "--pool", "3c 4s Qd 8c 8d"


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    """Run `stackpool play` on piped lines. The outcome comes with the game that was saved."""

    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        path = tmp_path / "game.txt"
        saving = (path,) if "--resume" in arguments else ("--save", path)
        _, out, err = cli("play", *arguments, *saving)
        return out, err, Game.load(path)

    return run


def test_an_option_overrules_a_file_in_both_directions(cli, write):
    path = write("house.deck", "ace-low no\nmay-pass\nmax-pools 1\npool-size 3")
    odds = json.loads(cli("odds", 6, "--deck-file", path, "--pool-size", 5, "--json").out)
    assert odds["rules"] == {"max_pools": 1, "may_pass": True}
    off = "--pool-size", 5, "--max-pools", "none", "--no-may-pass", "--ace-low"
    assert cli("odds", "--deck-file", path, *off) == cli("odds")
    assert "a number of Pools or none" in cli("odds", "--max-pools", "few").err


@pytest.mark.parametrize(
    "command",
    [
        ("odds", "quads"),
        ("task", "PILOT 9", "--rank", 3),
        ("task", "PILOT 9", "--rank", 3, "--strategy", "closest"),
        ("task", "PILOT 1", "--rank", 3),
        ("hint", "quads", *FOUR_FLUSH),
    ],
)
def test_an_answer_names_just_the_rules_that_differ(cli, command):
    assert "House rules: at most 2 Pools." in cli(*command, "--max-pools", 2).out
    assert json.loads(cli(*command, "--max-pools", 2, "--json").out)["rules"] == {"max_pools": 2}
    assert "rules" not in cli(*command).out + cli(*command, "--json").out


def test_a_variant_never_gets_the_shipped_odds_or_another_variants():
    rows = [stackpool.odds("quads", max_pools=most).rows[0] for most in (1, 2, None)]
    assert rows[0].win < rows[1].win < rows[2].win == rows[0].standard.win
    # A limit that the deck cannot reach leaves the standard game, whose odds are shipped.
    assert stackpool.odds(7, max_pools=9).rows[0].win == stackpool.odds(7).rows[0].win
    assert stackpool.task("PILOT 9", 3, max_pools=2).win == rows[1].win


def test_a_pass_is_advised_only_if_it_is_better_than_every_swap():
    # Each card held is in one of two royals that can still be made in the three Pools left.
    options = {"max_pools": 4, "may_pass": True}
    hint = stackpool.hint("royal", STACK, POOL, **options)
    assert hint.advice.startswith("Pass, and keep the Stack as it is: Ts, Js and Qs held")
    assert hint.to_dict()["swaps"][0].items() >= {"discard": None, "take": None}.items()
    assert str(hint).endswith("House rules: at most 4 Pools and passing allowed.")
    grade = stackpool.grade("royal", "Ts 2c", stack=STACK, pool=POOL, **options)
    assert (grade.best.swap, grade.kind) == ((None, None), "gave-up-needed")

    swaps = stackpool.hint("royal", "Ts Js Qs 2h 3h", POOL, **options).swaps
    equal = [swap.swap for swap in swaps if swap.win == swaps[0].win]
    assert (len(equal), equal[-1]) == (11, (None, None))


def test_a_pass_that_discards_a_needed_card_is_faulted():
    cards = {"stack": "Ts Js Qs 2h 3h", "pool": "Ks 7h 7s 2c 4c", "may_pass": True}
    grade = stackpool.grade("royal", "pass", **cards)
    assert (grade.verdict, grade.kind) == ("blunder", "left-needed")
    assert grade.reason == "passing discards the Ks, so a run from Ts to As is no longer possible"


@pytest.mark.parametrize(
    ("target", "stack", "pool", "advice"),
    [
        (7, "Ts Js Qs Ks 2d", "As 8s 3c 4d 7h", "a royal flush (better than a straight flush)."),
        (6, "Kh Kh Ks Kd Kc", POOL, "already five of a kind (better than four of a kind)."),
        (
            5,
            "Ts Js 2c 4d 6h",
            "3s 5d 7h 8c 9d",
            "No swap can make a full house or better",
        ),
    ],
)
def test_a_better_hand_is_named_as_what_it_is(target, stack, pool, advice):
    hint = stackpool.hint(target, stack, pool, add="Kh", or_better=True, max_pools=1)
    assert advice in hint.advice


def test_a_reason_names_a_better_hand_or_a_wrapped_run_that_is_nearest():
    hint = stackpool.hint(3, "2h 7h Qh Kc 2d", "9h 7c 7d Qs Qd", or_better=True, max_pools=2)
    assert hint.reason == "for a flush, four hearts held, nine unseen"
    hint = stackpool.hint(3, "Qh Kc Ad 7s 7d", "2c 8c 8d 8h 7h", wraparound=True, max_pools=2)
    assert hint.reason == "Q, K, A and 2 held; eight unseen cards win"


def test_an_estimate_under_house_rules_names_its_player(cli):
    hint = "hint", "flush", *FOUR_FLUSH, "--effort", "quick"
    answer = json.loads(cli(*hint, "--may-pass", "--json").out)
    assert answer["swaps"][0]["basis"] == "estimated"
    assert "learned player" in answer["assumption"]
    assert answer["assumption"] in cli(*hint, "--may-pass").out
    assert answer["assumption"] in cli(*hint, "--max-pools", 6).out
    assert (
        json.loads(cli(*hint, "--may-pass", "--max-pools", 2, "--json").out)["assumption"] is None
    )


def test_a_game_at_the_table_passes_and_ends_at_the_most_pools(play, cli, tmp_path):
    lines = ["Kh Kd 9c 9d 2s", "3c 4d 7h", "pool size 3", "3c 4d 7h", "pass", "may-pass", "pass"]
    lines += ["Ks 4c 5c", "pass", "4h 5h 6h", "pass", "8h 8s 8c"]
    out, err, game = play(lines, "quads", "--max-pools", 3)
    assert 'type "pool-size 3"' in err and 'type "may-pass"' in err
    assert "the house rules allow at most 3 Pools" in err
    assert "You passed." in out and "lost after 0 swaps and 3 passes" in out
    assert "what was known" not in out
    assert (game.deck.rules, game.stack) == (Rules(3, 3, True), game.moments[1].stack)
    review = json.loads(cli("review", tmp_path / "game.txt", "--json").out)
    assert (review["outcome"], review["rules"]) == ("lost", game.deck.rules.changes)
    assert "takes no deck options" in play([], "--resume", "--no-may-pass")[1]


def test_enter_accepts_an_advised_pass(play):
    out, _, game = play([STACK, POOL, ""], "royal", "--may-pass", "--max-pools", 4)
    assert "Swap [pass]" in out
    assert (game.step, game.pools_dealt) == ((None, None), 1)


def test_the_cards_left_when_a_deck_runs_out_early_are_its_last_pool(play):
    deck = "--deck", "Ts Js Qs Ks As 2c 3c 4c 5d 6d 7d 8h 9h", "--short-last-pool"
    lines = ["Ts Js Qs 2c 3c", "Ks 4c 5d 6d 7d", "", "As 8h", "end As 9h", "fix 9h 8h", ""]
    out, err, game = play(lines, "royal", *deck)
    assert "Pool 2 of 2 (3 cards)" in out and 'type "end As 8h"' in err
    assert (game.won, game.deck.pool_sizes, game.deck.counts) == (
        *(True, (5, 2), make_deck(deck[1], remove="9h").counts),
    )


def test_no_pool_follows_the_most_pools_even_with_a_surprise():
    game = Game.from_table(make_deck(max_pools=1), "royal").deal(STACK).deal(POOL).play("Kh 2c")
    assert game.end() is game
    with pytest.raises(InputError, match="the house rules allow at most 1 Pool"):
        game.deal("Ts 4c 5c 6c 7c", vouched=True)


def test_the_same_seed_under_other_rules_is_another_game(tmp_path):
    Game.from_seed(None, "quads", 7).save(path := tmp_path / "game.txt")
    with pytest.raises(InputError, match="holds something else"):
        Game.from_seed(make_deck(pool_size=3), "quads", 7).save(path)


def test_a_task_says_that_a_better_hand_will_do(cli):
    task = "task", "PILOT 9", "--rank", 3, "--or-better", "--deck", "aces kings"
    assert "deal four of a kind or better, at 6 crystals" in cli(*task).out


def test_a_tablebase_is_refused_in_the_words_of_the_option(cli, tmp_path):
    assert "(--or-better)" in cli("tablebase", "--out", tmp_path / "t", "--or-better").err


def test_a_review_of_many_games_names_their_rules(cli, tmp_path):
    for seed, most in enumerate((2, 2, None)):
        game = Game.from_seed(make_deck(max_pools=most), "quads", seed)
        game.play(game.position.swaps[0]).save(tmp_path / f"{seed}.txt")
    assert "House rules in 2 games: at most 2 Pools." in cli("review", tmp_path).out
