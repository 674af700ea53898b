"""The deck designer's search, the shapes that it shares games by, and its command."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from stackpool.experiments.designer import design as designing
from stackpool.experiments.designer.changes import Changes
from stackpool.experiments.designer.design import Budget, Request, design
from stackpool.experiments.designer.known_odds import KnownOdds
from stackpool.experiments.designer.search import Annealing
from stackpool.experiments.designer.shapes import shape, symmetry
from stackpool.experiments.designer.wishes import parse_wishes
from stackpool.experiments.play_styles import PlayStyle, parse_style
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.reach import why_impossible
from stackpool.solver.targets import Target
from stackpool.strategies.methods import opening_chance

QUADS, STRAIGHT_FLUSH, ROYAL = map(Target, (6, 7, 8))
SMALL = Budget(6e5, 4_000)
EUCHRE = make_deck("euchre")
SHORT = "9s Ts Js Qs Ks As 9h Th Jh Qh Kh Ah 9c"  # every target is solved at once


@pytest.fixture
def small(monkeypatch, tmp_path):
    """The command, in an empty folder and with little effort."""
    monkeypatch.setitem(designing.BUDGETS, "normal", SMALL)
    monkeypatch.chdir(tmp_path)


def find(*want, work=2e6, **options):
    return designing.find(Request(parse_wishes(want), **options), Budget(work, 4_000))[0]


def win(deck, target):
    return opening_chance(deck, target).win


def test_it_finds_a_planted_deck_with_as_few_changes_as_can_do_it():
    planted = STANDARD.changed(remove="Ac Kd")
    wanted = win(planted, ROYAL)
    singles = [STANDARD.changed(remove=card) for card in ("2c", "Ac")]
    assert all(abs(win(deck, ROYAL) - wanted) > 0.01 for deck in singles)
    found = find(f"royal={wanted}", most=4, only="remove")
    assert abs(win(found, ROYAL) - wanted) <= 0.01
    assert len(Changes(STANDARD).made(found)) == 2


def test_a_deck_that_already_fits_is_left_alone():
    assert find("quads>=90%") == STANDARD
    barely = make_deck(SHORT)  # 4.04%
    assert all(find("royal=4-6%", base=barely, work=1e5, seed=s) == barely for s in range(6))


def test_the_seed_alone_decides_the_search():
    first, again, other = (
        find("straight-flush=50%", most=4, work=5e5, style=parse_style("closest"), seed=seed)
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_other_targets_stay_possible_unless_that_is_waived():
    base = make_deck("euchre", remove="9c 9d 9h")  # only spades hold a straight flush
    wish = "royal<=0.01%"
    assert not why_impossible(find(wish, base=base, most=4, work=6e5), ROYAL)
    assert why_impossible(find(wish, base=base, most=4, work=6e5, allow_impossible=True), ROYAL)
    # The only way to lose every royal here also loses the last flush.
    assert not why_impossible(find("royal=0%", base=base, most=4, work=6e5), Target.FLUSH)
    banned = find("royal=0%", base=make_deck("piquet"), most=4)
    assert [target for target in Target if why_impossible(banned, target)] == [ROYAL]


@pytest.mark.parametrize(
    ("only", "jokers", "kinds"),
    [(None, None, {-1, 1}), ("add", "wild", {1}), ("remove", "blank", {-1})],
)
def test_every_step_keeps_to_the_limits(only, jokers, kinds):
    changes, rng = Changes(replace(EUCHRE, jokers=jokers), only), Random(1)
    deck, seen = changes.base, set()
    for turn in range(1_000):
        deck = (changes.near(deck, 5, rng) if turn % 20 else changes.fresh(5, rng)) or deck
        assert len(changes.made(deck)) <= 5
        seen |= set(changes.made(deck))
    assert {sign for _, sign in seen} == kinds
    assert ((52, 1) in seen) == (jokers == "wild")


@pytest.mark.parametrize("target", [QUADS, STRAIGHT_FLUSH, ROYAL])
@pytest.mark.parametrize("key", [shape, symmetry])
def test_decks_that_share_a_key_share_their_exact_odds(target, key):
    changes = Changes(make_deck("spades 9h Th Jh Qh Kh Ah 9c 9d Kd"), "remove")
    values = {}
    decks = [changes.apply([change]) for change in changes.singles]
    for deck in decks:
        values.setdefault(key(deck, target), []).append(win(deck, target))
    assert all(group == pytest.approx([group[0]] * len(group)) for group in values.values())
    assert key is symmetry or 1 < len(values) < len(decks)


def test_symmetry_reads_the_ranks_backwards_where_the_target_does():
    def same(target, first, second):
        keys = {symmetry(STANDARD.changed(remove=card), target) for card in (first, second)}
        return len(keys) == 1

    assert same(Target.STRAIGHT, "2c", "Kh") and not same(Target.STRAIGHT, "2c", "Qh")
    assert same(STRAIGHT_FLUSH, "Ac", "Kh") and not same(STRAIGHT_FLUSH, "2c", "Kh")
    assert same(ROYAL, "2c", "2h") and not same(ROYAL, "2c", "Kh")


def test_a_named_strategy_is_aimed_at_and_confirmed_on_deals_of_its_own(monkeypatch):
    seeds, chance = [], PlayStyle.chance
    monkeypatch.setattr(
        PlayStyle,
        "chance",
        lambda *call, **named: seeds.append([*call, *named.values()][-1]) or chance(*call, **named),
    )
    request = Request(parse_wishes(["quads=58-65%"]), 6, style=parse_style("closest"))
    found = design(request, Budget(2e6, 20_000))
    assert found.verdict != "missed" and list(found.chances) == [QUADS]
    assert win(found.deck, QUADS) > 0.75
    *searching, confirming = seeds
    assert searching and confirming not in searching


def test_a_strategy_takes_parameters():
    assert parse_style("memory k=5").strategy == parse_style("memory(k = 5)").strategy
    assert parse_style("memory k=5").strategy.k == 5


@pytest.mark.usefixtures("small")
def test_the_command_writes_a_deck_file_whose_odds_are_those_it_printed(cli):
    arguments = "design", "--deck", SHORT, "--no-ace-low", "--want", "royal=5-7%", "--json"
    answer = json.loads(cli(*arguments).out)
    assert answer["fits"] and answer["file"] == "designed.txt"
    deck = make_deck(Path("designed.txt"))
    assert deck == make_deck(SHORT, answer["add"], answer["remove"], ace_low=False)
    assert answer["odds"][-1]["win"] == pytest.approx(win(deck, ROYAL))
    assert answer["changes"] and 0.05 <= win(deck, ROYAL) <= 0.07


@pytest.mark.usefixtures("small")
def test_when_nothing_fits_it_says_so_shows_the_nearest_and_overwrites_nothing(cli):
    Path("designed.txt").write_text("mine")
    status, out, _ = cli(
        "design", "--deck", SHORT, "--want", "royal=90%", "--changes", 1, "--allow-impossible"
    )
    assert status == 0 and "Found no deck within 1 change that fits" in out and "missed by" in out
    assert Path("designed.txt").read_text() == "mine"
    nearest = make_deck(Path("designed-2.txt"))
    changes = Changes(make_deck(SHORT))
    best = max(win(changes.apply([change]), ROYAL) for change in changes.singles)
    assert win(nearest, ROYAL) == pytest.approx(best)


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "mine.txt"], "--force"),
        (["--out", "."], "is a folder"),
        (["--changes", -1], "0 or more"),
        (["--changes", 53], "at most 52"),
        (["--seed", -1], "0 or more"),
        (["--strategy", "closets"], "Did you mean closest"),
        (["--strategy", "memory 5"], "name=value"),
    ],
)
def test_bad_options_fail_before_any_work(cli, options, cause):
    Path("mine.txt").write_text("mine")
    status, out, err = cli("design", "--want", "quads=80%", *options)
    assert (status, out) == (2, "") and cause in err
    assert Path("mine.txt").read_text() == "mine"


@pytest.mark.usefixtures("small")
def test_a_deck_can_keep_its_size_and_aim_at_a_player_who_is_not_told(cli):
    options = "--want", "royal=30-50%", "--keep-size", "--not-told", "--changes", 4, "--json"
    answer = json.loads(cli("design", *options).out)
    deck = make_deck(Path("designed.txt"))
    assert answer["fits"] and deck.size == 52 and len(answer["add"]) == len(answer["remove"]) > 0
    assert (answer["strategy"], answer["told"]) == ("counting", False)
    assert answer["odds"][0]["high"] < win(deck, ROYAL) - 0.02


@pytest.mark.parametrize(("changed", "offered"), [(0.69, False), (0.5, True)])
def test_the_nearest_deck_must_gain_more_than_luck_could(changed, offered):
    class Known(PlayStyle):
        def chance(self, deck, *_):
            win = 0.7 if deck == STANDARD else changed
            return Chance(win, win, win, "estimated", 1.0)

    closest, other = parse_style("closest").strategy, make_deck(add="Jc", remove="Js")
    odds = KnownOdds(Known("known", closest, closest, "known"), games=1_000, seed=1)
    search = Annealing(parse_wishes(["quads=20%"]), Changes(STANDARD), 2, [], odds)
    odds.remeasure(other, QUADS)
    search._consider(other, 0)
    assert search._nearest() == (other if offered else STANDARD)


@pytest.mark.usefixtures("small")
def test_a_design_is_shown_even_if_its_file_cannot_be_written(cli, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("stackpool.cli.commands.design.write_numbered", full)
    status, out, err = cli("design", "--deck", SHORT, "--want", "royal=5-7%", "--json")
    assert status == 1 and "No space" in err
    assert json.loads(out)["fits"] and json.loads(out)["file"] is None


def test_the_fields_of_the_json_are_attributes(monkeypatch):
    monkeypatch.setitem(designing.BUDGETS, "normal", SMALL)
    found = designing.design_deck("royal=4-6%", deck=SHORT)
    fields = found.to_dict().items()
    assert [name for name, value in fields if getattr(found, name, None) != value] == [
        "schema",
        "deck",
    ]


def test_a_design_under_a_limit_on_the_pools_is_for_that_game_and_keeps_it(cli, small):
    wish = "--want", "royal>=2%", "--only", "remove"
    found = json.loads(cli("design", *wish, "--deck", "euchre", "--max-pools", 1, "--json").out)
    deck = make_deck(Path(found["file"]))
    assert found["rules"] == deck.rules.changes == {"max_pools": 1}
    assert found["changes"] > 0 and found["verdict"] == "met"
    assert found["odds"][-1]["win"] == pytest.approx(win(deck, ROYAL))
    assert win(deck, ROYAL) >= 0.02 > win(EUCHRE.under(max_pools=1), ROYAL)


@pytest.mark.parametrize("key", [shape, symmetry])
def test_decks_share_no_games_where_a_house_rule_tells_them_apart(key):
    def same(target, first, second, **rules):
        decks = (make_deck(cards, **rules) for cards in (first, second))
        return len({key(deck, target) for deck in decks}) == 1

    assert key(EUCHRE, QUADS) != key(EUCHRE.under(may_pass=True), QUADS)
    assert same(QUADS, "twos 9h Th Jh Qh Kh", "twos 9s Ts Js Qs Ks", or_better=True)
    assert not same(QUADS, "twos 9h Th Jh Qh Kh", "twos 8h Th Jh Qh Kh", or_better=True)
    wrapping, broken = "Qh Kh Ah 2h 3h 7c", "Jh Kh Ah 2h 4h 7c"
    assert not same(STRAIGHT_FLUSH, wrapping, broken, wraparound=True)


def test_the_shortest_deck_tried_has_a_pool_under_its_rules():
    def shortest(**rules):
        changes = Changes(make_deck(SHORT, **rules))
        decks = (changes.apply([(c, -1) for c in changes.base.cards[:n]]) for n in range(13))
        return min(deck.size for deck in decks if deck)

    assert [shortest(), shortest(pool_size=7), shortest(short_last_pool=True)] == [10, 12, 6]
