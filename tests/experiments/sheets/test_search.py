import numpy as np
import pytest

from stackpool.experiments.sheets.making import deck_rules
from stackpool.experiments.sheets.measuring import Deals, measure
from stackpool.experiments.sheets.named import sheet_strategy
from stackpool.experiments.sheets.search import search
from stackpool.solver.deck import STANDARD
from stackpool.solver.deck_options import make_deck
from stackpool.solver.errors import InputError
from stackpool.solver.targets import Target
from stackpool.strategies.sheet.entries import standard_rules
from stackpool.strategies.sheet.rules import RuleList
from stackpool.strategies.simulator import play, shuffles

QUADS = Target.FOUR_OF_A_KIND


def test_the_search_finds_the_shipped_rules_again():
    assert search(STANDARD, RuleList(QUADS)) == standard_rules(QUADS)


def test_a_changed_deck_gets_rules_that_beat_the_standard_ones():
    deck = make_deck("piquet", add="aces kings 7h 8s Jk", jokers="wild")
    orders = shuffles(deck.cards, 20_000, rng := np.random.default_rng(3))
    own, standard = (
        play(sheet_strategy(standard=flag).start(deck, QUADS, 0, rng), deck, QUADS, orders)
        for flag in (False, True)
    )
    assert len(deck_rules(deck, QUADS, True)) <= 8
    assert own.pools.mean() < standard.pools.mean() - 0.02
    assert own.won.mean() >= standard.won.mean()


def test_a_straight_in_a_short_game_is_worth_a_more_laborious_rule():
    deck, standard = STANDARD.under(max_pools=3), standard_rules(Target.STRAIGHT)
    own = deck_rules(deck, Target.STRAIGHT, True)
    assert own.take[0] == "winners"
    assert "winners" not in standard.take
    assert measure(deck, own, 40_000).win > measure(deck, standard, 40_000).win + 0.005


def test_only_the_standard_rules_play_a_variant_that_has_no_sheet():
    deck, rng = STANDARD.under(pool_size=3), np.random.default_rng(5)
    with pytest.raises(InputError, match=r"--pool-size 3.*standard=true"):
        sheet_strategy().start(deck, QUADS, 0, rng)
    player = sheet_strategy(standard=True).start(deck, QUADS, 0, rng)
    # The optimum under this rule is 93.1%.
    assert 0.9 < play(player, deck, QUADS, shuffles(deck.cards, 5_000, rng)).won.mean() < 0.945


def test_summed_regret_measures_even_a_bad_list():
    careless = RuleList(QUADS, ("held",), ("unseen",))
    orders = shuffles(STANDARD.cards, 40_000, np.random.default_rng(4))
    won, pools = play(careless.moves, STANDARD, QUADS, orders)
    chance = measure(STANDARD, careless, 40_000)
    assert chance.low < chance.win < chance.high < 0.5
    assert chance.win == pytest.approx(won.mean(), abs=0.01)
    assert chance.pools == pytest.approx(pools.mean(), abs=0.04)


def test_no_two_purposes_share_deals():
    firsts = {deals.rng(target).random() for deals in Deals for target in Target}
    assert len(firsts) == len(Deals) * len(Target)
